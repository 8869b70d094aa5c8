"""Python's values and tables as plan nodes."""

import datetime as dt
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import pyarrow as pa

from lochan.core import types as t
from lochan.core.arrow_types import from_arrow, from_arrow_schema, to_arrow
from lochan.core.errors import AnalysisError
from lochan.engine.arrow import conform, internal_values
from lochan.plan.expressions import Arguments, Cast, Expression, Literal
from lochan.plan.relations import LocalData


def arguments(values: Mapping[str, Any] | Sequence[Any]) -> Arguments:
    pairs = values.items() if isinstance(values, Mapping) else enumerate(values)
    return tuple((key, _literal(value)) for key, value in pairs)


def local_data(data: Any) -> LocalData:
    try:
        table = pa.table(data)
    except (TypeError, ValueError) as error:
        message = f"A {type(data).__name__} cannot be read as an Arrow table: {error}"
        raise AnalysisError("INVALID_PARAMETER_VALUE", message) from None
    return LocalData(table, from_arrow_schema(table.schema))


def _literal(value: Any) -> Expression:
    if type(value) is int and -(2**31) <= value < 2**31:
        return Literal(value, t.INT)
    if type(value) is str and value.isascii():  # `pa.array` would import pandas
        return Literal(value, t.STRING)
    try:
        array = pa.array([Decimal(value) if type(value) is int and abs(value) >= 2**63 else value])
    except (TypeError, ValueError, OverflowError):
        message = f"The argument {value!r} has no SQL type."
        raise AnalysisError("INVALID_SQL_ARG", message) from None
    data_type = from_arrow(array.type)
    literal = Literal(internal_values(conform(array, to_arrow(data_type)), data_type)[0], data_type)
    # As in PySpark, a datetime is a TIMESTAMP; one without a zone is in the session's.
    return Cast(literal, t.TIMESTAMP) if isinstance(value, dt.datetime) else literal
