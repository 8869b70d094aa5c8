"""`format_string`, as java.util.Formatter does it."""

import decimal
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct

from lochan.core import types as t
from lochan.core.errors import AnalysisError, ExecutionError, Unsupported
from lochan.functions.casts.cast import cast
from lochan.functions.casts.to_string import Printer
from lochan.functions.invocation import Invocation
from lochan.functions.registry import apply, function
from lochan.functions.specializing import with_options
from lochan.functions.templates import known, listed
from lochan.plan.build import native
from lochan.plan.typed import ArrowFunction, Expression, literal

_SPECIFIER = re.compile(r"(?s)%(?:(\d+)\$)?([-#+ 0,(<]*)(\d*)(?:\.(\d+))?(.?)|[^%]+")
_EXACT = decimal.Context(prec=decimal.MAX_PREC, rounding=decimal.ROUND_HALF_UP)
_FLAGS = {"s": "-", "b": "-", "c": "-", "%": "-", "n": "", "d": "-+ 0,(", "x": "-#0", "o": "-#0"}
_FLAGS |= {"f": "-#+ 0,(", "e": "-#+ 0(", "g": "-+ 0,("}
# Java's class for each type, by a letter. Dates and times reach it as Spark's own numbers.
_BITS = {"B": 8, "S": 16, "I": 32, "J": 64}
_KINDS: dict[type[t.DataType], str] = {
    t.ByteType: "B",
    t.ShortType: "S",
    t.IntegerType: "I",
    t.LongType: "J",
    t.DateType: "I",
    t.TimestampType: "J",
    t.TimestampNTZType: "J",
    t.YearMonthIntervalType: "I",
    t.DayTimeIntervalType: "J",
    t.FloatType: "F",
    t.DoubleType: "D",
    t.BooleanType: "Z",
    t.StringType: "L",
    t.DecimalType: "L",
    t.NullType: "L",
}
_TAKES = {"d": "BSIJ", "x": "BSIJ", "o": "BSIJ", "c": "BSI", "f": "FD", "e": "FD", "g": "FD"}


class _Specifier(Struct, frozen=True):
    index: int
    flags: str
    width: int
    precision: int | None
    conversion: str
    is_upper: bool


def _invalid(reason: str) -> ExecutionError:
    return ExecutionError("INVALID_PARAMETER_VALUE.FORMAT", f"In `format_string`, {reason}.")


@lru_cache(maxsize=1024)
def _parse(pattern: str, count: int) -> list[str | _Specifier]:
    parts: list[str | _Specifier] = []
    ordinary = index = -1
    for found in _SPECIFIER.finditer(pattern):
        number, flags, width, precision, letter = found.groups()
        if letter is None:
            parts.append(found[0])
            continue
        if letter and letter in "aAhHtT":
            raise Unsupported(f"%{letter} in `format_string`")
        conversion, own = letter.lower() if letter in "SBCXEG" else letter, flags.replace("<", "")
        if (
            conversion not in _FLAGS
            or not set(own) <= set(_FLAGS[conversion])
            or len(set(own)) < len(own)
            or any(set(pair) <= set(own) for pair in ("-0", "+ "))
            or (not width and set(own) & set("-0"))
            or (precision and conversion not in "sbfeg")
        ):
            raise _invalid(f"'{found[0]}' is no format specifier")
        if conversion in "%n":
            text = "%" if conversion == "%" else "\n"
            parts.append((text.ljust if "-" in own else text.rjust)(int(width or 0)))
            continue
        if "<" not in flags:
            ordinary += not number
            index = int(number) - 1 if number else ordinary
        if not 0 <= index < count:
            raise _invalid(f"'{found[0]}' has no argument")
        digits = int(precision) if precision else None
        parts.append(_Specifier(index, own, int(width or 0), digits, conversion, letter.isupper()))
    return parts


def _formatted(spec: _Specifier, kind: str, text: str | None, as_double: str | None) -> str:
    """`text` is what Java's toString gives."""
    if spec.conversion == "b":
        text = text if text and kind == "Z" else "false" if text is None else "true"
    if text is None or spec.conversion in "sb":
        units = ("null" if text is None else text).encode("utf-16-le")
        kept = units if spec.precision is None else units[: 2 * spec.precision]
        text = kept.decode("utf-16-le", "replace").replace("\ufffd", "?", kept != units)
    elif kind not in _TAKES[spec.conversion]:
        raise _invalid(f"%{spec.conversion} cannot show argument {spec.index + 1}, '{text}'")
    elif spec.conversion == "c":
        if not 0 <= int(text) <= 0x10FFFF:
            raise _invalid(f"{text} is no character")
        text = chr(int(text)).encode(errors="replace").decode()
    else:
        text = _number(spec, kind, as_double or text)
    padding = " " * (spec.width - len(text.encode("utf-16-le")) // 2)
    text = text + padding if "-" in spec.flags else padding + text
    return text.upper() if spec.is_upper else text


def _number(spec: _Specifier, kind: str, text: str) -> str:
    flags, digits = spec.flags, text.lstrip("-")
    before, after = "+" if "+" in flags else " " if " " in flags else "", ""
    if digits != text:
        before, after = ("(", ")") if "(" in flags else ("-", "")
    if digits in ("NaN", "Infinity"):
        return digits if digits == "NaN" else before + digits + after
    if spec.conversion in "xo":
        before = {"x": "0x", "o": "0"}[spec.conversion] if "#" in flags else ""
        digits = format(int(text) % 2 ** _BITS[kind], spec.conversion)
    else:
        digits = _magnitude(spec, decimal.Decimal(digits))
    return before + digits.zfill(("0" in flags) * spec.width - len(before + after)) + after


def _magnitude(spec: _Specifier, value: decimal.Decimal) -> str:
    conversion, grouping = spec.conversion, "," * ("," in spec.flags)
    decimals = 0 if conversion == "d" else 6 if spec.precision is None else spec.precision
    with decimal.localcontext(_EXACT):
        if conversion == "g":
            decimals = max(decimals, 1) - 1
            exponent = decimal.Decimal(f"{value:.{decimals}e}").adjusted() if value else 0
            if -4 <= exponent <= decimals:
                conversion, decimals = "f", decimals - exponent
        point = "." * ("#" in spec.flags and not decimals)
        if conversion in "df":
            return f"{value:{grouping}.{decimals}f}{point}"
        mantissa, power = f"{value:.{decimals}e}".split("e")
        return f"{mantissa}{point}e{int(power) if value else 0:+03d}"


def _format_rows(patterns: Any, kinds: Any, texts: Any, doubles: Any) -> Any:
    import pyarrow as pa

    def pieces(pattern: str, kinds: str, texts: Any, doubles: Any) -> Iterator[str]:
        for part in _parse(pattern, len(kinds)):
            if isinstance(part, str):
                yield part
            else:
                yield _formatted(part, kinds[part.index], texts[part.index], doubles[part.index])

    rows = zip(*(column.to_pylist() for column in (patterns, kinds, texts, doubles)), strict=True)
    return pa.array([row[0] and "".join(pieces(*row)) for row in rows], pa.string())


_STRINGS = t.ArrayType(t.STRING)
_FORMAT = ArrowFunction(
    "lochan_format_string", _format_rows, (t.STRING, t.STRING, _STRINGS, _STRINGS), t.STRING
)


@function("format_string", "printf")
@with_options(0)
def _format_string(call: Invocation) -> Expression:
    values = [_as_java(call, value) for value in call.count(1, None)[1:]]
    pattern = call.coerce(0, t.STRING)
    written = known(call, pattern)
    if written is None:
        return _in_python(call, pattern, values)
    if "%0$" in written:
        message = f"The arguments of `{call.name}` count from 1, so %0$ names none."
        raise AnalysisError("INVALID_PARAMETER_VALUE.ZERO_INDEX", message)
    parts = [
        literal(part, t.STRING) if isinstance(part, str) else _field(call, part, values[part.index])
        for part in _parse(written, len(values))
    ]
    template = f"concat('', {listed(len(parts))})"
    return call.result(t.STRING, template, *parts, nullable=False)


def _as_java(call: Invocation, value: Expression) -> Expression:
    match value.type:
        case t.DateType():
            return apply(call.context, "unix_date", value)
        case t.TimestampType() | t.TimestampNTZType():
            return native(t.LONG, "epoch_us($0)", value)
        case t.YearMonthIntervalType() | t.DayTimeIntervalType():
            return native(t.INT if _KINDS[type(value.type)] == "I" else t.LONG, "$0", value)
    if type(value.type) not in _KINDS:
        raise Unsupported(f"`{call.name}` of {value.type.sql}", "Cast it to STRING.")
    return value


def _text(call: Invocation, value: Expression) -> Expression:
    """Java's own text for a decimal has an exponent if it is tiny, even under ANSI."""
    if isinstance(value.type, t.DecimalType):
        return Printer(call.context.settings.time_zone, plain=False).text(value)
    return cast(value, t.STRING, call.context)


def _in_python(call: Invocation, pattern: Expression, values: Sequence[Expression]) -> Expression:
    def as_texts(items: Sequence[Expression]) -> Expression:
        texts = [_text(call, item) for item in items]
        return native(_STRINGS, f"[{listed(len(texts))}]::VARCHAR[]", *texts)

    kinds = literal("".join(_KINDS[type(value.type)] for value in values), t.STRING)
    doubles = [
        cast(value, t.DOUBLE, call.context) if value.type == t.FLOAT else literal(None, t.STRING)
        for value in values
    ]
    arguments = (pattern, kinds, as_texts(values), as_texts(doubles))
    return call.computed(_FORMAT, *arguments, nullable=pattern.nullable)


def _field(call: Invocation, spec: _Specifier, value: Expression) -> Expression:
    """One specifier's text. DuckDB writes the common ones."""
    precision = "" if spec.precision is None else f".{spec.precision}"
    letter = spec.conversion.upper() if spec.is_upper else spec.conversion
    own = f"%{spec.flags}{spec.width or ''}{precision}{letter}"
    if own == "%s":
        return native(t.STRING, "coalesce($0, 'null')", _text(call, value))
    exact = _in_python(call, literal(own, t.STRING), [value])
    is_grouped = "," in spec.flags
    is_plain = set(spec.flags) <= set("-," if is_grouped else "-+0")
    decimals = 6 if spec.precision is None else spec.precision
    written = f"printf('{own}', $1)"
    if is_grouped:
        padded = f"printf('%{spec.flags.replace(',', '')}{spec.width or ''}s'"
        written = f"{padded}, format('{{:,{precision}{letter}}}', $1))"
    if is_plain and letter == "d" and isinstance(value.type, t.IntegralType):
        condition, quick = "$1 IS NOT NULL", value
    elif is_plain and letter in "xXo" and isinstance(value.type, t.IntegralType):
        condition, quick = "$1 >= 0", value
    elif is_plain and letter == "s" and value.type == t.STRING:
        condition, quick = "strlen($1) = length($1) AND $1 <> ''", value
    elif is_plain and letter == "f" and value.type in (t.FLOAT, t.DOUBLE) and decimals < 12:
        double = cast(value, t.DOUBLE, call.context)
        quick = apply(call.context, "round", double, literal(decimals, t.INT))
        condition = f"$1 <> 0 AND abs($1) < 1e{14 - decimals}"
    else:
        return exact
    return native(t.STRING, f"CASE WHEN {condition} THEN {written} ELSE $0 END", exact, quick)
