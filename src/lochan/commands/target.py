"""The table that an UPDATE, DELETE or MERGE changes."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from lochan.analysis.bound import Bound, bind
from lochan.catalog.store import TableEntry
from lochan.commands.alignment import assign_cast, delta_errors, padded, updated_values
from lochan.commands.defaults import default_value, is_default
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
from lochan.tables.evolution import field_at
from lochan.tables.table import Condition, Snapshot

_MISFITS = ("STRUCT_MISSING_FIELDS", "EXTRA_STRUCT_FIELDS", "CANNOT_FIND_DATA")
_DELTA_ERRORS = dict.fromkeys(_MISFITS, "DELTA_UPDATE_SCHEMA_MISMATCH_EXPRESSION")
_DELTA_ERRORS["INVALID_ROW_LEVEL_OPERATION_ASSIGNMENTS"] = "DELTA_CONFLICT_SET_COLUMN"


class Target:
    """`schema` is what the statement writes, and `old` a stored row in that schema."""

    def __init__(self, statement: Statement, relation: Relation) -> None:
        self._statement = statement
        self._analyzer = statement.analyzer
        self.bound, self.snapshot = whole_table(statement, relation)
        self.scan = self.bound.plan
        self.table = self.snapshot.table
        if not self.snapshot.row_id:
            raise Unsupported(f"changing rows in {self.table.format} files", "Use Delta or Hudi.")
        self.columns = {column.name: column for column in self.scan.output}
        self.row_id = [self.columns[field.name] for field in self.snapshot.row_id]
        self.schema = self.snapshot.data_schema
        self.old: dict[str, typed.Expression] = dict(self.columns)
        self.evolving = False
        self._assignable = self.bound

    def evolve(self, schema: t.StructType) -> None:
        self.schema, self.evolving = schema, True
        self.old = dict(self.columns)
        for field in schema.fields:
            column = self.columns.get(field.name) or typed.literal(None, t.NULL)
            if column.type != field.type:
                self.old[field.name] = assign_cast(
                    self.table, padded(column, field.type), field, by_name=True
                )
            self.old.setdefault(field.name, column)
        names = op.Values(tuple(map(typed.column_for, schema.fields)), ())
        self._assignable = self._analyzer.bind(
            names, self.bound.full_name(self.bound.columns[0])[:-1]
        )

    def path(self, name: Name) -> Name:
        """The column, and any fields inside it, that the left side of an assignment names."""
        node = self._analyzer.expression(Attribute(name), self._assignable)
        depth = 0
        while isinstance(node, typed.Call) and node.name == "getfield":
            node, depth = node.arguments[0], depth + 1
        if not isinstance(node, typed.Column) or not self.schema.find(node.name):
            message = f"{quoted(*name)} is no column, or field of a struct, that can be assigned."
            raise AnalysisError("UNSUPPORTED_FEATURE.ASSIGNMENT_TARGET", message)
        return (node.name, *name[len(name) - depth :])

    def resolve(
        self, assignments: Sequence[Assignment], *inputs: Bound
    ) -> list[tuple[Name, typed.Expression]]:
        def resolved(one: Assignment) -> tuple[Name, typed.Expression]:
            path = self.path(one.column)
            if not is_default(one.value, (c for bound in inputs for c in bound.columns)):
                return path, self._analyzer.expression(one.value, *inputs)
            field = field_at(self.schema, path)
            assert field
            return path, default_value(self._statement, field)

        return list(map(resolved, assignments))

    def new_values(
        self, assignments: Sequence[tuple[Name, typed.Expression]]
    ) -> dict[str, typed.Expression]:
        with delta_errors(self.table, _DELTA_ERRORS):
            return updated_values(self.table, self.schema, self.old, assignments, self.evolving)

    def selects_partitions(self, condition: typed.Expression) -> bool:
        """Whether each partition passes or fails as a whole."""
        partition_columns = [self.columns[name] for name in self.snapshot.partition_columns]
        return pushable(condition, partition_columns) == typed.conjuncts(condition)

    def read(self, condition: typed.Expression) -> Condition:
        """What the condition says about the target's own columns."""
        predicates = pushable(condition, self.bound.columns)
        used = typed.column_ids(build.all_of(predicates))
        return Condition(tuple(c for c in self.bound.columns if c.id in used), tuple(predicates))


def whole_table(statement: Statement, relation: Relation) -> tuple[Bound, Snapshot]:
    """A scan of the table. A temporary view of all its rows and columns may stand for it."""
    known = len(statement.analyzer.inputs)
    bound = statement.analyzer.relation(relation)
    inputs = statement.analyzer.inputs[known:]
    plan = bound.plan
    while isinstance(plan, op.Project) and all(
        isinstance(value, typed.Column) and value.name == column.name
        for column, value in zip(plan.output, plan.expressions, strict=True)
    ):
        plan = plan.child
    shown = {column.name: column for column in bound.columns}
    if (
        not isinstance(plan, op.Scan)
        or not isinstance(plan.source, Snapshot)
        or sorted(c.name for c in bound.columns) != sorted(plan.source.schema.names)
        or any(isinstance(one, TableEntry) and one.kind == "view" for one in inputs)
    ):
        message = "The target must be a table, or a temporary view of all its rows and columns."
        raise AnalysisError("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", message)
    snapshot = plan.source
    if snapshot.row_id:  # a view of a Hudi path reads the table as it was, and a write must not
        snapshot = statement.snapshot(snapshot.table)
        if snapshot.schema != plan.source.schema:
            message = "The table's columns have changed since its view was made. Load it again."
            raise AnalysisError("INCOMPATIBLE_VIEW_SCHEMA_CHANGE", message)
    if plan is not bound.plan or snapshot is not plan.source:
        width = len(shown)
        output = (*(shown[c.name] for c in plan.output[:width]), *plan.output[width:])
        scan = replace(plan, output=output, source=snapshot)
        bound = bind(scan, bound.full_name(bound.columns[0])[:-1], bound.columns)
    return bound, snapshot


def row_counts(*names: str) -> Callable[[Statement, Update | Delete | Merge], t.StructType]:
    """A command's schema: these counts, if its table's format reports them."""

    def schema(statement: Statement, command: Update | Delete | Merge) -> t.StructType:
        reports = Target(statement, command.target).table.reports_row_counts
        return columns(**dict.fromkeys(names, t.LONG)) if reports else NOTHING

    return schema
