"""Column expressions."""

import re

from lochan.core.errors import Unsupported
from lochan.plan import expressions as ex
from lochan.plan.user_functions import TableArgument
from lochan.spark_connect.messages.dispatch import invalid
from lochan.spark_connect.messages.literals import read_literal
from lochan.spark_connect.messages.reader import EXPRESSIONS, PlanReader
from lochan.spark_connect.messages.types import read_metadata, read_type
from lochan.spark_connect.protocol import Message, enum_name, optional
from lochan.sql.parser import parse_attribute_name, parse_data_type, parse_expression


@EXPRESSIONS.on("literal")
def _literal(reader: PlanReader, message: Message) -> ex.Expression:
    return read_literal(message)


@EXPRESSIONS.on("unresolved_attribute")
def _attribute(reader: PlanReader, message: Message) -> ex.Expression:
    parts = parse_attribute_name(message.unparsed_identifier)
    return ex.Attribute(parts, optional(message, "plan_id"))


@EXPRESSIONS.on("unresolved_star")
def _star(reader: PlanReader, message: Message) -> ex.Expression:
    target = message.unparsed_target.removesuffix(".*")
    parts = parse_attribute_name(target) if target else ()
    return ex.Star(parts, plan_id=optional(message, "plan_id"))


@EXPRESSIONS.on("unresolved_regex")
def _regex(reader: PlanReader, message: Message) -> ex.Expression:
    if pattern := re.fullmatch(r"(?s)(.+\.)??`(.+)`", message.col_name):
        if pattern[1]:
            raise Unsupported("colRegex with a table's name")
        return ex.RegexColumns(pattern[2])
    return ex.Attribute(parse_attribute_name(message.col_name), optional(message, "plan_id"))


@EXPRESSIONS.on("expression_string")
def _sql_text(reader: PlanReader, message: Message) -> ex.Expression:
    return reader.seeded(parse_expression(message.expression), message.expression)


@EXPRESSIONS.on("unresolved_function")
def _function(reader: PlanReader, message: Message) -> ex.Expression:
    name = "=" if message.function_name == "==" else message.function_name.lower()
    if name == "distributed_sequence_id":  # there is one partition, so increasing ids have no gaps
        return ex.FunctionCall("monotonically_increasing_id")
    call = ex.FunctionCall(name, reader.expressions(message.arguments), message.is_distinct)
    return call if call.arguments else reader.seeded(call, name)  # 4.0's `uuid` sends no seed


@EXPRESSIONS.on("call_function")
def _call(reader: PlanReader, message: Message) -> ex.Expression:
    return ex.FunctionCall(message.function_name.lower(), reader.expressions(message.arguments))


@EXPRESSIONS.on("named_argument_expression")
def _named_argument(reader: PlanReader, message: Message) -> ex.Expression:
    return ex.NamedArgument(message.key, reader.expression(message.value))


def read_alias(reader: PlanReader, message: Message) -> ex.Alias:
    metadata = read_metadata(message.metadata) if message.metadata else None
    return ex.Alias(reader.expression(message.expr), tuple(message.name), metadata)


def read_sort_order(reader: PlanReader, message: Message) -> ex.SortOrder:
    return ex.SortOrder(
        reader.expression(message.child),
        ascending=message.direction == message.SORT_DIRECTION_ASCENDING,
        nulls_first=message.null_ordering == message.SORT_NULLS_FIRST,
    )


EXPRESSIONS.on("alias")(read_alias)
EXPRESSIONS.on("sort_order")(read_sort_order)


@EXPRESSIONS.on("cast")
def _cast(reader: PlanReader, message: Message) -> ex.Expression:
    mode = enum_name(message, "eval_mode")
    if mode not in ("EVAL_MODE_UNSPECIFIED", "EVAL_MODE_TRY"):
        raise Unsupported(f"a cast in {mode}")
    by_name = message.HasField("type_str")
    target = parse_data_type(message.type_str) if by_name else read_type(message.type)
    child = reader.expression(message.expr)
    return ex.Cast(child, target, is_try=mode == "EVAL_MODE_TRY")


@EXPRESSIONS.on("unresolved_extract_value")
def _extract(reader: PlanReader, message: Message) -> ex.Expression:
    return ex.ExtractValue(reader.expression(message.child), reader.expression(message.extraction))


@EXPRESSIONS.on("update_fields")
def _update_field(reader: PlanReader, message: Message) -> ex.Expression:
    return ex.UpdateField(
        reader.expression(message.struct_expression),
        parse_attribute_name(message.field_name),
        reader.optional_expression(message, "value_expression"),
    )


@EXPRESSIONS.on("lambda_function")
def _lambda(reader: PlanReader, message: Message) -> ex.Expression:
    parameters = tuple(argument.name_parts[0] for argument in message.arguments)
    return ex.Lambda(parameters, reader.expression(message.function))


@EXPRESSIONS.on("unresolved_named_lambda_variable")
def _lambda_variable(reader: PlanReader, message: Message) -> ex.Expression:
    return ex.Attribute(tuple(message.name_parts))


@EXPRESSIONS.on("window")
def _window(reader: PlanReader, message: Message) -> ex.Expression:
    frame = None
    if (spec := optional(message, "frame_spec")) is not None:
        frame = ex.Frame(
            "rows" if spec.frame_type == spec.FRAME_TYPE_ROW else "range",
            _frame_bound(reader, spec.lower, ex.FrameBound("preceding")),
            _frame_bound(reader, spec.upper, ex.FrameBound("following")),
        )
    order = tuple(read_sort_order(reader, order) for order in message.order_spec)
    window = ex.WindowSpec(reader.expressions(message.partition_spec), order, frame)
    return ex.Over(reader.expression(message.window_function), window)


def _frame_bound(reader: PlanReader, message: Message, unbounded: ex.FrameBound) -> ex.FrameBound:
    if message.unbounded:
        return unbounded
    if message.current_row:
        return ex.FrameBound("current")
    return ex.FrameBound("following", reader.expression(message.value))  # may be negative


@EXPRESSIONS.on("subquery_expression")
def _subquery(reader: PlanReader, message: Message) -> ex.Expression:
    if message.plan_id not in reader.references:
        raise invalid(f"The subquery with plan id {message.plan_id} was not sent.")
    query = reader.relation(reader.references[message.plan_id])
    match kind := enum_name(message, "subquery_type"):
        case "SUBQUERY_TYPE_SCALAR":
            return ex.ScalarSubquery(query)
        case "SUBQUERY_TYPE_EXISTS":
            return ex.Exists(query)
        case "SUBQUERY_TYPE_IN":
            match values := reader.expressions(message.in_subquery_values):
                case (ex.FunctionCall("struct", fields),):
                    values = fields
            return ex.InSubquery(values, query)
        case "SUBQUERY_TYPE_TABLE_ARG":
            options = message.table_arg_options
            order = tuple(read_sort_order(reader, key) for key in options.order_spec)
            return TableArgument(query, reader.expressions(options.partition_spec), order)
    raise Unsupported(f"a subquery of {kind}")
