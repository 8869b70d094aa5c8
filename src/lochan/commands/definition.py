"""The definition of a new table, from its declared columns or from its query's."""

from msgspec.structs import replace

from lochan.commands.alignment import check_distinct
from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported, quoted
from lochan.functions.casts.assignment import CHAR_VARCHAR_KEY
from lochan.plan.commands import TableSpec
from lochan.tables.table import Definition

_TABLE_MARKS = ("delta.", "parquet.field.", "CURRENT_DEFAULT", "EXISTS_DEFAULT")


def define(
    spec: TableSpec, schema: t.StructType, name: tuple[str, str] | None = None
) -> Definition:
    if spec.rules:
        raise Unsupported("default, generated and identity columns")
    if spec.cluster_by:
        raise Unsupported("CLUSTER BY")
    for nested in t.nested_types(schema):
        if isinstance(nested, t.StructType):
            check_distinct(nested.names)
    check_distinct(spec.partition_by)
    partition_columns = []
    for column in spec.partition_by:
        field = schema.find(column)
        if field is None:
            message = f"The partition column {quoted(column)} is not one of the table's columns."
            raise AnalysisError("COLUMN_NOT_DEFINED_IN_TABLE", message)
        partition_columns.append(field.name)
    stored = t.StructType(tuple(map(stored_field, schema.fields)))
    return Definition(stored, tuple(partition_columns), spec.properties, spec.comment, name)


def stored_field(field: t.StructField) -> t.StructField:
    """CHAR and VARCHAR are stored as strings, with the declared type in the metadata."""
    plain = t.without_char_types(field.type)
    if plain == field.type:
        return field
    return replace(field, type=plain).with_metadata({CHAR_VARCHAR_KEY: str(field.type)})


def query_schema(schema: t.StructType) -> t.StructType:
    """A query's columns as a new table has them: nullable, and without their old table's marks."""

    def fresh(field: t.StructField) -> t.StructField:
        kept = {k: v for k, v in field.metadata.items() if not k.startswith(_TABLE_MARKS)}
        return t.StructField(field.name, t.as_nullable(field.type), True, t.Metadata(kept))

    return t.transform_fields(schema, fresh)
