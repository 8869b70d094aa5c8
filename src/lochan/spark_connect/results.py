"""Rows on their way to the client."""

from collections import Counter
from collections.abc import Iterable, Iterator

import pyarrow as pa
from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow_schema
from lochan.engine.arrow import conform_batch
from lochan.spark_connect.messages.types import write_type
from lochan.spark_connect.protocol import Message, pb

_MESSAGE_BYTES = 16 * 2**20  # a client takes 128 MB in one message


def row_responses(schema: t.StructType, batches: Iterable[pa.RecordBatch]) -> Iterator[Message]:
    """The first has the schema. There is always a batch, if only an empty one."""
    arrow_schema = _client_schema(schema)
    response = pb.ExecutePlanResponse()
    write_type(schema, response.schema)
    sent = 0
    for batch in batches:
        for piece in _pieces(conform_batch(batch, arrow_schema)):
            yield _with_batch(response, piece, sent)
            response = pb.ExecutePlanResponse()
            sent += piece.num_rows
    if not sent:
        yield _with_batch(response, pa.RecordBatch.from_pylist([], arrow_schema), 0)


def arrow_stream(schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
    return bytes(sink.getvalue().to_pybytes())


def _with_batch(response: Message, batch: pa.RecordBatch, start: int) -> Message:
    response.arrow_batch.data = arrow_stream(batch.schema, [batch])
    response.arrow_batch.row_count = batch.num_rows
    response.arrow_batch.start_offset = start
    return response


def _pieces(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
    if batch.num_rows > 1 and batch.nbytes > _MESSAGE_BYTES:
        half = batch.num_rows // 2
        yield from _pieces(batch.slice(0, half))
        yield from _pieces(batch.slice(half))
    elif batch.num_rows:
        yield batch


def _client_schema(schema: t.StructType) -> pa.Schema:
    """The client expects a name that a nested struct repeats to be numbered: a_0, a_1."""

    def numbered(nested: t.DataType) -> t.DataType:
        if not isinstance(nested, t.StructType):
            return nested
        totals, seen, fields = Counter(nested.names), Counter[str](), []
        for field in nested.fields:
            suffix = f"_{seen[field.name]}" if totals[field.name] > 1 else ""
            fields.append(replace(field, name=field.name + suffix))
            seen[field.name] += 1
        return t.StructType(tuple(fields))

    columns = (replace(f, type=t.transform_type(f.type, numbered)) for f in schema.fields)
    return to_arrow_schema(t.StructType(tuple(columns)))
