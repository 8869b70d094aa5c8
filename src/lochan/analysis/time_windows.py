"""`window` and `session_window`, which add a column to their operator's input, and may add rows."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from lochan.analysis.bound import Bound
from lochan.analysis.expressions import plain
from lochan.analysis.resolver import Resolver
from lochan.analysis.scopes import scope_of
from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.functions import registry
from lochan.functions.casts.cast import cast
from lochan.functions.invocation import Invocation
from lochan.functions.operators.temporal import shift
from lochan.functions.scalars.datetimes import WINDOW_MARKERS
from lochan.functions.zones import MICROS_PER_DAY, from_micros
from lochan.plan import build, typed
from lochan.plan import expressions as ex
from lochan.plan import operators as op

Node = TypeVar("Node")

_EARLIER_ROWS = typed.Frame(
    "rows", typed.FrameBound("preceding"), typed.FrameBound("preceding", typed.literal(1, t.INT))
)


def add_time_window(node: Node, source: Bound, resolver: Resolver) -> tuple[Node, Bound]:
    """The node reading a hidden column in place of each call, and the source with that column."""
    made: dict[tuple[str, tuple[typed.Expression, ...]], Bound] = {}

    def column_for(call: ex.FunctionCall) -> ex.Expression:
        scope = scope_of(resolver, source)
        arguments = tuple(plain(argument, scope, "a time window") for argument in call.arguments)
        key = (call.name, arguments)
        if key not in made:
            if made:
                message = "A select list or GROUP BY can have only one time or session window."
                raise AnalysisError("_LEGACY_ERROR_TEMP_1039", message)
            made[key] = _with_window(Invocation(call.name, arguments, resolver.context), source)
        return ex.Resolved(made[key].hidden[-1])

    node = _in_fields(node, column_for)
    return node, next(iter(made.values()), source)


def merge_sessions(source: Bound, keys: Sequence[typed.Expression]) -> Bound:
    """Where a key is a session, widens it to span all that it touches within the other keys."""
    marker = WINDOW_MARKERS["session_window"]
    session = next((k for k in keys if isinstance(k, typed.Column) and marker in k.metadata), None)
    if session is None:
        return source
    others = tuple(key for key in keys if key != session)
    start, end = (_field(session, name) for name in ("start", "end"))
    by_start = (typed.SortKey(start),)

    def greatest(plan: op.Operator, value: typed.Expression, *over: Any) -> op.Window:
        call = typed.WindowCall(
            value.type, True, typed.AggregateCall(value.type, True, "max", (value,)), *over
        )
        return op.window(plan, call)

    reached = greatest(source.plan, end, others, by_start, _EARLIER_ROWS)
    opening = build.native(
        start.type, "CASE WHEN $0 <= $1 THEN NULL ELSE $0 END", start, reached.output[-1]
    )
    opened = greatest(reached, opening, others, by_start)
    closed = greatest(opened, end, (*others, opened.output[-1]))
    kept = (*(c for c in source.plan.output if c.id != session.id), *closed.output[-2:])
    plan = op.Project(kept, closed, kept)
    return source.over(op.Project((*kept[:-2], session), plan, (*kept[:-2], _span(*kept[-2:]))))


def _in_fields(node: Any, rule: Callable[[ex.FunctionCall], ex.Expression]) -> Any:
    changes = {}
    for name in node.__struct_fields__:
        old = getattr(node, name)
        if (new := _rewritten(old, rule)) is not old:
            changes[name] = new
    return replace(node, **changes) if changes else node


def _rewritten(value: Any, rule: Callable[[ex.FunctionCall], ex.Expression]) -> Any:
    if isinstance(value, tuple):
        new = tuple([_rewritten(item, rule) for item in value])
        return value if all(a is b for a, b in zip(value, new, strict=True)) else new
    if not isinstance(value, ex.Expression) or isinstance(value, ex.Attribute | ex.Literal):
        return value
    if isinstance(value, ex.FunctionCall) and value.name in WINDOW_MARKERS:
        return rule(value)
    return _in_fields(value, rule)


def _with_window(call: Invocation, source: Bound) -> Bound:
    time, *_ = call.count(2, 4 if call.name == "window" else 2)
    if isinstance(time.type, t.StructType):
        time = registry.apply(call.context, "window_time", time)
    else:
        time = call.coerce(0, (t.TIMESTAMP, t.TIMESTAMP_NTZ))
    timed = op.where(source.plan, build.is_not_null(time))
    plan, span = (_fixed if call.name == "window" else _session)(call, time, timed)
    metadata = t.Metadata({WINDOW_MARKERS[call.name]: True})
    column = typed.new_column(call.name, span.type, False, metadata)
    plan = op.Project((*plan.output, column), plan, (*plan.output, span))
    return replace(source.over(plan), hidden=(*source.hidden, column))


def _fixed(
    call: Invocation, time: typed.Expression, plan: op.Operator
) -> tuple[op.Operator, typed.Expression]:
    given = [_microseconds(call, argument) for argument in call.arguments[1:]]
    length, slide, offset = (*given, *(given[0], 0)[len(given) - 1 :])
    if min(length, slide) <= 0:
        raise call.mismatch("VALUE_OUT_OF_RANGE", "the duration and the slide must be positive")
    if slide > length or abs(offset) >= slide:
        reason = "the slide must be at most the duration, and more than the start time"
        raise call.mismatch("PARAMETER_CONSTRAINT_VIOLATION", reason)
    latest = f"epoch_us($0) - ((epoch_us($0) - ({offset})) % {slide} + {slide}) % {slide}"
    start: typed.Expression = build.native(t.LONG, latest, time)
    if slide < length:
        template = f"range({latest}, epoch_us($0) - {length}, -{slide})"
        starts = build.native(t.ArrayType(t.LONG), template, time)
        start = typed.new_column("start", t.LONG)
        plan = op.Unnest((*plan.output, typed.new_column("index", t.INT), start), plan, starts)
    make = from_micros(time.type)
    return plan, _span(*(build.native(time.type, f"{make}($0 + {n})", start) for n in (0, length)))


def _microseconds(call: Invocation, duration: typed.Expression) -> int:
    if not isinstance(duration, typed.Literal) or duration.type not in (t.STRING, t.INT, t.LONG):
        message = "The durations of `window` must be string or integer literals."
        raise AnalysisError("_LEGACY_ERROR_TEMP_1207", message)
    if isinstance(duration.value, int):
        return duration.value
    interval = call.constant(cast(duration, t.CALENDAR_INTERVAL, call.context))
    if interval is None:
        raise AnalysisError("CANNOT_PARSE_INTERVAL", f"'{duration.value}' is no interval.")
    months, days, micros = interval
    if months:
        message = f"A window cannot be measured in months or years: '{duration.value}'."
        raise AnalysisError("_LEGACY_ERROR_TEMP_3231", message)
    return int(days * MICROS_PER_DAY + micros)


def _session(
    call: Invocation, time: typed.Expression, plan: op.Operator
) -> tuple[op.Operator, typed.Expression]:
    gap = call.arguments[1]
    if gap.type not in (t.STRING, t.CALENDAR_INTERVAL, t.NULL):
        message = (
            f"The gap of a session must be a string or a calendar interval, not {gap.type.sql}."
        )
        raise AnalysisError("_LEGACY_ERROR_TEMP_1040", message)
    gap = cast(gap, t.CALENDAR_INTERVAL, call.context)
    if typed.is_foldable(gap):
        gap = typed.literal(call.constant(gap), gap.type)
    end = shift(time, "+", gap, call.context)
    return op.where(plan, build.compare(">", end, time)), _span(time, end)


def _span(start: typed.Expression, end: typed.Expression) -> typed.Expression:
    kind = t.StructType((t.StructField("start", start.type), t.StructField("end", end.type)))
    return build.native(kind, 'struct_pack("start" := $0, "end" := $1)', start, end)


def _field(span: typed.Expression, name: str) -> typed.Expression:
    assert isinstance(span.type, t.StructType)
    return build.native(span.type.fields[0].type, f"struct_extract($0, '{name}')", span)
