"""JSON texts as Arrow values of a given type, with times still as text.

Arrow's own parser reads a batch in which all is as the type says. It refuses any other, and
Python then reads that one by Spark's rules.
"""

import binascii
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import pyarrow as pa
from msgspec import Struct

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow
from lochan.core.errors import Unsupported
from lochan.functions import decimals
from lochan.functions.casts.checks import limits
from lochan.functions.casts.rules import INTERVALS
from lochan.functions.json.syntax import (
    NON_NUMBERS,
    Array,
    Object,
    Real,
    RepeatedKey,
    Syntax,
    big_decimal,
    compact,
    sound,
)
from lochan.functions.text_options import PATTERNS
from lochan.plan.dialect import field_names

SECONDS = "\0"  # starts the text of a timestamp that was given as a number
# Numbers that Arrow and Spark read differently. RE2 skips ahead to a literal start, so the endings
# alone rule out most texts ten times as fast.
_ODD_ENDINGS = (r"-(0|NaN)\s*[,}\]]", r"Inf\s*[,}\]]")
_ODD_NUMBER = r"[:,\[]\s*(-0|-?Inf|-NaN)\s*[,}\]]"
_BLOCK_BYTES = 1 << 20

Convert = Callable[[Any], Any]


def is_held_as_text(data_type: t.DataType) -> bool:
    return data_type in PATTERNS or isinstance(data_type, INTERVALS)


def held_type(data_type: t.DataType) -> t.DataType:
    def rule(nested: t.DataType) -> t.DataType:
        if isinstance(nested, t.StructType):
            named = zip(field_names(nested), nested.fields, strict=True)
            return t.StructType(tuple(t.StructField(name, field.type) for name, field in named))
        return t.STRING if is_held_as_text(nested) or nested == t.NULL else nested

    return t.transform_type(data_type, rule)


def read_strictly(texts: pa.Array, schema: pa.StructType, others: str) -> pa.Array | None:
    """None unless each text is one object that fits. `others` is for fields outside the schema."""
    import pyarrow.compute as pc
    import pyarrow.json

    # Two objects that follow each other cannot be parts of one value, so none spans two texts.
    is_braced = pc.and_(pc.starts_with(texts, "{"), pc.ends_with(texts, "}"))
    if not len(texts) or texts.null_count or not pc.all(is_braced).as_py():
        return None
    lines = pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), "\n")

    def has(pattern: str) -> bool:
        return bool(pc.match_substring_regex(lines, pattern).true_count)

    if any(map(has, _ODD_ENDINGS)) and has(_ODD_NUMBER):
        return None
    joined = lines[0].as_buffer()
    size = max(_BLOCK_BYTES, pc.max(pc.binary_length(texts)).as_py() + 1)
    try:
        table = pyarrow.json.read_json(
            pa.BufferReader(joined),
            pyarrow.json.ReadOptions(use_threads=joined.size > size, block_size=size),
            pyarrow.json.ParseOptions(pa.schema(schema), unexpected_field_behavior=others),
        )
        table.validate(full=True)
    except pa.ArrowException:
        return None
    return table.to_struct_array().combine_chunks() if len(table) == len(texts) else None


class Records(Struct, frozen=True):
    values: pa.Array
    is_bad: pa.Array
    sources: pa.Array  # the index of the text that each came from


class _NeedsSources(Exception):
    pass


class RecordReader:
    """In a file, an array of objects is several records, a blank text is none, and a string
    field keeps the very text of any other value. It is for one thread.
    """

    def __init__(self, data_type: t.DataType, syntax: Syntax, in_file: bool) -> None:
        self._type, self._syntax, self._in_file = data_type, syntax, in_file
        self._arrow = to_arrow(held_type(data_type))
        self._convert = self._converter(data_type)
        self._is_bad = False
        self._is_plain = isinstance(data_type, t.StructType) and all(
            list(field_names(nested)) == nested.names and nested.fields
            if isinstance(nested, t.StructType)
            else nested not in (t.BINARY, t.NULL) and not isinstance(nested, t.MapType)
            for nested in t.nested_types(data_type)
        )

    def read(self, texts: pa.Array) -> Records:
        if self._is_plain and self._syntax.non_numbers:
            given = texts if self._in_file else texts.fill_null("{}")
            if (values := read_strictly(given, self._arrow, "ignore")) is not None:
                if texts.null_count:
                    fields = list(self._arrow)
                    values = pa.StructArray.from_arrays(
                        values.flatten(), None, fields, texts.is_null()
                    )
                return Records(values, pa.repeat(False, len(texts)), pa.arange(0, len(texts)))
        found, flags, indexes = [], [], []
        for index, text in enumerate(texts.to_pylist()):
            self._is_bad = False
            rows = self._rows(text)
            found += rows
            flags += [self._is_bad] * len(rows)
            indexes += [index] * len(rows)
        sources = pa.array(indexes, pa.int64())
        return Records(pa.array(found, self._arrow), pa.array(flags, pa.bool_()), sources)

    def _rows(self, text: str | None) -> list[Any]:
        if text is None or self._syntax.is_blank(text):
            return [] if self._in_file else [None]
        try:
            try:
                return self._roots(self._syntax.parse(text))
            except _NeedsSources:
                return self._roots(self._syntax.parse_with_sources(text))
        except (ValueError, ArithmeticError):
            self._is_bad = True
            return [self._convert({}) if isinstance(self._type, t.StructType) else None]

    def _roots(self, value: Any) -> list[Any]:
        match value, self._type:
            case list(), _ if self._in_file:
                return [self._convert(item) for item in value]
            case dict(), t.ArrayType(t.StructType()):
                return [self._convert([value])]
        return [self._convert(value)]

    def _converter(self, data_type: t.DataType) -> Convert:
        """It is not for None. It raises for a value of the wrong kind."""
        match data_type:
            case t.StructType():
                return self._struct(data_type)
            case t.ArrayType(element):
                item = self._converter(element)
                return lambda value: [x if x is None else item(x) for x in _as(list, value)]
            case t.MapType(_, value_type):
                item = self._converter(value_type)
                return lambda value: [
                    (_map_key(key), x if x is None else item(x))
                    for key, x in _as(dict, value).items()
                ]
            case t.StringType():
                return self._string
            case t.VariantType() | t.CalendarIntervalType():
                raise Unsupported(f"reading {data_type.sql} from JSON")
        return _atomic(data_type)

    def _struct(self, struct: t.StructType) -> Convert:
        fields = [(field.name, self._converter(field.type)) for field in struct.fields]

        def convert(value: Any) -> tuple[Any, ...]:
            get, row = _as(dict, value).get, []
            for name, converter in fields:
                try:
                    row.append(None if (member := get(name)) is None else converter(member))
                except (ValueError, ArithmeticError):
                    self._is_bad = True
                    row.append(None)
            return tuple(row)

        return convert

    def _string(self, value: Any) -> str:
        if type(value) is str:
            return sound(value)
        if self._in_file and isinstance(value, Real):
            return str(value)
        if self._in_file and isinstance(value, dict | list):
            if not isinstance(value, Object | Array):
                raise _NeedsSources
            return value.source
        return compact(value)


def _map_key(key: str) -> str:
    if isinstance(key, RepeatedKey):
        raise Unsupported(f"a map from a JSON object that has the key '{sound(key)}' twice")
    return sound(key)


def _as(kind: type, value: Any) -> Any:
    if not isinstance(value, kind):
        raise ValueError(value)
    return value


def _atomic(data_type: t.DataType) -> Convert:
    by_kind: dict[type, Convert] = {}
    match data_type:
        case t.BooleanType():
            by_kind = {bool: bool}
        case t.ByteType():  # Jackson also takes an unsigned one
            by_kind = {int: lambda n: _as(int, (n + 128) % 256 - 128 if -128 <= n < 256 else None)}
        case t.IntegralType():
            low, high = limits(data_type)
            by_kind = {int: lambda number: _as(int, number if low <= number <= high else None)}
        case t.FloatType() | t.DoubleType():
            by_kind = {int: float, Real: float, str: lambda word: float(NON_NUMBERS.get(word, ""))}
        case t.DecimalType():

            def fitted(value: object) -> Any:
                number = big_decimal(str(value))
                return _as(Decimal, number is not None and decimals.fit(number, data_type))

            by_kind = dict.fromkeys((int, Real, str), fitted)
        case t.BinaryType():
            by_kind = {str: lambda text: binascii.a2b_base64(text, strict_mode=True)}
        case t.TimestampType():
            by_kind = {str: sound, int: lambda seconds: f"{SECONDS}{seconds}"}
        case _ if is_held_as_text(data_type):
            by_kind = {str: sound}
    return lambda value: by_kind.get(type(value), _refuse)(value)


def _refuse(value: Any) -> Any:
    raise ValueError(value)
