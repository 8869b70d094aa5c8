"""The file system view: the latest file slice of each file group, at one point in the timeline."""

import copy
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from lochan.core.cache import Cache
from lochan.core.errors import AnalysisError, ExecutionError
from lochan.storage.base import Entry, Storage
from lochan.tables.hudi.column_ranges import footer
from lochan.tables.hudi.commit_metadata import LATEST_SCHEMA, WriteStat, read_commit
from lochan.tables.hudi.instant_files import (
    read_record,
)
from lochan.tables.hudi.timeline import Instant, Timeline
from lochan.tables.table import Table

PARTITION_METADATA = ".hoodie_partition_metadata"
BASE_FILE = re.compile(r"([^._][^_]*)_\d+-\d+-\d+_(\d+)\.parquet")
# Its file id, instant, version and write token.
LOG_FILE = re.compile(r"\.([^_]+)_(\d+)\.log\.(\d+)(?:_(\d+-\d+-\d+))?")

# In a view's `extra_metadata`: the last commit that named a schema with field ids.
HISTORY_TIME = "\0history"

_CACHED_VIEWS = 64
_CACHED_SLICES = 500_000

FileGroup = tuple[str, str]  # its partition path and file id


class LogFile(Struct, frozen=True):
    """It belongs to the newest base file whose instant is not after `since`."""

    name: str
    since: str
    writes: tuple[tuple[str, int], ...] = ()  # each active commit, with the bytes that it added
    # For a file that a listing found: the blocks before this time count, unless they are pending.
    archived_before: str = ""
    pending: frozenset[str] = frozenset()

    @property
    def order(self) -> tuple[str, int, str]:
        parts = LOG_FILE.fullmatch(self.name)
        assert parts is not None
        return parts[2], int(parts[3]), parts[4] or ""

    def is_archived(self, instant: str) -> bool:
        return instant < self.archived_before and instant not in self.pending


class FileSlice(Struct, frozen=True, cache_hash=True):
    """`size` and `rows` are the base file's. A group that has only logs has no `base_file`.

    The logs that follow a pending compaction are here too, after those that it will merge.
    """

    partition: str
    file_id: str
    instant_time: str
    base_file: str
    size: int
    rows: int
    logs: tuple[LogFile, ...] = ()

    @property
    def group(self) -> FileGroup:
        return self.partition, self.file_id

    @property
    def path(self) -> str:
        return join_path(self.partition, self.base_file)

    def readable(self, table: Table) -> str:
        """A base file's name is never used again, so it needs no version."""
        path, storage = f"{table.location}/{self.path}", table.storage
        if self.size or storage.is_local:
            return storage.readable(Entry(path, self.base_file, False, self.size, 0))
        return storage.readable_now(path)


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

    def with_slices(self, slices: Iterable[FileSlice]) -> "FileSystemView":
        return FileSystemView(self.commits, {s.group: s for s in slices}, self.extra_metadata)

    def with_metadata(self, entries: Mapping[str, str]) -> "FileSystemView":
        view = copy.copy(self)
        view.extra_metadata = {**self.extra_metadata, **entries}
        return view

    def advanced(self, timeline: Timeline, commits: Sequence[Instant]) -> "FileSystemView":
        """Commits name their files, so one that is lost is an error and not an older slice."""
        latest, extra = dict(self.latest), self.extra_metadata
        replaced: list[FileGroup] = []
        read = timeline.storage.each(lambda instant: read_commit(timeline, instant), commits)
        for instant, metadata in zip(commits, read, strict=True):
            for partition, stats in (metadata.partition_to_write_stats or {}).items():
                for stat in stats:
                    _add_written(latest, partition, stat, instant)
            for partition, file_ids in (metadata.partition_to_replace_file_ids or {}).items():
                replaced += [(partition, file_id) for file_id in file_ids]
            given = metadata.extra_metadata or {}
            # A service repeats the schema that it started with, which may be out of date.
            is_stale = bool(extra) and metadata.operation_type in ("CLUSTER", "COMPACT")
            if '"fields"' in (given.get("schema") or "") and not is_stale:
                time = instant.time if given.get(LATEST_SCHEMA) else extra.get(HISTORY_TIME)
                extra = {**given, HISTORY_TIME: time}
        for group in replaced:
            latest.pop(group, None)
        return FileSystemView([*self.commits, *commits], latest, extra)


EMPTY_VIEW = FileSystemView([], {}, {})

# Each with the times that were pending when it was made.
_views: Cache[str, tuple[FileSystemView, frozenset[str]]] = Cache(_CACHED_SLICES)


def latest_view(location: str, timeline: Timeline) -> FileSystemView:
    """Kept between statements, and advanced by the new commits alone."""
    return timeline.despite_archival(lambda: _latest_view(location, timeline))


def _latest_view(location: str, timeline: Timeline) -> FileSystemView:
    commits, pending = timeline.commits(), _pending_times(timeline)
    view, was_pending = _views.get(location) or (EMPTY_VIEW, frozenset())
    # Archival changes no slice, unless it took a commit that this view has not seen.
    is_archived = bool(commits) and commits[0] in view.commits[1:]
    if is_archived and all(time > commits[0].time for time in pending | was_pending):
        active = view.commits[view.commits.index(commits[0]) :]
        view = FileSystemView(active, view.latest, view.extra_metadata)
    known = len(view.commits)
    # A listing may have found the log of a write that has been rolled back since.
    undone = was_pending - pending - {commit.time for commit in commits}
    if not known or undone or commits[:known] != view.commits:
        view, known = before_timeline(location, timeline), 0
    if commits[known:]:
        view = view.advanced(timeline, commits[known:])
    # However large a view is, it stays until another comes.
    size = min(max(len(view.latest), _CACHED_SLICES // _CACHED_VIEWS), _CACHED_SLICES)
    _views.put(location, (view, pending), size)
    return view


def view_as_of(
    location: str, timeline: Timeline, time: str, by_completion: bool = False
) -> FileSystemView:
    earlier = before_timeline(location, timeline)
    oldest = timeline.start() if earlier.latest else ""
    for clean in timeline.completed("clean")[-1:]:
        from lochan.tables.hudi.records import CleanMetadata

        oldest = max(oldest, read_record(timeline, clean, CleanMetadata).earliest_commit_to_retain)
    if time < oldest:
        message = f"The table's history before the instant {oldest} is cleaned or archived."
        raise AnalysisError("HUDI_INVALID_TIME_TRAVEL", message)
    commits = [
        commit
        for commit in timeline.commits()
        if ((by_completion and commit.completion_time) or commit.time) <= time
    ]
    return earlier.advanced(timeline, commits)


def join_path(*parts: str) -> str:
    """The partition path of a table with no partitions is empty."""
    return "/".join(filter(None, parts))


def list_partitions(
    storage: Storage, location: str, lister: Callable[[str], list[Entry]] | None = None
) -> Iterator[tuple[str, list[str]]]:
    """Each partition's path, with the names in it."""
    entries = lister or storage.lister(location)

    def below(partition: str) -> Iterator[tuple[str, list[str]]]:
        directory = join_path(location, partition)
        is_cheap = storage.is_local
        names = storage.names(directory) if is_cheap else [e.name for e in entries(directory)]
        if partition and ".hoodie" in names:  # another table
            return
        if any(name.startswith(PARTITION_METADATA) for name in names):
            yield partition, names
            return
        for entry in entries(directory):
            if entry.is_directory and entry.name != ".hoodie":
                yield from below(join_path(partition, entry.name))

    return below("")


def _pending_times(timeline: Timeline) -> frozenset[str]:
    return frozenset(instant.time for instant in timeline.pending())


def _add_written(
    latest: dict[FileGroup, FileSlice], partition: str, stat: WriteStat, commit: Instant
) -> None:
    name = (stat.path or "").rpartition("/")[2]
    if parts := LOG_FILE.fullmatch(name):
        # From version 8 on, a log is named by its own commit, and not by its base file's.
        log = LogFile(name, commit.completion_time or parts[2])
        _add_log(latest, (partition, parts[1]), log, (commit.time, stat.total_write_bytes or 0))
    elif stat.file_id and name and not name.startswith("."):  # a CDC log changes no row
        size, rows = stat.file_size_in_bytes or 0, stat.num_writes or 0
        written = FileSlice(partition, stat.file_id, commit.time, name, size, rows)
        known = latest.get(written.group, written)
        if (stat.prev_commit or "").isdigit() and (stat.prev_commit or "") > commit.time:
            _warn_of_hidden_file(written)
        if not known.base_file or known.instant_time <= commit.time:
            logs = tuple(log for log in known.logs if log.since >= commit.time)
            latest[written.group] = replace(written, logs=logs)


def _warn_of_hidden_file(written: FileSlice) -> None:
    import logging

    logging.getLogger("lochan").warning(
        "The Hudi commit %s has an earlier time than the file that it rewrote, so no reader sees"
        " %s. Its writer's clock is behind another's: give all writers one time zone, and repeat"
        " that write.",
        *(written.instant_time, written.path),
    )


def _add_log(
    latest: dict[FileGroup, FileSlice], group: FileGroup, log: LogFile, *writes: tuple[str, int]
) -> None:
    owner = latest.get(group) or FileSlice(*group, log.order[0], "", 0, 0)
    if owner.base_file and log.since < owner.instant_time:
        return
    logs = {one.name: one for one in owner.logs}
    log = logs.get(log.name, log)
    # A commit may name one file twice, if a task of it failed.
    sizes = dict(sorted((*log.writes, *writes)))
    logs[log.name] = replace(log, writes=tuple(sizes.items()))
    latest[group] = replace(owner, logs=tuple(sorted(logs.values(), key=lambda one: one.order)))


def before_timeline(location: str, timeline: Timeline) -> FileSystemView:
    """The slices whose commits are archived, which only a listing finds."""
    storage, start, pending = timeline.storage, timeline.start(), _pending_times(timeline)
    newest: dict[FileGroup, tuple[str, str]] = {}
    logs: list[tuple[FileGroup, re.Match[str]]] = []
    if not start:
        return EMPTY_VIEW
    entries = cache(storage.lister(location))
    for partition, names in list_partitions(storage, location, entries):
        for parts in filter(None, map(BASE_FILE.fullmatch, names)):
            if parts[2] < start and parts[2] not in pending:
                group, found = (partition, parts[1]), (parts[2], parts[0])
                newest[group] = max(found, newest.get(group, found))
        archived = (parts for parts in map(LOG_FILE.fullmatch, names) if parts and parts[2] < start)
        logs += [((partition, parts[1]), parts) for parts in archived]
    directories = {join_path(location, partition) for partition, _ in newest}
    sizes = {entry.path: entry.size for one in directories for entry in entries(one)}

    def measured(group: FileGroup) -> FileSlice:
        path = join_path(location, group[0], newest[group][1])
        try:
            size = sizes.get(path, 0)
            return FileSlice(*group, *newest[group], size, footer(storage, path, size).num_rows)
        except ExecutionError:
            if storage.stat(path):
                raise
        # It was cleaned since the listing, and a newer slice takes its place.
        return FileSlice(*group, *newest[group], 0, 0)

    latest = dict(zip(newest, storage.each(measured, newest), strict=True))
    completions = timeline.archived_completions() if logs else {}
    for group, parts in logs:
        since = completions.get(parts[2]) or parts[2]
        _add_log(latest, group, LogFile(parts[0], since, (), start, pending))
    return FileSystemView([], latest, {})
