"""Spark's types as Arrow holds them."""

from functools import lru_cache

import pyarrow as pa

from lochan.core import types as t
from lochan.core.errors import Unsupported

_ARROW: dict[t.DataType, pa.DataType] = {
    t.NULL: pa.null(),
    t.BOOLEAN: pa.bool_(),
    t.BYTE: pa.int8(),
    t.SHORT: pa.int16(),
    t.INT: pa.int32(),
    t.LONG: pa.int64(),
    t.FLOAT: pa.float32(),
    t.DOUBLE: pa.float64(),
    t.STRING: pa.string(),
    t.BINARY: pa.binary(),
    t.DATE: pa.date32(),
    t.CALENDAR_INTERVAL: pa.month_day_nano_interval(),
}
_SPARK: dict[pa.DataType, t.DataType] = {
    **{arrow: spark for spark, arrow in _ARROW.items()},
    pa.uint8(): t.SHORT,
    pa.uint16(): t.INT,
    pa.uint32(): t.LONG,
    pa.uint64(): t.DecimalType(20, 0),
    pa.large_string(): t.STRING,
    pa.string_view(): t.STRING,
    pa.large_binary(): t.BINARY,
    pa.binary_view(): t.BINARY,
    pa.date64(): t.DATE,
}


@lru_cache(maxsize=1024)
def to_arrow(data_type: t.DataType) -> pa.DataType:
    """Every field is nullable here: Spark's schema, not Arrow's, says which hold no NULL."""
    match data_type:
        case t.DecimalType(precision, scale):
            return pa.decimal128(precision, scale)
        case t.TimestampType():
            return pa.timestamp("us", "UTC")
        case t.TimestampNTZType():
            return pa.timestamp("us")
        case t.DayTimeIntervalType():
            return pa.duration("us")
        case t.YearMonthIntervalType():
            return pa.int32()  # pyarrow cannot build arrays of Arrow's own month interval
        case t.VariantType():
            return pa.struct([("value", pa.binary()), ("metadata", pa.binary())])
        case t.ArrayType(element):
            return pa.list_(pa.field("element", to_arrow(element)))
        case t.MapType(key, value):
            # Arrow has no map with void keys; such a map is always empty.
            return pa.map_(to_arrow(t.INT if key == t.NULL else key), to_arrow(value))
        case t.StructType():
            return pa.struct(to_arrow_schema(data_type))
    return _ARROW[data_type]


def to_arrow_schema(schema: t.StructType) -> pa.Schema:
    return pa.schema([(field.name, to_arrow(field.type)) for field in schema.fields])


def from_arrow(arrow: pa.DataType) -> t.DataType:
    if pa.types.is_timestamp(arrow):
        return t.TIMESTAMP if arrow.tz else t.TIMESTAMP_NTZ
    if pa.types.is_decimal(arrow) and 0 <= arrow.scale <= arrow.precision <= t.MAX_PRECISION:
        return t.DecimalType(arrow.precision, arrow.scale)
    if pa.types.is_duration(arrow):
        return t.DayTimeIntervalType()
    if pa.types.is_fixed_size_binary(arrow):
        return t.BINARY
    if pa.types.is_dictionary(arrow):
        return from_arrow(arrow.value_type)
    if pa.types.is_map(arrow):
        key, value = from_arrow(arrow.key_type), from_arrow(arrow.item_type)
        return t.MapType(key, value, arrow.item_field.nullable)
    if isinstance(arrow, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        return t.ArrayType(from_arrow(arrow.value_type), arrow.value_field.nullable)
    if pa.types.is_struct(arrow):
        return from_arrow_schema(arrow)
    if isinstance(arrow, pa.BaseExtensionType) or arrow not in _SPARK:
        raise Unsupported(f"the Arrow type {arrow}")
    return _SPARK[arrow]


def from_arrow_schema(schema: pa.Schema) -> t.StructType:
    return t.StructType(
        tuple(t.StructField(field.name, from_arrow(field.type), field.nullable) for field in schema)
    )
