"""Spark's JSON form of a type, as in Delta's `schemaString`."""

import re
from typing import Any

from lochan.core import types as t
from lochan.core.errors import Unsupported

_RENAMED: dict[t.DataType, str] = {
    t.BYTE: "byte",
    t.SHORT: "short",
    t.INT: "integer",
    t.LONG: "long",
}
_PLAIN: list[t.DataType] = [
    *(t.NULL, t.BOOLEAN, t.FLOAT, t.DOUBLE, t.STRING, t.BINARY, t.DATE, t.TIMESTAMP),
    *(t.TIMESTAMP_NTZ, t.CALENDAR_INTERVAL, t.VARIANT),
    *(t.YearMonthIntervalType(start, end) for start in range(2) for end in range(start, 2)),
    *(t.DayTimeIntervalType(start, end) for start in range(4) for end in range(start, 4)),
]
_BY_NAME: dict[str, t.DataType] = {
    "null": t.NULL,
    "decimal": t.DecimalType(10, 0),
    **{str(plain): plain for plain in _PLAIN},
    **{name: renamed for renamed, name in _RENAMED.items()},
}


def to_json(data_type: t.DataType) -> Any:
    match data_type:
        case t.ArrayType(element, contains_null):
            return {"type": "array", "elementType": to_json(element), "containsNull": contains_null}
        case t.MapType(key, value, contains_null):
            return {
                "type": "map",
                "keyType": to_json(key),
                "valueType": to_json(value),
                "valueContainsNull": contains_null,
            }
        case t.StructType(fields):
            return {"type": "struct", "fields": [_field_to_json(field) for field in fields]}
    return _RENAMED.get(data_type) or str(data_type)


def from_json(value: Any) -> t.DataType:
    match value:
        case {"type": "struct"}:
            return schema_from_json(value)
        case {"type": "array"}:
            return t.ArrayType(from_json(value["elementType"]), value["containsNull"])
        case {"type": "map"}:
            key, item = from_json(value["keyType"]), from_json(value["valueType"])
            return t.MapType(key, item, value["valueContainsNull"])
        case str() if value in _BY_NAME:
            return _BY_NAME[value]
        case str() if size := re.fullmatch(r"decimal\(\s*(\d+)\s*,\s*(\d+)\s*\)", value):
            return t.DecimalType(int(size[1]), int(size[2]))
        case str() if size := re.fullmatch(r"(var)?char\(\s*(\d+)\s*\)", value):
            return t.VarcharType(int(size[2])) if size[1] else t.CharType(int(size[2]))
    raise Unsupported(f"the data type {value}")


def schema_from_json(value: Any) -> t.StructType:
    return t.StructType(tuple(_field_from_json(field) for field in value["fields"]))


def _field_to_json(field: t.StructField) -> dict[str, Any]:
    return {
        "name": field.name,
        "type": to_json(field.type),
        "nullable": field.nullable,
        "metadata": dict(field.metadata),
    }


def _field_from_json(field: dict[str, Any]) -> t.StructField:
    metadata = t.Metadata(field.get("metadata") or {})
    return t.StructField(field["name"], from_json(field["type"]), field["nullable"], metadata)
