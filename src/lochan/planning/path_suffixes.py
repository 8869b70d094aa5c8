"""Endings of a path that say how to read the table before them. A real directory comes first."""

import re

from lochan.core.errors import Unsupported
from lochan.tables.table import Table

_VERSION = re.compile(r"(.+)@[vV](\d+)", re.S)
_TIMESTAMP = re.compile(r"(.+)@(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d{3})", re.S)


def for_reading(table: Table) -> Table:
    path = table.location
    if table.format == "delta" and (parts := _VERSION.fullmatch(path)):
        return _as_of(table, parts[1], "versionAsOf", parts[2])
    if table.format == "delta" and (parts := _TIMESTAMP.fullmatch(path)):
        time = parts.expand(r"\2-\3-\4 \5:\6:\7.\8")
        return _as_of(table, parts[1], "timestampAsOf", time)
    if table.format == "hudi" and path.endswith("/*") and not table.storage.stat(path):
        return _globbed(table)
    return table


def _as_of(table: Table, path: str, option: str, value: str) -> Table:
    if table.storage.stat(table.location):
        return table
    if "versionAsOf" in table.options or "timestampAsOf" in table.options:
        raise Unsupported("time travel both in a path and apart from it")
    return type(table)(path, table.options | {option: value}, table.engine, table.context)


def _globbed(table: Table) -> Table:
    """Hudi 0.x reads the whole table if the stars reach its partitions, or the files in them."""
    path, stars = table.location, 0
    while path.endswith("/*"):
        path, stars = path.removesuffix("/*"), stars + 1
    whole = type(table)(path, table.options, table.engine, table.context)
    snapshot = whole.snapshot()
    depths = {one.count("/") + 1 for one in snapshot.partition_paths()}
    if any(stars - depth not in (0, 1) for depth in depths or {len(snapshot.partition_columns)}):
        raise Unsupported("a glob for a part of a Hudi table", f"Load {path}, and filter it.")
    return whole
