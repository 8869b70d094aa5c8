"""Comparisons. DuckDB already agrees with Spark that NaN equals itself, and that -0.0 is 0.0."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from lochan.core import types as t
from lochan.functions.casts import rules
from lochan.functions.casts.checks import limits
from lochan.functions.casts.coercion import Widening, coerce_all, common_type, comparison_type
from lochan.functions.casts.folding import Folded, fold
from lochan.functions.casts.nested import once
from lochan.functions.context import Context
from lochan.functions.invocation import Invocation
from lochan.functions.operators.display import infix
from lochan.functions.operators.logic import may_fail
from lochan.functions.operators.mismatches import different_types, wrong_operands
from lochan.functions.operators.ordering import ordering_key
from lochan.functions.registry import apply, function
from lochan.functions.templates import places, require_order
from lochan.plan import build
from lochan.plan.typed import TRUE, Expression, Literal, is_deterministic, is_foldable, literal

_SYNONYMS = {"==": "=", "equal_null": "<=>"}


def _whole_bound(call: Invocation) -> tuple[int, int | bool] | None:
    """Which operand is a decimal literal beside an integer, and what Spark rounds it to.

    Past the range of BIGINT it gives the answer itself, even for NULL.
    """
    for index, (bound, other) in enumerate([call.arguments, call.arguments[::-1]]):
        if type(bound) is not Literal or not isinstance(bound.type, t.DecimalType):
            continue
        if isinstance(other.type, t.IntegralType) and bound.value is not None:
            low, high = limits(t.LONG)
            if not low <= bound.value <= high:
                return index, (bound.value > 0) == (call.name.startswith("<") == bool(index))
            rounds_down = (call.name in (">", "<=")) == bool(index)
            return index, (math.floor if rounds_down else math.ceil)(bound.value)
    return None


def _with_whole_bound(call: Invocation, operands: Sequence[str]) -> str | None:
    match _whole_bound(call):
        case (_, bool() as answer):
            return str(answer).lower()
        case (index, bound):
            return infix()(call.name, [*operands[:index], str(bound), *operands[index + 1 :]])
    return None


@function("<", "<=", ">", ">=", display=infix(), typed_display=_with_whole_bound)
@function("=", "<=>", display=infix())
@function("==", display=infix("="))
@function("equal_null")
def _compare(call: Invocation) -> Expression:
    operator = _SYNONYMS.get(call.name, call.name)
    left, right = call.count(2, 2)
    is_equality = operator in ("=", "<=>")
    if not is_equality and (bound := _whole_bound(call)) and isinstance(bound[1], bool):
        return Folded(t.BOOLEAN, False, bound[1])
    both = comparison_type(left, right, call.context)
    if both is None and is_equality and not call.ansi and t.BOOLEAN in (left.type, right.type):
        both = next((e.type for e in (left, right) if isinstance(e.type, t.NumericType)), None)
    if both is None:
        raise wrong_operands(call, left.type, right.type)
    require_order(call, both)
    compared = build.compare(operator, *_operands((left, right), both, call.context))
    if is_equality or not isinstance(both, rules.NESTED):
        return compared
    keys = ordering_key("$0", both), ordering_key("$1", both)
    return replace(compared, template=f" {operator} ".join(keys))


@function("!=", "<>", display=lambda name, operands: f"(NOT ({' = '.join(operands)}))")
def _differ(call: Invocation) -> Expression:
    return build.negate(apply(call.context, "=", *call.arguments))


@function("in", display=lambda name, operands: f"({operands[0]} IN ({', '.join(operands[1:])}))")
def _in(call: Invocation) -> Expression:
    value, *options = operands = call.count(1, None)
    if not options:
        return call.result(t.BOOLEAN, "FALSE", nullable=value.nullable)
    both = common_type([operand.type for operand in operands], call.context)
    if both is None and all(rules.same_structure(value.type, o.type) for o in options):
        both = t.as_nullable(value.type)
    if both is None:
        raise different_types(call, operands)
    require_order(call, both)
    value, *options = operands = _operands(operands, both, call.context)
    if any(may_fail(option) and not is_foldable(option) for option in options[1:]):
        return once(value, lambda x: _first_match(call, x, options))
    template = f"$0 IN ({', '.join(places(len(operands))[1:])})"
    if len(options) == 1:  # DuckDB would read a lone scalar subquery as the list itself
        template = "$0 = $1"
    return call.result(t.BOOLEAN, template, *operands)


def _first_match(call: Invocation, value: Expression, options: Sequence[Expression]) -> Expression:
    """IN that computes no option after the one that matches, and none for a NULL."""
    tests = [build.compare("=", value, option) for option in options]
    branches = [(build.is_null(value), literal(None, t.BOOLEAN)), *((x, TRUE) for x in tests)]
    return build.case(branches, build.any_of(tests))


@function("between", parameters=("input", "lower", "upper"))
def _between(call: Invocation) -> Expression:
    value, lower, upper = call.count(3, 3)
    context = call.context

    def within(x: Expression) -> Expression:
        return apply(context, "and", apply(context, ">=", x, lower), apply(context, "<=", x, upper))

    # Two plain comparisons are what pruning and DuckDB's filters understand.
    return within(value) if is_deterministic(value) else once(value, within)


@function("greatest", "least")
def _extreme(call: Invocation) -> Expression:
    arguments = call.count(2, None)
    widening = Widening.of(call.context, promotes_strings=False)
    both = widening.of_all(argument.type for argument in arguments)
    if both is None:
        raise different_types(call, arguments)
    require_order(call, both)
    each = places(len(arguments))
    template = f"{call.name}({', '.join(each)})"
    if both == t.FLOAT:  # among floats, DuckDB would lose the sign of -0.0
        template = f"{call.name}({', '.join(f'{place}::DOUBLE' for place in each)})::FLOAT"
    if isinstance(both, rules.NESTED):
        keyed = (
            f"CASE WHEN {p} IS NOT NULL THEN row({ordering_key(p, both)}, {p}) END" for p in each
        )
        template = f"struct_extract({call.name}({', '.join(keyed)}), 2)"
    values = coerce_all(arguments, both, call.context)
    return call.result(both, template, *values, nullable=all(v.nullable for v in values))


def _operands(
    operands: Sequence[Expression], both: t.DataType, context: Context
) -> tuple[Expression, ...]:
    """Casts to `both`, unless the constants can take the other operand's type exactly.

    A column that is left bare can be pruned by, and filtered inside the scan.
    """
    widened = coerce_all(operands, both, context)
    varying = [operand for operand in operands if not isinstance(operand, Literal)]
    if len(varying) != 1 or not isinstance(both, rules.EXACT_NUMBERS):
        return widened
    narrow = varying[0].type
    if narrow == both or not rules.can_up_cast(narrow, both) or narrow in (t.NULL, t.TIMESTAMP):
        return widened
    narrowed = []
    for operand, wide in zip(operands, widened, strict=True):
        if isinstance(operand, Literal):
            exact = wide.value if isinstance(wide, Literal) else None
            if exact is None or (value := fold(exact, both, narrow, context)) != exact:
                return widened
            operand = Folded(narrow, wide.nullable, value)
        narrowed.append(operand)
    return tuple(narrowed)
