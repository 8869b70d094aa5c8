"""`format_number`, as java.text.DecimalFormat does it."""

import decimal
import re
from decimal import Decimal
from functools import lru_cache

from msgspec import Struct

from lochan.core import types as t
from lochan.core.errors import Unsupported
from lochan.functions.casts.cast import cast
from lochan.functions.casts.checks import by_value
from lochan.functions.casts.nested import once
from lochan.functions.decimals import DOUBLE_DIGITS
from lochan.functions.invocation import Invocation
from lochan.functions.registry import apply, function
from lochan.functions.specializing import with_options
from lochan.functions.templates import known, require
from lochan.plan.build import native
from lochan.plan.dialect import string
from lochan.plan.typed import Expression, literal

_AFFIX = r"((?:'[^']*'|[^#0,.;'])*)"
_SUBPATTERN = rf"{_AFFIX}([#,]*[0,]*)(?:(\.)(0*)(#*))?{_AFFIX}"
_PATTERN = re.compile(rf"{_SUBPATTERN}(?:;(?:{_AFFIX}[#0,.]+{_AFFIX})?)?")
_EVEN = decimal.Context(prec=decimal.MAX_PREC, rounding=decimal.ROUND_HALF_EVEN)


class _Layout(Struct, frozen=True):
    affixes: tuple[tuple[str, str], tuple[str, str]]  # of a positive number, then a negative one
    whole: int  # the fewest digits before the point
    least: int  # and after it
    most: int
    grouping: int
    keeps_point: bool
    multiplier: int


@lru_cache(maxsize=256)
def _layout(pattern: str) -> _Layout:
    found = _PATTERN.fullmatch(pattern or "#,##0")
    if not found or found[2].endswith(",") or not (found[2] or found[3]) or found[6][:1] == "E":
        raise Unsupported(f"the pattern '{pattern}' in `format_number`")
    prefix, whole, point, zeros, hashes, suffix = (group or "" for group in found.groups()[:6])
    bare = re.sub("'[^']*'", "", prefix + suffix)

    def affix(text: str) -> str:
        return re.sub("'([^']*)'|¤", lambda m: "$" if m[0] == "¤" else m[1] or "'", text)

    positive = affix(prefix), affix(suffix)
    negative = positive if found[7] is None else (affix(found[7]), affix(found[8]))
    fewest, least = whole.count("0"), len(zeros)
    if point and not fewest and not least:  # Java then takes the # next to the point for a 0
        fewest, least = (1, 0) if whole else (0, 1)
    return _Layout(
        (positive, ("-" + positive[0], positive[1]) if negative == positive else negative),
        fewest,
        least,
        len(zeros + hashes),
        len(whole.rpartition(",")[2]) if "," in whole else 0,
        bool(point) and not (whole and zeros + hashes),
        100 if "%" in bare else 1000 if "‰" in bare else 1,
    )


def _formatted(text: str, is_double: bool, pattern: str) -> str:
    layout = _layout(pattern)
    if text == "NaN":
        return text
    prefix, suffix = layout.affixes[text.startswith("-")]
    unit = Decimal(1).scaleb(-layout.most)
    value = _EVEN.multiply(Decimal(text.lstrip("-")), layout.multiplier)
    if is_double:
        double = abs(float(text)) * layout.multiplier
        value = value if layout.multiplier == 1 else Decimal(repr(double))
        if not value.is_finite():
            return f"{prefix}∞{suffix}"
        if value != value.quantize(unit, context=_EVEN):  # a seeming tie goes by the binary value
            value = Decimal(double)
    whole, _, fraction = f"{value.quantize(unit, context=_EVEN):f}".partition(".")
    whole = whole.lstrip("0").rjust(layout.whole, "0")
    fraction = fraction.rstrip("0").ljust(layout.least, "0")
    if layout.grouping:
        whole = re.sub(rf"(?<=\d)(?=(\d{{{layout.grouping}}})+$)", ",", whole)
    point = "." if fraction or layout.keeps_point else ""
    return f"{prefix}{whole or ('' if fraction else '0')}{point}{fraction}{suffix}"


_FORMAT = by_value("format_number", _formatted, (t.STRING, t.BOOLEAN, t.STRING), t.STRING)


@function("format_number")
@with_options(1)
def _format_number(call: Invocation) -> Expression:
    value, form = call.expect(t.NumericType, (t.INT, t.STRING))
    require(call, 0, t.NumericType, t.NullType)
    require(call, 1, t.IntegerType, t.StringType, t.NullType)
    is_double = value.type in (t.FLOAT, t.DOUBLE)
    value = cast(value, t.DOUBLE, call.context) if is_double else value
    pattern, given, layout = form, known(call, form), None
    if form.type == t.INT:
        zeros = "CASE WHEN $0 = 0 THEN '#,##0' WHEN $0 > 0 THEN '#,##0.' || repeat('0', $0) END"
        pattern = native(t.STRING, zeros, form)
        if given in range(DOUBLE_DIGITS):
            layout = _layout(f"#,##0.{'0' * given}".rstrip("."))
    elif given is not None:
        layout = _layout(given)
    text, flag = cast(value, t.STRING, call.context), literal(is_double, t.BOOLEAN)
    exact = call.computed(_FORMAT, text, flag, pattern, nullable=True)
    if not layout or not (quick := _in_duckdb(layout)):
        return exact
    # A double holds all the digits of these, and DuckDB rounds one as Java does.
    places = literal(layout.most, t.INT)
    rounded = value if is_double else apply(call.context, "bround", value, places)
    is_short = f"abs($1::DOUBLE) < 1e{DOUBLE_DIGITS - layout.most - 1} AND $1 <> 0"
    template = f"CASE WHEN {is_short} THEN {quick} ELSE $0 END"
    return once(
        rounded, lambda number: call.result(t.STRING, template, exact, number, nullable=True)
    )


def _in_duckdb(layout: _Layout) -> str | None:
    """A template for the usual layouts, of `$1`."""
    if layout.multiplier != 1 or layout.keeps_point or layout.grouping not in (0, 3):
        return None
    if layout.whole != 1 or layout.most >= DOUBLE_DIGITS:
        return None
    digits = f"format('{{:{',' * bool(layout.grouping)}.{layout.most}f}}', abs($1::DOUBLE))"
    if layout.least == 0 < layout.most:
        digits = f"rtrim(rtrim({digits}, '0'), '.')"
    elif layout.least < layout.most:
        digits = f"regexp_replace({digits}, '0{{1,{layout.most - layout.least}}}$', '')"
    before, after = (
        f"CASE WHEN $1 < 0 THEN {string(negative)} ELSE {string(positive)} END"
        for positive, negative in zip(*layout.affixes, strict=True)
    )
    return f"concat({before}, {digits}, {after})"
