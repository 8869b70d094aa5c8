"""A DataFrame writer's `save` and `saveAsTable`, whose columns match by name."""

import msgspec

from lochan.catalog.session_catalog import view_key
from lochan.commands.create_table import check_same_location, create_table
from lochan.commands.definition import define
from lochan.commands.dispatch import runs
from lochan.commands.insert import insert, overwrite_scope
from lochan.commands.registration import remove_empty_directories
from lochan.commands.rules import check_dependents
from lochan.commands.writing import begin, data_columns, json_text, named, synced, write_rows
from lochan.core.errors import AnalysisError, ConflictError, Unsupported, quoted
from lochan.plan import operators as op
from lochan.plan.commands import CreateTable, Insert, Save
from lochan.plan.relations import Table as TableName
from lochan.planning.formats import TRANSACTIONAL
from lochan.planning.statement import Statement
from lochan.tables.evolution import query_schema
from lochan.tables.table import Operation, Snapshot, Table

_MARKERS = {"delta": "_delta_log", "hudi": ".hoodie/hoodie.properties"}


@runs(Save)
def save(statement: Statement, command: Save) -> None:
    if command.name is None:
        _save_to_path(statement, command)
        return
    if len(command.name) == 1 and view_key(command.name) in statement.views:  # it hides no table
        name = statement.catalog.qualify(command.name)
        save(statement, msgspec.structs.replace(command, name=name))
        return
    spec, entry = command.spec, statement.catalog.find(command.name)
    if entry is None or command.mode in ("error", "ignore"):
        create = CreateTable(command.name, spec, command.query)
        if command.mode == "ignore":
            create = msgspec.structs.replace(create, mode="if_not_exists")
        try:
            create_table(statement, create)
        except AnalysisError as error:
            if command.mode == "error" or error.error_class != "TABLE_OR_VIEW_ALREADY_EXISTS":
                raise
            raise ConflictError(error.error_class, error.message) from None  # it lost a race
        return
    table = statement.writable(command.name, spec.options.without("path"))
    if spec.format and statement.format_name(spec.format) != table.format:
        message = f"{quoted(*command.name)} is a {table.format} table, not a {spec.format} one."
        raise AnalysisError("DATA_SOURCE_TABLE_FORMAT_MISMATCH", message)
    if table.format != "delta" or command.mode == "overwrite":  # Delta's append ignores a path
        check_same_location(statement, entry, spec)
    replaces = command.mode == "overwrite" and _overwrite_replaces(table)
    if replaces and table.format == "delta":  # it keeps its properties, which REPLACE would not
        _save_anew(statement, table, command, exists=True)
    elif replaces:
        spec = msgspec.structs.replace(spec, format=table.format)
        create_table(statement, CreateTable(command.name, spec, command.query, "replace"))
    elif table.format == "hudi" or (table.format == "delta" and command.mode == "overwrite"):
        _save_into(statement, statement.snapshot(table), command)
    else:  # Spark makes an INSERT BY NAME of it, which casts
        _check_layout(statement.snapshot(table), command)
        target = TableName(command.name, spec.options.without("path"))
        insert(statement, Insert(target, command.query, by_name=True))


def _save_to_path(statement: Statement, command: Save) -> None:
    spec = command.spec
    if (spec.format or "").lower() == "noop":
        for _ in statement.engine.stream(statement.query(command.query)):
            pass
        return
    path = spec.options.get("path") if spec.location is None else spec.location
    if path is None:
        raise AnalysisError("PATH_NOT_SPECIFIED", "`save` needs a path.")
    table = statement.table_at(
        statement.format_name(spec.format), path, spec.options.without("path")
    )
    exists = table.exists()
    if exists and command.mode == "ignore":
        return
    if exists and command.mode == "error":
        error_class = "DELTA_PATH_EXISTS" if table.format == "delta" else "PATH_ALREADY_EXISTS"
        message = f"{table.location} already exists. Set the mode to append or overwrite."
        raise AnalysisError(error_class, message)
    if not exists and table.format in TRANSACTIONAL:
        _check_unclaimed(table)
    replaces = command.mode == "overwrite" and _overwrite_replaces(table)
    if exists and table.format in TRANSACTIONAL and not replaces:
        _save_into(statement, statement.snapshot(table), command)
    else:
        _save_anew(statement, table, command, exists)


def _check_unclaimed(table: Table) -> None:
    """Two tables in one directory would diverge unseen, and one's VACUUM empty the other."""
    storage, directory = table.storage, table.location
    names = storage.names(directory)
    # A directory with data files may be a partition of a table further up.
    has_data = any(name.endswith(".parquet") or "=" in name for name in names)
    while "/" in directory:
        for format, marker in _MARKERS.items():
            is_ours = (format, directory) == (table.format, table.location)
            if not is_ours and storage.stat(f"{directory}/{marker}"):
                message = (
                    f"Cannot create a {table.format} table at {table.location}, which holds"
                    f" files of the {format} table at {directory}."
                )
                raise AnalysisError("LOCATION_ALREADY_EXISTS", message)
        directory = directory.rpartition("/")[0] if has_data else ""


def _save_anew(statement: Statement, table: Table, command: Save, exists: bool) -> None:
    """The rows give the schema."""
    spec, rows = command.spec, data_columns(table, statement.query(command.query))
    if table.format not in TRANSACTIONAL:  # directories are spelled as `partitionBy` has them
        spelled = {name.lower(): name for name in spec.partition_by}
        if not set(spec.partition_by) <= set(rows.schema.names):
            rows = op.project(rows, [(spelled.get(c.name.lower(), c.name), c) for c in rows.output])
    if exists and table.format == "delta" and not spec.cluster_by:
        spec = msgspec.structs.replace(spec, cluster_by=table.snapshot().definition.cluster_by)
    definition = define(statement, table.format, spec, query_schema(rows.schema))
    parameters = {
        "mode": {"error": "ErrorIfExists"}.get(command.mode, command.mode.title()),
        "partitionBy": json_text(definition.partition_columns),
    }
    try:
        with (
            synced(statement, table, {}, None),
            table.create(definition, Operation("save", parameters)) as transaction,
        ):
            write_rows(statement, table, transaction, rows, named(rows))
    except BaseException:
        if not exists:
            remove_empty_directories(table)
        raise


def _overwrite_replaces(table: Table) -> bool:
    """Delta passes over overwriteSchema when replaceWhere keeps some of the rows."""
    options = table.options
    if table.save_overwrite_replaces:
        if table.format == "hudi" and "replaceWhere" in options:  # Hudi would drop every row
            raise Unsupported("replaceWhere on Hudi tables", "Append with insert_overwrite.")
        return True
    if not options.boolean("overwriteSchema") or "replaceWhere" in options:
        return False
    if table.overwrite_mode == "dynamic" and table.exists() and table.snapshot().partition_columns:
        raise AnalysisError(
            "DELTA_OVERWRITE_SCHEMA_WITH_DYNAMIC_PARTITION_OVERWRITE",
            "overwriteSchema replaces every partition, and a dynamic overwrite keeps some.",
        )
    return True


def _check_layout(snapshot: Snapshot, command: Save) -> None:
    given = command.spec.partition_by
    if given and [n.lower() for n in given] != [n.lower() for n in snapshot.partition_columns]:
        raise AnalysisError(
            "DELTA_PARTITION_COLUMN_MISMATCH",
            f"The table is partitioned by {list(snapshot.partition_columns)}, not {list(given)}.",
        )
    if command.spec.cluster_by:
        both = command.spec.cluster_by, snapshot.definition.cluster_by
        theirs, ours = ([".".join(name).lower() for name in names] for names in both)
        if theirs != ours:
            message = f"The table is clustered by {ours}, not {theirs}."
            raise AnalysisError("DELTA_CLUSTERING_COLUMNS_MISMATCH", message)


def _save_into(statement: Statement, snapshot: Snapshot, command: Save) -> None:
    table = snapshot.table
    _check_layout(snapshot, command)
    rows = data_columns(table, statement.query(command.query))
    schema = snapshot.schema_after_save(rows.schema)
    check_dependents(statement, snapshot, schema)
    scope, parameters = None, {"mode": "Append"}
    if command.mode == "overwrite":
        scope, parameters = overwrite_scope(statement, snapshot, None, {})
    parameters["partitionBy"] = json_text(snapshot.partition_columns)
    operation = Operation("save", parameters, None if schema == snapshot.data_schema else schema)
    with begin(statement, snapshot, operation) as transaction:
        write_rows(statement, table, transaction, rows, named(rows), structs="padded", scope=scope)
