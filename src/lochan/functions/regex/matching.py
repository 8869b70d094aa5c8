"""What Spark does with java.util.regex, one value at a time, for the cases that RE2 gets wrong."""

import itertools
import re
from collections.abc import Iterator
from functools import lru_cache

from lochan.core.errors import ExecutionError, Unsupported
from lochan.functions.regex import boundaries
from lochan.functions.regex.translation import translate

_PAST_U_FFFF = re.compile("[\U00010000-\U0010ffff]")
_REPLACEMENT = re.compile(r"(?s)\\(.)|\$\{([a-zA-Z][a-zA-Z0-9]*)\}|\$([0-9]+)|([^\\$]+)|.")


def compiled(pattern: str, text: str = "") -> re.Pattern[str]:
    python = translate(pattern).whole.python
    if not text.isascii() and boundaries.PLAIN in python:
        python = boundaries.for_text(python, text)
    return _compiled(python, pattern)


@lru_cache(maxsize=4096)
def _compiled(python: str, pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(python)
    except re.error as error:
        raise Unsupported(f"the regular expression '{pattern}' ({error.msg})") from None


def _matches(text: str, pattern: str) -> Iterator[re.Match[str]]:
    """After an empty match Java moves on, where Python would look for a longer one."""
    search, position = compiled(pattern, text).search, 0
    while position <= len(text) and (found := search(text, position)):
        yield found
        position = found.end() + (not found[0])


def _whole_matches(text: str, pattern: str) -> list[re.Match[str]]:
    """Refuses where Java, which sees two units in a character past U+FFFF, matches between them."""
    matches = list(_matches(text, pattern))
    if translate(pattern).whole.may_be_empty and _PAST_U_FFFF.search(text):
        taken = {place for found in matches for place in range(*found.span())}
        halved = _PAST_U_FFFF.sub(lambda found: _halves(found[0]), text)
        match = compiled(pattern, text).match
        for earlier, wide in enumerate(_PAST_U_FFFF.finditer(text)):
            if wide.start() not in taken and match(halved, wide.end() + earlier):
                advice = (
                    "Spark would split the character in two. Use a pattern that cannot be empty."
                )
                raise Unsupported(f"an empty match of '{pattern}' inside {wide[0]}", advice)
    return matches


def _halves(character: str) -> str:
    high, low = divmod(ord(character) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def is_found(text: str, pattern: str) -> bool:
    return compiled(pattern, text).search(text) is not None


def first_position(text: str, pattern: str) -> int:
    found = compiled(pattern, text).search(text)
    return found.start() + 1 if found else 0


def extract(text: str, pattern: str, index: int) -> str:
    found = compiled(pattern, text).search(text)
    return _group(found, pattern, index) if found else ""


def extract_all(text: str, pattern: str, index: int) -> list[str]:
    return [_group(found, pattern, index) for found in _whole_matches(text, pattern)]


def _group(found: re.Match[str], pattern: str, index: int) -> str:
    if not 0 <= index <= found.re.groups:
        message = f"The group index must be from 0 to {found.re.groups}, and is {index}."
        raise ExecutionError("INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX", message)
    if found[index] is None and index in translate(pattern).sticky:
        raise Unsupported(
            f"reading group {index} of '{pattern}' where it takes no part in the match"
        )
    return found[index] or ""


@lru_cache(maxsize=4096)
def replacement_parts(replacement: str, pattern: str) -> tuple[str | int, ...] | None:
    """Text and groups' numbers, or None if Java would refuse it."""
    translation = translate(pattern)
    parts: list[str | int] = []
    for escaped, name, digits, text in _REPLACEMENT.findall(replacement):
        if escaped or text:
            parts.append(escaped or text)
        elif name in translation.names:
            parts.append(translation.names[name])
        elif digits and int(digits[0]) <= translation.groups:
            size = 1  # the number takes digits for as long as it names a group
            while size < len(digits) and int(digits[: size + 1]) <= translation.groups:
                size += 1
            parts += [int(digits[:size]), digits[size:]]
        else:
            return None
    return tuple(parts)


def replace_all(text: str, pattern: str, replacement: str, position: int) -> str:
    pieces, end = [], 0
    if position > 1:
        kept = text.encode("utf-16-le")[: 2 * (position - 1)].decode("utf-16-le", "ignore")
        if kept == text:
            return text
        pieces, text = [kept], text[len(kept) :]
    parts = replacement_parts(replacement, pattern)
    # Where nothing is put in, Java joins a character's halves again.
    for found in (_whole_matches if replacement else _matches)(text, pattern):
        if parts is None:
            message = (
                f"In the replacement '{replacement}' for '{pattern}', each $ must name a group."
                " Write \\$ for a dollar sign, and \\\\ for a backslash."
            )
            raise ExecutionError("INVALID_REGEXP_REPLACE", message)
        pieces.append(text[end : found.start()])
        pieces += [p if isinstance(p, str) else _group(found, pattern, p) for p in parts]
        end = found.end()
    return "".join(pieces) + text[end:]


def split(text: str, pattern: str, limit: int) -> list[str]:
    if text and not pattern:
        return [*text[: limit - 1], text[limit - 1 :]] if 0 < limit < len(text) else list(text)
    pieces, end = [], 0
    separators = (found for found in _whole_matches(text, pattern) if found.end())
    for found in itertools.islice(separators, limit - 1 if limit > 0 else None):
        pieces.append(text[end : found.start()])
        end = found.end()
    return [*pieces, text[end:]]
