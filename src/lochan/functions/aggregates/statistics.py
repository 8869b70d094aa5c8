"""Moments, correlation and linear regression."""

from msgspec.structs import replace

from lochan.core import types as t
from lochan.functions.aggregates.leaves import WHOLE, aggregate, leaf, open_window
from lochan.functions.aggregates.sums import average
from lochan.functions.invocation import Invocation
from lochan.functions.registry import apply
from lochan.plan.build import native
from lochan.plan.typed import Expression, WindowCall

_SHAPES = {"skewness": (3, 0), "kurtosis": (4, 3)}  # the moment, and a normal distribution's

# Templates over DuckDB's aggregates, which all see the pair (y, x), so that DISTINCT works.
_PAIRS = {
    "covar_pop": ("$0", "covar_pop"),
    "covar_samp": ("$0", "covar_samp"),
    "regr_sxx": ("CASE WHEN isfinite($1) THEN $0 ELSE $1 - $1 END", "regr_sxx regr_avgx"),
    "regr_syy": ("CASE WHEN isfinite($1) THEN $0 ELSE $1 - $1 END", "regr_syy regr_avgy"),
    "regr_sxy": ("$0", "regr_sxy"),
    "regr_slope": ("$0 / nullif($1, 0)", "regr_sxy regr_sxx"),
    "regr_intercept": ("$2 - $0 / nullif($1, 0) * $3", "regr_sxy regr_sxx regr_avgy regr_avgx"),
    "regr_r2": (
        "CASE WHEN $1 = 0 THEN NULL WHEN $2 = 0 THEN 1 ELSE pow($0 / sqrt($1 * $2), 2) END",
        "regr_sxy regr_sxx regr_syy",
    ),
}


@aggregate("std", "stddev", "stddev_samp", "variance", "var_samp")
def _sample_spread(call: Invocation) -> Expression:
    name = "stddev_samp" if call.name.startswith("std") else "var_samp"
    return leaf(t.DOUBLE, name, *call.expect(t.DOUBLE))


@aggregate("stddev_pop", "var_pop")
def _population_spread(call: Invocation) -> Expression:
    (value,) = call.expect(t.DOUBLE)
    variance = leaf(t.DOUBLE, "covar_pop", value, value)  # DuckDB's var_pop of one NaN is 0
    return variance if call.name == "var_pop" else call.result(t.DOUBLE, "sqrt($0)", variance)


@aggregate(*_SHAPES)
def _shape(call: Invocation) -> Expression:
    """Two passes over the values: DuckDB's own raw moments cancel when the mean is large."""
    order, normal = _SHAPES[call.name]
    (value,) = call.expect(t.DOUBLE)
    if window := open_window(call):
        return _shape_by_sums(call, native(t.DOUBLE, "$0 - $1", value, _origin(value, window)))
    values = leaf(t.ArrayType(t.DOUBLE), "list", value)
    moment = "list_sum(list_transform($0, lambda v: pow(v - mean, {})))".format
    scaled = f"pow(list_count($0), {order / 2 - 1}) * {moment(order)}"
    ratio = f"{scaled} / pow({moment(2)}, {order / 2}) - {normal}"
    template = f"invoke(lambda mean: {ratio}, list_avg($0))"
    varies = "list_min($0) <> list_max($0) OR NOT isfinite(list_max($0))"
    return call.result(t.DOUBLE, f"CASE WHEN {varies} THEN {template} END", values)


def _origin(value: Expression, window: WindowCall) -> Expression:
    """A value that is in every frame that has any."""
    name = "first" if (window.frame or WHOLE).start == WHOLE.start else "last"
    outermost = replace(leaf(t.DOUBLE, name, value), ignore_nulls=True)
    return replace(window, function=outermost, type=t.DOUBLE, frame=WHOLE)


def _shape_by_sums(call: Invocation, offset: Expression) -> Expression:
    """A list for each long frame would be quadratic. About one of the values, little cancels."""
    order, normal = _SHAPES[call.name]
    powers = (native(t.DOUBLE, " * ".join(["$0"] * (n + 1)), offset) for n in range(order))
    moments = {
        3: "$2 - 3 * $0 * $1 + 2 * pow($0, 3)",
        4: "$3 - 4 * $0 * $2 + 6 * $0 * $0 * $1 - 3 * pow($0, 4)",
    }
    template = f"({moments[order]}) / pow(nullif($1 - $0 * $0, 0), {order / 2}) - {normal}"
    return call.result(t.DOUBLE, template, *(leaf(t.DOUBLE, "avg", power) for power in powers))


@aggregate(*_PAIRS)
def _of_pairs(call: Invocation) -> Expression:
    template, names = _PAIRS[call.name]
    return call.result(t.DOUBLE, template, *_pair_leaves(call, names))


@aggregate("corr")
def _corr(call: Invocation) -> Expression:
    xy, xx, yy, count = _pair_leaves(call, "regr_sxy regr_sxx regr_syy regr_count")
    spread = native(t.DOUBLE, "CASE WHEN $2 > 1 THEN sqrt($0 * $1) END", xx, yy, count)
    return apply(
        call.context, "/", native(t.DOUBLE, "CASE WHEN $1 > 1 THEN $0 END", xy, count), spread
    )


@aggregate("regr_count")
def _regr_count(call: Invocation) -> Expression:
    return call.result(t.LONG, "$0::BIGINT", *_pair_leaves(call, call.name), nullable=False)


@aggregate("regr_avgx", "regr_avgy")
def _regr_avg(call: Invocation) -> Expression:
    y, x = call.expect(t.NumericType, t.NumericType)
    value, other = (x, y) if call.name == "regr_avgx" else (y, x)
    return average(call, native(value.type, "CASE WHEN $1 IS NOT NULL THEN $0 END", value, other))


def _pair_leaves(call: Invocation, names: str) -> list[Expression]:
    pair = call.expect(t.DOUBLE, t.DOUBLE)
    return [leaf(t.DOUBLE, name, *pair) for name in names.split()]
