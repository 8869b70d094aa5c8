"""Sets of code points as sorted ranges. Engines disagree on classes' names, and not on ranges."""

import itertools
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache

Ranges = tuple[tuple[int, int], ...]

_LAST = 0x10FFFF
EVERYTHING: Ranges = ((0, _LAST),)


def union(*sets: Iterable[tuple[int, int]]) -> Ranges:
    merged: list[tuple[int, int]] = []
    for low, high in sorted(itertools.chain(*sets)):
        if merged and low <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(high, merged[-1][1])
        else:
            merged.append((low, high))
    return tuple(merged)


def complement(ranges: Ranges) -> Ranges:
    gaps = itertools.pairwise([(-1, -1), *ranges, (_LAST + 1, _LAST + 1)])
    return tuple((a + 1, b - 1) for (_, a), (b, _) in gaps if a + 1 < b)


def intersection(left: Ranges, right: Ranges) -> Ranges:
    return complement(union(complement(left), complement(right)))


def difference(left: Ranges, right: Ranges) -> Ranges:
    return intersection(left, complement(right))


def spans(pairs: str) -> Ranges:
    """Each two characters are the ends of a range."""
    return union(zip(map(ord, pairs[::2]), map(ord, pairs[1::2]), strict=True))


LINE_ENDS = spans("\n\n\r\r\x85\x85\u2028\u2029")
VERTICAL_SPACE = spans("\n\r\x85\x85\u2028\u2029")
HORIZONTAL_SPACE = spans(
    "\t\t  \xa0\xa0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000"
)
_POSIX = {
    "Lower": "az",
    "Upper": "AZ",
    "ASCII": "\x00\x7f",
    "Alpha": "azAZ",
    "Digit": "09",
    "Alnum": "azAZ09",
    "Punct": "!/:@[`{~",
    "Graph": "!~",
    "Print": " ~",
    "Blank": "  \t\t",
    "Cntrl": "\x00\x1f\x7f\x7f",
    "XDigit": "09afAF",
    "Space": "  \t\r",
}
_BLOCKS = {
    "BASICLATIN": "\x00\x7f",
    "LATIN1SUPPLEMENT": "\x80\xff",
    "COMBININGDIACRITICALMARKS": "\u0300\u036f",
    "GREEK": "\u0370\u03ff",
    "CYRILLIC": "\u0400\u04ff",
    "HEBREW": "\u0590\u05ff",
    "ARABIC": "\u0600\u06ff",
    "HIRAGANA": "\u3040\u309f",
    "KATAKANA": "\u30a0\u30ff",
    "CJKUNIFIEDIDEOGRAPHS": "\u4e00\u9fff",
}
_PROPERTIES = {
    "LETTER": "L",
    "DIGIT": "Nd",
    "PUNCTUATION": "P",
    "CONTROL": "Cc",
    "JAVALETTER": "L",
    "JAVADIGIT": "Nd",
    "JAVALETTERORDIGIT": "L Nd",
}
_PRIVATE = ((0xF0000, 0xFFFFD), (0x100000, 0x10FFFD))


def _assigned() -> Iterator[str]:
    """Every character of the planes that Unicode uses, but for the private ones."""
    return map(chr, itertools.chain(range(0x34000), range(0xE0000, 0xE0200)))


def _where(test: Callable[[str], bool]) -> Ranges:
    return union((ord(c), ord(c)) for c in filter(test, _assigned()))


@cache
def _categories() -> dict[str, Ranges]:
    found = defaultdict(list, Co=list(_PRIVATE))
    for name, run in itertools.groupby(_assigned(), unicodedata.category):
        members = list(run)
        if name != "Cn":
            found[name].append((ord(members[0]), ord(members[-1])))
    unassigned = complement(union(*found.values()))
    return {**{name: union(ranges) for name, ranges in found.items()}, "Cn": unassigned}


@cache
def categories(names: str) -> Ranges:
    """General categories, separated by spaces. A letter alone is all that begin with it."""
    wanted = tuple(names.split())
    return union(*(ranges for name, ranges in _categories().items() if name.startswith(wanted)))


def shorthand(letter: str, unicode: bool) -> Ranges:
    r"""`\d`, `\s`, `\w`, `\h` and `\v`."""
    if letter in "hv":
        return HORIZONTAL_SPACE if letter == "h" else VERTICAL_SPACE
    if not unicode:
        return spans({"d": "09", "s": "  \t\r", "w": "azAZ09__"}[letter])
    if letter == "s":
        return union(categories("Z"), spans("\t\r\x85\x85"))
    if letter == "d":
        return categories("Nd")
    circled = spans("\u24b6\u24e9\U0001f130\U0001f149\U0001f150\U0001f169\U0001f170\U0001f189")
    return union(categories("L M Nd Nl Pc"), spans("\u200c\u200d"), circled)


@cache
def named(name: str, ignore_case: bool, unicode: bool) -> Ranges | None:
    r"""`\p{name}`, or None if it is not known here."""
    if name in _POSIX:
        is_cased = ignore_case and name in ("Lower", "Upper")
        return None if unicode else spans(_POSIX["Alpha" if is_cased else name])
    key, _, value = name.rpartition("=")
    if not key and name.startswith(("In", "Is")):
        key, value = name[:2], name[2:]
    plain = "".join(filter(str.isalnum, value)).upper()
    if key in ("In", "blk", "block"):
        return spans(_BLOCKS[plain]) if plain in _BLOCKS else None
    if ignore_case and value in ("Lu", "Ll", "Lt"):
        return categories("Lu Ll Lt")
    if 0 < len(value) <= 2 and categories(value):
        return categories(value)
    if plain in _PROPERTIES and (key or value.startswith("java")):
        return categories(_PROPERTIES[plain])
    if plain == "WHITESPACE":
        return shorthand("s", unicode=True)
    if plain in ("UPPERCASE", "LOWERCASE") and not ignore_case:
        return _where(str.isupper if plain == "UPPERCASE" else str.islower)
    return _script(value.title()) if key and value.replace("_", "").isalpha() else None


def _script(name: str) -> Ranges | None:
    """Python has no table of scripts, and the RE2 in Arrow does."""
    import pyarrow as pa
    import pyarrow.compute as pc

    characters = pa.array([c for c in _assigned() if not "\ud800" <= c <= "\udfff"])
    try:
        members = characters.filter(pc.match_substring_regex(characters, rf"\p{{{name}}}"))
    except pa.ArrowInvalid:
        return None
    return union((ord(c), ord(c)) for c in members.to_pylist())


@cache
def _case_classes() -> list[list[int]]:
    classes = defaultdict(list)
    for character in _assigned():
        upper = character.upper() if len(character.upper()) == 1 else character
        classes[upper.lower()[0]].append(ord(character))
    return [members for members in classes.values() if len(members) > 1]


def in_any_case(ranges: Ranges, unicode: bool) -> Ranges:
    """Unless `unicode`, Java pairs only the letters of ASCII."""
    classes = _case_classes() if unicode else [[code, code + 32] for code in range(65, 91)]
    reached = (
        members
        for members in classes
        if any(low <= code <= high for code in members for low, high in ranges)
    )
    return union(ranges, ((code, code) for members in reached for code in members))


def written(ranges: Ranges, re2: bool) -> str:
    def one(code: int) -> str:
        if code < 128 and chr(code).isalnum():
            return chr(code)
        return f"\\x{{{code:x}}}" if re2 else f"\\U{code:08x}"

    if len(ranges) == 1 and ranges[0][0] == ranges[0][1]:
        return one(ranges[0][0])
    if ranges == EVERYTHING:
        return "(?s:.)"
    # Python is slow to compile a class that spans most of Unicode.
    negated = not ranges or ranges[-1][1] == _LAST
    listed = (
        one(low) if low == high else f"{one(low)}-{one(high)}"
        for low, high in (complement(ranges) if negated else ranges)
    )
    return f"[{'^' * negated}{''.join(listed)}]"
