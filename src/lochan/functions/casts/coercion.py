"""Implicit casts: Spark's `AnsiTypeCoercion`, or its `TypeCoercion` when ANSI is off."""

from collections.abc import Iterable, Sequence
from functools import reduce

from msgspec import Struct

from lochan.core import types as t
from lochan.functions.casts import rules
from lochan.functions.casts.cast import cast, convert
from lochan.functions.casts.folding import Folded
from lochan.functions.casts.rules import DATETIMES, FLOATING, INTERVALS, PRECEDENCE
from lochan.functions.context import Context
from lochan.functions.decimals import for_type, whole_digits
from lochan.plan.typed import Expression, Literal

Choice = t.DataType | type[t.DataType]

# What NULL or a string becomes, where any type of a class would do.
_DEFAULTS: dict[type[t.DataType], t.DataType] = {
    t.DataType: t.NULL,
    t.NumericType: t.DOUBLE,
    t.IntegralType: t.INT,
    t.DecimalType: t.DecimalType(38, 18),
    t.ArrayType: t.ArrayType(t.NULL),
    t.MapType: t.MapType(t.NULL, t.NULL),
}


def implicit_cast(
    expression: Expression, choices: Sequence[Choice], context: Context
) -> Expression | None:
    """The expression as it is if a choice accepts it, or else cast to the first that can."""
    source = expression.type
    for choice in choices:
        if isinstance(choice, type):
            if isinstance(source, choice):
                return expression
        elif source == choice or t.as_nullable(source) == t.as_nullable(choice):
            return expression
    ansi = context.settings.ansi
    for choice in choices:
        if (target := _implicit_type(source, choice, ansi)) is not None:
            return cast(expression, target, context)
    return None


def common_type(types: Iterable[t.DataType], context: Context) -> t.DataType | None:
    """The type that UNION, VALUES, CASE, `coalesce` and `array` bring their inputs to."""
    distinct = list(dict.fromkeys(types))
    if len(distinct) == 1:
        return distinct[0]
    widening = Widening.of(context, promotes_strings=True)
    if not widening.ansi:  # a string takes in types that have nothing else in common
        distinct.sort(key=lambda data_type: not _is_strings(data_type))
    return widening.of_all(distinct)


def comparison_type(left: Expression, right: Expression, context: Context) -> t.DataType | None:
    a, b = operand_types(left, right)
    if a == b:
        return a
    widening = Widening.of(context, promotes_strings=False)
    if t.STRING in (a, b) and t.NULL not in (a, b):
        other = b if a == t.STRING else a
        if widening.ansi:
            return _with_string(other)
        if isinstance(other, t.DecimalType) and other.scale:
            return t.DOUBLE
        return other if rules.is_atomic(other) and not isinstance(other, INTERVALS) else None
    if isinstance(a, rules.NESTED):
        widening = Widening(widening.ansi, widening.case_sensitive, False, widens_decimals=False)
        return widening.of_two(a, b) or (t.as_nullable(a) if rules.same_structure(a, b) else None)
    return widening.of_two(a, b)


def operand_types(left: Expression, right: Expression) -> tuple[t.DataType, t.DataType]:
    """Beside a decimal, an integer literal counts as a decimal of just its own digits."""

    def beside(operand: Expression, other: t.DataType) -> t.DataType:
        written = isinstance(operand, Literal) and not isinstance(operand, Folded)
        if (
            written
            and isinstance(other, t.DecimalType)
            and operand.type in (t.SHORT, t.INT, t.LONG)
        ):
            assert isinstance(operand, Literal)
            if operand.value is not None:
                return t.DecimalType(len(str(abs(operand.value))), 0)
        return operand.type

    return beside(left, right.type), beside(right, left.type)


def coerce_all(
    expressions: Iterable[Expression], target: t.DataType, context: Context
) -> tuple[Expression, ...]:
    """Casts to a type that these rules found, without checking again that it is allowed."""
    ansi = context.settings.ansi
    return tuple(convert(e, target, "ansi" if ansi else "legacy", context) for e in expressions)


class Widening(Struct, frozen=True):
    ansi: bool
    case_sensitive: bool
    promotes_strings: bool
    widens_decimals: bool = True

    @classmethod
    def of(cls, context: Context, promotes_strings: bool) -> "Widening":
        return cls(context.settings.ansi, context.settings.case_sensitive, promotes_strings)

    def of_all(self, types: Iterable[t.DataType]) -> t.DataType | None:
        start: t.DataType | None = t.NULL
        return reduce(lambda found, other: found and self.of_two(found, other), types, start)

    def of_two(self, a: t.DataType, b: t.DataType) -> t.DataType | None:
        if b in (a, t.NULL):
            return a
        if a == t.NULL:
            return b
        if isinstance(a, t.NumericType) and isinstance(b, t.NumericType):
            return self._numbers(a, b)
        if isinstance(a, DATETIMES) and isinstance(b, DATETIMES):
            return t.TIMESTAMP if t.TIMESTAMP in (a, b) else t.TIMESTAMP_NTZ
        if isinstance(a, INTERVALS) and isinstance(b, INTERVALS) and type(a) is type(b):
            return type(a)(min(a.start, b.start), max(a.end, b.end))
        if self.promotes_strings and t.STRING in (a, b):
            other = b if a == t.STRING else a
            if self.ansi:
                return _with_string(other)
            promotes = rules.is_atomic(other) and other not in (t.BOOLEAN, t.BINARY)
            return t.STRING if promotes else None
        return self._nested(a, b) if rules.same_shape(a, b) else None

    def _numbers(self, a: t.DataType, b: t.DataType) -> t.DataType | None:
        if a in PRECEDENCE and b in PRECEDENCE:
            wider = max(a, b, key=PRECEDENCE.index)
            return t.DOUBLE if self.ansi and wider == t.FLOAT else wider
        if isinstance(a, FLOATING) or isinstance(b, FLOATING):
            return t.DOUBLE if self.widens_decimals else None
        whole = max(whole_digits(a), whole_digits(b))
        scale = min(max(for_type(a).scale, for_type(b).scale), t.MAX_PRECISION - whole)
        wider = t.DecimalType(whole + scale, scale)
        is_tight = wider in (a, b) and type(a) is not type(b)
        return wider if self.widens_decimals or is_tight else None

    def _nested(self, a: t.DataType, b: t.DataType) -> t.DataType | None:
        if isinstance(a, t.StructType) and isinstance(b, t.StructType):
            fold = str if self.case_sensitive else str.lower
            if list(map(fold, a.names)) != list(map(fold, b.names)):
                return None
        inner = []
        for (x, x_null), (y, y_null) in zip(rules.parts(a), rules.parts(b), strict=True):
            if (both := self.of_two(x, y)) is None:
                return None
            adds_null = rules.may_give_null(x, both) or rules.may_give_null(y, both)
            inner.append((both, x_null or y_null or adds_null))
        if isinstance(a, t.MapType) and inner[0][1]:
            return None
        return rules.with_parts(a, inner)


def _with_string(other: t.DataType) -> t.DataType | None:
    """Under ANSI, the string is the one that gives way."""
    if isinstance(other, t.NumericType):
        return t.LONG if isinstance(other, t.IntegralType) else t.DOUBLE
    return other if rules.is_atomic(other) and not isinstance(other, INTERVALS) else None


def _is_strings(data_type: t.DataType) -> bool:
    if isinstance(data_type, t.ArrayType):
        return _is_strings(data_type.element)
    return data_type == t.STRING


def _implicit_type(source: t.DataType, choice: Choice, ansi: bool) -> t.DataType | None:
    if not isinstance(choice, type):
        return choice if _converts(source, choice, ansi) else None
    if choice is t.DecimalType and isinstance(source, t.NumericType):
        return for_type(source)
    if choice is t.IntegralType:
        return t.INT if source == t.NULL else None
    if choice not in _DEFAULTS:
        return _implicit_type(source, choice(), ansi) if choice is not t.StructType else None
    is_number = source == t.STRING and issubclass(choice, t.NumericType)
    return _DEFAULTS[choice] if is_number or source == t.NULL else None


def _converts(source: t.DataType, target: t.DataType, ansi: bool) -> bool:
    if source in (target, t.NULL):
        return True
    if source == t.STRING:
        if ansi:
            return rules.is_atomic(target)
        return isinstance(target, t.NumericType | DATETIMES | t.BinaryType)
    if target == t.STRING:
        return rules.is_atomic(source)
    if not ansi and isinstance(source, t.ArrayType | t.MapType):
        pairs = zip(rules.parts(source), rules.parts(target), strict=False)
        inner = all(_converts(a, b, ansi) for (a, _), (b, _) in pairs)
        return inner and rules.can_cast(source, target, ansi)
    return rules.can_store(source, target)
