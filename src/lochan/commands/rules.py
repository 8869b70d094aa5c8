"""Computes generated and identity columns, and checks constraints, as a table's `Rules` ask."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack

from msgspec.structs import replace

from lochan.commands.alignment import assign_cast
from lochan.core import types as t
from lochan.core.errors import AnalysisError, ExecutionError, quoted
from lochan.functions.casts.cast import cast, pretty_string
from lochan.functions.registry import apply
from lochan.plan import build, dialect, typed
from lochan.plan import operators as op
from lochan.plan.expressions import Name
from lochan.plan.typed import FALSE, TRUE, Column, Expression, literal
from lochan.planning.statement import Statement
from lochan.sql.parser import parse_expression
from lochan.tables.evolution import field_at, parts
from lochan.tables.table import Rules, Snapshot, Table, Transaction


def resolve(statement: Statement, schema: t.StructType, text: str) -> Expression:
    """An expression that a table stores, over columns that stand for the table's by name."""
    columns = tuple(replace(typed.column_for(field), nullable=True) for field in schema.fields)
    analyzer = statement.analyzer
    return analyzer.expression(parse_expression(text), analyzer.bind(op.Values(columns, ())))


def references(expression: Expression) -> dict[Name, Expression]:
    """The columns, and fields of structs, that it reads."""
    ids, found = typed.column_ids(expression), {}

    def note(node: Expression) -> Expression | None:
        inner = node
        path: list[str] = []
        while isinstance(inner, typed.Call) and inner.name == "getfield":
            inner, index = inner.arguments
            assert isinstance(inner.type, t.StructType)
            assert isinstance(index, typed.Literal)
            path.insert(0, inner.type.names[index.value])
        if not isinstance(inner, Column) or inner.id not in ids:
            return None
        found[inner.name, *path] = node
        return node

    typed.transform(expression, note)
    return found


def over(rows: Iterable[Column], expression: Expression) -> Expression:
    """Reads the columns of the same names in `rows`."""
    by_name, ids = {column.name: column for column in rows}, typed.column_ids(expression)
    return typed.transform(
        expression, lambda e: by_name[e.name] if isinstance(e, Column) and e.id in ids else None
    )


def guarded(
    rows: op.Operator, broken: Expression, error_class: str, *why: Expression
) -> op.Project:
    """Fails on a row for which `broken` is true. `why` is the parts of the message.

    DuckDB may move a filter to rows that are never written, so a column carries the test.
    """
    carrier = next(column for column in rows.output if column.type != t.NULL)
    error = dialect.fail(error_class, ", ".join(f"${index}" for index in range(len(why))))
    fail = build.native(carrier.type, f"{error}::{dialect.sql_type(carrier.type)}", *why)
    value = replace(build.case([(broken, fail)], carrier), nullable=carrier.nullable)
    return _replacing(rows, {carrier.id: value})


def check_dependents(
    statement: Statement, snapshot: Snapshot, new: t.StructType | None, altering: bool = False
) -> None:
    """In a new schema, what a rule reads must keep its name and type."""
    old = snapshot.data_schema
    if new is None or new == old:
        return
    rules = snapshot.rules
    dependents = [
        *(("CONSTRAINT", c.description, c.condition) for c in rules.checks if not c.on_null),
        *(("GENERATED_COLUMNS", f"column {quoted(n)}", x) for n, x in rules.generated.items()),
    ]
    for kind, what, text in dependents:
        for path, value in references(resolve(statement, old, text)).items():
            field = field_at(new, path)
            if field is None or not _keeps(value.type, field.type):
                change = "DEPENDENT_COLUMN_CHANGE" if altering else "DATA_TYPE_MISMATCH"
                message = f"Cannot change {quoted(*path)}: the {what} ({text}) depends on it."
                raise AnalysisError(f"DELTA_{kind}_{change}", message)
    for name in (*rules.generated, *rules.identities):
        before, after = old.find(name), new.find(name)
        if before and after and before.type != after.type:
            message = f"The type of the generated column {quoted(name)} cannot change."
            raise AnalysisError("DELTA_GENERATED_COLUMNS_DATA_TYPE_MISMATCH", message)


def _keeps(old: t.DataType, new: t.DataType) -> bool:
    """Whether all that was there is still there, with the same type."""
    if not parts(old):
        return old == new
    after = {field.name.lower(): field.type for field in parts(new)}
    return all(_keeps(field.type, after.get(field.name.lower(), t.NULL)) for field in parts(old))


def _replacing(rows: op.Operator, values: Mapping[int, Expression]) -> op.Project:
    return op.project(rows, [(c.name, values[c.id]) if c.id in values else c for c in rows.output])


def _reads(expression: Expression) -> set[str]:
    return {path[0] for path in references(expression)}


class Enforcer:
    def __init__(
        self, statement: Statement, table: Table, schema: t.StructType, rules: Rules
    ) -> None:
        self._statement = statement
        self._table = table
        self._fields = {field.name: field for field in schema.fields}
        self._rules = rules
        self._checks = [(c, resolve(statement, schema, c.condition)) for c in rules.checks]
        self._generated = {n: resolve(statement, schema, x) for n, x in rules.generated.items()}
        self.computed = {*rules.generated, *rules.identities}

    def check_given(self, names: Iterable[str], updating: bool) -> None:
        for name in self._rules.identities.keys() & names:
            if updating:
                message = f"The identity column {quoted(name)} cannot be updated."
                raise AnalysisError("DELTA_IDENTITY_COLUMNS_UPDATE_NOT_SUPPORTED", message)
            if not self._rules.identities[name].allow_explicit_insert:
                message = f"{quoted(name)} is GENERATED ALWAYS AS IDENTITY: leave it out."
                raise AnalysisError("DELTA_IDENTITY_COLUMNS_EXPLICIT_INSERT_NOT_SUPPORTED", message)

    def changed_by(self, assigned: Collection[str]) -> list[str]:
        """The assigned columns, and those generated from them, in the table's order."""
        generated = {n for n, e in self._generated.items() if not _reads(e).isdisjoint(assigned)}
        return [name for name in self._fields if name in assigned or name in generated]

    def needed_by(self, changed: Collection[str]) -> list[str]:
        """The changed columns, and the others that the rules on them read."""
        reads = [_reads(condition) for _, condition in self._checks]
        reads += [_reads(value) | {name} for name, value in self._generated.items()]
        needed = set(changed).union(*(names for names in reads if not names.isdisjoint(changed)))
        return [name for name in self._fields if name in needed]

    def apply(
        self,
        rows: op.Operator,
        transaction: Transaction,
        held: ExitStack,
        *,
        inserted: Expression,
        given: Mapping[str, Expression],
        skip: int = 0,
    ) -> op.Operator:
        """The same columns, which after the first `skip` are the table's, completed and checked.

        `inserted` is true of a new row, and `given` of one whose statement sets that column.
        """
        if inserted != FALSE:
            rows = self._number(rows, skip, transaction, held, inserted, given)
        changes = dict(given)

        def touches(expression: Expression) -> Expression:
            changed = (changes.get(name, FALSE) for name in sorted(_reads(expression)))
            return build.any_of(dict.fromkeys([inserted, *changed]))

        checks = []
        for name, expression in self._generated.items():
            explicit, stale = given.get(name, FALSE), touches(expression)
            if explicit == stale == FALSE:
                continue
            changes[name] = build.any_of([explicit, stale])
            columns, field = rows.output[skip:], self._fields[name]
            [column] = (column for column in columns if column.name == name)
            if explicit != TRUE:
                value = assign_cast(self._table, over(columns, expression), field, by_name=False)
                value = build.case([(explicit, column), (stale, value)], column)
                rows = _replacing(rows, {column.id: value})
            if explicit != FALSE:
                context = self._table.context
                equal = apply(context, "<=>", column, cast(expression, field.type, context))
                what = f"generated column {quoted(name)} ({self._rules.generated[name]})"
                checks.append((explicit, equal, "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES", what))
        for check, condition in self._checks:
            what = f"{check.description} ({check.condition})"
            checks.append((touches(condition), condition, check.error_class, what))
        for applies, condition, error_class, what in checks:
            if applies != FALSE:
                condition = over(rows.output[skip:], condition)
                broken = build.case([(applies, build.negate(build.is_true(condition)))], FALSE)
                rows = guarded(rows, broken, error_class, *self._violation(what, condition))
        return rows

    def _violation(self, what: str, condition: Expression) -> list[Expression]:
        words: list[Expression] = [literal(f"The {what} is violated by a row", t.STRING)]
        for index, (path, value) in enumerate(references(condition).items()):
            label = f"{',' if index else ' with'} {'.'.join(path)} = "
            words += [literal(label, t.STRING), pretty_string(value, self._table.context)]
        return [*words, literal(".", t.STRING)]

    def _number(
        self,
        rows: op.Operator,
        skip: int,
        transaction: Transaction,
        held: ExitStack,
        inserted: Expression,
        given: Mapping[str, Expression],
    ) -> op.Operator:
        """Gives new rows the next values of the identity columns that they leave out."""
        identities = {n: i for n, i in self._rules.identities.items() if given.get(n) != TRUE}
        if not identities:
            return rows
        engine, width = self._statement.engine, len(rows.output)
        ranked = op.window(rows, build.numbering(within=() if inserted == TRUE else (inserted,)))
        rows, rank = held.enter_context(engine.materialize(ranked)), ranked.output[-1]
        [(count,)] = engine.rows(op.aggregate(rows, [], [("new", build.count_rows(inserted))]))
        values, marks = {}, {}
        for column in rows.output[skip:width]:
            if count and (identity := identities.get(column.name)):
                marks[column.name] = identity.start + (count - 1) * identity.step
                if not -(2**63) <= marks[column.name] < 2**63:
                    message = f"The identity column {quoted(column.name)} has run out of values."
                    raise ExecutionError("ARITHMETIC_OVERFLOW", message)
                start, step = literal(identity.start, t.LONG), literal(identity.step, t.LONG)
                value = build.native(
                    t.LONG, "($0 + ($1 - 1)::HUGEINT * $2)::BIGINT", start, rank, step
                )
                branches = [(given.get(column.name, FALSE), column), (inserted, value)]
                values[column.id] = build.case(branches, column)
        if marks:
            transaction.set_high_water_marks(marks)
        numbered = _replacing(rows, values)
        return op.project(numbered, numbered.output[:width])
