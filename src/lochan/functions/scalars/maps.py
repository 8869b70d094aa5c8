"""Functions of maps."""

from lochan.core import types as t
from lochan.functions.casts.cast import cast
from lochan.functions.casts.nested import over
from lochan.functions.invocation import Invocation
from lochan.functions.registry import apply, function, shown
from lochan.functions.scalars.array_sets import first_places
from lochan.functions.scalars.arrays import array_argument, element_type, make_array
from lochan.functions.scalars.lambdas import as_predicate, bind
from lochan.functions.templates import (
    alternating,
    let,
    places,
    require,
    require_order,
    strict,
    unify,
)
from lochan.plan.build import native
from lochan.plan.dialect import fail, struct_field
from lochan.plan.typed import Call, Expression, literal


def map_argument(call: Invocation, index: int = 0) -> tuple[Expression, t.MapType]:
    value = call.coerce(index, t.MapType)
    assert isinstance(value.type, t.MapType)
    return value, value.type


def _make(call: Invocation, result: t.MapType, keys: str, values: str) -> str:
    """SQL for a map whose keys may repeat. A key keeps its first place, and its last value."""
    if any(isinstance(nested, t.MapType | t.VariantType) for nested in t.nested_types(result.key)):
        raise call.mismatch("INVALID_MAP_KEY_TYPE", "a key cannot hold a map or a variant")
    if not call.context.settings.last_map_key_wins:
        return f"map({keys}, {values})"
    last = "list_transform(kept, lambda k: backwards[list_position(keys_backwards, k)])"
    merged = let(
        f"map(kept, {last})",
        kept=f"list_select(ks, {first_places('ks')})",
        keys_backwards="list_reverse(ks)",
        backwards="list_reverse(vs)",
    )
    body = f"CASE WHEN list_unique(ks) = len(ks) THEN map(ks, vs) ELSE {merged} END"
    return let(body, ks=keys, vs=values)


def _from_entries(call: Invocation, result: t.MapType, entries: str, key: str, value: str) -> str:
    """`key` and `value` are SQL over the entry `e`."""
    keys, values = (f"list_transform(entries, lambda e: {part})" for part in (key, value))
    return let(_make(call, result, keys, values), entries=entries)


def _of_arrays(keys: Expression, values: Expression) -> t.MapType:
    assert isinstance(keys.type, t.ArrayType) and isinstance(values.type, t.ArrayType)
    return t.MapType(keys.type.element, values.type.element, values.type.contains_null)


@function("map")
def _map(call: Invocation) -> Expression:
    given_keys, given_values = alternating(call)
    keys = make_array(call, given_keys, "CREATE_MAP_KEY_DIFF_TYPES")
    values = make_array(call, given_values, "CREATE_MAP_VALUE_DIFF_TYPES")
    result = _of_arrays(keys, values)
    return call.result(result, _make(call, result, "$0", "$1"), keys, values)


@function("map_from_arrays")
def _map_from_arrays(call: Invocation) -> Expression:
    keys, values = call.expect(t.ArrayType, t.ArrayType)
    result = _of_arrays(keys, values)
    error = fail("_LEGACY_ERROR_TEMP_2128", "len($0), ' keys are given ', len($1), ' values.'")
    template = (
        f"CASE WHEN len($0) <> len($1) THEN {error}"
        f" WHEN len($0) = len($1) THEN {_make(call, result, '$0', '$1')} END"
    )
    return call.result(result, template, keys, values)


@function("map_from_entries")
def _map_from_entries(call: Invocation) -> Expression:
    call.count(1, 1)
    array, array_type = array_argument(call)
    entry = array_type.element
    if not isinstance(entry, t.StructType) or len(entry.fields) != 2:
        raise call.mismatch("UNEXPECTED_INPUT_TYPE", "it takes an array of structs of two fields")
    result = t.MapType(entry.fields[0].type, entry.fields[1].type, entry.fields[1].nullable)
    made = _from_entries(call, result, "$0", *(struct_field("e", entry, i) for i in (0, 1)))
    template = f"CASE WHEN list_count($0) = len($0) THEN {made} END"
    return call.result(result, template, array, nullable=array.nullable or array_type.contains_null)


@function("map_concat")
def _map_concat(call: Invocation) -> Expression:
    if not all(isinstance(argument.type, t.MapType) for argument in call.arguments):
        raise call.mismatch("MAP_CONCAT_DIFF_TYPES", "every argument must be a map")
    result, maps = unify(call, call.arguments)
    if not isinstance(result, t.MapType):
        return literal((), t.MapType(t.STRING, t.STRING))
    keys, values = (
        f"list_concat({', '.join(f'map_{part}({place})' for place in places(len(maps)))})"
        for part in ("keys", "values")
    )
    return call.result(result, strict(_make(call, result, keys, values), *maps), *maps)


@function("str_to_map", display=shown(None, ",", ":"))
def _str_to_map(call: Invocation) -> Expression:
    text, *given = call.expect(t.STRING, t.STRING, t.STRING, optional=2)
    given += [literal(mark, t.STRING) for mark in ",:"[len(given) :]]
    between, within = given
    pairs = apply(call.context, "split", text, between)
    two = literal(2, t.INT)
    halves = over(t.STRING, False, lambda pair: apply(call.context, "split", pair, within, two))
    result = t.MapType(t.STRING, t.STRING)
    made = _from_entries(call, result, "list_transform($0, $2)", "e[1]", "e[2]")
    nullable = pairs.nullable or within.nullable
    template = strict(made, pairs, within) if within.nullable else made
    return call.result(result, template, pairs, within, halves, nullable=nullable)


@function("map_keys", "map_values")
def _keys_or_values(call: Invocation) -> Expression:
    call.count(1, 1)
    value, map_type = map_argument(call)
    element = map_type.key if call.name == "map_keys" else map_type.value
    return call.result(t.ArrayType(element), f"{call.name}($0)", value)


@function("map_entries")
def _map_entries(call: Invocation) -> Expression:
    call.count(1, 1)
    value, map_type = map_argument(call)
    key_field = t.StructField("key", map_type.key, nullable=False)
    value_field = t.StructField("value", map_type.value, map_type.value_contains_null)
    result = t.ArrayType(t.StructType((key_field, value_field)), contains_null=False)
    return call.result(result, "map_entries($0)", value)


@function("map_contains_key")
def _map_contains_key(call: Invocation) -> Expression:
    _, key = call.count(2, 2)
    if key.type == t.NULL:
        raise call.mismatch("NULL_TYPE", "the key is an untyped NULL")
    value, map_type = map_argument(call)
    if element_type(call, map_type.key, key.type) is None:
        raise call.mismatch("MAP_FUNCTION_DIFF_TYPES", f"{key.type.sql} is no key of the map")
    keys = native(t.ArrayType(map_type.key, contains_null=False), "map_keys($0)", value)
    return apply(call.context, "array_contains", keys, key)


@function("map_filter", "transform_keys", "transform_values")
def _over_entries(call: Invocation) -> Expression:
    call.count(2, 2)
    require(call, 0, t.MapType)
    value, result = map_argument(call)
    each = bind(call, 1, [(result.key, False), (result.value, result.value_contains_null)])
    applied = "lambda e: invoke($1, e.key, e.value)"
    changed = f"list_transform(map_entries($0), {applied})"
    if call.name == "map_filter":
        each = as_predicate(call, each)
        template = f"map_from_entries(list_filter(map_entries($0), {applied}))"
    elif call.name == "transform_keys":
        result = t.MapType(each.type, result.value, result.value_contains_null)
        template = _make(call, result, changed, "map_values($0)")
    else:
        result = t.MapType(result.key, each.type, each.nullable)
        template = f"map(map_keys($0), {changed})"
    return call.result(result, template, value, each, nullable=value.nullable)


@function("map_zip_with")
def _map_zip_with(call: Invocation) -> Call:
    call.count(3, 3)
    types = [map_argument(call, index)[1] for index in (0, 1)]
    key = element_type(call, *(one.key for one in types))
    if key is None:
        raise call.mismatch("MAP_ZIP_WITH_DIFF_TYPES", "the maps' keys differ in type")
    require_order(call, key)
    left, right = (
        cast(value, t.MapType(key, one.value, one.value_contains_null), call.context)
        for value, one in zip(call.arguments, types, strict=False)
    )
    each = bind(call, 2, [(key, False), *((one.value, True) for one in types)])
    added = "list_filter(map_keys(b), lambda k: NOT map_contains(a, k))"
    merged = "invoke($2, k, map_extract_value(a, k), map_extract_value(b, k))"
    made = let(
        f"map(ks, list_transform(ks, lambda k: {merged}))", ks=f"list_concat(map_keys(a), {added})"
    )
    template = strict(let(made, a="$0", b="$1"), left, right)
    result, nullable = t.MapType(key, each.type, each.nullable), left.nullable or right.nullable
    return call.result(result, template, left, right, each, nullable=nullable)
