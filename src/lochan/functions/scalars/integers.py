"""Functions of whole numbers, their bits and their digits in other bases."""

import math
import re

from lochan.core import types as t
from lochan.core.errors import ExecutionError
from lochan.functions.casts.checks import by_value
from lochan.functions.invocation import Invocation
from lochan.functions.registry import function, plain
from lochan.functions.specializing import with_options
from lochan.functions.templates import known, require, shortcut, strict
from lochan.plan.dialect import constant, fail
from lochan.plan.typed import Expression, literal

_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
BITMAP_BITS = 32768
_FACTORIALS = constant(tuple(map(math.factorial, range(21))), t.ArrayType(t.LONG))

plain("bin", (t.LONG,), t.STRING, "bin($0)")
plain(
    "factorial",
    (t.INT,),
    t.LONG,
    f"CASE WHEN $0 BETWEEN 0 AND 20 THEN ({_FACTORIALS})[$0 + 1] END",
    nullable=True,
)
plain(
    "bitmap_bit_position",
    (t.LONG,),
    t.LONG,
    f"CASE WHEN $0 > 0 THEN ($0 - 1) % {BITMAP_BITS} ELSE -($0 % {BITMAP_BITS}) END",
)
plain(
    "bitmap_bucket_number",
    (t.LONG,),
    t.LONG,
    f"CASE WHEN $0 > 0 THEN 1 + ($0 - 1) // {BITMAP_BITS} ELSE $0 // {BITMAP_BITS} END",
)
plain("bitmap_count", (t.BINARY,), t.LONG, r"bit_count(($0 || '\x00'::BLOB)::BIT)::BIGINT")


@function("bit_count")
def _bit_count(call: Invocation) -> Expression:
    (value,) = call.count(1, 1)
    require(call, 0, t.IntegralType, t.BooleanType, t.NullType)
    return call.result(t.INT, "bit_count($0::BIGINT)::INTEGER", value)


@function("bit_get", "getbit")
def _bit_get(call: Invocation) -> Expression:
    value, position = call.expect(t.IntegralType, t.INT)
    assert isinstance(value.type, t.IntegralType)
    error = fail(
        "INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE", f"'{value.type.sql} has no bit ', $1, '.'"
    )
    template = (
        f"CASE WHEN $1 BETWEEN 0 AND {value.type.bits - 1} THEN (($0::BIGINT >> $1) & 1)::TINYINT"
        f" ELSE {error} END"
    )
    return call.result(t.BYTE, strict(template, value, position), value, position)


def _convert(text: str, source: int, target: int, ansi: bool) -> str | None:
    """In 64 bits, unsigned unless `target` is negative."""
    text = text.strip(" ")
    if not (text and 2 <= source <= 36 and 2 <= abs(target) <= 36):
        return None
    found = re.match(f"(?ai)(-?)0*([{_DIGITS[:source]}]{{0,65}})", text)
    assert found
    negative, number = bool(found[1]), int(found[2] or "0", source)
    if number >= 2**64:
        if ansi:
            raise ExecutionError("ARITHMETIC_OVERFLOW", f"In `conv`, {text} needs over 64 bits.")
        number = 2**64 - 1
    if negative and target > 0:
        number = 2**64 - 1 if number >= 2**63 else -number % 2**64
    if target < 0 and number >= 2**63:
        negative, number = True, 2**64 - number
    digits = ""
    while number:
        number, digit = divmod(number, abs(target))
        digits = _DIGITS[digit] + digits
    return "-" * (negative and target < 0) + (digits or "0")


_CONVERT = by_value("conv", _convert, (t.STRING, t.INT, t.INT, t.BOOLEAN), t.STRING)
_PREFIXES = {2: "0b", 10: "", 16: "0x"}  # by which DuckDB reads a number
_WRITERS = {2: "bin({})", 10: "{}::VARCHAR", 16: "hex({})"}
_BASES = range(2, 37)


@function("conv")
@with_options(1, 2)
def _conv(call: Invocation) -> Expression:
    text, source, target = call.expect(t.STRING, t.INT, t.INT)
    exact = call.computed(
        _CONVERT, text, source, target, literal(call.ansi, t.BOOLEAN), nullable=True
    )
    base, new_base = known(call, source), known(call, target)
    if base not in _BASES or new_base not in _BASES:
        return exact
    bits = 64 if new_base in _WRITERS else 63  # `to_base` takes a signed number
    most = max(count for count in range(bits + 1) if base**count <= 2**bits)
    digits = _DIGITS[:base] + _DIGITS[10:base].lower()
    leading = f"regexp_extract($0, '^[{digits}]+')"  # the rest is ignored
    if base in _PREFIXES:
        number = f"('{_PREFIXES[base]}' || {leading})::UBIGINT"
    else:
        step = f"lambda n, digit: n * {base} + (instr('{_DIGITS}', digit) - 1)::UBIGINT"
        number = f"list_reduce(string_split(upper({leading}), ''), {step}, 0::UBIGINT)"
    quick = _WRITERS.get(new_base, f"to_base({{}}::BIGINT, {new_base})").format(number)
    return shortcut(exact, f"regexp_matches($0, '^[{digits}]{{1,{most}}}([^{digits}]|$)')", quick)
