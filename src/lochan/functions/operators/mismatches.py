"""Spark's errors for operands of the wrong types."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.functions.invocation import Invocation
from lochan.plan.typed import Expression


def wrong_operands(call: Invocation, left: t.DataType, right: t.DataType) -> AnalysisError:
    subclass = "BINARY_OP_WRONG_TYPE" if left == right else "BINARY_OP_DIFF_TYPES"
    return call.mismatch(subclass, f"it cannot take {left.sql} and {right.sql}")


def different_types(call: Invocation, values: Sequence[Expression]) -> AnalysisError:
    names = ", ".join(dict.fromkeys(value.type.sql for value in values))
    return call.mismatch("DATA_DIFF_TYPES", f"there is no common type for {names}")
