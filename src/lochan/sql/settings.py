"""SET, RESET and USE. The keys and values of settings are plain text, not tokens."""

import re

from lochan.core.errors import Unsupported
from lochan.core.types import DayTimeIntervalType
from lochan.plan.catalog_commands import SetCatalog, SetTimeZone, Use
from lochan.plan.commands import Command, Reset, Set
from lochan.plan.expressions import Literal
from lochan.sql import literals
from lochan.sql.cursor import Cursor, is_identifier
from lochan.sql.ddl import DATABASE
from lochan.sql.lexer import END, STRING

_QUOTED = r"`(?:[^`]|``)*+`"
_KEY = rf"[\w.:\\]++|{_QUOTED}"


def set_(c: Cursor) -> Command:
    if c.accept("TIME", "ZONE"):
        return _time_zone(c)
    if c.key == "CATALOG" and (c.peek() == STRING or is_identifier(c.peek())):
        c.skip()
        return SetCatalog(c.string() if c.key == STRING else c.identifier())
    if c.key in ("VAR", "VARIABLE", "ROLE") and (c.peek() == "(" or is_identifier(c.peek())):
        raise Unsupported(f"SET {c.key}")
    start = c.index
    if c.key == END or (text := c.take_rest().rstrip("; \t\r\n")) == "-v":
        return Set()
    if not (match := re.fullmatch(rf"({_KEY})(?:\s*+=\s*+({_QUOTED}|[^;]*+))?", text)):
        message = "Write SET, SET key or SET key=value, with backquotes around special characters."
        raise c.error("INVALID_SET_SYNTAX", message, start)
    return Set(_unquoted(match[1]), None if match[2] is None else _unquoted(match[2]))


def reset(c: Cursor) -> Command:
    start = c.index
    if c.key == END:
        return Reset()
    if not re.fullmatch(_KEY, key := c.take_rest()):
        message = "Write RESET or RESET key, with backquotes around special characters."
        raise c.error("INVALID_RESET_COMMAND_FORMAT", message, start)
    return Reset(_unquoted(key))


def use(c: Cursor) -> Command:
    if is_identifier(c.peek()):
        c.accept_any(*DATABASE)
    return Use(c.name())


def _unquoted(text: str) -> str:
    return text[1:-1].replace("``", "`") if re.fullmatch(_QUOTED, text) else text


def _time_zone(c: Cursor) -> SetTimeZone:
    start = c.index
    if c.accept("LOCAL"):
        return SetTimeZone(None)
    match literals.constant(c):
        case Literal(str(zone)):
            return SetTimeZone(zone)
        case Literal(microseconds, DayTimeIntervalType()):
            seconds, fraction = divmod(abs(microseconds), 1_000_000)
            if seconds <= 18 * 3600 and not fraction:
                offset = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
                sign = "-" if microseconds < 0 else "+"
                return SetTimeZone(sign + offset.removesuffix(":00") if seconds else "Z")
    message = "A time zone is LOCAL, a string, or an interval of whole seconds up to 18 hours."
    raise c.invalid(message, start)
