"""Cuts a script into statements at the semicolons outside quotes and comments."""

from collections import deque

from msgspec import Struct

from lochan.sql.lexer import scan


class Statement(Struct, frozen=True):
    """`line` and `column` are where its text begins in the script, counted from 1."""

    text: str
    line: int
    column: int


def split_statements(text: str) -> list[Statement]:
    """Leaves out empty statements, and the comments between statements."""
    text = text.removeprefix("\ufeff")
    spans: list[list[int]] = []
    inside = False
    for key, start, end in scan(text):
        if key != ";" and inside:
            spans[-1][1] = end
        elif key != ";":
            spans.append([start, end])
        inside = key != ";"
    statements, line, line_start, counted = [], 1, 0, 0
    for start, end in spans:
        line_start = text.rfind("\n", counted, start) + 1 or line_start
        line, counted = line + text.count("\n", counted, start), start
        statements.append(Statement(text[start:end], line, start - line_start + 1))
    return statements


def is_complete(text: str) -> bool:
    """Whether a shell can run it: no statement, quote or comment is left open."""
    return all(key == ";" for key, _, _ in deque(scan(text), maxlen=1))
