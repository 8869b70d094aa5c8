"""DROP TABLE and DROP VIEW."""

from lochan.catalog.store import TableEntry
from lochan.commands.dispatch import runs
from lochan.core.errors import AnalysisError, quoted
from lochan.plan.commands import DropTable, DropView
from lochan.planning.statement import Statement
from lochan.storage.locations import storage_for


@runs(DropTable)
@runs(DropView)
def drop(statement: Statement, command: DropTable | DropView) -> None:
    catalog = statement.catalog
    if catalog.drop_temporary_view(command.name):
        return
    entry = catalog.find(command.name)
    if entry is None:
        if not command.if_exists:
            raise catalog.not_found(command.name)
    elif (entry.kind == "view") != isinstance(command, DropView):
        kind = "view" if entry.kind == "view" else "table"
        message = f"{quoted(*command.name)} is a {kind}: use DROP {kind.upper()}."
        raise AnalysisError("WRONG_COMMAND_FOR_OBJECT_TYPE", message)
    else:
        drop_entry(statement, entry)


def drop_entry(statement: Statement, entry: TableEntry) -> None:
    """Never deletes an external table's files, even those in a managed table's directory."""
    catalog = statement.catalog
    if not catalog.store.drop_table(entry) or entry.kind != "managed":
        return
    location = catalog.location(entry)
    storage = storage_for(location, statement.settings)
    kept = tuple(
        f"{location}/{path}".rstrip("/") + "/" for path in catalog.tables_inside(location).values()
    )
    if not kept:
        storage.delete_tree(location)
        return
    for found in list(storage.walk(location)):
        is_kept = f"{found.path}/".startswith(kept)
        if not is_kept and not (found.is_directory and storage.names(found.path)):
            storage.delete(found.path)
