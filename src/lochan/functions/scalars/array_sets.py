"""Arrays as sets. Results keep the order of first appearance, and NULL equals NULL."""

from lochan.core import types as t
from lochan.functions.casts.cast import cast
from lochan.functions.invocation import Invocation
from lochan.functions.operators.equality import normalized
from lochan.functions.registry import function
from lochan.functions.scalars.arrays import array_argument, element_type
from lochan.functions.templates import let, require_order, strict
from lochan.plan.typed import Expression

# Up to this length, searching an array for each element is quicker than sorting it.
_SHORT = 100


def first_places(array: str) -> str:
    """SQL for the index at which each distinct element first appears, in ascending order."""
    searched = "list_filter(range(1, len(items) + 1), lambda i: list_position(items, items[i]) = i)"
    ordered = "list_sort(list_transform(items, lambda x, i: row(x, i)))"
    starts = "list_filter(runs, lambda x, i: i = 1 OR x[1] IS DISTINCT FROM runs[i - 1][1])"
    by_sorting = let(f"list_sort(list_transform({starts}, lambda x: x[2]))", runs=ordered)
    return let(
        f"CASE WHEN len(items) <= {_SHORT} THEN {searched} ELSE {by_sorting} END", items=array
    )


def _distinct(array: str) -> str:
    return let(f"list_select(whole, {first_places('whole')})", whole=array)


def _except(array: str, unwanted: str) -> str:
    later = f"list_filter({first_places('whole')}, lambda i: i > len(seen))"
    chosen = let(f"list_select(whole, {later})", whole="list_concat(seen, given)")
    return let(chosen, given=array, seen=unwanted)


@function("array_distinct")
def _array_distinct(call: Invocation) -> Expression:
    call.count(1, 1)
    array, array_type = array_argument(call)
    require_order(call, array_type.element)
    return call.result(array_type, _distinct("$0"), normalized(array))


def _two_arrays(call: Invocation) -> tuple[t.DataType, list[Expression], list[bool]]:
    """Their common element type, the arrays, and whether each may hold NULL."""
    types = [a.type for a in call.count(2, 2) if isinstance(a.type, t.ArrayType)]
    element = element_type(call, *(one.element for one in types)) if len(types) == 2 else None
    if element is None:
        raise call.mismatch("BINARY_ARRAY_DIFF_TYPES", "it takes two arrays of one element type")
    require_order(call, element)
    nulls = [one.contains_null for one in types]
    pairs = zip(call.arguments, nulls, strict=True)
    return element, [cast(a, t.ArrayType(element, n), call.context) for a, n in pairs], nulls


@function("array_union", "array_intersect", "array_except")
def _combine(call: Invocation) -> Expression:
    element, given, nulls = _two_arrays(call)
    arrays = [normalized(array) for array in given]
    template, contains_null = {
        "array_union": (_distinct("list_concat($0, $1)"), any(nulls)),
        "array_intersect": (_except("$0", _except("$0", "$1")), all(nulls)),
        "array_except": (_except("$0", "$1"), nulls[0]),
    }[call.name]
    return call.result(t.ArrayType(element, contains_null), strict(template, *arrays), *arrays)


@function("arrays_overlap")
def _arrays_overlap(call: Invocation) -> Expression:
    _, arrays, nulls = _two_arrays(call)
    template = (
        "CASE WHEN list_has_any($0, $1) THEN TRUE WHEN len($0) = 0 OR len($1) = 0"
        " OR list_count($0) = len($0) AND list_count($1) = len($1) THEN FALSE END"
    )
    nullable = any(nulls) or any(array.nullable for array in arrays)
    return call.result(t.BOOLEAN, strict(template, *arrays), *arrays, nullable=nullable)
