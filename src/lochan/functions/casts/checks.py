"""Pieces of templates that casts and operators share.

None uses DuckDB's TRY, which would also swallow the errors of its arguments.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from lochan.core import types as t
from lochan.functions.array_functions import arrow_function
from lochan.plan.dialect import fail, sql_type
from lochan.plan.typed import ArrowFunction, Expression, Literal


def or_fail(value: str, error: str, present: str = "$0 IS NOT NULL") -> str:
    """Raises where `value` is NULL though its input is `present`."""
    return f"coalesce({value}, CASE WHEN {present} THEN {error} END)"


def by_zero(operator: str, template: str, divisor: Expression, ansi: bool) -> str:
    """Guards `$0 / $1` and its like."""
    if isinstance(divisor, Literal) and divisor.value:
        return template
    if not ansi:
        return f"CASE WHEN $1 <> 0 THEN {template} END"
    if operator in ("%", "pmod"):
        error = fail("REMAINDER_BY_ZERO", "'Remainder by zero. try_mod gives NULL instead.'")
    else:
        error = fail("DIVIDE_BY_ZERO", "'Division by zero. try_divide gives NULL instead.'")
    return f"CASE WHEN $1 = 0 THEN CASE WHEN $0 IS NOT NULL THEN {error} END ELSE {template} END"


def limits(integral: t.IntegralType) -> tuple[int, int]:
    return -(1 << integral.bits - 1), (1 << integral.bits - 1) - 1


def wrapped(wide: str, target: t.IntegralType) -> str:
    """The low bits of an integer that is held in a type with room to spare."""
    half, mask = 1 << target.bits - 1, (1 << target.bits) - 1
    return f"(xor(({wide}) & {mask}, {half}) - {half})::{sql_type(target)}"


def by_value(
    name: str, compute: Callable[..., Any], parameters: tuple[t.DataType, ...], result: t.DataType
) -> ArrowFunction:
    """Runs Python once for each distinct value, so it is for rows that a native path turned down.

    A NULL argument gives NULL.
    """

    def over_arrays(*arrays: Any) -> Any:
        import pyarrow as pa

        from lochan.core.arrow_types import to_arrow

        once = cache(compute)
        rows = zip(*(array.to_pylist() for array in arrays), strict=True)
        return pa.array([None if None in row else once(*row) for row in rows], to_arrow(result))

    return arrow_function(name, over_arrays, parameters, result)
