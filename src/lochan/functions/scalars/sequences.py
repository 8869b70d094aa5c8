"""`sequence`, of integers, dates and timestamps."""

from lochan.core import types as t
from lochan.functions.casts.cast import cast
from lochan.functions.casts.intervals import calendar_months
from lochan.functions.invocation import Invocation
from lochan.functions.operators.temporal import shift
from lochan.functions.registry import apply, function
from lochan.functions.scalars.arrays import LONGEST_ARRAY, TOO_LONG
from lochan.functions.templates import unify
from lochan.functions.zones import MICROS_PER_DAY
from lochan.plan.build import native
from lochan.plan.dialect import fail, sql_type
from lochan.plan.typed import Expression, Lambda, literal, new_column

_STEP_TOO_SHORT = fail("ILLEGAL_SEQUENCE_BOUNDARIES", "'A step between dates is a day or more.'")


@function("sequence")
def _sequence(call: Invocation) -> Expression:
    start, stop, *step = call.count(2, 3)
    if {start.type, stop.type} & {t.DATE, t.TIMESTAMP, t.TIMESTAMP_NTZ}:
        return _sequence_of_times(call, start, stop, *step)
    element, bounds = unify(call, call.arguments)
    if not isinstance(element, t.IntegralType):
        raise call.mismatch("SEQUENCE_WRONG_INPUT_TYPES", "it takes integers, dates or timestamps")
    return _series(call, element, *bounds)


def _series(
    call: Invocation, element: t.DataType, start: Expression, stop: Expression, *step: Expression
) -> Expression:
    by = "$2" if step else "(CASE WHEN $0 <= $1 THEN 1 ELSE -1 END)"
    distance = "($1::HUGEINT - $0)"
    never = fail("ILLEGAL_SEQUENCE_BOUNDARIES", f"$0, ' never reaches ', $1, ' by ', {by}")
    checked = (
        f"CASE WHEN $0 = $1 AND {by} = 0 THEN 1 WHEN $0 <> $1 AND sign({distance}) <> sign({by})"
        f" THEN {never} WHEN {distance} // nullif({by}, 0) >= {LONGEST_ARRAY}"
        f" THEN {TOO_LONG} ELSE {by} END"
    )
    result = t.ArrayType(element, contains_null=False)
    template = f"generate_series($0, $1, {checked})::{sql_type(result)}"
    return call.result(result, template, start, stop, *step)


def _sequence_of_times(call: Invocation, *arguments: Expression) -> Expression:
    element, (start, stop) = unify(call, arguments[:2])
    if len(arguments) > 2:
        step = arguments[2]
    else:
        template = f"CASE WHEN $0 <= $1 THEN {MICROS_PER_DAY} ELSE {-MICROS_PER_DAY} END"
        step = call.result(t.DayTimeIntervalType(), template, start, stop)
    clock = t.TIMESTAMP if element == t.TIMESTAMP else t.TIMESTAMP_NTZ
    start, stop = (cast(bound, clock, call.context) for bound in (start, stop))
    if isinstance(step.type, t.CalendarIntervalType):
        return _sequence_by_calendar(call, element, start, stop, step)
    if not isinstance(step.type, t.YearMonthIntervalType | t.DayTimeIntervalType):
        raise call.mismatch("SEQUENCE_WRONG_INPUT_TYPES", "the step must be an interval")
    if element == t.DATE and isinstance(step.type, t.DayTimeIntervalType):
        is_short = f"abs($0) BETWEEN 1 AND {MICROS_PER_DAY - 1}"
        step = call.result(
            step.type, f"CASE WHEN {is_short} THEN {_STEP_TOO_SHORT} ELSE $0 END", step
        )
    # Each element is the start plus a multiple of the step, since months and days vary in
    # length. There is a multiple to spare, and what overshoots is dropped.
    shortest = 28 * MICROS_PER_DAY if isinstance(step.type, t.YearMonthIntervalType) else 1
    template = "(epoch_us($1) - epoch_us($0)) // {} + sign(epoch_us($1) - epoch_us($0)) * abs($2)"
    reach = call.result(t.LONG, template.format(shortest), start, stop, step)
    offsets = _series(call, step.type, literal(0, t.LONG), reach, step)
    offset = new_column("offset", step.type, nullable=False)
    each = Lambda(clock, False, (offset,), _advance(call, start, offset, step))
    return _between(call, element, start, stop, offsets, each)


def _sequence_by_calendar(
    call: Invocation, element: t.DataType, start: Expression, stop: Expression, step: Expression
) -> Expression:
    """The step has months, days and microseconds. Spark takes its sign with months of 28 days."""
    months = calendar_months("$0")
    length = f"epoch_us($0 - to_months({months})) + {months} * {28 * MICROS_PER_DAY}"
    if element == t.DATE:
        length = f"CASE WHEN {months} = 0 AND day($0) = 0 THEN {_STEP_TOO_SHORT} ELSE {length} END"
    least = call.result(t.LONG, length, step)
    template = "epoch_us($1) - epoch_us($0) + sign(epoch_us($1) - epoch_us($0)) * abs($2)"
    reach = call.result(t.LONG, template, start, stop, least)
    offsets = _series(call, t.LONG, literal(0, t.LONG), reach, least)
    offset = new_column("offset", t.LONG, nullable=False)
    multiple = native(step.type, "$0 * coalesce($1 // nullif($2, 0), 0)", step, offset, least)
    each = Lambda(start.type, False, (offset,), shift(start, "+", multiple, call.context))
    return _between(call, element, start, stop, offsets, each)


def _between(call: Invocation, element: t.DataType, *arguments: Expression) -> Expression:
    """Takes two bounds, an array and a lambda, and keeps the lambda's results within the bounds."""
    result = t.ArrayType(element, contains_null=False)
    inside = "v BETWEEN least($0, $1) AND greatest($0, $1)"
    template = f"list_filter(list_transform($2, $3), lambda v: {inside})::{sql_type(result)}"
    nullable = any(argument.nullable for argument in call.arguments)
    return call.result(result, template, *arguments, nullable=nullable)


def _advance(
    call: Invocation, start: Expression, offset: Expression, step: Expression
) -> Expression:
    """Only a step's whole days follow the calendar, even when its hours add up to days."""
    if start.type != t.TIMESTAMP or not isinstance(step.type, t.DayTimeIntervalType):
        return apply(call.context, "+", start, offset)
    rest = native(
        t.LONG, f"coalesce($0 // nullif($1, 0), 0) * ($1 % {MICROS_PER_DAY})", offset, step
    )
    day = apply(call.context, "+", start, native(step.type, "$0 - $1", offset, rest))
    return native(t.TIMESTAMP, "make_timestamptz(epoch_us($0) + $1)", day, rest)
