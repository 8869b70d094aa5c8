"""CACHE TABLE, UNCACHE TABLE, CLEAR CACHE and REFRESH."""

from lochan.catalog.cache import CacheEntry
from lochan.commands.dispatch import runs
from lochan.commands.views import create_view
from lochan.core.errors import AnalysisError
from lochan.plan import catalog_commands as c
from lochan.plan.commands import CreateView
from lochan.plan.relations import Table
from lochan.planning.statement import Statement
from lochan.storage.locations import resolve
from lochan.tables.writes import note_write


@runs(c.CacheTable)
def cache_table(statement: Statement, command: c.CacheTable) -> None:
    catalog, name = statement.catalog, command.table
    if command.query is not None:
        create_view(statement, CreateView(name, command.query, None, "temporary"))
        statement.views = catalog.temporary_views
    key = statement.cache_key(name)
    catalog.cache.setdefault(key, CacheEntry(name=statement.full_name(name)))
    if not command.lazy:
        statement.query(Table(name))  # planning a query computes what it reads from the cache


@runs(c.UncacheTable)
def uncache_table(statement: Statement, command: c.UncacheTable) -> None:
    try:
        statement.catalog.cache.pop(statement.cache_key(command.table), None)
    except AnalysisError:
        if not command.if_exists:
            raise


@runs(c.ClearCache)
def clear_cache(statement: Statement, command: c.ClearCache) -> None:
    statement.catalog.cache.clear()


@runs(c.Refresh)
def refresh(statement: Statement, command: c.Refresh) -> None:
    """Every statement lists its files afresh, so only cached rows can be out of date."""
    if command.table is None:
        note_write(resolve(command.path, statement.settings))
        return
    if entry := statement.catalog.cache.get(statement.cache_key(command.table)):
        entry.rows = None
    for location in statement.locations(Table(command.table)):
        note_write(location)
