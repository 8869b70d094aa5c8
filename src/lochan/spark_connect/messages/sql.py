"""`spark.sql`, with its arguments and the DataFrames that its text names."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from lochan.plan import relations as rel
from lochan.plan.commands import Command
from lochan.plan.expressions import Arguments, Literal
from lochan.session.variables import substitute
from lochan.spark_connect.messages.dispatch import invalid
from lochan.spark_connect.messages.reader import RELATIONS, PlanReader
from lochan.spark_connect.protocol import Message
from lochan.sql.parser import parse_statement

# A query's text arrives with `spark.sql`, and again with every use of its DataFrame.
_parse = lru_cache(maxsize=64)(parse_statement)


def read_statement(reader: PlanReader, message: Message) -> rel.Relation | Command:
    """`message` is the relation that a `SqlCommand` holds."""
    if message.with_relations.root.HasField("sql"):
        return _with_frames(reader, message.with_relations)
    return _statement(reader, message.sql) if message.HasField("sql") else reader.relation(message)


@RELATIONS.on("sql")
def _sql(reader: PlanReader, message: Message) -> rel.Relation:
    return _query(_statement(reader, message))


@RELATIONS.on("with_relations")
def _with_relations(reader: PlanReader, message: Message) -> rel.Relation:
    if message.root.HasField("sql"):
        return _query(_with_frames(reader, message))
    reader.references.update({frame.common.plan_id: frame for frame in message.references})
    return reader.relation(message.root)


def _query(plan: rel.Relation | Command) -> rel.Relation:
    if isinstance(plan, Command):
        raise invalid("A command cannot be part of a query: run it with spark.sql.")
    return plan


def _statement(reader: PlanReader, message: Message) -> rel.Relation | Command:
    if message.args or message.pos_args:
        raise invalid("This client sends arguments in an old form: use Spark 4's client.")
    text = substitute(message.query, reader.session.settings)
    arguments: Arguments = (
        *((name, reader.expression(value)) for name, value in message.named_arguments.items()),
        *enumerate(reader.expressions(message.pos_arguments)),
    )
    plan = parse_statement(text, arguments=arguments) if arguments else _parse(text)
    return reader.seeded(plan, text)


def _with_frames(reader: PlanReader, message: Message) -> rel.Relation | Command:
    frames = {frame.subquery_alias.alias: reader.relation(frame) for frame in message.references}
    plan: rel.Relation | Command = _substitute(_statement(reader, message.root.sql), frames)
    return plan


def _substitute(node: Any, frames: Mapping[str, rel.Relation]) -> Any:
    """Puts each frame where the text names it. The names are random, so no CTE can hide one."""
    match node:
        case rel.Table((name,)) if name in frames:
            return frames[name]
        case Literal():
            return node
        case Struct():
            return type(node)(*_substitute(astuple(node), frames))
        case tuple():
            return tuple([_substitute(item, frames) for item in node])
    return node
