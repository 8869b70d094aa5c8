"""Arrow values as unambiguous text, so that answers can be stored, read and compared.

NULL                      true               12
1.50 (decimal)            1.5D (double)      1.5F (float)
"text" (as in JSON)       x'00ff'            2020-01-31
2020-01-31T01:02:03Z      the same without Z for timestamp_ntz
P14M2DT3.5S (intervals; a year-month interval is a count of months)
[array, elements]         {key: value}       (struct, fields)
"""

import datetime
import json
from collections.abc import Callable
from typing import Any

import pyarrow as pa
from pyarrow import types

SEPARATOR = " | "
_MICROS = {"s": 10**6, "ms": 10**3, "us": 1}
_DAY = 86_400 * 10**6
# The Gregorian calendar repeats after 400 years.
_DAYS_PER_ERA = 146_097


def render_rows(table: pa.Table) -> list[str]:
    columns = [[text for chunk in c.chunks for text in render(chunk)] for c in table.columns]
    return [SEPARATOR.join(row) for row in zip(*columns, strict=True)]


def render(array: pa.Array) -> list[str]:
    kind = array.type
    if types.is_dictionary(kind):
        return render(array.dictionary_decode())
    if isinstance(kind, pa.BaseExtensionType):
        return render(array.storage)
    if types.is_nested(kind):
        texts = _structs(array) if types.is_struct(kind) else _collections(array)
        valid = array.is_valid().to_pylist()
        return [text if present else "NULL" for text, present in zip(texts, valid, strict=True)]
    values, spell = _scalars(array)
    return ["NULL" if value is None else spell(value) for value in values.to_pylist()]


def _structs(array: pa.StructArray) -> list[str]:
    fields = [render(field) for field in array.flatten()]
    return [f"({', '.join(field[row] for field in fields)})" for row in range(len(array))]


def _collections(array: pa.Array) -> list[str]:
    offsets = array.offsets.to_pylist()
    spans = [slice(offsets[row], offsets[row + 1]) for row in range(len(array))]
    if not types.is_map(array.type):
        elements = render(array.values)
        return [f"[{', '.join(elements[span])}]" for span in spans]
    keys, values = map(render, array.values.flatten())
    entries = [f"{key}: {value}" for key, value in zip(keys, values, strict=True)]
    return [f"{{{', '.join(entries[span])}}}" for span in spans]


def _scalars(array: pa.Array) -> tuple[pa.Array, Callable[[Any], str]]:
    """Times are read as integers, because Spark's range is wider than Python's."""
    kind = array.type
    if types.is_date32(kind):
        return array.view(pa.int32()), _date
    if types.is_timestamp(kind):
        zone = "Z" if kind.tz else ""
        return array.view(pa.int64()), lambda n: _timestamp(n * _MICROS[kind.unit]) + zone
    if types.is_duration(kind):
        return array.view(pa.int64()), lambda n: _interval(0, 0, n * _MICROS[kind.unit])
    if str(kind) == "month_interval":
        return array.view(pa.int32()), str  # Lochan gives these as a count of months
    if types.is_interval(kind):
        return array, lambda parts: _interval(parts.months, parts.days, parts.nanoseconds // 1000)
    if types.is_float32(kind):
        # Arrow prints the fewest digits that tell one float from the next.
        return array.cast(pa.string()), lambda text: _float(float(text), "F")
    if types.is_floating(kind):
        return array, lambda value: _float(value, "D")
    if types.is_decimal(kind):
        return array, lambda value: f"{value:f}"
    if types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind):
        return array.cast(pa.large_binary()), _string
    if types.is_boolean(kind):
        return array, json.dumps
    return array, lambda value: f"x'{value.hex()}'" if isinstance(value, bytes) else str(value)


def _string(data: bytes) -> str:
    return quote(data.decode(errors="surrogateescape"))


def quote(text: str) -> str:
    """A JSON string in which only what cannot be seen is escaped."""
    quoted = json.dumps(text, ensure_ascii=False)
    if quoted.isprintable():
        return quoted
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in quoted)


def _float(value: float, suffix: str) -> str:
    """The suffix tells floats, which compare with a tolerance, from decimals, which do not."""
    text = repr(value)
    return {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}.get(text, text + suffix)


def _date(days: int) -> str:
    eras, rest = divmod(days, _DAYS_PER_ERA)
    date = datetime.date(1970, 1, 1) + datetime.timedelta(rest)
    return f"{date.year + 400 * eras:04}-{date:%m-%d}"


def _timestamp(micros: int) -> str:
    days, rest = divmod(micros, _DAY)
    time = (datetime.datetime.min + datetime.timedelta(microseconds=rest)).time()
    return f"{_date(days)}T{time}"


def _interval(months: int, days: int, micros: int) -> str:
    seconds = f"{'-' * (micros < 0)}{abs(micros) // 10**6}.{abs(micros) % 10**6:06}"
    seconds = seconds.rstrip("0").rstrip(".")
    parts = [(months, f"{months}M"), (days, f"{days}D"), (micros, f"T{seconds}S")]
    return "P" + ("".join(text for amount, text in parts if amount) or "0D")
