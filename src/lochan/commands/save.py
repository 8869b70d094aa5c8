"""A DataFrame writer's `save` and `saveAsTable`, whose columns match by name."""

import msgspec

from lochan.commands.alignment import align_by_name
from lochan.commands.create_table import create_table, remove_empty_directories
from lochan.commands.definition import define, query_schema
from lochan.commands.dispatch import runs
from lochan.commands.insert import overwrite_scope, write
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.plan import operators as op
from lochan.plan.commands import CreateTable, Save
from lochan.planning.formats import TRANSACTIONAL
from lochan.planning.statement import Statement
from lochan.tables.table import Operation, Snapshot, Table


@runs(Save)
def save(statement: Statement, command: Save) -> None:
    if command.name is None:
        _save_to_path(statement, command)
        return
    spec, entry = command.spec, statement.catalog.find(command.name)
    if entry is None or command.mode in ("error", "ignore"):
        create = CreateTable(command.name, spec, command.query)
        if command.mode == "ignore":
            create = msgspec.structs.replace(create, mode="if_not_exists")
        create_table(statement, create)
        return
    table = statement.writable(command.name, spec.options.without("path"))
    if spec.format and statement.format_name(spec.format) != table.format:
        message = f"{quoted(*command.name)} is a {table.format} table, not a {spec.format} one."
        raise AnalysisError("DATA_SOURCE_TABLE_FORMAT_MISMATCH", message)
    if command.mode == "overwrite" and _overwrite_replaces(table):
        spec = msgspec.structs.replace(spec, format=table.format)
        create_table(statement, CreateTable(command.name, spec, command.query, "replace"))
    else:
        _save_into(statement, statement.snapshot(table), command)


def _save_to_path(statement: Statement, command: Save) -> None:
    spec = command.spec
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
    replaces = command.mode == "overwrite" and _overwrite_replaces(table)
    if exists and table.format in TRANSACTIONAL and not replaces:
        _save_into(statement, statement.snapshot(table), command)
        return

    rows = _data_columns(table, statement.query(command.query))
    definition = define(spec, query_schema(rows.schema))
    parameters = {
        "mode": {"error": "ErrorIfExists"}.get(command.mode, command.mode.title()),
        "partitionBy": msgspec.json.encode(definition.partition_columns).decode(),
    }
    try:
        with table.create(definition, Operation("save", parameters)) as transaction:
            transaction.append(align_by_name(table, transaction.schema, rows))
            transaction.commit()
    except BaseException:
        if not exists:
            remove_empty_directories(table)
        raise


def _overwrite_replaces(table: Table) -> bool:
    options = table.options
    mode = table.context.settings["spark.sql.sources.partitionOverwriteMode"]
    in_part = (
        "replaceWhere" in options or options.get("partitionOverwriteMode", mode).lower() != "static"
    )
    return table.save_overwrite_replaces or (options.boolean("overwriteSchema") and not in_part)


def _save_into(statement: Statement, snapshot: Snapshot, command: Save) -> None:
    table, given = snapshot.table, command.spec.partition_by
    if given and [n.lower() for n in given] != [n.lower() for n in snapshot.partition_columns]:
        raise AnalysisError(
            "DELTA_PARTITION_COLUMN_MISMATCH",
            f"The table is partitioned by {list(snapshot.partition_columns)}, not {list(given)}.",
        )
    rows = _data_columns(table, statement.query(command.query))
    if command.name is None:
        for column in rows.output:
            field = snapshot.data_schema.find(column.name)
            if field and not _fits(column.type, field.type):
                raise AnalysisError(
                    "DELTA_FAILED_TO_MERGE_FIELDS",
                    f"{quoted(field.name)} is {field.type.sql} in the table,"
                    f" and {column.type.sql} in the data.",
                )
    scope = overwrite_scope(statement, snapshot, None, {}) if command.mode == "overwrite" else None
    write(snapshot, "save", align_by_name(table, snapshot.data_schema, rows), scope)


def _data_columns(table: Table, rows: op.Operator) -> op.Operator:
    """Without those that the format fills in, so that rows read from a table can be saved."""
    return op.project(rows, [c for c in rows.output if c.name not in table.meta_columns])


def _fits(given: t.DataType, wanted: t.DataType) -> bool:
    """A write by path casts nothing that could lose a digit."""
    match given, wanted:
        case t.IntegralType(), t.IntegralType():
            return given.bits <= wanted.bits
        case t.DecimalType(), t.DecimalType():
            whole_digits = given.precision - given.scale <= wanted.precision - wanted.scale
            return whole_digits and given.scale <= wanted.scale
        case t.ArrayType(), t.ArrayType():
            return _fits(given.element, wanted.element)
        case t.MapType(), t.MapType():
            return _fits(given.key, wanted.key) and _fits(given.value, wanted.value)
        case t.StructType(), t.StructType():
            found = ((field, wanted.find(field.name)) for field in given.fields)
            return all(theirs and _fits(ours.type, theirs.type) for ours, theirs in found)
    return given in (wanted, t.NULL) or (given, wanted) == (t.FLOAT, t.DOUBLE)
