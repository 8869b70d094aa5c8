"""Reads a java.util.regex pattern, and writes it for Python's `re` and, if it can be, for RE2."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from lochan.core.errors import ExecutionError, Unsupported
from lochan.functions.regex import boundaries
from lochan.functions.regex import character_sets as sets
from lochan.functions.regex.character_sets import Ranges

_DEEPEST = 100
_LONGEST_RANGE = 100  # characters, as in {2,5}
# RE2 refuses more repeats than the first, and runs out of memory some way past the second.
_RE2_REPEATS, _RE2_RANGES = 1000, 20_000
_ENDS = r"\n\r\x85\u2028\u2029"
_NOT_INSIDE_CRLF = r"(?!(?<=\r)\n)"
_CONTROLS = {"t": 9, "n": 10, "f": 12, "r": 13, "a": 7, "e": 27}
_CODES = re.compile(
    r"0([0-3][0-7]{2}|[0-7]{1,2})|x([0-9a-fA-F]{2})|x\{([0-9a-fA-F]+)\}|u([0-9a-fA-F]{4})"
)


class Piece(Struct, frozen=True):
    """`re2` is None if RE2 cannot say it, and is right only for text that no `traps` match.

    `text` is what it matches if that is one fixed string. `anchored` is at the very start.
    """

    python: str
    re2: str | None
    may_be_empty: bool
    traps: frozenset[str] = frozenset()
    text: str | None = None
    anchored: bool = False
    repeats: int = 1
    ranges: int = 1


class Translation(Struct, frozen=True):
    """In Java, `sticky` groups (in look-around, or possessive) keep what a failed try found."""

    whole: Piece
    groups: int
    names: dict[str, int]
    sticky: frozenset[int]


@lru_cache(maxsize=4096)
def translate(pattern: str) -> Translation:
    reader = _Reader(pattern)
    whole = reader.alternatives()
    if reader.peek():
        raise reader.invalid("a ')' closes nothing")
    if whole.repeats > _RE2_REPEATS or whole.ranges > _RE2_RANGES:
        whole = replace(whole, re2=None)
    return Translation(whole, reader.groups, reader.names, frozenset(reader.sticky))


def _line_break() -> Piece:
    single = _of_set(sets.VERTICAL_SPACE)
    return Piece(rf"(?:\r\n|{single.python})", rf"(?:\r\n|{single.re2})", False)


def _of_set(ranges: Ranges) -> Piece:
    single = len(ranges) == 1 and ranges[0][0] == ranges[0][1]
    is_half = single and 0xD800 <= ranges[0][0] <= 0xDFFF
    text = chr(ranges[0][0]) if single and not is_half else None
    python, re2 = sets.written(ranges, re2=False), sets.written(ranges, re2=True)
    return Piece(python, None if is_half else re2, False, text=text, ranges=len(ranges))


def _assertion(python: str, re2: str | None, trap: str = "", anchored: bool = False) -> Piece:
    return Piece(python, re2, True, frozenset([trap] if trap else []), anchored=anchored)


def _joined(pieces: Sequence[Piece], separator: str) -> Piece:
    """A sequence, or with `|` a choice."""
    if len(pieces) == 1:
        return pieces[0]
    re2 = [piece.re2 for piece in pieces if piece.re2 is not None]
    texts = [piece.text for piece in pieces if piece.text is not None]
    return Piece(
        separator.join(piece.python for piece in pieces),
        separator.join(re2) if len(re2) == len(pieces) else None,
        (any if separator else all)(piece.may_be_empty for piece in pieces),
        frozenset().union(*(piece.traps for piece in pieces)),
        "".join(texts) if len(texts) == len(pieces) and not separator else None,
        bool(pieces) and all(piece.anchored for piece in (pieces if separator else pieces[:1])),
        max((piece.repeats for piece in pieces), default=1),
        sum(piece.ranges for piece in pieces),
    )


def _unquoted(pattern: str) -> str:
    r"""With what is between `\Q` and `\E` as escapes."""

    def escaped(found: re.Match[str]) -> str:
        return found[0] if found[1] is None else "".join(f"\\x{{{ord(c):x}}}" for c in found[1])

    return re.sub(r"(?s)\\Q(.*?)(?:\\E|\Z)|\\.", escaped, pattern)


class _Reader:
    def __init__(self, pattern: str) -> None:
        self.original, self.pattern = pattern, _unquoted(pattern)
        self.at = self.groups = self.depth = 0
        self.names: dict[str, int] = {}
        self.flags: set[str] = set()
        self.sticky: set[int] = set()

    def invalid(self, reason: str) -> ExecutionError:
        message = f"'{self.original}' is no regular expression: {reason}."
        return ExecutionError("INVALID_PARAMETER_VALUE.PATTERN", message)

    def peek(self) -> str:
        if "x" in self.flags:
            self.take(rf"(?:[ \t-\r]|#[^{_ENDS}]*)*")
        return self.pattern[self.at : self.at + 1]

    def take(self, expression: str | re.Pattern[str]) -> re.Match[str] | None:
        if found := re.compile(expression).match(self.pattern, self.at):
            self.at = found.end()
        return found

    def advance(self) -> str:
        self.at += 1
        if self.at > len(self.pattern):
            raise self.invalid("it ends too soon")
        return self.pattern[self.at - 1]

    def descend(self) -> None:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise Unsupported(f"a regular expression nested more than {_DEEPEST} deep")

    def alternatives(self) -> Piece:
        return _joined(self.branches(), "|")

    def branches(self) -> list[Piece]:
        branches: list[list[Piece]] = [[]]
        while (character := self.peek()) and character != ")":
            if self.take(r"\|"):
                branches.append([])
            elif change := self.take(r"\(\?([idmsuxU]*)(?:-([idmsuxU]*))?\)"):
                self.set_flags(change)
            else:
                before = self.groups
                branches[-1].append(self.repeated(self.atom(), before))
        return [_joined(branch, "") for branch in branches]

    def set_flags(self, change: re.Match[str]) -> None:
        on, off = (set((letters or "").replace("U", "Uu")) for letters in change.groups())
        self.flags = (self.flags | on) - off

    def repeated(self, piece: Piece, groups_before: int) -> Piece:
        self.peek()
        found = self.take(r"([*+?]|\{([0-9]+)(?:,([0-9]*))?\})([?+]?)")
        if not found:
            return piece
        if len(found[1]) > _LONGEST_RANGE:
            raise self.invalid("a count of repeats is too long")
        least = int(found[2] or found[1] == "+")
        most = int(found[3] or max(least, 1))
        if not (least <= most < 2**31):
            raise self.invalid(f"{found[1]} is no range")
        if found[4] == "+":
            self.sticky.update(range(groups_before + 1, self.groups + 1))
        if piece == _line_break():  # Java does not go back into a repeated one to split \r\n
            # The two ways agree on a plain \R+ at the pattern's end, which nothing can undo.
            is_last = found[0] == "+" and not self.peek()
            traps = frozenset() if is_last else frozenset([r"\r\n"])
            piece = replace(piece, python=f"(?>{piece.python})", traps=traps)
        elif _line_break().python in piece.python:
            raise Unsupported(f"the regular expression '{self.original}' (\\R in a repeated group)")
        # Engines differ in when they leave a loop whose body matched nothing.
        same = piece.re2 is not None and found[4] != "+"
        same = same and (not piece.may_be_empty or found[1] == "?")
        return Piece(
            f"(?:{piece.python}){found[0]}",
            f"(?:{piece.re2}){found[0]}" if same and not re.search(r"[{,]0\d", found[0]) else None,
            piece.may_be_empty or not least,
            piece.traps,
            repeats=piece.repeats * max(most, 1),
            ranges=piece.ranges * most,
        )

    def atom(self) -> Piece:
        match character := self.advance():
            case "(":
                return self.group()
            case "[":
                return _of_set(self.bracketed())
            case "\\":
                return self.escape()
            case ".":
                ends = sets.spans("\n\n") if "d" in self.flags else sets.LINE_ENDS
                return _of_set(sets.EVERYTHING if "s" in self.flags else sets.complement(ends))
            case "^" if "m" not in self.flags:
                return _assertion(r"\A", r"\A", anchored=True)
            case "^" | "$" if "m" in self.flags:
                return self.line_edge(character)
            case "$":
                return self.last_line_end()
            case "{" if self.take(r"[0-9]+(,[0-9]*)?\}[?+]?"):  # Java repeats nothing
                return _joined([], "")
            case "*" | "+" | "?" | "{":
                raise self.invalid(f"'{character}' repeats nothing")
        return _of_set(self.cased(ord(character), ord(character)))

    def line_edge(self, edge: str) -> Piece:
        ends, whole = (r"\n", "") if "d" in self.flags else (_ENDS, _NOT_INSIDE_CRLF)
        others = r"[\r\x{85}\x{2028}\x{2029}]"
        if edge == "$":
            return _assertion(rf"(?![^{ends}]){whole}", "(?m:$)", others)
        return _assertion(rf"(?<![^{ends}])(?!\Z){whole}", "(?m:^)", rf"{others}|(\A|\n)\z")

    def last_line_end(self) -> Piece:
        python = rf"(?=(?:\r\n|[{_ENDS}])?\Z){_NOT_INSIDE_CRLF}"
        trap = r"[\n\r\x{85}\x{2028}\x{2029}]\z"
        return _assertion(r"(?=\n?\Z)" if "d" in self.flags else python, r"\z", trap)

    def group(self) -> Piece:
        outer, before = self.flags, self.groups
        self.descend()
        if change := self.take(r"\?([idmsuxU]*)(?:-([idmsuxU]*))?:"):
            self.set_flags(change)
            opening = "(?:"
        elif special := self.take(r"\?(<?[=!]|>)"):
            opening = f"({special[0]}"
        else:
            opening = "("
            self.groups += 1
            name = self.take(r"\?<([a-zA-Z][a-zA-Z0-9]*)>")
            if name and self.names.setdefault(name[1], self.groups) != self.groups:
                raise self.invalid(f"two groups are named {name[1]}")
        branches = self.branches()
        self.advance()
        self.flags, self.depth = outer, self.depth - 1
        body = _joined(branches, "|")
        python = f"{opening}{body.python})"
        if opening in ("(", "(?:"):
            re2 = None if body.re2 is None else f"{opening}{body.re2})"
            return replace(body, python=python, re2=re2)
        self.sticky.update(range(before + 1, self.groups + 1))
        if opening.startswith("(?<"):  # Python looks behind by one fixed width at a time
            each = (f"{opening}{branch.python})" for branch in branches)
            python = f"(?:{('|' if opening == '(?<=' else '').join(each)})"
        return Piece(python, None, opening != "(?>" or body.may_be_empty)

    def escape(self) -> Piece:
        if found := self.take(r"[1-9]"):
            number = int(found[0])
            while (digit := self.pattern[self.at : self.at + 1]) and digit in "0123456789":
                if number * 10 + int(digit) > self.groups:
                    break
                number = number * 10 + int(self.advance())
            return self.reference(number)
        if found := self.take(r"k<(\w+)>"):
            if found[1] not in self.names:
                raise self.invalid(f"no group is named {found[1]}")
            return self.reference(self.names[found[1]])
        if found := self.take(r"[GX]|N\{|b\{g\}"):
            raise Unsupported(f"\\{found[0]} in a regular expression")
        match (found := self.take("[AzZbBR]")) and found[0]:
            case "A":
                return _assertion(r"\A", r"\A", anchored=True)
            case "z":
                return _assertion(r"\Z", r"\z")
            case "Z":
                return self.last_line_end()
            case "R":
                return _line_break()
            case str(letter):
                edge = boundaries.UNICODE if "U" in self.flags else boundaries.PLAIN
                python = edge if letter == "b" else f"(?!{edge})"
                return _assertion(python, f"\\{letter}", r"[^\x00-\x7f]")
        member = self.escaped_member()
        return _of_set(self.cased(member, member) if isinstance(member, int) else member)

    def reference(self, number: int) -> Piece:
        flags = "" if "i" not in self.flags else "i" if "u" in self.flags else "ai"
        return Piece(f"(?{flags}:\\{number})", None, True)

    def escaped_member(self) -> int | Ranges:
        """What follows a backslash, if it is one character or a class."""
        if found := self.take(_CODES):
            code = int(found[found.lastindex or 0], 8 if found[1] else 16)
            if 0xD800 <= code < 0xDC00 and (low := self.take(r"\\u([dD][c-fC-F][0-9a-fA-F]{2})")):
                return 0x10000 + (code - 0xD800 << 10) + int(low[1], 16) - 0xDC00
            if code > 0x10FFFF:
                raise self.invalid(f"\\{found[0]} is no character")
            return code
        letter = self.advance()
        if letter in "dDsSwWhHvV":
            ranges = sets.shorthand(letter.lower(), "U" in self.flags)
        elif letter in "pP" and (found := self.take(r"\{([^}]+)\}|(\w)")):
            known = sets.named(found[1] or found[2], "i" in self.flags, "U" in self.flags)
            if known is None:
                raise Unsupported(f"\\p{found[0]} in a regular expression")
            ranges = known
        elif letter == "c":
            return ord(self.advance()) ^ 64
        elif letter.isascii() and letter.isalnum() and letter not in _CONTROLS:
            raise self.invalid(f"\\{letter} means nothing there")
        else:
            return _CONTROLS.get(letter, ord(letter))
        return sets.complement(ranges) if letter.isupper() else ranges

    def cased(self, low: int, high: int) -> Ranges:
        ranges = ((low, high),)
        return sets.in_any_case(ranges, "u" in self.flags) if "i" in self.flags else ranges

    def bracketed(self) -> Ranges:
        self.descend()
        negated = self.take(r"\^")
        operands: list[list[Ranges]] = [[]]
        while self.peek() != "]" or operands == [[]]:
            if self.take("&&"):
                operands.append([])
            else:
                operands[-1].append(self.bracketed() if self.take(r"\[") else self.member_range())
        self.at, self.depth = self.at + 1, self.depth - 1
        ranges = sets.EVERYTHING
        for operand in filter(None, operands):
            ranges = sets.intersection(ranges, sets.union(*operand))
        return sets.complement(ranges) if negated else ranges

    def member_range(self) -> Ranges:
        low = high = self.member()
        if not isinstance(low, int):
            return low
        if self.peek() == "-" and self.take(r"-(?![\[\]])"):
            self.peek()
            high = self.member()
        if not isinstance(high, int) or high < low:
            raise self.invalid("a range of characters runs backwards")
        return self.cased(low, high)

    def member(self) -> int | Ranges:
        character = self.advance()
        return self.escaped_member() if character == "\\" else ord(character)
