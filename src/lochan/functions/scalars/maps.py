"""Functions of maps."""

from lochan.core import types as t
from lochan.functions.invocation import Invocation
from lochan.functions.registry import function
from lochan.functions.scalars.arrays import make_array
from lochan.functions.templates import alternating
from lochan.plan.typed import Expression


def map_argument(call: Invocation, index: int = 0) -> tuple[Expression, t.MapType]:
    value = call.coerce(index, t.MapType)
    assert isinstance(value.type, t.MapType)
    return value, value.type


@function("map")
def _map(call: Invocation) -> Expression:
    given_keys, given_values = alternating(call)
    keys = make_array(call, given_keys, "CREATE_MAP_KEY_DIFF_TYPES")
    values = make_array(call, given_values, "CREATE_MAP_VALUE_DIFF_TYPES")
    assert isinstance(keys.type, t.ArrayType) and isinstance(values.type, t.ArrayType)
    if any(isinstance(nested, t.MapType) for nested in t.nested_types(keys.type)):
        raise call.mismatch("INVALID_MAP_KEY_TYPE", "a key cannot hold a map")
    result = t.MapType(keys.type.element, values.type.element, values.type.contains_null)
    return call.result(result, "map($0, $1)", keys, values)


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
