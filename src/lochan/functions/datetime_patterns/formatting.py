"""Dates and timestamps as text, by a pattern."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from lochan.core import types as t
from lochan.core.errors import ExecutionError, Unsupported
from lochan.core.settings import TIME_PARSER_POLICY
from lochan.functions import zones
from lochan.functions.context import Context
from lochan.functions.datetime_patterns import names
from lochan.functions.datetime_patterns.pattern import (
    ZONE_LETTERS,
    Element,
    Field,
    Section,
    leaves,
    read_pattern,
)
from lochan.plan.dialect import string
from lochan.plan.typed import Call, Expression

# The templates read `clock`, the local time, and `instant`.
_OFFSET = "((epoch_us(clock) - epoch_us(instant)) // 1000000)"
_CLOCK_LETTERS = "aHhKkmsS"
_STRFTIME = {
    **dict.fromkeys("ML", ("%-m", "%m", "%b", "%B")),
    "d": ("%-d", "%d"),
    "D": ("%-j", "", "%j"),
    "E": ("%a", "%a", "%a", "%A"),
    "a": ("%p",),
    "H": ("%-H", "%H"),
    "h": ("%-I", "%I"),
    "m": ("%-M", "%M"),
    "s": ("%-S", "%S"),
    "S": ("", "", "%g", "", "", "%f", "%f0", "%f00", "%f000"),
}
_NUMBERS = {
    "D": "dayofyear(clock)",
    "F": "(day(clock) - 1) % 7 + 1",
    "K": "hour(clock) % 12",
    "k": "(hour(clock) + 23) % 24 + 1",
    **dict.fromkeys("Qq", "quarter(clock)"),
}


class _Sql(Struct, frozen=True):
    """A piece that `strftime` cannot print."""

    text: str


def format_datetime(
    value: Expression, pattern: str, context: Context, zone: str | None = None
) -> Expression:
    """`value` is a DATE, TIMESTAMP or TIMESTAMP_NTZ; only a TIMESTAMP has a zone to print."""
    if context.settings.legacy_time_parser and value.type != t.TIMESTAMP_NTZ:
        raise Unsupported(f"the pattern '{pattern}' here, with {TIME_PARSER_POLICY}=LEGACY")
    zone = zone or context.settings.time_zone
    return format_elements(value, read_pattern(pattern, parsing=False), zone)


def format_elements(value: Expression, elements: Sequence[Element], zone: str) -> Expression:
    lacking = "" if value.type == t.TIMESTAMP else ZONE_LETTERS
    flat = list(_flattened(elements, lacking + (_CLOCK_LETTERS if value.type == t.DATE else "")))
    has_era = any(isinstance(e, Field) and e.letter == "G" for e in leaves(elements))
    body = _joined([_piece(element, zone, has_era) for element in flat])
    if Field("y", 4) in flat:
        usual = ["%Y" if e == Field("y", 4) else _piece(e, zone, has_era) for e in flat]
        body = (
            "CASE WHEN clock >= '0001-01-01' AND clock < '10000-01-01'"
            f" THEN {_joined(usual)} ELSE {body} END"
        )
    clock = zones.to_local_sql("$0", zone) if value.type == t.TIMESTAMP else "$0"
    body = f"CASE WHEN clock IS NOT NULL THEN {body} END"
    template = f"invoke(lambda clock, instant: {body}, {clock}, $0)"
    return Call(t.STRING, value.nullable, "date_format", template, (value,))


def _flattened(elements: Sequence[Element], lacking: str) -> Iterator[str | Field]:
    """Leaves out the sections that need a field which the value lacks."""
    for element in elements:
        if isinstance(element, Section):
            if not any(isinstance(e, Field) and e.letter in lacking for e in element.elements):
                yield from _flattened(element.elements, lacking)
        elif isinstance(element, Field) and element.letter in lacking:
            message = f"The value has no field for the pattern letter {element.letter}."
            raise ExecutionError("INVALID_DATETIME_PATTERN.WITH_SUGGESTION", message)
        else:
            yield element


def _joined(pieces: Sequence[str | _Sql]) -> str:
    parts = []
    for is_codes, run in groupby(pieces, lambda piece: isinstance(piece, str)):
        texts = [piece if isinstance(piece, str) else f"({piece.text})" for piece in run]
        parts += [f"strftime(clock, {string(''.join(texts))})"] if is_codes else texts
    return f"concat({', '.join(parts)})" if len(parts) > 1 else parts[0] if parts else "''"


def _piece(element: str | Field, zone: str, has_era: bool) -> str | _Sql:
    if isinstance(element, str):
        return element.replace("%", "%%")
    letter, count = element.letter, element.count
    if letter in _STRFTIME and (code := _STRFTIME[letter][count - 1]):
        return code
    if letter in _NUMBERS and count <= 2:
        return _Sql(f"printf('%0{count}d', {_NUMBERS[letter]})")
    match letter:
        case "y":
            return _Sql(_year(count, has_era))
        case "S":
            return _Sql(f"left(strftime(clock, '%f'), {count})")
        case "G":
            before, after = names.FULL_ERAS if count == 4 else names.ERAS
            return _Sql(f"CASE WHEN year(clock) > 0 THEN '{after}' ELSE '{before}' END")
        case "Q" | "q" if count == 3:
            return _Sql("'Q' || quarter(clock)")
        case "Q" | "q":
            return _Sql("['1st', '2nd', '3rd', '4th'][quarter(clock)] || ' quarter'")
        case "V":
            return zones.java_id(zone)
        case "z":
            return _zone_name(zone, full=count == 4)
    return _Sql(_offset(letter, count))


def _year(count: int, has_era: bool) -> str:
    year = "greatest(year(clock), 1 - year(clock))" if has_era else "year(clock)"
    if count == 2:
        return f"printf('%02d', abs({year}) % 100)"
    plus = f"WHEN {year} >= {10**count} THEN '+'" if count >= 4 else ""
    return f"CASE WHEN {year} < 0 THEN '-' {plus} ELSE '' END || printf('%0{count}d', abs({year}))"


def _offset(letter: str, count: int) -> str:
    hours, minutes, seconds = (
        f"abs({_OFFSET}) {part}" for part in ("// 3600", "// 60 % 60", "% 60")
    )
    sign = f"CASE WHEN {_OFFSET} < 0 THEN '-' ELSE '+' END"
    is_localized = letter == "O" or (letter, count) == ("Z", 4)
    if letter == "Z" and not is_localized:
        letter, count = ("X", 5) if count == 5 else ("x", 2)
    colon = ":" if is_localized or count in (3, 5) else ""
    width = "" if is_localized and count == 1 else "02"
    parts = [sign, f"printf('%{width}d', {hours})", f"printf('{colon}%02d', {minutes})"]
    if count == 1:
        rest = f"abs({_OFFSET}) % 3600" if is_localized else minutes
        parts[2] = f"CASE WHEN {rest} > 0 THEN {parts[2]} END"
    if count >= 4 or is_localized:
        parts.append(f"CASE WHEN {seconds} > 0 THEN printf('{colon}%02d', {seconds}) END")
    text = f"concat({', '.join(parts)})"
    if is_localized:
        return f"CASE WHEN {_OFFSET} = 0 THEN 'GMT' ELSE 'GMT' || {text} END"
    return f"CASE WHEN {_OFFSET} = 0 THEN 'Z' ELSE {text} END" if letter == "X" else text


def _zone_name(zone: str, full: bool) -> str | _Sql:
    known = zones.java_id(zone)
    if known in ("UTC", "Etc/UTC"):
        return "Coordinated Universal Time" if full else "UTC"
    if known == "GMT":
        return "Greenwich Mean Time" if full else "GMT"
    if known[0] in "+-" or known == "Z":
        return known
    for entry in names.ZONES:
        if known in entry.regions.split():
            standard, daylight = entry.full if full else entry.short
            is_daylight = f"{_OFFSET} - {entry.minutes * 60} IN (3600, 7200)"
            return _Sql(f"CASE WHEN {is_daylight} THEN '{daylight}' ELSE '{standard}' END")
    raise Unsupported(f"the pattern letter 'z' in the zone {zone}", "Use VV or XXX.")
