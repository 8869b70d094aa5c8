"""JSON as Jackson, Spark's parser, takes it. Numbers keep their spelling.

Only a text's first value is read. Bad syntax raises `ValueError`.
"""

import json
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from msgspec import Struct

from lochan.core.settings import Options
from lochan.functions.digits import TO_ASCII

_DEEPEST = 400
_SPACE = re.compile(r"[ \t\r\n]*+")
_SPACE_OR_COMMENT = re.compile(r"(?s)(?:[ \t\r\n]|/\*.*?\*/|//[^\r\n]*)*+")
_STRING = re.compile(r"""(?s)"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'""")
_ESCAPE = re.compile(r"(?s)\\(u[0-9a-fA-F]{4}|.)")
_ESCAPED = dict(zip('"\\/bfnrt', '"\\/\b\f\n\r\t', strict=True))
_NUMBER = re.compile(r"(?a)(-?)(0*)(\d+)((?:\.\d+)?(?:[eE][+-]?\d+)?)(?![\w.])")
_WORD = re.compile(r"[\w$@#*+-]+")
_WORDS = {"true": True, "false": False, "null": None}
NON_NUMBERS = {"NaN": "nan", "-INF": "-inf", "-Infinity": "-inf"}
NON_NUMBERS |= dict.fromkeys(("+INF", "Infinity", "+Infinity"), "inf")


class Real(str):
    """A number with a fraction or an exponent, or one of `NON_NUMBERS`."""

    __slots__ = ()

    def __float__(self) -> float:
        return float(NON_NUMBERS.get(self) or str(self))


class Object(dict[str, Any]):
    source: str


class Array(list[Any]):
    source: str


class RepeatedKey(str):
    """A key that comes again later in its object. A dict keeps both, and finds the later."""

    __slots__ = ()

    def __hash__(self) -> int:
        return id(self)


def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) == len(pairs):
        return found
    last = {key: index for index, (key, _) in enumerate(pairs)}
    return {k if last[k] == i else RepeatedKey(k): value for i, (k, value) in enumerate(pairs)}


_STRICT = json.JSONDecoder(object_pairs_hook=members, parse_float=Real, parse_constant=Real)


class Syntax(Struct, frozen=True):
    comments: bool = False
    unquoted_names: bool = False
    single_quotes: bool = True
    leading_zeros: bool = False
    non_numbers: bool = True
    any_escape: bool = False
    control_characters: bool = False

    @staticmethod
    def of(options: Options) -> "Syntax":
        return Syntax(
            options.boolean("allowComments"),
            options.boolean("allowUnquotedFieldNames"),
            options.boolean("allowSingleQuotes", True),
            options.boolean("allowNumericLeadingZeros"),
            options.boolean("allowNonNumericNumbers", True),
            options.boolean("allowBackslashEscapingAnyCharacter"),
            options.boolean("allowUnquotedControlChars"),
        )

    def is_blank(self, text: str) -> bool:
        return self._skip(text, 0) == len(text)

    def parse(self, text: str) -> Any:
        if self.non_numbers:
            try:
                return _STRICT.raw_decode(text, self._skip(text, 0))[0]
            except (ValueError, RecursionError):
                pass
        return self.parse_with_sources(text)

    def parse_with_sources(self, text: str) -> Any:
        """Slower. Gives each `Object` and `Array` its own text."""
        return self._value(text, self._skip(text, 0), 0)[0]

    def _skip(self, text: str, at: int) -> int:
        found = (_SPACE_OR_COMMENT if self.comments else _SPACE).match(text, at)
        assert found
        return found.end()

    def _value(self, text: str, at: int, depth: int) -> tuple[Any, int]:
        if text.startswith(("{", "["), at):
            return self._container(text, at, depth + 1)
        if found := _STRING.match(text, at):
            return self._string(found[0]), found.end()
        if (found := _NUMBER.match(text, at)) and (self.leading_zeros or not found[2]):
            spelled = found[1] + found[3] + found[4]
            return Real(spelled) if found[4] else int(spelled), found.end()
        if found := _WORD.match(text, at):
            if found[0] in _WORDS:
                return _WORDS[found[0]], found.end()
            if found[0] in NON_NUMBERS and self.non_numbers:
                return Real(found[0]), found.end()
        raise ValueError(at)

    def _container(self, text: str, start: int, depth: int) -> tuple[Any, int]:
        if depth > _DEEPEST:
            raise ValueError(start)
        items: list[Any] = []
        closer, at = "}" if text[start] == "{" else "]", self._skip(text, start + 1)
        while not text.startswith(closer, at):
            at = self._after(",", text, at) if items else at
            if closer == "}":
                name, at = self._name(text, at)
                item, at = self._value(text, self._after(":", text, at), depth)
                items.append((name, item))
            else:
                item, at = self._value(text, at, depth)
                items.append(item)
            at = self._skip(text, at)
        result = Object(members(items)) if closer == "}" else Array(items)
        result.source = text[start : at + 1]
        return result, at + 1

    def _after(self, mark: str, text: str, at: int) -> int:
        at = self._skip(text, at)
        if not text.startswith(mark, at):
            raise ValueError(at)
        return self._skip(text, at + 1)

    def _name(self, text: str, at: int) -> tuple[str, int]:
        if found := _STRING.match(text, at):
            return self._string(found[0]), found.end()
        if self.unquoted_names and (found := _WORD.match(text, at)):
            return found[0], found.end()
        raise ValueError(at)

    def _string(self, quoted: str) -> str:
        def unescaped(found: re.Match[str]) -> str:
            code = found[1]
            if len(code) > 1:
                return chr(int(code[1:], 16))
            if code in _ESCAPED or self.any_escape or (code == "'" and self.single_quotes):
                return _ESCAPED.get(code, code)
            raise ValueError(quoted)

        has_controls = not self.control_characters and min(quoted) < " "
        if has_controls or (quoted[0] == "'" and not self.single_quotes):
            raise ValueError(quoted)
        return _ESCAPE.sub(unescaped, quoted[1:-1])


def big_decimal(text: str) -> Decimal | None:
    """A number or a string as Spark reads it for a decimal: without its commas."""
    text = text.replace(",", "").translate(TO_ASCII)
    try:
        return None if text.strip("0123456789+-.eE") or "_" in text else Decimal(text)
    except ArithmeticError:
        return None


def sound(text: str) -> str:
    """Joins surrogate pairs. Half of one becomes a question mark, as in Java."""
    if text.isascii():
        return text
    joined = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
    return joined.encode(errors="replace").decode()


def compact(value: Any, mend: Callable[[str], str] = sound) -> str:
    """As Jackson copies a parsed value: without spaces, and with each `Real` as a double."""
    match value:
        case Real():
            return _java_double(float(value))
        case str():
            written = json.dumps(mend(value), ensure_ascii=False)
            return _ESCAPE.sub(lambda code: code[0][:2] + code[0][2:].upper(), written)
        case dict():
            pairs = [f"{compact(k, mend)}:{compact(v, mend)}" for k, v in value.items()]
            return "{" + ",".join(pairs) + "}"
        case list():
            return "[" + ",".join([compact(item, mend) for item in value]) + "]"
    return json.dumps(value)


def _java_double(number: float) -> str:
    exact = Decimal(repr(number))
    if not exact.is_finite():
        return f'"{exact}"'
    if not number or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    digits = "".join(map(str, exact.as_tuple().digits)).rstrip("0")
    return f"{'-' * (number < 0)}{digits[0]}.{digits[1:] or 0}E{exact.adjusted()}"
