"""INSERT INTO and INSERT OVERWRITE."""

from typing import Literal

import msgspec

from lochan.commands.alignment import assign, by_field, find_field, whole_row
from lochan.commands.dispatch import runs
from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported, quoted
from lochan.functions.casts.cast import cast
from lochan.functions.registry import apply
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.commands import Insert
from lochan.plan.expressions import Expression
from lochan.planning.statement import Statement
from lochan.sql.parser import parse_expression
from lochan.tables.table import Condition, Operation, Snapshot, Table

Scope = Condition | Literal["dynamic"]


@runs(Insert)
def insert(statement: Statement, command: Insert) -> None:
    table = statement.writable(command.table.name, command.table.options)
    snapshot = statement.snapshot(table)
    static = _static_partition(statement, snapshot, command)
    rows = _aligned(table, snapshot.data_schema, statement.query(command.query), command, static)
    scope = None
    if command.overwrite or command.replace_where is not None:
        scope = overwrite_scope(statement, snapshot, command.replace_where, static)
    write(snapshot, "insert", rows, scope)


def write(
    snapshot: Snapshot, kind: Literal["insert", "save"], rows: op.Operator, scope: Scope | None
) -> None:
    """Appends rows that fit the table, or replaces those in `scope` with them."""
    parameters = {
        "mode": "Append" if scope is None else "Overwrite",
        "partitionBy": msgspec.json.encode(snapshot.partition_columns).decode(),
    }
    with snapshot.begin(Operation(kind, parameters)) as transaction:
        if scope is None:
            transaction.append(rows)
        else:
            transaction.overwrite(_checked(rows, scope), scope)
        transaction.commit()


def overwrite_scope(
    statement: Statement,
    snapshot: Snapshot,
    replace_where: Expression | None,
    static: dict[str, typed.Expression],
) -> Scope:
    options = snapshot.table.options
    if replace_where is None and "replaceWhere" in options:
        replace_where = parse_expression(options["replaceWhere"])
    default = statement.settings["spark.sql.sources.partitionOverwriteMode"]
    mode = options.get("partitionOverwriteMode", default).lower()
    if mode not in ("static", "dynamic"):
        message = f"partitionOverwriteMode is '{mode}': it should be static or dynamic."
        raise AnalysisError("DELTA_ILLEGAL_OPTION", message)

    columns = {field.name: typed.column_for(field) for field in snapshot.data_schema.fields}
    if replace_where is not None:
        if mode == "dynamic" and "partitionOverwriteMode" in options:
            message = "Give replaceWhere or a dynamic partitionOverwriteMode, not both."
            raise AnalysisError("DELTA_REPLACE_WHERE_WITH_DYNAMIC_PARTITION_OVERWRITE", message)
        bound = statement.analyzer.bind(op.Values(tuple(columns.values()), ()))
        condition = statement.analyzer.condition(replace_where, bound)
        if typed.has_subquery(condition) or not typed.is_deterministic(condition):
            raise Unsupported("a subquery or a random value in replaceWhere")
        predicates = typed.conjuncts(condition)
    elif mode == "dynamic" and len(static) < len(snapshot.partition_columns):
        return "dynamic"
    else:
        predicates = [apply(statement.context, "<=>", columns[n], v) for n, v in static.items()]
    used = typed.column_ids(build.all_of(predicates))
    return Condition(tuple(c for c in columns.values() if c.id in used), tuple(predicates))


def _checked(rows: op.Operator, scope: Scope) -> op.Operator:
    """Fails on a row outside the scope, which running the statement again would duplicate."""
    if scope == "dynamic" or not scope.predicates:
        return rows
    by_name = {column.name: column for column in rows.output}
    inside = typed.substitute(
        build.all_of(scope.predicates), {c.id: by_name[c.name] for c in scope.columns}
    )
    refuse = build.fail(
        t.BOOLEAN,
        "DELTA_REPLACE_WHERE_MISMATCH",
        "A row to be written does not match the condition of the rows that it replaces.",
    )
    return op.where(rows, build.case([(inside, typed.TRUE)], refuse))


def _static_partition(
    statement: Statement, snapshot: Snapshot, command: Insert
) -> dict[str, typed.Expression]:
    values = {}
    for name, value in command.partition:
        field = snapshot.data_schema.find(name)
        if field is None or field.name not in snapshot.partition_columns:
            message = f"{quoted(name)} is not a partition column of {quoted(*command.table.name)}."
            raise AnalysisError("NON_PARTITION_COLUMN", message)
        if value is not None:
            given = cast(statement.analyzer.expression(value), field.type, statement.context)
            values[field.name] = assign(snapshot.table, given, field, by_name=False)
    return values


def _aligned(
    table: Table,
    schema: t.StructType,
    rows: op.Operator,
    command: Insert,
    static: dict[str, typed.Expression],
) -> op.Operator:
    if command.by_name:
        names = [column.name for column in rows.output]
    elif command.columns:
        names = [find_field(schema, name).name for name in command.columns]
    else:
        names = [name for name in schema.names if name not in static]
    if len(names) != len(rows.output):
        amount = "TOO_MANY" if len(names) < len(rows.output) else "NOT_ENOUGH"
        raise AnalysisError(
            f"INSERT_COLUMN_ARITY_MISMATCH.{amount}_DATA_COLUMNS",
            f"{quoted(*command.table.name)} takes {len(names)} columns"
            f" ({', '.join(map(quoted, names))}), and the query has {len(rows.output)}.",
        )
    values = by_field(table, schema, [*zip(names, rows.output, strict=True), *static.items()])
    return op.project(rows, whole_row(table, schema, values, command.by_name))
