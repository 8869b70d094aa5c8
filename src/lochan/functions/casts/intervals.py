"""Intervals as counts of months or microseconds, and as text."""

import re
from decimal import Decimal

from lochan.core import types as t
from lochan.core.errors import ExecutionError
from lochan.functions.casts.checks import by_value
from lochan.functions.casts.grammars import BLANKS
from lochan.functions.zones import MICROS_PER_DAY

Interval = t.YearMonthIntervalType | t.DayTimeIntervalType
SECOND = 1_000_000
_MONTHS = (12, 1)
_MICROS = (MICROS_PER_DAY, 3600 * SECOND, 60 * SECOND, SECOND)


# For each unit, whether it counts in months, days or microseconds, and how many.
_CALENDAR_UNITS = {
    "year": (0, 12),
    "month": (0, 1),
    "week": (1, 7),
    "day": (1, 1),
    "hour": (2, 3600 * SECOND),
    "minute": (2, 60 * SECOND),
    "second": (2, SECOND),
    "millisecond": (2, 1000),
    "microsecond": (2, 1),
}


def units(interval: Interval) -> tuple[int, ...]:
    """The size of each field of the type's family."""
    return _MONTHS if isinstance(interval, t.YearMonthIntervalType) else _MICROS


def holder(interval: Interval) -> t.IntegralType:
    return t.INT if isinstance(interval, t.YearMonthIntervalType) else t.LONG


def has_seconds(interval: Interval) -> bool:
    return units(interval)[interval.end] == SECOND


def calendar_months(interval: str) -> str:
    """SQL for a calendar interval's months. Its days are `day(interval)`."""
    return f"(year({interval}) * 12 + month({interval}))"


def calendar_micros(interval: str) -> str:
    return f"((hour({interval}) * 60 + minute({interval})) * 60000000 + microsecond({interval}))"


def interval_text(interval: Interval) -> str:
    """A template for `INTERVAL '1 02:03' DAY TO MINUTE` and its like."""
    sizes = units(interval)
    pieces = []
    for index in range(interval.start, interval.end + 1):
        first = index == interval.start
        rest = "abs($0::HUGEINT)" + ("" if first else f" % {sizes[index - 1]}")
        width = "02" if sizes is _MICROS and index else ""
        lead = "" if first else _separator(interval, index)
        pieces.append(f"printf('{lead}%{width}d', ({rest} // {sizes[index]})::BIGINT)")
    if has_seconds(interval):
        pieces.append(f"rtrim(rtrim(printf('.%06d', abs($0 % {SECOND})), '0'), '.')")
    return (
        f"'INTERVAL ''' || CASE WHEN $0 < 0 THEN '-' ELSE '' END || {' || '.join(pieces)}"
        f" || '''{interval.sql.removeprefix('INTERVAL')}'"
    )


def calendar_text() -> str:
    """A template for `1 years 2 days 3.5 seconds` and its like."""
    fields = ", ".join(
        f"nullif({unit}($0), 0) || ' {unit}s'"
        for unit in ("year", "month", "day", "hour", "minute")
    )
    seconds = "(nullif(microsecond($0), 0)::DECIMAL(9,0) * 0.000001)::VARCHAR"
    joined = f"concat_ws(' ', {fields}, rtrim(rtrim({seconds}, '0'), '.') || ' seconds')"
    return f"CASE WHEN $0 IS NOT NULL THEN coalesce(nullif({joined}, ''), '0 seconds') END"


def parse_call(interval: Interval, lenient: bool) -> str:
    family = str(isinstance(interval, t.YearMonthIntervalType)).upper()
    return f"{PARSE.name}($0, {family}, {interval.start}, {interval.end}, {str(lenient).upper()})"


def _separator(interval: Interval, index: int) -> str:
    if isinstance(interval, t.YearMonthIntervalType):
        return "-"
    return " " if index == 1 else ":"


def _parse(text: str, months: bool, start: int, end: int, lenient: bool) -> int | None:
    interval = (t.YearMonthIntervalType if months else t.DayTimeIntervalType)(start, end)
    value = _parse_fields(text.strip(BLANKS), interval)
    if value is None and not lenient:  # with ANSI off as well
        subclass = "WITH_NOTICE" if not months else ""
        raise ExecutionError(
            f"INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING_{subclass}".rstrip("_"),
            f"'{text}' is no {interval.sql}.",
        )
    return value


def _parse_fields(text: str, interval: Interval) -> int | None:
    negative = False
    qualifier = r"\s+".join(interval.sql.split()[1:])
    if whole := re.fullmatch(rf"(?i)INTERVAL\s+([+-]?)'(.*)'\s+{qualifier}", text):
        negative, text = whole[1] == "-", whole[2]
    later = range(interval.start + 1, interval.end + 1)
    pattern = r"([+-]?)(\d{1,19})" + "".join(rf"{_separator(interval, i)}(\d\d?)" for i in later)
    fraction = r"(\.\d{1,9})?" if has_seconds(interval) else "()"
    found = re.fullmatch(pattern + fraction, text, re.ASCII)
    if not found:
        return None
    sizes = units(interval)
    total = int(Decimal(found.groups()[-1] or 0) * SECOND)
    for index, digits in enumerate(found.groups()[1:-1], interval.start):
        if index > interval.start and int(digits) * sizes[index] >= sizes[index - 1]:
            return None
        total += int(digits) * sizes[index]
    total = -total if negative != (found[1] == "-") else total
    limit = 1 << holder(interval).bits - 1
    return total if -limit <= total < limit else None


def _parse_calendar(text: str) -> tuple[int, int, int] | None:
    """Months, days and nanoseconds, as Arrow takes them."""
    amount = r"([+-]?)\s*(\d+\.?\d{0,9}|\.\d{1,9})\s+([a-z]+?)s?(?:\s+|\Z)"
    text = re.sub(r"^interval\s+", "", text.strip(BLANKS).lower())
    if not re.fullmatch(f"(?:{amount})++", text, re.ASCII):
        return None
    totals = [0, 0, 0]
    for sign, number, unit in re.findall(amount, text):
        if unit not in _CALENDAR_UNITS or ("." in number and unit != "second"):
            return None
        place, size = _CALENDAR_UNITS[unit]
        totals[place] += int(Decimal(sign + number) * size)
    months, days, nanos = totals[0], totals[1], totals[2] * 1000
    return (months, days, nanos) if max(abs(months), abs(days), abs(nanos) >> 32) < 2**31 else None


PARSE_CALENDAR = by_value("parse_calendar", _parse_calendar, (t.STRING,), t.CALENDAR_INTERVAL)
PARSE = by_value("parse_interval", _parse, (t.STRING, t.BOOLEAN, t.INT, t.INT, t.BOOLEAN), t.LONG)
