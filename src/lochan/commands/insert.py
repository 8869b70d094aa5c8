"""INSERT INTO and INSERT OVERWRITE."""

from collections.abc import Sequence

from msgspec.structs import replace

from lochan.catalog.session_catalog import view_key
from lochan.commands.alignment import assign, delta_errors, find_field
from lochan.commands.defaults import with_defaults
from lochan.commands.dispatch import runs
from lochan.commands.rules import check_dependents
from lochan.commands.writing import (
    Scope,
    Structs,
    begin,
    data_columns,
    json_text,
    write_rows,
)
from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported, quoted
from lochan.functions.casts.assignment import unpadded
from lochan.functions.casts.cast import cast
from lochan.functions.registry import apply
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.catalog_commands import PartitionSpec
from lochan.plan.commands import Insert
from lochan.plan.expressions import Expression
from lochan.plan.relations import Table as TableName
from lochan.planning.formats import TRANSACTIONAL
from lochan.planning.statement import Statement
from lochan.sql.parser import parse_expression
from lochan.tables.evolution import merge_schemas, parts, with_parts
from lochan.tables.table import Condition, Operation, Snapshot

_TOO_FEW = ("NOT_ENOUGH_DATA_COLUMNS", "STRUCT_MISSING_FIELDS", "CANNOT_FIND_DATA")
_TOO_MANY = ("TOO_MANY_DATA_COLUMNS", "EXTRA_STRUCT_FIELDS", "EXTRA_COLUMNS")
_DELTA_ERRORS = dict.fromkeys(_TOO_FEW, "DELTA_INSERT_COLUMN_ARITY_MISMATCH")
_DELTA_ERRORS |= dict.fromkeys(_TOO_MANY, "DELTA_METADATA_MISMATCH")

Values = list[tuple[str, typed.Expression]]


@runs(Insert)
def insert(statement: Statement, command: Insert) -> None:
    snapshot = _target(statement, command.table)
    table = snapshot.table
    static = partition_values(statement, snapshot, command.partition)
    with delta_errors(table, {} if command.columns else _DELTA_ERRORS):
        rows, values, given = _values(statement, snapshot, command, static)
    scope, parameters = None, {"mode": "Append"}
    if command.overwrite or command.replace_where is not None:
        scope, parameters = overwrite_scope(statement, snapshot, command.replace_where, static)
    parameters["partitionBy"] = json_text(snapshot.partition_columns)
    by_name = command.by_name
    if table.format == "delta" and not by_name:
        values, by_name = _for_delta(statement, snapshot, command, values, given)
    elif table.format == "hudi" and not by_name and not command.columns:
        values, by_name = _for_hudi(snapshot, values, given)
    schema = _evolved(snapshot, values, by_name) if table.merges_schema else None
    check_dependents(statement, snapshot, schema)
    structs: Structs = "padded" if table.format == "delta" else "by name"
    with (
        begin(statement, snapshot, Operation("insert", parameters, schema)) as transaction,
        delta_errors(table, _DELTA_ERRORS),
    ):
        write_rows(
            *(statement, table, transaction, rows, values),
            structs=structs if by_name else "by position",
            scope=scope,
            missing_error="DELTA_INSERT_COLUMN_MISMATCH",
        )


def _target(statement: Statement, name: TableName) -> Snapshot:
    """As in Spark, a temporary view stands for a table if it only reads it, with no SELECT."""
    if view_key(name.name) in statement.views:
        plan = statement.analyzer.relation(name).plan
        scanned = plan.source if isinstance(plan, op.Scan) else None
        if isinstance(scanned, Snapshot) and scanned.table.format in TRANSACTIONAL:
            return statement.snapshot(scanned.table)  # the view may keep to earlier commits
    return statement.snapshot(statement.writable(name.name, name.options))


def overwrite_scope(
    statement: Statement,
    snapshot: Snapshot,
    replace_where: Expression | None,
    static: dict[str, typed.Expression],
) -> tuple[Scope, dict[str, str]]:
    """The rows that an overwrite replaces, and how history shows it."""
    parameters = {"mode": "Overwrite"}
    options = snapshot.table.options
    if replace_where is None and "replaceWhere" in options:
        replace_where = parse_expression(options["replaceWhere"])
    mode = snapshot.table.overwrite_mode
    if mode not in ("static", "dynamic"):
        message = f"partitionOverwriteMode is '{mode}': it should be static or dynamic."
        raise AnalysisError("DELTA_ILLEGAL_OPTION", message)

    columns = {field.name: typed.column_for(field) for field in snapshot.data_schema.fields}
    # In dynamic mode Delta keeps a partition that gets no rows, even one that PARTITION names.
    fixed = {} if snapshot.table.format == "delta" else static
    if replace_where is not None:
        if mode == "dynamic" and "partitionOverwriteMode" in options:
            message = "Give replaceWhere or a dynamic partitionOverwriteMode, not both."
            raise AnalysisError("DELTA_REPLACE_WHERE_WITH_DYNAMIC_PARTITION_OVERWRITE", message)
        bound = statement.analyzer.bind(op.Values(tuple(columns.values()), ()))
        condition = statement.analyzer.condition(replace_where, bound)
        if typed.has_subquery(condition) or not typed.is_deterministic(condition):
            raise Unsupported("a subquery or a random value in replaceWhere")
        predicates = typed.conjuncts(condition)
        parameters["predicate"] = statement.analyzer.text(replace_where, bound)
    elif mode == "dynamic" and len(fixed) < len(snapshot.partition_columns):
        return "dynamic", parameters
    else:
        return in_partition(statement, snapshot, static), parameters
    used = typed.column_ids(build.all_of(predicates))
    read = tuple(column for column in columns.values() if column.id in used)
    return Condition(read, tuple(predicates)), parameters


def in_partition(
    statement: Statement, snapshot: Snapshot, values: dict[str, typed.Expression]
) -> Condition:
    columns = tuple(typed.column_for(f) for f in snapshot.data_schema.fields if f.name in values)
    equal = (
        apply(statement.context, "<=>", unpadded(c, c.field), unpadded(values[c.name], c.field))
        for c in columns
    )
    return Condition(columns, tuple(equal))


def partition_values(
    statement: Statement, snapshot: Snapshot, partition: PartitionSpec
) -> dict[str, typed.Expression]:
    """The columns to which a PARTITION clause gives a value."""
    values = {}
    for name, value in partition:
        field = snapshot.data_schema.find(name)
        if field is None or field.name not in snapshot.partition_columns:
            message = f"{quoted(name)} is not among the table's partition columns."
            raise AnalysisError("NON_PARTITION_COLUMN", message)
        if value is not None:
            given = cast(statement.analyzer.expression(value), field.type, statement.context)
            values[field.name] = assign(snapshot.table, given, field, by_name=False)
    return values


def _values(
    statement: Statement, snapshot: Snapshot, command: Insert, static: dict[str, typed.Expression]
) -> tuple[op.Operator, Values, Sequence[str]]:
    """The query, the table's column for each of its own, and its own names for them."""
    schema, rules = snapshot.data_schema, snapshot.rules
    if command.by_name:
        rows = data_columns(snapshot.table, statement.query(command.query))
        return rows, [*((column.name, column) for column in rows.output), *static.items()], ()
    stored = {field.name: field for field in schema.fields if field.name not in static}
    fields = [stored[name] for name in snapshot.schema.names if name in stored]
    if command.columns:
        fields = [find_field(schema, name) for name in command.columns]
    query, keywords = with_defaults(statement, command.query, fields)
    rows = statement.query(query)
    if len(rows.output) > len(fields):
        rows = data_columns(snapshot.table, rows)
    names = [field.name for field in fields]
    computed = {*rules.generated, *rules.identities}
    if snapshot.table.merges_schema and not command.columns:
        names += [column.name for column in rows.output[len(names) :]]
    if len(names) != len(rows.output):
        amount = "TOO_MANY" if len(names) < len(rows.output) else "NOT_ENOUGH"
        raise AnalysisError(
            f"INSERT_COLUMN_ARITY_MISMATCH.{amount}_DATA_COLUMNS",
            f"{quoted(*command.table.name)} takes {len(names)} columns"
            f" ({', '.join(map(quoted, names))}), and the query has {len(rows.output)}.",
        )
    omitted = set()
    for field, seen in zip(fields, keywords, strict=True):
        if field.name in computed and True in seen:
            if False in seen:
                raise Unsupported(f"DEFAULT for {quoted(field.name)} in only some of the rows")
            omitted.add(field.name)
    given = rows.schema.names
    rows, cells = _spelled_out(rows)
    values = [pair for pair in zip(names, cells, strict=True) if pair[0] not in omitted]
    return rows, [*values, *static.items()], given


def _for_delta(
    statement: Statement, snapshot: Snapshot, command: Insert, values: Values, given: Sequence[str]
) -> tuple[Values, bool]:
    """The values, and whether the fields in them match by name.

    They do if the query has the table's very names and types, for then Delta casts nothing.
    A column list renames the columns and the fields of structs, but nothing in an array or map.
    """
    types = {field.name: field.type for field in snapshot.data_schema.fields}
    if command.columns:
        values = [
            (name, cast(value, _renamed(value.type, types[name], t.StructType), statement.context))
            for name, value in values
        ]
    elif any(own != name for own, (name, _) in zip(given, values, strict=False)):
        return values, False
    return values, all(_covers(value.type, types[name]) for name, value in values if name in types)


def _for_hudi(snapshot: Snapshot, values: Values, given: Sequence[str]) -> tuple[Values, bool]:
    """Hudi matches columns and fields by name if it finds them all, and else by position."""
    queried, static = values[: len(given)], values[len(given) :]
    if sorted(map(str.lower, given)) != sorted(name.lower() for name, _ in queried):
        return values, False
    named = [(name, value) for name, (_, value) in zip(given, queried, strict=True)]
    try:
        for name, value in named:
            assign(snapshot.table, value, find_field(snapshot.data_schema, name), by_name=True)
    except AnalysisError as error:
        if not error.error_class.endswith(_TOO_FEW):
            raise
        return values, False
    return [*named, *static], True


def _covers(given: t.DataType, wanted: t.DataType) -> bool:
    """Whether it has every field of `wanted`, in any order, with the same name and type."""
    if type(given) is not type(wanted) or not (inner := parts(wanted)):
        return given == wanted
    found = {field.name: field.type for field in parts(given)}
    return all(field.name in found and _covers(found[field.name], field.type) for field in inner)


def _renamed(given: t.DataType, ours: t.DataType, inside: type[t.DataType]) -> t.DataType:
    """With our names for its fields, by position, as deep as the types are of the kind `inside`."""
    if (
        type(given) is not type(ours)
        or not isinstance(given, inside)
        or not (inner := parts(given))
    ):
        return given
    pairs = zip(inner, parts(ours), strict=False)
    known = [replace(a, name=b.name, type=_renamed(a.type, b.type, inside)) for a, b in pairs]
    return with_parts(given, known + inner[len(known) :])


def _spelled_out(rows: op.Operator) -> tuple[op.Operator, Sequence[typed.Expression]]:
    """The values of a lone row of literals, whose casts then fold, or else the columns."""
    if (
        isinstance(rows, op.Values)
        and len(rows.rows) == 1
        and all(isinstance(cell, typed.Literal) for cell in rows.rows[0])
    ):
        return op.ONE_ROW, rows.rows[0]
    return rows, rows.output


def _evolved(snapshot: Snapshot, values: Values, by_name: bool) -> t.StructType | None:
    schema, fields = snapshot.data_schema, []
    for name, value in values:
        ours = None if by_name else schema.find(name)
        found = _renamed(value.type, ours.type, t.DataType) if ours else value.type
        fields.append(t.StructField(name, found))
    merged = merge_schemas(schema, t.StructType(tuple(fields)), snapshot.widened)
    return None if merged == schema else merged
