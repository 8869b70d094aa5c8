"""The `protocol` and `metaData` actions of a table that is new, replaced or given a new schema."""

from uuid import uuid4

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported
from lochan.core.settings import NO_OPTIONS, Options
from lochan.functions.context import Context
from lochan.tables.delta import clustering, features, properties, rules, schemas, widening
from lochan.tables.delta.actions import Metadata, Protocol
from lochan.tables.delta.state import TableState
from lochan.tables.table import Definition, Operation, Table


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
    if definition.cluster_by:
        given |= clustering.REQUEST
    was_clustered = old and clustering.FEATURE in (old.protocol.writer_features or ())
    if definition.partition_columns and (was_clustered or definition.cluster_by):
        error_class = "DELTA_CLUSTERING_REPLACE_TABLE_WITH_PARTITIONED_TABLE"
        raise AnalysisError(error_class, "A clustered table cannot be partitioned.")
    # `save` changes the schema of a table that is there, and REPLACE changes everything.
    kept = old.metadata if old and operation.kind == "save" else Metadata(str(uuid4()))
    if kept.schema_string is None:
        given = properties.with_defaults(given, context.settings)
    configuration = kept.configuration | properties.configuration(given, context.settings)

    schema = schemas.without_mapping(definition.schema)
    if operation.kind == "save":
        loose = t.as_nullable(schema)
        assert isinstance(loose, t.StructType)
        schema = loose
    for rule in definition.computed:
        schema = rules.with_rule(schema, rule, definition.partition_columns)
    mapped = schemas.mapping_mode(configuration) != "none"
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
    return protocol_for(metadata, given, old.protocol if old else None), metadata


def evolve(state: TableState, schema: t.StructType) -> tuple[Protocol, Metadata]:
    """For a write that adds or widens fields."""
    stored = schemas.stored_schema(state.metadata)
    metadata = with_schema(state, state.metadata, stored, schema)
    return protocol_for(metadata, NO_OPTIONS, state.protocol), metadata


def with_schema(
    state: TableState, metadata: Metadata, stored: t.StructType, schema: t.StructType
) -> Metadata:
    """`schema` takes over the files that were written under `stored`, field by field."""
    configuration = dict(metadata.configuration)
    mapped = schemas.mapping_mode(configuration) != "none"
    schemas.check_schema(schema, metadata.partition_columns, mapped)
    schema = schemas.continued(stored, schema, widening.is_enabled(configuration))
    if mapped:
        used = Options(configuration).integer(schemas.MAX_COLUMN_ID, 0)
        schema, last_id = schemas.with_mapping(schema, used, state.schema.mapping_mode == "none")
        configuration[schemas.MAX_COLUMN_ID] = str(last_id)
    text = schemas.schema_string(schema)
    return replace(metadata, schema_string=text, configuration=configuration)


def protocol_for(metadata: Metadata, given: Options, old: Protocol | None) -> Protocol:
    """Delta turns column defaults on only when it is asked to."""
    protocol = features.required_protocol(metadata, given, old)
    name = "allowColumnDefaults"
    asked = f"delta.feature.{name}" in given or (old and name in (old.writer_features or ()))
    if name in (protocol.writer_features or ()) and not asked:
        raise AnalysisError(
            "WRONG_COLUMN_DEFAULTS_FOR_DELTA_FEATURE_NOT_ENABLED",
            f"A column's DEFAULT needs the table property 'delta.feature.{name}' = 'supported'.",
        )
    return protocol


def check_replaces_all(table: Table, definition: Definition) -> None:
    """A new schema removes every file, so it must not serve a write that meant to keep some."""
    if "replaceWhere" in table.options:
        raise Unsupported("replaceWhere in a write that replaces the table's schema")
    dynamic = table.overwrite_mode == "dynamic"
    if dynamic and definition.partition_columns and table.options.boolean("overwriteSchema"):
        raise AnalysisError(
            "DELTA_OVERWRITE_SCHEMA_WITH_DYNAMIC_PARTITION_OVERWRITE",
            "'overwriteSchema' cannot be used in dynamic partition overwrite mode.",
        )
