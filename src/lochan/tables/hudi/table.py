"""A Hudi table at a location."""

import re
from datetime import datetime
from functools import cached_property

from lochan.core.errors import AnalysisError
from lochan.core.settings import Options
from lochan.tables.hudi import refusals
from lochan.tables.hudi.file_system_view import EMPTY_VIEW, latest_view, view_as_of
from lochan.tables.hudi.reader import Reader
from lochan.tables.hudi.schema import META_COLUMNS
from lochan.tables.hudi.table_config import TableConfig, load_config
from lochan.tables.hudi.timeline import Timeline, format_time
from lochan.tables.table import Definition, Operation, Table, Transaction

_SETTINGS = ("hoodie.", "parquet.avro.")
_AS_OF = ("as.of.instant", "timestampAsOf")


class HudiSnapshot(Reader):
    table: "HudiTable"

    def begin(self, operation: Operation) -> Transaction:
        # Writing is imported late, to keep it out of a query's start-up.
        from lochan.tables.hudi.transaction import HudiTransaction

        if any(key in self.table.options for key in _AS_OF):
            raise AnalysisError("HUDI_INVALID_TIME_TRAVEL", "A table's past cannot be written to.")
        return HudiTransaction(self.table, self, operation)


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
        return load_config(self.storage, self.location) is not None

    def snapshot(self) -> HudiSnapshot:
        refusals.check_read_options(self.hudi_options)
        as_of = next((self.options[key] for key in _AS_OF if key in self.options), None)
        if as_of is None:
            return self.latest()
        config = self._config()
        timeline = Timeline(self.storage, self.location, config)
        return HudiSnapshot(self, config, view_as_of(self.location, timeline, _instant_time(as_of)))

    def latest(self) -> HudiSnapshot:
        config = self._config()
        timeline = Timeline(self.storage, self.location, config)
        return HudiSnapshot(self, config, latest_view(self.location, timeline))

    def create(self, definition: Definition, operation: Operation) -> Transaction:
        from lochan.tables.hudi.creation import CreateTransaction
        from lochan.tables.hudi.write_config import new_table_config

        config = new_table_config(definition, self.hudi_options, operation, self.location)
        return CreateTransaction(self, HudiSnapshot(self, config, EMPTY_VIEW), operation)

    def _config(self) -> TableConfig:
        config = load_config(self.storage, self.location)
        if config is None:
            missing = self.storage.stat(self.location) is None
            error_class = "PATH_NOT_FOUND" if missing else "HUDI_TABLE_NOT_FOUND"
            raise AnalysisError(error_class, f"There is no Hudi table at {self.location}.")
        refusals.check_readable(config)
        return config


def _instant_time(text: str) -> str:
    """Like Hudi, this takes a date and time to be in the timeline's zone."""
    if re.fullmatch(r"\d{14}|\d{17,20}", text):
        return text
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        message = f"'{text}' is no instant time (yyyyMMddHHmmssSSS), date, or date and time."
        raise AnalysisError("HUDI_INVALID_TIME_TRAVEL", message) from None
    return format_time(moment.astimezone() if moment.tzinfo else moment)
