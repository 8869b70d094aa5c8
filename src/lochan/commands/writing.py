"""The last step of every statement that adds a query's rows to a table."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Literal

import msgspec

from lochan.commands.alignment import assign, assign_cast, by_field, padded
from lochan.commands.defaults import default_value
from lochan.commands.rules import Enforcer, guarded, over
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.planning.statement import Statement
from lochan.tables.table import Condition, Operation, Snapshot, Table, Transaction

Scope = Condition | Literal["dynamic"]
# How the fields of structs match. "padded" is by name, with NULL for those that the data lacks.
Structs = Literal["by position", "by name", "padded"]


def json_text(value: object) -> str:
    """For a parameter in a table's history."""
    return msgspec.json.encode(value).decode()


def named(rows: op.Operator) -> list[tuple[str, typed.Expression]]:
    return [(column.name, column) for column in rows.output]


def data_columns(table: Table, rows: op.Operator) -> op.Operator:
    """Without those that the format fills in, so that rows read from a table can be saved."""
    kept = [column for column in rows.output if column.name not in table.meta_columns]
    return rows if len(kept) == len(rows.output) else op.project(rows, kept)


def left_out(
    statement: Statement,
    table: Table,
    schema: t.StructType,
    given: Collection[str],
    computed: Collection[str],
) -> dict[str, typed.Expression]:
    """A new row's other columns: defaults, and NULL in the place of what is computed later."""
    return {
        field.name: typed.literal(None, field.type)
        if field.name in computed
        else assign(table, default_value(statement, field), field, by_name=False)
        for field in schema.fields
        if field.name not in given
    }


def synced(
    statement: Statement, table: Table, stored: Mapping[str, str], name: tuple[str, str] | None
) -> AbstractContextManager[None]:
    """Around a write, to do the Hive sync that a Hudi table's options may ask for."""
    if table.format != "hudi":
        return nullcontext()
    from lochan.commands.hudi import hive_sync

    return hive_sync.synced(statement, table, stored, name)


@contextmanager
def begin(statement: Statement, snapshot: Snapshot, operation: Operation) -> Iterator[Transaction]:
    table = snapshot.table
    with (
        synced(statement, table, snapshot.properties, table.name),
        snapshot.begin(operation) as transaction,
    ):
        yield transaction


def write_rows(
    statement: Statement,
    table: Table,
    transaction: Transaction,
    rows: op.Operator,
    values: Iterable[tuple[str, typed.Expression]],
    *,
    structs: Structs = "by name",
    scope: Scope | None = None,
    missing_error: str = "DELTA_MISSING_NOT_NULL_COLUMN_VALUE",
) -> None:
    """Appends a row of `values` for each of `rows`, or replaces those in `scope`; and commits."""
    schema = transaction.schema
    enforcer = Enforcer(statement, table, schema, transaction.rules)
    given = by_field(table, schema, values)
    enforcer.check_given(given, updating=False)
    # Delta casts for itself, and takes more than Spark's own rule for INSERT does.
    fit = assign_cast if table.format == "delta" else assign
    for field in schema.fields:
        if (value := given.get(field.name)) is not None:
            value = padded(value, field.type) if structs == "padded" else value
            given[field.name] = fit(table, value, field, by_name=structs != "by position")
    if table.format == "delta":
        _check_required(statement, schema, {*given, *enforcer.computed}, missing_error)
    row = given | left_out(statement, table, schema, given, enforcer.computed)
    rows = op.project(rows, [(name, row[name]) for name in schema.names])
    with ExitStack() as held:
        always = dict.fromkeys(given, typed.TRUE)
        rows = enforcer.apply(rows, transaction, held, inserted=typed.TRUE, given=always)
        if scope is None:
            transaction.append(rows)
        else:
            transaction.overwrite(_within(rows, scope), scope)
        transaction.commit()


def _check_required(
    statement: Statement, schema: t.StructType, supplied: Collection[str], error_class: str
) -> None:
    for field in schema.fields:
        required = not field.nullable and field.name not in supplied
        if required and default_value(statement, field).type == t.NULL:
            message = f"The column {quoted(field.name)} is NOT NULL, and the data lacks it."
            raise AnalysisError(error_class, message)


def _within(rows: op.Operator, scope: Scope) -> op.Operator:
    """Fails on a row outside the scope, which running the statement again would duplicate."""
    if scope == "dynamic" or not scope.predicates:
        return rows
    outside = build.negate(build.is_true(over(rows.output, build.all_of(scope.predicates))))
    message = "A row to be written does not match the condition of the rows that it replaces."
    return guarded(rows, outside, "DELTA_REPLACE_WHERE_MISMATCH", typed.literal(message, t.STRING))
