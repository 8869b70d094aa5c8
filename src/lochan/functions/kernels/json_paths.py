"""Spark's JSON paths, and its lenient reading of the texts that they are applied to."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal, NoReturn

from lochan.functions.json.syntax import Real, Syntax, compact, members, sound

# A name, an index, or None for `[*]`.
Path = tuple[str | int | None, ...]
Style = Literal["raw", "quoted", "flattened"]
Copy = Callable[[Any], str]

_STEP = re.compile(r"\s*(?:\.\s*([^.\[]+)|\['\s*([^'?]+)'\]|\[\s*(?:(\d+)|\*)\s*\])")
_SURROGATES = re.compile("[\ud800-\udfff\U00010000-\U0010ffff]")
_LENIENT = Syntax(non_numbers=False, control_characters=True)
_INVALID = object()


def no_constant(word: str) -> NoReturn:
    raise ValueError(word)


_DECODER = json.JSONDecoder(
    object_pairs_hook=members,
    parse_float=Real,
    parse_constant=no_constant,
    strict=False,
)


def first_value(decoder: json.JSONDecoder, text: str) -> Any:
    """Text may follow it, though only after a space if it is a number or a word."""
    text = text.lstrip(" \t\r\n")
    value, end = decoder.raw_decode(text)
    if text[0] not in '{["' and text[end : end + 1].strip():
        raise ValueError(text)
    return value


def _parse(text: str) -> Any:
    try:
        try:
            return first_value(_DECODER, text)
        except ValueError:
            return _LENIENT.parse(text) if "'" in text else _INVALID
    except (ValueError, RecursionError):
        return _INVALID


@lru_cache(maxsize=1024)
def parse_path(text: str) -> Path | None:
    """None for a path that matches nothing: an invalid one, or one with `.*`."""
    text = text.lstrip()
    steps = list(_STEP.finditer(text, 1))
    if "$" + "".join(step[0] for step in steps) != text:
        return None
    if any((step[1] or "").startswith("*") or step[2] == "*" for step in steps):
        return None
    return tuple(int(step[3]) if step[3] else step[1] or step[2] for step in steps)


def extract(text: str, path: str) -> str | None:
    steps, value = parse_path(path), _parse(text)
    if steps is None or value is _INVALID:
        return None
    written: list[str] = []
    try:
        return " ".join(written) if _write(value, steps, "raw", written, _copied) else None
    except UnicodeError:
        return None


def _write(value: Any, path: Path, style: Style, written: list[str], copy: Copy) -> bool:
    """Adds what the path finds to `written`, and tells whether it found anything."""
    if not path:
        if isinstance(value, list) and style == "flattened":
            return sum(_write(item, path, style, written, copy) for item in value) > 0
        written.append(_unquoted(value) if style == "raw" else copy(value))
        return True
    step, rest = path[0], path[1:]
    if isinstance(step, str):
        pairs = value.items() if isinstance(value, dict) else ()
        named = (member for key, member in pairs if key == step and member is not None)
        return any(_write(member, rest, style, written, copy) for member in named)
    if not isinstance(value, list):
        return False
    before_wildcard = rest[:1] == (None,)
    if step is not None:
        inner = "quoted" if before_wildcard else style
        return step < len(value) and _write(value[step], rest, inner, written, copy)
    items: list[str] = []
    inner = "flattened" if before_wildcard or style == "flattened" else "quoted"
    if not before_wildcard and style != "quoted":
        copy = compact  # Spark gathers these as characters, which Jackson does not escape
    found = sum(_write(item, rest[before_wildcard:], inner, items, copy) for item in value)
    if before_wildcard or style == "quoted" or found > 1:
        written.append(f"[{','.join(items)}]")
    elif found:
        written.append(",".join(items))
    return found > 0


def _unquoted(value: Any) -> str:
    """Like Jackson, it raises for half of a surrogate pair."""
    if type(value) is not str:
        return _copied(value)
    return value if value.isascii() else value.encode("utf-16", "surrogatepass").decode("utf-16")


def _copied(value: Any) -> str:
    """Jackson writes a character beyond the basic plane as two escapes."""

    def escapes(found: re.Match[str]) -> str:
        units = found[0].encode("utf-16-be", "surrogatepass")
        return "\\u" + units.hex(" ", 2).upper().replace(" ", "\\u")

    return _SURROGATES.sub(escapes, compact(value, mend=str))


def last_member(text: str, name: str, names: str) -> str | None:
    """If any of `names`, a JSON array, cannot be written, Spark gives up on them all."""
    value, wanted = _parse(text), {name, *json.loads(names)}
    pairs = value.items() if isinstance(value, dict) else ()
    try:
        found = {str(k): _unquoted(v) for k, v in pairs if str(k) in wanted and v is not None}
    except UnicodeError:
        return None
    return found.get(name)


def array_length(text: str) -> int | None:
    value = _parse(text)
    return len(value) if isinstance(value, list) else None


def object_keys(text: str) -> list[str] | None:
    value = _parse(text)
    return [sound(str(key)) for key in value] if isinstance(value, dict) else None
