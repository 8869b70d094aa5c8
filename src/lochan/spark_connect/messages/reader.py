"""Turns one request's messages into a plan. The families' modules fill the tables here."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

from lochan.core.errors import Unsupported
from lochan.plan.commands import Command
from lochan.plan.expressions import Expression
from lochan.plan.relations import DataFrame, Relation
from lochan.spark_connect.messages.dispatch import Handlers
from lochan.spark_connect.protocol import MAX_DEPTH, Message

if TYPE_CHECKING:
    from lochan.spark_connect.sessions import ClientSession

T = TypeVar("T")

EXPRESSIONS = Handlers[Expression]("expr_type", "expression")
RELATIONS = Handlers[Relation]("rel_type", "relation")
COMMANDS = Handlers[Command]("command_type", "command")


class PlanReader:
    def __init__(self, client: "ClientSession") -> None:
        self.client = client
        self.session = client.session
        self.references: dict[int, Message] = {}  # what subqueries read, by plan id
        self._depth = 0

    def relation(self, message: Message) -> Relation:
        relation = self._nested(RELATIONS, message)
        common = message.common
        return DataFrame(relation, common.plan_id) if common.HasField("plan_id") else relation

    def expression(self, message: Message) -> Expression:
        return self._nested(EXPRESSIONS, message)

    def expressions(self, messages: Iterable[Message]) -> tuple[Expression, ...]:
        return tuple([self.expression(message) for message in messages])

    def optional_expression(self, message: Message, field: str) -> Expression | None:
        return self.expression(getattr(message, field)) if message.HasField(field) else None

    def _nested(self, handlers: Handlers[T], message: Message) -> T:
        if self._depth >= MAX_DEPTH:
            advice = "Join steps with withColumns or select, or save a table part way."
            raise Unsupported(f"a plan nested more than {MAX_DEPTH:,} deep", advice)
        self._depth += 1
        result = handlers(self, message)
        self._depth -= 1
        return result
