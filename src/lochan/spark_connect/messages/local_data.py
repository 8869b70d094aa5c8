"""`createDataFrame`: Arrow data inside the plan, or sent ahead of it as artifacts."""

from collections.abc import Sequence

import pyarrow as pa

from lochan.core import types as t
from lochan.core.arrow_types import from_arrow_schema, to_arrow_schema
from lochan.core.errors import AnalysisError, Unsupported, quoted
from lochan.engine.arrow import conform_batch
from lochan.plan.relations import LocalData, Relation
from lochan.spark_connect.messages.dispatch import invalid
from lochan.spark_connect.messages.reader import RELATIONS, PlanReader
from lochan.spark_connect.messages.types import parse_type_text
from lochan.spark_connect.protocol import Message, pb


@RELATIONS.on("local_relation")
def _inline(reader: PlanReader, message: Message) -> Relation:
    return _local_data([message.data] if message.HasField("data") else [], message.schema)


@RELATIONS.on("cached_local_relation")
def _cached(reader: PlanReader, message: Message) -> Relation:
    blob = reader.client.artifacts.cached(message.hash)
    return _inline(reader, pb.LocalRelation.FromString(blob.to_pybytes()))


@RELATIONS.on("chunked_cached_local_relation")
def _chunked(reader: PlanReader, message: Message) -> Relation:
    cached = reader.client.artifacts.cached
    schema = cached(message.schemaHash).to_pybytes().decode() if message.schemaHash else ""
    return _local_data([cached(digest) for digest in message.dataHashes], schema)


def _local_data(streams: Sequence[bytes | pa.Buffer], schema_text: str) -> LocalData:
    if not streams and not schema_text:
        raise invalid("Local data came with neither rows nor a schema.")
    try:
        tables = [pa.ipc.open_stream(stream).read_all() for stream in streams]
        schema = _declared(schema_text) if schema_text else from_arrow_schema(tables[0].schema)
        arrow_schema = to_arrow_schema(schema)
        batches = [conform_batch(b, arrow_schema) for table in tables for b in table.to_batches()]
    except (pa.ArrowException, ValueError, OSError) as error:
        raise invalid(f"The local data does not fit its schema: {error}") from None
    table = pa.Table.from_batches(batches, arrow_schema)
    for field, column in zip(schema.fields, table.columns, strict=True):
        if column.null_count and not field.nullable:
            message = f"Column {quoted(field.name)} holds NULL, but is declared not nullable."
            raise AnalysisError("NULLABLE_COLUMN_OR_FIELD", message)
    return LocalData(table, schema)


def _declared(text: str) -> t.StructType:
    declared = parse_type_text(text)
    if declared != t.without_char_types(declared):
        message = "A DataFrame's own schema cannot have CHAR or VARCHAR: use STRING."
        raise AnalysisError("UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING", message)
    if '"__COLLATIONS"' in text:
        raise Unsupported("a string with a collation")
    if isinstance(declared, t.StructType):
        return declared
    return t.StructType((t.StructField("value", declared),))
