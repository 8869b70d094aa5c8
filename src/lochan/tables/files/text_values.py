"""Values from the texts of large CSV and JSON files.

Arrow converts a column where it is sure to agree with Spark, and a query does the others.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow
from lochan.engine.engine import Engine
from lochan.functions.text_options import PATTERNS, TextOptions
from lochan.functions.zones import from_local, zone_rule
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, new_column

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


def typed(
    engine: Engine,
    texts: Sequence[pa.Array],
    types: Sequence[t.DataType],
    options: TextOptions,
    exactly: Callable[[Expression, t.DataType], Expression],
) -> list[pa.Array]:
    """Columns of one type share a query, so that a wide file needs no more of them."""
    zone, values = options.context.settings.time_zone, []
    unfinished: dict[tuple[t.DataType, t.DataType], list[int]] = defaultdict(list)
    for index, (text, data_type) in enumerate(zip(texts, types, strict=True)):
        value = converted(text, data_type, options)
        if value is None:
            unfinished[t.STRING, data_type].append(index)
        elif value.type != to_arrow(data_type):
            if zone_rule(zone) == 0:
                value = value.view(to_arrow(data_type))
            else:
                unfinished[t.TIMESTAMP_NTZ, data_type].append(index)
        values.append(text if value is None else value)

    def finished(data_type: t.DataType, held: Column) -> Expression:
        return exactly(held, data_type) if held.type == t.STRING else from_local(held, zone)

    for (held, data_type), indexes in unfinished.items():
        given, rows = pa.concat_arrays([values[index] for index in indexes]), len(texts[0])
        found = computed(engine, given, held, partial(finished, data_type))
        for number, index in enumerate(indexes):
            values[index] = found.slice(number * rows, rows)
    return values


def with_faults(
    is_bad: pa.Array, texts: Sequence[pa.Array], values: Sequence[pa.Array]
) -> pa.Array:
    """Also true where a text gave no value."""
    faults = (
        pc.and_(value.is_null(), text.is_valid())
        for text, value in zip(texts, values, strict=True)
        if value.null_count > text.null_count and value.type != pa.null()
    )
    return reduce(pc.or_, faults, is_bad)


def computed(
    engine: Engine, given: pa.Array, data_type: t.DataType, make: Callable[[Column], Expression]
) -> pa.Array:
    column = new_column("given", data_type)
    rows = op.ArrowScan((column,), pa.table([given], [""]))
    return engine.collect(op.project(rows, [("made", make(column))]))[0].combine_chunks()


def converted(texts: pa.Array, data_type: t.DataType, options: TextOptions) -> pa.Array | None:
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
                return _cast(texts, data_type) if length_range(texts)[0] > 1 else None
        return _times(texts, data_type, options) if data_type in PATTERNS else None
    except pa.ArrowInvalid:
        return None


def _cast(texts: pa.Array, data_type: t.DataType) -> pa.Array:
    """Arrow is slow to give up on a column, so it first tries a few."""
    texts[:8].cast(to_arrow(data_type))
    return texts.cast(to_arrow(data_type))


def length_range(texts: pa.Array) -> tuple[int, int]:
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
    fits = length_range(texts)[1] + decimal.scale <= _MOST_DIGITS
    return _cast(texts, decimal) if is_plain and fits else None


def _times(texts: pa.Array, data_type: t.DataType, options: TextOptions) -> pa.Array | None:
    if (pattern := options.given.get(PATTERNS[data_type][0])) is not None:
        length, letter = _ISO.get((data_type, pattern), (0, ""))
        if length_range(texts) != (length, length):
            return None
        if letter and pc.match_substring(texts, letter).false_count:
            return None
    if data_type != t.TIMESTAMP:
        return _cast(texts, data_type)
    with suppress(pa.ArrowInvalid):
        return _cast(texts, t.TIMESTAMP_NTZ)
    values = _cast(texts, t.TIMESTAMP)
    return None if pattern or pc.match_substring_regex(texts, _ZONED).false_count else values
