"""A transaction that makes a table, where there may be one already."""

from contextlib import suppress
from typing import TYPE_CHECKING

from lochan.core.errors import AnalysisError
from lochan.plan import operators as op
from lochan.tables.commit_point import CommitPoint
from lochan.tables.hudi import locks, properties, replacement
from lochan.tables.hudi.errors import invalid_option
from lochan.tables.hudi.file_system_view import list_partitions
from lochan.tables.hudi.instant_writer import STATE_UNKNOWN, InstantWriter
from lochan.tables.hudi.locks import conflict
from lochan.tables.hudi.reader import Reader
from lochan.tables.hudi.table_config import config_path, load_config
from lochan.tables.hudi.timeline import Timeline
from lochan.tables.hudi.transaction import HudiTransaction
from lochan.tables.hudi.write_config import DELETES
from lochan.tables.table import Condition, Operation

if TYPE_CHECKING:
    from lochan.tables.hudi.table import HudiTable


class CreateTransaction(HudiTransaction):
    """Over a table with the very same config this is an ordinary commit. Any other table is
    replaced by one that is first written apart from it.
    """

    def __init__(self, table: "HudiTable", reader: Reader, operation: Operation) -> None:
        super().__init__(table, reader, operation)
        if self._keys.write.operation in DELETES:
            raise invalid_option("A delete needs a table that exists, and the mode append.")
        self._config = reader.config
        mode = operation.parameters.get("mode")
        self._replaces = operation.kind == "replace" or mode == "Overwrite"
        self._appends = mode == "Append"
        self._is_new = True
        self._has_begun = False
        self._point = CommitPoint(table.storage, STATE_UNKNOWN)
        self._location = table.location

    def append(self, rows: op.Operator) -> None:
        if self._replaces:
            self.overwrite(rows, Condition())
        else:
            super().append(rows)

    def _catch_up(self) -> None:
        storage, location = self._table.storage, self._table.location
        stored = load_config(storage, location)
        if stored == self._config and (self._replaces or self._appends):
            latest = self._table.latest()
            if latest.data_schema == self.schema:
                self._is_new = False
                self._start_from(latest)
                return
        locks.current().is_creating = True
        if stored is not None and not self._replaces:
            raise conflict(f"Another writer created a table at {location}.")
        if stored is None and any(list_partitions(storage, location)):
            # Files older than the timeline count as committed, so they would join the new table.
            message = f"{location} holds the files of a Hudi table, but no {config_path('')[1:]}."
            raise AnalysisError("LOCATION_ALREADY_EXISTS", message)
        if stored is not None:
            table, room = self._table, replacement.waiting_room(location)
            storage.delete_tree(room)
            self._table = type(table)(room, table.options, table.engine, table.context)

    def _start(self, instant: InstantWriter) -> str:
        # Spark takes any `.hoodie` for a table, so a new one gets none until it is whole.
        return self._table.location if self._is_new else super()._start(instant)

    def _publish(self) -> None:
        if not self._is_locked:
            self._replace(None, Condition())
        if not self._is_new:
            super()._publish()
            return
        storage, location = self._table.storage, self._table.location
        self._has_begun = True
        storage.delete_tree(f"{location}/.hoodie")  # what a creator that died left
        timeline = Timeline(storage, location, self._config)
        if instant := self._instant:
            replacement.announce(storage, location, instant.time)
            instant.request()
            instant.publish(self._files)
            instant.complete(Timeline(storage, location, self._config), self._metadata)
        storage.make_directory(timeline.directory)
        storage.make_directory(f"{location}/.hoodie/.temp")
        # The config comes last, so that a crash leaves no table that lacks its rows.
        content = properties.serialize(self._config.values)
        if self._point.put(config_path(location), content) != content:
            raise conflict(f"Another writer created a table at {location}.")
        with suppress(OSError):
            replacement.withdraw(storage, location)
        if location != self._location:
            replacement.commit(storage, self._location, self._point)
        self._release()

    def _abort(self) -> None:
        storage, location = self._table.storage, self._table.location
        try:
            if self._instant is not None:
                self._instant.abort()
            with suppress(OSError):  # the next write finishes this
                if location != self._location:
                    replacement.abort(storage, self._location)
                elif self._has_begun and not self._point.may_have_committed:
                    replacement.discard_unborn(storage, location)
        finally:
            self._release()
