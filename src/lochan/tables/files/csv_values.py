"""Arrow converts a column of CSV texts, where it is sure to agree with Spark."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow
from lochan.functions.csv.options import CsvOptions
from lochan.functions.text_options import PATTERNS

_MOST_DIGITS = 38  # Arrow's decimals wrap around past these
_DOUBLE_DIGITS = 15  # which a double tells apart, with room for a rounding
_ZONED = r":\d\d:\d\d(\.\d+)?(Z|[+-](0\d|1[0-7]):[0-5]\d)$"
_RENAMED = ("nanValue", "positiveInf", "negativeInf")
# The patterns that Arrow reads too, if each text is as long as this and has this after its date.
_ISO: dict[tuple[t.DataType, str], tuple[int, str]] = {
    (t.DATE, "yyyy-MM-dd"): (10, ""),
    **{
        (kind, f"yyyy-MM-dd{letter}HH:mm:ss{part}"): (19 + len(part), letter.strip("'"))
        for kind in (t.TIMESTAMP, t.TIMESTAMP_NTZ)
        for letter in (" ", "'T'")
        for part in ("", ".SSS", ".SSSSSS")
    },
}


def converted(texts: pa.Array, data_type: t.DataType, options: CsvOptions) -> pa.Array | None:
    """None unless all are of the type. A TIMESTAMP that names no zone is given without one."""
    if data_type == t.STRING:
        return texts
    if texts.null_count == len(texts) or data_type == t.NULL:
        return pa.nulls(len(texts), to_arrow(data_type))
    try:
        match data_type:
            case t.IntegralType():  # Arrow takes hexadecimal too
                data = texts.buffers()[2].to_pybytes()
                return None if b"x" in data or b"X" in data else _cast(texts, data_type)
            case t.FloatType() | t.DoubleType():
                if any(key in options.given for key in _RENAMED):
                    return None
                values = _cast(texts, data_type)  # Arrow has other words for what is not finite
                return None if pc.is_finite(values).false_count else values
            case t.DecimalType():
                return _short_decimals(texts, data_type) or _decimals(texts, data_type)
            case t.BooleanType():  # Arrow takes 0 and 1 too
                return _cast(texts, data_type) if _lengths(texts)[0] > 1 else None
        return _times(texts, data_type, options) if data_type in PATTERNS else None
    except pa.ArrowInvalid:
        return None


def witnesses(texts: pa.Array, options: CsvOptions) -> pa.Array:
    """A few texts from which inference learns all that it would from these."""
    if texts.null_count == len(texts):
        return texts[:0]
    if numbers := converted(texts, t.LONG, options):
        return pa.array([str(end.as_py()) for end in pc.min_max(numbers).values()])
    # Without a point, they could all be whole numbers, for which there are decimals.
    if converted(texts, t.DOUBLE, options) and pc.match_substring(texts, ".").true_count:
        return pa.array(["0.5"])
    has_patterns = any(key in options.given for key in ("dateFormat", "timestampFormat"))
    kinds = [t.BOOLEAN] if has_patterns else [t.BOOLEAN, t.TIMESTAMP]
    if any(converted(texts, kind, options) for kind in kinds):
        lengths = pc.binary_length(texts)  # which tell dates from timestamps
        return texts.take([pc.index(lengths, end).as_py() for end in _lengths(texts)])
    return texts.unique()


def _cast(texts: pa.Array, data_type: t.DataType) -> pa.Array:
    """Arrow is slow to give up on a column, so it first tries a few."""
    texts[:8].cast(to_arrow(data_type))
    return texts.cast(to_arrow(data_type))


def _lengths(texts: pa.Array) -> tuple[int, int]:
    found = pc.min_max(pc.binary_length(texts)).as_py()
    return found["min"], found["max"]


def _short_decimals(texts: pa.Array, decimal: t.DecimalType) -> pa.Array | None:
    """Doubles parse twice as fast. A text that gives the same double as a short decimal does is
    so near to that decimal that it rounds to it.
    """
    if decimal.scale >= _DOUBLE_DIGITS:
        return None
    doubles, unit = _cast(texts, t.DOUBLE), 10.0**decimal.scale
    values = (doubles.fill_null(0) if doubles.null_count else doubles).to_numpy()
    if not np.abs(values).max() < 10.0 ** (min(decimal.precision, _DOUBLE_DIGITS) - decimal.scale):
        return None
    unscaled = np.rint(values * unit)
    if not np.array_equal(unscaled / unit, values):
        return None
    words = np.empty((len(values), 2), np.int64)
    words[:, 0] = unscaled
    words[:, 1] = words[:, 0] >> 63
    buffers = [doubles.buffers()[0], pa.py_buffer(words)]
    return pa.Array.from_buffers(to_arrow(decimal), len(values), buffers, doubles.null_count)


def _decimals(texts: pa.Array, decimal: t.DecimalType) -> pa.Array | None:
    """Only digits, signs and points: beyond those, Arrow's grammar is not Java's."""
    is_plain = not texts.buffers()[2].to_pybytes().translate(None, b"-.0123456789")
    fits = _lengths(texts)[1] + decimal.scale <= _MOST_DIGITS
    return _cast(texts, decimal) if is_plain and fits else None


def _times(texts: pa.Array, data_type: t.DataType, options: CsvOptions) -> pa.Array | None:
    if (pattern := options.given.get(PATTERNS[data_type][0])) is not None:
        length, letter = _ISO.get((data_type, pattern), (0, ""))
        if _lengths(texts) != (length, length):
            return None
        if letter and pc.match_substring(texts, letter).false_count:
            return None
    if data_type != t.TIMESTAMP:
        return _cast(texts, data_type)
    with suppress(pa.ArrowInvalid):
        return _cast(texts, t.TIMESTAMP_NTZ)
    values = _cast(texts, t.TIMESTAMP)
    return None if pattern or pc.match_substring_regex(texts, _ZONED).false_count else values
