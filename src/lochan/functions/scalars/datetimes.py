"""Functions of dates, timestamps and intervals."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.core.zones import parse_zone
from lochan.functions.casts import numbers
from lochan.functions.casts.cast import cast
from lochan.functions.casts.intervals import calendar_micros
from lochan.functions.invocation import Invocation
from lochan.functions.registry import as_call, function, plain, shown
from lochan.functions.templates import require
from lochan.plan.build import case, native
from lochan.plan.dialect import fail, sql_type, string
from lochan.plan.typed import Column, Expression, is_foldable, literal

_SECONDS = t.DecimalType(8, 6)
_AS_SECONDS = "(({})::DECIMAL(9,0) * 0.000001)::DECIMAL(8,6)".format

# Each part, by the name of its function: its template, and what `extract` calls it.
_DATE_PARTS = {
    "year": ("year($0)", "year y years yr yrs"),
    "quarter": ("quarter($0)", "quarter qtr"),
    "month": ("month($0)", "month mon mons months"),
    "weekofyear": ("week($0)", "week w weeks"),
    "day": ("day($0)", "day d days"),
    "dayofmonth": ("day($0)", ""),
    "dayofweek": ("dayofweek($0) + 1", "dayofweek dow"),
    "weekday": ("isodow($0) - 1", ""),
    "dayofyear": ("dayofyear($0)", "doy"),
}
_TIME_PARTS = {
    "hour": ("hour($0)", "hour h hours hr hrs"),
    "minute": ("minute($0)", "minute m min mins minutes"),
    "second": ("second($0)", "second s sec seconds secs"),
}
_ISO_PARTS = {
    "yearofweek": ("isoyear($0)", "yearofweek"),
    "dayofweek_iso": ("isodow($0)", "dayofweek_iso dow_iso"),
}
_PARTS = _DATE_PARTS | _TIME_PARTS | _ISO_PARTS
_FIELDS = {field: part for part, (_, fields) in _PARTS.items() for field in fields.split()}
_INTERVAL_PARTS: dict[str, tuple[t.DataType, str]] = {
    "year": (t.INT, "$0 // 12"),
    "month": (t.BYTE, "$0 % 12"),
    "day": (t.INT, "$0 // 86400000000"),
    "hour": (t.BYTE, "$0 // 3600000000 % 24"),
    "minute": (t.BYTE, "$0 // 60000000 % 60"),
    "second": (_SECONDS, _AS_SECONDS("$0 % 60000000")),
}
# A calendar interval as the months or microseconds from which those templates take the part.
_CALENDAR_PARTS = {
    "year": "year($0) * 12",
    "month": "month($0)",
    "day": "(day($0) + hour($0) // 24)::HUGEINT * 86400000000",
}

_DATE_UNITS = {"yyyy": "year", "yy": "year", "mm": "month", "mon": "month"} | {
    unit: unit for unit in ("year", "quarter", "month", "week")
}
_TIME_UNITS = {"dd": "day"} | {
    unit: unit for unit in ("day", "hour", "minute", "second", "millisecond", "microsecond")
}
_MICROSECONDS = {"seconds": 1_000_000, "millis": 1000, "micros": 1}
# The metadata by which Spark knows a column that one of these functions made.
WINDOW_MARKERS = {"window": "spark.timeWindow", "session_window": "spark.sessionWindow"}

plain("add_months", (t.DATE, t.INT), t.DATE, "($0 + to_months($1))::DATE")
plain("datediff date_diff", (t.DATE, t.DATE), t.INT, "($0 - $1)::INTEGER")
plain("last_day", (t.DATE,), t.DATE, "last_day($0)")
plain("dayname", (t.DATE,), t.STRING, "left(dayname($0), 3)")
plain("monthname", (t.DATE,), t.STRING, "left(monthname($0), 3)")
plain("date_from_unix_date", (t.INT,), t.DATE, "DATE '1970-01-01' + $0")


@function("current_timestamp", "now", "localtimestamp")
@function("current_date", "curdate", display=shown(name="current_date"))
def _now(call: Invocation) -> Expression:
    call.count(0, 0)
    now = literal(call.context.now, t.TIMESTAMP)
    if call.name in ("current_timestamp", "now"):
        return now
    return cast(now, t.TIMESTAMP_NTZ if call.name == "localtimestamp" else t.DATE, call.context)


@function(*_DATE_PARTS, *_TIME_PARTS)
def _part(call: Invocation) -> Expression:
    template = f"({_PARTS[call.name][0]})::INTEGER"
    if call.name not in _TIME_PARTS:
        return call.result(t.INT, template, *call.expect(t.DATE))
    return call.result(t.INT, template, _wall_clock(call))


def _wall_clock(call: Invocation) -> Expression:
    (value,) = call.expect((t.TIMESTAMP, t.TIMESTAMP_NTZ))
    return cast(value, t.TIMESTAMP_NTZ, call.context)


def _extract_name(name: str, arguments: Sequence[str]) -> str:
    return as_call(name, [" FROM ".join(arguments)])


@function("extract", "datepart", display=_extract_name)
@function("date_part")
def _extract(call: Invocation) -> Expression:
    _, source = call.count(2, 2)
    field = call.constant(call.coerce(0, t.STRING))
    if field is None:
        return literal(None, t.DOUBLE)
    part = _FIELDS.get(field.lower(), "")
    match source.type:
        case t.YearMonthIntervalType(start, end):
            known = t.YEAR_MONTH_FIELDS[start : end + 1]
        case t.DayTimeIntervalType(start, end):
            known = t.DAY_TIME_FIELDS[start : end + 1]
        case t.CalendarIntervalType():
            known = tuple(_INTERVAL_PARTS)
            source = call.result(t.LONG, _CALENDAR_PARTS.get(part, calendar_micros("$0")), source)
        case _ if part == "second":
            clock = _wall_clock(replace(call, arguments=(source,)))
            return call.result(_SECONDS, _AS_SECONDS("microsecond($0)"), clock)
        case _ if part:
            return _part(replace(call, name=part, arguments=(source,)))
        case _:
            known = ()
    if part not in known:
        message = f"Cannot extract `{field}` from {source.type.sql}."
        raise AnalysisError("INVALID_EXTRACT_FIELD", message)
    result, template = _INTERVAL_PARTS[part]
    return call.result(result, f"({template})::{sql_type(result)}", source)


@function("date_add", "dateadd", display=shown(name="date_add"))
@function("date_sub")
def _add_days(call: Invocation) -> Expression:
    _, days = call.count(2, 2)
    if days.type != t.STRING or not (call.ansi or is_foldable(days)):
        require(call, 1, t.IntegerType, t.ShortType, t.ByteType, t.NullType)
    elif not call.ansi and call.constant(cast(days, t.INT, call.context, is_try=True)) is None:
        message = f"The second argument of `{call.name}` must be an integer."
        raise AnalysisError("SECOND_FUNCTION_ARGUMENT_NOT_INTEGER", message)
    template = "$0 - $1" if call.name == "date_sub" else "$0 + $1"
    return call.result(t.DATE, template, *call.expect(t.DATE, t.INT))


@function("trunc")
def _trunc(call: Invocation) -> Expression:
    date, name = call.expect(t.DATE, t.STRING)

    def truncate(unit: str) -> Expression:
        return native(t.DATE, f"date_trunc('{unit}', $0)::DATE", date)

    return _by_unit(call, name, _DATE_UNITS, t.DATE, truncate)


@function("date_trunc")
def _date_trunc(call: Invocation) -> Expression:
    name, instant = call.expect(t.STRING, t.TIMESTAMP)
    clock = cast(instant, t.TIMESTAMP_NTZ, call.context)

    def truncate(unit: str) -> Expression:
        start = native(t.TIMESTAMP_NTZ, f"date_trunc('{unit}', $0)", clock)
        earliest = cast(start, t.TIMESTAMP, call.context)
        if unit in _DATE_UNITS or parse_zone(call.context.settings.time_zone) == UTC:
            return native(t.TIMESTAMP, "$0", earliest)
        # Where clocks go back, a time occurs twice, and the result keeps the offset it had.
        template = "make_timestamptz(epoch_us($0) - epoch_us($1) + epoch_us($2))"
        kept = native(t.TIMESTAMP, template, instant, clock, start)
        shown_as = cast(kept, t.TIMESTAMP_NTZ, call.context)
        return case([(native(t.BOOLEAN, "$0 = $1", shown_as, start), kept)], earliest)

    return _by_unit(call, name, _DATE_UNITS | _TIME_UNITS, t.TIMESTAMP, truncate)


def _by_unit(
    call: Invocation,
    name: Expression,
    units: Mapping[str, str],
    result: t.DataType,
    build: Callable[[str], Expression],
) -> Expression:
    """`build` for the unit that `name` spells, and NULL if it spells none."""
    unknown = literal(None, result)
    if is_foldable(name):
        unit = units.get((call.constant(name) or "").lower())
        return build(unit) if unit else unknown
    tests = {text: native(t.BOOLEAN, f"lower($0) = '{text}'", name) for text in units}
    return case([(tests[text], build(unit)) for text, unit in units.items()], unknown)


@function("unix_date")
def _unix_date(call: Invocation) -> Expression:
    (value,) = call.expect(t.DATE)
    require(call, 0, t.DateType, t.NullType)
    return call.result(t.INT, "($0 - DATE '1970-01-01')::INTEGER", value)


@function(*(f"unix_{unit}" for unit in _MICROSECONDS))
def _to_epoch(call: Invocation) -> Expression:
    (value,) = call.expect(t.TIMESTAMP)
    require(call, 0, t.TimestampType, t.NullType)
    unit = _MICROSECONDS[call.name.removeprefix("unix_")]
    floored = f"epoch_us($0) // {unit} - (epoch_us($0) % {unit} < 0)::INTEGER"
    return call.result(t.LONG, floored if unit > 1 else "epoch_us($0)", value)


@function("window_time")
def _window_time(call: Invocation) -> Expression:
    (window,) = call.count(1, 1)
    require(call, 0, t.StructType)
    assert isinstance(window.type, t.StructType)
    if not isinstance(window, Column) or window.metadata.keys().isdisjoint(WINDOW_MARKERS.values()):
        message = "`window_time` takes a column that `window` or `session_window` made."
        raise AnalysisError("_LEGACY_ERROR_TEMP_3101", message)
    template = "struct_extract($0, 'end') - INTERVAL 1 MICROSECOND"
    return call.result(window.type.fields[1].type, template, window, nullable=True)


@function(*(f"timestamp_{unit}" for unit in _MICROSECONDS))
def _from_epoch(call: Invocation) -> Expression:
    (value,) = call.expect(t.NumericType if call.name == "timestamp_seconds" else t.IntegralType)
    require(call, 0, t.NumericType, t.NullType)
    unit = _MICROSECONDS[call.name.removeprefix("timestamp_")]
    if isinstance(value.type, t.IntegralType):
        return call.result(t.TIMESTAMP, f"make_timestamptz($0::BIGINT * {unit})", value)
    if isinstance(value.type, t.DecimalType):
        error = fail("ARITHMETIC_OVERFLOW", f"$0, {string(' seconds is finer than a timestamp.')}")
        exact = f"CASE WHEN round($0, 6) <> $0 THEN {error} ELSE $0::DECIMAL(20,6) * {unit} END"
        return call.result(t.TIMESTAMP, f"make_timestamptz(({exact})::BIGINT)", value)
    return call.result(t.TIMESTAMP, numbers.to_timestamp(value.type).template, value, nullable=True)
