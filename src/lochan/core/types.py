"""Spark's data types. `str(type)` is Spark's `simpleString`, and `type.sql` its `sql`."""

import re
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from lochan.core.errors import quoted

MAX_PRECISION = 38
YEAR_MONTH_FIELDS = ("year", "month")
DAY_TIME_FIELDS = ("day", "hour", "minute", "second")


class DataType(Struct, frozen=True):
    type_name: ClassVar[str]

    def __str__(self) -> str:
        return self.type_name

    @property
    def sql(self) -> str:
        return str(self).upper()


class NullType(DataType, frozen=True):
    type_name = "void"


class BooleanType(DataType, frozen=True):
    type_name = "boolean"


class NumericType(DataType, frozen=True):
    pass


class IntegralType(NumericType, frozen=True):
    bits: ClassVar[int]


class ByteType(IntegralType, frozen=True):
    type_name = "tinyint"
    bits = 8


class ShortType(IntegralType, frozen=True):
    type_name = "smallint"
    bits = 16


class IntegerType(IntegralType, frozen=True):
    type_name = "int"
    bits = 32


class LongType(IntegralType, frozen=True):
    type_name = "bigint"
    bits = 64


class FloatType(NumericType, frozen=True):
    type_name = "float"


class DoubleType(NumericType, frozen=True):
    type_name = "double"


class DecimalType(NumericType, frozen=True):
    precision: int
    scale: int

    def __str__(self) -> str:
        return f"decimal({self.precision},{self.scale})"


class StringType(DataType, frozen=True):
    type_name = "string"


class CharType(DataType, frozen=True):
    """Only declared, as `VarcharType` is: a column holds it as a string, with metadata."""

    length: int

    def __str__(self) -> str:
        return f"char({self.length})"


class VarcharType(DataType, frozen=True):
    length: int

    def __str__(self) -> str:
        return f"varchar({self.length})"


class BinaryType(DataType, frozen=True):
    type_name = "binary"


class DateType(DataType, frozen=True):
    type_name = "date"


class TimestampType(DataType, frozen=True):
    type_name = "timestamp"


class TimestampNTZType(DataType, frozen=True):
    type_name = "timestamp_ntz"


class YearMonthIntervalType(DataType, frozen=True):
    start: int = 0
    end: int = 1

    def __str__(self) -> str:
        return _interval(YEAR_MONTH_FIELDS, self.start, self.end)


class DayTimeIntervalType(DataType, frozen=True):
    start: int = 0
    end: int = 3

    def __str__(self) -> str:
        return _interval(DAY_TIME_FIELDS, self.start, self.end)


class CalendarIntervalType(DataType, frozen=True):
    type_name = "interval"


class VariantType(DataType, frozen=True):
    type_name = "variant"


class ArrayType(DataType, frozen=True):
    element: DataType
    contains_null: bool = True

    def __str__(self) -> str:
        return f"array<{self.element}>"

    @property
    def sql(self) -> str:
        return f"ARRAY<{self.element.sql}>"


class MapType(DataType, frozen=True):
    key: DataType
    value: DataType
    value_contains_null: bool = True

    def __str__(self) -> str:
        return f"map<{self.key},{self.value}>"

    @property
    def sql(self) -> str:
        return f"MAP<{self.key.sql}, {self.value.sql}>"


class Metadata(dict[str, Any]):
    """A field's metadata, as JSON values. Never changed in place, so it can be hashed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self))

    def commented(self, comment: str | None) -> "Metadata":
        return self if comment is None else Metadata(self, comment=comment)


NO_METADATA = Metadata()
CHAR_VARCHAR_KEY = "__CHAR_VARCHAR_TYPE_STRING"  # in the metadata of a column that is held as text


class StructField(Struct, frozen=True):
    name: str
    type: DataType
    nullable: bool = True
    metadata: Metadata = NO_METADATA

    def with_metadata(self, entries: dict[str, Any]) -> "StructField":
        return replace(self, metadata=Metadata(self.metadata | entries))


class StructType(DataType, frozen=True, cache_hash=True):
    fields: tuple[StructField, ...] = ()

    def __str__(self) -> str:
        return f"struct<{','.join(f'{field.name}:{field.type}' for field in self.fields)}>"

    @property
    def sql(self) -> str:
        fields = (
            f"{quote_if_needed(f.name)}: {f.type.sql}{'' if f.nullable else ' NOT NULL'}"
            for f in self.fields
        )
        return f"STRUCT<{', '.join(fields)}>"

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    def find(self, name: str) -> StructField | None:
        """The first field with this name, in any case."""
        lower = name.lower()
        return next((field for field in self.fields if field.name.lower() == lower), None)


NULL = NullType()
BOOLEAN = BooleanType()
BYTE = ByteType()
SHORT = ShortType()
INT = IntegerType()
LONG = LongType()
FLOAT = FloatType()
DOUBLE = DoubleType()
STRING = StringType()
BINARY = BinaryType()
DATE = DateType()
TIMESTAMP = TimestampType()
TIMESTAMP_NTZ = TimestampNTZType()
CALENDAR_INTERVAL = CalendarIntervalType()
VARIANT = VariantType()


def _interval(fields: tuple[str, ...], start: int, end: int) -> str:
    return f"interval {fields[start]}" + ("" if start == end else f" to {fields[end]}")


def quote_if_needed(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) else quoted(name)


def nested_types(data_type: DataType) -> Iterator[DataType]:
    """The type itself and every type inside it."""
    yield data_type
    match data_type:
        case ArrayType(element):
            yield from nested_types(element)
        case MapType(key, value):
            yield from nested_types(key)
            yield from nested_types(value)
        case StructType(fields):
            for field in fields:
                yield from nested_types(field.type)


def transform_type(data_type: DataType, rule: Callable[[DataType], DataType]) -> DataType:
    """Applies `rule` to every nested type, innermost first."""
    match data_type:
        case ArrayType(element, contains_null):
            data_type = ArrayType(transform_type(element, rule), contains_null)
        case MapType(key, value, contains_null):
            data_type = MapType(
                transform_type(key, rule), transform_type(value, rule), contains_null
            )
        case StructType(fields):
            data_type = StructType(
                tuple(replace(field, type=transform_type(field.type, rule)) for field in fields)
            )
    return rule(data_type)


def transform_fields(schema: StructType, rule: Callable[[StructField], StructField]) -> StructType:
    """Applies `rule` to every field, at any depth, innermost first."""

    def on_struct(nested: DataType) -> DataType:
        if isinstance(nested, StructType):
            return StructType(tuple(map(rule, nested.fields)))
        return nested

    result = transform_type(schema, on_struct)
    assert isinstance(result, StructType)
    return result


def as_nullable(data_type: DataType) -> DataType:
    def loosen(nested: DataType) -> DataType:
        match nested:
            case ArrayType(element):
                return ArrayType(element)
            case MapType(key, value):
                return MapType(key, value)
            case StructType(fields):
                return StructType(tuple(replace(field, nullable=True) for field in fields))
        return nested

    return transform_type(data_type, loosen)


def without_char_types(data_type: DataType) -> DataType:
    return transform_type(
        data_type, lambda t: STRING if isinstance(t, CharType | VarcharType) else t
    )
