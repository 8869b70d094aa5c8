"""Constraints, generated columns and identity columns, as Delta's metadata holds them."""

from collections.abc import Iterator, Mapping

import msgspec
from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.plan.commands import ColumnRule, Identity
from lochan.plan.expressions import Name
from lochan.tables.delta import schemas
from lochan.tables.delta.actions import Metadata
from lochan.tables.evolution import edit_field
from lochan.tables.table import Check, Rules

CONSTRAINT = "delta.constraints."
HIGH_WATER_MARK = "delta.identity.highWaterMark"
START = "delta.identity.start"
STEP = "delta.identity.step"
_EXPLICIT = "delta.identity.allowExplicitInsert"
_GENERATION = "delta.generationExpression"
_INVARIANT = "delta.invariants"
_VIOLATED = "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES"


def rules_of(schema: t.StructType, properties: Mapping[str, str]) -> Rules:
    constraints = (
        Check(f"CHECK constraint {key[len(CONSTRAINT) :]}", condition, _VIOLATED)
        for key, condition in properties.items()
        if key.lower().startswith(CONSTRAINT)
    )
    return Rules(
        (*_invariants(schema, (), False), *constraints),
        {f.name: f.metadata[_GENERATION] for f in schema.fields if _GENERATION in f.metadata},
        {f.name: _identity(f.metadata) for f in schema.fields if START in f.metadata},
    )


def _invariants(struct: t.StructType, parent: Name, optional: bool) -> Iterator[Check]:
    for field in struct.fields:
        path = (*parent, field.name)
        if optional and not field.nullable:  # Delta lets no struct around it be NULL either
            error_class = "DELTA_NOT_NULL_CONSTRAINT_VIOLATED"
            yield Check("NOT NULL constraint", f"{quoted(*path)} IS NOT NULL", error_class, True)
        if _INVARIANT in field.metadata:
            yield Check("invariant", _invariant(field), _VIOLATED)
        if isinstance(field.type, t.StructType):
            yield from _invariants(field.type, path, optional or field.nullable)


def _invariant(field: t.StructField) -> str:
    try:
        return str(msgspec.json.decode(field.metadata[_INVARIANT])["expression"]["expression"])
    except (msgspec.DecodeError, KeyError, TypeError):
        message = f"The invariant of {quoted(field.name)} is in no form that Delta knows."
        raise AnalysisError("DELTA_UNRECOGNIZED_INVARIANT", message) from None


def _identity(metadata: t.Metadata) -> Identity:
    start, step = metadata[START], metadata[STEP]
    if HIGH_WATER_MARK in metadata:  # the first of the sequence that is past the mark
        start += max((metadata[HIGH_WATER_MARK] - start) // step + 1, 0) * step
    return Identity(start, step, metadata[_EXPLICIT])


def with_rule(schema: t.StructType, rule: ColumnRule, partitions: Name) -> t.StructType:
    def mark(field: t.StructField) -> t.StructField:
        if rule.identity is None:
            return field.with_metadata({_GENERATION: rule.generated})
        if field.type != t.LONG:
            message = f"The identity column {quoted(field.name)} must be a BIGINT."
            raise AnalysisError("DELTA_IDENTITY_COLUMNS_UNSUPPORTED_DATA_TYPE", message)
        if field.name in partitions:
            message = f"The identity column {quoted(field.name)} cannot be a partition column."
            raise AnalysisError("DELTA_IDENTITY_COLUMNS_PARTITION_NOT_SUPPORTED", message)
        start, step, explicit = msgspec.structs.astuple(rule.identity)
        return field.with_metadata({START: start, STEP: step, _EXPLICIT: explicit})

    return edit_field(schema, (rule.column,), mark)


def with_high_water_marks(metadata: Metadata, marks: Mapping[str, int]) -> Metadata:
    fields = (
        field.with_metadata({HIGH_WATER_MARK: marks[field.name]}) if field.name in marks else field
        for field in schemas.stored_schema(metadata).fields
    )
    return replace(metadata, schema_string=schemas.schema_string(t.StructType(tuple(fields))))
