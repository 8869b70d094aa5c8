"""Tells a keyword from a name that is spelt the same, by the tokens after it."""

from lochan.sql.cursor import MAX_NESTING, Cursor, is_identifier
from lochan.sql.lexer import END, NUMBER, STRING

CLOSERS = frozenset({",", ")", END, ";", "|>"})
SET_OPERATORS = frozenset({"UNION", "EXCEPT", "MINUS", "INTERSECT"})
JOIN_WORDS = frozenset(
    {"JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI", "NATURAL"}
)

_OPERAND_SYMBOLS = frozenset({NUMBER, STRING, "(", "-", "+", "~", "!", "*", "?", ":"})
_INFIX_WORDS = frozenset(
    {"AND", "OR", "IS", "IN", "BETWEEN", "LIKE", "ILIKE", "RLIKE", "AS", "NOT"}
)
_BEFORE_BY = frozenset({"GROUP", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE"})
_CLAUSES = SET_OPERATORS | {"FROM", "HAVING", "LIMIT", "OFFSET", "LATERAL", "SELECT", "INSERT"}
_AFTER_QUERY = SET_OPERATORS | _BEFORE_BY | {"LIMIT", "OFFSET", "WINDOW", "|>", ")"}
_NEVER_TABLE_ALIASES = SET_OPERATORS | JOIN_WORDS | {"LATERAL", "ON", "USING"}


def starts_operand(key: str) -> bool:
    return key in _OPERAND_SYMBOLS or is_identifier(key)


def starts_query(c: Cursor, ahead: int = 0) -> bool:
    """Whether a query, and not an expression or a list of names, begins there."""
    index = first = c.index + ahead
    while c.keys[index] == "(" and index - first <= MAX_NESTING:
        if c.keys[c.closing[index] + 1] not in _AFTER_QUERY:
            return False
        index += 1
    key, following = c.keys[index], c.keys[index + 1]
    if key == "SELECT":
        return starts_operand(following)
    if following in _INFIX_WORDS:
        return False
    if key == "VALUES":
        return following != "*" and starts_operand(following)
    if key == "FROM":
        return following == "(" or is_identifier(following)
    return key in ("WITH", "TABLE") and is_identifier(following)


def _starts_clause(c: Cursor) -> bool:
    key, following = c.key, c.peek()
    if key in _BEFORE_BY:
        return following == "BY"
    if key == "WINDOW":
        return c.peek(2) == "AS"
    if key in ("PIVOT", "UNPIVOT"):
        return following in ("(", "INCLUDE", "EXCLUDE")
    if key == "SET":
        return following == "(" or c.peek(2) in ("=", "==", ".")
    if key == "FOR":
        return following == "(" or c.peek(2) == "IN"
    if key in _CLAUSES:
        return following not in CLOSERS and following not in ("FROM", "WHERE", "JOIN", "ON")
    # Spark takes a last WHERE for an alias, so that `DELETE FROM t WHERE` empties the table.
    return key == "WHERE"


def column_alias(c: Cursor) -> str | None:
    if c.key == "AS" and is_identifier(c.peek()):
        c.skip()
    elif not is_identifier(c.key) or _starts_clause(c):
        return None
    return c.identifier()


def table_alias(c: Cursor) -> str | None:
    if c.key == "AS" and is_identifier(c.peek()):
        c.skip()
        if c.key in _NEVER_TABLE_ALIASES:
            raise c.unexpected("an alias")
    elif not is_identifier(c.key) or c.key in _NEVER_TABLE_ALIASES or _starts_clause(c):
        return None
    return c.word()
