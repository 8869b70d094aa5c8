"""The `analyze` method of a table function: what it is told, and what its answer means."""

import json
from collections.abc import Sequence
from typing import Any

from lochan.core import types as t
from lochan.core.json_types import schema_from_json
from lochan.plan import expressions as ex
from lochan.plan.user_functions import Analyzed, Argument, Code
from lochan.spark_connect.udfs.calling import with_keywords
from lochan.spark_connect.udfs.formats import client_type, wrong
from lochan.sql.parser import parse_expression


def ask(handler_class: Any, arguments: Sequence[Argument], keywords: Sequence[str]) -> Any:
    from pyspark.sql.udtf import AnalyzeArgument, AnalyzeResult

    told = [
        AnalyzeArgument(
            client_type(argument.type),
            argument.constant and _external(argument.constant.value, argument.type),
            argument.is_table,
            argument.constant is not None,
        )
        for argument in arguments
    ]
    result = with_keywords(handler_class.analyze, keywords)(*told)
    if not isinstance(result, AnalyzeResult):
        raise wrong("UDTF_INVALID_RESULT", "an AnalyzeResult", result)
    return result


def read_answer(result: Any, code: Code) -> Analyzed:
    def order(key: Any) -> ex.SortOrder:
        first = key.ascending if key.overrideNullsFirst is None else key.overrideNullsFirst
        return ex.SortOrder(parse_expression(key.name), key.ascending, first)

    def selected(column: Any) -> ex.Expression:
        value = parse_expression(column.name)
        return ex.Alias(value, (column.alias,)) if column.alias else value

    return Analyzed(
        schema_from_json(json.loads(result.schema.json())),
        code,
        tuple(parse_expression(key.name) for key in result.partitionBy),
        tuple(map(order, result.orderBy)),
        tuple(map(selected, result.select)),
    )


def _external(value: Any, data_type: t.DataType) -> Any:
    """From the way that a `Literal` holds it."""
    from pyspark.sql import Row

    if value is None:
        return None
    match data_type:
        case t.ArrayType(element):
            return [_external(item, element) for item in value]
        case t.MapType(key_type, value_type):
            return {_external(k, key_type): _external(v, value_type) for k, v in value}
        case t.StructType(fields):
            return Row(*data_type.names)(*map(_external, value, (field.type for field in fields)))
    return client_type(data_type).fromInternal(value)
