"""A transaction that makes a table, where there may be one already."""

import re
from typing import TYPE_CHECKING

from lochan.core.errors import AnalysisError
from lochan.plan import operators as op
from lochan.tables.hudi.file_system_view import join_path, list_partitions
from lochan.tables.hudi.instant_writer import InstantWriter, conflict, delete_empty_directories
from lochan.tables.hudi.reader import Reader
from lochan.tables.hudi.table_config import config_path, load_config, store_config
from lochan.tables.hudi.timeline import Timeline
from lochan.tables.hudi.transaction import HudiTransaction
from lochan.tables.table import Condition, Operation

if TYPE_CHECKING:
    from lochan.tables.hudi.table import HudiTable

# Base files, log files and partition metadata.
_TABLE_FILE = re.compile(r".+_\d+-\d+-\d+(_\d+\.\w+|\.cdc)?|\.hoodie_partition_metadata.*")


class CreateTransaction(HudiTransaction):
    """Over a table with the very same config this is an ordinary commit. Any other table is
    deleted first, as Spark does it, but only once the new files are ready.
    """

    def __init__(self, table: "HudiTable", reader: Reader, operation: Operation) -> None:
        super().__init__(table, reader, operation)
        self._config = reader.config
        mode = operation.parameters.get("mode")
        self._replaces = operation.kind == "replace" or mode == "Overwrite"
        self._appends = mode == "Append"
        self._is_new = True
        self._has_stored_config = False

    def append(self, rows: op.Operator) -> None:
        if self._replaces:
            self.overwrite(rows, Condition())
        else:
            super().append(rows)

    def _refresh(self) -> None:
        self._lock()
        storage, location = self._table.storage, self._table.location
        stored = load_config(storage, location)
        if stored == self._config and (self._replaces or self._appends):
            latest = self._table.latest()
            if latest.data_schema == self.schema:
                self._is_new, self._reader = False, latest
                return
        if stored is not None and not self._replaces:
            raise conflict(f"Another writer created a table at {location}.")
        if stored is None and any(list_partitions(storage, location)):
            # Files older than the timeline count as committed, so they would join the new table.
            message = f"{location} holds the files of a Hudi table, but no {config_path('')[1:]}."
            raise AnalysisError("LOCATION_ALREADY_EXISTS", message)

    def _start(self, instant: InstantWriter) -> str:
        # Spark takes any `.hoodie` for a table, so a new one gets none until it is whole.
        return self._table.location if self._is_new else super()._start(instant)

    def _publish(self) -> None:
        if not self._is_locked:
            self._refresh()
            self._replace(None, Condition())
        if self._is_new:
            storage, location = self._table.storage, self._table.location
            self._delete_table()
            self._has_stored_config = True
            storage.make_directory(Timeline(storage, location, self._config).directory)
            storage.make_directory(f"{location}/.hoodie/.temp")
            store_config(storage, location, self._config)
            if self._instant is not None:
                self._instant.request()
        super()._publish()

    def _abort(self) -> None:
        with self._held:
            undone = self._instant is None or self._instant.abort()
            if undone and self._has_stored_config:
                self._table.storage.delete_tree(f"{self._table.location}/.hoodie")

    def _delete_table(self) -> None:
        """Only Hudi's own files, and the data first, lest a crash leave it to the next table."""
        storage, location = self._table.storage, self._table.location
        for partition, names in list(list_partitions(storage, location)):
            directory = join_path(location, partition)
            for name in sorted(filter(_TABLE_FILE.fullmatch, names), reverse=True):
                storage.delete(f"{directory}/{name}")
            delete_empty_directories(storage, location, partition)
        storage.delete_tree(f"{location}/.hoodie")
