"""The catalog's entries as Spark's metastore would hold them, and back."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from lochan.catalog.session_catalog import CATALOG
from lochan.catalog.store import DEFAULT_DATABASE, TableEntry, plain_names
from lochan.commands.definition import stored_field
from lochan.core import types as t
from lochan.core.errors import LochanError, quoted
from lochan.core.json_types import schema_from_json, to_json
from lochan.core.settings import Options
from lochan.planning.formats import TRANSACTIONAL, format_name
from lochan.planning.statement import VIEW_SETTINGS, Statement
from lochan.sql.parser import parse_query
from lochan.storage.locations import resolve, to_uri
from lochan.tables.hudi import table_config as hudi
from lochan.tables.hudi.table import HudiTable

_NO_COLUMNS = json.dumps(to_json(t.StructType(())))
_NAMESPACE = "view.catalogAndNamespace."
_OUTPUT = "view.query.out."
_VIEW_SETTING = "view.sqlConfig."
# Marks the options that Lochan added for Spark, which are not to be stored.
_ADDED = "lochan.added"
_RENAMING = re.compile(r"SELECT \* FROM \(\n(.*)\n\) AS lochan_view\(.*\)", re.DOTALL)


class SparkTable(Struct, frozen=True):
    """The fields of Spark's `CatalogTable`."""

    database: str
    name: str
    kind: Literal["MANAGED", "EXTERNAL", "VIEW"]
    created: int
    schema: str = _NO_COLUMNS
    provider: str | None = None
    location: str | None = None
    partition_columns: tuple[str, ...] = ()
    options: dict[str, str] = {}
    properties: dict[str, str] = {}
    view_text: str | None = None
    comment: str | None = None


def for_spark(statement: Statement, entry: TableEntry) -> SparkTable:
    table = SparkTable(
        *(entry.database, entry.name, "VIEW", entry.created),
        schema=json.dumps(entry.schema) if entry.schema else _NO_COLUMNS,
        partition_columns=entry.partition_columns,
        properties=entry.properties,
        comment=entry.comment,
    )
    if entry.kind == "view":
        return _view(statement, entry, table)
    table = replace(
        table,
        kind="MANAGED" if entry.kind == "managed" else "EXTERNAL",
        provider=entry.format,
        location=to_uri(statement.catalog.location(entry)),
        options=entry.options,
    )
    return _hudi(statement, entry, table) if entry.format == "hudi" else table


def _view(statement: Statement, entry: TableEntry, table: SparkTable) -> SparkTable:
    namespace = {"numParts": "2", "part.0": CATALOG, "part.1": entry.view_database}
    properties = {f"{_NAMESPACE}{key}": value for key, value in namespace.items()}
    properties |= {f"{_VIEW_SETTING}{key}": value for key, value in entry.view_settings.items()}
    # Spark always finds a view's columns in its query by name.
    names, text = [field["name"] for field in entry.schema["fields"]], entry.view_text
    if entry.view_reads:
        properties[f"{_OUTPUT}numCols"] = str(len(entry.view_reads))
        properties |= {f"{_OUTPUT}col.{at}": name for at, name in enumerate(entry.view_reads)}
    elif not _has_columns(statement, entry, names):
        text = f"SELECT * FROM (\n{text}\n) AS lochan_view({', '.join(map(quoted, names))})"
    return replace(table, view_text=text, properties=entry.properties | properties)


def _has_columns(statement: Statement, entry: TableEntry, names: list[str]) -> bool:
    """Only plain names count: Spark's releases name an expression in different ways."""
    with suppress(LochanError):
        inside = statement.inside_stored_view(entry.view_database, entry.view_settings)
        found = iter(inside.analyzer.query(parse_query(entry.view_text)).schema.names)
        return all(name.isidentifier() and name in found for name in names)
    return False


def _hudi(statement: Statement, entry: TableEntry, table: SparkTable) -> SparkTable:
    """Hudi expects the metastore to hold a table's columns, and takes write options from it."""
    for_reads = {key: value for key, value in entry.options.items() if key == hudi.QUERY_TYPE}
    table = replace(table, options=for_reads, properties=entry.options)
    source = statement.table_at("hudi", statement.catalog.location(entry))
    assert isinstance(source, HudiTable)
    try:
        snapshot = source.snapshot()
    except LochanError:  # Spark may yet read what Lochan cannot, or drop it
        return table
    partitions = snapshot.partition_columns
    fields = [field for field in snapshot.schema.fields if field.name not in partitions]
    fields += [field for name in partitions if (field := snapshot.schema.find(name))]
    given = Options(entry.options)
    added = {k: v for k, v in _write_options(source.config()).items() if k not in given}
    return replace(
        table,
        schema=json.dumps(to_json(t.StructType(tuple(fields)))),
        partition_columns=partitions,
        properties=entry.options | added | {_ADDED: ",".join(added)},
    )


def _write_options(config: hudi.TableConfig) -> dict[str, str]:
    """Those under which every release of Hudi writes to the table as Lochan does."""
    options = {"hoodie.write.table.version": str(config.version)}
    if config.record_key_fields and config.ordering_fields:
        options["hoodie.spark.sql.insert.into.operation"] = "upsert"
        if config.version < 8 and (
            payload := hudi.PAYLOADS.get(config.merge_mode or hudi.EVENT_TIME)
        ):
            options["hoodie.datasource.write.payload.class"] = payload
    return options


def from_spark(statement: Statement, table: SparkTable) -> TableEntry:
    catalog = statement.catalog
    entry = TableEntry(
        table.database, table.name, "view", comment=table.comment, created=table.created
    )
    if table.kind == "VIEW":
        return _from_view(statement, entry, table)
    location = resolve(table.location or "", statement.settings)
    format = table.provider or ""
    with suppress(LochanError):  # a format that only Spark has keeps its name
        format = format_name(format)
    entry = replace(entry, kind="external", format=format, location=location)
    if table.kind == "MANAGED":
        entry = replace(
            entry, kind="managed", location=location.removeprefix(f"{catalog.warehouse}/")
        )
    options = Options(table.options)
    if format == "hudi":
        added = table.properties.get(_ADDED, "").split(",")
        options = (options | table.properties).without(_ADDED, "provider", *added)
        # These are copies of the table's own configuration, which would go stale.
        options = options.without(*(key for key in options if key.startswith("hoodie.table.")))
    entry = replace(entry, options=dict(options.without("path")))
    if format in TRANSACTIONAL:
        return entry
    return replace(
        entry,
        schema=_stored_schema(table),
        partition_columns=table.partition_columns,
        properties=table.properties,
    )


def _stored_schema(table: SparkTable) -> object:
    schema = json.loads(table.schema)
    with suppress(LochanError):  # a type that only Spark has stays as it is
        schema = to_json(t.StructType(tuple(map(stored_field, schema_from_json(schema).fields))))
    return schema


def _from_view(statement: Statement, entry: TableEntry, table: SparkTable) -> TableEntry:
    properties, text = table.properties, table.view_text or ""
    renaming = _RENAMING.fullmatch(text)
    count = int(properties.get(f"{_OUTPUT}numCols", 0))
    return replace(
        entry,
        schema=json.loads(table.schema),
        properties={key: value for key, value in properties.items() if not key.startswith("view.")},
        view_text=renaming[1] if renaming else text,
        view_database=properties.get(f"{_NAMESPACE}part.1", DEFAULT_DATABASE).lower(),
        view_settings=_view_settings(properties, statement.settings),
        view_reads=plain_names(tuple(properties[f"{_OUTPUT}col.{at}"] for at in range(count))),
    )


def _view_settings(properties: Mapping[str, str], session: Mapping[str, str]) -> dict[str, str]:
    return {key: properties.get(f"{_VIEW_SETTING}{key}", session[key]) for key in VIEW_SETTINGS}
