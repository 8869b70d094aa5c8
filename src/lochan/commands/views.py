"""CREATE VIEW."""

from msgspec.structs import replace

from lochan.catalog.session_catalog import GLOBAL_TEMP, TemporaryView, check_name, view_key
from lochan.catalog.store import TableEntry, plain_names
from lochan.commands.alignment import check_distinct
from lochan.commands.dispatch import runs
from lochan.commands.registration import already_exists
from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported, quoted
from lochan.core.json_types import to_json
from lochan.plan.commands import CreateView
from lochan.plan.relations import WithParameters
from lochan.planning.statement import VIEW_SETTINGS, Statement


@runs(CreateView)
def create_view(statement: Statement, command: CreateView) -> None:
    schema = statement.analyzer.query(command.query).schema
    reads = tuple(schema.names)
    if command.columns:
        if len(command.columns) != len(schema.fields):
            amount = "TOO_MANY" if len(command.columns) < len(schema.fields) else "NOT_ENOUGH"
            raise AnalysisError(
                f"CREATE_VIEW_COLUMN_ARITY_MISMATCH.{amount}_DATA_COLUMNS",
                f"The view has {len(command.columns)} names for {len(schema.fields)} columns.",
            )
        named = zip(schema.fields, command.columns, command.column_comments, strict=True)
        fields = (replace(f, name=name, metadata=f.metadata.commented(c)) for f, name, c in named)
        schema = t.StructType(tuple(fields))
    if command.text is not None:
        check_distinct(schema.names)
    settings = {key: statement.settings[key] for key in VIEW_SETTINGS}
    if command.kind == "permanent":
        _create_permanent(statement, command, schema, reads, settings)
    else:
        _create_temporary(statement, command, schema, reads, settings)


def _create_temporary(
    statement: Statement,
    command: CreateView,
    schema: t.StructType,
    reads: tuple[str, ...],
    settings: dict[str, str],
) -> None:
    if len(command.name) > 1:
        message = f"A temporary view's name has one part, and {quoted(*command.name)} has more."
        raise AnalysisError("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", message)
    name = (GLOBAL_TEMP, *command.name) if command.kind == "global" else command.name
    key, database = view_key(name), statement.context.database
    if key in statement.views and command.mode != "create_or_replace":
        message = f"The temporary view {quoted(*name)} already exists."
        raise AnalysisError("TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", message)
    query = command.query
    if statement.arguments:
        query = WithParameters(query, statement.arguments)
    read = {k: view for k, view in statement.views.items() if k in statement.views_read}
    view = TemporaryView(name[-1], query, database, settings, captured=read)
    if command.text is not None:
        view = replace(view, captured=None, reach=frozenset(read), schema=schema, reads=reads)
        if key in read:  # finds a view that would now read itself
            inside = statement.inside_view(database, settings, {**statement.views, key: view})
            inside.analyzer.query(query)
    statement.catalog.put_temporary_view(name, view)


def _create_permanent(
    statement: Statement,
    command: CreateView,
    schema: t.StructType,
    reads: tuple[str, ...],
    settings: dict[str, str],
) -> None:
    catalog, current = statement.catalog, statement.context.database
    if command.text is None or statement.arguments:
        raise Unsupported("a permanent view of a DataFrame, or with parameters")
    analyzer = statement.inside_stored_view(current, settings).analyzer
    try:
        analyzer.query(command.query)
    except AnalysisError:
        message = f"The permanent view {quoted(*command.name)} cannot read a temporary view."
        raise AnalysisError("INVALID_TEMP_OBJ_REFERENCE", message) from None
    database, name = catalog.qualify(command.name)
    catalog.database(database)
    check_name(name)
    entry = TableEntry(
        *(database, name, "view"),
        schema=to_json(schema),
        properties=dict(command.properties),
        comment=command.comment,
        view_text=command.text,
        view_database=current,
        view_settings=settings,
        view_reads=plain_names(reads),
    )
    old = catalog.find(command.name)
    replacing = command.mode == "create_or_replace" and old is not None and old.kind == "view"
    if replacing and old in analyzer.inputs:
        raise AnalysisError("RECURSIVE_VIEW", f"{quoted(*command.name)} would read itself.")
    if not catalog.store.put_table(entry, replacing) and command.mode != "if_not_exists":
        raise already_exists(database, name)
