"""Text as dates and timestamps, by a pattern, under Java's strict resolution."""

from collections.abc import Mapping, Sequence
from functools import cache
from zoneinfo import available_timezones

from lochan.core import types as t
from lochan.core.errors import ExecutionError, Unsupported
from lochan.core.settings import TIME_PARSER_POLICY
from lochan.core.zones import parse_zone
from lochan.functions import zones
from lochan.functions.casts.checks import by_value, or_fail
from lochan.functions.context import Context
from lochan.functions.dates import checked_date
from lochan.functions.datetime_patterns import names
from lochan.functions.datetime_patterns.pattern import Element, Field, read_pattern
from lochan.functions.datetime_patterns.scanning import Scanner, escaped, words_of
from lochan.plan.dialect import fail, string
from lochan.plan.typed import Call, Expression

_RANGES = {
    "D": (1, 366),
    "H": (0, 23),
    "k": (1, 24),
    "K": (0, 11),
    "h": (1, 12),
    "m": (0, 59),
    "s": (0, 59),
    "X": (-64_800, 64_800),
}
_STRPTIME = {"y": "%Y", "M": "%m", "d": "%d", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f"}


def parse_datetime(
    text: Expression,
    pattern: str,
    data_type: t.DataType,
    context: Context,
    on_error_null: bool,
    zone: str | None = None,
) -> Expression:
    """Only a TIMESTAMP heeds a zone in the text; without one it is in `zone`."""
    if context.settings.legacy_time_parser and data_type != t.TIMESTAMP_NTZ:
        raise Unsupported(f"the pattern '{pattern}' here, with {TIME_PARSER_POLICY}=LEGACY")
    zone = zone or context.settings.time_zone
    elements = read_pattern(pattern, parsing=True)
    scanner = Scanner(elements)
    is_zoned = data_type == t.TIMESTAMP and any(letter in scanner.values for letter in "XVz")
    template = _resolved(scanner, zone if is_zoned else None)
    if scanner.is_separated and (usual := _usual(elements)):
        template = f"coalesce({usual}, {template})"
    if data_type == t.DATE:
        template += "::DATE"
    elif data_type == t.TIMESTAMP and not is_zoned:
        template = zones.from_local_sql(template, zone)
    if not on_error_null:
        template = or_fail(template, cannot_parse(pattern))
    nullable = on_error_null or text.nullable
    uses = (_REGION,) if _REGION.name in template else ()
    return Call(data_type, nullable, "to_timestamp", template, (text,), uses=uses)


def cannot_parse(pattern: str) -> str:
    reason = string(f"' does not fit the pattern '{pattern}'. try_to_timestamp gives NULL instead.")
    return fail("CANNOT_PARSE_TIMESTAMP", f"'The text ''', $0, {reason}")


def _usual(elements: Sequence[Element]) -> str | None:
    """`strptime`, which is far quicker, for text of the plainest shape."""
    letters = [element.letter for element in elements if isinstance(element, Field)]
    halves = ("h" in letters, "a" in letters, "H" not in letters)
    if "y" not in letters or len(set(letters)) < len(letters) or (any(halves[:2]) > all(halves)):
        return None
    shape = codes = ""
    was_open = False
    for element in elements:
        if isinstance(element, str):
            shape, codes = shape + escaped(element), codes + element.replace("%", "%%")
            was_open = False
            continue
        if not isinstance(element, Field) or was_open:
            return None
        letter, count = element.letter, element.count
        if letter == "a" or (letter == "M" and count > 2):
            regex, code = "|".join(words_of(element)), {1: "%p", 3: "%b", 4: "%B"}[count]
        elif letter not in _STRPTIME or (letter == "y" and count != 4):
            return None
        else:
            was_open = letter == "S" or count == 1
            digits = f"1,{min(count, 6)}" if letter == "S" else "1,2" if count == 1 else count
            regex, code = rf"\d{{{digits}}}", _STRPTIME[letter]
        shape, codes = f"{shape}(?:{regex})", codes + code
    parsed = f"try_strptime($0, {string(codes)})"
    return f"CASE WHEN regexp_full_match($0, {string(shape)}) THEN {parsed} END"


def _resolved(scanner: Scanner, zone: str | None) -> str:
    """A TIMESTAMP if given the zone to fall back on, or else the local time."""
    # SQL ignores case, so the variables take the letters' codes.
    field = {letter: f"field{ord(letter)}" for letter in scanner.values}
    given = {field[letter]: _first(values) for letter, values in scanner.values.items()}
    agreed = [check for values in scanner.values.values() for check in _agree(values)]
    given["is_read"] = _unless_false(["found.done <> ''", *scanner.checks, *agreed])
    checks = [f"{field[c]} BETWEEN {a} AND {b}" for c, (a, b) in _RANGES.items() if c in field]
    local = f"make_timestamp(epoch_us({_date(field, checks)}) + {_time(field, checks)})"
    moment = local if zone is None else _instant(local, field, zone)
    body = f"CASE WHEN is_read AND {_unless_false(checks)} THEN {moment} END"
    inner = f"invoke(lambda {', '.join(given)}: {body}, {', '.join(given.values())})"
    found = f"regexp_extract($0 || chr(0), {string(scanner.regex)}, {scanner.groups})"
    return f"invoke(lambda found: CASE WHEN found.done <> '' THEN {inner} END, {found})"


def _date(field: Mapping[str, str], checks: list[str]) -> str:
    year = field.get("y", "NULL")
    if "G" in field:
        checks.append(f"{year} > 0")
        year = f"CASE {field['G']} WHEN 1 THEN {year} WHEN 0 THEN 1 - {year} END"
    year = f"coalesce({year}, 1970)"
    month, day = (f"coalesce({field.get(letter, 'NULL')}, 1)" for letter in "Md")
    date = checked_date(year, month, day)
    if "D" not in field:
        return date
    date = f"CASE WHEN {field['D']} IS NULL THEN {date}"
    date += f" ELSE {checked_date(year, '1', '1')} + least({field['D']} - 1, 366) END"
    parts = {"year": year, "month": field.get("M"), "day": field.get("d")}
    checks += [f"{part}({date}) = {value}" for part, value in parts.items() if value]
    return date


def _time(field: Mapping[str, str], checks: list[str]) -> str:
    """In microseconds."""
    of_day = [f"({field[letter]} % 24)" for letter in "Hk" if letter in field]
    of_half = [f"({field[letter]} % 12)" for letter in "Kh" if letter in field]
    checks += _agree(of_day) + _agree(of_half)
    half = field.get("a", "NULL")
    if of_day and (of_half or "a" in field):
        # Java compares one of these alone with the hour only if the time skips no field.
        whole, part = _first(of_day), _first([*of_half, "NULL"])
        m, s, n = (f"({field.get(letter, 'NULL')} IS NOT NULL)" for letter in "msS")
        is_compared = f"({m} >= {s} AND {s} >= {n}) OR {part} + {half} IS NOT NULL"
        agrees = f"{whole} % 12 = {part} AND {whole} // 12 = {half}"
        checks.append(f"CASE WHEN {is_compared} THEN {agrees} END")
    hour = _first([*of_day, f"{_first([*of_half, '0'])} + coalesce({half}, 0) * 12"])
    minute, second, nanos = (f"coalesce({field.get(letter, 'NULL')}, 0)" for letter in "msS")
    return f"(({hour}::BIGINT * 60 + {minute}) * 60 + {second}) * 1000000 + {nanos} // 1000"


def _instant(local: str, field: Mapping[str, str], zone: str) -> str:
    branches = []
    for letter in filter(field.__contains__, "Vz"):
        region = f"{_REGION.name}({field[letter]}, {letter == 'z'})"
        in_region = zones.from_region_sql(local, region)
        branches.append(f"WHEN {field[letter]} IS NOT NULL THEN {in_region}")
    if offset := field.get("X"):
        shifted = f"make_timestamptz(epoch_us({local}) - {offset}::BIGINT * 1000000)"
        branches.append(f"WHEN {offset} IS NOT NULL THEN {shifted}")
    return f"CASE {' '.join(branches)} ELSE {zones.from_local_sql(local, zone)} END"


def _first(values: Sequence[str]) -> str:
    return f"coalesce({', '.join(values)})"


def _agree(values: Sequence[str]) -> list[str]:
    listed = ", ".join(values)
    return [f"least({listed}) = greatest({listed})"] if len(values) > 1 else []


def _unless_false(checks: Sequence[str]) -> str:
    """A check on a field that was left out is NULL, and passes."""
    return f"coalesce({' AND '.join(checks) or 'TRUE'}, TRUE)"


@cache
def _regions() -> dict[str, str]:
    return {region.lower(): region for region in available_timezones()}


def _region(text: str, takes_names: bool) -> str | None:
    word = text.upper()
    if word in ("Z", "UT", "UTC", "GMT") or ":" in word:
        return zones.region_name(word) if parse_zone(word) else None
    for entry in names.ZONES if takes_names else ():
        if word in entry.short:
            return entry.regions.split()[0]
    if takes_names and "/" not in word:
        raise ExecutionError(
            "UNSUPPORTED_FEATURE", f"Lochan does not support the zone name '{text}' in parsed text."
        )
    return None if word in ("EST", "MST", "HST") else _regions().get(text.lower())


_REGION = by_value("parsed_region", _region, (t.STRING, t.BOOLEAN), t.STRING)
