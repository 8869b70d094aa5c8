"""Changes the names and values inside a nested value, which a DuckDB cast cannot do safely."""

from collections.abc import Callable, Mapping

from lochan.core import types as t
from lochan.plan import dialect
from lochan.plan.typed import new_id

Conversions = Mapping[t.DataType, Callable[[str], str]]


def renamed(
    sql: str, source: t.DataType, target: t.DataType, conversions: Conversions | None = None
) -> str:
    """`target` has the shape of `source`, but may lack the last fields of a struct.

    `conversions` apply to values of their types.
    """
    conversions = conversions or {}
    if source in conversions:
        return conversions[source](sql)
    converts = any(nested in conversions for nested in t.nested_types(source))
    if not converts and dialect.sql_type(source) == dialect.sql_type(target):
        return sql
    item = f"a{new_id()}"
    match source, target:
        case t.StructType(), t.StructType():
            fields = [
                renamed(dialect.struct_field(sql, source, index), old.type, new.type, conversions)
                for index, (old, new) in enumerate(zip(source.fields, target.fields, strict=False))
            ]
            return f"CASE WHEN {sql} IS NOT NULL THEN {dialect.struct_pack(target, fields)} END"
        case t.ArrayType(old_element), t.ArrayType(new_element):
            element = renamed(item, old_element, new_element, conversions)
            return f"list_transform({sql}, lambda {item}: {element})"
        case t.MapType(old_key, old_value), t.MapType(new_key, new_value):
            keys, values = (
                renamed(f"map_{part}({sql})", t.ArrayType(old), t.ArrayType(new), conversions)
                for part, old, new in (("keys", old_key, new_key), ("values", old_value, new_value))
            )
            return f"map({keys}, {values})"
    return f"{sql}::{dialect.sql_type(target)}"
