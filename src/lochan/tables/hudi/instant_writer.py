"""Takes one instant from requested to completed, with its markers and its files."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress

from msgspec.structs import replace

from lochan.storage.base import Storage
from lochan.tables.commit_point import CommitPoint
from lochan.tables.hudi import locks, properties, records
from lochan.tables.hudi.commit_metadata import CommitMetadata, serialize_commit
from lochan.tables.hudi.file_system_view import PARTITION_METADATA, join_path
from lochan.tables.hudi.heartbeat import Heartbeat
from lochan.tables.hudi.instant_files import (
    read_plan,
    serialize,
)
from lochan.tables.hudi.locks import conflict
from lochan.tables.hudi.timeline import REPLACE_COMMIT, Instant, Timeline

STATE_UNKNOWN = "HUDI_COMMIT_STATE_UNKNOWN"


class InstantWriter:
    """The caller has its turn from `request` or `resume` to `complete` or `abort`."""

    def __init__(
        self,
        location: str,
        timeline: Timeline,
        action: str,
        time: str | None = None,
        completes_as: str | None = None,
    ) -> None:
        self.time = time or timeline.new_time()
        self.marker_directory = marker_directory(location, self.time)
        self.timeline = timeline  # as it was at the start
        self._location = location
        self._storage = timeline.storage
        self._turn = locks.current()
        self._requested = Instant(self.time, action, "requested")
        self._inflight = replace(self._requested, state="inflight")
        self._completes_as = completes_as or action
        interval = self._turn.config.heartbeat_seconds
        self._heartbeat = Heartbeat(self._storage, location, self.time, interval)
        self._point = CommitPoint(self._storage, STATE_UNKNOWN)
        self._ours: list[Instant] = []
        self._has_begun = False
        self._held_back: list[tuple[str, str]] = []
        self._published: list[str] = []
        self._new_partitions: list[str] = []

    def request(self) -> None:
        """An overwrite's request says that it is no clustering plan."""
        replaces = self._requested.action == REPLACE_COMMIT
        content = serialize(records.RequestedReplaceMetadata()) if replaces else b""
        self._heartbeat.start()
        self._claim(self._requested, content)
        self._claim(self._inflight, b"")
        self._has_begun = True

    def resume(self) -> None:
        """Starts on a plan that is in the timeline already, and stays there if this fails."""
        if self._storage.stat(self.timeline.path(self._inflight)):
            raise conflict(f"Another writer is running the plan {self.time}.")
        self._heartbeat.start()
        self._claim(self._inflight, b"")

    def _claim(self, instant: Instant, content: bytes) -> None:
        self._ours.append(instant)  # a put that fails may still have taken effect
        if not self._storage.put_if_absent(self.timeline.path(instant), content):
            self._ours.pop()
            self._heartbeat.remove()
            raise conflict(f"Another writer took the instant {self.time}.")

    def publish(self, files: Sequence[tuple[str, str, bool]]) -> None:
        """Takes each staged file, its path in the table, and whether its file group is new."""
        if not files:
            return
        # Markers come first, so that Hudi can roll back a writer that dies. This form of them,
        # its timeline server's, needs two files in all.
        markers = (f"{path}.marker.{self._marker_type(path, new)}\n" for _, path, new in files)
        self._storage.put(f"{self.marker_directory}/MARKERS.type", b"TIMELINE_SERVER_BASED")
        self._storage.put(f"{self.marker_directory}/MARKERS0", "".join(markers).encode())
        for partition in {path.rpartition("/")[0] for _, path, new in files if new}:
            path = join_path(self._location, partition, PARTITION_METADATA)
            if self._storage.stat(path) is None:
                self._new_partitions.append(partition)
                depth = partition.count("/") + 1 if partition else 0
                entries = {"commitTime": self.time, "partitionDepth": str(depth)}
                self._storage.put_if_absent(path, properties.serialize(entries))
        moves: list[tuple[str, str]] = []
        for staged, path, new in files:
            # Spark may append to any log of version 6 that it sees, so ours must be sure to stay.
            is_shared = self._marker_type(path, new) == "APPEND"
            (self._held_back if is_shared else moves).append((staged, f"{self._location}/{path}"))
        self._move(moves)

    def _move(self, moves: Sequence[tuple[str, str]]) -> None:
        if moves:
            self._published += (target for _, target in moves)
            self._storage.publish(moves)

    def _marker_type(self, path: str, is_new: bool) -> str:
        """From version 8 on, a log file has one writer, and a rollback deletes it."""
        if path.endswith(".parquet"):
            return "CREATE" if is_new else "MERGE"
        return "APPEND" if self.timeline.config.version < 8 else "CREATE"

    def completing(self) -> AbstractContextManager[None]:
        """Around the checks for conflicts, and `complete`."""
        return self._turn.commit_lock(self.time)

    def complete(self, timeline: Timeline, metadata: CommitMetadata) -> None:
        """`timeline` is fresh: by default, a Spark writer rolls back all that is pending."""
        self._check_not_rolled_back(timeline)
        silence, turn = self._heartbeat.longest_silence, self._turn
        if turn.is_shared and silence > turn.config.silence_seconds * 0.9:
            raise conflict(f"The write {self.time} stood still, and may be taken for dead.")
        self._move(self._held_back)
        layout, action = timeline.config.layout_version, self._completes_as
        completion_time = timeline.new_time() if layout >= 2 else None
        path = timeline.path(Instant(self.time, action, "completed", completion_time))
        content = serialize_commit(metadata, action, layout)
        turn.check()
        if self._point.put(path, content) != content:
            self._ours.clear()
            raise conflict(f"Another writer completed the instant {self.time}.")
        self._confirm(path)
        with suppress(OSError):  # the commit stands, and Hudi sweeps up markers
            self._heartbeat.remove()
            self._storage.delete_tree(self.marker_directory)

    def explain_failure(self) -> None:
        """Raises a conflict if a rollback is why the write's files have gone."""
        if self._has_begun and not self._point.may_have_committed:
            with suppress(OSError):
                timeline = Timeline(self._storage, self._location, self.timeline.config)
                self._check_not_rolled_back(timeline)

    def _check_not_rolled_back(self, timeline: Timeline) -> None:
        rollback = self._rollback(timeline)
        if rollback or self._inflight not in timeline.pending():
            if self._requested not in self._ours:
                self._ours.clear()  # if the plan is inflight again, another writer is running it
            by = f", in the rollback {rollback}" * bool(rollback)
            raise conflict(f"Another writer rolled back the instant {self.time}{by}.")

    def _rollback(self, timeline: Timeline) -> str | None:
        """The time of one that has been planned for this instant since it began."""
        for one in {*timeline.instants} - {*self.timeline.instants}:
            if (one.action, one.state) == ("rollback", "requested"):
                with suppress(FileNotFoundError):
                    plan = read_plan(timeline, one, records.RollbackPlan)
                    target = plan and plan.instant_to_rollback
                    if target and target.commit_time == self.time:
                        return one.time
        return None

    def _confirm(self, path: str) -> None:
        """No lock is proof against a pause just before the put, or a writer that takes none."""
        try:
            timeline = Timeline(self._storage, self._location, self.timeline.config)
            rollback = self._rollback(timeline)
        except OSError:
            return
        if rollback:
            self._storage.delete(path)  # or it would name files that are gone
            raise self._point.unknown(f"The rollback {rollback} raced with the commit {path}.")

    def abort(self) -> None:
        """What it cannot remove stays pending, for the next write to roll back."""
        self._heartbeat.stop()
        if not self._point.may_have_committed:
            with suppress(OSError):  # it must not hide the error that made the write fail
                self._remove()

    def _remove(self) -> None:
        storage = self._storage
        for path in self._published:
            storage.delete(path)
        # Another engine may be writing to a partition that it has found here.
        for partition in () if self._turn.is_shared else self._new_partitions:
            delete_empty_partition(storage, self._location, partition)
        # The instant goes last: while it is pending, no reader takes its files for old ones.
        if self._ours:
            storage.delete_tree(self.marker_directory)
        for instant in reversed(self._ours):
            storage.delete(self.timeline.path(instant))
        self._heartbeat.remove()


def marker_directory(location: str, time: str) -> str:
    return f"{location}/.hoodie/.temp/{time}"


def delete_empty_partition(storage: Storage, location: str, partition: str) -> None:
    directory = join_path(location, partition)
    if all(n.startswith(".") and ".log." not in n for n in storage.names(directory)):
        storage.delete(f"{directory}/{PARTITION_METADATA}")
    delete_empty_directories(storage, location, partition)


def delete_empty_directories(storage: Storage, location: str, partition: str) -> None:
    while partition and not storage.names(f"{location}/{partition}"):
        storage.delete(f"{location}/{partition}")
        partition = partition.rpartition("/")[0]
