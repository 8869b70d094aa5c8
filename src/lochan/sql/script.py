"""Cuts a script into statements at the semicolons outside quotes and comments."""

from collections import deque

from msgspec import Struct

from lochan.sql.lexer import scan


class Statement(Struct, frozen=True):
    """`line` is where its text begins in the script, counted from 1."""

    text: str
    line: int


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
    statements, line, counted = [], 1, 0
    for start, end in spans:
        line, counted = line + text.count("\n", counted, start), start
        statements.append(Statement(text[start:end], line))
    return statements


def is_complete(text: str) -> bool:
    """Whether a shell can run it: no statement, quote or comment is left open."""
    return all(key == ";" for key, _, _ in deque(scan(text), maxlen=1))
