"""Delta's relations: those that only read, and the changes that it sends as relations."""

from collections.abc import Iterable
from functools import reduce

import pyarrow as pa

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow_schema
from lochan.core.errors import AnalysisError, quoted
from lochan.plan import commands as cmd
from lochan.plan import expressions as ex
from lochan.plan import relations as rel
from lochan.plan import table_commands as tc
from lochan.spark_connect.delta.names import as_of, at_path, existing_table, is_delta_table
from lochan.spark_connect.messages.dispatch import Handlers, invalid
from lochan.spark_connect.messages.reader import PlanReader
from lochan.spark_connect.messages.types import read_type
from lochan.spark_connect.messages.writes import read_assignment
from lochan.spark_connect.protocol import Message
from lochan.sql.parser import parse_attribute_name, parse_expression, parse_name, parse_schema

QUERIES = Handlers[rel.Relation]("relation_type", "Delta relation")
CHANGES = Handlers[cmd.Command | rel.Relation]("relation_type", "Delta relation")


@QUERIES.on("scan")
def _scan(reader: PlanReader, message: Message) -> rel.Relation:
    return rel.Table(existing_table(reader, message.table))


@QUERIES.on("describe_history")
def _history(reader: PlanReader, message: Message) -> rel.Relation:
    return _rows_of(reader, tc.DescribeHistory(existing_table(reader, message.table)))


@QUERIES.on("describe_detail")
def _detail(reader: PlanReader, message: Message) -> rel.Relation:
    return _rows_of(reader, tc.DescribeDetail(existing_table(reader, message.table)))


@QUERIES.on("is_delta_table")
def _is_delta_table(reader: PlanReader, message: Message) -> rel.Relation:
    return _value(is_delta_table(reader, at_path(reader, message.path)), t.BOOLEAN)


@CHANGES.on("convert_to_delta")
def _convert(reader: PlanReader, message: Message) -> rel.Relation:
    """Gives the name by which the client then asks for the table."""
    name, partitions = parse_name(message.identifier), None
    if message.HasField("partition_schema_string"):
        partitions = parse_schema(message.partition_schema_string)
    elif message.HasField("partition_schema_struct"):
        given = read_type(message.partition_schema_struct)
        if not isinstance(given, t.StructType):
            raise invalid(f"A partition schema must be a struct, not {given.sql}.")
        partitions = given
    reader.session.execute(tc.ConvertToDelta(name, partitions))
    converted = name if is_delta_table(reader, name) else at_path(reader, name[-1])
    return _value(quoted(*converted), t.STRING)


@CHANGES.on("restore_table")
def _restore(reader: PlanReader, message: Message) -> cmd.Command:
    moment = as_of(message)
    if moment is None:
        raise invalid("A restore needs a version or a timestamp.")
    return tc.Restore(existing_table(reader, message.table), moment)


@CHANGES.on("optimize_table")
def _optimize(reader: PlanReader, message: Message) -> cmd.Command:
    filters = list(map(parse_expression, message.partition_filters))
    condition = reduce(lambda *both: ex.FunctionCall("and", both), filters) if filters else None
    columns = tuple(map(parse_attribute_name, message.zorder_columns))
    return tc.Optimize(existing_table(reader, message.table), condition, columns)


@CHANGES.on("delete_from_table")
def _delete(reader: PlanReader, message: Message) -> cmd.Command:
    condition = reader.optional_expression(message, "condition")
    return cmd.Delete(reader.relation(message.target), condition)


@CHANGES.on("update_table")
def _update(reader: PlanReader, message: Message) -> cmd.Command:
    target, condition = message.target, reader.optional_expression(message, "condition")
    if not message.assignments:
        raise invalid("An update needs at least one column to set.")
    return cmd.Update(reader.relation(target), _assignments(reader, message), condition)


@CHANGES.on("merge_into_table")
def _merge(reader: PlanReader, message: Message) -> cmd.Command:
    merge = cmd.Merge(
        reader.relation(message.target),
        reader.relation(message.source),
        reader.expression(message.condition),
        _clauses(reader, message.matched_actions, "MATCHED"),
        _clauses(reader, message.not_matched_actions, "NOT_MATCHED"),
        _clauses(reader, message.not_matched_by_source_actions, "NOT_MATCHED_BY_SOURCE"),
        message.with_schema_evolution,
    )
    if not (merge.matched or merge.not_matched or merge.not_matched_by_source):
        raise AnalysisError("DELTA_MERGE_MISSING_WHEN", "A merge needs at least one WHEN clause.")
    return merge


def _clauses(
    reader: PlanReader, actions: Iterable[Message], when: str
) -> tuple[cmd.MergeClause, ...]:
    clauses = tuple(_clause(reader, action) for action in actions)
    if any((clause.action == "insert") != (when == "NOT_MATCHED") for clause in clauses):
        raise invalid("A merge inserts the rows that are not matched, and only those.")
    if any(clause.condition is None for clause in clauses[:-1]):
        message = f"Only the last {when.replace('_', ' ')} clause can omit its condition."
        raise AnalysisError(f"DELTA_NON_LAST_{when}_CLAUSE_OMIT_CONDITION", message)
    return clauses


def _clause(reader: PlanReader, action: Message) -> cmd.MergeClause:
    condition = reader.optional_expression(action, "condition")
    match action.WhichOneof("action_type"):
        case "delete_action":
            return cmd.MergeClause("delete", condition)
        case "update_action":
            return cmd.MergeClause("update", condition, _assignments(reader, action.update_action))
        case "insert_action":
            return cmd.MergeClause("insert", condition, _assignments(reader, action.insert_action))
        case "update_star_action":
            return cmd.MergeClause("update", condition, None)
        case "insert_star_action":
            return cmd.MergeClause("insert", condition, None)
    raise invalid("A merge clause has no action.")


def _assignments(reader: PlanReader, message: Message) -> tuple[cmd.Assignment, ...]:
    return tuple(read_assignment(reader, one.field, one.value) for one in message.assignments)


def _rows_of(reader: PlanReader, command: cmd.Command) -> rel.Relation:
    rows = reader.session.execute(command)
    table = pa.Table.from_batches(list(rows.batches), to_arrow_schema(rows.schema))
    return rel.LocalData(table, rows.schema)


def _value(value: object, data_type: t.DataType) -> rel.Relation:
    return rel.ToDF(rel.Values(((ex.Literal(value, data_type),),)), ("value",))
