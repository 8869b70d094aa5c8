"""The messages that carry a user's function."""

import re
import sys
from collections.abc import Iterable

from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported, quoted
from lochan.plan import expressions as ex
from lochan.plan import relations as rel
from lochan.plan import user_functions as user
from lochan.spark_connect.execute import REQUESTS
from lochan.spark_connect.messages.dispatch import invalid
from lochan.spark_connect.messages.reader import EXPRESSIONS, RELATIONS, PlanReader
from lochan.spark_connect.messages.types import read_type
from lochan.spark_connect.protocol import Message
from lochan.spark_connect.udfs.code import STYLES, PickledCode

_IN_EXPRESSIONS = ("row", "batch", "aggregate")
# Operators, syntax and `describe` call these, and a user's function must not change what they do.
_RESERVED = re.compile(
    r"\W+|and|approx_count_distinct|array|between|coalesce|collect_list|concat|count|div|extract|ilike"
    r"|in|inline|isnotnull|isnull|like|locate|max|mean|min|negative|not|or|overlay"
    r"|percentile_approx|positive|rand|rlike|stddev|struct|substring|toprettystring|when",
    re.IGNORECASE,
)


@EXPRESSIONS.on("common_inline_user_defined_function")
def _call(reader: PlanReader, message: Message) -> ex.Expression:
    function = _function(message, *_IN_EXPRESSIONS)
    return user.InlineCall("udf", reader.expressions(message.arguments), function=function)


@REQUESTS.on("register_function")
def _register(reader: PlanReader, message: Message) -> Iterable[Message]:
    function = _function(message, *_IN_EXPRESSIONS)
    if _RESERVED.fullmatch(function.name):
        feature = f"replacing the built-in function {quoted(function.name)}"
        raise Unsupported(feature, "Register it under another name.")
    reader.session.catalog.functions[function.name.lower()] = function
    return []


@RELATIONS.on("map_partitions")
def _map(reader: PlanReader, message: Message) -> rel.Relation:
    """With one partition, barrier mode has nothing to wait for."""
    return user.MapRows(reader.relation(message.input), _function(message.func, "map"))


@RELATIONS.on("group_map")
def _map_groups(reader: PlanReader, message: Message) -> rel.Relation:
    rows = reader.relation(message.input), reader.expressions(message.grouping_expressions)
    return user.MapGroups((rows,), _function(message.func, "group"))


@RELATIONS.on("co_group_map")
def _map_cogroups(reader: PlanReader, message: Message) -> rel.Relation:
    left = reader.relation(message.input), reader.expressions(message.input_grouping_expressions)
    right = reader.relation(message.other), reader.expressions(message.other_grouping_expressions)
    return user.MapGroups((left, right), _function(message.func, "group"))


@RELATIONS.on("common_inline_user_defined_table_function")
def _table_call(reader: PlanReader, message: Message) -> rel.Relation:
    function = _table_function(message)
    return user.InlineTableCall("udtf", reader.expressions(message.arguments), function)


@REQUESTS.on("register_table_function")
def _register_table(reader: PlanReader, message: Message) -> Iterable[Message]:
    function = _table_function(message)
    reader.session.catalog.table_functions[function.name.lower()] = function
    return []


def _function(message: Message, *kinds: str) -> user.UserFunction:
    if not message.HasField("python_udf"):
        raise Unsupported("Scala and Java functions", "Run the job with --engine spark.")
    return _read(message, message.python_udf, read_type(message.python_udf.output_type), kinds)


def _table_function(message: Message) -> user.UserFunction:
    body = message.python_udtf
    result = read_type(body.return_type) if body.HasField("return_type") else t.NULL
    return _read(message, body, result, ["table"])


def _read(
    message: Message, body: Message, result: t.DataType, kinds: Iterable[str]
) -> user.UserFunction:
    name = message.function_name
    if body.eval_type not in STYLES:
        raise Unsupported(f"the function {quoted(name)}, of PythonEvalType {body.eval_type}")
    kind, result = STYLES[body.eval_type].kind, t.without_char_types(result)
    if kind not in kinds or (kind in ("map", "group") and not isinstance(result, t.StructType)):
        raise invalid(f"The function {quoted(name)} is not of a kind that can be used here.")
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    if body.python_ver != version:
        text = f"{quoted(name)} is from Python {body.python_ver}, and Lochan runs on {version}."
        raise AnalysisError("PYTHON_VERSION_MISMATCH", text)
    code = PickledCode(body.command, body.eval_type)
    return user.UserFunction(name, kind, result, message.deterministic, code)
