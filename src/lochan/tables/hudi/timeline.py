"""The active timeline: a file for each state that each instant has reached."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta
from functools import cached_property, lru_cache
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from lochan.core.errors import AnalysisError
from lochan.storage.base import Storage
from lochan.tables.hudi.errors import decoding
from lochan.tables.hudi.table_config import TIMELINE_PATH, TableConfig, config_path

T = TypeVar("T")
State = Literal["requested", "inflight", "completed"]
COMMIT = "commit"
DELTA_COMMIT = "deltacommit"
REPLACE_COMMIT = "replacecommit"
COMPACTION = "compaction"
# How far the new times of layout 1 keep behind the clock.
LAG = ContextVar("lag", default=timedelta())

_FILE_NAME = re.compile(r"(\d+)(?:_(\d+))?(?:\.(?!inflight)([a-z]+))?(?:\.(requested|inflight))?")
_FORMAT = "%Y%m%d%H%M%S%f"
_MONTHS = b"JanFebMarAprMayJunJulAugSepOctNovDec"
_SAVED = re.compile(
    rb"#\D*(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)\S*Z\s+"
    rb"#\w{3} (\w{3}) (\d\d) (\d\d:\d\d:\d\d) \S+ (\d{4})"
)
_ZONE_STEP = timedelta(minutes=15)
_WESTERNMOST = timedelta(hours=12)


class Instant(Struct, frozen=True):
    """Times compare as strings. Only layout 2 has a completion time in the file's name."""

    time: str
    action: str
    state: State = "completed"
    completion_time: str | None = None

    @property
    def file_name(self) -> str:
        if self.state == "completed":
            return f"{'_'.join(filter(None, (self.time, self.completion_time)))}.{self.action}"
        if (self.action, self.state) == (COMMIT, "inflight"):
            return f"{self.time}.inflight"
        return f"{self.time}.{self.action}.{self.state}"


class _ArchiveFile(Struct, rename="camel"):
    file_name: Annotated[str, Meta(pattern=r"\A[\w-]+\.parquet\Z")]
    file_len: int


class _Manifest(Struct):
    files: list[_ArchiveFile]


class Timeline:
    def __init__(self, storage: Storage, location: str, config: TableConfig) -> None:
        self.storage = storage
        self.config = config
        self._location = location
        self.directory = f"{location}/.hoodie"
        if config.layout_version >= 2:
            self.directory += "/" + config.values.get(TIMELINE_PATH, "timeline")
        self.instants = self._list()

    def _list(self) -> list[Instant]:
        return list(filter(None, map(_parse, self.storage.names(self.directory))))

    def despite_archival(self, read: Callable[[], T]) -> T:
        """Lists the timeline anew and tries again, if a writer took away a file of it meanwhile."""
        while True:
            try:
                return read()
            except FileNotFoundError:
                listed, self.instants = self.instants, self._list()
                if listed == self.instants:
                    raise

    def completed(self, *actions: str) -> list[Instant]:
        """Oldest first."""
        return [i for i in self.instants if i.state == "completed" and i.action in actions]

    def commits(self) -> list[Instant]:
        """The completed instants that changed the data, oldest first."""
        return self.completed(COMMIT, DELTA_COMMIT, REPLACE_COMMIT)

    def start(self) -> str:
        """Every commit since this time is still active. Archival may pass a savepoint by."""
        saved = {savepoint.time for savepoint in self.completed("savepoint")}
        times = [commit.time for commit in self.commits()]
        return next((time for time in times if time not in saved), times[0] if times else "")

    @property
    def history_directory(self) -> str:
        """The archive of layout 2."""
        name = self.config.values.get("hoodie.timeline.history.path", "history")
        return f"{self.directory}/{name}"

    def archived_completions(self) -> dict[str, str]:
        """When each archived instant completed. Layout 1 does not keep that."""
        if self.config.layout_version < 2:
            return {}
        history = self.history_directory
        if self.storage.stat(f"{history}/_version_") is None:
            return {}
        import pyarrow as pa
        import pyarrow.parquet as pq

        times: dict[str, str] = {}
        with decoding(self.storage, f"{history}/_version_") as data:
            manifest = f"{history}/manifest_{int(data)}"
        for name in read_manifest(self.storage, manifest):
            with decoding(self.storage, f"{history}/{name}") as data:
                content = pq.ParquetFile(pa.BufferReader(data))
                columns = content.read(["instantTime", "completionTime"]).to_pydict()
                times.update(zip(columns["instantTime"], columns["completionTime"], strict=True))
        return times

    def pending(self) -> Iterator[Instant]:
        done = {i.time for i in self.instants if i.state == "completed"}
        return (instant for instant in self.instants if instant.time not in done)

    def requested(self, time: str) -> Instant | None:
        return next((i for i in self.instants if i.time == time and i.state == "requested"), None)

    def path(self, instant: Instant) -> str:
        return f"{self.directory}/{instant.file_name}"

    def new_time(self) -> str:
        """Above every time so far, even if a writer's clock or zone was ahead of ours."""
        lag = LAG.get() * (self.config.layout_version < 2)
        now = format_time(self.on_clock(datetime.now(UTC) - lag))
        newest = max((max(i.time, i.completion_time or "") for i in self.instants), default="")
        if now > newest:
            return now
        return format_time(parse_time(newest) + timedelta(milliseconds=1))

    def on_clock(self, moment: datetime) -> datetime:
        """The earliest of local time, UTC, which most clusters keep, and other writers' times.

        Spark does not look at the newest instant, and its write is lost if it gets an earlier one.
        """
        utc = moment.astimezone(UTC).replace(tzinfo=None)
        if self.config.timeline_zone == "UTC":
            return utc
        return min(moment.astimezone().replace(tzinfo=None), utc - self._writers_behind_utc)

    @cached_property
    def _writers_behind_utc(self) -> timedelta:
        """An instant's first file is written just after its time is taken, which shows the zone.

        The files of a copied table are late by any amount, but each follows the last at once. So
        a loose fit counts only for a write that took a while.
        """
        written = {
            entry.name: datetime(1970, 1, 1) + timedelta(milliseconds=entry.modified)
            for entry in self.storage.entries(self.directory)
        }
        done = {i.time: written.get(i.file_name) for i in self.instants if i.state == "completed"}
        behind = self._creator_behind_utc()
        for instant in self.instants:
            if instant.state == "requested" and (began := written.get(instant.file_name)):
                with suppress(ValueError, OverflowError):  # Hudi reserves times that are no dates
                    late = began - parse_time(instant.time)
                    zone = round(late / _ZONE_STEP) * _ZONE_STEP
                    took = ((done.get(instant.time) or began) - began).total_seconds()
                    misfit = abs(late - zone).total_seconds()
                    if zone <= _WESTERNMOST and misfit < (60 if took > 0.2 else 0.1):
                        behind = max(behind, zone)
        return behind

    def _creator_behind_utc(self) -> timedelta:
        """Java heads the table's config with the time in UTC, and then in its own zone."""
        try:
            found = _SAVED.match(self.storage.read(config_path(self._location)))
        except FileNotFoundError:
            found = None
        if found is None:
            return timedelta()
        try:
            utc = datetime.fromisoformat(found[1].decode())
            month = _MONTHS.index(found[2]) // 3 + 1
            local = datetime.fromisoformat(
                (b"%s-%02d-%sT%s" % (found[5], month, found[3], found[4])).decode()
            )
        except ValueError:  # it is only a comment
            return timedelta()
        behind = round((utc - local) / _ZONE_STEP) * _ZONE_STEP
        return behind if timedelta() < behind <= _WESTERNMOST else timedelta()

    def instant_time(self, text: str) -> str:
        """Like Hudi, this takes a date and time to be in the timeline's zone."""
        if re.fullmatch(r"\d{14}|\d{17,20}", text):
            return text
        try:
            moment = datetime.fromisoformat(text)
            return format_time(self.on_clock(moment) if moment.tzinfo else moment)
        except (ValueError, OverflowError):
            message = f"'{text}' is no instant time (yyyyMMddHHmmssSSS), date, or date and time."
            raise AnalysisError("HUDI_INVALID_TIME_TRAVEL", message) from None


def read_manifest(storage: Storage, path: str) -> dict[str, int]:
    """The files of layout 2's archive, each with its size."""
    with decoding(storage, path) as data:
        return {
            one.file_name: one.file_len for one in msgspec.json.decode(data, type=_Manifest).files
        }


def format_time(moment: datetime) -> str:
    return f"{moment.year:04}{moment:%m%d%H%M%S%f}"[:17]


def parse_time(time: str) -> datetime:
    """Old releases wrote whole seconds, and services add digits to a commit's time."""
    return datetime.strptime(time.ljust(17, "9")[:17], _FORMAT)


@lru_cache(maxsize=16384)
def _parse(name: str) -> Instant | None:
    parts = _FILE_NAME.fullmatch(name)
    if parts is None or not (parts[3] or parts[4]):
        return None
    states: dict[str, State] = {"requested": "requested", "inflight": "inflight"}
    return Instant(parts[1], parts[3] or COMMIT, states.get(parts[4], "completed"), parts[2])
