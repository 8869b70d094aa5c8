"""Functions that exist only over a window."""

from collections.abc import Sequence

from msgspec.structs import replace

from lochan.core import types as t
from lochan.functions.aggregates.leaves import leaf
from lochan.functions.invocation import Invocation
from lochan.functions.registry import function, shown
from lochan.plan.typed import Expression, Literal, literal


def _rank_name(name: str, arguments: Sequence[str]) -> str:
    return f"{name.upper()}()"


@function("row_number", "cume_dist", kind="window")
@function("rank", "dense_rank", "percent_rank", kind="window", display=_rank_name)
def _ranking(call: Invocation) -> Expression:
    call.count(0, None if call.name.endswith("rank") else 0)  # the ranks ignore their arguments
    if call.name in ("cume_dist", "percent_rank"):
        return replace(leaf(t.DOUBLE, call.name), nullable=False)
    return call.result(t.INT, "$0::INTEGER", leaf(t.LONG, call.name), nullable=False)


@function("ntile", kind="window", display=shown("1"))
def _ntile(call: Invocation) -> Expression:
    buckets = _positive(call, 0) if call.count(0, 1) else literal(1, t.INT)
    return call.result(t.INT, "$0::INTEGER", leaf(t.LONG, "ntile", buckets), nullable=False)


@function("nth_value", kind="window", ignore_nulls=True)
def _nth_value(call: Invocation) -> Expression:
    value, _, *flag = call.count(2, 3)
    ignore_nulls = call.ignore_nulls or (flag and call.constant(call.coerce(2, t.BOOLEAN)))
    found = leaf(value.type, "nth_value", value, _positive(call, 1))
    return replace(found, ignore_nulls=bool(ignore_nulls))


@function("lag", "lead", kind="window", display=shown(None, "1", "NULL"), ignore_nulls=True)
def _offset(call: Invocation) -> Expression:
    value, *rest = call.count(1, 3)
    offset = call.constant(call.coerce(1, t.INT)) if rest else 1
    default = call.coerce(2, value.type) if rest[1:] else literal(None, value.type)
    return replace(
        leaf(value.type, call.name, value, literal(offset, t.INT), default),
        nullable=value.nullable or default.nullable,
        ignore_nulls=bool(call.ignore_nulls and offset),
    )


def _positive(call: Invocation, index: int) -> Literal:
    number = call.constant(call.coerce(index, t.INT))
    if not number or number < 0:
        raise call.mismatch("VALUE_OUT_OF_RANGE", f"argument {index + 1} must be positive")
    return literal(number, t.INT)
