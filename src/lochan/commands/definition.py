"""A table's definition, from what its statement declares or what the catalog holds."""

from msgspec.structs import replace

from lochan.catalog.store import TableEntry
from lochan.commands.alignment import check_distinct
from lochan.commands.defaults import with_default
from lochan.commands.rules import references, resolve
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.core.json_types import schema_from_json
from lochan.core.settings import Options
from lochan.functions.casts.rules import can_up_cast
from lochan.plan import typed
from lochan.plan.commands import ColumnRule, TableSpec
from lochan.planning.statement import Statement
from lochan.tables.evolution import edit_field
from lochan.tables.table import Definition


def define(
    statement: Statement,
    format: str,
    spec: TableSpec,
    schema: t.StructType,
    name: tuple[str, str] | None = None,
) -> Definition:
    computed = tuple(rule for rule in spec.rules if rule.generated or rule.identity)
    # Spark passes over clusterBy when it saves plain files to a path.
    is_clustered = spec.cluster_by and (name or format == "hudi")
    if format != "delta" and (computed or is_clustered):
        raise unsupported(format, "generated or identity columns" if computed else "CLUSTER BY")
    if format == "hudi" and spec.rules:
        raise unsupported(format, "default values")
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
    for rule in spec.rules:
        stored = _with_rule(statement, stored, rule, computed)
    return Definition(
        *(stored, tuple(partition_columns), spec.properties, spec.comment, name),
        cluster_by=spec.cluster_by,
        computed=computed,
    )


def unsupported(format: str, what: str) -> AnalysisError:
    message = f"A {format} table does not support {what}."
    return AnalysisError("UNSUPPORTED_FEATURE.TABLE_OPERATION", message)


def _with_rule(
    statement: Statement, schema: t.StructType, rule: ColumnRule, computed: tuple[ColumnRule, ...]
) -> t.StructType:
    def checked(field: t.StructField) -> t.StructField:
        if rule.default is not None and rule in computed:
            kind = "IDENTITY" if rule.identity else "GENERATED"
            message = f"The {kind.lower()} column {quoted(field.name)} cannot have a DEFAULT."
            raise AnalysisError(f"{kind}_COLUMN_WITH_DEFAULT_VALUE", message)
        if rule.generated is not None:
            others = {other.column for other in computed}
            _check_generated(field, resolve(statement, schema, rule.generated), others)
        return field if rule.default is None else with_default(statement, field, rule.default)

    return edit_field(schema, (rule.column,), checked)


def _check_generated(field: t.StructField, value: typed.Expression, computed: set[str]) -> None:
    faults = {
        "holds a subquery": typed.has_subquery(value),
        "is not deterministic": not typed.is_deterministic(value),
        "reads a generated column": any(path[0] in computed for path in references(value)),
        f"is {value.type.sql}": not can_up_cast(value.type, t.as_nullable(field.type)),
    }
    subject = f"The expression of the {field.type.sql} column {quoted(field.name)}"
    for fault, is_so in faults.items():
        if is_so:
            raise AnalysisError("UNSUPPORTED_EXPRESSION_GENERATED_COLUMN", f"{subject} {fault}.")
    if t.as_nullable(value.type) != t.as_nullable(field.type):
        message = f"{subject} is {value.type.sql}. Cast it."
        raise AnalysisError("DELTA_GENERATED_COLUMNS_EXPR_TYPE_MISMATCH", message)


def stored_field(field: t.StructField) -> t.StructField:
    """CHAR and VARCHAR are stored as strings, with the declared type in the metadata."""
    plain = t.without_char_types(field.type)
    if plain == field.type:
        return field
    return replace(field, type=plain).with_metadata({t.CHAR_VARCHAR_KEY: str(field.type)})


def catalog_definition(entry: TableEntry) -> Definition:
    """Of plain files or a view."""
    schema, properties = schema_from_json(entry.schema), Options(entry.properties)
    return Definition(schema, entry.partition_columns, properties, entry.comment)


def partition_columns_last(definition: Definition) -> Definition:
    fields = {field.name: field for field in definition.schema.fields}
    partitions = [fields.pop(name) for name in definition.partition_columns]
    schema = t.StructType((*fields.values(), *partitions))
    return replace(definition, schema=schema)
