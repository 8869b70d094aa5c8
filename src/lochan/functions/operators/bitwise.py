"""Bitwise operators, with Java's shifts."""

from lochan.core import types as t
from lochan.functions.casts.checks import wrapped
from lochan.functions.casts.coercion import coerce_all, comparison_type
from lochan.functions.invocation import Invocation
from lochan.functions.operators.display import infix, pattern
from lochan.functions.operators.mismatches import wrong_operands
from lochan.functions.registry import function
from lochan.plan.typed import Expression

_SHIFTS = {"shiftleft": "<<", "shiftright": ">>", "shiftrightunsigned": ">>>"}


@function("&", "|", "^", display=infix())
def _bitwise(call: Invocation) -> Expression:
    left, right = call.count(2, 2)
    types = [left.type, right.type]
    both = comparison_type(left, right, call.context)
    if not call.ansi and t.STRING in types:  # it becomes a double, and is then refused
        types, both = [t.DOUBLE if kind == t.STRING else kind for kind in types], None
    if both == t.NULL:
        both = t.INT
    if not isinstance(both, t.IntegralType):
        raise wrong_operands(call, *types)
    template = "xor($0, $1)" if call.name == "^" else f"$0 {call.name} $1"
    return call.result(both, template, *coerce_all((left, right), both, call.context))


@function("~", display=pattern("~{}"))
def _invert(call: Invocation) -> Expression:
    (value,) = call.expect(t.IntegralType)
    return call.result(value.type, "~($0)", value)


@function(*_SHIFTS)
@function(*_SHIFTS.values(), display=infix())
def _shift(call: Invocation) -> Expression:
    value, distance = call.expect((t.INT, t.LONG), t.INT)
    result = t.LONG if value.type == t.LONG else t.INT
    places = f"($1 & {result.bits - 1})"
    unsigned = f"($0::{'HUGEINT' if result == t.LONG else 'BIGINT'} & {(1 << result.bits) - 1})"
    match _SHIFTS.get(call.name, call.name):
        case "<<":
            template = wrapped(f"{unsigned} << {places}", result)
        case ">>>":
            template = wrapped(f"{unsigned} >> {places}", result)
        case _:
            template = f"$0 >> {places}"
    return call.result(result, template, value, distance)
