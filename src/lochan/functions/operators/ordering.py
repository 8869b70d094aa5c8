"""Spark's order of nested values."""

from lochan.core import types as t
from lochan.functions.casts.rules import NESTED
from lochan.plan import dialect


def is_orderable(data_type: t.DataType) -> bool:
    unordered = t.MapType | t.CalendarIntervalType | t.VariantType
    return not any(isinstance(nested, unordered) for nested in t.nested_types(data_type))


def ordering_key(value: str, data_type: t.DataType) -> str:
    """SQL that DuckDB orders as Spark orders `value`.

    Inside an array or struct, NULL is the least value to Spark and the greatest to DuckDB.
    """
    if not isinstance(data_type, NESTED):
        return value
    return f"invoke(lambda k0: {_key('k0', data_type, 1)}, {value})"


def _key(value: str, data_type: t.DataType, depth: int) -> str:
    def flagged(part: str, part_type: t.DataType) -> str:
        return f"row({part} IS NOT NULL, {_key(part, part_type, depth + 1)})"

    match data_type:
        case t.ArrayType(element):
            return f"list_transform({value}, lambda k{depth}: {flagged(f'k{depth}', element)})"
        case t.StructType(fields) if fields:
            keys = ", ".join(
                flagged(dialect.struct_field(value, data_type, index), field.type)
                for index, field in enumerate(fields)
            )
            return f"CASE WHEN {value} IS NOT NULL THEN row({keys}) END"
    return value
