"""Writes rows that come as Arrow already. Arrow encodes them in two thirds of DuckDB's time."""

from collections.abc import Iterator, Sequence
from contextlib import closing

import numpy as np
import pyarrow as pa

from lochan.core.arrow_types import to_arrow
from lochan.core.errors import ExecutionError
from lochan.engine.parquet_write import ParquetLayout, WrittenFile, arrow_codec
from lochan.tables.side_by_side import side_by_side
from lochan.tables.splice.assembly import Group, footer_like, write_files
from lochan.tables.splice.encoding import Encoder, encoded
from lochan.tables.splice.schema import fields_of

_GROUP_ROWS = 122_880  # as DuckDB's, which reads one on each thread
_GROUP_BYTES = 64 * 2**20


def write_batches(
    batches: Iterator[pa.RecordBatch], directory: str, layout: ParquetLayout
) -> list[WrittenFile]:
    """For columns that are not nested. Keeps the rows' order."""
    codec = arrow_codec(layout.compression)
    names = [str(index) for index in range(len(layout.schema.fields))]
    types = (to_arrow(field.type) for field in layout.schema.fields)
    empty = pa.schema(zip(names, types, strict=True)).empty_table()
    footer, _ = encoded(empty, codec, store_decimal_as_integer=True)
    encoder = Encoder(empty.schema, codec, ())

    def encode(parts: Sequence[pa.RecordBatch]) -> Group:
        for part in parts:
            for values, field in zip(part, layout.schema.fields, strict=True):
                _check(values, field.name)
        columns = [pa.chunked_array(map(_as_stored, pieces)) for pieces in zip(*parts, strict=True)]
        chunks = encoder.encode(pa.table(columns, names))
        return Group(len(columns[0]), sum(c.meta.total_compressed_size for c in chunks), chunks)

    like = footer_like(list(fields_of(footer)), footer.created_by, layout)
    with closing(side_by_side(encode, _grouped(batches))) as groups:
        return write_files(groups, like, directory, layout)


def _grouped(batches: Iterator[pa.RecordBatch]) -> Iterator[list[pa.RecordBatch]]:
    parts: list[pa.RecordBatch] = []
    rows = size = 0
    for batch in filter(len, batches):
        parts.append(batch)
        rows, size = rows + len(batch), size + batch.get_total_buffer_size()
        if rows >= _GROUP_ROWS or size >= _GROUP_BYTES:
            yield parts
            parts, rows, size = [], 0, 0
    if parts:
        yield parts


def _check(values: pa.Array, name: str) -> None:
    """Arrow reads any bytes as text, and any integer as a decimal. Other readers do not."""
    is_text = pa.types.is_string(values.type)
    try:
        values.validate(full=not _is_ascii(values) if is_text else pa.types.is_decimal(values.type))
    except pa.ArrowInvalid as error:
        message = f"Cannot read the values for {name}: {error}"
        raise ExecutionError("FAILED_READ_FILE.NO_HINT", message) from None


def _is_ascii(texts: pa.Array) -> bool:
    _, offsets, data = texts.buffers()
    start, end = np.frombuffer(offsets, np.int32)[[texts.offset, texts.offset + len(texts)]]
    return bool(start == end or np.frombuffer(data, np.int8)[start:end].min() >= 0)


def _as_stored(values: pa.Array) -> pa.Array:
    """A short decimal as its integer, which Arrow would be slow to make."""
    if not pa.types.is_decimal(values.type) or values.type.precision > 18:
        return values
    stored = np.dtype(np.int32 if values.type.precision <= 9 else np.int64)
    validity, data = values.buffers()
    lows = np.frombuffer(data, np.int64, 2 * (values.offset + len(values)))[::2].astype(stored)
    kind, buffers = pa.from_numpy_dtype(stored), [validity, pa.py_buffer(lows)]
    return pa.Array.from_buffers(kind, len(values), buffers, offset=values.offset)
