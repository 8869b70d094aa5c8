"""Functions of arrays, and those that take either an array or a map."""

from collections.abc import Sequence

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported
from lochan.functions.casts.cast import cast
from lochan.functions.casts.coercion import common_type
from lochan.functions.invocation import Invocation
from lochan.functions.operators.extraction import extract_value
from lochan.functions.registry import PendingLambda, apply, function, shown
from lochan.functions.templates import order_key, places, require, strict, unify
from lochan.plan.build import native
from lochan.plan.dialect import fail, sql_type
from lochan.plan.typed import TRUE, Expression, Lambda, literal, new_column, substitute

_LONGEST_ARRAY = 2**31 - 16
_DAY = 86_400_000_000


def array_argument(call: Invocation, index: int = 0) -> tuple[Expression, t.ArrayType]:
    array = call.coerce(index, t.ArrayType)
    assert isinstance(array.type, t.ArrayType)
    return array, array.type


def make_array(
    call: Invocation, values: Sequence[Expression], mismatch: str = "DATA_DIFF_TYPES"
) -> Expression:
    element, values = unify(call, values, mismatch)
    result = t.ArrayType(element, any(value.nullable for value in values))
    template = f"[{', '.join(places(len(values)))}]::{sql_type(result)}"
    return call.result(result, template, *values, nullable=False)


@function("array")
def _array(call: Invocation) -> Expression:
    return make_array(call, call.arguments)


def concat_arrays(call: Invocation) -> Expression:
    if not all(isinstance(argument.type, t.ArrayType) for argument in call.arguments):
        raise call.mismatch("DATA_DIFF_TYPES", "an array can be joined only to arrays")
    result, arrays = unify(call, call.arguments)
    template = f"list_concat({', '.join(places(len(arrays)))})"
    return call.result(result, strict(template, *arrays), *arrays)


@function("size", "cardinality")
def _size(call: Invocation) -> Expression:
    (value,) = call.count(1, 1)
    if value.type != t.NULL:
        (value,) = call.expect((t.ArrayType, t.MapType))
    measure = {t.ArrayType: "len($0)", t.MapType: "cardinality($0)"}.get(type(value.type), "$0")
    if call.ansi:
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
    zero = fail("INVALID_INDEX_OF_ZERO", "'An index starts at 1, or at -1 from the end.'")
    checks = f"WHEN $1 = 0 AND $0 IS NOT NULL THEN {zero}"
    if call.ansi and call.name == "element_at":
        message = "'The index ', $1, ' is outside an array of ', len($0), ' elements.'"
        outside = fail("INVALID_ARRAY_INDEX_IN_ELEMENT_AT", message)
        checks += f" WHEN abs($1::BIGINT) > len($0) THEN {outside}"
    template = f"list_extract($0, CASE {checks} ELSE $1 END)"
    return call.result(array_type.element, template, array, call.coerce(1, t.INT), nullable=True)


@function("array_contains")
def _array_contains(call: Invocation) -> Expression:
    if any(argument.type == t.NULL for argument in call.count(2, 2)):
        raise call.mismatch("NULL_TYPE", "an argument is an untyped NULL")
    (array, array_type), value = array_argument(call), call.arguments[1]
    types = [array_type.element, value.type]
    element = common_type(types, call.context)
    if element is None or (t.STRING in types and not {*types} <= {t.STRING, t.NULL}):
        reason = f"{array_type.sql} cannot hold {value.type.sql}"
        raise call.mismatch("ARRAY_FUNCTION_DIFF_TYPES", reason)
    array = cast(array, t.ArrayType(element, array_type.contains_null), call.context)
    value = cast(value, element, call.context)
    template = "list_contains($0, $1)"
    if array_type.contains_null:  # as in SQL's IN, a NULL element might have been the value
        template += " OR CASE WHEN list_count($0) = len($0) THEN FALSE END"
    nullable = array.nullable or value.nullable or array_type.contains_null
    return call.result(t.BOOLEAN, template, array, value, nullable=nullable)


@function("sort_array", display=shown(None, "true"))
def _sort_array(call: Invocation) -> Expression:
    _, *rest = call.expect(t.ArrayType, t.BOOLEAN, optional=1)
    array, array_type = array_argument(call)
    element = new_column("element", array_type.element)
    key = order_key(call, element)
    sort, arguments = "list_sort($0, {})", [array, rest[0] if rest else TRUE]
    if key is not element:
        sort = "list_select($0, list_grade_up(list_transform($0, $2), {}))"
        arguments.append(Lambda(key.type, False, (element,), key))
    up, down = sort.format("'ASC', 'NULLS FIRST'"), sort.format("'DESC', 'NULLS LAST'")
    return call.result(
        array_type, f"CASE WHEN $1 THEN {up} WHEN NOT $1 THEN {down} END", *arguments
    )


@function("sequence")
def _sequence(call: Invocation) -> Expression:
    start, stop, *step = call.count(2, 3)
    if {start.type, stop.type} & {t.DATE, t.TIMESTAMP, t.TIMESTAMP_NTZ}:
        return _sequence_of_times(call, start, stop, *step)
    element, bounds = unify(call, call.arguments)
    if not isinstance(element, t.IntegralType):
        raise call.mismatch("SEQUENCE_WRONG_INPUT_TYPES", "it takes integers, dates or timestamps")
    return _series(call, element, *bounds)


def _series(
    call: Invocation, element: t.DataType, start: Expression, stop: Expression, *step: Expression
) -> Expression:
    by = "$2" if step else "(CASE WHEN $0 <= $1 THEN 1 ELSE -1 END)"
    distance = "($1::HUGEINT - $0)"
    never = fail("ILLEGAL_SEQUENCE_BOUNDARIES", f"$0, ' never reaches ', $1, ' by ', {by}")
    too_long = fail("COLLECTION_SIZE_LIMIT_EXCEEDED.PARAMETER", "'The sequence is too long.'")
    checked = (
        f"CASE WHEN $0 = $1 AND {by} = 0 THEN 1 WHEN $0 <> $1 AND sign({distance}) <> sign({by})"
        f" THEN {never} WHEN {distance} // nullif({by}, 0) >= {_LONGEST_ARRAY}"
        f" THEN {too_long} ELSE {by} END"
    )
    result = t.ArrayType(element, contains_null=False)
    template = f"generate_series($0, $1, {checked})::{sql_type(result)}"
    return call.result(result, template, start, stop, *step)


def _sequence_of_times(call: Invocation, *arguments: Expression) -> Expression:
    element, (start, stop) = unify(call, arguments[:2])
    if len(arguments) > 2:
        step = arguments[2]
    else:
        template = f"CASE WHEN $0 <= $1 THEN {_DAY} ELSE {-_DAY} END"
        step = call.result(t.DayTimeIntervalType(), template, start, stop)
    if isinstance(step.type, t.CalendarIntervalType):
        raise Unsupported("`sequence` with a calendar interval")
    if not isinstance(step.type, t.YearMonthIntervalType | t.DayTimeIntervalType):
        raise call.mismatch("SEQUENCE_WRONG_INPUT_TYPES", "the step must be an interval")
    if element == t.DATE and isinstance(step.type, t.DayTimeIntervalType):
        error = fail("ILLEGAL_SEQUENCE_BOUNDARIES", "'A step between dates is a day or more.'")
        template = f"CASE WHEN abs($0) BETWEEN 1 AND {_DAY - 1} THEN {error} ELSE $0 END"
        step = call.result(step.type, template, step)
    # Each element is the start plus a multiple of the step, since months and days vary in
    # length. There is a multiple to spare, and what overshoots is dropped.
    clock = t.TIMESTAMP if element == t.TIMESTAMP else t.TIMESTAMP_NTZ
    start, stop = (cast(bound, clock, call.context) for bound in (start, stop))
    shortest = 28 * _DAY if isinstance(step.type, t.YearMonthIntervalType) else 1
    template = "(epoch_us($1) - epoch_us($0)) // {} + sign(epoch_us($1) - epoch_us($0)) * abs($2)"
    reach = call.result(t.LONG, template.format(shortest), start, stop, step)
    offsets = _series(call, step.type, literal(0, t.LONG), reach, step)
    offset = new_column("offset", step.type, nullable=False)
    each = Lambda(clock, False, (offset,), _advance(call, start, offset, step))
    result = t.ArrayType(element, contains_null=False)
    inside = "v BETWEEN least($0, $1) AND greatest($0, $1)"
    within = f"list_filter(list_transform($2, $3), lambda v: {inside})"
    template = f"{within}::{sql_type(result)}"
    nullable = any(argument.nullable for argument in arguments)
    return call.result(result, template, start, stop, offsets, each, nullable=nullable)


def _advance(
    call: Invocation, start: Expression, offset: Expression, step: Expression
) -> Expression:
    """Only a step's whole days follow the calendar, even when its hours add up to days."""
    if start.type != t.TIMESTAMP or not isinstance(step.type, t.DayTimeIntervalType):
        return apply(call.context, "+", start, offset)
    rest = native(t.LONG, f"coalesce($0 // nullif($1, 0), 0) * ($1 % {_DAY})", offset, step)
    day = apply(call.context, "+", start, native(step.type, "$0 - $1", offset, rest))
    return native(t.TIMESTAMP, "make_timestamptz(epoch_us($0) + $1)", day, rest)


@function("transform")
def _transform(call: Invocation) -> Expression:
    array, each = _array_and_lambda(call)
    result = t.ArrayType(each.type, each.body.nullable)
    return call.result(result, "list_transform($0, $1)", array, each, nullable=array.nullable)


@function("filter")
def _filter(call: Invocation) -> Expression:
    array, each = _array_and_lambda(call)
    if each.type not in (t.BOOLEAN, t.NULL):
        raise call.mismatch("UNEXPECTED_INPUT_TYPE", "the lambda must give a BOOLEAN")
    return call.result(array.type, "list_filter($0, $1)", array, each, nullable=array.nullable)


def _array_and_lambda(call: Invocation) -> tuple[Expression, Lambda]:
    """The lambda takes an element, and may take its index too."""
    _, given = call.count(2, 2)
    require(call, 0, t.ArrayType)
    array, array_type = array_argument(call)
    variables = [(array_type.element, array_type.contains_null), (t.INT, False)]
    if not isinstance(given, PendingLambda):
        return array, Lambda(given.type, given.nullable, (new_column("", *variables[0]),), given)
    if given.arity > len(variables):
        message = f"The lambda of `{call.name}` takes 1 or 2 arguments, not {given.arity}."
        raise AnalysisError("INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH", message)
    each = given.bind(variables[: given.arity])
    # DuckDB counts from 1.
    indexes = {p.id: call.result(t.INT, "($0 - 1)::INTEGER", p) for p in each.parameters[1:]}
    return array, replace(each, body=substitute(each.body, indexes))
