"""CAST and TRY_CAST."""

from functools import partial

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.functions import zones
from lochan.functions.casts import numbers, rules, variants
from lochan.functions.casts.checks import or_fail
from lochan.functions.casts.conversion import Conversion, Mode
from lochan.functions.casts.folding import Folded, fold
from lochan.functions.casts.from_string import from_string
from lochan.functions.casts.nested import rebuild
from lochan.functions.casts.to_string import Printer
from lochan.functions.context import Context
from lochan.plan.dialect import sql_type
from lochan.plan.typed import Call, Expression, Literal


def cast(
    expression: Expression, data_type: t.DataType, context: Context, is_try: bool = False
) -> Expression:
    source = expression.type
    if source == data_type:
        if isinstance(expression, Literal) and isinstance(source, t.IntegralType):
            return Folded(source, expression.nullable, expression.value)
        return expression
    target = t.without_char_types(data_type)
    ansi = context.settings.ansi
    if not rules.can_cast(source, target, ansi or is_try, is_try):
        message = f"Cannot cast {source.sql} to {target.sql}."
        subclass = "CAST_WITHOUT_SUGGESTION"
        other = target if source == t.DATE else source
        if (ansi or is_try) and t.DATE in (source, target) and isinstance(other, t.NumericType):
            subclass = "CAST_WITH_FUNC_SUGGESTION"
            message += " See unix_date and date_from_unix_date."
        elif not is_try and rules.can_cast(source, target, ansi=False):
            subclass = "CAST_WITH_CONF_SUGGESTION"
            message += " Spark allows it only with spark.sql.ansi.enabled=false."
        raise AnalysisError(f"DATATYPE_MISMATCH.{subclass}", message)
    return convert(expression, target, "try" if is_try else "ansi" if ansi else "legacy", context)


def pretty_string(expression: Expression, context: Context) -> Expression:
    """As `show()` prints it. Never NULL."""
    return Printer(context.settings.time_zone, plain=True, pretty=True).part(expression)


def convert(value: Expression, target: t.DataType, mode: Mode, context: Context) -> Expression:
    """A cast that is known to be allowed."""
    source = value.type
    if source == target:
        return value
    risky = not rules.can_up_cast(source, target) if mode == "try" else False
    nullable = value.nullable or risky or rules.may_give_null(source, target)
    if isinstance(value, Literal):
        if value.value is None:
            return Folded(target, True, None)
        if (folded := fold(value.value, source, target, context)) is not None:
            return Folded(target, nullable, folded)
    if source == t.NULL:
        return Call(
            target,
            True,
            "cast",
            f"CASE WHEN $0 IS NULL THEN NULL::{sql_type(target)} END",
            (value,),
        )
    if target == t.VARIANT:
        return variants.to_variant(value)
    if source == t.VARIANT:
        attempt = partial(convert, mode="try", context=context)
        zone = context.settings.time_zone
        return variants.from_variant(value, target, attempt, zone, raises=mode != "try")
    if target == t.STRING:
        return Printer(context.settings.time_zone, plain=mode != "legacy").text(value)
    if isinstance(target, rules.NESTED):
        return _nested(value, target, nullable, mode, context)
    conversion = _atomic(source, target, mode, context)
    template = conversion.template
    # Casts of intervals have no legacy form: they raise with ANSI off as well.
    intervals = isinstance(source, rules.INTERVALS) or isinstance(target, rules.INTERVALS)
    if conversion.error and (mode == "ansi" or (mode == "legacy" and intervals)):
        template = or_fail(template, conversion.error)
    return Call(target, nullable, "cast", template, (value,), uses=conversion.uses)


def _nested(
    value: Expression, target: t.DataType, nullable: bool, mode: Mode, context: Context
) -> Expression:
    if sql_type(value.type) == sql_type(target) and rules.same_structure(value.type, target):
        if isinstance(value, Literal):
            return replace(value, type=target)
        return Call(target, value.nullable, "cast", "$0", (value,))
    inner = rules.parts(target)
    rebuilt = rebuild(value, target, lambda part, i: convert(part, inner[i][0], mode, context))
    return replace(rebuilt, nullable=nullable)


def _atomic(source: t.DataType, target: t.DataType, mode: Mode, context: Context) -> Conversion:
    if source == t.STRING:
        zone = context.settings.time_zone if target == t.TIMESTAMP else ""
        return from_string(target, mode, zone)
    if isinstance(source, rules.DATETIMES) and isinstance(target, rules.DATETIMES):
        return Conversion(_between_datetimes(source, target, context.settings.time_zone))
    if source == t.DATE:
        return Conversion(f"NULL::{sql_type(target)}")
    match target:
        case t.BooleanType():
            return Conversion("epoch_us($0) <> 0" if source == t.TIMESTAMP else "$0 <> 0")
        case t.BinaryType():
            return Conversion("$0::BIT::BLOB")
        case t.TimestampType():
            return numbers.to_timestamp(source)
        case t.YearMonthIntervalType() | t.DayTimeIntervalType():
            return numbers.to_interval(source, target)
    return numbers.to_number(source, target, mode)


def _between_datetimes(source: t.DataType, target: t.DataType, zone: str) -> str:
    local = zones.to_local_sql("$0", zone) if source == t.TIMESTAMP else "$0::TIMESTAMP"
    if target == t.TIMESTAMP:
        return zones.from_local_sql(local, zone)
    return f"{local}::DATE" if target == t.DATE else local
