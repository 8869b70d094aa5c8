"""`createDataFrame`, where a classic job gets other values than a Spark Connect client does."""

import decimal
import functools
import math
import sys
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from pyspark.sql.connect import functions
from pyspark.sql.connect.session import SparkSession
from pyspark.sql.conversion import LocalDataToArrowConversion
from pyspark.sql.types import DecimalType, DoubleType, FloatType

_HALF_UP = decimal.Context(prec=decimal.MAX_PREC, rounding=decimal.ROUND_HALF_UP)
_is_classic = ContextVar("is_classic", default=False)


def install(is_embedded: Callable[[Any], bool]) -> None:
    original = SparkSession.createDataFrame

    @functools.wraps(original)
    def create(spark: Any, data: Any, *arguments: Any, **named: Any) -> Any:
        if not is_embedded(spark):
            return original(spark, data, *arguments, **named)
        token = _is_classic.set(True)
        try:
            return _with_nans(original(spark, data, *arguments, **named), data)
        finally:
            _is_classic.reset(token)

    SparkSession.createDataFrame = create
    converter = _rounding_half_up(LocalDataToArrowConversion._create_converter)
    LocalDataToArrowConversion._create_converter = staticmethod(converter)


def _rounding_half_up(original: Callable[..., Any]) -> Callable[..., Any]:
    """The client rounds a decimal's half to even."""

    def converter(data_type: Any, *arguments: Any, **named: Any) -> Any:
        convert = original(data_type, *arguments, **named)
        if not (isinstance(data_type, DecimalType) and _is_classic.get()):
            return convert
        unit = decimal.Decimal(1).scaleb(-data_type.scale)

        def rounded(value: Any) -> Any:
            is_number = isinstance(value, decimal.Decimal) and value.is_finite()
            return convert(_HALF_UP.quantize(value, unit) if is_number else value)

        return rounded

    return converter


def _with_nans(frame: Any, data: Any) -> Any:
    """A NaN in pandas' floats becomes NULL only if the job has turned Arrow on."""
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(data, pandas.DataFrame):
        return frame
    had_nans = [c.dtype in ("float32", "float64") and c.hasnans for _, c in data.items()]
    arrow = "spark.sql.execution.arrow.pyspark.enabled"
    if not any(had_nans) or frame.sparkSession.conf.get(arrow, "false").lower() == "true":
        return frame
    fields, columns = frame.schema.fields, []
    for position, (field, had_nan) in enumerate(zip(fields, had_nans, strict=True)):
        column = functions.col(f"c{position}")
        if had_nan and isinstance(field.dataType, DoubleType | FloatType):
            nan = functions.lit(math.nan).cast(field.dataType)
            column = functions.when(column.isNotNull(), column).when(column.isNull(), nan)
        columns.append(column.alias(field.name, metadata=field.metadata))
    return frame.toDF(*(f"c{position}" for position in range(len(fields)))).select(columns)
