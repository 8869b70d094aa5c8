r"""Java 17's `\b`, for the texts in which Python's would differ.

Python takes milliseconds to compile a class of all letters. So these use its own `\w`, and list
only the characters on which the two disagree, from the blocks that a text draws on.
"""

import re
from functools import cache, lru_cache

from lochan.core.errors import Unsupported
from lochan.functions.regex import character_sets as sets
from lochan.functions.regex.character_sets import Ranges

PLAIN, UNICODE = r"\b", r"(?u:\b)"  # in a translation, without and with Java's (?U)

_MOST_MARKS = 30  # in a row, as in Unicode's stream-safe text
_BLOCK_BITS = 8


@cache
def _finders() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For a character on which the two may disagree, and for a run of marks."""
    either = sets.union(sets.shorthand("w", unicode=True), sets.categories("N"))
    disputed = sets.difference(either, sets.union(sets.categories("L Nd"), sets.spans("__")))
    return re.compile(_written(disputed)), re.compile(f"{_written(sets.categories('Mn'))}+")


def for_text(python: str, text: str) -> str:
    """A translation, with boundaries that are right for this text."""
    disputed, runs = _finders()
    if not (blocks := frozenset(ord(c) >> _BLOCK_BITS for c in disputed.findall(text))):
        return python
    longest = max(map(len, runs.findall(text)), default=0)
    if longest > _MOST_MARKS:
        raise Unsupported(f"\\b in a text with over {_MOST_MARKS} combining marks in a row")
    plain, unicode = _boundaries(blocks, longest)
    return python.replace(UNICODE, unicode).replace(PLAIN, plain)


@lru_cache(maxsize=256)
def _boundaries(blocks: frozenset[int], most_marks: int) -> tuple[str, str]:
    near = sets.union((block << _BLOCK_BITS, (block + 1 << _BLOCK_BITS) - 1) for block in blocks)

    def among(ranges: Ranges) -> str:
        return _written(sets.intersection(ranges, near))

    letter = rf"(?!{among(sets.categories('Nl No'))})[^\W_]"
    mark = among(sets.categories("Mn"))
    # A mark is part of a word only after a letter or a digit.
    based = "|".join(f"(?<={letter}{mark}{{{count}}})" for count in range(most_marks + 1))
    plain = (
        f"(?:(?:{based})(?!{letter}|_|{mark})|(?<=_)(?!{letter}|_)|(?!{based})(?<!_)(?={letter}|_))"
    )
    word = f"(?:{letter}|_|{among(sets.shorthand('w', unicode=True))})"
    return plain, f"(?:(?<={word})(?!{word})|(?<!{word})(?={word}))"


def _written(ranges: Ranges) -> str:
    return sets.written(ranges, re2=False) if ranges else r"[^\s\S]"
