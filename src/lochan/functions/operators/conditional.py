"""CASE and its short forms. None computes a branch for a row that does not take it."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.functions.casts.coercion import coerce_all, common_type
from lochan.functions.casts.nested import once
from lochan.functions.invocation import Invocation
from lochan.functions.operators.display import pattern
from lochan.functions.operators.logic import may_fail
from lochan.functions.operators.mismatches import different_types
from lochan.functions.registry import apply, function
from lochan.plan import build
from lochan.plan.typed import Expression, literal


def _display_case(name: str, operands: Sequence[str]) -> str:
    pairs = zip(operands[::2], operands[1::2], strict=False)
    whens = "".join(f" WHEN {condition} THEN {value}" for condition, value in pairs)
    return f"CASE{whens}{f' ELSE {operands[-1]}' if len(operands) % 2 else ''} END"


@function("when", display=_display_case)
def _when(call: Invocation) -> Expression:
    arguments = call.count(2, None)
    otherwise = arguments[-1] if len(arguments) % 2 else literal(None, t.NULL)
    return _case(call, arguments[:-1:2], (*arguments[1::2], otherwise))


@function("if", display=pattern("(IF({}))"))
def _if(call: Invocation) -> Expression:
    condition, *values = call.count(3, 3)
    return _case(call, [condition], values)


@function("nvl2")
def _nvl2(call: Invocation) -> Expression:
    tested, *values = call.count(3, 3)
    return _case(call, [build.is_not_null(tested)], values)


@function("nullif")
def _nullif(call: Invocation) -> Expression:
    value, other = call.count(2, 2)
    equal = apply(call.context, "=", value, other)
    if equal.children[0] is value:
        template = "CASE WHEN $0 = $1 THEN NULL ELSE $0 END"
        return call.result(value.type, template, *equal.children, nullable=True)

    def unless_equal(x: Expression) -> Expression:
        return build.case([(apply(call.context, "=", x, other), literal(None, x.type))], x)

    return once(value, unless_equal)


@function("nullifzero")
def _null_if_zero(call: Invocation) -> Expression:
    return apply(call.context, "nullif", *call.count(1, 1), literal(0, t.INT))


@function("zeroifnull")
def _zero_if_null(call: Invocation) -> Expression:
    return apply(call.context, "coalesce", *call.count(1, 1), literal(0, t.INT))


@function("coalesce", "nvl", "ifnull")
def _coalesce(call: Invocation) -> Expression:
    values = _unified(call, call.count(1, None) if call.name == "coalesce" else call.count(2, 2))
    places = [f"${index}" for index in range(len(values))]
    if any(map(may_fail, values[1:])):
        # DuckDB lifts common subexpressions out of coalesce, and computes them for every row.
        # It lifts nothing out of a CASE, nor a CASE that is volatile.
        places[1:] = [f"CASE WHEN random() < 2 THEN coalesce({', '.join(places[1:])}) END"]
    nullable = all(value.nullable for value in values)
    return call.result(values[0].type, f"coalesce({', '.join(places)})", *values, nullable=nullable)


@function("nanvl")
def _nanvl(call: Invocation) -> Expression:
    values = _unified(call, call.expect((t.DOUBLE, t.FLOAT), (t.DOUBLE, t.FLOAT)))
    return call.result(values[0].type, "CASE WHEN isnan($0) THEN $1 ELSE $0 END", *values)


def _case(
    call: Invocation, conditions: Sequence[Expression], values: Sequence[Expression]
) -> Expression:
    for condition in conditions:
        if condition.type not in (t.BOOLEAN, t.NULL):
            reason = f"a condition must be BOOLEAN, and is {condition.type.sql}"
            raise call.mismatch("UNEXPECTED_INPUT_TYPE", reason)
    *branches, otherwise = _unified(call, values)
    tests = coerce_all(conditions, t.BOOLEAN, call.context)
    return build.case(zip(tests, branches, strict=True), otherwise)


def _unified(call: Invocation, values: Sequence[Expression]) -> tuple[Expression, ...]:
    both = common_type([value.type for value in values], call.context)
    if both is None:
        raise different_types(call, values)
    return coerce_all(values, both, call.context)
