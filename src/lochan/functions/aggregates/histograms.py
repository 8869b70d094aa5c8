"""`histogram_numeric`: Ben-Haim and Tom-Tov's streaming histogram, as Spark builds it."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import Unsupported
from lochan.functions.aggregates.leaves import INTERVALS, aggregate, leaf
from lochan.functions.casts.cast import cast
from lochan.functions.casts.nested import get_field, over
from lochan.functions.invocation import Invocation
from lochan.plan.build import is_not_null, native
from lochan.plan.dialect import fail, struct_pack
from lochan.plan.typed import ArrowFunction, Expression, literal

_TEMPORAL = (t.DateType, t.TimestampType, t.TimestampNTZType, *INTERVALS)
_VALUES = t.ArrayType(t.DOUBLE)


def _bin(centre: t.DataType) -> t.StructType:
    return t.StructType((t.StructField("x", centre), t.StructField("y", t.DOUBLE)))


def _bins(values: list[float], most: int) -> list[tuple[float, float]]:
    xs: list[float] = []
    ys: list[float] = []
    draws = _java_doubles(31183)
    for value in values:
        at = bisect_left(xs, value)
        if at < len(xs) and xs[at] == value:
            ys[at] += 1
            continue
        xs.insert(at, value)
        ys.insert(at, 1.0)
        if len(xs) <= most:
            continue
        # The two closest merge. A seeded draw settles ties.
        least, at, ties = xs[1] - xs[0], 0, 1
        for index in range(1, most):
            gap = xs[index + 1] - xs[index]
            if gap < least:
                least, at, ties = gap, index, 1
            elif gap == least:
                ties += 1
                at = index if next(draws) <= 1 / ties else at
        x, y = xs.pop(at + 1), ys.pop(at + 1)
        total = ys[at] + y
        xs[at], ys[at] = xs[at] * (ys[at] / total) + x / total * y, total
    return list(zip(xs, ys, strict=True))


def _java_doubles(seed: int) -> Iterator[float]:
    """What java.util.Random's `nextDouble` gives."""
    factor, mask = 0x5DEECE66D, 2**48 - 1
    state = (seed ^ factor) & mask
    while True:
        high = (state * factor + 11) & mask
        state = (high * factor + 11) & mask
        yield ((high >> 22 << 27) + (state >> 21)) / 2**53


def _histograms(groups: Any, sizes: Any) -> Any:
    import pyarrow as pa

    from lochan.core.arrow_types import to_arrow

    pairs = zip(groups.to_pylist(), sizes.to_pylist(), strict=True)
    found = [_bins(values, most) if values else None for values, most in pairs]
    return pa.array(found, to_arrow(_HISTOGRAMS.result))


_HISTOGRAMS = ArrowFunction(
    "lochan_histogram", _histograms, (_VALUES, t.INT), t.ArrayType(_bin(t.DOUBLE))
)


@aggregate("histogram_numeric")
def _histogram(call: Invocation) -> Expression:
    if isinstance(kind := call.count(2, 2)[0].type, _TEMPORAL):
        raise Unsupported(f"`{call.name}` of {kind.sql}")
    value, size = call.expect(t.NumericType, t.INT)
    if (most := call.constant(size)) is None:
        raise call.mismatch("UNEXPECTED_NULL", "the number of bins must not be NULL")
    if most < 2:
        raise call.mismatch("VALUE_OUT_OF_RANGE", "there must be at least 2 bins")
    refusal = fail("UNSUPPORTED_FEATURE", "'Lochan does not support a histogram of ', $0, '.'")
    finite = f"CASE WHEN NOT isfinite($0) THEN {refusal} ELSE $0 END"
    number = native(t.DOUBLE, finite, cast(value, t.DOUBLE, call.context))
    values = replace(leaf(_VALUES, "list", number), filter=is_not_null(value))
    bins = call.computed(_HISTOGRAMS, values, literal(most, t.INT))
    result = _bin(value.type)

    def restored(one: Expression) -> Expression:
        centre = cast(get_field(one, 0), value.type, call.context)
        return native(result, struct_pack(result, ["$0", "$1"]), centre, get_field(one, 1))

    each = over(_bin(t.DOUBLE), False, restored)
    return call.result(t.ArrayType(result), "list_transform($0, $1)", bins, each, nullable=True)
