"""Takes Delta's messages out of Spark Connect's `extension` fields."""

from collections.abc import Iterable

from lochan.core.errors import LochanError, Unsupported
from lochan.plan.commands import Command
from lochan.plan.relations import Relation
from lochan.spark_connect.delta.commands import DELTA_COMMANDS
from lochan.spark_connect.delta.relations import CHANGES, QUERIES
from lochan.spark_connect.execute import ACTIONS
from lochan.spark_connect.messages.dispatch import invalid
from lochan.spark_connect.messages.reader import COMMANDS, RELATIONS, PlanReader
from lochan.spark_connect.protocol import Message
from lochan.spark_connect.results import row_responses


@COMMANDS.on("extension")
def _command(reader: PlanReader, packed: Message) -> Command:
    return DELTA_COMMANDS(reader, _unpack(packed, "DeltaCommand"))


@ACTIONS.on("extension")
def _root(reader: PlanReader, packed: Message) -> Iterable[Message]:
    message = _unpack(packed, "DeltaRelation")
    rows = reader.session.execute(
        (CHANGES if CHANGES.handles(message) else QUERIES)(reader, message)
    )
    return row_responses(rows.schema, rows.batches)


@RELATIONS.on("extension")
def _relation(reader: PlanReader, packed: Message) -> Relation:
    """A change runs only as the root of an execution, so no schema or later use can repeat it."""
    message = _unpack(packed, "DeltaRelation")
    if CHANGES.handles(message):
        raise invalid("A change to a Delta table cannot be part of a query: collect it by itself.")
    return QUERIES(reader, message)


def _unpack(packed: Message, name: str) -> Message:
    if packed.TypeName() != f"delta.connect.{name}":
        raise Unsupported(f"the Spark Connect extension {packed.TypeName()}")
    try:
        from delta.connect import proto
    except ImportError as error:
        message = f"Delta's API needs its package here too ({error}): pip install 'delta-spark>=4'"
        raise LochanError("PACKAGE_NOT_INSTALLED", message) from None
    return getattr(proto, name).FromString(packed.value)
