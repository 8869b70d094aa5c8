"""Counting distinct values by HyperLogLog++, and by bitmaps."""

import math
from typing import Any

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported
from lochan.functions.aggregates.leaves import WHOLE, aggregate, leaf, open_window
from lochan.functions.invocation import Invocation
from lochan.functions.registry import first_only
from lochan.functions.scalars.hashes import hashed
from lochan.functions.scalars.integers import BITMAP_BITS
from lochan.plan.build import native
from lochan.plan.dialect import fail
from lochan.plan.typed import (
    ArrowFunction,
    Expression,
    Frame,
    FrameBound,
    SortKey,
    WindowCall,
    literal,
)

_MARKS = t.ArrayType(t.INT)
_PRECISIONS = range(4, 26)
_NO_BITS = f"bitstring('0', {BITMAP_BITS})"


def _estimates(used: Any, fall: Any, precisions: Any) -> Any:
    from lochan.functions.kernels.cardinality import estimates

    return estimates(used.to_numpy(), fall.to_numpy(), precisions[0].as_py())


_ESTIMATE = ArrowFunction("lochan_cardinality", _estimates, (t.LONG, t.DOUBLE, t.INT), t.LONG)


@aggregate("approx_count_distinct", display=first_only)
def _approx_count_distinct(call: Invocation) -> Expression:
    value, *rest = call.count(1, 2)
    deviation = call.constant(call.coerce(1, t.DOUBLE)) if rest else 0.05
    precision = math.ceil(2 * math.log2(1.106 / deviation)) if (deviation or 0) > 0 else 0
    if precision not in _PRECISIONS:
        message = f"The deviation for `{call.name}` must be from 0.0002 to 0.39."
        raise AnalysisError("FAILED_FUNCTION_CALL", message)
    if any(isinstance(n, t.MapType | t.VariantType) for n in t.nested_types(value.type)):
        raise Unsupported(f"`{call.name}` of {value.type.sql}")
    # The hash's first bits pick a register, and the zeros that follow them give a rank.
    rest_bits = 64 - precision
    register = f"(h >> {rest_bits}) & {2**precision - 1}"
    rank = f"{rest_bits} - floor(log2((h & {2**rest_bits - 1}) | 1))"
    template = f"invoke(lambda h: (({register}) * 64 + {rank})::INTEGER, $0)"
    mark = native(
        t.INT, f"CASE WHEN $1 IS NOT NULL THEN {template} END", hashed("xxhash64", value), value
    )
    window = open_window(call)
    totals = _running_totals(mark, window) if window else _totals(mark, call.over is None)
    template = f"{_ESTIMATE.name}(coalesce($0, 0)::BIGINT, coalesce($1, 0), {precision})"
    return call.result(t.LONG, template, *totals, nullable=False, uses=(_ESTIMATE,))


def _totals(mark: Expression, is_grouped: bool) -> tuple[Expression, Expression]:
    """What the estimate needs of each register's highest mark. A mark is `register * 64 + rank`."""
    marks = replace(leaf(_MARKS, "list", mark), distinct=is_grouped)  # slow over a window
    pairs = "invoke(lambda m: list_zip(m, m[2:]), list_sort($0))"
    highest = f"list_filter({pairs}, lambda p: p[1] >> 6 <> coalesce(p[2] >> 6, -1))"
    fall = f"list_sum(list_transform({highest}, lambda p: 1 - pow(0.5, p[1] & 63)))"
    return native(t.LONG, f"length({highest})", marks), native(t.DOUBLE, fall, marks)


def _running_totals(mark: Expression, window: WindowCall) -> tuple[Expression, Expression]:
    """The same, as sums of what each row adds, so that no frame needs a list of its own."""
    frame = window.frame or WHOLE
    number = replace(window, function=leaf(t.LONG, "row_number"), type=t.LONG, frame=None)
    earlier = WindowCall(
        t.INT,
        True,
        leaf(t.INT, "max", native(t.INT, "$0 & 63", mark)),
        (*window.partition_by, native(t.INT, "$0 >> 6", mark)),
        (SortKey(number, ascending=frame.start == WHOLE.start),),
        Frame("rows", WHOLE.start, FrameBound("preceding", literal(1, t.INT))),
    )
    if window.frame and frame.unit == "rows":  # rows that tie must come in one order for both
        window = replace(window, order_by=(SortKey(number),))
    is_first = native(t.LONG, "($0 IS NOT NULL AND $1 IS NULL)::BIGINT", mark, earlier)
    fall = "greatest(pow(0.5, coalesce($1, 0)) - pow(0.5, $0 & 63), 0)"
    used, total = (
        replace(window, function=leaf(part.type, "sum", part), type=part.type)
        for part in (is_first, native(t.DOUBLE, fall, mark, earlier))
    )
    return used, total


@aggregate("bitmap_construct_agg")
def _bitmap_construct(call: Invocation) -> Expression:
    error = fail("INVALID_BITMAP_POSITION", "'A bitmap has no bit ', $0, '.'")
    # DuckDB counts a byte's bits from the top, and Spark from the bottom.
    template = f"CASE WHEN $0 < 0 OR $0 >= {BITMAP_BITS} THEN {error} ELSE xor($0, 7) END"
    position = native(t.LONG, template, *call.expect(t.LONG))
    ends = (literal(end, t.LONG) for end in (0, BITMAP_BITS - 1))
    bits = leaf(t.BINARY, "bitstring_agg", position, *ends)
    return call.result(t.BINARY, f"coalesce($0, {_NO_BITS})::BLOB", bits, nullable=False)


@aggregate("bitmap_or_agg", "bitmap_and_agg")
def _bitmap_merge(call: Invocation) -> Expression:
    size, is_and = BITMAP_BITS // 8, call.name == "bitmap_and_agg"
    padded = rf"($0 || repeat('\x00'::BLOB, {size}))[:{size}]::BIT"
    bits = leaf(
        t.BINARY,
        "bit_and" if is_and else "bit_or",
        native(t.BINARY, padded, *call.expect(t.BINARY)),
    )
    template = f"coalesce($0, {'~' * is_and}{_NO_BITS})::BLOB"
    return call.result(t.BINARY, template, bits, nullable=False)
