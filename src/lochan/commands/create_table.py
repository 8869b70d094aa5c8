"""CREATE TABLE. The files come first, so the catalog never names a missing table."""

import msgspec

from lochan.catalog.session_catalog import check_name
from lochan.catalog.store import TableEntry
from lochan.commands import rules
from lochan.commands.definition import define, partition_columns_last
from lochan.commands.dispatch import runs
from lochan.commands.registration import (
    already_exists,
    has_other_files,
    managed_location,
    register,
    turn_to_create,
    unfinished,
)
from lochan.commands.writing import data_columns, named, synced, write_rows
from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported, quoted
from lochan.core.json_types import to_json
from lochan.core.settings import Options
from lochan.plan.catalog_commands import CreateTableLike
from lochan.plan.commands import CreateTable, TableSpec
from lochan.plan.operators import Operator
from lochan.plan.relations import Table as TableName
from lochan.planning.formats import TRANSACTIONAL
from lochan.planning.statement import Statement
from lochan.storage.hadoop import refuse_credentials
from lochan.storage.locations import resolve, storage_for, to_uri
from lochan.tables.evolution import query_schema
from lochan.tables.table import Definition, Operation, Table


@runs(CreateTable)
def create_table(statement: Statement, command: CreateTable) -> None:
    with turn_to_create(statement, command.name, command.mode):
        _create(statement, command)


def _create(statement: Statement, command: CreateTable) -> None:
    catalog, spec = statement.catalog, command.spec
    refuse_credentials(spec.options | spec.properties)
    by_path = statement.is_path(command.name)
    format = statement.format_name(spec.format or (command.name[0] if by_path else None))
    options = spec.options.without("path")
    if format == "hudi":  # Hudi takes write options from either clause
        options = spec.properties | options

    if by_path:
        table = statement.table_at(format, command.name[1], options)
        # Delta only checks the table at a path against a CREATE OR REPLACE that has no query.
        adopts = format == "delta" and command.mode == "create_or_replace" and not command.query
        exists, entry = table.exists() and not adopts, None
    else:
        old = catalog.find(command.name)
        entry = new_entry(statement, command, format, options, old)
        if entry.kind == "managed" and format not in TRANSACTIONAL:  # Spark drops the old files
            options |= {"partitionOverwriteMode": "static"}
        table = statement.table_at(format, to_uri(catalog.location(entry)), options)
        exists = old is not None
    if exists and command.mode == "if_not_exists":
        return
    if exists and command.mode == "create":
        raise already_exists(*command.name)
    if not exists and command.mode == "replace":
        raise catalog.not_found(command.name)

    rows = None if command.query is None else data_columns(table, statement.query(command.query))
    name = (entry.database, entry.name) if entry else None
    external = entry is None or entry.kind == "external"
    if not exists and external and rows is None and table.exists():
        _register(statement, entry, spec, _adopt(statement, table, spec), exists)
        return
    if not exists:
        check_unused(table, external and command.mode == "create_or_replace")
    definition = define(statement, format, spec, _columns(table, spec, rows), name)
    replacing = table.exists()
    with synced(statement, table, {}, name), unfinished(table, entry, is_new=not replacing):
        definition = _write(statement, table, definition, rows, replacing)
        _register(statement, entry, spec, definition, exists)


def _register(
    statement: Statement,
    entry: TableEntry | None,
    spec: TableSpec,
    definition: Definition,
    replace: bool,
) -> None:
    if entry is None:
        return
    if entry.format not in TRANSACTIONAL:
        entry = msgspec.structs.replace(
            entry,
            schema=to_json(definition.schema),
            partition_columns=definition.partition_columns,
            properties=dict(spec.properties),
        )
    register(statement, entry, replace)


@runs(CreateTableLike)
def create_table_like(statement: Statement, command: CreateTableLike) -> None:
    schema = statement.analyzer.query(TableName(command.source)).schema
    entry, spec = statement.catalog.find(command.source), command.spec
    spec = msgspec.structs.replace(spec, schema=query_schema(schema))
    if statement.is_path(command.source) or (entry and entry.kind != "view"):
        source = statement.writable(command.source)
        like = statement.snapshot(source).definition
        format = statement.format_name(spec.format or source.format)
        if format == source.format == "hudi":
            raise Unsupported("CREATE TABLE LIKE from Hudi to Hudi", "Declare the columns and key.")
        spec = msgspec.structs.replace(
            spec,
            format=format,
            schema=query_schema(like.schema),
            partition_by=like.partition_columns,
        )
        if format == source.format:
            spec = msgspec.structs.replace(
                spec,
                schema=like.schema,
                cluster_by=like.cluster_by,
                comment=like.comment,
                properties=like.properties.without("clusteringColumns") | spec.properties,
            )
    create = CreateTable(command.name, spec)
    if command.if_not_exists:
        create = msgspec.structs.replace(create, mode="if_not_exists")
    create_table(statement, create)


def new_entry(
    statement: Statement,
    command: CreateTable,
    format: str,
    options: Options,
    old: TableEntry | None,
) -> TableEntry:
    catalog, spec = statement.catalog, command.spec
    database, name = catalog.qualify(command.name)
    check_name(name)
    managed = managed_location(statement, database, name)
    given = _given_location(statement, database, spec)
    if given is None:
        entry = TableEntry(database, name, "managed", format, managed)
    else:
        entry = TableEntry(database, name, "external", format, given)
    if old and command.mode in ("replace", "create_or_replace"):
        if old.format != format:
            raise Unsupported(f"replacing a {old.format or 'view'} with a {format} table")
        check_same_location(statement, old, spec)
        entry = TableEntry(database, name, old.kind, format, old.location)
    kept = options.without(*_FOR_ONE_WRITE)
    return msgspec.structs.replace(entry, options=dict(kept), comment=spec.comment)


def _given_location(statement: Statement, database: str, spec: TableSpec) -> str | None:
    catalog = statement.catalog
    if spec.location is not None:
        return catalog.under(catalog.database_location(catalog.database(database)), spec.location)
    # A DataFrame writer's path is from the working directory.
    return resolve(spec.options["path"], statement.settings) if "path" in spec.options else None


def check_same_location(statement: Statement, entry: TableEntry, spec: TableSpec) -> None:
    given = _given_location(statement, entry.database, spec)
    location = statement.catalog.location(entry)
    storage = storage_for(location, statement.settings)
    if given is None or given == location:
        return
    if (identity := storage.identity(location)) is None or identity != storage.identity(given):
        message = (
            f"{quoted(entry.name)} is at {location}, and this write cannot move it to {given}."
        )
        raise AnalysisError("DELTA_TABLE_LOCATION_MISMATCH", message)


# `saveAsTable` passes these for its own write, and they must not apply to later ones.
_FOR_ONE_WRITE = (
    *("mergeSchema", "overwriteSchema", "replaceWhere", "partitionOverwriteMode"),
    *("txnAppId", "txnVersion", "userMetadata", "dataChange"),
    *("hoodie.datasource.write.operation", "hoodie.datasource.hive_sync.password"),
)


def _columns(table: Table, spec: TableSpec, rows: Operator | None) -> t.StructType:
    if rows is not None and spec.schema and spec.schema.fields:
        message = "CREATE TABLE AS SELECT takes its columns from the query, so it cannot list them."
        raise AnalysisError("PARSE_SYNTAX_ERROR", message)
    schema = spec.schema if rows is None else query_schema(rows.schema)
    if not schema or not schema.fields:
        message = "The table has no columns: list them, or give the LOCATION of an existing table."
        message += f" There is none at {table.location}."
        raise AnalysisError("UNABLE_TO_INFER_SCHEMA", message)
    return schema


def check_unused(table: Table, may_replace: bool) -> None:
    """A new table must not take over files, which dropping or vacuuming it would delete."""
    exists = table.format in TRANSACTIONAL and table.exists()
    if (exists and not may_replace) or (not exists and has_other_files(table)):
        message = f"Cannot create a table at {table.location}, which already holds files."
        raise AnalysisError("LOCATION_ALREADY_EXISTS", message)


def _adopt(statement: Statement, table: Table, spec: TableSpec) -> Definition:
    """Checks the statement against the table that is already at its location."""
    declared = None
    if spec.schema and spec.schema.fields:
        declared = define(statement, table.format, spec, spec.schema)
    if table.format not in TRANSACTIONAL and declared:
        return partition_columns_last(declared)
    snapshot = table.snapshot()
    found = Definition(snapshot.data_schema, snapshot.partition_columns)

    def shape(definition: Definition) -> object:
        fields = {f.name.lower(): str(f.type).lower() for f in definition.schema.fields}
        return fields, [name.lower() for name in definition.partition_columns]

    if declared and shape(declared) != shape(found):
        raise AnalysisError(
            "DELTA_CREATE_TABLE_SCHEME_MISMATCH",
            f"The table at {table.location} has the columns {found.schema.sql}, partitioned by"
            f" {list(found.partition_columns)}. Declare the same, or none.",
        )
    if table.format == "delta":
        for key, value in spec.properties.items():
            if snapshot.definition.properties.get(key) != value:
                message = f"The table at {table.location} does not have {key}={value}."
                raise AnalysisError("DELTA_CREATE_TABLE_WITH_DIFFERENT_PROPERTY", message)
    return found


def _write(
    statement: Statement,
    table: Table,
    definition: Definition,
    rows: Operator | None,
    replacing: bool,
) -> Definition:
    if table.format not in TRANSACTIONAL:
        definition = partition_columns_last(definition)
    operation = Operation("replace" if replacing else "create")
    with table.create(definition, operation) as transaction:
        if rows is None:
            for check in transaction.rules.checks:  # from TBLPROPERTIES
                rules.resolve(statement, transaction.schema, check.condition)
            transaction.commit()
        else:
            write_rows(statement, table, transaction, rows, named(rows))
    return definition
