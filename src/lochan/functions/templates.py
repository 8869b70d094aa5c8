"""Pieces of templates that several families need."""

import random
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported
from lochan.functions.casts.cast import cast
from lochan.functions.casts.checks import or_fail, wrapped
from lochan.functions.casts.coercion import common_type
from lochan.functions.invocation import Invocation
from lochan.functions.operators.mismatches import different_types
from lochan.functions.operators.ordering import is_orderable, ordering_key
from lochan.plan.build import ROW_POSITION, native
from lochan.plan.dialect import fail, sql_type, string
from lochan.plan.typed import Call, Expression, Literal, is_foldable, literal


def strict(template: str, *arguments: Expression) -> str:
    """The template, but NULL if any argument is. DuckDB's `greatest` and `concat` skip NULLs."""
    tests = [f"${index} IS NULL" for index, argument in enumerate(arguments) if argument.nullable]
    return f"CASE WHEN {' OR '.join(tests)} THEN NULL ELSE {template} END" if tests else template


def let(body: str, **values: str) -> str:
    """SQL in which names stand for values. Each is computed once, outside the lambdas of `body`."""
    return f"invoke(lambda {', '.join(values)}: {body}, {', '.join(values.values())})"


def require(call: Invocation, index: int, *kinds: type[t.DataType]) -> None:
    """For an argument that Spark does not cast."""
    given = call.arguments[index].type
    if not isinstance(given, kinds):
        raise call.mismatch("UNEXPECTED_INPUT_TYPE", f"argument {index + 1} cannot be {given.sql}")


def _seed(call: Invocation, index: int) -> int:
    if not is_foldable(call.arguments[index]):
        raise AnalysisError("SEED_EXPRESSION_IS_UNFOLDABLE", "The seed must be a constant.")
    require(call, index, t.IntegerType, t.LongType, t.NullType)
    return call.constant(call.arguments[index]) or 0


def row_position(call: Invocation) -> Expression:
    """From 1. A row that has none, as in a lambda, is refused."""
    refusal = Unsupported(f"`{call.name}` here", "Select it as a column first.")
    error = fail(refusal.error_class, string(refusal.message))
    return call.result(t.LONG, f"CASE WHEN $0 > 0 THEN $0 ELSE {error} END", ROW_POSITION)


def seed_and_position(call: Invocation, index: int) -> tuple[Expression, Expression]:
    """What a draw follows from. The seed is argument `index`, if there is one."""
    seed = _seed(call, index) if call.arguments[index:] else random.getrandbits(63)
    # For a call with no seed, PySpark sends 63 random bits. Nobody expects those to repeat.
    is_chosen = abs(seed) < 2**32
    return literal(seed, t.LONG), row_position(call) if is_chosen else ROW_POSITION


def known(call: Invocation, argument: Expression) -> Any:
    """Its value if it is constant, else None."""
    return call.constant(argument) if is_foldable(argument) else None


def shortcut(exact: Call, condition: str, quick: str) -> Call:
    """`exact`, but by the template `quick` for the rows that meet `condition`."""
    return replace(exact, template=f"CASE WHEN {condition} THEN {quick} ELSE {exact.template} END")


def is_at_least(argument: Expression, least: int) -> bool:
    """Whether it is a literal that large, so that a simpler template will do."""
    return isinstance(argument, Literal) and argument.value is not None and argument.value >= least


def narrow(call: Invocation, wide: Expression, result: t.DataType) -> Expression:
    """A wider integer as `result`. Overflow gives NULL for `try_`, else an error, else wraps."""
    name = sql_type(result)
    if call.name.startswith("try_"):
        template = f"TRY_CAST($0 AS {name})"
    elif isinstance(result, t.IntegralType) and not call.ansi:
        template = wrapped("$0::HUGEINT", result)
    else:
        is_number = isinstance(result, t.IntegralType)
        error = fail(
            "ARITHMETIC_OVERFLOW" if is_number else "INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION",
            string(f"The result of `{call.name}` does not fit in {result.sql}."),
        )
        template = or_fail(f"TRY_CAST($0 AS {name})", error)
    return call.result(result, template, wide, nullable=True)


def require_order(call: Invocation, data_type: t.DataType) -> None:
    if not is_orderable(data_type):
        raise call.mismatch("INVALID_ORDERING_TYPE", f"{data_type.sql} has no order")


def order_key(call: Invocation, value: Expression) -> Expression:
    """A value that DuckDB sorts as Spark sorts this one. It is fit only for sorting."""
    require_order(call, value.type)
    template = ordering_key("$0", value.type)
    return value if template == "$0" else native(value.type, template, value)


def unify(
    call: Invocation, values: Sequence[Expression], mismatch: str = "DATA_DIFF_TYPES"
) -> tuple[t.DataType, list[Expression]]:
    """The values' common type, and the values cast to it."""
    common = common_type([value.type for value in values], call.context) if values else t.NULL
    if common is None:
        raise different_types(call, values, mismatch)
    return common, [cast(value, common, call.context) for value in values]


def places(count: int) -> list[str]:
    return [f"${index}" for index in range(count)]


def listed(count: int) -> str:
    """`$0, $1` and so on."""
    return ", ".join(places(count))


def alternating(call: Invocation) -> tuple[tuple[Expression, ...], tuple[Expression, ...]]:
    """The first and the second of each pair of arguments."""
    if len(call.arguments) % 2:
        message = f"`{call.name}` takes an even number of arguments, not {len(call.arguments)}."
        raise AnalysisError("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", message)
    return call.arguments[::2], call.arguments[1::2]
