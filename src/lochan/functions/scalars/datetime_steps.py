"""Moving by calendar units, and counting them."""

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.functions import zones
from lochan.functions.casts.cast import cast
from lochan.functions.casts.checks import or_fail
from lochan.functions.invocation import Invocation
from lochan.functions.operators.temporal import shift
from lochan.functions.registry import function, shown
from lochan.functions.zones import MICROS_PER_DAY
from lochan.plan.dialect import fail, sql_type
from lochan.plan.typed import Expression

_MONTHS = {"YEAR": 12, "QUARTER": 3, "MONTH": 1}
_MICROS = {
    "WEEK": 7 * MICROS_PER_DAY,
    "DAY": MICROS_PER_DAY,
    "DAYOFYEAR": MICROS_PER_DAY,
    "HOUR": 3_600_000_000,
    "MINUTE": 60_000_000,
    "SECOND": 1_000_000,
    "MILLISECOND": 1000,
    "MICROSECOND": 1,
}
_WEEKDAYS = ("MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY")


@function("timestampadd")
def _timestamp_add(call: Invocation) -> Expression:
    _, quantity, moment = call.expect(t.STRING, t.LONG, (t.TIMESTAMP, t.TIMESTAMP_NTZ))
    unit = _unit(call)
    kind = t.YearMonthIntervalType() if unit in _MONTHS else t.DayTimeIntervalType()
    amount = f"TRY_CAST($0::HUGEINT * {(_MONTHS | _MICROS)[unit]} AS {sql_type(kind)})"
    error = fail("DATETIME_OVERFLOW", f"'Cannot add ', $0, ' of {unit} to a timestamp.'")
    span = call.result(kind, or_fail(amount, error), quantity)
    if unit in _MONTHS or _MICROS[unit] >= MICROS_PER_DAY:
        return shift(moment, "+", span, call.context)
    template = f"{zones.from_micros(moment.type)}(epoch_us($0) + $1)"
    return call.result(moment.type, template, moment, span)


@function("timestampdiff")
def _timestamp_diff(call: Invocation) -> Expression:
    """Whole units on the wall clock."""
    _, *instants = call.expect(t.STRING, t.TIMESTAMP, t.TIMESTAMP)
    unit = _unit(call)
    clocks = [cast(instant, t.TIMESTAMP_NTZ, call.context) for instant in instants]
    if unit in _MICROS:
        return call.result(t.LONG, f"(epoch_us($1) - epoch_us($0)) // {_MICROS[unit]}", *clocks)
    # Java counts days in months of 32, and a last day only once its time has come.
    last = (
        "later::DATE + CASE"
        " WHEN later::DATE > earlier::DATE AND later::TIME < earlier::TIME THEN -1"
        " WHEN later::DATE < earlier::DATE AND later::TIME > earlier::TIME THEN 1 ELSE 0 END"
    )
    packed = "((year({0}) * 12 + month({0})) * 32 + day({0}))".format
    count = f"({packed(last)} - {packed('earlier')}) // {32 * _MONTHS[unit]}"
    return call.result(t.LONG, f"invoke(lambda earlier, later: {count}, $0, $1)", *clocks)


def _unit(call: Invocation) -> str:
    unit = str(call.constant(call.arguments[0])).upper()
    if unit not in _MONTHS and unit not in _MICROS:
        message = f"The unit of `{call.name}` is one of {', '.join(_MONTHS | _MICROS)}, not {unit}."
        raise AnalysisError("INVALID_PARAMETER_VALUE.DATETIME_UNIT", message)
    return unit


@function("months_between", display=shown(None, None, "true"))
def _months_between(call: Invocation) -> Expression:
    given = call.expect(t.TIMESTAMP, t.TIMESTAMP, t.BOOLEAN, optional=1)
    zone = call.context.settings.time_zone
    days = [cast(instant, t.DATE, call.context) for instant in given[:2]]

    def seconds(day: str, instant: str) -> str:
        midnight = zones.from_local_sql(f"{day}::TIMESTAMP", zone)
        return f"(day({day}) * 86400 + (epoch_us({instant}) - epoch_us({midnight})) // 1000000)"

    is_whole = "day(one) = day(other) OR (one = last_day(one) AND other = last_day(other))"
    rest = f"({seconds('one', 'one_instant')} - {seconds('other', 'other_instant')}) / {31 * 86400}"
    months = (
        "invoke(lambda one, other, one_instant, other_instant:"
        " (year(one) - year(other)) * 12 + month(one) - month(other)"
        f" + CASE WHEN {is_whole} THEN 0 ELSE {rest} END, $0, $1, $2, $3)"
    )
    exact = call.result(t.DOUBLE, months, *days, *given[:2])
    rounded = "floor($0 * 1e8 + 0.5) / 1e8"
    if given[2:]:
        rounded = f"CASE WHEN $1 THEN {rounded} WHEN NOT $1 THEN $0 END"
    return call.result(t.DOUBLE, rounded, exact, *given[2:])


@function("next_day")
def _next_day(call: Invocation) -> Expression:
    date, name = call.expect(t.DATE, t.STRING)
    spellings = [spelling for day in _WEEKDAYS for spelling in (day[:2], day[:3], day)]
    wanted = f"(list_position({spellings}, upper($1)) + 2) // 3"
    template = f"$0 + (({wanted} - isodow($0) + 6) % 7 + 1)::INTEGER"
    if call.ansi:
        error = fail("ILLEGAL_DAY_OF_WEEK", "'''', $1, ''' is no day of the week.'")
        template = or_fail(template, error, "$0 IS NOT NULL AND $1 IS NOT NULL")
    return call.result(t.DATE, template, date, name, nullable=True)
