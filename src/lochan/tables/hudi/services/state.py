"""A table as the services see it. They all run under its lock."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from lochan.tables.hudi.errors import invalid_instant
from lochan.tables.hudi.file_system_view import (
    BASE_FILE,
    LOG_FILE,
    FileGroup,
    FileSlice,
    join_path,
    list_partitions,
)
from lochan.tables.hudi.instant_files import (
    R,
    Record,
    read_plan,
    serialize,
)
from lochan.tables.hudi.locks import Turn, commit_lock, conflict, current, turn
from lochan.tables.hudi.metadata_table import drop_metadata_table
from lochan.tables.hudi.services.config import service_config
from lochan.tables.hudi.timeline import (
    COMMIT,
    COMPACTION,
    DELTA_COMMIT,
    REPLACE_COMMIT,
    Instant,
    Timeline,
)

if TYPE_CHECKING:
    from lochan.tables.hudi.table import HudiTable

COMMITS = (COMMIT, DELTA_COMMIT, REPLACE_COMMIT)
WRITES = (*COMMITS, COMPACTION, "logcompaction", "clustering")


class DataFile(Struct, frozen=True):
    """A log file's time is that of its slice in version 6, and later that of its writer."""

    partition: str
    name: str
    file_id: str
    time: str
    log_version: int | None

    @property
    def group(self) -> FileGroup:
        return self.partition, self.file_id

    @property
    def is_log(self) -> bool:
        return self.log_version is not None


def data_file(partition: str, name: str) -> DataFile | None:
    if base := BASE_FILE.fullmatch(name):
        return DataFile(partition, name, base[1], base[2], None)
    log = LOG_FILE.fullmatch(name)
    return DataFile(partition, name, log[1], log[2], int(log[3])) if log else None


def file_names(one: FileSlice) -> list[str]:
    return [*filter(None, [one.base_file]), *(log.name for log in one.logs)]


class TableState:
    def __init__(self, table: "HudiTable") -> None:
        self.table = table
        self.storage = table.storage
        self.location = table.location
        self.config = table.config()
        self.options = self.config.values | table.hudi_options
        self.services = service_config(self.options)

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.storage, self.location, self.config)

    @cached_property
    def _archived_completions(self) -> dict[str, str]:
        return self.timeline.archived_completions()

    def completion_of(self, time: str) -> str:
        """In layout 2. A log that version 6 left has the time of its slice, which will do."""
        active = (one.completion_time for one in self.timeline.instants if one.time == time)
        return next(filter(None, active), None) or self._archived_completions.get(time) or time

    def turn(self) -> AbstractContextManager[Turn]:
        return turn(self.storage, self.location, self.options, self.table.context.settings)

    def reload(self) -> None:
        self.__dict__.pop("timeline", None)

    @property
    def commits(self) -> list[Instant]:
        return self.timeline.commits()

    @property
    def savepoints(self) -> list[Instant]:
        return self.timeline.completed("savepoint")

    def pending(self, *actions: str) -> list[Instant]:
        """Oldest first, each in the furthest state that it has reached."""
        found = [one for one in self.timeline.pending() if one.action in actions]
        found.sort(key=lambda one: (one.time, one.state == "inflight"))
        return list({one.time: one for one in found}.values())

    def unattended(self, action: str) -> list[Instant]:
        """Those that are pending, but for any that another engine may still be running."""
        pending = self.pending(action)
        if not (pending and current().is_shared):
            return pending
        since = (time.time() - current().config.silence_seconds) * 1000
        entries = ((one, self.storage.stat(self.timeline.path(one))) for one in pending)
        return [one for one, entry in entries if entry and entry.modified < since]

    def states(self, time: str) -> list[Instant]:
        """An instant's files, from requested to completed. A savepoint is an instant apart."""
        order = ("requested", "inflight", "completed")
        found = (i for i in self.timeline.instants if i.time == time and i.action != "savepoint")
        return sorted(found, key=lambda one: order.index(one.state))

    def plan(self, time: str, kind: type[R]) -> R | None:
        requested = self.timeline.requested(time)
        return read_plan(self.timeline, requested, kind) if requested else None

    def find_commit(self, time: str) -> Instant:
        for commit in self.commits:
            if commit.time == time:
                return commit
        raise invalid_instant(f"The active timeline of {self.location} has no commit '{time}'.")

    def path(self, file: DataFile) -> str:
        return join_path(self.location, file.partition, file.name)

    def files(self, partitions: Iterable[str] | None = None) -> Iterator[DataFile]:
        """Every base file and log file, committed or not."""
        listed = list_partitions(self.storage, self.location)
        if partitions is not None:
            listed = ((p, self.storage.names(join_path(self.location, p))) for p in partitions)
        for partition, names in listed:
            yield from filter(None, (data_file(partition, name) for name in names))

    @commit_lock()
    def prepare(self) -> None:
        """Comes before any change, which a metadata table would know nothing of."""
        drop_metadata_table(self.storage, self.location, self.table.config(), self.options)

    @commit_lock()
    def request(self, action: str, plan: Record) -> Instant:
        self.prepare()
        self.reload()
        instant = Instant(self.timeline.new_time(), action, "requested")
        self.storage.put(self.timeline.path(instant), serialize(plan))
        return instant

    def schedule(self, action: str, plan: Record) -> str:
        """Gives the time of a compaction or clustering, which any writer may then run."""
        instant = Instant(self.timeline.new_time(), action, "requested")
        if not self.storage.put_if_absent(self.timeline.path(instant), serialize(plan)):
            raise conflict(f"Another writer took the instant {instant.time}.")
        self.reload()
        return instant.time

    def carry_out(self, instant: Instant, work: Callable[[], R]) -> R:
        """Completes a clean, a rollback or a restore. `work` must be safe to do twice."""
        started, timeline = time.monotonic(), self.timeline
        requested = timeline.path(Instant(instant.time, instant.action, "requested"))
        if instant.state == "requested":
            inflight = timeline.path(Instant(instant.time, instant.action, "inflight"))
            self.storage.put(inflight, self.storage.read(requested))
        result = replace(work(), time_taken_in_millis=int((time.monotonic() - started) * 1000))
        self.complete(instant, result)
        return result

    @commit_lock()
    def complete(self, instant: Instant, result: Record) -> None:
        if current().is_shared:  # Spark may have built a metadata table meanwhile
            self.prepare()
        completion = None
        if self.config.layout_version >= 2:
            self.reload()
            completion = self.timeline.new_time()
            if instant.time in (one.time for one in self.timeline.completed(instant.action)):
                return  # another writer ran it too
        completed = Instant(instant.time, instant.action, "completed", completion)
        self.storage.put(self.timeline.path(completed), serialize(result))
        self.reload()
