"""A Delta table at one version, for one statement."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from lochan.core.errors import AnalysisError
from lochan.plan.operators import Operator
from lochan.plan.typed import Column, Expression
from lochan.tables.delta import features, time_travel
from lochan.tables.delta.file_index import FILE_NUMBER, POSITION, FileIndex
from lochan.tables.delta.state import TableState
from lochan.tables.table import Condition, Operation, Snapshot, Transaction

if TYPE_CHECKING:
    from lochan.tables.delta.table import DeltaTable


class DeltaSnapshot(Snapshot):
    table: "DeltaTable"
    row_id = (FILE_NUMBER, POSITION)

    def __init__(self, table: "DeltaTable", state: TableState) -> None:
        features.check_read(state.protocol, state.metadata, table.options)
        self.table = table
        self.state = state
        self.schema = state.schema.logical
        self.partition_columns = state.schema.partition_columns
        self.properties = state.metadata.configuration
        # A write depends on all that its statement read of the table, in a subquery too.
        self.scanned: list[Condition] = []

    @cached_property
    def index(self) -> FileIndex:
        files = self.state.files(self.table.engine, self.table.storage)
        return FileIndex(self.table, self.state.schema, files.adds, self.state.derived)

    def scan(self, columns: Sequence[Column], predicates: Sequence[Expression]) -> Operator:
        condition = Condition(tuple(columns), tuple(predicates))
        self.scanned.append(condition)
        return self.index.scan(self.index.matching(condition), columns)

    def begin(self, operation: Operation) -> Transaction:
        from lochan.tables.delta.transaction import DeltaTransaction

        if time_travel.is_requested(self.table.options):
            message = "Cannot write to a Delta table that is being read as of an earlier version."
            raise AnalysisError("DELTA_CANNOT_WRITE_INTO_TIME_TRAVEL_TABLE", message)
        return DeltaTransaction(self.table, operation, self, self.state.protocol, None)
