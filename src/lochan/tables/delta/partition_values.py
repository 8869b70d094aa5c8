"""Partition Value Serialization: between a column's values and their text in the log."""

from lochan.core import types as t
from lochan.core.errors import quoted
from lochan.functions.casts.cast import cast
from lochan.functions.context import Context
from lochan.plan import build, dialect
from lochan.plan.typed import Expression, literal
from lochan.tables.partitions import DEFAULT_PARTITION


def parse(values: Expression, field: t.StructField, context: Context) -> Expression:
    """A field's value in a `partitionValues` map. A time with no zone is in the session's."""
    return cast(text(values, field), field.type, context)


def text(values: Expression, field: t.StructField) -> Expression:
    name = literal(field.name, t.STRING)
    return build.native(t.STRING, "nullif(map_extract_value($0, $1), '')", values, name)


def serialize(value: Expression, field: t.StructField, context: Context) -> Expression:
    """Spelled as Spark spells it, since Spark compares partitions as text."""
    if value.type == t.TIMESTAMP:
        utc = build.native(t.TIMESTAMP_NTZ, "timezone('UTC', $0)", value)
        day = cast(build.native(t.DATE, "$0::DATE", utc), t.STRING, context)
        return build.native(t.STRING, "$0 || strftime($1, 'T%H:%M:%S.%fZ')", day, utc)
    if value.type == t.BINARY:
        reason = f"The partition column {quoted(field.name)} has bytes that are not UTF-8."
        decoded = "coalesce(try(decode($0)), CASE WHEN $0 IS NOT NULL THEN {} END)"
        value = build.native(
            t.STRING, decoded.format(_fail("DELTA_INVALID_PARTITION_VALUE", reason)), value
        )
    if value.type != t.STRING:
        return cast(value, t.STRING, context)
    # Spark takes the value back from its directory's name, where these two mean NULL.
    reason = f"NOT NULL constraint violated for column: {field.name}."
    empty = "NULL" if field.nullable else _fail("DELTA_NOT_NULL_CONSTRAINT_VIOLATED", reason)
    template = f"CASE WHEN $0 IN ('', '{DEFAULT_PARTITION}') THEN {empty} ELSE $0 END"
    return build.native(t.STRING, template, value)


def _fail(error_class: str, message: str) -> str:
    return dialect.fail(error_class, dialect.string(message))
