"""A record's text as its fields. DuckDB splits well-formed records, and Python the others.

Where quotes are out of place, this does what univocity, Spark's parser, does.
"""

from collections.abc import Iterator

from msgspec import Struct

from lochan.core import types as t
from lochan.core.errors import Unsupported
from lochan.functions.casts.checks import by_value
from lochan.functions.text_options import function_name
from lochan.plan.dialect import string
from lochan.plan.typed import Call, Expression

TOKENS = t.ArrayType(t.STRING)
# The token for a pair of quotes with nothing between them, if that differs from no text at all.
QUOTED_EMPTY = "\0\uffff"
BLANKS = "".join(map(chr, range(0x21)))


class Dialect(Struct, frozen=True):
    """`quote` and `escape` are empty if there is none."""

    separator: str
    quote: str
    escape: str
    trims_leading: bool
    trims_trailing: bool
    marks_empty: bool
    multi_line: bool = False

    def trimmed(self, text: str) -> str:
        """In SQL. DuckDB is slow to trim a set of characters, so most text goes around that."""
        ends = [r"^[\x00- ]+"] * self.trims_leading + [r"[\x00- ]+$"] * self.trims_trailing
        trimmed = f"regexp_replace({text}, '{'|'.join(ends)}', '', 'g')"
        is_padded = f"{text} < '!' OR ({text})[-1] < '!'"
        return f"CASE WHEN {is_padded} THEN {trimmed} ELSE {text} END" if ends else text

    def patterns(self) -> tuple[str, str]:
        """For a well-formed field, and for a record of them."""
        separator, quote, escape = map(_code, (self.separator, self.quote, self.escape))
        inside = f"[^{quote}{escape}]"
        if escape:
            inside += f"|{escape}{quote}" if escape == quote else f"|{escape}(?s:.)"
        field = f"(?:{quote}(?:{inside})*{quote}|[^{separator}{quote}]*)"
        return field, f"{field}(?:{separator}{field})*"


def tokens(record: Expression, dialect: Dialect) -> Expression:
    separator, quote = string(dialect.separator), string(dialect.quote)
    plain = f"string_split($0, {separator})"
    if dialect.trims_leading or dialect.trims_trailing:
        plain = f"list_transform({plain}, lambda token: {dialect.trimmed('token')})"
    if not dialect.quote:
        return Call(TOKENS, record.nullable, "tokens", plain, (record,))
    function = by_value(
        function_name("csv", dialect), lambda text: split(text, dialect), (t.STRING,), TOKENS
    )
    template = f"CASE WHEN NOT contains($0, {quote}) THEN {plain}"
    if len(dialect.separator) == 1:
        field, whole = dialect.patterns()
        if not (dialect.marks_empty or dialect.trims_leading or dialect.trims_trailing):
            # Most quotes guard nothing, and dropping them is far quicker.
            bare = f"[^{_code(dialect.separator + dialect.quote + dialect.escape)}]*"
            idle = f"({_code(dialect.quote)}{bare}{_code(dialect.quote)}|{bare})"
            template += (
                f" WHEN regexp_full_match($0, '{idle}({_code(dialect.separator)}{idle})*')"
                f" THEN string_split(replace($0, {quote}, ''), {separator})"
            )
        found = f"regexp_extract_all({separator} || $0, '{_code(dialect.separator)}{field}')"
        template += (
            f" WHEN regexp_full_match($0, '{whole}')"
            f" THEN list_transform({found}, lambda token: {_unquoted(dialect)})"
        )
    template += f" ELSE {function.name}($0) END"
    return Call(TOKENS, record.nullable, "tokens", template, (record,), uses=(function,))


def _unquoted(dialect: Dialect) -> str:
    """`token` still starts with its separator."""
    inside = "token[3:-2]"
    if dialect.escape:
        escaped = f"{_code(dialect.escape)}([{_code(dialect.quote + dialect.escape)}])"
        inside = (
            f"CASE WHEN contains({inside}, {string(dialect.escape)})"
            rf" THEN regexp_replace({inside}, '{escaped}', '\1', 'g') ELSE {inside} END"
        )
    if dialect.marks_empty:
        inside = f"coalesce(nullif({inside}, ''), {string(QUOTED_EMPTY)})"
    is_quoted = f"starts_with(token, {string(dialect.separator + dialect.quote)})"
    return f"CASE WHEN {is_quoted} THEN {inside} ELSE {dialect.trimmed('token[2:]')} END"


def _code(text: str) -> str:
    return "".join(f"\\x{{{ord(character):x}}}" for character in text)


def split(record: str, dialect: Dialect) -> list[str]:
    return [token for token, _ in _Scanner(record, dialect, "").fields(0)]


def record_end(text: str, start: int, dialect: Dialect, newline: str) -> int:
    """The first line break that is outside quotes, or the end of the text."""
    return max(end for _, end in _Scanner(text, dialect, newline).fields(start))


class _Scanner:
    def __init__(self, text: str, dialect: Dialect, newline: str) -> None:
        self._text, self._dialect = text, dialect
        self._stops = (dialect.separator, newline) if newline else (dialect.separator,)
        self._blanks = set(BLANKS) - {newline, *dialect.separator}

    def fields(self, at: int) -> Iterator[tuple[str, int]]:
        """Each with the place where it ends."""
        text, dialect = self._text, self._dialect
        while True:
            at = self._after_blanks(at) if dialect.trims_leading else at
            is_quoted = dialect.quote and text.startswith(dialect.quote, at)
            token, at = self._quoted(at + 1) if is_quoted else self._plain("", at)
            yield (QUOTED_EMPTY if is_quoted and not token and dialect.marks_empty else token), at
            if not text.startswith(dialect.separator, at):
                return
            at += len(dialect.separator)

    def _is_stop(self, at: int) -> bool:
        return at >= len(self._text) or self._text.startswith(self._stops, at)

    def _after_blanks(self, at: int) -> int:
        while self._text[at : at + 1] in self._blanks:
            at += 1
        return at

    def _plain(self, head: str, start: int) -> tuple[str, int]:
        end = start
        while not self._is_stop(end):
            end += 1
        token = head + self._text[start:end]
        return token.rstrip(BLANKS) if self._dialect.trims_trailing else token, end

    def _quoted(self, at: int) -> tuple[str, int]:
        text, quote, escape = self._text, self._dialect.quote, self._dialect.escape
        value = [quote] if at == len(text) else []
        while at < len(text):
            character, following = text[at], text[at + 1 : at + 2]
            at += 1
            if character == escape and following and following in (quote, escape):
                value.append(following)
                at += 1
            elif character != quote:
                value.append(character if following or character != escape else "")
            elif self._is_stop(end := self._after_blanks(at)):
                return "".join(value), end
            elif following == quote:
                value.append(quote)
            elif following == escape:
                at = self._derailed(at, value)
            else:  # the quotes were not meant as such, and the field ends at the next separator
                head = quote + "".join(value) + text[at - 1 : end + 1]
                token, stop = self._plain(head, end + 1)
                # Where its input ends, univocity repeats a quote that it had stopped to look at.
                is_seen = end > at and text[end] != quote and text.startswith(quote, end + 1)
                if is_seen and stop == len(text) and not self._dialect.multi_line:
                    token = head + text[end + 1 :] + quote
                return token, stop
        return "".join(value), at

    def _derailed(self, at: int, value: list[str]) -> int:
        """After a quote that an escape follows, univocity reads to a separator, and drops that."""
        quote, escape = self._dialect.quote, self._dialect.escape
        pending, start = quote, at
        while not self._is_stop(at):
            character = self._text[at]
            if pending == quote and character == escape and at > start:
                shown = self._text[start - 1 : at + 40]
                feature = f"a CSV field with two stray {quote}{escape} in it: {shown}"
                raise Unsupported(feature, "Check the options `quote` and `escape`.")
            at += 1
            if pending == quote:
                value.append(quote)
            if (
                character not in (quote, escape)
                or pending == escape
                or (pending and character == escape)
            ):
                value.append(character)
                pending = ""
            else:
                pending = character
        return min(at + 1, len(self._text))
