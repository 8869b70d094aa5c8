"""DuckDB's spelling of Spark's types and values, for `Call` templates and for the engine.

DuckDB's own zone is always UTC, so a function that depends on the session's zone converts
explicitly. A year-month interval is an INTEGER of months, and a day-time one a BIGINT of
microseconds.
"""

from functools import lru_cache
from typing import Any

from lochan.core import types as t

_NAMES: dict[type[t.DataType], str] = {
    t.NullType: "INTEGER",
    t.BooleanType: "BOOLEAN",
    t.ByteType: "TINYINT",
    t.ShortType: "SMALLINT",
    t.IntegerType: "INTEGER",
    t.LongType: "BIGINT",
    t.FloatType: "FLOAT",
    t.DoubleType: "DOUBLE",
    t.StringType: "VARCHAR",
    t.BinaryType: "BLOB",
    t.DateType: "DATE",
    t.TimestampType: "TIMESTAMPTZ",
    t.TimestampNTZType: "TIMESTAMP",
    t.YearMonthIntervalType: "INTEGER",
    t.DayTimeIntervalType: "BIGINT",
    t.CalendarIntervalType: "INTERVAL",
    t.VariantType: "VARIANT",
}


def string(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@lru_cache(maxsize=1024)
def field_names(struct: t.StructType) -> tuple[str, ...]:
    """The fields' own names, unless DuckDB would refuse them as empty or equal in any case."""
    names = tuple(struct.names)
    if all(names) and len({name.lower() for name in names}) == len(names):
        return names
    return tuple(f"f{index}" for index in range(len(names)))


def sql_type(data_type: t.DataType) -> str:
    match data_type:
        case t.DecimalType(precision, scale):
            return f"DECIMAL({precision},{scale})"
        case t.ArrayType(element):
            return f"{sql_type(element)}[]"
        case t.MapType(key, value):
            return f"MAP({sql_type(key)}, {sql_type(value)})"
        case t.StructType(fields):
            named = zip(field_names(data_type), fields, strict=True)
            members = ", ".join(f"{identifier(name)} {sql_type(f.type)}" for name, f in named)
            return f"STRUCT({members})" if fields else "STRUCT"
    return _NAMES[type(data_type)]


def struct_pack(struct: t.StructType, values: list[str]) -> str:
    named = zip(field_names(struct), values, strict=True)
    return f"struct_pack({', '.join(f'{identifier(name)} := {value}' for name, value in named)})"


def struct_field(value: str, struct: t.StructType, index: int) -> str:
    return f"struct_extract({value}, {string(field_names(struct)[index])})"


def fail(error_class: str, message: str) -> str:
    """SQL that raises an `ExecutionError`. `message` is SQL too, so it can show the value."""
    return f"error(concat({string(f'[{error_class}] ')}, {message}))"


def constant(value: Any, data_type: t.DataType) -> str:
    """SQL for a value that is held as in `typed.Literal`."""
    if value is None:
        return f"NULL::{sql_type(data_type)}"
    match data_type:
        case t.BooleanType():
            return "TRUE" if value else "FALSE"
        case t.StringType():
            return f"{string(value)}::VARCHAR"
        case t.BinaryType():
            return f"unhex('{value.hex()}')"
        case t.DateType():
            return f"(DATE '1970-01-01' + {value})"
        case t.TimestampType():
            return f"make_timestamptz({value}::BIGINT)"
        case t.TimestampNTZType():
            return f"make_timestamp({value}::BIGINT)"
        case t.CalendarIntervalType():
            return "(to_months({}) + to_days({}) + to_microseconds({}))".format(*value)
        case t.DecimalType():
            return f"'{value:f}'::{sql_type(data_type)}"
        case t.ArrayType(element):
            items = ", ".join(constant(item, element) for item in value)
            return f"[{items}]::{sql_type(data_type)}"
        case t.MapType(key_type, value_type):
            keys = constant([key for key, _ in value], t.ArrayType(key_type))
            return f"map({keys}, {constant([v for _, v in value], t.ArrayType(value_type))})"
        case t.StructType(fields):
            members = [constant(v, field.type) for v, field in zip(value, fields, strict=True)]
            return struct_pack(data_type, members)
    # Quoted, or the cast would bind before the sign and the lowest integer would overflow.
    return f"'{value!r}'::{sql_type(data_type)}"
