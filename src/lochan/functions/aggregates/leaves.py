"""What the aggregate entries share."""

from collections.abc import Callable

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.functions.invocation import Expected, Invocation
from lochan.functions.registry import Builder, Display, as_call, function
from lochan.plan.typed import AggregateCall, Expression, Frame, FrameBound, SortKey, WindowCall

WHOLE = Frame("rows", FrameBound("preceding"), FrameBound("following"))
INTERVALS = (t.YearMonthIntervalType, t.DayTimeIntervalType)
NUMBER_OR_INTERVAL: Expected = (t.NumericType, *INTERVALS)


def aggregate(
    *names: str, display: Display = as_call, ignore_nulls: bool = False, within_group: bool = False
) -> Callable[[Builder], Builder]:
    return function(
        *names,
        kind="aggregate",
        display=display,
        ignore_nulls=ignore_nulls,
        within_group=within_group,
    )


def leaf(data_type: t.DataType, name: str, *arguments: Expression) -> AggregateCall:
    """A DuckDB aggregate that is NULL over no rows."""
    return AggregateCall(data_type, True, name, arguments)


def count_of(value: Expression) -> AggregateCall:
    return AggregateCall(t.LONG, False, "count", (value,))


def open_window(call: Invocation) -> WindowCall | None:
    """The call's window, if it has one whose frames all share their first row or their last."""
    window = call.over and call.over(leaf(t.LONG, "count"))
    if not isinstance(window, WindowCall):
        return None
    frame = window.frame or WHOLE
    return window if frame.start == WHOLE.start or frame.end == WHOLE.end else None


def only_key(call: Invocation) -> SortKey:
    """The ordering of a function that takes its values from WITHIN GROUP."""
    if call.distinct:
        subclass, reason = "DISTINCT_UNSUPPORTED", "does not take DISTINCT"
    elif not call.within_group:
        subclass, reason = "WITHIN_GROUP_MISSING", "needs WITHIN GROUP"
    elif len(call.within_group) > 1:
        subclass, reason = "WRONG_NUM_ORDERINGS", "takes one ordering in WITHIN GROUP"
    else:
        return call.within_group[0]
    raise AnalysisError(f"INVALID_WITHIN_GROUP_EXPRESSION.{subclass}", f"`{call.name}` {reason}.")
