"""Percentiles. All are exact, so the approximate ones are within any accuracy asked for."""

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import Unsupported
from lochan.functions.aggregates.leaves import (
    INTERVALS,
    NUMBER_OR_INTERVAL,
    aggregate,
    count_of,
    leaf,
    only_key,
)
from lochan.functions.casts.cast import cast
from lochan.functions.invocation import Invocation
from lochan.functions.registry import shown
from lochan.functions.templates import strict
from lochan.plan.build import native
from lochan.plan.dialect import fail, sql_type
from lochan.plan.typed import Expression, Literal, literal

_FRACTIONS = t.ArrayType(t.DOUBLE, contains_null=False)
_NUDGE = 1e-13
_WEIGHTED = t.StructType((t.StructField("v", t.DOUBLE), t.StructField("n", t.LONG)))


@aggregate("median")
def _median(call: Invocation) -> Expression:
    (value,) = call.expect(NUMBER_OR_INTERVAL)
    return _quantiles(call, "quantile_cont", value, literal(0.5, t.DOUBLE))


@aggregate("percentile", display=shown(None, None, "1"))
def _percentile(call: Invocation) -> Expression:
    _, _, *frequency = call.count(2, 3)
    value, fractions = call.coerce(0, NUMBER_OR_INTERVAL), _fractions(call, 1)
    if frequency and not (isinstance(frequency[0], Literal) and frequency[0].value == 1):
        weights = call.coerce(2, t.IntegralType)
        found = _weighted(call, _as_double(call, value), fractions, weights)
        return _restored(call, found, value, fractions)
    return _quantiles(call, "quantile_cont", value, fractions)


def _weighted(
    call: Invocation, value: Expression, fractions: Literal, frequency: Expression
) -> Expression:
    """Each value counts `frequency` times, without being repeated in memory."""
    error = fail("NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", "'A frequency is ', $1, '.'")
    pair = native(_WEIGHTED, "struct_pack(v := $0, n := $1::BIGINT)", value, frequency)
    counts = f"CASE WHEN $0 IS NOT NULL AND $1 < 0 THEN {error} ELSE $0 IS NOT NULL AND $1 > 0 END"
    pairs = replace(
        leaf(t.ArrayType(_WEIGHTED), "list", pair),
        filter=native(t.BOOLEAN, counts, value, frequency),
    )
    low, high = (
        f"list_reduce(list_sort($0), lambda a, b: CASE WHEN a.n > {side}(place) THEN a"
        " ELSE struct_pack(v := b.v, n := a.n + b.n) END).v"
        for side in ("floor", "ceil")
    )
    blend = "(ceil(place) - place) * low + place % 1 * high"
    between = f"CASE WHEN low = high THEN low ELSE {blend} END"
    place = "fraction * (list_sum(list_transform($0, lambda a: a.n)) - 1)"
    one = f"invoke(lambda place: invoke(lambda low, high: {between}, {low}, {high}), {place})"
    if fractions.type == t.DOUBLE:
        return call.result(t.DOUBLE, f"invoke(lambda fraction: {one}, $1)", pairs, fractions)
    template = strict(f"list_transform($1, lambda fraction: {one})", pairs)
    return call.result(_FRACTIONS, template, pairs, fractions)


@aggregate("percentile_cont", "percentile_disc", within_group=True)
def _inverse_distribution(call: Invocation) -> Expression:
    call.count(1, 1)
    key, fractions = only_key(call), _fractions(call, 0)
    (value,) = replace(call, arguments=(key.expression,)).expect(NUMBER_OR_INTERVAL)
    name = call.name.replace("percentile", "quantile")
    return _quantiles(call, name, value, fractions, descending=not key.ascending)


@aggregate("percentile_approx", "approx_percentile", display=shown(None, None, "10000"))
def _approximate(call: Invocation) -> Expression:
    _, _, *accuracy = call.count(2, 3)
    value = call.coerce(0, (t.NumericType, t.DATE, t.TIMESTAMP, t.TIMESTAMP_NTZ, *INTERVALS))
    if accuracy and not 0 < (call.constant(call.coerce(2, t.IntegralType)) or 0) < 2**31:
        raise call.mismatch("VALUE_OUT_OF_RANGE", "the accuracy must be a positive INT")
    fractions = _fractions(call, 1)
    each = (fractions.value,) if fractions.type == t.DOUBLE else fractions.value
    # Spark takes rank ceil(fraction * count) in doubles, where 0.07 * 100 is above 7. DuckDB
    # rounds otherwise, so it is asked for the values on both sides of that edge.
    sides = [min(max(f + step, 0), 1) for f in each for step in (-_NUDGE, _NUDGE)]
    found = leaf(t.ArrayType(value.type), "quantile_disc", value, literal(tuple(sides), _FRACTIONS))
    picks = [
        f"$0[{2 * i + 1} + (ceil('{f}'::DOUBLE * $1) > ceil('{low}'::DOUBLE * $1))::INTEGER]"
        for i, (f, low) in enumerate(zip(each, sides[::2], strict=True))
    ]
    template = picks[0] if fractions.type == t.DOUBLE else strict(f"[{', '.join(picks)}]", found)
    return call.result(_one_or_many(value.type, fractions), template, found, count_of(value))


def _fractions(call: Invocation, index: int) -> Literal:
    many = isinstance(call.arguments[index].type, t.ArrayType)
    given = call.constant(call.coerce(index, t.ArrayType(t.DOUBLE) if many else t.DOUBLE))
    each = given if many and given is not None else (given,)
    if None in each:
        raise call.mismatch("UNEXPECTED_NULL", "the percentage must not be NULL")
    if not all(0 <= fraction <= 1 for fraction in each):
        raise call.mismatch("VALUE_OUT_OF_RANGE", "the percentage must be from 0 to 1")
    if not each:
        raise Unsupported(f"`{call.name}` with an empty array of percentages")
    return literal(given, _FRACTIONS if many else t.DOUBLE)


def _one_or_many(element: t.DataType, fractions: Literal) -> t.DataType:
    return element if fractions.type == t.DOUBLE else t.ArrayType(element, contains_null=False)


def _quantiles(
    call: Invocation, name: str, value: Expression, fractions: Literal, descending: bool = False
) -> Expression:
    numbers = _as_double(call, value)
    numbers = native(t.DOUBLE, "-$0", numbers) if descending else numbers
    found = leaf(_one_or_many(t.DOUBLE, fractions), name, numbers, fractions)
    return _restored(call, found, value, fractions, "0 - {}" if descending else "{}")


def _as_double(call: Invocation, value: Expression) -> Expression:
    if isinstance(value.type, t.NumericType):
        return cast(value, t.DOUBLE, call.context)
    return native(t.DOUBLE, "$0::DOUBLE", value)


def _restored(
    call: Invocation, found: Expression, value: Expression, fractions: Literal, each: str = "{}"
) -> Expression:
    """Spark computes in doubles, and cuts the result back if the values were intervals."""
    element = t.DOUBLE if isinstance(value.type, t.NumericType) else type(value.type)()
    if element != t.DOUBLE:
        each = f"trunc({each})::{sql_type(element)}"
    if fractions.type != t.DOUBLE:
        each = f"list_transform({{}}, lambda v: {each.format('v')})"
    return call.result(_one_or_many(element, fractions), each.format("$0"), found)
