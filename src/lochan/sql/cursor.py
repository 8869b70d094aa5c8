"""A position in a statement's tokens, the smallest pieces of grammar, and errors with a place."""

import re
from array import array
from collections.abc import Callable, Container
from functools import cached_property
from itertools import islice
from typing import TypeVar

from lochan.core import types as t
from lochan.core.errors import ParseError, Unsupported
from lochan.plan.expressions import Arguments, Literal, Name, Over
from lochan.plan.relations import With
from lochan.sql.lexer import (
    END,
    NUMBER,
    OPEN_COMMENT,
    OPEN_QUOTE,
    QUOTED,
    STRING,
    scan,
    string_value,
)

T = TypeVar("T")
Place = tuple[int, int]  # a line and a column

START = 1, 1
MAX_CHARACTERS = 32 * 2**20
MAX_NESTING = 256
MAX_CHAIN = 5_000
MAX_REPEATS = 2_000_000

_TOO_COMPLEX = "FAILED_TO_PARSE_TOO_COMPLEX"
_TOO_DEEP = f"nests more than {MAX_NESTING} levels deep"
_STRETCH = 4_096
_LOOKAHEAD = 8
_SHOWN = 60


def is_identifier(key: str) -> bool:
    """Spark reserves no word: where a keyword may stand for itself is up to each rule."""
    return key[0].isalnum() or key[0] in "_`"


class Cursor:
    """`key` is the current token's key. Nothing ever goes back, so parsing takes linear time."""

    def __init__(self, text: str, origin: Place = START, arguments: Arguments = ()) -> None:
        if len(text) > MAX_CHARACTERS:
            raise ParseError(
                "STATEMENT_TOO_LARGE",
                f"The statement has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.",
            )
        if not text.isascii() and re.search("[\ud800-\udfff]", text):
            raise ParseError("INVALID_UTF8_STRING", "The statement is not valid UTF-8 text.")
        self.text = text
        self._origin = origin
        self._arguments = dict(arguments)
        self.keys: list[str] = []
        self._starts, self._ends = array("i"), array("i")
        self._scan()
        while self.keys and self.keys[-1] == ";":
            del self.keys[-1], self._starts[-1], self._ends[-1]
        last = [self._ends[-1] if self.keys else 0] * _LOOKAHEAD
        self.keys += [END] * _LOOKAHEAD
        self._starts.extend(last)
        self._ends.extend(last)
        self.index = 0
        self.key = self.keys[0]
        self.depth = 0
        # The longest path of chained operators in what the current rule has read.
        self.links = 0
        self._repeats = 0
        self._positional_markers = 0
        self.markers = 0
        # Uses of named windows that wait for their WINDOW clause.
        self.window_uses: list[tuple[str, Over]] = []
        # The WITH before an UPDATE, DELETE or MERGE, which each of its subqueries must see.
        self.statement_ctes: With | None = None

    def _scan(self) -> None:
        """A stretch at a time, so that endless brackets are refused before all of them are read."""
        tokens, unclosed = scan(self.text), 0
        while stretch := list(islice(tokens, _STRETCH)):
            keys, starts, ends = zip(*stretch, strict=True)
            if unclosed > MAX_NESTING:
                raise ParseError(_TOO_COMPLEX, f"The statement {_TOO_DEEP}.")
            unclosed += keys.count("(") + keys.count("[") - keys.count(")") - keys.count("]")
            self.keys += keys
            self._starts.extend(starts)
            self._ends.extend(ends)

    def peek(self, ahead: int = 1) -> str:
        return self.keys[self.index + ahead]

    def skip(self, count: int = 1) -> None:
        self.index += count
        self.key = self.keys[self.index]

    def token(self, ahead: int = 0) -> str:
        index = self.index + ahead
        return self.text[self._starts[index] : self._ends[index]]

    def take(self) -> str:
        """The current token as it was written; moves past it."""
        index = self.index
        self.index = index + 1
        self.key = self.keys[index + 1]
        return self.text[self._starts[index] : self._ends[index]]

    def at(self, *keys: str) -> bool:
        return self.key == keys[0] and (*self.keys[self.index : self.index + len(keys)],) == keys

    def accept(self, *keys: str) -> bool:
        """Moves past these tokens if they all come next."""
        if self.key != keys[0] or (len(keys) > 1 and not self.at(*keys)):
            return False
        self.index += len(keys)
        self.key = self.keys[self.index]
        return True

    def expect(self, *keys: str) -> None:
        for key in keys:
            if self.key != key:
                raise self.unexpected("the end" if key == END else f"'{key}'")
            self.index += 1
            self.key = self.keys[self.index]

    def accept_any(self, *keys: str) -> str | None:
        key = self.key
        if key not in keys:
            return None
        self.skip()
        return key

    def expect_any(self, *keys: str) -> str:
        if key := self.accept_any(*keys):
            return key
        raise self.unexpected(" or ".join(keys))

    def touches_next(self, ahead: int = 0) -> bool:
        return self._ends[self.index + ahead] == self._starts[self.index + ahead + 1]

    def text_since(self, index: int) -> str:
        return self.text[self._starts[index] : self._ends[self.index - 1]]

    def take_rest(self) -> str:
        start = self.index
        self.skip(len(self.keys) - _LOOKAHEAD - start)
        return self.text_since(start)

    @cached_property
    def closing(self) -> dict[int, int]:
        """The index of the `)` for each `(`, or of the end where there is none."""
        pairs, opened = {}, []
        for index, key in enumerate(self.keys):
            if key == "(":
                opened.append(index)
            elif key == ")" and opened:
                pairs[opened.pop()] = index
        return pairs | dict.fromkeys(opened, len(self.keys) - _LOOKAHEAD)

    def bracket_holds(self, keys: Container[str]) -> bool:
        """Whether one of these follows the first token in the bracket here, outside inner ones."""
        first = index = self.index + 1
        end = self.closing[self.index]
        while index < end:
            key = self.keys[index]
            if key in keys and index > first and self.keys[index - 1] != "DISTINCT":
                return True
            index = (self.closing[index] if key == "(" else index) + 1
        return False

    def separated(self, rule: Callable[["Cursor"], T]) -> tuple[T, ...]:
        items = [rule(self)]
        while self.key == ",":
            self.skip()
            items.append(rule(self))
        return tuple(items)

    def enclosed(self, rule: Callable[["Cursor"], T]) -> T:
        self.expect("(")
        item = rule(self)
        self.expect(")")
        return item

    def bracketed(self, rule: Callable[["Cursor"], T], or_none: bool = False) -> tuple[T, ...]:
        """A list with commas, in round brackets."""
        self.expect("(")
        items = () if or_none and self.key == ")" else self.separated(rule)
        self.expect(")")
        return items

    def word(self) -> str:
        """An identifier inside an expression, where a minus sign may follow."""
        key = self.key
        if key == QUOTED:
            return self.take()[1:-1].replace("``", "`")
        if not is_identifier(key):
            raise self.unexpected("a name")
        if not key.isascii():
            raise self._needs_quotes(self.token())
        return self.take()

    def identifier(self) -> str:
        name = self.word()
        if self.key == "-" and is_identifier(self.peek()):
            raise self._needs_quotes(f"{name}-{self.token(1)}")
        return name

    def identifiers(self) -> tuple[str, ...]:
        return self.bracketed(Cursor.identifier)

    def name(self) -> Name:
        """A name with dots."""
        parts: list[str] = []
        while not parts or self.accept("."):
            parts += self.identifier_clause() or [self.identifier()]
        return tuple(parts)

    def identifier_clause(self) -> Name:
        """The name in `IDENTIFIER('a.b')`, if that comes next."""
        if not self.accept("IDENTIFIER", "("):
            return ()
        pieces = []
        while self.key in (STRING, ":", "?"):
            pieces.append(self.string() if self.key == STRING else self._string_argument())
            self.accept("||")
        if not pieces or not self.accept(")"):
            raise Unsupported("IDENTIFIER() of anything but string literals and parameter markers")
        inner = Cursor("".join(pieces))
        parts = [inner.identifier()]
        while inner.accept("."):
            parts.append(inner.identifier())
        inner.expect(END)
        return tuple(parts)

    def marker(self) -> str | int:
        """The name of a `:name`, or the position of a `?`."""
        self.markers += 1
        if self.expect_any(":", "?") == ":":
            return self.word()
        self._positional_markers += 1
        return self._positional_markers - 1

    def _string_argument(self) -> str:
        index = self.index
        match self._arguments.get(self.marker()):
            case Literal(str(value), t.StringType()):
                return value
            case None:
                raise self.error(
                    "UNBOUND_SQL_PARAMETER", "Give this marker a value in `args`.", index
                )
        message = "The name in IDENTIFIER() must be a STRING, and not NULL."
        raise self.error("NOT_A_CONSTANT_STRING.WRONG_TYPE", message, index)

    def string(self) -> str:
        """Adjacent strings are one."""
        if self.key != STRING:
            raise self.unexpected("a string")
        pieces = []
        while self.key == STRING:
            pieces.append(string_value(self.take()))
        return "".join(pieces)

    def integer(self) -> int:
        token = self.token()
        if self.key != NUMBER or not token.isdigit() or len(token) > 19:
            raise self.unexpected("a whole number")
        return int(self.take())

    def signed_integer(self) -> int:
        return -self.integer() if self.accept("-") else self.integer()

    def descend(self) -> None:
        """Whoever calls this lowers `depth` again."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.too_complex(_TOO_DEEP)

    def link(self) -> None:
        """Counts one more operator in a chain, whose tree is as deep as it is long."""
        self.links += 1
        if self.links > MAX_CHAIN:
            raise self.too_complex(f"chains more than {MAX_CHAIN:,} operators")

    def size(self) -> int:
        """The tokens so far, counting each as often as the plan repeats it."""
        return self.index + self._repeats

    def repeat(self, size: int) -> None:
        """Counts one more use of an operand: nested repeats grow exponentially."""
        self._repeats += size
        if self._repeats > MAX_REPEATS:
            raise self.too_complex(f"repeats operands of more than {MAX_REPEATS:,} tokens in all")

    def too_complex(self, reason: str) -> ParseError:
        return self.error(_TOO_COMPLEX, f"The statement {reason}.")

    def unexpected(self, expected: str = "") -> ParseError:
        if self.key == OPEN_COMMENT:
            return self.error("UNCLOSED_BRACKETED_COMMENT", "This comment has no closing */.")
        if self.key == OPEN_QUOTE:
            found, detail = f"'{self.token()[0]}'", ": this quote is never closed"
        else:
            found = "end of input" if self.key == END else f"'{self.token()[:_SHOWN]}'"
            detail = f": expected {expected}" if expected else ""
        from lochan.sql.advice import advice

        hint = advice(self.keys[self.index - 1], self.key, self.token(), expected)
        return self.error("PARSE_SYNTAX_ERROR", f"Syntax error at or near {found}{detail}.{hint}")

    def invalid(self, message: str, index: int | None = None) -> ParseError:
        """For faults to which Spark gives no class of their own."""
        return self.error("INVALID_SQL_SYNTAX", message, index)

    def error(self, error_class: str, message: str, index: int | None = None) -> ParseError:
        """Points at the token with this index, or else at the current one."""
        offset = self._starts[self.index if index is None else index]
        line_start = self.text.rfind("\n", 0, offset) + 1
        line = self._origin[0] + self.text.count("\n", 0, offset)
        column = offset - line_start + (1 if line_start else self._origin[1])
        before = self.text[max(line_start, offset - _SHOWN) : offset].replace("\t", " ")
        after = self.text[offset : offset + _SHOWN].partition("\n")[0].rstrip()
        place = f"(line {line}, column {column})\n{before}{after}\n{' ' * len(before)}^"
        return ParseError(error_class, f"{message} {place}")

    def _needs_quotes(self, name: str) -> ParseError:
        return self.error("INVALID_IDENTIFIER", f"The name {name} needs backquotes: `{name}`.")
