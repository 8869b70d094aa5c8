"""Turns one request's messages into a plan. The families' modules fill the tables here."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import TYPE_CHECKING, TypeVar

from lochan.core.errors import Unsupported
from lochan.core.types import StructType
from lochan.plan.commands import Command
from lochan.plan.expressions import Expression
from lochan.plan.relations import DataFrame, Relation
from lochan.spark_connect.messages.dispatch import Handlers
from lochan.spark_connect.messages.seeds import MAY_DRAW, seeded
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
        self._deepest = 0
        self._plan_id: int | None = None  # of the DataFrame that is being read
        self._texts = Counter[int]()  # how many with random values each has had

    def relation(self, message: Message) -> Relation:
        """The same DataFrame gives the same node, by which its analysis and its rows are found."""
        if not message.common.HasField("plan_id"):
            return self._nested(RELATIONS, message)
        key: object = message.common.plan_id
        if not self.client.in_process:  # a client that reconnects counts from zero again
            key = hashlib.sha256(message.SerializeToString(deterministic=True)).digest()
        if (frame := self.client.frames.get(key)) is None:
            deepest, self._deepest = self._deepest, 0
            outer, self._plan_id = self._plan_id, message.common.plan_id
            child = self._nested(RELATIONS, message)
            self._plan_id = outer
            frame = DataFrame(child, message.common.plan_id, self._deepest - self._depth)
            frame, self._deepest = self.client.frames.setdefault(key, frame), deepest
        self._reach(self._depth + frame.depth)
        if not self._depth:
            self.client.recent_frames.append(frame)
        return frame

    def seeded(self, parsed: T, text: str) -> T:
        """The seeds follow from the plan id, so they are the same if the frame is read again."""
        if self._plan_id is None or not self.client.in_process or not MAY_DRAW.search(text):
            return parsed
        self._texts[self._plan_id] += 1
        seeds = Random(f"{self.client.ids} {self._plan_id} {self._texts[self._plan_id]}")
        result: T = seeded(parsed, seeds)
        return result

    def schema(self, message: Message) -> StructType:
        return self.session.schema(self.relation(message), self.client.memo)

    def expression(self, message: Message) -> Expression:
        return self._nested(EXPRESSIONS, message)

    def expressions(self, messages: Iterable[Message]) -> tuple[Expression, ...]:
        return tuple([self.expression(message) for message in messages])

    def optional_expression(self, message: Message, field: str) -> Expression | None:
        return self.expression(getattr(message, field)) if message.HasField(field) else None

    def _nested(self, handlers: Handlers[T], message: Message) -> T:
        self._depth += 1
        self._reach(self._depth)
        result = handlers(self, message)
        self._depth -= 1
        return result

    def _reach(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            advice = "Join steps with withColumns or select, or call localCheckpoint part way."
            raise Unsupported(f"a plan nested more than {MAX_DEPTH:,} deep", advice)
        self._deepest = max(self._deepest, depth)
