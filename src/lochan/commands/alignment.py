"""Fits a query's columns, or a statement's assignments, to a table's."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted, suggestion
from lochan.functions.casts import rules
from lochan.functions.casts.assignment import store_assign
from lochan.functions.casts.cast import convert
from lochan.functions.operators.extraction import get_field, make_struct
from lochan.plan import operators as op
from lochan.plan.expressions import Name
from lochan.plan.typed import Expression, literal
from lochan.tables.table import Table


def assign(table: Table, value: Expression, field: t.StructField, by_name: bool) -> Expression:
    return store_assign(
        value, field, table.context, by_name=by_name, not_null_error=table.not_null_error
    )


def assign_cast(table: Table, value: Expression, field: t.StructField, by_name: bool) -> Expression:
    """UPDATE and MERGE take more than INSERT does: any value that an ANSI cast takes."""
    source, target = value.type, field.type
    policy = table.context.settings["spark.sql.storeAssignmentPolicy"].strip().lower()
    only_by_cast = rules.can_cast(source, target, ansi=True) and not rules.can_store(source, target)
    if policy == "ansi" and only_by_cast and not isinstance(target, rules.NESTED):
        value = convert(value, target, "ansi", table.context)
    return assign(table, value, field, by_name)


def whole_row(
    table: Table, schema: t.StructType, values: Mapping[str, Expression], by_name: bool
) -> list[tuple[str, Expression]]:
    """A value for every field. `values` is keyed by the fields' own names, and may lack some."""
    return [
        (field.name, assign(table, values.get(field.name, literal(None, t.NULL)), field, by_name))
        for field in schema.fields
    ]


def align_by_name(table: Table, schema: t.StructType, rows: op.Operator) -> op.Operator:
    values = by_field(table, schema, ((column.name, column) for column in rows.output))
    return op.project(rows, whole_row(table, schema, values, by_name=True))


def by_field(
    table: Table, schema: t.StructType, named: Iterable[tuple[str, Expression]]
) -> dict[str, Expression]:
    """Keys the values by the table's own spelling of each name."""
    pairs = list(named)
    check_distinct([name for name, _ in pairs])
    fields = {field.name.lower(): field for field in schema.fields}
    if extra := [name for name, _ in pairs if name.lower() not in fields]:
        raise AnalysisError(
            "INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS",
            f"The table at {table.location} has no column {', '.join(map(quoted, extra))}."
            + suggestion(extra[0], schema.names),
        )
    return {fields[name.lower()].name: value for name, value in pairs}


def find_field(schema: t.StructType, name: str) -> t.StructField:
    field = schema.find(name)
    if field is None:
        message = f"There is no column {quoted(name)}.{suggestion(name, schema.names)}"
        raise AnalysisError("UNRESOLVED_COLUMN.WITH_SUGGESTION", message)
    return field


def check_distinct(names: Sequence[str]) -> None:
    counts = Counter(name.lower() for name in names)
    if repeated := [name for name, count in counts.items() if count > 1]:
        message = f"The column {quoted(repeated[0])} is given more than once."
        raise AnalysisError("COLUMN_ALREADY_EXISTS", message)


def updated_values(
    table: Table,
    schema: t.StructType,
    old: Mapping[str, Expression],
    assignments: Sequence[tuple[Name, Expression]],
) -> dict[str, Expression]:
    """The new value of each field that an assignment names, or names a part of."""
    grouped: dict[t.StructField, list[tuple[Name, Expression]]] = {}
    for path, value in assignments:
        grouped.setdefault(find_field(schema, path[0]), []).append((path[1:], value))

    def new_value(field: t.StructField, parts: list[tuple[Name, Expression]]) -> Expression:
        if not all(path for path, _ in parts):
            if len(parts) > 1:
                message = f"The column {quoted(field.name)} is assigned more than once."
                raise AnalysisError(
                    "DATATYPE_MISMATCH.INVALID_ROW_LEVEL_OPERATION_ASSIGNMENTS", message
                )
            return parts[0][1]
        if not isinstance(field.type, t.StructType):
            message = f"{quoted(field.name)} is {field.type.sql}, and has no fields to assign."
            raise AnalysisError("INVALID_EXTRACT_BASE_FIELD_TYPE", message)
        inner = {name: get_field(old[field.name], i) for i, name in enumerate(field.type.names)}
        return make_struct(list((inner | updated_values(table, field.type, inner, parts)).items()))

    def fit(field: t.StructField, value: Expression) -> Expression:
        return assign_cast(table, value, field, by_name=_same_field_names(value.type, field.type))

    return {field.name: fit(field, new_value(field, parts)) for field, parts in grouped.items()}


def _same_field_names(given: t.DataType, wanted: t.DataType) -> bool:
    """Delta matches an assigned struct's fields by name where it can, and else by position."""

    def names(data_type: t.DataType) -> list[str]:
        structs = (n for n in t.nested_types(data_type) if isinstance(n, t.StructType))
        return sorted(name.lower() for struct in structs for name in struct.names)

    return names(given) == names(wanted)
