"""Gives the fields inside a value other names, which a DuckDB cast cannot do safely."""

from lochan.core import types as t
from lochan.plan import dialect
from lochan.plan.typed import new_id


def renamed(sql: str, source: t.DataType, target: t.DataType) -> str:
    """`source` and `target` have the same shape."""
    if dialect.sql_type(source) == dialect.sql_type(target):
        return sql
    item = f"a{new_id()}"
    match source, target:
        case t.StructType(), t.StructType():
            fields = [
                renamed(dialect.struct_field(sql, source, index), old.type, new.type)
                for index, (old, new) in enumerate(zip(source.fields, target.fields, strict=True))
            ]
            return f"CASE WHEN {sql} IS NOT NULL THEN {dialect.struct_pack(target, fields)} END"
        case t.ArrayType(old_element), t.ArrayType(new_element):
            return (
                f"list_transform({sql}, lambda {item}: {renamed(item, old_element, new_element)})"
            )
        case t.MapType(old_key, old_value), t.MapType(new_key, new_value):
            keys = renamed(f"map_keys({sql})", t.ArrayType(old_key), t.ArrayType(new_key))
            values = renamed(f"map_values({sql})", t.ArrayType(old_value), t.ArrayType(new_value))
            return f"map({keys}, {values})"
    return f"{sql}::{dialect.sql_type(target)}"
