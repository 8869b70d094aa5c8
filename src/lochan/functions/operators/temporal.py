"""Arithmetic on dates, timestamps and intervals."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.functions import decimals, zones
from lochan.functions.casts import rules
from lochan.functions.casts.cast import cast
from lochan.functions.casts.checks import by_zero, or_fail
from lochan.functions.casts.coercion import Widening, coerce_all
from lochan.functions.casts.conversion import Mode
from lochan.functions.casts.intervals import Interval, calendar_micros, calendar_months, holder
from lochan.functions.context import Context
from lochan.functions.invocation import Invocation
from lochan.functions.operators.mismatches import wrong_operands
from lochan.functions.zones import MICROS_PER_DAY
from lochan.plan.dialect import fail, sql_type
from lochan.plan.typed import Call, Expression, literal

_SPANS = t.YearMonthIntervalType | t.DayTimeIntervalType | t.CalendarIntervalType
TYPES = rules.DATETIMES | _SPANS
_DAYS = t.DayTimeIntervalType(0, 0)
_OVERFLOW = "INTERVAL_ARITHMETIC_OVERFLOW"


def calculate(call: Invocation, operator: str, mode: Mode) -> Expression:
    left, right = call.arguments
    if _is_swapped(operator, left.type, right.type):
        left, right = right, left
    if operator in "+-":
        result = _additive(call, operator, left, right, mode)
    else:
        result = _scaled(call, operator, left, right, mode)
    if result is None:
        raise wrong_operands(call, left.type, right.type)
    return result


def display(call: Invocation, operands: Sequence[str]) -> str | None:
    """Spark names these after the expressions that it rewrites them to."""
    if len(operands) != 2:
        return None
    pairs = [(argument.type, text) for argument, text in zip(call.arguments, operands, strict=True)]
    if _is_swapped(call.name, pairs[0][0], pairs[1][0]):
        pairs.reverse()
    (left, a), (right, b) = pairs
    if call.name not in "+-" or isinstance(left, _SPANS):
        return f"({a} {call.name} {b})"
    if left == t.DATE and right == _DAYS:
        days = f"extractansiintervaldays({b})"
        return f"date_add({a}, {days if call.name == '+' else f'(- {days})'})"
    if left == t.DATE and isinstance(right, t.IntegralType):
        return f"date_{'add' if call.name == '+' else 'sub'}({a}, {b})"
    if not isinstance(right, _SPANS):
        return None
    return f"{a} {call.name} {b}"


def _is_swapped(operator: str, left: t.DataType, right: t.DataType) -> bool:
    """Whether the operands commute into the order: time, interval, number."""
    if operator == "*":
        return isinstance(right, _SPANS)
    if operator != "+" or isinstance(right, _SPANS):
        return False
    return isinstance(left, _SPANS) or (right == t.DATE and left != t.DATE)


def shift(moment: Expression, operator: str, span: Expression, context: Context) -> Expression:
    """A timestamp plus or minus an interval. Months and days pass on the wall clock."""
    match span.type:
        case t.YearMonthIntervalType():
            steps, rest = ["to_months($1)"], "0"
        case t.DayTimeIntervalType():
            steps, rest = [f"to_days($1 // {MICROS_PER_DAY})"], f"$1 % {MICROS_PER_DAY}"
        case _:
            steps = [f"to_months({calendar_months('$1')})", "to_days(day($1))"]
            rest = calendar_micros("$1")
    zone = context.settings.time_zone if moment.type == t.TIMESTAMP else "UTC"
    nullable = moment.nullable or span.nullable
    if isinstance(span.type, t.DayTimeIntervalType) and isinstance(zones.zone_rule(zone), int):
        steps, rest = [], "$1"
    for step in steps:
        arguments = (moment, span)
        moment = Call(
            moment.type, nullable, "shift", _step(operator, step, moment, zone), arguments
        )
    template = f"{zones.from_micros(moment.type)}(epoch_us($0) {operator} ({rest}))"
    return Call(moment.type, nullable, "shift", template, (moment, span))


def _step(operator: str, step: str, moment: Expression, zone: str) -> str:
    if moment.type == t.TIMESTAMP_NTZ:
        return f"$0 {operator} {step}"
    local = zones.to_local_sql("$0", zone)
    if isinstance(zones.zone_rule(zone), int):
        return zones.from_local_sql(f"{local} {operator} {step}", zone)
    # Java keeps the offset that it started with, wherever that is still valid.
    moved = f"(was {operator} span)"
    kept = f"make_timestamptz(epoch_us({moved}) - epoch_us(was) + epoch_us(instant))"
    return (
        f"invoke(lambda instant, was, span: CASE WHEN {zones.to_local_sql(kept, zone)} = {moved}"
        f" THEN {kept} ELSE {zones.from_local_sql(moved, zone)} END, $0, {local}, {step})"
    )


def _additive(
    call: Invocation, operator: str, left: Expression, right: Expression, mode: Mode
) -> Expression | None:
    context = call.context
    if isinstance(left.type, _SPANS | t.NullType) and isinstance(right.type, _SPANS | t.NullType):
        total = _sum_of_spans(operator, left, right, mode, context)
        if total is not None:
            return total
    if right.type == t.NULL and operator == "+":
        right = literal(None, t.DayTimeIntervalType())
    elif left.type == t.NULL and operator == "+":
        left, right = right, literal(None, t.DayTimeIntervalType())
    if isinstance(right.type, _SPANS):
        return _plus_span(call, operator, left, right)
    if operator == "-":
        times = isinstance(left.type, rules.DATETIMES) or isinstance(right.type, rules.TIMESTAMPS)
        if times and not call.ansi and t.STRING in (left.type, right.type):
            raise call.mismatch("UNEXPECTED_INPUT_TYPE", "with ANSI off, a STRING here is a DOUBLE")
        if isinstance(left.type, rules.TIMESTAMPS) or isinstance(right.type, rules.TIMESTAMPS):
            return _difference(call, left, right)
        is_date = right.type == t.NULL or right.type == t.STRING
        if right.type == t.DATE or (left.type == t.DATE and is_date):
            left, right = call.expect(t.DATE, t.DATE)
            return call.result(_DAYS, f"($0 - $1)::BIGINT * {MICROS_PER_DAY}", left, right)
    if left.type != t.DATE:
        return None
    if right.type not in (t.BYTE, t.SHORT, t.INT):
        raise call.mismatch("UNEXPECTED_INPUT_TYPE", f"days must be an INT, not {right.type.sql}")
    return call.result(t.DATE, f"$0 {operator} $1", left, cast(right, t.INT, context))


def _plus_span(call: Invocation, operator: str, moment: Expression, span: Expression) -> Expression:
    context = call.context
    source = moment.type
    if source == t.DATE:
        if span.type == _DAYS:
            days = f"($1 // {MICROS_PER_DAY})::INTEGER"
            return call.result(t.DATE, f"$0 {operator} {days}", moment, span)
        if isinstance(span.type, t.YearMonthIntervalType):
            return call.result(t.DATE, f"($0 {operator} to_months($1))::DATE", moment, span)
        if span.type == t.CALENDAR_INTERVAL:
            template = f"($0 {operator} $1)::DATE"
            if call.ansi:
                error = fail("INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION", "'A date has no time.'")
                timed = "hour($1) <> 0 OR minute($1) <> 0 OR microsecond($1) <> 0"
                template = (
                    f"CASE WHEN $0 IS NOT NULL AND ({timed}) THEN {error} ELSE {template} END"
                )
            return call.result(t.DATE, template, moment, span)
    is_text = source == t.STRING and not isinstance(span.type, t.YearMonthIntervalType)
    if not is_text and not isinstance(source, rules.DATETIMES):
        if isinstance(span.type, t.YearMonthIntervalType):
            raise wrong_operands(call, source, span.type)
        raise call.mismatch("UNEXPECTED_INPUT_TYPE", f"{source.sql} is no date or timestamp")
    if source != t.TIMESTAMP_NTZ:
        moment = cast(moment, t.TIMESTAMP, context)
    shifted = shift(moment, operator, span, context)
    return cast(shifted, t.STRING, context) if is_text else shifted


def _difference(call: Invocation, left: Expression, right: Expression) -> Expression:
    """Between the two wall-clock times, so a day with a change of offset still counts as one."""
    context = call.context
    types = (left.type, right.type)
    both = t.TIMESTAMP if t.TIMESTAMP in types and t.TIMESTAMP_NTZ not in types else t.TIMESTAMP_NTZ
    moments = coerce_all(call.expect(both, both), t.TIMESTAMP_NTZ, context)
    return call.result(t.DayTimeIntervalType(), "epoch_us($0) - epoch_us($1)", *moments)


def _sum_of_spans(
    operator: str, left: Expression, right: Expression, mode: Mode, context: Context
) -> Expression | None:
    both = Widening.of(context, promotes_strings=False).of_two(left.type, right.type)
    if both is None:
        return None
    operands = coerce_all((left, right), both, context)
    if isinstance(both, Interval):
        return _checked(both, f"$0::HUGEINT {operator} $1", operands, mode, "WITH_SUGGESTION")
    return Call(both, left.nullable or right.nullable, "span", f"$0 {operator} $1", operands)


def _scaled(
    call: Invocation, operator: str, span: Expression, factor: Expression, mode: Mode
) -> Expression | None:
    if operator == "div" and t.NULL in (span.type, factor.type):
        other = factor.type if span.type == t.NULL else span.type
        span, factor = coerce_all((span, factor), other, call.context)
    kind = span.type
    if not isinstance(kind, _SPANS):
        return None
    if operator == "div" and isinstance(kind, Interval) and type(factor.type) is type(kind):
        template = by_zero(operator, "$0::BIGINT // $1", factor, call.ansi)
        return call.result(t.LONG, template, span, factor, nullable=True)
    if operator not in "*/":
        return None
    index = 0 if factor is call.arguments[0] else 1
    factor = call.coerce(index, t.NumericType if isinstance(kind, Interval) else t.DOUBLE)
    if not isinstance(kind, Interval):
        return _scaled_calendar(call, operator, span, factor)
    if isinstance(factor.type, rules.FLOATING):
        count = f"round($0::DOUBLE {operator} $1::DOUBLE)"
    elif isinstance(factor.type, t.IntegralType):
        exact = decimals.rounded_quotient("$0::HUGEINT", "$1::HUGEINT")
        count = "$0::HUGEINT * $1" if operator == "*" else exact
    else:
        digits = Call(t.LONG, span.nullable, "native", "$0::BIGINT", (span,))
        whole = t.DecimalType(t.MAX_PRECISION, 0)
        product = decimals.calculate(operator, digits, factor, whole, ansi=False)
        return _checked(kind, _nonzero(operator, "$2", mode), (span, factor, product), mode)
    return _checked(kind, _nonzero(operator, count, mode), (span, factor), mode)


def _nonzero(operator: str, count: str, mode: Mode) -> str:
    if operator == "*":
        return count
    error = "NULL" if mode == "try" else fail("INTERVAL_DIVIDED_BY_ZERO", "'Division by zero.'")
    return f"CASE WHEN $1 = 0 AND $0 IS NOT NULL THEN {error} ELSE {count} END"


def _scaled_calendar(
    call: Invocation, operator: str, span: Expression, factor: Expression
) -> Expression:
    """A fraction of a month is dropped, and a fraction of a day becomes time."""
    months = f"{calendar_months('$0')} {operator} $1"
    days = f"day($0) {operator} $1"
    micros = f"{calendar_micros('$0')} {operator} $1"
    template = (
        f"to_months(trunc({months})::INTEGER) + to_days(trunc({days})::INTEGER) + to_microseconds("
        f"floor({micros} + ({days} - trunc({days})) * {MICROS_PER_DAY} + 0.5)::BIGINT)"
    )
    mode: Mode = "ansi" if call.ansi and call.name == operator else "try"
    template = _nonzero(operator, template, mode)
    return call.result(t.CALENDAR_INTERVAL, template, span, factor, nullable=True)


def _checked(
    kind: Interval,
    count: str,
    operands: tuple[Expression, ...],
    mode: Mode,
    subclass: str | None = None,
) -> Expression:
    """An overflow of an interval raises with ANSI off as well. Scaling widens to every field."""
    result = kind if subclass else type(kind)()
    template = f"TRY_CAST({count} AS {sql_type(holder(kind))})"
    if mode != "try":
        name = f"{_OVERFLOW}.{subclass}" if subclass else "ARITHMETIC_OVERFLOW"
        error = fail(name, f"'The result does not fit {result.sql}.'")
        template = or_fail(template, error, "$0 IS NOT NULL AND $1 IS NOT NULL")
    nullable = mode == "try" or operands[0].nullable or operands[1].nullable
    return Call(result, nullable, "span", template, operands)
