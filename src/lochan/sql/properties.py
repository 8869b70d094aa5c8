"""Lists of keys and values: OPTIONS, TBLPROPERTIES and PARTITION."""

from collections.abc import Iterable

from lochan.core.errors import quoted
from lochan.core.settings import Options
from lochan.plan.catalog_commands import PartitionSpec
from lochan.plan.expressions import Expression
from lochan.sql import literals
from lochan.sql.cursor import Cursor
from lochan.sql.lexer import NUMBER, STRING, string_value

_RESERVED = {"provider": "USING", "location": "LOCATION", "external": "CREATE EXTERNAL TABLE"}


def key(c: Cursor) -> str:
    # A key is one string only, since its value may follow with no `=`.
    return string_value(c.take()) if c.key == STRING else ".".join(c.name())


def key_values(c: Cursor) -> Options:
    start = c.index
    entries = c.bracketed(_entry)
    _check_unique(c, start, (name for name, _ in entries))
    return Options(entries)


def table_properties(c: Cursor) -> Options:
    start = c.index
    entries = key_values(c)
    for name in entries:
        if name in _RESERVED or name == "owner":
            advice = f" Use {_RESERVED[name]}." if name in _RESERVED else ""
            message = f"The table property {name} is reserved.{advice}"
            raise c.error("UNSUPPORTED_FEATURE.SET_TABLE_PROPERTY", message, start)
    return entries


def partition_spec(c: Cursor) -> PartitionSpec:
    """A PARTITION clause, or nothing."""
    start = c.index
    if not c.at("PARTITION", "("):
        return ()
    c.skip()
    entries = c.bracketed(_partition_value)
    _check_unique(c, start, (name.lower() for name, _ in entries))
    return entries


def partition_values(c: Cursor) -> PartitionSpec:
    """The same outside INSERT, where every column needs a value."""
    start, entries = c.index, partition_spec(c)
    for name, value in entries:
        if value is None:
            message = f"The partition column {quoted(name)} needs a value."
            raise c.error("INVALID_SQL_SYNTAX.EMPTY_PARTITION_VALUE", message, start)
    return entries


def _entry(c: Cursor) -> tuple[str, str]:
    name = key(c)
    c.accept_any("=", "==")
    if c.key == STRING:
        return name, c.string()
    if c.key in ("TRUE", "FALSE"):
        return name, c.take().lower()
    sign = "-" if c.accept("-") else ""
    if c.key in (",", ")"):
        raise c.invalid(f"The key {name} needs a value.")
    if c.key != NUMBER or c.token()[-1].isalpha():
        raise c.unexpected("a string, a number, TRUE or FALSE")
    return name, sign + c.take()


def _partition_value(c: Cursor) -> tuple[str, Expression | None]:
    name = c.identifier()
    if not c.accept_any("=", "=="):
        return name, None
    if (value := literals.constant(c)) is None:
        raise c.unexpected("a constant")
    return name, value


def _check_unique(c: Cursor, start: int, names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise c.error("DUPLICATE_KEY", f"The key {quoted(name)} is given twice.", start)
        seen.add(name)
