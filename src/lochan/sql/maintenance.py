"""Statements that look after a table: Spark's, Delta's, and Hudi's CALL."""

from lochan.core.errors import Unsupported
from lochan.core.types import StructType
from lochan.plan import catalog_commands as k
from lochan.plan import table_commands as t
from lochan.plan.commands import Command
from lochan.sql import calls, expressions, properties, queries, sources, types
from lochan.sql.create_table import table_name
from lochan.sql.cursor import Cursor, is_identifier
from lochan.sql.ddl import if_exists
from lochan.sql.lexer import END


def cache(c: Cursor) -> Command:
    lazy = c.accept("LAZY")
    c.expect("TABLE")
    start, table = c.index, c.name()
    if c.accept("OPTIONS"):
        properties.key_values(c)
    query = queries.query(c) if c.accept("AS") or c.key != END else None
    if query is not None and len(table) > 1:
        raise c.invalid("The name of a cached query cannot have a database.", start)
    return k.CacheTable(table, query, lazy)


def uncache(c: Cursor) -> Command:
    c.expect("TABLE")
    may_be_missing = if_exists(c)
    return k.UncacheTable(c.name(), may_be_missing)


def clear_cache(c: Cursor) -> Command:
    c.expect("CACHE")
    return k.ClearCache()


def refresh(c: Cursor) -> Command:
    if c.accept("TABLE"):
        return k.Refresh(c.name())
    if c.key == "FUNCTION":
        raise Unsupported("REFRESH FUNCTION")
    start = c.index
    if c.key == END:
        raise c.unexpected("TABLE or a path")
    if (path := c.take_rest())[0] not in "'\"" and len(path.split()) > 1:
        raise c.invalid("A path with spaces needs quotes.", start)
    return k.Refresh(None, path.strip("'\""))


def analyze(c: Cursor) -> Command:
    if c.expect_any("TABLE", "TABLES") == "TABLES":
        database = c.name() if c.accept_any("FROM", "IN") else ()
        c.expect("COMPUTE", "STATISTICS")
        c.accept("NOSCAN")
        return k.AnalyzeTable(None, database)
    table = c.name()
    properties.partition_spec(c)
    c.expect("COMPUTE", "STATISTICS")
    if c.accept("FOR", "COLUMNS"):
        return k.AnalyzeTable(table, columns=c.separated(Cursor.identifier))
    if not c.accept("NOSCAN"):
        c.accept("FOR", "ALL", "COLUMNS")
    return k.AnalyzeTable(table)


def msck(c: Cursor) -> Command:
    c.expect("REPAIR")
    return repair(c)


def repair(c: Cursor) -> Command:
    c.expect("TABLE")
    table = c.name()
    if c.accept_any("ADD", "DROP", "SYNC"):
        c.expect("PARTITIONS")
    return k.RepairTable(table)


def truncate(c: Cursor) -> Command:
    c.expect("TABLE")
    return t.Truncate(c.name(), properties.partition_values(c))


def optimize(c: Cursor) -> Command:
    table, full, condition = table_name(c), c.accept("FULL"), expressions.where(c)
    if not c.accept("ZORDER", "BY"):
        return t.Optimize(table, condition, (), full)
    columns = c.bracketed(Cursor.name) if c.key == "(" else c.separated(Cursor.name)
    return t.Optimize(table, condition, columns, full)


def vacuum(c: Cursor) -> Command:
    table = table_name(c)
    if c.at("USING", "INVENTORY"):
        raise Unsupported("VACUUM … USING INVENTORY")
    hours, dry_run, kind = None, False, None
    while c.key != END:
        if hours is None and c.accept("RETAIN"):
            hours = sources.plain_number(c)
            c.expect("HOURS")
        elif not dry_run and c.accept("DRY", "RUN"):
            dry_run = True
        elif kind is None and c.key in ("LITE", "FULL"):
            kind = c.take().upper()
        else:
            raise c.unexpected()
    return t.Vacuum(table, hours, dry_run, kind == "LITE")


def restore(c: Cursor) -> Command:
    if is_identifier(c.peek()):
        c.accept("TABLE")
    table = c.name()
    c.accept("TO")
    if (as_of := sources.as_of(c)) is None:
        raise c.unexpected("VERSION AS OF or TIMESTAMP AS OF")
    return t.Restore(table, as_of)


def convert(c: Cursor) -> Command:
    c.expect("TO", "DELTA")
    table = c.name()
    statistics = not c.accept("NO", "STATISTICS")
    partitions = StructType(c.bracketed(types.field)) if c.accept("PARTITIONED", "BY") else None
    return t.ConvertToDelta(table, partitions, statistics)


def reorg(c: Cursor) -> Command:
    c.expect("TABLE")
    table, condition = c.name(), expressions.where(c)
    c.expect("APPLY", "(")
    if c.key == "UPGRADE":
        raise Unsupported("REORG … UPGRADE UNIFORM")
    c.expect("PURGE", ")")
    return t.Reorg(table, condition)


def generate(c: Cursor) -> Command:
    mode = c.identifier()
    c.expect("FOR", "TABLE")
    return t.GenerateManifest(c.name(), mode)


def call(c: Cursor) -> Command:
    name = c.name()
    arguments = c.bracketed(calls.argument, or_none=True) if c.key == "(" else ()
    return t.CallProcedure(name, arguments)
