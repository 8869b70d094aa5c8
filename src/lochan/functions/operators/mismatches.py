"""Spark's errors for operands of the wrong types."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.functions.casts.rules import INTERVALS, is_atomic
from lochan.functions.invocation import Invocation
from lochan.plan.typed import Expression


def wrong_operands(call: Invocation, left: t.DataType, right: t.DataType) -> AnalysisError:
    """The subclass says whether coercion would have brought the two to one type."""
    other = right if left == t.STRING else left
    if call.ansi and t.STRING in (left, right):
        alike = other == t.NULL or (is_atomic(other) and not isinstance(other, INTERVALS))
    else:
        kinds = {type(left), type(right)}
        alike = left == right or kinds == {t.DecimalType, t.DoubleType}
    subclass = "BINARY_OP_WRONG_TYPE" if alike else "BINARY_OP_DIFF_TYPES"
    return call.mismatch(subclass, f"it cannot take {left.sql} and {right.sql}")


def different_types(
    call: Invocation, values: Sequence[Expression], subclass: str = "DATA_DIFF_TYPES"
) -> AnalysisError:
    names = ", ".join(dict.fromkeys(value.type.sql for value in values))
    return call.mismatch(subclass, f"there is no common type for {names}")
