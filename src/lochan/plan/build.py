"""Small typed expressions for the plans that Lochan writes itself. Nothing here coerces."""

from collections.abc import Iterable

from lochan.core.types import BOOLEAN, LONG, STRING, DataType
from lochan.plan import dialect
from lochan.plan.typed import (
    FALSE,
    TRUE,
    AggregateCall,
    Call,
    Expression,
    SortKey,
    WindowCall,
    literal,
)

# The row's place in the input of a projection, filter or sort. Elsewhere, random and negative.
ROW_POSITION = Call(LONG, False, "position", f"~(random() * {2**53})::BIGINT", deterministic=False)


def native(data_type: DataType, template: str, *arguments: Expression) -> Call:
    """DuckDB's own function, where Spark's meaning is not at stake."""
    return Call(data_type, True, "native", template, arguments)


def compare(operator: str, left: Expression, right: Expression) -> Call:
    """`=`, `<=>`, `<`, `<=`, `>` or `>=`, on two values of one primitive type."""
    if operator == "<=>":
        return Call(BOOLEAN, False, operator, "$0 IS NOT DISTINCT FROM $1", (left, right))
    nullable = left.nullable or right.nullable
    return Call(BOOLEAN, nullable, operator, f"$0 {operator} $1", (left, right))


def between(value: Expression, least: object, greatest: object) -> list[Expression]:
    """Two comparisons, with ends as a `Literal` of the value's type holds them."""
    ends = ((">=", least), ("<=", greatest))
    return [compare(sign, value, literal(end, value.type)) for sign, end in ends]


def all_of(conditions: Iterable[Expression]) -> Expression:
    return _connect("and", tuple(c for c in conditions if c != TRUE), TRUE)


def any_of(conditions: Iterable[Expression]) -> Expression:
    return _connect("or", tuple(c for c in conditions if c != FALSE), FALSE)


def negate(condition: Expression) -> Call:
    return Call(BOOLEAN, condition.nullable, "not", "NOT $0", (condition,))


def is_true(condition: Expression) -> Call:
    return Call(BOOLEAN, False, "istrue", "coalesce($0, FALSE)", (condition,))


def is_null(value: Expression) -> Call:
    return Call(BOOLEAN, False, "isnull", "$0 IS NULL", (value,))


def is_not_null(value: Expression) -> Call:
    return Call(BOOLEAN, False, "isnotnull", "$0 IS NOT NULL", (value,))


def case(branches: Iterable[tuple[Expression, Expression]], otherwise: Expression) -> Expression:
    arguments = (*(part for branch in branches for part in branch), otherwise)
    last = len(arguments) - 1
    if not last:
        return otherwise
    whens = " ".join(f"WHEN ${index} THEN ${index + 1}" for index in range(0, last, 2))
    nullable = otherwise.nullable or any(value.nullable for value in arguments[1::2])
    return Call(otherwise.type, nullable, "when", f"CASE {whens} ELSE ${last} END", arguments)


def fail(data_type: DataType, error_class: str, message: str) -> Call:
    """Raises an `ExecutionError` if a row reaches it."""
    template = f"{dialect.fail(error_class, '$0')}::{dialect.sql_type(data_type)}"
    return Call(data_type, False, "raise_error", template, (literal(message, STRING),))


def count_rows(where: Expression | None = None) -> AggregateCall:
    return AggregateCall(LONG, False, "count", filter=where)


def numbering(
    *order: SortKey, within: Iterable[Expression] = (), function: str = "row_number"
) -> WindowCall:
    return WindowCall(LONG, False, AggregateCall(LONG, False, function), tuple(within), order)


def _connect(name: str, conditions: tuple[Expression, ...], empty: Expression) -> Expression:
    if len(conditions) <= 1:
        return conditions[0] if conditions else empty
    template = f" {name.upper()} ".join(f"${index}" for index in range(len(conditions)))
    return Call(BOOLEAN, any(c.nullable for c in conditions), name, template, conditions)
