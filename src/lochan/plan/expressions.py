"""Expressions as SQL text or a DataFrame gives them: names are not yet resolved."""

from decimal import Decimal
from typing import TYPE_CHECKING, Any
from typing import Literal as OneOf

from msgspec import Struct

from lochan.core.errors import AnalysisError
from lochan.core.types import MAX_PRECISION, DataType, DecimalType, Metadata
from lochan.plan import typed

if TYPE_CHECKING:
    from lochan.plan.relations import Relation

Name = tuple[str, ...]

ROW = "(row)"  # the function in `(a, b)`: a struct, under another column name
NAMED_LIKE = "(like) "  # before `likeany` and its kin, which take their tests and then their text


class Expression(Struct, frozen=True):
    pass


Arguments = tuple[tuple[str | int, Expression], ...]  # the value of each parameter marker


class Literal(Expression, frozen=True):
    """`value` is held as in `typed.Literal`."""

    value: Any
    type: DataType


class DatetimeLiteral(Expression, frozen=True):
    """`DATE '…'` or `TIMESTAMP '…'`, whose value depends on the session's zone."""

    text: str
    type: DataType


class Parameter(Expression, frozen=True):
    """`:name`, or the `?` at this index from zero."""

    key: str | int


class Attribute(Expression, frozen=True):
    """A column, a field inside one, or a lambda's variable. `plan_id` names its DataFrame."""

    parts: Name
    plan_id: int | None = None


class Star(Expression, frozen=True):
    target: Name = ()
    excluded: tuple[Name, ...] = ()
    plan_id: int | None = None


class RegexColumns(Expression, frozen=True):
    pattern: str


class Alias(Expression, frozen=True):
    """Has several names only over a generator."""

    child: Expression
    names: tuple[str, ...]
    metadata: Metadata | None = None


class SortOrder(Expression, frozen=True):
    child: Expression
    ascending: bool = True
    nulls_first: bool = True


class FunctionCall(Expression, frozen=True):
    """A function or an operator, under the lower-case name that Spark Connect sends for it.

    So `a <> b` is `not(=(a, b))`, `a || b` is `concat(a, b)`, `a IN (b, c)` is `in(a, b, c)`,
    `count(*)` has a `Star`, and `CASE WHEN a THEN b ELSE c END` is `when(a, b, c)`.
    """

    name: str
    arguments: tuple[Expression, ...] = ()
    distinct: bool = False
    filter: Expression | None = None
    ignore_nulls: bool | None = None
    within_group: tuple[SortOrder, ...] = ()
    seed: int | None = None  # a last argument that the column's name does not show


class NamedArgument(Expression, frozen=True):
    name: str
    value: Expression


class Cast(Expression, frozen=True):
    child: Expression
    type: DataType
    is_try: bool = False


class ExtractValue(Expression, frozen=True):
    """`child[key]`, or `child.key` with a string literal as the key."""

    child: Expression
    key: Expression


class UpdateField(Expression, frozen=True):
    """`withField`, or `dropFields` when there is no value."""

    child: Expression
    path: Name
    value: Expression | None


class Lambda(Expression, frozen=True):
    parameters: tuple[str, ...]
    body: Expression


class FrameBound(Struct, frozen=True):
    """Unbounded when it is not the current row and has no offset."""

    side: OneOf["preceding", "current", "following"]
    offset: Expression | None = None


class Frame(Struct, frozen=True):
    unit: OneOf["rows", "range"]
    start: FrameBound
    end: FrameBound


class WindowSpec(Struct, frozen=True):
    partition_by: tuple[Expression, ...] = ()
    order_by: tuple[SortOrder, ...] = ()
    frame: Frame | None = None


class Over(Expression, frozen=True):
    """The parser has already replaced a named window by its definition."""

    function: Expression
    window: WindowSpec


class ScalarSubquery(Expression, frozen=True):
    query: "Relation"


class Exists(Expression, frozen=True):
    query: "Relation"


class InSubquery(Expression, frozen=True):
    values: tuple[Expression, ...]
    query: "Relation"


class Resolved(Expression, frozen=True):
    """Lets a rewrite mix what it has already resolved with what it has not."""

    expression: typed.Expression


def call(name: str, *arguments: Expression) -> FunctionCall:
    return FunctionCall(name, arguments)


def decimal_literal(value: Decimal) -> Literal:
    """The digits decide the type. `value` is finite."""
    _, digits, exponent = value.as_tuple()
    assert isinstance(exponent, int)
    scale = max(-exponent, 0)
    precision = max(len(digits) + max(exponent, 0), scale)
    if precision > MAX_PRECISION:
        message = f"Decimal precision {precision} exceeds max precision {MAX_PRECISION}."
        raise AnalysisError("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", message)
    if exponent > 0:
        value = Decimal(int(value))
    return Literal(value or value.copy_abs(), DecimalType(precision, scale))  # zero has no sign
