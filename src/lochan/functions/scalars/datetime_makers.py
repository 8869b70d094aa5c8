"""Dates, timestamps and intervals from their fields."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.core.errors import Unsupported
from lochan.functions import zones
from lochan.functions.casts.cast import cast
from lochan.functions.casts.checks import or_fail
from lochan.functions.dates import checked_date
from lochan.functions.invocation import Invocation
from lochan.functions.registry import as_call, function, shown
from lochan.functions.templates import listed
from lochan.plan.dialect import fail
from lochan.plan.typed import Expression, literal

_SECONDS = t.DecimalType(18, 6)
_MICROS = "(second::DECIMAL(30,6) * 1000000)::BIGINT"
_DATE = ("year", "month", "day")
_CLOCK = ("hour", "minute", "second")
_OUT_OF_BOUNDS = "DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION"
_TIMESTAMPS = [
    f"{lead}make_timestamp{end}" for lead in ("", "try_") for end in ("", "_ltz", "_ntz")
]


@function("make_date")
def _make_date(call: Invocation) -> Expression:
    fields = dict(zip(_DATE, call.expect(t.INT, t.INT, t.INT), strict=True))
    error = fail(_OUT_OF_BOUNDS, "year, '-', month, '-', day, ' is no date.'")
    template = checked_date("year", "month", "day", years=(-5_877_000, 5_877_000))
    return _made(call, t.DATE, template, fields, _if_ansi(call, error))


def _timestamp_name(name: str, arguments: Sequence[str]) -> str:
    return as_call(name, arguments[:6] if name == "try_make_timestamp" else arguments)


@function(*_TIMESTAMPS, display=_timestamp_name)
def _make_timestamp(call: Invocation) -> Expression:
    is_local = call.name.endswith("_ntz")
    if len(call.arguments) == 1 and call.name.endswith("timestamp"):
        return cast(call.coerce(0, t.DATE), t.TIMESTAMP, call.context)
    if len(call.arguments) in (2, 3):
        raise Unsupported(f"`{call.name}` of a date and a TIME")
    types = (*[t.INT] * 5, t.DecimalType(16, 6), *([] if is_local else [t.STRING]))
    given = call.expect(*types, optional=len(types) - 6)
    # The second 60 is the start of the next minute.
    template = (
        "CASE WHEN hour BETWEEN 0 AND 23 AND minute BETWEEN 0 AND 59 AND second BETWEEN 0 AND 60"
        f" THEN {checked_date('year', 'month', 'day')}"
        f" + to_microseconds((hour::BIGINT * 60 + minute) * 60000000 + {_MICROS}) END"
    )
    message = "year, '-', month, '-', day, ' ', hour, ':', minute, ':', second, ' is no timestamp.'"
    error = (
        f"CASE WHEN second > 60 AND second < 61 THEN {fail('INVALID_FRACTION_OF_SECOND', message)}"
        f" ELSE {fail(_OUT_OF_BOUNDS, message)} END"
    )
    fields = dict(zip((*_DATE, *_CLOCK), given, strict=False))
    local = _made(call, t.TIMESTAMP_NTZ, template, fields, _if_ansi(call, error))
    if is_local:
        return local
    zone = given[6] if given[6:] else literal(call.context.settings.time_zone, t.STRING)
    return zones.from_local_in(local, zone)


@function("make_interval", "try_make_interval", display=shown(*["0"] * 6, "0.000000"))
def _make_interval(call: Invocation) -> Expression:
    template = (
        "to_months(year * 12 + month) + to_days(week * 7 + day)"
        f" + to_microseconds((hour::BIGINT * 60 + minute) * 60000000 + {_MICROS})"
    )
    fields = _amounts(call, ("year", "month", "week", "day", *_CLOCK))
    error = fail("ARITHMETIC_OVERFLOW", "'The interval is too long.'")
    return _made(call, t.CALENDAR_INTERVAL, template, fields, _if_ansi(call, error))


_TOO_LONG = fail("INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION", "'The interval is too long.'")


@function("make_ym_interval", display=shown("0", "0"))
def _make_year_month(call: Invocation) -> Expression:
    fields = _amounts(call, ("year", "month"))
    return _made(call, t.YearMonthIntervalType(), "year * 12 + month", fields, _TOO_LONG)


@function("make_dt_interval", display=shown("0", "0", "0", "0.000000"))
def _make_day_time(call: Invocation) -> Expression:
    template = f"((day::BIGINT * 24 + hour) * 60 + minute) * 60000000 + {_MICROS}"
    fields = _amounts(call, ("day", *_CLOCK))
    return _made(call, t.DayTimeIntervalType(), template, fields, _TOO_LONG)


def _amounts(call: Invocation, names: Sequence[str]) -> dict[str, Expression]:
    """Zero for those that are left out."""
    types = [_SECONDS if name == "second" else t.INT for name in names]
    given = call.expect(*types, optional=len(types))
    zeros = (cast(literal(0, t.INT), kind, call.context) for kind in types[len(given) :])
    return dict(zip(names, (*given, *zeros), strict=True))


def _if_ansi(call: Invocation, error: str) -> str | None:
    return error if call.ansi and not call.name.startswith("try_") else None


def _made(
    call: Invocation,
    result: t.DataType,
    template: str,
    fields: dict[str, Expression],
    error: str | None,
) -> Expression:
    """The fields are computed outside TRY, which would swallow their own errors."""
    body = f"TRY({template})"
    if error:
        body = or_fail(body, error, " AND ".join(f"{name} IS NOT NULL" for name in fields))
    bound = f"invoke(lambda {', '.join(fields)}: {body}, {listed(len(fields))})"
    return call.result(result, bound, *fields.values(), nullable=None if error else True)
