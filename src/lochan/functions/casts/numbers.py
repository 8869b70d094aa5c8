"""Casts to and from numbers and booleans."""

from lochan.core import types as t
from lochan.functions.casts import from_string, intervals
from lochan.functions.casts.checks import limits, wrapped
from lochan.functions.casts.conversion import Conversion, Mode
from lochan.functions.casts.intervals import SECOND, Interval
from lochan.functions.casts.rules import FLOATING, always_fits
from lochan.functions.casts.to_string import java_digits
from lochan.functions.decimals import DOUBLE_DIGITS, OUT_OF_RANGE, below, scaled
from lochan.plan.dialect import fail, sql_type

_LAST_MICROS = 9_200_000_000_000_000_000


def overflow(source: t.DataType, target: t.DataType) -> str:
    return fail(
        "CAST_OVERFLOW",
        f"'The {source.sql} ', $0, ' does not fit {target.sql}. try_cast gives NULL instead.'",
    )


def to_number(source: t.DataType, target: t.DataType, mode: Mode) -> Conversion:
    """From a number, boolean, timestamp or interval."""
    value = "$0"
    held = source
    if source == t.TIMESTAMP:
        if isinstance(target, t.IntegralType):
            seconds = (
                f"(epoch_us($0) - (epoch_us($0) % {SECOND} + {SECOND}) % {SECOND}) // {SECOND}"
            )
            return Conversion(_narrowed(seconds, target), overflow(source, target))
        value, held = f"(epoch_us($0) / {SECOND})", t.DOUBLE
    elif isinstance(source, Interval):
        value, held = f"($0 // {intervals.units(source)[source.end]})", intervals.holder(source)
        if isinstance(target, t.DecimalType) and intervals.has_seconds(source):
            value, held = scaled("$0", 6), t.DecimalType(t.MAX_PRECISION, 6)
    if isinstance(target, t.DecimalType):
        return _to_decimal(value, held, target)
    if not isinstance(target, t.IntegralType):
        return Conversion(_to_floating(value, held, target))
    if held == t.BOOLEAN or (isinstance(held, t.IntegralType) and held.bits <= target.bits):
        return Conversion(f"{value}::{sql_type(target)}")
    if mode == "legacy" and not isinstance(source, Interval):
        return Conversion(_wrapping(value, held, target))
    if isinstance(held, FLOATING):
        low, high = limits(target)
        whole = f"trunc({value}::DOUBLE)"
        fits = f"{whole} >= {low}::DOUBLE AND {whole} <= {high}::DOUBLE"
        template = f"CASE WHEN {fits} THEN coalesce({_narrowed(whole, target)}, {high}) END"
        return Conversion(f"({template})::{sql_type(target)}", overflow(source, target))
    whole = f"trunc({value})" if isinstance(held, t.DecimalType) else value
    return Conversion(_narrowed(whole, target), overflow(source, target))


def to_timestamp(source: t.DataType) -> Conversion:
    """From seconds since 1970, or from a boolean."""
    if source == t.BOOLEAN:
        return Conversion("make_timestamptz($0::BIGINT)")
    malformed = None
    if isinstance(source, FLOATING):
        micros = f"CASE WHEN isfinite($0) THEN trunc($0::DOUBLE * {SECOND}) END"
        malformed = fail("CAST_INVALID_INPUT", "$0, ' is no TIMESTAMP.'")
    elif isinstance(source, t.DecimalType):
        micros = f"trunc($0)::HUGEINT * {SECOND} + trunc(($0 - trunc($0)) * {SECOND})::HUGEINT"
    else:
        micros = f"$0::{'HUGEINT' if source == t.LONG else 'BIGINT'} * {SECOND}"
    # Spark gives the last instant that it can hold, which is infinity to DuckDB.
    refusal = fail("UNSUPPORTED_FEATURE", "'Lochan does not support years past 290,000.'")
    fitting = (
        f"CASE WHEN abs(m) > {_LAST_MICROS} THEN {refusal} ELSE make_timestamptz(m::BIGINT) END"
    )
    return Conversion(f"invoke(lambda m: {fitting}, {micros})", malformed)


def to_interval(source: t.DataType, target: Interval) -> Conversion:
    unit = intervals.units(target)[target.end]
    if isinstance(source, Interval):
        return Conversion("$0" if intervals.has_seconds(target) else f"$0 - $0 % {unit}")
    count = f"$0::HUGEINT * {unit}"
    if isinstance(source, t.DecimalType):
        # A fraction of the last field is kept, to the microsecond or month.
        digits = t.DecimalType(t.MAX_PRECISION - 12, min(source.scale, 12))
        count = f"{_narrowed('$0', digits)} * '{unit}'::DECIMAL(12,0)"
    return Conversion(_narrowed(count, target), overflow(source, target))


def _narrowed(value: str, target: t.DataType) -> str:
    return f"TRY_CAST({value} AS {sql_type(target)})"


def _wrapping(value: str, source: t.DataType, target: t.IntegralType) -> str:
    if isinstance(source, t.DecimalType):
        if source.precision - source.scale < len(str(limits(target)[1])):
            return f"trunc({value})::{sql_type(target)}"
        return wrapped(f"trunc({value})::HUGEINT", target)
    if isinstance(source, t.IntegralType):
        return wrapped(f"{value}::BIGINT", target)
    # Java saturates to an int or a long, and then drops an int's high bits.
    wide = t.LONG if target == t.LONG else t.INT
    low, high = limits(wide)
    beyond = (
        f"CASE WHEN isnan({value}) THEN 0 WHEN {value} > 0 THEN {high}"
        f" WHEN {value} < 0 THEN {low} END"
    )
    saturated = f"coalesce({_narrowed(f'trunc({value})', wide)}, ({beyond})::{sql_type(wide)})"
    return saturated if target == wide else wrapped(f"{saturated}::BIGINT", target)


def _to_floating(value: str, source: t.DataType, target: t.DataType) -> str:
    native = f"{value}::{sql_type(target)}"
    if source == t.DOUBLE and target == t.FLOAT:
        return f"coalesce({_narrowed(value, target)}, ({value} * 'inf'::DOUBLE)::FLOAT)"
    if not isinstance(source, t.DecimalType):
        return native
    # DuckDB divides, which rounds correctly only while both of the numbers are exact.
    by_text = f"{value}::VARCHAR::{sql_type(target)}"
    if target == t.FLOAT or source.scale > DOUBLE_DIGITS:
        return by_text
    if source.precision <= DOUBLE_DIGITS:
        return native
    small = below(value, source, DOUBLE_DIGITS - source.scale)
    return f"CASE WHEN {small} THEN {native} ELSE {by_text} END"


def _to_decimal(value: str, source: t.DataType, target: t.DecimalType) -> Conversion:
    if always_fits(source, target):
        return Conversion(f"{value}::{sql_type(target)}")
    error = fail(OUT_OF_RANGE, f"$0, ' does not fit {target.sql}.'")
    if source == t.BOOLEAN:
        return Conversion(_narrowed(f"{value}::INTEGER", target), error)
    if not isinstance(source, FLOATING):
        return Conversion(_narrowed(value, target), error)
    # Spark rounds the double's printed digits. DuckDB rounds a product, which is the same
    # while that is small and not near a tie.
    double = f"{value}::DOUBLE"
    product = f"abs({double} * 1e{target.scale})"
    text = f"CASE WHEN {double} < 0 THEN '-' ELSE '' END || {java_digits(double, t.DOUBLE)}"
    printed = _narrowed(f"{double}::VARCHAR", target)
    template = (
        f"CASE WHEN {product} < 1e14 AND abs({product} - floor({product}) - 0.5) > 0.1"
        f" THEN {_narrowed(double, target)}"
        f" WHEN abs({double}) >= 1e-4 AND abs({double}) < 1e15 THEN {printed}"
        f" WHEN isfinite({double}) THEN {from_string.exact_decimal(text, target)} END"
    )
    return Conversion(
        template, f"CASE WHEN isfinite({double}) THEN {error} END", (from_string.DECIMAL,)
    )
