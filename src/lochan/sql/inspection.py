"""SHOW and DESCRIBE."""

from typing import Literal

from lochan.core.errors import Unsupported
from lochan.plan import catalog_commands as k
from lochan.plan.commands import Command
from lochan.plan.expressions import Name
from lochan.plan.table_commands import DescribeDetail, DescribeHistory
from lochan.sql import properties, queries
from lochan.sql.create_table import table_name
from lochan.sql.cursor import Cursor, is_identifier
from lochan.sql.ddl import DATABASE
from lochan.sql.lexer import END, STRING
from lochan.sql.lookahead import starts_query

_SCOPES: dict[str, Literal["all", "user", "system"]] = {
    "ALL": "all",
    "USER": "user",
    "SYSTEM": "system",
}


def show(c: Cursor) -> Command:
    if c.accept_any("DATABASES", "SCHEMAS", "NAMESPACES"):
        return k.ShowDatabases(_within(c), _pattern(c))
    if c.accept("TABLES"):
        return k.ShowTables(_within(c), _pattern(c))
    if c.accept("TABLE", "EXTENDED"):
        database = _within(c)
        c.expect("LIKE")
        pattern = c.string()
        if c.key == "PARTITION":
            raise Unsupported("SHOW TABLE EXTENDED of a partition")
        return k.ShowTablesExtended(database, pattern)
    if c.accept("VIEWS"):
        return k.ShowViews(_within(c), _pattern(c))
    if c.accept("CATALOGS"):
        return k.ShowCatalogs(_pattern(c))
    if c.accept("CURRENT"):
        c.expect_any(*DATABASE)
        return k.ShowCurrentDatabase()
    if c.accept("COLUMNS"):
        return _columns(c)
    if c.accept("PARTITIONS"):
        return k.ShowPartitions(c.name(), properties.partition_values(c))
    if c.accept("TBLPROPERTIES"):
        return k.ShowProperties(c.name(), c.enclosed(properties.key) if c.key == "(" else None)
    if c.accept("CREATE", "TABLE"):
        table = c.name()
        if c.at("AS", "SERDE"):
            raise Unsupported("SHOW CREATE TABLE … AS SERDE")
        return k.ShowCreateTable(table)
    if c.key in ("PROCEDURES", "COLLATIONS"):
        raise Unsupported(f"SHOW {c.key}")
    return _functions(c)


def describe(c: Cursor) -> Command:
    if c.key == "QUERY" and (c.peek() == "(" or starts_query(c, 1)):
        c.skip()
    if c.key == "(" or (starts_query(c) and c.key != "TABLE"):
        return k.DescribeQuery(queries.query(c))
    if c.peek() == STRING or is_identifier(c.peek()):
        if c.accept("HISTORY"):
            return DescribeHistory(table_name(c), c.integer() if c.accept("LIMIT") else None)
        if c.accept("DETAIL"):
            return DescribeDetail(table_name(c))
    if c.key in ("FUNCTION", "PROCEDURE") and c.peek() not in (".", END):
        raise Unsupported(f"DESCRIBE {c.key}")
    if _keyword(c, *DATABASE):
        extended = _keyword(c, "EXTENDED")
        return k.DescribeDatabase(c.name(), extended)
    _keyword(c, "TABLE")
    extended = _keyword(c, "EXTENDED", "FORMATTED")
    table, partition = c.name(), properties.partition_values(c)
    column = c.name() if is_identifier(c.key) and not c.at("AS", "JSON") else ()
    if c.at("AS", "JSON"):
        raise Unsupported("DESCRIBE … AS JSON")
    if partition and column:
        message = "DESCRIBE takes a partition or a column, not both."
        raise c.error("UNSUPPORTED_FEATURE.DESC_TABLE_COLUMN_PARTITION", message, c.index - 1)
    return k.DescribeTable(table, extended, partition, column)


def _keyword(c: Cursor, *keys: str) -> bool:
    """Takes one of these only before a name, since it may be the name itself."""
    return is_identifier(c.peek()) and c.accept_any(*keys) is not None


def _within(c: Cursor) -> Name:
    return c.name() if c.accept_any("FROM", "IN") else ()


def _pattern(c: Cursor) -> str | None:
    return c.string() if c.accept("LIKE") or c.key == STRING else None


def _columns(c: Cursor) -> Command:
    start = c.index
    c.expect_any("FROM", "IN")
    table, database = c.name(), _within(c)
    if len(table) == 1:
        return k.ShowColumns(database + table)
    if database and database[-1].lower() != table[-2].lower():
        message = "SHOW COLUMNS names two different databases."
        raise c.error("SHOW_COLUMNS_WITH_CONFLICT_NAMESPACE", message, start)
    return k.ShowColumns(table)


def _functions(c: Cursor) -> Command:
    scope = _SCOPES[c.accept_any(*_SCOPES) or "ALL"]
    if not c.accept("FUNCTIONS"):
        raise c.unexpected()
    database = _within(c)
    if _keyword(c, "LIKE") or (c.key != "LIKE" and is_identifier(c.key)):
        *qualifier, name = c.name()
        return k.ShowFunctions(scope, database or tuple(qualifier), name)
    return k.ShowFunctions(scope, database, _pattern(c))
