"""Functions of arrays, and those that take either an array or a map."""

from collections.abc import Sequence

from msgspec.structs import replace

from lochan.core import types as t
from lochan.functions.casts.cast import cast
from lochan.functions.casts.coercion import Widening
from lochan.functions.invocation import Invocation
from lochan.functions.operators.extraction import extract_value
from lochan.functions.registry import function, shown
from lochan.functions.templates import (
    listed,
    order_key,
    require,
    require_order,
    strict,
    unify,
)
from lochan.plan.dialect import fail, sql_type
from lochan.plan.typed import FALSE, TRUE, Expression, Lambda, new_column

LONGEST_ARRAY = 2**31 - 16
TOO_LONG = fail("COLLECTION_SIZE_LIMIT_EXCEEDED.PARAMETER", "'The array would be too long.'")
INDEX_OF_ZERO = fail("INVALID_INDEX_OF_ZERO", "'An index starts at 1, or at -1 from the end.'")


def array_argument(call: Invocation, index: int = 0) -> tuple[Expression, t.ArrayType]:
    array = call.coerce(index, t.ArrayType)
    assert isinstance(array.type, t.ArrayType)
    return array, array.type


def element_type(call: Invocation, *types: t.DataType) -> t.DataType | None:
    """What elements are compared as. Strings mix with nothing else here."""
    widening = Widening.of(call.context, promotes_strings=False)
    widens_decimals = call.name in ("array_contains", "map_contains_key", "map_zip_with")
    return replace(widening, widens_decimals=widens_decimals).of_all(types)


def array_and_element(
    call: Invocation, array: Expression, value: Expression
) -> tuple[Expression, t.ArrayType, Expression]:
    """An array and a value, cast so that the one can hold the other."""
    given = array.type
    if not isinstance(given, t.ArrayType):
        raise call.mismatch("UNEXPECTED_INPUT_TYPE", f"argument 1 cannot be {given.sql}")
    element = element_type(call, given.element, value.type)
    if element is None:
        reason = f"{given.sql} cannot hold {value.type.sql}"
        raise call.mismatch("ARRAY_FUNCTION_DIFF_TYPES", reason)
    result = t.ArrayType(element, given.contains_null)
    return cast(array, result, call.context), result, cast(value, element, call.context)


def make_array(
    call: Invocation, values: Sequence[Expression], mismatch: str = "DATA_DIFF_TYPES"
) -> Expression:
    element, values = unify(call, values, mismatch)
    result = t.ArrayType(element, any(value.nullable for value in values))
    template = f"[{listed(len(values))}]::{sql_type(result)}"
    return call.result(result, template, *values, nullable=False)


@function("array")
def _array(call: Invocation) -> Expression:
    return make_array(call, call.arguments)


def concat_arrays(call: Invocation) -> Expression:
    if not all(isinstance(argument.type, t.ArrayType) for argument in call.arguments):
        raise call.mismatch("DATA_DIFF_TYPES", "an array can be joined only to arrays")
    result, arrays = unify(call, call.arguments)
    template = f"list_concat({listed(len(arrays))})"
    return call.result(result, strict(template, *arrays), *arrays)


@function("size", "cardinality")
def _size(call: Invocation) -> Expression:
    (value,) = call.count(1, 1)
    if value.type != t.NULL:
        (value,) = call.expect((t.ArrayType, t.MapType))
    measure = {t.ArrayType: "len($0)", t.MapType: "cardinality($0)"}.get(type(value.type), "$0")
    if call.ansi or not call.context.settings.boolean("spark.sql.legacy.sizeOfNull"):
        return call.result(t.INT, f"{measure}::INTEGER", value)
    return call.result(t.INT, f"coalesce({measure}::INTEGER, -1)", value, nullable=False)


@function("element_at", "try_element_at")
def _element_at(call: Invocation) -> Expression:
    container, key = call.count(2, 2)
    if isinstance(container.type, t.MapType):
        return extract_value(container, key, call.context)
    array, array_type = array_argument(call)
    require(call, 0, t.ArrayType)
    require(call, 1, t.IntegerType, t.ShortType, t.ByteType)
    checks = f"WHEN $1 = 0 AND $0 IS NOT NULL THEN {INDEX_OF_ZERO}"
    if call.ansi and call.name == "element_at":
        message = "'The index ', $1, ' is outside an array of ', len($0), ' elements.'"
        outside = fail("INVALID_ARRAY_INDEX_IN_ELEMENT_AT", message)
        checks += f" WHEN abs($1::BIGINT) > len($0) THEN {outside}"
    template = f"list_extract($0, CASE {checks} ELSE $1 END)"
    return call.result(array_type.element, template, array, call.coerce(1, t.INT), nullable=True)


@function("array_size")
def _array_size(call: Invocation) -> Expression:
    return call.result(t.INT, "len($0)::INTEGER", *call.expect(t.ArrayType))


@function("get")
def _get(call: Invocation) -> Expression:
    call.count(2, 2)
    (array, array_type), index = array_argument(call), call.coerce(1, t.INT)
    template = "list_extract($0, CASE WHEN $1 >= 0 THEN $1::BIGINT + 1 END)"
    return call.result(array_type.element, template, array, index, nullable=True)


@function("array_contains", "array_position")
def _search(call: Invocation) -> Expression:
    array, value = call.count(2, 2)
    if call.name == "array_contains" and t.NULL in (array.type, value.type):
        raise call.mismatch("NULL_TYPE", "an argument is an untyped NULL")
    array, array_type, value = array_and_element(call, array, value)
    require_order(call, array_type.element)
    if call.name == "array_position":
        template = strict("coalesce(list_position($0, $1), 0)::BIGINT", array, value)
        return call.result(t.LONG, template, array, value)
    template = "list_contains($0, $1)"
    if array_type.contains_null:  # as in SQL's IN, a NULL element might have been the value
        template += " OR CASE WHEN list_count($0) = len($0) THEN FALSE END"
    if value.nullable:  # DuckDB says that an empty list lacks NULL
        template = f"CASE WHEN $1 IS NOT NULL THEN {template} END"
    nullable = array.nullable or value.nullable or array_type.contains_null
    return call.result(t.BOOLEAN, template, array, value, nullable=nullable)


@function("array_min", "array_max")
def _extreme(call: Invocation) -> Expression:
    call.count(1, 1)
    array, array_type = array_argument(call)
    template = f"list_{call.name.removeprefix('array_')}($0)"
    if array_type.element in (t.FLOAT, t.DOUBLE):  # of 0.0 and -0.0, Spark keeps the first
        template = f"($0)[list_position($0, {template})]"
    if isinstance(array_type.element, t.ArrayType | t.StructType):
        direction = "ASC" if call.name == "array_min" else "DESC"
        array, template = sorted_array(call, array, f"'{direction}', 'NULLS LAST'"), "($0)[1]"
    require_order(call, array_type.element)
    return call.result(array_type.element, template, array, nullable=True)


def sorted_array(call: Invocation, array: Expression, order: str) -> Expression:
    """`order` is SQL for the last two arguments of DuckDB's `list_sort`."""
    assert isinstance(array.type, t.ArrayType)
    element = new_column("element", array.type.element)
    key = order_key(call, element)
    if key is element:
        return call.result(array.type, f"list_sort($0, {order})", array)
    template = f"list_select($0, list_grade_up(list_transform($0, $1), {order}))"
    return call.result(array.type, template, array, Lambda(key.type, False, (element,), key))


@function("sort_array", display=shown(None, "true"))
def _sort_array(call: Invocation) -> Expression:
    array, *rest = call.expect(t.ArrayType, t.BOOLEAN, optional=1)
    up = sorted_array(call, array, "'ASC', 'NULLS FIRST'")
    if not rest or rest[0] == TRUE:
        return up
    down = sorted_array(call, array, "'DESC', 'NULLS LAST'")
    if rest[0] == FALSE:
        return down
    return call.result(array.type, "CASE WHEN $0 THEN $1 WHEN NOT $0 THEN $2 END", *rest, up, down)
