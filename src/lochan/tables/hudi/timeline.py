"""The active timeline: a file for each state that each instant has reached."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from lochan.storage.base import Storage
from lochan.tables.hudi.table_config import TIMELINE_PATH, TableConfig

State = Literal["requested", "inflight", "completed"]
COMMIT = "commit"
REPLACE_COMMIT = "replacecommit"

_FILE_NAME = re.compile(r"(\d+)(?:_(\d+))?(?:\.(?!inflight)([a-z]+))?(?:\.(requested|inflight))?")
_FORMAT = "%Y%m%d%H%M%S%f"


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


class Timeline:
    def __init__(self, storage: Storage, location: str, config: TableConfig) -> None:
        self.storage = storage
        self.config = config
        self.directory = f"{location}/.hoodie"
        if config.layout_version >= 2:
            self.directory += "/" + config.values.get(TIMELINE_PATH, "timeline")
        self._instants = list(filter(None, map(_parse, storage.names(self.directory))))

    def completed(self, *actions: str) -> list[Instant]:
        """Oldest first."""
        return [i for i in self._instants if i.state == "completed" and i.action in actions]

    def pending(self) -> Iterator[Instant]:
        done = {i.time for i in self._instants if i.state == "completed"}
        return (instant for instant in self._instants if instant.time not in done)

    def path(self, instant: Instant) -> str:
        return f"{self.directory}/{instant.file_name}"

    def new_time(self) -> str:
        """Above every time so far, even if a writer's clock or zone was ahead of ours."""
        in_utc = self.config.values.get("hoodie.table.timeline.timezone", "").upper() == "UTC"
        now = format_time(datetime.now(UTC if in_utc else None))
        newest = max((max(i.time, i.completion_time or "") for i in self._instants), default="")
        if now > newest:
            return now
        # Old releases wrote whole seconds, and services add digits to a commit's time.
        last = datetime.strptime(newest.ljust(17, "9")[:17], _FORMAT)
        return format_time(last + timedelta(milliseconds=1))


def format_time(moment: datetime) -> str:
    return f"{moment.year:04}{moment:%m%d%H%M%S%f}"[:17]


@lru_cache(maxsize=16384)
def _parse(name: str) -> Instant | None:
    parts = _FILE_NAME.fullmatch(name)
    if parts is None or not (parts[3] or parts[4]):
        return None
    states: dict[str, State] = {"requested": "requested", "inflight": "inflight"}
    return Instant(parts[1], parts[3] or COMMIT, states.get(parts[4], "completed"), parts[2])
