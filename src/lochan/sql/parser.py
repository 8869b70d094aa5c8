"""Spark SQL text to unresolved plans. The limits on size and nesting are in `cursor`."""

import re
import sys
from collections.abc import Callable
from typing import TypeVar

from lochan.core.errors import AnalysisError
from lochan.core.types import DataType, StructType
from lochan.plan.commands import Command, WithArguments
from lochan.plan.expressions import Arguments, Expression, Name
from lochan.plan.relations import Relation, WithParameters
from lochan.sql import expressions, queries, statements, types, windows
from lochan.sql.cursor import MAX_NESTING, START, Cursor, Place
from lochan.sql.lexer import END

T = TypeVar("T")

# A level of nesting takes up to 20 frames, on top of the caller's.
_FRAMES = 20 * MAX_NESTING + 2_000
_NAME_PART = r"`(?:[^`]|``)*+`|[^.`]++"


def parse_statement(
    text: str, origin: Place = START, arguments: Arguments = ()
) -> Relation | Command:
    """Errors count from `origin`, which is where the text begins in its script."""
    plan = _parse(text, statements.statement, origin, arguments)
    if not arguments:
        return plan
    if isinstance(plan, Command):
        return WithArguments(plan, arguments)
    return WithParameters(plan, arguments)


def parse_query(text: str) -> Relation:
    return _parse(text, queries.query)


def parse_expression(text: str) -> Expression:
    """It may have an alias."""
    return _parse(text, expressions.named)


def parse_data_type(text: str) -> DataType:
    return _parse(text, types.data_type)


def parse_schema(text: str) -> StructType:
    """Reads `a INT, b STRING`, or `STRUCT<a: INT, b: STRING>`."""
    return _parse(text, _schema)


def parse_name(text: str) -> Name:
    return _parse(text, Cursor.name)


def parse_attribute_name(text: str) -> Name:
    """A DataFrame's column: dots split it, backquotes quote, and all else is part of a name."""
    if "." not in text and "`" not in text:
        return (text,)
    if not re.fullmatch(rf"(?:{_NAME_PART})(?:\.(?:{_NAME_PART}))*+", text):
        raise AnalysisError(
            "INVALID_ATTRIBUTE_NAME_SYNTAX",
            f"Syntax error in the attribute name: {text}. Backquotes must come in pairs around a "
            "whole part of the name, and no part may be empty.",
        )
    parts = re.findall(_NAME_PART, text)
    return tuple(part[1:-1].replace("``", "`") if part[0] == "`" else part for part in parts)


def _parse(
    text: str, rule: Callable[[Cursor], T], origin: Place = START, arguments: Arguments = ()
) -> T:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
    c = Cursor(text, origin, arguments)
    if c.key == END:
        raise c.error("PARSE_EMPTY_STATEMENT", "Syntax error: the text is empty.")
    result = rule(c)
    c.expect(END)
    windows.check_all_defined(c)
    return result


def _schema(c: Cursor) -> StructType:
    if c.key == "STRUCT" and c.peek() in ("<", "<>"):
        struct = types.data_type(c)
        assert isinstance(struct, StructType)
        return struct
    return StructType(c.separated(lambda c: types.field(c, colon=True)))
