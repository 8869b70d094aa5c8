"""The table that an UPDATE, DELETE or MERGE changes."""

from collections.abc import Callable, Sequence

from lochan.commands.alignment import updated_values
from lochan.commands.dispatch import NOTHING, columns
from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported, quoted
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.commands import Assignment, Delete, Merge, Update
from lochan.plan.expressions import Attribute, Name
from lochan.plan.relations import Relation
from lochan.planning.scans import pushable
from lochan.planning.statement import Statement
from lochan.tables.table import Condition, Snapshot


class Target:
    def __init__(self, statement: Statement, relation: Relation) -> None:
        self._analyzer = statement.analyzer
        self.bound = statement.analyzer.relation(relation)
        self.scan = self.bound.plan
        if not isinstance(self.scan, op.Scan) or not isinstance(self.scan.source, Snapshot):
            message = "UPDATE, DELETE and MERGE need a table as their target, not a view or query."
            raise AnalysisError("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", message)
        self.snapshot = self.scan.source
        self.table = self.snapshot.table
        if not self.snapshot.row_id:
            raise Unsupported(f"changing rows in {self.table.format} files", "Use Delta or Hudi.")
        self.columns = {column.name: column for column in self.scan.output}
        self.row_id = [self.columns[field.name] for field in self.snapshot.row_id]

    def path(self, name: Name) -> Name:
        """The column, and any fields inside it, that the left side of an assignment names."""
        node = self._analyzer.expression(Attribute(name), self.bound)
        depth = 0
        while isinstance(node, typed.Call) and node.name == "getfield":
            node, depth = node.arguments[0], depth + 1
        if not isinstance(node, typed.Column) or not self.snapshot.data_schema.find(node.name):
            message = f"{quoted(*name)} is no column, or field of a struct, that can be assigned."
            raise AnalysisError("UNSUPPORTED_FEATURE.ASSIGNMENT_TARGET", message)
        return (node.name, *name[len(name) - depth :])

    def new_values(
        self,
        assignments: Sequence[Assignment],
        resolve: Callable[[Assignment], typed.Expression],
    ) -> dict[str, typed.Expression]:
        resolved = [(self.path(one.column), resolve(one)) for one in assignments]
        return updated_values(self.table, self.snapshot.data_schema, self.columns, resolved)

    def selects_partitions(self, condition: typed.Expression) -> bool:
        """Whether each partition passes or fails as a whole."""
        partition_columns = [self.columns[name] for name in self.snapshot.partition_columns]
        return pushable(condition, partition_columns) == typed.conjuncts(condition)

    def read(self, condition: typed.Expression) -> Condition:
        """What the condition says about the target's own columns."""
        predicates = pushable(condition, self.bound.columns)
        used = typed.column_ids(build.all_of(predicates))
        return Condition(tuple(c for c in self.bound.columns if c.id in used), tuple(predicates))


def row_counts(*names: str) -> Callable[[Statement, Update | Delete | Merge], t.StructType]:
    """A command's schema: these counts, if its table's format reports them."""

    def schema(statement: Statement, command: Update | Delete | Merge) -> t.StructType:
        reports = Target(statement, command.target).table.reports_row_counts
        return columns(**dict.fromkeys(names, t.LONG)) if reports else NOTHING

    return schema
