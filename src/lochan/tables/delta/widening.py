"""Type widening: the changes of type that leave the data files as they are."""

from collections.abc import Iterator, Mapping

from lochan.core import types as t
from lochan.core.json_types import to_json
from lochan.plan.expressions import Name
from lochan.tables.evolution import holds, parts

# Parquet holds all three in 32 bits.
SMALL_INTEGERS: list[t.DataType] = [t.BYTE, t.SHORT, t.INT]


def is_enabled(properties: Mapping[str, str]) -> bool:
    return properties.get("delta.enableTypeWidening", "").lower() == "true"


def can_widen(old: t.DataType, new: t.DataType) -> bool:
    match old, new:
        case t.IntegralType(), t.IntegralType():
            return old.bits < new.bits
        case t.IntegralType(), t.DoubleType():
            return old != t.LONG
        case t.IntegralType(), t.DecimalType():
            return holds(new, t.DecimalType(20 if old == t.LONG else 10, 0))
        case t.DecimalType(), t.DecimalType():
            return holds(new, old)
    return (old, new) in ((t.FLOAT, t.DOUBLE), (t.DATE, t.TIMESTAMP_NTZ))


def widened(current: t.DataType, given: t.DataType) -> t.DataType:
    """By schema evolution, under which a decimal grows to hold both."""
    if isinstance(current, t.DecimalType) and isinstance(given, t.DecimalType):
        scale = max(current.scale, given.scale)
        precision = scale + max(one.precision - one.scale for one in (current, given))
        return t.DecimalType(precision, scale) if precision <= t.MAX_PRECISION else current
    return given if can_widen(current, given) else current


def type_changes(old: t.DataType, new: t.DataType, path: Name = ()) -> Iterator[dict[str, str]]:
    """Entries for a field's `delta.typeChanges`. The fields of a struct keep their own."""
    if isinstance(old, t.ArrayType | t.MapType):
        for before, after in zip(parts(old), parts(new), strict=True):
            yield from type_changes(before.type, after.type, (*path, before.name))
    elif old != new and can_widen(old, new):
        change = {"fromType": to_json(old), "toType": to_json(new)}
        yield change | ({"fieldPath": ".".join(path)} if path else {})
