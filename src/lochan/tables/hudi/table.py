"""A Hudi table at a location."""

import re
from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from lochan.core.errors import AnalysisError
from lochan.core.settings import Options
from lochan.core.types import StructType
from lochan.plan.operators import Source
from lochan.plan.table_commands import Alteration
from lochan.tables.hudi import refusals
from lochan.tables.hudi.errors import invalid_option
from lochan.tables.hudi.file_system_view import EMPTY_VIEW, FileSystemView, latest_view, view_as_of
from lochan.tables.hudi.reader import Reader
from lochan.tables.hudi.schema import META_COLUMNS
from lochan.tables.hudi.table_config import COPY_ON_WRITE, QUERY_TYPE, TableConfig, load_config
from lochan.tables.hudi.timeline import Timeline
from lochan.tables.mistakes import path_advice
from lochan.tables.table import Definition, Operation, Table, Transaction, Version

_SETTINGS = ("hoodie.", "parquet.avro.")
_AS_OF = ("as.of.instant", "timestampAsOf")


class HudiSnapshot(Reader):
    table: "HudiTable"

    def begin(self, operation: Operation) -> Transaction:
        # Writing is imported late, to keep it out of a query's start-up.
        from lochan.tables.hudi.transaction import HudiTransaction

        if any(key in self.table.options for key in _AS_OF):
            raise AnalysisError("HUDI_INVALID_TIME_TRAVEL", "A table's past cannot be written to.")
        if self.table.is_read_optimized and self.config.table_type != COPY_ON_WRITE:
            message = (
                f"A table that is read without its logs cannot be written to: unset {QUERY_TYPE}."
            )
            raise invalid_option(message)
        return HudiTransaction(self.table, self, operation)

    @property
    def revision(self) -> object:
        return tuple(self.view.commits)

    @property
    def extent(self) -> FileSystemView:
        """What a DataFrame that loads a path keeps to, as in Spark."""
        return self.view

    @property
    def definition(self) -> Definition:
        from lochan.tables.hudi import alteration

        return alteration.definition(self)

    def alter(self, alterations: Sequence[Alteration], definition: Definition) -> None:
        from lochan.tables.hudi import alteration

        alteration.alter(self, alterations, definition)

    def schema_after_save(self, data: StructType) -> StructType:
        from lochan.tables.hudi import alteration

        return alteration.schema_after_save(self, data)

    def partition_paths(self) -> list[str]:
        slices = self.view.slices
        added = {number: one.added for number, one in self.merged_logs(range(len(slices)))}
        counts = (one.rows + added.get(number, 0) for number, one in enumerate(slices))
        filled = {one.partition for one, count in zip(slices, counts, strict=True) if count}
        return sorted(filter(None, filled))


class HudiTable(Table):
    format = "hudi"
    save_overwrite_replaces = True
    meta_columns = META_COLUMNS

    @cached_property
    def hudi_options(self) -> Options:
        """The statement's options, over the session's settings for Hudi."""
        settings = self.context.settings
        names = ((re.sub(r"^spark\.(hadoop\.)?", "", key), key) for key in settings)
        session = {name: settings[key] for name, key in names if name.startswith(_SETTINGS)}
        return Options(session) | self.options

    def exists(self) -> bool:
        return self._stored_config() is not None

    @property
    def is_read_optimized(self) -> bool:
        return self._query_type == "read_optimized"

    @property
    def _query_type(self) -> str:
        return self.hudi_options.get(QUERY_TYPE, "snapshot").strip().lower()

    def snapshot(self) -> HudiSnapshot:
        refusals.check_read_options(self.hudi_options)
        as_of = next((self.options[key] for key in _AS_OF if key in self.options), None)
        config = self.config()
        timeline = Timeline(self.storage, self.location, config)
        if as_of is None:
            view = latest_view(self.location, timeline)
        else:
            time = timeline.instant_time(as_of)
            view = timeline.despite_archival(lambda: view_as_of(self.location, timeline, time))
        if self.is_read_optimized:
            view = view.with_slices(replace(s, logs=()) for s in view.slices if s.base_file)
        return HudiSnapshot(self, config, view)

    def snapshot_within(self, extent: FileSystemView) -> HudiSnapshot:
        return HudiSnapshot(self, self.config(), extent)

    def history(self, limit: int) -> list[Version]:
        from lochan.tables.hudi.history import history

        timeline = Timeline(self.storage, self.location, self.config())
        return timeline.despite_archival(lambda: history(self.location, timeline, limit))

    def changes(self) -> Source | None:
        if self._query_type != "incremental":
            return None
        from lochan.tables.hudi.incremental import Incremental

        refusals.check_read_options(self.hudi_options)
        if any(key in self.options for key in _AS_OF):
            message = "An incremental query has a range of its own, and takes no time travel."
            raise AnalysisError("HUDI_INVALID_TIME_TRAVEL", message)
        return Incremental(self, self.config(), self.hudi_options)

    def latest(self) -> HudiSnapshot:
        config = self.config()
        timeline = Timeline(self.storage, self.location, config)
        return HudiSnapshot(self, config, latest_view(self.location, timeline))

    def create(self, definition: Definition, operation: Operation) -> Transaction:
        from lochan.tables.hudi.creation import CreateTransaction
        from lochan.tables.hudi.new_config import new_table_config

        config = new_table_config(definition, self.hudi_options, operation, self.location)
        return CreateTransaction(self, HudiSnapshot(self, config, EMPTY_VIEW), operation)

    def _stored_config(self) -> TableConfig | None:
        if config := load_config(self.storage, self.location):
            return config
        from lochan.tables.hudi.replacement import recover

        return recover(self.storage, self.location)

    def config(self) -> TableConfig:
        config = self._stored_config()
        if config is None:
            missing = self.storage.stat(self.location) is None
            error_class = "PATH_NOT_FOUND" if missing else "HUDI_TABLE_NOT_FOUND"
            advice = path_advice(self.storage, self.location, self.format)
            raise AnalysisError(error_class, f"There is no Hudi table at {self.location}.{advice}")
        refusals.check_readable(config)
        return config
