"""Which commits a read of the change data feed covers, and whether one schema can read them."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.tables.delta import time_travel
from lochan.tables.delta.actions import LogFile, Metadata
from lochan.tables.delta.features import FEATURES
from lochan.tables.delta.schemas import table_schema

if TYPE_CHECKING:
    from lochan.tables.delta.table import DeltaTable

_LENIENT = "spark.databricks.delta.changeDataFeed.timestampOutOfRange.enabled"


class ChangeRange:
    """`read_state` gives the schema: the newest, or with column mapping that at the end."""

    def __init__(self, table: "DeltaTable") -> None:
        self._table = table
        self._listing = listing = table.log.listing()
        if listing.latest is None:
            raise table.log.not_a_table()
        self._latest = listing.latest
        self._is_lenient = table.context.settings.boolean(_LENIENT)
        self.read_state = table.log.at(listing, listing.latest)
        self.start, self.end = self._bounds()
        if self.read_state.schema.mapping_mode != "none" and self.start <= self.end:
            self.read_state = table.log.at(listing, self.end)

    @cached_property
    def times(self) -> time_travel.CommitTimes:
        return time_travel.CommitTimes(self._table.log, self._listing)

    def commits(self) -> Iterator[tuple[int, LogFile]]:
        log = self._table.log
        for version in range(self.start, self.end + 1):
            if version not in self._listing.commits or version < self._listing.earliest:
                raise AnalysisError(
                    "DELTA_TRUNCATED_TRANSACTION_LOG",
                    f"The changes of version {version} are no longer in {log.directory}.",
                )
            commit = log.read(log.commit_path(version))
            if version == self.start:
                self._check(version, log.at(self._listing, version).metadata)
            for metadata in filter(None, (action.meta_data for action in commit.actions)):
                self._check(version, metadata)
            yield version, commit

    def _bounds(self) -> tuple[int, int]:
        """The end is before the start if there is nothing to read."""
        (start, first), (end, last) = self._bound("starting"), self._bound("ending")
        if start is None:
            message = "No startingVersion or startingTimestamp provided for CDC read."
            raise AnalysisError("DELTA_NO_START_FOR_CDC_READ", message)
        if start > self._latest and not self._is_lenient:
            raise AnalysisError(
                "DELTA_CDC_START_VERSION_AFTER_LATEST",
                f"Start version {start} for change data feed exceeds the latest table version"
                f" {self._latest}.",
            )
        # Two times may both fall between two commits.
        is_gap = first is not None and last is not None and first <= last
        if end is not None and end < start <= self._latest and not is_gap:
            message = f"CDC range from start {start} to end {end} was invalid: it ends too early."
            raise AnalysisError("DELTA_INVALID_CDC_RANGE", message)
        return start, self._latest if end is None else min(end, self._latest)

    def _bound(self, side: str) -> tuple[int | None, int | None]:
        """A version, and the time by which it was named."""
        options = self._table.options
        version, text = options.get(f"{side}Version"), options.get(f"{side}Timestamp")
        if version is not None:
            if not version.isdecimal():
                message = f"{side}Version needs to be a whole number from 0 up, not '{version}'."
                raise AnalysisError("DELTA_VERSION_INVALID", message)
            return int(version), None
        if text is None:
            return None, None
        moment = time_travel.milliseconds(text, self._table.context)
        found = self.times.version_at(moment, 0)
        if found == self._latest and self.times.of(found) < moment and not self._is_lenient:
            raise time_travel.after_latest(text, self.times.of(found))
        if found is None and side == "ending":
            message = f"The provided timestamp ({text}) is before the earliest version available."
            raise AnalysisError("DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION", message)
        if found is None:
            return min(self._listing.commits), moment
        return found + (side == "starting" and self.times.of(found) < moment), moment

    def _check(self, version: int, metadata: Metadata) -> None:
        span = f"[{self.start}, {self.end}]"
        if not FEATURES["changeDataFeed"].used(metadata):
            raise AnalysisError(
                "DELTA_MISSING_CHANGE_DATA",
                f"Error getting change data for range {span} as change data was not recorded for"
                f" version [{version}]. It is recorded once delta.enableChangeDataFeed is true.",
            )
        old, new = table_schema(metadata), self.read_state.schema
        if not (
            old.partition_columns == new.partition_columns
            and _reads(new.logical, old.logical)
            and _reads(new.physical, old.physical)
        ):
            kind = "DATA_SCHEMA" if version == self.start else "SCHEMA_CHANGE"
            raise AnalysisError(
                f"DELTA_CHANGE_DATA_FEED_INCOMPATIBLE_{kind}",
                f"The changes in {span} cannot be read with the schema of version"
                f" {self.read_state.version}, as that of version {version} is incompatible with it."
                " Read each side of the change of schema on its own.",
            )


def _reads(new: t.DataType, old: t.DataType) -> bool:
    """Whether `new` only adds fields."""
    match new, old:
        case t.StructType(), t.StructType():
            return all(
                (found := new.find(field.name)) is not None
                and found.nullable >= field.nullable
                and _reads(found.type, field.type)
                for field in old.fields
            )
        case t.ArrayType(), t.ArrayType():
            return _reads(new.element, old.element)
        case t.MapType(), t.MapType():
            return _reads(new.key, old.key) and _reads(new.value, old.value)
    return new == old
