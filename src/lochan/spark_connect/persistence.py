"""`persist`, `unpersist` and `checkpoint`."""

import uuid
from collections.abc import Iterable

from msgspec.structs import asdict, fields

from lochan.catalog.cache import CacheEntry, StorageLevel
from lochan.plan import relations as rel
from lochan.plan.frame_relations import Checkpointed
from lochan.planning.holding import Checkpoint
from lochan.spark_connect.analyze import QUESTIONS
from lochan.spark_connect.execute import REQUESTS
from lochan.spark_connect.messages.dispatch import invalid
from lochan.spark_connect.messages.reader import RELATIONS, PlanReader
from lochan.spark_connect.protocol import Message, pb


def read_level(message: Message) -> StorageLevel:
    """`message` has a `storage_level`, or means the default."""
    if not message.HasField("storage_level"):
        return StorageLevel()
    given = message.storage_level
    return StorageLevel(**{f.name: getattr(given, f.name) for f in fields(StorageLevel)})


def _cache_key(reader: PlanReader, message: Message) -> object:
    """A frame that only names a table or view shares that one's place in the cache."""
    relation = inner = reader.relation(message)
    with reader.session.statement() as statement:
        while isinstance(inner, rel.DataFrame | rel.Pinned):
            statement = statement.pinned(inner) if isinstance(inner, rel.Pinned) else statement
            inner = inner.child
        if isinstance(inner, rel.Table) and not inner.options and inner.as_of is None:
            database = statement.context.database
            return statement.catalog.cache_key(inner.name, statement.views, database) or relation
    return relation


@QUESTIONS.on("persist")
def _persist(reader: PlanReader, message: Message) -> dict[str, object]:
    reader.schema(message.relation)
    key = _cache_key(reader, message.relation)
    reader.session.catalog.cache.setdefault(key, CacheEntry(read_level(message)))
    return {}


@QUESTIONS.on("unpersist")
def _unpersist(reader: PlanReader, message: Message) -> dict[str, object]:
    reader.session.catalog.cache.pop(_cache_key(reader, message.relation), None)
    return {}


@QUESTIONS.on("get_storage_level")
def _storage_level(reader: PlanReader, message: Message) -> dict[str, object]:
    entry = reader.session.catalog.cache.get(_cache_key(reader, message.relation))
    return {"storage_level": asdict(entry.level) if entry else {"replication": 1}}


@REQUESTS.on("checkpoint_command")
def _checkpoint(reader: PlanReader, message: Message) -> Iterable[Message]:
    with reader.session.statement() as statement:
        plan = statement.analyzer.query(reader.relation(message.relation))
        checkpoint = Checkpoint(statement.engine, plan)
        if message.eager:
            checkpoint.compute()
    key = str(uuid.uuid4())
    reader.client.checkpoints[key] = rel.ToDF(Checkpointed(checkpoint), checkpoint.names)
    return [pb.ExecutePlanResponse(checkpoint_command_result={"relation": {"relation_id": key}})]


@RELATIONS.on("cached_remote_relation")
def _checkpointed(reader: PlanReader, message: Message) -> rel.Relation:
    if message.relation_id not in reader.client.checkpoints:
        raise invalid(f"The session has no checkpoint {message.relation_id}.")
    return reader.client.checkpoints[message.relation_id]


@REQUESTS.on("remove_cached_remote_relation_command")
def _forget(reader: PlanReader, message: Message) -> Iterable[Message]:
    reader.client.checkpoints.pop(message.relation.relation_id, None)
    return []
