"""Takes one instant from requested to completed, with its markers and its files."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from lochan.core.errors import ConflictError
from lochan.storage.base import Storage
from lochan.tables.hudi import properties
from lochan.tables.hudi.commit_metadata import CommitMetadata, serialize_commit, serialize_request
from lochan.tables.hudi.file_system_view import PARTITION_METADATA, join_path
from lochan.tables.hudi.heartbeat import Heartbeat
from lochan.tables.hudi.timeline import Instant, Timeline


class InstantWriter:
    """The caller holds the table's lock from `request` or `resume` to `complete` or `abort`."""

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
        self._location = location
        self._timeline = timeline
        self._storage = timeline.storage
        self._requested = Instant(self.time, action, "requested")
        self._inflight = replace(self._requested, state="inflight")
        self._completes_as = completes_as or action
        self._heartbeat = Heartbeat(self._storage, location, self.time)
        self._ours: list[Instant] = []
        self._completed: Instant | None = None
        self._published: list[str] = []
        self._new_partitions: list[str] = []

    def request(self, plan: bytes | None = None) -> None:
        self._heartbeat.start()
        self._claim(self._requested, plan or serialize_request(self._requested.action))
        self._claim(self._inflight, b"")

    def resume(self) -> None:
        """Starts on a plan that is in the timeline already, and stays there if this fails."""
        if self._storage.stat(self._timeline.path(self._inflight)):
            raise conflict(f"Another writer is running the plan {self.time}.")
        self._heartbeat.start()
        self._claim(self._inflight, b"")

    def _claim(self, instant: Instant, content: bytes) -> None:
        self._ours.append(instant)  # a put that fails may still have taken effect
        if not self._storage.put_if_absent(self._timeline.path(instant), content):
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
        moves = [(staged, f"{self._location}/{path}") for staged, path, _ in files]
        self._published = [target for _, target in moves]
        self._storage.publish(moves)

    def _marker_type(self, path: str, is_new: bool) -> str:
        """From version 8 on, a log file has one writer, and a rollback deletes it."""
        if path.endswith(".parquet"):
            return "CREATE" if is_new else "MERGE"
        return "APPEND" if self._timeline.config.version < 8 else "CREATE"

    def complete(self, timeline: Timeline, metadata: CommitMetadata) -> None:
        """`timeline` is fresh: by default, a Spark writer rolls back all that is pending."""
        if self._inflight not in timeline.pending():
            raise conflict(f"Another writer rolled back the instant {self.time}.")
        layout, action = timeline.config.layout_version, self._completes_as
        completion_time = timeline.new_time() if layout >= 2 else None
        self._completed = Instant(self.time, action, "completed", completion_time)
        self._storage.put(
            timeline.path(self._completed), serialize_commit(metadata, action, layout)
        )
        with suppress(OSError):  # the commit stands, and Hudi sweeps up markers
            self._heartbeat.remove()
            self._storage.delete_tree(self.marker_directory)

    def abort(self) -> bool:
        """False, with nothing removed, if the commit has taken effect after all."""
        storage = self._storage
        self._heartbeat.stop()
        if self._completed and storage.stat(self._timeline.path(self._completed)):
            self._heartbeat.remove()
            return False
        for path in self._published:
            storage.delete(path)
        for partition in self._new_partitions:
            directory = join_path(self._location, partition)
            if all(name.startswith(".") for name in storage.names(directory)):
                storage.delete(f"{directory}/{PARTITION_METADATA}")
            delete_empty_directories(storage, self._location, partition)
        # The instant goes last: while it is pending, no reader takes its files for old ones.
        if self._ours:
            storage.delete_tree(self.marker_directory)
        for instant in reversed(self._ours):
            storage.delete(self._timeline.path(instant))
        self._heartbeat.remove()
        return True


def marker_directory(location: str, time: str) -> str:
    return f"{location}/.hoodie/.temp/{time}"


def delete_empty_directories(storage: Storage, location: str, partition: str) -> None:
    while partition and not storage.names(f"{location}/{partition}"):
        storage.delete(f"{location}/{partition}")
        partition = partition.rpartition("/")[0]


def conflict(message: str) -> ConflictError:
    return ConflictError("HUDI_WRITE_CONFLICT", f"{message} Nothing was committed: try again.")
