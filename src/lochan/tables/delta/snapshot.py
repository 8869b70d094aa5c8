"""A Delta table at one version, for one statement."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from lochan.core.errors import AnalysisError
from lochan.core.types import StructField
from lochan.plan.operators import Operator
from lochan.plan.table_commands import Alteration
from lochan.plan.typed import Column, Expression
from lochan.tables import file_metadata
from lochan.tables.delta import features, row_tracking, time_travel
from lochan.tables.delta.actions import Metadata, Protocol
from lochan.tables.delta.definition import DefinedSnapshot
from lochan.tables.delta.file_index import FILE_NUMBER, POSITION, FileIndex
from lochan.tables.delta.state import TableState
from lochan.tables.table import Condition, Definition, Operation

if TYPE_CHECKING:
    from lochan.tables.delta.commit_info import NamedOperation
    from lochan.tables.delta.table import DeltaTable
    from lochan.tables.delta.transaction import DeltaTransaction


class DeltaSnapshot(DefinedSnapshot):
    table: "DeltaTable"
    row_id = (FILE_NUMBER, POSITION)

    def __init__(self, table: "DeltaTable", state: TableState) -> None:
        features.check_read(state.protocol, state.metadata)
        self.table = table
        self.state = state
        self.schema = state.schema.logical
        self.partition_columns = state.schema.partition_columns
        self.properties = state.metadata.configuration
        self._tracked = row_tracking.materialized_fields(state.metadata)
        # A write depends on all that its statement read of the table, in a subquery too.
        self.scanned: list[Condition] = []

    @cached_property
    def index(self) -> FileIndex:
        files = self.state.files(self.table.engine, self.table.storage)
        return FileIndex(
            self.table, self.state.schema, files.adds, self.state.derived, self._tracked
        )

    @property
    def revision(self) -> object:
        return self.state.metadata.id, self.state.version

    @property
    def hidden_fields(self) -> tuple[StructField, ...]:
        if self.schema.find(file_metadata.NAME):
            return self.row_id
        return (*self.row_id, file_metadata.field(bool(self._tracked)))

    def scan(self, columns: Sequence[Column], predicates: Sequence[Expression]) -> Operator:
        condition = Condition(tuple(columns), tuple(predicates))
        self.scanned.append(condition)
        index = self.index
        # The engine rules out a lone file by its footer, sooner than its statistics are parsed.
        is_lone = len(index.adds) == 1 and not self.partition_columns
        return index.scan(index.files if is_lone else index.matching(condition), columns)

    def begin(self, operation: Operation) -> "DeltaTransaction":
        protocol, metadata = self.state.protocol, self.state.metadata
        if operation.schema is not None:
            from lochan.tables.delta.creation import evolve

            protocol, metadata = evolve(self.state, operation.schema)
        return self._begin(operation, protocol, metadata)

    def transaction(
        self,
        name: str,
        parameters: Mapping[str, object],
        *,
        protocol: Protocol | None = None,
        metadata: Metadata | None = None,
    ) -> "DeltaTransaction":
        """A commit under any operation's name. History shows what is not text as JSON."""
        from lochan.tables.delta.commit_info import NamedOperation

        operation, state = NamedOperation(name, parameters), self.state
        return self._begin(operation, protocol or state.protocol, metadata or state.metadata)

    def alter(self, alterations: Sequence[Alteration], definition: Definition) -> None:
        from lochan.tables.delta.alteration import alter

        alter(self, alterations, definition)

    def _begin(
        self, operation: "Operation | NamedOperation", protocol: Protocol, metadata: Metadata
    ) -> "DeltaTransaction":
        from lochan.tables.delta.transaction import DeltaTransaction

        if time_travel.is_requested(self.table.options):
            message = "Cannot write to a Delta table that is being read as of an earlier version."
            raise AnalysisError("DELTA_CANNOT_WRITE_INTO_TIME_TRAVEL_TABLE", message)
        return DeltaTransaction(self.table, operation, self, protocol, metadata)
