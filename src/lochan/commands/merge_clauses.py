"""What each clause of a MERGE writes, and how that evolves the table's schema."""

from msgspec import Struct
from msgspec.structs import replace

from lochan.analysis.analyzer import Bound
from lochan.commands.alignment import assign_cast
from lochan.commands.defaults import is_default
from lochan.commands.rules import Enforcer, check_dependents
from lochan.commands.target import Target
from lochan.commands.writing import json_text, left_out
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.functions.operators.extraction import get_field, make_struct
from lochan.plan import build, typed
from lochan.plan.commands import Merge, MergeClause
from lochan.plan.expressions import Attribute, Name
from lochan.plan.typed import Expression
from lochan.planning.statement import Statement
from lochan.tables.evolution import merge_schemas


class Clause(Struct, frozen=True):
    """`applies` includes whether the row is matched. `values` is keyed by column.

    An insert has a value for every column, of which the statement names those in `given`.
    """

    action: str
    applies: Expression
    values: dict[str, Expression]
    given: frozenset[str]


class MergeClauses:
    """Making one evolves the target, if the statement or the session asks for that."""

    def __init__(self, statement: Statement, command: Merge, target: Target, source: Bound) -> None:
        self._statement = statement
        self._command = command
        self._target = target
        self._source = source
        self._groups = (
            ("matchedPredicates", command.matched, (target.bound, source)),
            ("notMatchedPredicates", command.not_matched, (source,)),
            ("notMatchedBySourcePredicates", command.not_matched_by_source, (target.bound,)),
        )
        if command.schema_evolution or target.table.auto_merges:
            self._evolve()
            check_dependents(statement, target.snapshot, target.schema)
        self.enforcer = Enforcer(statement, target.table, target.schema, target.snapshot.rules)

    def resolve(self, *kinds: Expression) -> list[Clause]:
        """`kinds` tell a matched row, one only in the source, and one only in the target."""
        return [
            self._clause(clause, kind, inputs)
            for kind, (_, clauses, inputs) in zip(kinds, self._groups, strict=True)
            for clause in clauses
        ]

    def parameters(self) -> dict[str, str]:
        """For the table's history."""
        text = self._statement.analyzer.text

        def shown(clause: MergeClause, inputs: tuple[Bound, ...]) -> dict[str, str]:
            action: dict[str, str] = {"actionType": clause.action}
            if clause.condition is None:
                return action
            return {"predicate": json_text([text(clause.condition, *inputs)]), **action}

        condition = text(self._command.condition, self._target.bound, self._source)
        return {"predicate": json_text([condition])} | {
            name: json_text([shown(clause, inputs) for clause in clauses])
            for name, clauses, inputs in self._groups
        }

    def _evolve(self) -> None:
        """The table takes the source's columns and fields that the clauses assign to."""
        target, snapshot = self._target, self._target.snapshot
        columns = (c for c in self._source.columns if c.name not in target.table.meta_columns)
        source = t.StructType(tuple(column.field for column in columns))
        target.evolve(merge_schemas(snapshot.data_schema, source, snapshot.widened))
        clauses = (*self._command.matched, *self._command.not_matched)
        if all(clause.assignments is not None for clause in clauses):
            paths = [target.path(a.column) for c in clauses for a in c.assignments or ()]
            target.evolve(
                merge_schemas(snapshot.data_schema, _only(source, paths), snapshot.widened)
            )

    def _clause(self, clause: MergeClause, kind: Expression, inputs: tuple[Bound, ...]) -> Clause:
        target, inserts = self._target, clause.action == "insert"
        if clause.condition is not None:
            # CASE, so that the condition is never computed on the missing side's NULLs.
            condition = self._statement.analyzer.condition(clause.condition, *inputs)
            kind = build.case([(kind, condition)], typed.FALSE)
        if clause.assignments is None:
            values = self._star(inserts)
        else:
            assignments = clause.assignments
            if inserts:
                if any(len(target.path(one.column)) > 1 for one in assignments):
                    message = "The INSERT clause of a MERGE takes columns, not fields inside them."
                    raise AnalysisError("DELTA_UNSUPPORTED_NESTED_FIELD_IN_OPERATION", message)
                visible = self._source.columns
                assignments = tuple(a for a in assignments if not is_default(a.value, visible))
            values = target.new_values(target.resolve(assignments, *inputs))
        given = frozenset(values)
        self.enforcer.check_given(given, updating=not inserts)
        if inserts:
            computed = self.enforcer.computed
            values |= left_out(self._statement, target.table, target.schema, given, computed)
        return Clause(clause.action, kind, values, given)

    def _star(self, inserts: bool) -> dict[str, Expression]:
        target, values = self._target, {}
        names = {column.name.lower() for column in self._source.columns}
        for field in target.schema.fields:
            if field.name.lower() not in names:
                if target.evolving or field.name in self.enforcer.computed:
                    continue
                message = f"The source has no column {quoted(field.name)}, which `*` needs."
                raise AnalysisError("DELTA_MERGE_UNRESOLVED_EXPRESSION", message)
            value = self._statement.analyzer.expression(Attribute((field.name,)), self._source)
            if not target.evolving:
                by_name = target.table.format == "delta"
                values[field.name] = assign_cast(target.table, value, field, by_name)
                continue
            if not inserts:
                value = _laid_over(target.old[field.name], value)
            values |= target.new_values([((field.name,), value)])
        return values


def _laid_over(old: Expression, new: Expression) -> Expression:
    """`new`, in which the fields of a struct that only the table has keep their values."""
    ours, theirs = old.type, new.type
    if not _has_own_fields(ours, theirs):
        return new
    assert isinstance(ours, t.StructType)
    assert isinstance(theirs, t.StructType)
    given = {name.lower(): get_field(new, index) for index, name in enumerate(theirs.names)}
    stored = ((name, get_field(old, index)) for index, name in enumerate(ours.names))
    whole = make_struct([(name, _laid_over(x, given.get(name.lower(), x))) for name, x in stored])
    is_null = build.all_of([build.is_null(old), build.is_null(new)])
    return build.case([(is_null, typed.literal(None, whole.type))], whole)


def _has_own_fields(ours: t.DataType, theirs: t.DataType) -> bool:
    """Not counting those in an array or a map, which is always replaced whole."""
    if not isinstance(ours, t.StructType) or not isinstance(theirs, t.StructType):
        return False
    pairs = ((field, theirs.find(field.name)) for field in ours.fields)
    return any(other is None or _has_own_fields(own.type, other.type) for own, other in pairs)


def _only(struct: t.StructType, paths: list[Name]) -> t.StructType:
    fields = []
    for field in struct.fields:
        below = [path[1:] for path in paths if path[0].lower() == field.name.lower()]
        if not all(below):
            fields.append(field)
        elif below and isinstance(field.type, t.StructType):
            fields.append(replace(field, type=_only(field.type, below)))
    return t.StructType(tuple(fields))
