"""The type that holds some JSON values."""

from functools import reduce
from typing import Any

import pyarrow as pa

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow
from lochan.core.errors import ExecutionError, Unsupported
from lochan.functions.casts.grammars import parse_timestamp
from lochan.functions.json.records import read_strictly
from lochan.functions.json.syntax import NON_NUMBERS, Real, RepeatedKey, Syntax, big_decimal, sound
from lochan.functions.text_options import MALFORMED, TextOptions

_FEWEST = 256  # texts that are worth a try with Arrow's parser


class Inference:
    """Works on shapes, which are quick to widen: a dict for a struct, a list of one for an
    array, and otherwise the type.
    """

    def __init__(self, options: TextOptions) -> None:
        given = options.given
        self._options = options
        self._syntax = Syntax.of(given)
        self._as_strings = given.boolean("primitivesAsString")
        self._prefers_decimal = given.boolean("prefersDecimal")
        self._drops_nulls = given.boolean("dropFieldIfAllNull")
        self._infers_time = given.boolean("inferTimestamp")
        if self._infers_time and "timestampFormat" in given:
            raise Unsupported("inferTimestamp with a timestampFormat", "Give the schema.")
        self._records: dict[str, Any] = {}

    def of_value(self, text: str) -> t.DataType:
        if self._syntax.is_blank(text):
            return t.STRING
        try:
            value = self._syntax.parse(text)
        except ValueError:
            raise ExecutionError(MALFORMED, f"This is not JSON: {text[:500]}") from None
        found = self._canonical(self._widened(t.NULL, value))
        if isinstance(value, list):
            return found or t.ArrayType(t.StructType())
        return found or (t.StructType() if isinstance(value, dict) else t.STRING)

    def add_records(self, texts: pa.Array) -> None:
        if len(texts) > _FEWEST:
            if not self._fit_already(texts):
                # What was learnt from the first part will often do for all of the rest.
                cut = max(len(texts) // 4, _FEWEST)
                self.add_records(texts[:cut])
                self.add_records(texts[cut:])
            return
        for text in texts.to_pylist():
            if not self._syntax.is_blank(text):
                self._add_record(text)

    def schema(self) -> t.StructType:
        found = self._canonical(self._records)
        return found if isinstance(found, t.StructType) else t.StructType()

    def _fit_already(self, texts: pa.Array) -> bool:
        if self._prefers_decimal or not self._records or not self._syntax.non_numbers:
            return False
        return read_strictly(texts, _strict_type(self._records), "error") is not None

    def _add_record(self, text: str) -> None:
        try:
            value = self._syntax.parse(text)
        except ValueError:
            value = False
        for record in value if isinstance(value, list) else [value]:
            if isinstance(record, dict):
                self._widened(self._records, record)
            elif record is None:
                continue
            elif self._options.mode == "FAILFAST":
                raise ExecutionError(MALFORMED, f"This record is no JSON object: {text[:500]}")
            elif self._options.mode == "PERMISSIVE":
                self._records[self._options.corrupt_column] = t.STRING

    def _widened(self, shape: Any, value: Any) -> Any:
        if value is None or shape is t.STRING:
            return shape
        if isinstance(value, dict):
            shape = {} if shape is t.NULL else shape
            if not isinstance(shape, dict):
                return t.STRING
            for name, member in value.items():
                if isinstance(name, RepeatedKey):  # Spark would give two fields of one name
                    raise Unsupported(f"a schema for JSON that has the key '{sound(name)}' twice")
                shape[name] = self._widened(shape.get(name, t.NULL), member)
            return shape
        if isinstance(value, list):
            shape = [t.NULL] if shape is t.NULL else shape
            return [reduce(self._widened, value, shape[0])] if isinstance(shape, list) else t.STRING
        found = self._atomic(value)
        return found if shape is t.NULL or shape is found else _common(shape, found)

    def _atomic(self, value: Any) -> t.DataType:
        if type(value) is str:
            if not value:
                return t.NULL
            if self._prefers_decimal and (exact := _decimal(value)):
                return exact
            is_time = self._infers_time and parse_timestamp(value, "UTC") is not None
            return t.TIMESTAMP if is_time else t.STRING
        if self._as_strings:
            return t.STRING
        if isinstance(value, bool):
            return t.BOOLEAN
        if isinstance(value, Real):
            is_exact = self._prefers_decimal and value not in NON_NUMBERS
            return (is_exact and _decimal(value)) or t.DOUBLE
        return t.LONG if -(2**63) <= value < 2**63 else _decimal(str(value)) or t.DOUBLE

    def _canonical(self, shape: Any) -> t.DataType | None:
        """None for what is left out, such as a struct with no fields."""
        if isinstance(shape, dict):
            names = sorted(shape, key=lambda name: name.encode("utf-16-be", "surrogatepass"))
            types = ((name, self._canonical(shape[name])) for name in names)
            fields = tuple(t.StructField(sound(name), found) for name, found in types if found)
            return t.StructType(fields) if fields else None
        if isinstance(shape, list):
            element = self._canonical(shape[0])
            return element and t.ArrayType(element)
        if shape is t.NULL:
            return None if self._drops_nulls else t.STRING
        assert isinstance(shape, t.DataType)
        return shape


def _decimal(text: str) -> t.DecimalType | None:
    if (number := big_decimal(text)) is None:
        return None
    _, digits, exponent = number.as_tuple()
    scale = -int(exponent)
    precision = max(len(digits), scale)
    return t.DecimalType(precision, scale) if scale >= 0 and precision <= t.MAX_PRECISION else None


def _common(one: Any, other: t.DataType) -> Any:
    if other is t.NULL:
        return one
    if not isinstance(one, t.NumericType) or not isinstance(other, t.NumericType):
        return t.STRING
    if t.DOUBLE in (one, other):
        return t.DOUBLE
    both = [d if isinstance(d, t.DecimalType) else t.DecimalType(20, 0) for d in (one, other)]
    scale = max(d.scale for d in both)
    precision = max(d.precision - d.scale for d in both) + scale
    return t.DecimalType(precision, scale) if precision <= t.MAX_PRECISION else t.DOUBLE


def _strict_type(shape: Any) -> pa.DataType:
    """One that Arrow's parser fills only with values that leave the shape as it is."""
    if isinstance(shape, dict):
        return pa.struct([(sound(name), _strict_type(member)) for name, member in shape.items()])
    if isinstance(shape, list):
        return pa.list_(_strict_type(shape[0]))
    return to_arrow(shape if shape in (t.STRING, t.LONG, t.DOUBLE, t.BOOLEAN) else t.NULL)
