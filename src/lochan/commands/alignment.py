"""Fits a query's columns, or a statement's assignments, to a table's."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted, suggestion
from lochan.functions.casts.assignment import store_assign
from lochan.functions.casts.nested import once, rebuild
from lochan.functions.operators.extraction import get_field, make_struct
from lochan.plan import build
from lochan.plan.expressions import Name
from lochan.plan.typed import Expression, literal, new_column
from lochan.tables.evolution import parts, with_parts
from lochan.tables.table import Table


def assign(
    table: Table, value: Expression, field: t.StructField, by_name: bool, any_cast: bool = False
) -> Expression:
    too_long = (
        "DELTA_EXCEED_CHAR_VARCHAR_LIMIT" if table.format == "delta" else "EXCEED_LIMIT_LENGTH"
    )
    return store_assign(
        value,
        field,
        table.context,
        by_name=by_name,
        not_null_error=table.not_null_error,
        length_error=too_long,
        any_cast=any_cast,
    )


def assign_cast(table: Table, value: Expression, field: t.StructField, by_name: bool) -> Expression:
    """UPDATE and MERGE take more than INSERT does: any value that an ANSI cast takes."""
    return assign(table, value, field, by_name, any_cast=True)


@contextmanager
def delta_errors(table: Table, classes: Mapping[str, str]) -> Iterator[None]:
    """For the faults that Delta names for itself. `classes` is keyed by Spark's last subclass."""
    try:
        yield
    except AnalysisError as error:
        own = classes.get(error.error_class.rpartition(".")[2])
        if own is None or table.format != "delta":
            raise
        can_merge = own == "DELTA_METADATA_MISMATCH"
        advice = " To add columns, set the option mergeSchema to true." * can_merge
        raise AnalysisError(own, error.message + advice) from None


def _lacks_fields(given: t.DataType, wanted: t.DataType) -> bool:
    if type(given) is not type(wanted):
        return False
    found = {field.name.lower(): field.type for field in parts(given)}
    return any(
        field.name.lower() not in found or _lacks_fields(found[field.name.lower()], field.type)
        for field in parts(wanted)
    )


def padded(value: Expression, wanted: t.DataType) -> Expression:
    """With a NULL for each field of `wanted`, at any depth, that the value lacks."""
    given, inner = value.type, parts(wanted)
    if not _lacks_fields(given, wanted):
        return value
    if not isinstance(given, t.StructType):
        fields = [
            t.StructField(ours.name, padded(new_column("", ours.type), theirs.type).type)
            for ours, theirs in zip(parts(given), inner, strict=True)
        ]
        return rebuild(value, with_parts(given, fields), lambda x, i: padded(x, inner[i].type))

    def pad(struct: Expression) -> Expression:
        types = {field.name.lower(): field.type for field in inner}
        members = [
            (name, padded(get_field(struct, index), types.pop(name.lower(), t.NULL)))
            for index, name in enumerate(given.names)
        ]
        whole = make_struct([*members, *((n, literal(None, x)) for n, x in types.items())])
        return build.case([(build.is_null(struct), literal(None, whole.type))], whole)

    return once(value, pad)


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
    evolving: bool,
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
        inner |= updated_values(table, field.type, inner, parts, evolving)
        return make_struct(list(inner.items()))

    def fit(field: t.StructField, value: Expression) -> Expression:
        if evolving:
            return assign_cast(table, padded(value, field.type), field, by_name=True)
        by_name = table.format == "delta" and _same_field_names(value.type, field.type)
        return assign_cast(table, value, field, by_name)

    return {field.name: fit(field, new_value(field, parts)) for field, parts in grouped.items()}


def _same_field_names(given: t.DataType, wanted: t.DataType) -> bool:
    """Delta matches an assigned struct's fields by name where it can. Hudi never does."""

    def names(data_type: t.DataType) -> list[str]:
        structs = (n for n in t.nested_types(data_type) if isinstance(n, t.StructType))
        return sorted(name.lower() for struct in structs for name in struct.names)

    return names(given) == names(wanted)
