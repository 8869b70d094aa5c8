"""Window functions: their frames, and the operators that compute them."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from lochan.analysis import calls, expressions
from lochan.analysis.checks import contains, sort_key
from lochan.analysis.naming import Item, listed, order_text
from lochan.analysis.scopes import Scope
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.functions import registry
from lochan.functions.casts.cast import cast
from lochan.functions.context import Context
from lochan.functions.operators.ordering import is_orderable
from lochan.functions.zones import MICROS_PER_DAY
from lochan.plan import build, typed
from lochan.plan import expressions as ex
from lochan.plan import operators as op

_RUNNING = "BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW"
_WHOLE = "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"
_SIDES: tuple[Literal["preceding"], Literal["following"]] = ("preceding", "following")


def resolve_over(over: ex.Over, scope: Scope) -> Item:
    call, window = over.function, over.window
    if not isinstance(call, ex.FunctionCall):
        message = "OVER must follow a window function or an aggregate function."
        raise AnalysisError("UNSUPPORTED_EXPR_FOR_WINDOW", message)
    partition = expressions.expand_all(window.partition_by, scope)
    for item in partition:
        if not is_orderable(item.expression.type):
            message = f"Cannot partition by a value of the type {item.expression.type.sql}."
            raise AnalysisError("EXPRESSION_TYPE_IS_NOT_ORDERABLE", message)
    order = [expressions.operand(key.child, scope) for key in window.order_by]
    keys = [
        sort_key(item.expression, key.ascending, key.nulls_first)
        for item, key in zip(order, window.order_by, strict=True)
    ]
    entry = registry.lookup(call.name)
    positional = entry is not None and entry.kind == "window"
    if positional and not keys:
        message = f"The window function {quoted(call.name)} needs an ORDER BY in its window."
        raise AnalysisError("_LEGACY_ERROR_TEMP_1037", message)
    frame, sort_keys, frame_text = None, keys, None
    if window.frame is not None:
        frame, sort_keys, frame_text = _frame(window.frame, keys, scope)
        if positional and call.name != "nth_value":
            if frame_text != _default_frame(call, keys, scope):
                message = f"The window function {quoted(call.name)} takes no frame of its own."
                raise AnalysisError("_LEGACY_ERROR_TEMP_1036", message)
            frame = None

    def windowed(leaf: typed.AggregateCall) -> typed.Expression:
        by = tuple(item.expression for item in partition)
        return typed.WindowCall(leaf.type, leaf.nullable, leaf, by, tuple(sort_keys), frame)

    function = calls.resolve_call(call, scope, windowed)

    def text() -> str:
        clauses = [f"PARTITION BY {listed(partition)}"] if partition else []
        if keys:
            clauses.append(f"ORDER BY {', '.join(map(order_text, order, keys))}")
        clauses.append(frame_text or _default_frame(call, keys, scope))
        return f"{function.text()} OVER ({' '.join(clauses)})"

    return Item(function.expression, text)


def compute_windows(
    plan: op.Operator, values: Sequence[typed.Expression]
) -> tuple[op.Operator, list[typed.Expression]]:
    """Computes the windows over `plan`, and gives `values` with columns in their place."""
    columns: dict[typed.WindowCall, typed.Column] = {}

    def innermost(node: typed.Expression) -> typed.Expression | None:
        if not isinstance(node, typed.WindowCall):
            return None
        if any(contains(child, typed.WindowCall) for child in node.children):
            return None
        return columns.setdefault(node, typed.new_column("window", node.type, node.nullable))

    replaced = [typed.transform(value, innermost) for value in values]
    if not columns:
        return plan, replaced
    # DuckDB takes no key that can raise an error, so the keys are computed first.
    keys: dict[typed.Expression, typed.Column] = {}

    def as_column(key: typed.Expression) -> typed.Expression:
        if isinstance(key, typed.Column | typed.Literal):
            return key
        return keys.setdefault(key, typed.new_column("key", key.type, key.nullable))

    functions = tuple(
        replace(
            call,
            partition_by=tuple(map(as_column, call.partition_by)),
            order_by=tuple(replace(k, expression=as_column(k.expression)) for k in call.order_by),
        )
        for call in columns
    )
    if keys:
        plan = op.Project((*plan.output, *keys.values()), plan, (*plan.output, *keys))
    return compute_windows(op.Window((*plan.output, *columns.values()), plan, functions), replaced)


def _default_frame(call: ex.FunctionCall, keys: Sequence[typed.SortKey], scope: Scope) -> str:
    if call.name in ("lag", "lead"):
        offset = 1
        if len(call.arguments) > 1:
            offset = scope.resolver.context.evaluate(
                expressions.operand(call.arguments[1], scope).expression
            )
        bound = f"{-offset if call.name == 'lag' else offset} FOLLOWING"
        return f"ROWS BETWEEN {bound} AND {bound}"
    if call.name in ("row_number", "rank", "dense_rank", "percent_rank", "ntile"):
        return f"ROWS {_RUNNING}"
    return f"RANGE {_RUNNING}" if keys else _WHOLE


def _frame(
    frame: ex.Frame, keys: list[typed.SortKey], scope: Scope
) -> tuple[typed.Frame, list[typed.SortKey], str]:
    """The frame, the order that its offsets apply to, and its text."""
    context = scope.resolver.context
    ends = (frame.start, frame.end)
    offsets = [
        None if end.offset is None else expressions.operand(end.offset, scope) for end in ends
    ]
    unbounded = [end.side != "current" and end.offset is None for end in ends]
    if frame.unit == "range" and not all(unbounded) and not keys:
        raise _mismatch("RANGE_FRAME_WITHOUT_ORDER", "A RANGE frame needs an ORDER BY.")
    if frame.unit == "range" and any(offsets) and len(keys) > 1:
        raise _mismatch("RANGE_FRAME_MULTI_ORDER", "A RANGE frame with offsets needs one sort key.")
    if (unbounded[0] and frame.start.side == "following") or (
        unbounded[1] and frame.end.side == "preceding"
    ):
        raise _mismatch("SPECIFIED_WINDOW_FRAME_INVALID_BOUND", "The frame ends before it starts.")

    bounds, texts, positions = [], [], []
    for end, item in zip(ends, offsets, strict=True):
        if item is None:
            bounds.append(typed.FrameBound(end.side))
            texts.append(
                "CURRENT ROW" if end.side == "current" else f"UNBOUNDED {end.side.upper()}"
            )
            continue
        if not typed.is_foldable(item.expression):
            raise _mismatch(
                "SPECIFIED_WINDOW_FRAME_WITHOUT_FOLDABLE", "An offset must be constant."
            )
        offset = _offset(item.expression, keys[0] if frame.unit == "range" else None, context)
        side, value = end.side, offset.value
        if not isinstance(value, tuple):
            positions.append(-value if side == "preceding" else value)
            side = _SIDES[positions[-1] >= 0]  # DuckDB takes no negative offset
            offset = typed.literal(abs(value), offset.type)
        bounds.append(typed.FrameBound(side, offset))
        key = keys[0].expression.type if frame.unit == "range" else None
        # Spark holds PRECEDING as a negation, and no longer knows it under a cast.
        is_cast = isinstance(key, t.NumericType) and item.expression.type != key
        hidden = is_cast and end.side == "preceding"
        texts.append(
            f"(- {item.text()}) FOLLOWING" if hidden else f"{item.text()} {end.side.upper()}"
        )
    if len(positions) == 2 and positions[0] > positions[1]:
        raise _mismatch(
            "SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON", "The frame ends before it starts."
        )
    for index in (0, 1):
        side = _SIDES[index]
        # DuckDB refuses `1 FOLLOWING AND CURRENT ROW`, and takes it with `0 FOLLOWING`.
        other = bounds[1 - index]
        if bounds[index].side == "current" and other.side == side and other.offset:
            bounds[index] = typed.FrameBound(side, typed.literal(0, other.offset.type))
    if frame.unit == "range" and any(offsets):
        keys, bounds = _in_engine_units(keys[0], bounds, context)
    text = f"{frame.unit.upper()} BETWEEN {texts[0]} AND {texts[1]}"
    return typed.Frame(frame.unit, *bounds), keys, text


def _offset(offset: typed.Expression, key: typed.SortKey | None, context: Context) -> typed.Literal:
    """`key` is the order of a RANGE frame."""
    given = offset.type
    if key is None:
        if not isinstance(given, t.IntegralType):
            message = f"A ROWS offset must be an INT, and is {given.sql}."
            raise _mismatch("SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", message)
    elif isinstance(ordered := key.expression.type, t.NumericType) and isinstance(
        given, t.NumericType | t.StringType
    ):
        offset = cast(offset, ordered, context)
    elif not isinstance(given, _OFFSET_TYPES.get(type(ordered), ())):
        message = f"A RANGE frame over {ordered.sql} cannot have an offset of {given.sql}."
        subclass = (
            "SPECIFIED_WINDOW_FRAME_UNACCEPTED" if ordered == t.STRING else "RANGE_FRAME_INVALID"
        )
        raise _mismatch(f"{subclass}_TYPE", message)
    value = context.evaluate(offset)
    if value is None:
        raise _mismatch("SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", "An offset cannot be NULL.")
    return typed.literal(value, offset.type)


_INTERVALS = (t.YearMonthIntervalType, t.DayTimeIntervalType, t.CalendarIntervalType)
_OFFSET_TYPES: dict[type, tuple[type, ...]] = {
    t.DateType: (t.IntegralType, t.YearMonthIntervalType, t.DayTimeIntervalType),
    t.TimestampType: _INTERVALS,
    t.TimestampNTZType: _INTERVALS,
    t.YearMonthIntervalType: (t.YearMonthIntervalType,),
    t.DayTimeIntervalType: (t.DayTimeIntervalType,),
}


def _in_engine_units(
    key: typed.SortKey, bounds: Sequence[typed.FrameBound], context: Context
) -> tuple[list[typed.SortKey], list[typed.FrameBound]]:
    """DuckDB adds its own INTERVAL to a time, and needs room to add to a number."""
    value = key.expression
    dated = value.type in (t.DATE, t.TIMESTAMP, t.TIMESTAMP_NTZ)
    offsets = [bound.offset for bound in bounds if isinstance(bound.offset, typed.Literal)]
    if value.type == t.TIMESTAMP and any(map(_has_days, offsets)):
        value = cast(value, t.TIMESTAMP_NTZ, context)  # a day is one of the session's zone
    elif isinstance(value.type, t.IntegralType):
        value = cast(value, t.LONG, context)

    def converted(bound: typed.FrameBound) -> typed.FrameBound:
        offset = bound.offset
        if offset is None or not dated or offset.type == t.CALENDAR_INTERVAL:
            return bound
        units = {t.YearMonthIntervalType: "months", t.DayTimeIntervalType: "microseconds"}
        template = f"to_{units.get(type(offset.type), 'days')}($0)"
        return typed.FrameBound(bound.side, build.native(t.CALENDAR_INTERVAL, template, offset))

    return [typed.SortKey(value, key.ascending, key.nulls_first)], list(map(converted, bounds))


def _has_days(offset: typed.Literal) -> bool:
    return not isinstance(offset.type, t.DayTimeIntervalType) or offset.value >= MICROS_PER_DAY


def _mismatch(subclass: str, message: str) -> AnalysisError:
    return AnalysisError(f"DATATYPE_MISMATCH.{subclass}", message)
