"""Names a Hudi table in the catalog after a write that asks for a Hive sync."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from msgspec.structs import replace

from lochan.catalog.session_catalog import check_name
from lochan.catalog.store import DatabaseEntry, TableEntry
from lochan.core.errors import AnalysisError, LochanError, quoted
from lochan.core.settings import Options
from lochan.planning.statement import Statement
from lochan.storage.hadoop import hive_configuration
from lochan.tables.hudi import hive_sync
from lochan.tables.hudi.table import HudiTable
from lochan.tables.hudi.table_config import QUERY_TYPE
from lochan.tables.table import Table

_READ_OPTIMIZED = "read_optimized"


@contextmanager
def synced(
    statement: Statement, table: Table, stored: Mapping[str, str], name: tuple[str, str] | None
) -> Iterator[None]:
    """Around a write. A sync that cannot be done is refused before it."""
    assert isinstance(table, HudiTable)
    options = Options(stored) | table.hudi_options
    if not hive_sync.is_enabled(options):
        yield
        return
    hive_sync.check(Options(hive_configuration(statement.settings)) | options)
    _changes(statement, table, options, name)
    yield
    import logging

    log, store = logging.getLogger("lochan"), statement.catalog.store
    try:
        for old, new in _changes(statement, table, table.config().values | options, name):
            if new.database not in statement.catalog.databases():
                store.put_database(DatabaseEntry(new.database))
            if store.update_table(old, new) if old else store.put_table(new):
                log.warning(
                    "The Hive sync named %s %s in Lochan's catalog. No metastore or Glue is told.",
                    *(table.location, quoted(new.database, new.name)),
                )
    except (LochanError, OSError) as error:  # a job that failed now would write its rows again
        log.warning("The write to %s is committed, but its sync failed: %s", table.location, error)


def _changes(
    statement: Statement, table: HudiTable, options: Options, own: tuple[str, str] | None
) -> list[tuple[TableEntry | None, TableEntry]]:
    """As in Hudi 1.x, a name that points elsewhere is pointed here."""
    catalog, changes = statement.catalog, []
    database, names = hive_sync.names(options, table.location, own)
    check_name(database)
    if not options.boolean(hive_sync.CREATES_DATABASE, True):
        catalog.database(database)
    for name, is_read_optimized in names.items():
        if (database, name) == own:
            continue
        check_name(name)
        old = catalog.store.table(database, name)
        query = {QUERY_TYPE: _READ_OPTIMIZED} if is_read_optimized else {}
        new = TableEntry(database, name, "external", "hudi", table.location, options=query)
        if old and old.format == "hudi" and catalog.location(old) == table.location:
            kept = Options(old.options)
            if (kept.get(QUERY_TYPE) == _READ_OPTIMIZED) == is_read_optimized:
                continue
            new = replace(old, options=dict(kept.without(QUERY_TYPE) | query))
        if old and (old.kind, old.format) != ("external", "hudi"):
            message = f"The Hive sync needs the name {quoted(database, name)}, which is taken."
            raise AnalysisError("TABLE_OR_VIEW_ALREADY_EXISTS", message)
        changes.append((old, new))
    return changes
