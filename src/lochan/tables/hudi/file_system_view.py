"""The file system view: the latest file slice of each file group, at one point in the timeline."""

import re
import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby

from msgspec import Struct

from lochan.core.errors import AnalysisError, ExecutionError
from lochan.storage.base import Storage
from lochan.tables.hudi.commit_metadata import read_commit, read_record
from lochan.tables.hudi.timeline import COMMIT, REPLACE_COMMIT, Instant, Timeline

PARTITION_METADATA = ".hoodie_partition_metadata"

_BASE_FILE = re.compile(r"([^._][^_]*)_\d+-\d+-\d+_(\d+)\.parquet")
_CACHED_VIEWS = 64
_CACHED_SLICES = 500_000

FileGroup = tuple[str, str]  # its partition path and file id


class FileSlice(Struct, frozen=True):
    partition: str
    file_id: str
    instant_time: str
    base_file: str
    size: int
    rows: int

    @property
    def group(self) -> FileGroup:
        return self.partition, self.file_id

    @property
    def path(self) -> str:
        return join_path(self.partition, self.base_file)


class FileSystemView:
    """Immutable. `extra_metadata` is that of the newest commit that gave a schema."""

    def __init__(
        self,
        commits: Sequence[Instant],
        latest: Mapping[FileGroup, FileSlice],
        extra_metadata: Mapping[str, str | None],
    ) -> None:
        self.commits = commits
        self.latest = latest
        self.extra_metadata = extra_metadata

    @cached_property
    def slices(self) -> list[FileSlice]:
        """Sorted by partition. A slice's index here is its number in row ids."""
        return [self.latest[group] for group in sorted(self.latest)]

    @cached_property
    def partitions(self) -> dict[str, list[int]]:
        """The numbers of each partition's slices."""
        grouped = groupby(range(len(self.slices)), lambda number: self.slices[number].partition)
        return {partition: list(numbers) for partition, numbers in grouped}

    def changed_partitions(self, other: "FileSystemView") -> set[str]:
        if self.commits == other.commits:
            return set()
        return {partition for (partition, _), _ in self.latest.items() ^ other.latest.items()}

    def advanced(self, timeline: Timeline, commits: Sequence[Instant]) -> "FileSystemView":
        """Commits name their files, so one that is lost is an error and not an older slice."""
        latest, extra = dict(self.latest), self.extra_metadata
        replaced: list[FileGroup] = []
        for instant in commits:
            metadata = read_commit(timeline, instant)
            for partition, stats in (metadata.partition_to_write_stats or {}).items():
                for stat in stats:
                    if stat.path and stat.file_id:
                        name = stat.path.rpartition("/")[2]
                        size, rows = stat.file_size_in_bytes or 0, stat.num_writes or 0
                        written = FileSlice(partition, stat.file_id, instant.time, name, size, rows)
                        latest[written.group] = written
            for partition, file_ids in (metadata.partition_to_replace_file_ids or {}).items():
                replaced += [(partition, file_id) for file_id in file_ids]
            given = metadata.extra_metadata or {}
            # Clustering repeats the schema that it started with, which may be out of date.
            is_stale = bool(extra) and metadata.operation_type == "CLUSTER"
            if '"fields"' in (given.get("schema") or "") and not is_stale:
                extra = given
        for group in replaced:
            latest.pop(group, None)
        return FileSystemView([*self.commits, *commits], latest, extra)


EMPTY_VIEW = FileSystemView([], {}, {})

_views: OrderedDict[str, FileSystemView] = OrderedDict()
_views_lock = threading.Lock()


def latest_view(location: str, timeline: Timeline) -> FileSystemView:
    """Kept between statements, and advanced by the new commits alone."""
    commits = timeline.completed(COMMIT, REPLACE_COMMIT)
    with _views_lock:
        view = _views.get(location, EMPTY_VIEW)
    known = len(view.commits)
    if not known or commits[:known] != view.commits:
        view, known = _before_timeline(location, timeline), 0
    if commits[known:]:
        view = view.advanced(timeline, commits[known:])
    with _views_lock:
        _views[location] = view
        _views.move_to_end(location)
        held = sum(len(one.latest) for one in _views.values())
        while len(_views) > _CACHED_VIEWS or (held > _CACHED_SLICES and len(_views) > 1):
            held -= len(_views.popitem(last=False)[1].latest)
    return view


def view_as_of(location: str, timeline: Timeline, time: str) -> FileSystemView:
    earlier = _before_timeline(location, timeline)
    oldest = _start(timeline) if earlier.latest else ""
    for clean in timeline.completed("clean")[-1:]:
        oldest = max(oldest, read_record(timeline, clean).get("earliestCommitToRetain") or "")
    if time < oldest:
        message = f"The table's history before the instant {oldest} is cleaned or archived."
        raise AnalysisError("HUDI_INVALID_TIME_TRAVEL", message)
    commits = timeline.completed(COMMIT, REPLACE_COMMIT)
    return earlier.advanced(timeline, [commit for commit in commits if commit.time <= time])


def join_path(*parts: str) -> str:
    """The partition path of a table with no partitions is empty."""
    return "/".join(filter(None, parts))


def list_partitions(
    storage: Storage, location: str, partition: str = ""
) -> Iterator[tuple[str, list[str]]]:
    """Each partition's path, with the names in it."""
    directory = join_path(location, partition)
    names = storage.names(directory)
    if partition and ".hoodie" in names:  # another table
        return
    if any(name.startswith(PARTITION_METADATA) for name in names):
        yield partition, names
        return
    for entry in storage.entries(directory):
        if entry.is_directory and entry.name != ".hoodie":
            yield from list_partitions(storage, location, join_path(partition, entry.name))


def _start(timeline: Timeline) -> str:
    """Every commit since this time is still active. Archival may pass a savepoint by."""
    saved = {savepoint.time for savepoint in timeline.completed("savepoint")}
    times = [commit.time for commit in timeline.completed(COMMIT, REPLACE_COMMIT)]
    return next((time for time in times if time not in saved), times[0] if times else "")


def _before_timeline(location: str, timeline: Timeline) -> FileSystemView:
    """The slices whose commits are archived, which only a listing finds."""
    storage, start = timeline.storage, _start(timeline)
    pending = {instant.time for instant in timeline.pending()}
    newest: dict[FileGroup, tuple[str, str]] = {}
    for partition, names in list_partitions(storage, location) if start else ():
        for parts in filter(None, map(_BASE_FILE.fullmatch, names)):
            if parts[2] < start and parts[2] not in pending:
                group, found = (partition, parts[1]), (parts[2], parts[0])
                newest[group] = max(found, newest.get(group, found))
    latest = {
        group: FileSlice(
            *group, time, name, *_measure(storage, join_path(location, group[0], name))
        )
        for group, (time, name) in newest.items()
    }
    return FileSystemView([], latest, {})


def _measure(storage: Storage, path: str) -> tuple[int, int]:
    """A base file's size and its number of rows, from its footer."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    entry = storage.stat(path)
    if entry is None:  # cleaned since the listing, so a newer slice takes its place
        return 0, 0
    footer = int.from_bytes(storage.read(path, max(entry.size - 8, 0), 4), "little")
    try:
        tail = storage.read(path, max(entry.size - footer - 8, 0))
        return entry.size, pq.read_metadata(pa.BufferReader(tail)).num_rows
    except (pa.ArrowException, OSError) as error:
        raise ExecutionError("FAILED_READ_FILE.NO_HINT", f"{path} is damaged: {error}") from None
