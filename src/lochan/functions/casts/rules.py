"""Which casts Spark allows, and which of them can turn a value into NULL."""

from collections.abc import Callable
from typing import Any

from lochan.core import types as t
from lochan.functions.decimals import for_type, whole_digits

FLOATING = t.FloatType | t.DoubleType
TIMESTAMPS = t.TimestampType | t.TimestampNTZType
DATETIMES = t.DateType | t.TimestampType | t.TimestampNTZType
INTERVALS = t.YearMonthIntervalType | t.DayTimeIntervalType
NESTED = t.ArrayType | t.MapType | t.StructType
EXACT_NUMBERS = t.IntegralType | t.DecimalType
PRECEDENCE: list[t.DataType] = [t.BYTE, t.SHORT, t.INT, t.LONG, t.FLOAT, t.DOUBLE]


def is_atomic(data_type: t.DataType) -> bool:
    return not isinstance(data_type, NESTED | t.NullType | t.CalendarIntervalType)


def parts(data_type: t.DataType) -> list[tuple[t.DataType, bool]]:
    """The types directly inside a type, each with whether it may be NULL."""
    match data_type:
        case t.ArrayType(element, contains_null):
            return [(element, contains_null)]
        case t.MapType(key, value, contains_null):
            return [(key, False), (value, contains_null)]
        case t.StructType(fields):
            return [(field.type, field.nullable) for field in fields]
    return []


def with_parts(data_type: t.DataType, inner: list[tuple[t.DataType, bool]]) -> t.DataType:
    match data_type:
        case t.ArrayType():
            return t.ArrayType(*inner[0])
        case t.MapType():
            return t.MapType(inner[0][0], *inner[1])
        case t.StructType(fields):
            named = zip(fields, inner, strict=True)
            return t.StructType(tuple(t.StructField(f.name, *p, f.metadata) for f, p in named))
    return data_type


def same_shape(left: t.DataType, right: t.DataType) -> bool:
    """Whether both are arrays, both maps, or both structs of one length."""
    alike = isinstance(left, NESTED) and type(left) is type(right)
    return alike and len(parts(left)) == len(parts(right))


def same_structure(left: t.DataType, right: t.DataType) -> bool:
    """Equal but for nullability and the names of fields."""
    if same_shape(left, right):
        pairs = zip(parts(left), parts(right), strict=True)
        return all(same_structure(a, b) for (a, _), (b, _) in pairs)
    return left == right


def fits_variant(data_type: t.DataType) -> bool:
    return not any(
        isinstance(one, INTERVALS | t.CalendarIntervalType)
        or (isinstance(one, t.MapType) and one.key != t.STRING)
        for one in t.nested_types(data_type)
    )


def can_cast(source: t.DataType, target: t.DataType, ansi: bool, is_try: bool = False) -> bool:
    if source in (target, t.NULL) or target == t.STRING:
        return True
    if source == t.VARIANT:
        return fits_variant(target)
    if target == t.VARIANT:  # to_variant_object makes objects
        objects = (isinstance(one, t.MapType | t.StructType) for one in t.nested_types(source))
        return fits_variant(source) and not any(objects)
    if isinstance(source, NESTED):
        return _nested(
            source,
            target,
            lambda a, b: can_cast(a, b, ansi, is_try),
            lambda a, b: (is_try or not ansi) and may_give_null(a, b),
        )
    if source == t.STRING:
        return not isinstance(target, NESTED | t.NullType)
    numbers = t.NumericType | t.BooleanType
    pairs: list[tuple[Any, Any]] = [
        (numbers, numbers),
        (DATETIMES, DATETIMES),
        (t.NumericType, t.TimestampType),
        (t.TimestampType, t.NumericType),
        (EXACT_NUMBERS, INTERVALS),
        (INTERVALS, EXACT_NUMBERS | type(source)),
    ]
    if not ansi:
        pairs += [
            (t.IntegralType, t.BinaryType),
            (t.BooleanType, t.TimestampType),
            (t.DateType | t.TimestampType, numbers),
        ]
    return any(isinstance(source, a) and isinstance(target, b) for a, b in pairs)


def can_store(source: t.DataType, target: t.DataType) -> bool:
    """ANSI store assignment."""
    if source in (target, t.NULL):
        return True
    if isinstance(source, NESTED):
        return _nested(source, target, can_store)
    if target == t.STRING:
        return source != t.VARIANT
    kinds = (t.NumericType, DATETIMES, t.YearMonthIntervalType, t.DayTimeIntervalType)
    return any(isinstance(source, kind) and isinstance(target, kind) for kind in kinds)


def can_up_cast(source: t.DataType, target: t.DataType) -> bool:
    """Whether Spark holds that the cast loses nothing."""
    if source in (target, t.NULL):
        return True
    if isinstance(source, NESTED):
        return _nested(source, target, can_up_cast)
    if source in PRECEDENCE and target in PRECEDENCE:
        return PRECEDENCE.index(source) < PRECEDENCE.index(target)
    if isinstance(source, EXACT_NUMBERS) and isinstance(target, t.DecimalType):
        return holds(target, source)
    if isinstance(source, t.DecimalType) and isinstance(target, t.IntegralType):
        return source != for_type(target) and holds(for_type(target), source)
    if isinstance(source, INTERVALS) and type(source) is type(target):
        return True
    datetimes = isinstance(source, DATETIMES) and isinstance(target, TIMESTAMPS)
    return datetimes or target == t.STRING or {source, target} == {t.TIMESTAMP, t.LONG}


def holds(wide: t.DecimalType, narrow: t.DataType) -> bool:
    return whole_digits(wide) >= whole_digits(narrow) and wide.scale >= for_type(narrow).scale


def always_fits(source: t.DataType, target: t.DecimalType) -> bool:
    if source == t.BOOLEAN:
        return whole_digits(target) > 0
    exact = isinstance(source, EXACT_NUMBERS)
    return exact and (holds(target, source) or whole_digits(target) > whole_digits(source))


def may_give_null(source: t.DataType, target: t.DataType) -> bool:
    """Spark's `Cast.forceNullable`, which decides nullability in either ANSI mode."""
    if source in (target, t.NULL):
        return False
    if source == t.VARIANT:
        return True
    if source == t.STRING or target == t.STRING:
        return target not in (t.STRING, t.BINARY)
    if t.DATE in (source, target):
        return {source, target} != {t.DATE, t.TIMESTAMP}
    if source == t.TIMESTAMP and target in (t.BYTE, t.SHORT, t.INT):
        return True
    if isinstance(target, t.DecimalType):
        return not always_fits(source, target)
    if isinstance(target, t.IntegralType):
        return isinstance(source, FLOATING | t.DecimalType)
    return isinstance(source, FLOATING) and target == t.TIMESTAMP


def _nested(
    source: t.DataType,
    target: t.DataType,
    allowed: Callable[[t.DataType, t.DataType], bool],
    adds_null: Callable[[t.DataType, t.DataType], bool] = lambda a, b: False,
) -> bool:
    return same_shape(source, target) and all(
        allowed(a, b) and (takes_null or not (has_null or adds_null(a, b)))
        for (a, has_null), (b, takes_null) in zip(parts(source), parts(target), strict=True)
    )
