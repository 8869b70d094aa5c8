"""`sum` and `avg`, with Spark's result types, rounding and overflow."""

from decimal import Decimal

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.settings import Settings
from lochan.functions.aggregates.leaves import NUMBER_OR_INTERVAL, aggregate, count_of, leaf
from lochan.functions.casts.cast import cast
from lochan.functions.decimals import bounded, divide, rounded_quotient
from lochan.functions.invocation import Invocation
from lochan.functions.templates import narrow
from lochan.plan.build import native
from lochan.plan.dialect import constant, sql_type
from lochan.plan.typed import Expression

_SUM_DIGITS = 10  # Spark's sum of decimals has room for ten billion rows
_DOUBLE_DIGITS = 15


@aggregate("sum", "try_sum")
def _sum(call: Invocation) -> Expression:
    value = _summand(call)
    match value.type:
        case t.DecimalType():
            return _decimal_sum(call, value, value.type)
        case t.DoubleType():
            return leaf(t.DOUBLE, "sum", value)
    result = t.LONG if isinstance(value.type, t.IntegralType) else value.type
    return narrow(call, leaf(result, "sum", value), result)


@aggregate("avg", "mean", "try_avg")
def _avg(call: Invocation) -> Expression:
    return average(call, _summand(call))


def average(call: Invocation, value: Expression) -> Expression:
    count = count_of(value)
    match value.type:
        case t.DecimalType(precision, scale):
            result = bounded(precision + 4, scale + 4)
            total = _decimal_sum(call, value, value.type)
            if result.precision <= _DOUBLE_DIGITS:
                # Spark's optimiser averages these as doubles, which shows in how ties round.
                template = f"($0::DECIMAL(38,{scale}) * {10**scale})::DOUBLE / $1 / {10**scale}"
                return cast(native(t.DOUBLE, template, total, count), result, call.context)
            divisor = native(t.DecimalType(20, 0), "nullif($0, 0)::DECIMAL(20,0)", count)
            context = call.context
            if call.name == "try_avg":
                lenient = Settings({**context.settings, "spark.sql.ansi.enabled": False})
                context = replace(context, settings=lenient)
            return divide(total, divisor, result, context)
        case t.YearMonthIntervalType() | t.DayTimeIntervalType():
            interval = type(value.type)()
            total = narrow(call, leaf(interval, "sum", value), interval)
            half_up = rounded_quotient("$0::HUGEINT", "nullif($1, 0)")
            return call.result(interval, f"({half_up})::{sql_type(interval)}", total, count)
    return leaf(t.DOUBLE, "avg", value)


def _summand(call: Invocation) -> Expression:
    (value,) = call.expect(NUMBER_OR_INTERVAL)
    return cast(value, t.DOUBLE, call.context) if value.type == t.FLOAT else value


def _decimal_sum(call: Invocation, value: Expression, source: t.DecimalType) -> Expression:
    result = bounded(source.precision + _SUM_DIGITS, source.scale)
    total = leaf(result, "sum", value)
    fits = source.precision + _SUM_DIGITS <= t.MAX_PRECISION
    if fits or (call.ansi and not call.name.startswith("try_")):
        return call.result(result, f"$0::{sql_type(result)}", total)
    # Overflow must give NULL, and DuckDB's sum raises. So the rare values that are large
    # enough to cause it are set aside, and added where the error can be caught.
    limit = constant(Decimal(1).scaleb(t.MAX_PRECISION - _SUM_DIGITS - source.scale), source)
    small = replace(total, filter=native(t.BOOLEAN, f"abs($0) < {limit}", value))
    large = replace(
        leaf(t.ArrayType(source), "list", value),
        filter=native(t.BOOLEAN, f"abs($0) >= {limit}", value),
    )
    template = "CASE WHEN $1 IS NULL THEN $0 ELSE TRY(list_sum(list_append($1, $0))) END"
    return call.result(result, template, small, large)
