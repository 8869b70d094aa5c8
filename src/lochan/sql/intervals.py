"""Interval literals: `1 DAY 2 HOURS`, `'1-2' YEAR TO MONTH` and `'1 day'`."""

import re

from lochan.core.types import DayTimeIntervalType, YearMonthIntervalType
from lochan.plan.expressions import Literal
from lochan.sql.cursor import Cursor
from lochan.sql.lexer import NUMBER, STRING

YEAR_MONTH = ("YEAR", "MONTH")
DAY_TIME = ("DAY", "HOUR", "MINUTE", "SECOND")

_SECOND = 1_000_000
# Each unit's size in months or microseconds, and the field of the type that holds it.
_UNITS = {
    "YEAR": (12, "YEAR"),
    "MONTH": (1, "MONTH"),
    "WEEK": (7 * 86_400 * _SECOND, "DAY"),
    "DAY": (86_400 * _SECOND, "DAY"),
    "HOUR": (3_600 * _SECOND, "HOUR"),
    "MINUTE": (60 * _SECOND, "MINUTE"),
    "SECOND": (_SECOND, "SECOND"),
    "MILLISECOND": (1_000, "SECOND"),
    "MICROSECOND": (1, "SECOND"),
}
# What comes before a field that is not the first, and the value that it must stay below.
_LATER_FIELDS = {"MONTH": ("-", 12), "HOUR": (" ", 24), "MINUTE": (":", 60), "SECOND": (":", 60)}
_AMOUNT = r"\s*+([+-]?)\s*+(?=\.?[0-9])([0-9]{0,19})(\.[0-9]{0,9})?\s++([A-Z]++)(?:\s++|\Z)"


def starts_value(c: Cursor, ahead: int = 0) -> bool:
    ahead += c.peek(ahead) in ("+", "-")
    unit = c.peek(ahead + 1).removesuffix("S")
    return c.peek(ahead) in (NUMBER, STRING) and (unit in _UNITS or unit == "NANOSECOND")


def with_units(c: Cursor) -> Literal:
    start = c.index
    c.expect("INTERVAL")
    amounts: list[str] = []
    while starts_value(c):
        negative = c.accept_any("+", "-") == "-"
        is_string = c.key == STRING
        value = c.string() if is_string else c.take()
        unit = c.take().upper()
        if c.accept("TO"):
            last = c.expect_any(*YEAR_MONTH, *DAY_TIME)
            if amounts or starts_value(c) or not is_string:
                raise c.invalid("An interval with TO takes one value, as a string.", start)
            return _unit_to_unit(c, start, value, negative, unit, last)
        if re.search("[A-Za-z]", value):
            raise c.invalid(f"The amount of {unit} must be a plain number.", start)
        if negative:
            value = value[1:] if value.startswith("-") else "-" + value
        amounts.append(f"{value} {unit}")
    if interval := from_text(c, " ".join(amounts)):
        return interval
    raise c.error(
        "INVALID_INTERVAL_FORMAT",
        "An interval takes whole numbers of units from years to microseconds, within its range; "
        "only seconds may have a fraction.",
        start,
    )


def from_text(c: Cursor, text: str) -> Literal | None:
    """Reads `1 day 2 hours`."""
    text = text.strip().upper().removeprefix("INTERVAL ")
    amount = re.compile(_AMOUNT)
    total, position = 0, 0
    fields: set[str] = set()
    while position < len(text) or not fields:
        if not (match := amount.match(text, position)):
            return None
        sign, whole, fraction, unit = match.groups()
        unit = unit.removesuffix("S")
        if unit not in _UNITS or (fraction and unit != "SECOND"):
            return None
        size, field = _UNITS[unit]
        value = int(whole or 0) * size + _microseconds(fraction)
        total += -value if sign == "-" else value
        fields.add(field)
        position = match.end()
    if fields & {*YEAR_MONTH} and fields & {*DAY_TIME}:
        raise c.invalid("An interval cannot mix years or months with smaller units.", c.index - 1)
    return _literal(total, fields)


def _unit_to_unit(
    c: Cursor, start: int, text: str, negative: bool, first: str, last: str
) -> Literal:
    family = YEAR_MONTH if first in YEAR_MONTH else DAY_TIME
    if first not in family or last not in family[family.index(first) + 1 :]:
        message = f"There are no intervals from {first} to {last}."
        raise c.error("INVALID_INTERVAL_FORMAT.UNSUPPORTED_FROM_TO_EXPRESSION", message, start)
    fields = family[family.index(first) : family.index(last) + 1]
    digits = "{1,10}" if family is YEAR_MONTH else "{1,2}"
    later = "".join(f"{_LATER_FIELDS[field][0]}([0-9]{digits})" for field in fields[1:])
    fraction = r"(\.[0-9]{1,9})?" if last == "SECOND" else "()"
    if match := re.fullmatch(f"([+-]?)([0-9]{{1,19}}){later}{fraction}", text.strip()):
        values = dict(zip(fields, map(int, match.groups()[1:-1]), strict=True))
        total = sum(value * _UNITS[field][0] for field, value in values.items())
        total += _microseconds(match.groups()[-1])
        interval = _literal(-total if negative != (match[1] == "-") else total, {*fields})
        if interval and all(values[field] < _LATER_FIELDS[field][1] for field in fields[1:]):
            return interval
    message = f"This is not a valid {first} TO {last} interval."
    raise c.error("INVALID_INTERVAL_FORMAT", message, start)


def _microseconds(fraction: str | None) -> int:
    return int(fraction[1:7].ljust(6, "0")) if fraction else 0


def _literal(total: int, fields: set[str]) -> Literal | None:
    if indexes := [index for index, field in enumerate(YEAR_MONTH) if field in fields]:
        months = YearMonthIntervalType(indexes[0], indexes[-1])
        return Literal(total, months) if -(2**31) <= total < 2**31 else None
    indexes = [index for index, field in enumerate(DAY_TIME) if field in fields]
    time = DayTimeIntervalType(indexes[0], indexes[-1])
    return Literal(total, time) if -(2**63) <= total < 2**63 else None
