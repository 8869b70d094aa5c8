"""Aggregates that count, pick or collect values."""

from collections.abc import Sequence

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.functions.aggregates.leaves import aggregate, count_of, leaf, only_key
from lochan.functions.invocation import Invocation
from lochan.functions.registry import apply, first_only, shown
from lochan.functions.templates import order_key, places
from lochan.plan.build import count_rows, is_not_null, native, negate
from lochan.plan.dialect import sql_type, struct_pack
from lochan.plan.typed import Expression, Literal, SortKey, literal

_BOOLEAN = {"every": "bool_and", "any": "bool_or", "some": "bool_or"}
_MOST_KEPT = 100_000  # by `max_by` and `min_by`


@aggregate("count")
def _count(call: Invocation) -> Expression:
    value, *others = values = call.count(1, None)
    if others:
        present = " AND ".join(f"{place} IS NOT NULL" for place in places(len(values)))
        row = t.StructType(tuple(t.StructField(str(i), v.type) for i, v in enumerate(values)))
        packed = struct_pack(row, places(len(values)))
        value = native(row, f"CASE WHEN {present} THEN {packed} END", *values)
    elif isinstance(value, Literal) and value.value is not None and not call.distinct:
        return count_rows()
    return count_of(value)


@aggregate("count_if")
def _count_if(call: Invocation) -> Expression:
    return count_of(native(t.BOOLEAN, "nullif($0, FALSE)", *call.expect(t.BOOLEAN)))


@aggregate("product")
def _product(call: Invocation) -> Expression:
    return leaf(t.DOUBLE, "product", *call.expect(t.DOUBLE))


@aggregate("min", "max")
def _extreme(call: Invocation) -> Expression:
    (value,) = call.count(1, 1)
    key = order_key(call, value)
    if key is value:
        return leaf(value.type, call.name, value)
    return leaf(value.type, f"arg_{call.name}", value, key)


@aggregate("min_by", "max_by")
def _extreme_by(call: Invocation) -> Expression:
    value, key, *count = call.count(2, 3)
    name, key = f"arg_{call.name[:3]}", order_key(call, key)
    if not count:
        return leaf(value.type, f"{name}_null", value, key)
    most = call.constant(call.coerce(2, t.INT))
    if not 0 < (most or 0) <= _MOST_KEPT:
        raise call.mismatch("VALUE_OUT_OF_RANGE", f"the count must be from 1 to {_MOST_KEPT}")
    # In a list, since DuckDB skips a NULL value.
    box = native(t.ArrayType(value.type), "[$0]", value)
    boxes = leaf(t.ArrayType(box.type), name, box, key, literal(most, t.INT))
    return call.result(t.ArrayType(value.type), "flatten($0)", boxes)


@aggregate(
    *("first", "first_value", "any_value", "last", "last_value"),
    display=first_only,
    ignore_nulls=True,
)
def _pick(call: Invocation) -> Expression:
    value, *flag = call.count(1, 2)
    ignore_nulls = call.ignore_nulls or (flag and call.constant(call.coerce(1, t.BOOLEAN)))
    picked = leaf(value.type, "last" if call.name.startswith("last") else "first", value)
    return replace(picked, ignore_nulls=bool(ignore_nulls))


@aggregate("bool_and", "bool_or", *_BOOLEAN)
def _boolean(call: Invocation) -> Expression:
    return leaf(t.BOOLEAN, _BOOLEAN.get(call.name, call.name), *call.expect(t.BOOLEAN))


@aggregate("bit_and", "bit_or", "bit_xor")
def _bits(call: Invocation) -> Expression:
    (value,) = call.expect(t.IntegralType)
    return leaf(value.type, call.name, value)


@aggregate("collect_list", "array_agg", display=shown(name="collect_list"))
@aggregate("collect_set")
def _collect(call: Invocation) -> Expression:
    (value,) = call.count(1, 1)
    is_set = call.name == "collect_set"
    if is_set:
        _refuse_maps(call, value)
    result = t.ArrayType(value.type, contains_null=False)
    values = replace(leaf(result, "list", value), distinct=is_set, filter=is_not_null(value))
    template = f"coalesce($0, []::{sql_type(result)})"
    if not is_set or value.type not in (t.FLOAT, t.DOUBLE):
        return call.result(result, template, values, nullable=False)
    # In Spark's set no NaN equals another.
    is_nan = native(t.BOOLEAN, "isnan($0)", value)
    numbers = replace(values, filter=negate(is_nan))
    nans = replace(values, distinct=False, filter=is_nan)
    return call.result(result, f"list_concat({template}, $1)", numbers, nans, nullable=False)


def _refuse_maps(call: Invocation, value: Expression) -> None:
    if any(isinstance(nested, t.MapType) for nested in t.nested_types(value.type)):
        raise call.mismatch("UNSUPPORTED_INPUT_TYPE", "its input cannot hold a map")


@aggregate("collect_union", ignore_nulls=True)
def _collect_union(call: Invocation) -> Expression:
    (value,) = call.expect(t.ArrayType)
    assert isinstance(value.type, t.ArrayType)
    _refuse_maps(call, value)
    keeps_null = call.ignore_nulls is False
    arrays = replace(leaf(t.ArrayType(value.type), "list", value), distinct=True)
    elements = "flatten($0)" if keeps_null else "list_filter(flatten($0), lambda e: e IS NOT NULL)"
    result = t.ArrayType(value.type.element, contains_null=keeps_null)
    joined = call.result(result, f"coalesce({elements}, [])", arrays, nullable=False)
    return apply(call.context, "array_distinct", joined)


@aggregate("listagg", "string_agg", display=shown(None, "NULL"), within_group=True)
def _listagg(call: Invocation) -> Expression:
    text = (t.STRING, t.BINARY)
    value, *rest = call.expect(text, text, optional=1)
    is_binary = value.type == t.BINARY
    delimiter = call.constant(call.coerce(1, value.type)) if rest else None
    if call.distinct and any(key.expression != value for key in call.within_group):
        message = f"With DISTINCT, `{call.name}` can be ordered only by its string argument."
        raise AnalysisError("INVALID_WITHIN_GROUP_EXPRESSION.MISMATCH_WITH_DISTINCT_INPUT", message)
    # DuckDB's order of distinct values changes from run to run.
    keys = call.within_group or ((SortKey(value),) if call.distinct else ())
    order = (replace(k, expression=order_key(call, k.expression)) for k in keys)
    if is_binary:  # hexadecimal digits sort as their bytes do
        digits, delimiter = native(t.STRING, "hex($0)", value), delimiter and delimiter.hex()
        order = (replace(k, expression=digits) if k.expression == value else k for k in order)
    parts = digits if is_binary else value
    joined = leaf(t.STRING, "string_agg", parts, literal(delimiter or "", t.STRING))
    joined = replace(joined, order_by=tuple(order))
    return call.result(t.BINARY, "unhex($0)", joined) if is_binary else joined


def _mode_name(name: str, arguments: Sequence[str]) -> str:
    if list(arguments[1:]) == ["true"]:
        return f"mode() WITHIN GROUP (ORDER BY {arguments[0]} DESC)"
    return first_only(name, arguments)


@aggregate("mode", display=_mode_name, within_group=True)
def _mode(call: Invocation) -> Expression:
    """Of values that tie, DuckDB takes the one that comes first."""
    if call.within_group:
        call.count(0, 0)
        key = only_key(call)
    else:
        value, *flag = call.count(1, 2)
        if not (flag and call.constant(call.coerce(1, t.BOOLEAN))):
            return leaf(value.type, "mode", value)
        key = SortKey(value)
    order = replace(key, expression=order_key(call, key.expression))
    return replace(leaf(key.expression.type, "mode", key.expression), order_by=(order,))
