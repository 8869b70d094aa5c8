"""AND, OR, NOT, and tests for NULL and NaN."""

from msgspec.structs import replace

from lochan.core import types as t
from lochan.functions.casts.coercion import coerce_all, comparison_type
from lochan.functions.invocation import Invocation
from lochan.functions.operators.display import infix, pattern
from lochan.functions.operators.mismatches import wrong_operands
from lochan.functions.registry import function
from lochan.plan import build
from lochan.plan.typed import Call, Expression, Literal, walk

# DuckDB itself raises when these overflow, or give a map a bad key.
_ARITHMETIC = frozenset(["+", "-", "*", "div", "negative", "abs"])
_CHECKED = {
    *("date_add", "dateadd", "date_sub", "add_months"),
    *("from_unixtime", "timestamp_seconds", "timestamp_millis"),
    *("map", "map_from_arrays", "map_from_entries", "map_concat", "str_to_map", "transform_keys"),
}


def may_fail(expression: Expression) -> bool:
    """Whether some row could make it raise, so that it must not run where Spark would skip it."""
    return any(isinstance(node, Call) and _raises(node) for node in walk(expression))


def _raises(call: Call) -> bool:
    if "error(" in call.template or call.uses:
        return True
    if call.name in _ARITHMETIC:
        is_widest = isinstance(call.type, t.DecimalType) and call.type.precision == t.MAX_PRECISION
        moves_date = call.type == t.DATE and not isinstance(call.arguments[1], Literal)
        return is_widest or moves_date or isinstance(call.type, t.IntegralType)
    return call.name in _CHECKED


@function("and", display=infix("AND"))
@function("or", display=infix("OR"))
def _connective(call: Invocation) -> Expression:
    left, right = call.count(2, 2)
    if left.type != t.BOOLEAN or right.type != t.BOOLEAN:
        both = comparison_type(left, right, call.context)
        if t.STRING in (left.type, right.type) and not call.ansi and left.type != right.type:
            both = None
        if both not in (t.BOOLEAN, t.NULL):
            raise wrong_operands(call, left.type, right.type)
        left, right = coerce_all((left, right), t.BOOLEAN, call.context)
    plain = call.result(t.BOOLEAN, f"$0 {call.name.upper()} $1", left, right)
    if not may_fail(right):
        return plain
    # Outside the conjuncts of a filter, DuckDB computes both sides for every row.
    decided = "NOT $0 THEN FALSE" if call.name == "and" else "$0 THEN TRUE"
    return replace(plain, template=f"CASE WHEN {decided} ELSE {plain.template} END")


@function("not", "!", display=pattern("(NOT {})"))
def _not(call: Invocation) -> Expression:
    return build.negate(*call.expect(t.BOOLEAN))


@function("isnull", display=pattern("({} IS NULL)"))
def _is_null(call: Invocation) -> Expression:
    return build.is_null(*call.count(1, 1))


@function("isnotnull", display=pattern("({} IS NOT NULL)"))
def _is_not_null(call: Invocation) -> Expression:
    return build.is_not_null(*call.count(1, 1))


@function("isnan")
def _is_nan(call: Invocation) -> Expression:
    (value,) = call.expect((t.DOUBLE, t.FLOAT))
    return call.result(t.BOOLEAN, "coalesce(isnan($0), FALSE)", value, nullable=False)
