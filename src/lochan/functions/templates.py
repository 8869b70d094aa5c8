"""Pieces of templates that several families need."""

from collections.abc import Callable, Sequence
from typing import Any

import pyarrow as pa

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow
from lochan.core.errors import AnalysisError
from lochan.functions.casts.cast import cast
from lochan.functions.casts.coercion import common_type
from lochan.functions.invocation import Invocation
from lochan.plan.dialect import fail, sql_type, string
from lochan.plan.typed import ArrowFunction, Expression, Literal

_INTEGER_BITS = {"TINYINT": 8, "SMALLINT": 16, "INTEGER": 32, "BIGINT": 64}


def strict(template: str, *arguments: Expression) -> str:
    """The template, but NULL if any argument is. DuckDB's `greatest` and `concat` skip NULLs."""
    tests = [f"${index} IS NULL" for index, argument in enumerate(arguments) if argument.nullable]
    return f"CASE WHEN {' OR '.join(tests)} THEN NULL ELSE {template} END" if tests else template


def is_at_least(argument: Expression, least: int) -> bool:
    """Whether it is a literal that large, so that a simpler template will do."""
    return isinstance(argument, Literal) and argument.value is not None and argument.value >= least


def narrow(call: Invocation, wide: Expression, result: t.DataType) -> Expression:
    """A wider integer as `result`. Overflow gives NULL for `try_`, else an error, else wraps."""
    name = sql_type(result)
    half = 2 ** (_INTEGER_BITS[name] - 1)
    is_integral = isinstance(result, t.IntegralType)
    if call.name.startswith("try_"):
        template = f"TRY_CAST($0 AS {name})"
    elif call.ansi or not is_integral:
        error_class = "ARITHMETIC" if is_integral else "INTERVAL_ARITHMETIC"
        error = fail(
            f"{error_class}_OVERFLOW{'' if is_integral else '.WITHOUT_SUGGESTION'}",
            string(f"The result of `{call.name}` does not fit in {result.sql}."),
        )
        template = f"CASE WHEN $0 < {-half} OR $0 >= {half} THEN {error} ELSE $0::{name} END"
    else:
        template = f"((($0::HUGEINT + {half}) & {2 * half - 1}) - {half})::{name}"
    return call.result(result, template, wide, nullable=True)


def order_key(call: Invocation, value: Expression) -> Expression:
    """A value that DuckDB sorts as Spark sorts this one. It is fit only for sorting."""
    if any(
        isinstance(nested, t.MapType | t.VariantType | t.CalendarIntervalType)
        for nested in t.nested_types(value.type)
    ):
        raise call.mismatch("INVALID_ORDERING_TYPE", f"{value.type.sql} has no order")
    return value


def per_value(
    name: str, compute: Callable[..., Any], parameters: tuple[t.DataType, ...], result: t.DataType
) -> ArrowFunction:
    """Python for each row, NULL if an argument is. Slow: only for the rare values that need it."""

    def over_arrays(*arrays: Any) -> Any:
        rows = zip(*(array.to_pylist() for array in arrays), strict=True)
        return pa.array([None if None in row else compute(*row) for row in rows], to_arrow(result))

    return ArrowFunction(f"spark_{name}", over_arrays, parameters, result)


def unify(
    call: Invocation, values: Sequence[Expression], mismatch: str = "DATA_DIFF_TYPES"
) -> tuple[t.DataType, list[Expression]]:
    """The values' common type, and the values cast to it."""
    common = common_type([value.type for value in values], call.context) if values else t.NULL
    if common is None:
        listed = ", ".join(dict.fromkeys(value.type.sql for value in values))
        raise call.mismatch(mismatch, f"{listed} have no common type")
    return common, [cast(value, common, call.context) for value in values]


def places(count: int) -> list[str]:
    return [f"${index}" for index in range(count)]


def alternating(call: Invocation) -> tuple[tuple[Expression, ...], tuple[Expression, ...]]:
    """The first and the second of each pair of arguments."""
    if len(call.arguments) % 2:
        message = f"`{call.name}` takes an even number of arguments, not {len(call.arguments)}."
        raise AnalysisError("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", message)
    return call.arguments[::2], call.arguments[1::2]
