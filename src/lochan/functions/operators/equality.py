"""One form for values that Spark counts as equal, and DuckDB stores differently."""

from lochan.core import types as t
from lochan.functions.casts.nested import rebuild
from lochan.functions.casts.rules import FLOATING
from lochan.plan.typed import Call, Expression


def normalized(value: Expression) -> Expression:
    """With 0.0 for -0.0, and the entries of maps in the order of their keys, at any depth."""
    if isinstance(value.type, FLOATING):
        return Call(value.type, value.nullable, "normalize", "if($0 = 0, abs($0), $0)", (value,))
    inside = (part for part in t.nested_types(value.type) if part is not value.type)
    if any(isinstance(part, FLOATING | t.MapType) for part in inside):
        value = rebuild(value, value.type, lambda part, _: normalized(part))
    if not isinstance(value.type, t.MapType):
        return value
    template = "map_from_entries(list_sort(map_entries($0)))"
    return Call(value.type, value.nullable, "map_sort", template, (value,))
