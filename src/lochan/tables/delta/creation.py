"""The `protocol` and `metaData` actions of a new table, or of one that replaces another."""

from uuid import uuid4

from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported
from lochan.core.settings import Options
from lochan.functions.context import Context
from lochan.tables.delta import features, properties, schemas
from lochan.tables.delta.actions import Metadata, Protocol
from lochan.tables.delta.state import TableState
from lochan.tables.table import Definition, Operation


def new_table(
    definition: Definition,
    operation: Operation,
    options: Options,
    context: Context,
    old: TableState | None,
) -> tuple[Protocol, Metadata]:
    # A writer's options may hold table properties too.
    given = Options(item for item in options.items() if item[0].lower().startswith("delta."))
    given |= definition.properties
    # `save` changes the schema of a table that is there, and REPLACE changes everything.
    kept = old.metadata if old and operation.kind == "save" else Metadata(str(uuid4()))
    if kept.schema_string is None:
        given = properties.with_defaults(given, context.settings)
    configuration = kept.configuration | properties.configuration(given, context.settings)
    if old:
        _check_replaces_all(definition, options, context)

    schema = schemas.without_mapping(definition.schema)
    if operation.kind == "save":
        loose = t.as_nullable(schema)
        assert isinstance(loose, t.StructType)
        schema = loose
    mapped = configuration.get(schemas.MAPPING_MODE, "none").lower() != "none"
    schemas.check_schema(schema, definition.partition_columns, mapped)
    if mapped:
        used = Options(old.metadata.configuration).integer(schemas.MAX_COLUMN_ID, 0) if old else 0
        schema, last_id = schemas.with_mapping(schema, used)
        configuration[schemas.MAX_COLUMN_ID] = str(last_id)

    spelled = {name.lower(): name for name in schema.names}
    metadata = Metadata(
        id=old.metadata.id if old else kept.id,
        name=kept.name,
        description=definition.comment or kept.description,
        schema_string=schemas.schema_string(schema),
        partition_columns=tuple(spelled[name.lower()] for name in definition.partition_columns),
        configuration=configuration,
        created_time=kept.created_time or context.now // 1000,
    )
    return features.required_protocol(metadata, given, old.protocol if old else None), metadata


def _check_replaces_all(definition: Definition, options: Options, context: Context) -> None:
    """A new schema removes every file, so it must not serve a write that meant to keep some."""
    if "replaceWhere" in options:
        raise Unsupported("replaceWhere in a write that replaces the table's schema")
    default = context.settings["spark.sql.sources.partitionOverwriteMode"]
    dynamic = options.get("partitionOverwriteMode", default).lower() == "dynamic"
    if dynamic and definition.partition_columns and options.boolean("overwriteSchema"):
        raise AnalysisError(
            "DELTA_OVERWRITE_SCHEMA_WITH_DYNAMIC_PARTITION_OVERWRITE",
            "'overwriteSchema' cannot be used in dynamic partition overwrite mode.",
        )
