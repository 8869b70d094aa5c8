"""Constants, with the types that Spark gives them."""

import math
import re
import struct
from decimal import Decimal

from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported
from lochan.plan.expressions import DatetimeLiteral, Expression, Literal, Parameter, decimal_literal
from lochan.sql import intervals
from lochan.sql.cursor import Cursor, is_identifier
from lochan.sql.lexer import NUMBER, STRING

NULL = Literal(None, t.NULL)
TRUE = Literal(True, t.BOOLEAN)
FALSE = Literal(False, t.BOOLEAN)

_WORDS = {"NULL": NULL, "TRUE": TRUE, "FALSE": FALSE}
_INTEGRAL_SUFFIXES: dict[str, t.IntegralType] = {"Y": t.BYTE, "S": t.SHORT, "L": t.LONG}
_DATETIMES = {
    "DATE": t.DATE,
    "TIMESTAMP": t.TIMESTAMP,
    "TIMESTAMP_LTZ": t.TIMESTAMP,
    "TIMESTAMP_NTZ": t.TIMESTAMP_NTZ,
}
_MAX_FLOAT = 3.4028234663852886e38


def text(value: str) -> Literal:
    return Literal(value, t.STRING)


def constant(c: Cursor) -> Expression | None:
    """The constant or parameter marker that comes next, if one does."""
    key = c.key
    if key == NUMBER:
        return _number(c, "")
    if key == STRING:
        return text(c.string())
    following = c.peek()
    if key in _WORDS and following != "(":
        c.skip()
        return _WORDS[key]
    if key == "-" and following == NUMBER:
        c.skip()
        return _number(c, "-")
    if key == "INTERVAL" and intervals.starts_value(c, 1):
        return intervals.with_units(c)
    if following == STRING and is_identifier(key):
        return _typed(c)
    return Parameter(c.marker()) if key in (":", "?") else None


def _number(c: Cursor, sign: str) -> Literal:
    token = c.take()
    if len(token) < 10 and token.isdigit():
        return Literal(int(sign + token), t.INT)
    token = token.upper()
    digits = token.rstrip("BDFLSY")
    suffix = token[len(digits) :]
    if suffix in ("D", "F") or (not suffix and "E" in digits):
        return _floating(c, sign + digits, t.FLOAT if suffix == "F" else t.DOUBLE)
    if len(digits.partition("E")[2]) > 10:
        raise _out_of_range(c, "decimal")
    value = Decimal(sign + digits)
    if integral := _INTEGRAL_SUFFIXES.get(suffix):
        if not _fits(value, integral):
            raise _out_of_range(c, str(integral))
        return Literal(int(value), integral)
    if not suffix and "." not in digits:
        for integral in (t.INT, t.LONG):
            if _fits(value, integral):
                return Literal(int(value), integral)
    return _decimal(c, value)


def _fits(value: Decimal, integral: t.IntegralType) -> bool:
    limit = 1 << integral.bits - 1
    return -limit <= value < limit


def _floating(c: Cursor, digits: str, data_type: t.DataType) -> Literal:
    value = float(digits)
    if math.isinf(value) or (data_type == t.FLOAT and abs(value) > _MAX_FLOAT):
        raise _out_of_range(c, str(data_type))
    if data_type == t.FLOAT:
        (value,) = struct.unpack("f", struct.pack("f", value))
    return Literal(value, data_type)


def _decimal(c: Cursor, value: Decimal) -> Literal:
    try:
        return decimal_literal(value)
    except AnalysisError as error:
        raise c.error(error.error_class, error.message, c.index - 1) from None


def _out_of_range(c: Cursor, type_name: str) -> Exception:
    message = f"The number is outside the range of {type_name}."
    return c.error("INVALID_NUMERIC_LITERAL_RANGE", message, c.index - 1)


def _typed(c: Cursor) -> Expression:
    start, kind = c.index, c.word().upper()
    value = c.string()
    if kind in _DATETIMES:
        return DatetimeLiteral(value, _DATETIMES[kind])
    if kind == "TIME":
        raise Unsupported("the TIME type")
    if kind == "INTERVAL":
        if interval := intervals.from_text(c, value):
            return interval
    elif kind != "X":
        message = f'Literals of the type "{kind}" are not supported.'
        raise c.error("UNSUPPORTED_TYPED_LITERAL", message, start)
    elif re.fullmatch(r"[0-9a-fA-F]*", value):
        return Literal(bytes.fromhex("0" * (len(value) % 2) + value), t.BINARY)
    raise c.error("INVALID_TYPED_LITERAL", f"This is not a valid {kind} literal.", start)
