"""Casts of strings. DuckDB reads the usual spellings, and `grammars` the rest.

DuckDB's own casts accept more than Spark's (`1_000`, `0x10`, `24:00:00`), so none runs unguarded.
"""

from lochan.core import types as t
from lochan.functions.casts import grammars, intervals
from lochan.functions.casts.checks import by_value
from lochan.functions.casts.conversion import Conversion, Mode
from lochan.functions.decimals import OUT_OF_RANGE
from lochan.functions.zones import from_local_sql
from lochan.plan.dialect import fail, sql_type, string

_TOO_LONG = "NUMERIC_OUT_OF_SUPPORTED_RANGE"
_BLANK = r"[\x00-\x20\x7f]*"
_PLAIN = r"[+-]?(\d+\.?\d*|\.\d+)"
_DAY = r"\d{4}-\d\d-\d\d"
_CLOCK = r"[ T]([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,9})?"


def _plain_decimal(text: str, precision: int, scale: int) -> str | None:
    value = grammars.parse_decimal(text, t.DecimalType(precision, scale))
    return None if value is None else f"{value:f}"


def _timestamp(text: str, zone: str) -> int | None:
    return grammars.parse_timestamp(text, zone or None)


_DOUBLE = by_value("parse_double", grammars.parse_double, (t.STRING,), t.DOUBLE)
_DATE = by_value("parse_date", grammars.parse_date, (t.STRING,), t.INT)
_TIMESTAMP = by_value("parse_timestamp", _timestamp, (t.STRING, t.STRING), t.LONG)
DECIMAL = by_value("parse_decimal", _plain_decimal, (t.STRING, t.INT, t.INT), t.STRING)


def from_string(target: t.DataType, mode: Mode, zone: str) -> Conversion:
    native = f"TRY_CAST($0 AS {sql_type(target)})"
    malformed = fail(
        "CAST_INVALID_INPUT",
        f"'The value ''', $0, ''' is no {target.sql}. try_cast gives NULL for such values.'",
    )
    match target:
        case t.BinaryType():
            return Conversion("encode($0)")
        case t.BooleanType():
            return Conversion(_boolean(), malformed)
        case t.IntegralType():
            return Conversion(_integer(target, mode), malformed)
        case t.FloatType() | t.DoubleType():
            rest = f"{_DOUBLE.name}($0)::VARCHAR::{sql_type(target)}"
            template = _tiers([(grammars.NUMBER, native)], r"(?is).*(\d|inf|nan).*", rest)
            return Conversion(template, malformed, (_DOUBLE,))
        case t.DecimalType():
            message = f"$0, ' does not fit {target.sql}.'"
            too_large = (
                f"CASE WHEN abs(TRY_CAST($0 AS DOUBLE)) > 1e38 THEN {fail(_TOO_LONG, message)}"
                f" ELSE {fail(OUT_OF_RANGE, message)} END"
            )
            is_number = _matches(f"{_BLANK}{grammars.NUMBER}{_BLANK}")
            error = f"CASE WHEN {is_number} THEN {too_large} ELSE {malformed} END"
            template = _tiers([(_PLAIN, native)], r"(?s).*\pN.*", exact_decimal("$0", target))
            return Conversion(template, error, (DECIMAL,))
        case t.DateType():
            usual = (f"{_DAY}([ T].*)?", "TRY_CAST(left($0, 10) AS DATE)")
            template = _tiers([usual], r"(?s)\D*\d{4}.*", f"DATE '1970-01-01' + {_DATE.name}($0)")
            return Conversion(template, malformed, (_DATE,))
        case t.TimestampType() | t.TimestampNTZType():
            template = _timestamps(zone if target == t.TIMESTAMP else "")
            return Conversion(template, malformed, (_TIMESTAMP,))
        case t.YearMonthIntervalType() | t.DayTimeIntervalType():
            parsed = intervals.parse_call(target, lenient=mode == "try")
            return Conversion(f"{parsed}::{sql_type(target)}", uses=(intervals.PARSE,))
    assert target == t.CALENDAR_INTERVAL
    return Conversion(f"{intervals.PARSE_CALENDAR.name}($0)", uses=(intervals.PARSE_CALENDAR,))


def exact_decimal(text: str, target: t.DecimalType) -> str:
    """DuckDB's reading of an exponent fails for some numbers that fit, such as `15e-1`."""
    return f"{DECIMAL.name}({text}, {target.precision}, {target.scale})::{sql_type(target)}"


def _matches(pattern: str) -> str:
    return f"regexp_full_match($0, '{pattern}')"


def _tiers(usual: list[tuple[str, str]], plausible: str, rest: str) -> str:
    """Text that is not even `plausible`, such as '' or 'N/A', never reaches Python."""
    tiers = (f"WHEN {_matches(pattern)} THEN {sql}" for pattern, sql in [*usual, (plausible, rest)])
    return f"CASE {' '.join(tiers)} END"


def _boolean() -> str:
    word = f"lower(regexp_extract($0, '^{_BLANK}(\\w+){_BLANK}$', 1))"
    return (
        "CASE WHEN $0 = 'true' THEN TRUE WHEN $0 = 'false' THEN FALSE"
        f" WHEN {word} IN {grammars.TRUE_WORDS} THEN TRUE"
        f" WHEN {word} IN {grammars.FALSE_WORDS} THEN FALSE END"
    )


def _integer(target: t.IntegralType, mode: Mode) -> str:
    # With ANSI off a fraction is dropped, and needs no digit before it.
    number = r"([+-]?)(?:(\d+)(?:\.\d*)?|\.\d*)" if mode == "legacy" else r"([+-]?)(\d+)"
    padded = f"{_BLANK}{number}{_BLANK}"
    digits = rf"regexp_replace($0, '^{padded}$', '\10\2')"
    tiers = [(r"-?\d+", f"TRY_CAST($0 AS {sql_type(target)})")]
    return _tiers(tiers, padded, f"TRY_CAST({digits} AS {sql_type(target)})")


def _timestamps(zone: str) -> str:
    local = "TRY_CAST($0 AS TIMESTAMP)"
    parsed = f"{_TIMESTAMP.name}($0, {string(zone)})"
    plausible = r"(?s).*(\d{4}|\d:\d|T\d).*"
    if not zone:
        return _tiers([(f"{_DAY}({_CLOCK}Z?)?", local)], plausible, f"make_timestamp({parsed})")
    usual = [
        (f"{_DAY}({_CLOCK})?", from_local_sql(local, zone)),
        (rf"{_DAY}{_CLOCK}(Z|[+-](0\d|1[0-7])(:?[0-5]\d)?)", "TRY_CAST($0 AS TIMESTAMPTZ)"),
    ]
    return _tiers(usual, plausible, f"make_timestamptz({parsed})")
