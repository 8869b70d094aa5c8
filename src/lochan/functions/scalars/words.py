"""Functions that pick text apart, or rewrite it by character or word."""

import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

from lochan.core import types as t
from lochan.functions.array_functions import by_array, late
from lochan.functions.casts.checks import by_value
from lochan.functions.invocation import Invocation
from lochan.functions.registry import function, plain, shown
from lochan.functions.specializing import with_options
from lochan.functions.templates import known, shortcut, strict
from lochan.plan.dialect import fail
from lochan.plan.typed import Expression, Literal, literal

_IS_ASCII = "strlen($0) = length($0)"
_MASKS = {"upperChar": "X", "lowerChar": "x", "digitChar": "n", "otherChar": None}

plain("ascii", (t.STRING,), t.INT, "ascii($0)")
plain("chr char", (t.LONG,), t.STRING, "CASE WHEN $0 < 0 THEN '' ELSE chr(($0 & 255)::INTEGER) END")
plain("space", (t.INT,), t.STRING, "repeat(' ', $0)")
plain("quote", (t.STRING,), t.STRING, r"'''' || replace($0, '''', '\''') || ''''", nullable=True)
plain(
    "find_in_set",
    (t.STRING, t.STRING),
    t.INT,
    "CASE WHEN $0 IS NOT NULL AND $1 IS NOT NULL"
    " THEN coalesce(list_position(string_split($1, ','), $0), 0) END",
)
_LUHN = by_array("luhn_check", late("text_codes", "luhn_check"), (t.STRING,), t.BOOLEAN)


@function("luhn_check")
def _luhn_check(call: Invocation) -> Expression:
    return call.computed(_LUHN, *call.expect(t.STRING), nullable=True)


@function("octet_length", "bit_length")
def _octet_length(call: Invocation) -> Expression:
    (value,) = call.expect((t.STRING, t.BINARY))
    size = "strlen($0)" if value.type == t.STRING else "octet_length($0)"
    return call.result(t.INT, f"({size}{' * 8' * (call.name == 'bit_length')})::INTEGER", value)


def _translated(text: str, old: str, new: str) -> str:
    """A character is dropped if its replacement is NUL, or is missing."""
    pairs = reversed(list(zip(old, new.ljust(len(old), "\0"), strict=False)))
    return text.translate({ord(a): b.strip("\0") for a, b in pairs})


_TRANSLATE = by_value("translate", _translated, (t.STRING,) * 3, t.STRING)


@function("translate")
def _translate(call: Invocation) -> Expression:
    arguments, quick = call.expect(*_TRANSLATE.parameters), "translate($0, $1, $2)"
    if (new := known(call, arguments[2])) is not None and "\0" not in new:
        return call.result(t.STRING, quick, *arguments)
    return shortcut(call.computed(_TRANSLATE, *arguments), "NOT contains($2, chr(0))", quick)


def _capitalized(text: str) -> str:
    return " ".join(word.capitalize() for word in text.split(" "))


_INITCAP = by_value("initcap", _capitalized, (t.STRING,), t.STRING)


@function("initcap")
def _initcap(call: Invocation) -> Expression:
    words = "list_transform(string_split(lower($0), ' '), lambda w: upper(w[1]) || w[2:])"
    exact = call.computed(_INITCAP, *call.expect(t.STRING))
    return shortcut(exact, _IS_ASCII, f"array_to_string({words}, ' ')")


_SOUNDEX = by_array("soundex", late("text_codes", "soundex"), (t.STRING,), t.STRING)


@function("soundex")
def _soundex(call: Invocation) -> Expression:
    return call.computed(_SOUNDEX, *call.expect(t.STRING))


@function("levenshtein")
def _levenshtein(call: Invocation) -> Expression:
    arguments = call.expect(t.STRING, t.STRING, t.INT, optional=1)
    template = "levenshtein($0, $1)::INTEGER"
    if arguments[2:]:
        limited = "CASE WHEN d > $2 THEN -1 WHEN d <= $2 THEN d END"
        template = f"invoke(lambda d: {limited}, {template})"
    return call.result(t.INT, template, *arguments)


def _up_to_delimiter(text: str, delimiter: str, count: int) -> str:
    """Unlike in a split, the delimiters may overlap."""
    if not (delimiter and count):
        return ""
    if count < 0:
        return _up_to_delimiter(text[::-1], delimiter[::-1], -count)[::-1]
    end = -1
    for _ in range(count):
        if (end := text.find(delimiter, end + 1)) < 0:
            return text
    return text[:end]


_SUBSTRING_INDEX = by_value(
    "substring_index", _up_to_delimiter, (t.STRING, t.STRING, t.INT), t.STRING
)


@function("substring_index")
@with_options(1)
def _substring_index(call: Invocation) -> Expression:
    exact = call.computed(_SUBSTRING_INDEX, *call.expect(t.STRING, t.STRING, t.INT))
    if not isinstance(exact.arguments[1], Literal):  # DuckDB joins a list only by a constant
        return exact
    parts = "CASE WHEN $2 < 0 THEN string_split($0, $1)[$2:] ELSE string_split($0, $1)[:$2] END"
    cannot_overlap = "$1 <> '' AND NOT contains(($1)[2:], ($1)[1]) AND $2 IS NOT NULL"
    return shortcut(exact, cannot_overlap, f"array_to_string({parts}, $1)")


@function("split_part")
def _split_part(call: Invocation) -> Expression:
    arguments = call.expect(t.STRING, t.STRING, t.INT)
    error = fail("INVALID_INDEX_OF_ZERO", "'There is no part 0: the first is 1, and the last -1.'")
    template = (
        f"CASE WHEN $2 = 0 THEN {error} WHEN $1 <> '' THEN split_part($0, $1, $2)"
        " WHEN $2 IN (1, -1) THEN $0 ELSE '' END"
    )
    return call.result(t.STRING, strict(template, *arguments), *arguments, nullable=True)


@function("elt")
def _elt(call: Invocation) -> Expression:
    choices = call.count(2, None)[1:]
    result = t.BINARY if all(choice.type == t.BINARY for choice in choices) else t.STRING
    arguments = call.expect(t.INT, *[result] * len(choices))
    whens = " ".join(f"WHEN $0 = {i} THEN ${i}" for i in range(1, len(arguments)))
    if call.ansi:
        error = fail("INVALID_ARRAY_INDEX", f"'`elt` has {len(choices)} values, and no ', $0, '.'")
        whens += f" WHEN $0 IS NOT NULL THEN {error}"
    return call.result(result, f"CASE {whens} END", *arguments, nullable=True)


@lru_cache(maxsize=64)
def _masker(upper: str, lower: str, digit: str, other: str) -> Callable[[str], str]:
    """An empty mask keeps the character."""

    @cache
    def one(character: str) -> str:
        if ord(character) > 0xFFFF:  # Java sees two halves, which are neither letters nor digits
            return other * 2 or character
        masks = {"Lu": upper, "Ll": lower, "Nd": digit}
        return masks.get(unicodedata.category(character), other) or character

    table = [one(chr(code)) for code in range(128)]
    return lambda text: text.translate(table) if text.isascii() else "".join(map(one, text))


def _masked(text: str, *masks: str) -> str:
    return _masker(*masks)(text)


_MASK = by_value("mask", _masked, (t.STRING,) * 5, t.STRING)


@function(
    "mask",
    display=shown(None, "X", "x", "n", "NULL"),
    parameters=("str", *_MASKS),
    defaults=tuple((name, mask) for name, mask in _MASKS.items() if mask),
)
def _mask(call: Invocation) -> Expression:
    text, *given = call.expect(*[t.STRING] * 5, optional=4)
    masks = [*map(call.constant, given), *list(_MASKS.values())[len(given) :]]
    if any(mask is not None and len(mask) != 1 for mask in masks):
        raise call.mismatch("INPUT_SIZE_NOT_ONE", "each mask must be one character")
    return call.computed(_MASK, text, *(literal(m or "", t.STRING) for m in masks), nullable=True)
