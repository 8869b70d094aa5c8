"""Functions of an array and a lambda."""

from collections.abc import Sequence

from msgspec.structs import replace

from lochan.core import types as t
from lochan.functions.casts.cast import convert
from lochan.functions.casts.rules import parts, same_structure
from lochan.functions.invocation import Invocation
from lochan.functions.operators.logic import may_fail
from lochan.functions.registry import PendingLambda, function, shown
from lochan.functions.scalars.arrays import sorted_array
from lochan.functions.templates import let, require, strict
from lochan.plan.dialect import fail, sql_type
from lochan.plan.typed import Expression, Lambda, new_column, substitute

Variable = tuple[t.DataType, bool]

_X = "namedlambdavariable()"
_IDENTITY = f"lambdafunction({_X}, {_X})"
_ASCENDING = (
    f"lambdafunction((IF((({_X} IS NULL) AND ({_X} IS NULL)), 0, (IF(({_X} IS NULL), 1,"
    f" (IF(({_X} IS NULL), -1, (IF(({_X} < {_X}), -1, (IF(({_X} > {_X}), 1, 0)))))))))),"
    f" {_X}, {_X})"
)


def bind(call: Invocation, index: int, variables: Sequence[Variable]) -> Lambda:
    """Any other expression counts as a lambda that ignores its variables."""
    given = call.arguments[index]
    if isinstance(given, PendingLambda):
        return given.bind(variables)
    unused = tuple(new_column("", *variable) for variable in variables)
    return Lambda(given.type, given.nullable, unused, given)


def as_predicate(call: Invocation, each: Lambda) -> Lambda:
    if each.type not in (t.BOOLEAN, t.NULL):
        raise call.mismatch("UNEXPECTED_INPUT_TYPE", "the lambda must give a BOOLEAN")
    return _giving(call, each, t.BOOLEAN)


def _giving(call: Invocation, each: Lambda, result: t.DataType) -> Lambda:
    return replace(each, type=result, body=convert(each.body, result, "ansi", call.context))


def _array(call: Invocation, index: int = 0) -> tuple[Expression, Variable]:
    require(call, index, t.ArrayType)
    return call.arguments[index], parts(call.arguments[index].type)[0]


def _array_and_lambda(call: Invocation) -> tuple[Expression, Lambda]:
    """The lambda takes an element, and may take its index too."""
    _, given = call.count(2, 2)
    array, element = _array(call)
    indexed = isinstance(given, PendingLambda) and given.arity == 2
    each = bind(call, 1, [element, (t.INT, False)] if indexed else [element])
    # DuckDB counts from 1.
    indexes = {p.id: call.result(t.INT, "($0 - 1)::INTEGER", p) for p in each.parameters[1:]}
    return array, replace(each, body=substitute(each.body, indexes))


@function("transform")
def _transform(call: Invocation) -> Expression:
    array, each = _array_and_lambda(call)
    result = t.ArrayType(each.type, each.nullable)
    return call.result(result, "list_transform($0, $1)", array, each, nullable=array.nullable)


@function("filter")
def _filter(call: Invocation) -> Expression:
    array, each = _array_and_lambda(call)
    each = as_predicate(call, each)
    return call.result(array.type, "list_filter($0, $1)", array, each, nullable=array.nullable)


@function("exists", "forall")
def _quantify(call: Invocation) -> Expression:
    call.count(2, 2)
    array, element = _array(call)
    each = as_predicate(call, bind(call, 1, [element]))
    decisive, joined = ("TRUE", "OR") if call.name == "exists" else ("FALSE", "AND")
    if may_fail(each):  # Spark looks no further than the element that decides
        step = f"CASE WHEN so_far = {decisive} THEN so_far ELSE so_far {joined} invoke($1, e) END"
        template = f"list_reduce($0, lambda so_far, e: {step}, NOT {decisive})"
    else:
        body = (
            f"CASE WHEN list_contains(tests, {decisive}) THEN {decisive}"
            f" WHEN list_count(tests) = len(tests) THEN NOT {decisive} END"
        )
        template = let(body, tests="list_transform($0, $1)")
    return call.result(t.BOOLEAN, template, array, each)


@function("aggregate", "reduce", display=shown(None, None, None, _IDENTITY))
def _aggregate(call: Invocation) -> Expression:
    _, zero, _, *finishing = call.count(3, 4)
    array, element = _array(call)
    state = t.as_nullable(zero.type)
    merge = bind(call, 2, [(state, True), element])
    if not same_structure(state, merge.type):
        reason = f"the lambda gives {merge.type.sql}, and the initial value is {state.sql}"
        raise call.mismatch("UNEXPECTED_INPUT_TYPE", reason)
    merge = _giving(call, merge, state)
    reduced = call.result(state, "list_reduce($0, $1, $2)", array, merge, zero, nullable=True)
    if not finishing:
        return reduced
    finish = bind(call, 3, [(state, True)])
    template = strict(f"invoke($3, {reduced.template})", array)
    nullable = array.nullable or finish.nullable
    return call.result(finish.type, template, array, merge, zero, finish, nullable=nullable)


@function("zip_with")
def _zip_with(call: Invocation) -> Expression:
    call.count(3, 3)
    (left, (first, _)), (right, (second, _)) = _array(call), _array(call, 1)
    each = bind(call, 2, [(first, True), (second, True)])
    template = "list_transform(list_zip($0, $1), lambda e: invoke($2, e[1], e[2]))"
    result, nullable = t.ArrayType(each.type, each.nullable), left.nullable or right.nullable
    return call.result(result, strict(template, left, right), left, right, each, nullable=nullable)


@function("array_sort", display=shown(None, _ASCENDING))
def _array_sort(call: Invocation) -> Expression:
    _, *comparing = call.count(1, 2)
    array, element = _array(call)
    if not comparing:
        return sorted_array(call, array, "'ASC', 'NULLS LAST'")
    compare = bind(call, 1, [element, element])
    if compare.type != t.INT:
        raise call.mismatch("UNEXPECTED_RETURN_TYPE", "the comparator must give an INT")
    template = f"{let(_sorting_network(), a='$0')}::{sql_type(array.type)}"
    return call.result(array.type, template, array, compare, nullable=array.nullable)


def _sorting_network() -> str:
    """A stable bitonic sort of the array `a` by the lambda `$1`. It moves indexes.

    In each round, every place meets the one whose number differs from its own by a mask.
    """
    masks = (
        "flatten(list_transform(range(1, ceil(log2(greatest(len(a), 1)))::BIGINT + 1), lambda k:"
        " list_concat([(1 << k) - 1], list_transform(range(k - 2, -1, -1), lambda j: 1 << j))))"
    )
    null = fail("COMPARATOR_RETURNS_NULL", "'The comparator of array_sort gave NULL.'")
    # As in Java, the question is whether the later element goes before the earlier one.
    overtakes = f"coalesce(invoke($1, a[greatest(mine, other)], a[least(mine, other)]), {null}) < 0"
    exchange = (
        "CASE WHEN other IS NULL THEN mine"
        f" WHEN (({overtakes}) = (mine > other)) = (i - 1 < xor(i - 1, mask)) THEN mine"
        " ELSE other END"
    )
    each = let(exchange, other="held[xor(i - 1, mask) + 1]")
    rounds = f"lambda held, mask: list_transform(held, lambda mine, i: {each})"
    return f"list_select(a, list_reduce({masks}, {rounds}, range(1, len(a) + 1)))"
