"""Encodes rows as the chunks of one row group, which can go into any file of the same shape."""

from collections.abc import Collection, Iterator
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from lochan.engine import parquet_metadata as m
from lochan.tables.splice import bounds
from lochan.tables.splice.chunks import Chunk, chunks_of
from lochan.tables.splice.schema import Field, fields_of
from lochan.tables.splice.values import has_nan

_SAMPLE_ROWS = 8192
_FEW_VALUES = 256


def encoded(table: pa.Table, codec: str, **options: Any) -> tuple[m.FileMetaData, list[Chunk]]:
    """`options` are those of Arrow's writer."""
    sink = pa.BufferOutputStream()
    pq.write_table(
        table,
        sink,
        row_group_size=max(len(table), 1),
        compression=codec,
        compression_level=m.CODEC_LEVELS.get(codec),
        data_page_version="1.0",  # which every reader knows
        store_schema=False,
        **options,
    )
    file = memoryview(sink.getvalue()).cast("B")
    footer, _ = m.read_footer(file)
    chunks = chunks_of(file, footer.row_groups[0]) if len(table) else []
    for field, values in zip(fields_of(footer), table.columns, strict=True):
        if any(map(has_nan, values.chunks)):
            for chunk in chunks[field.leaves]:
                bounds.drop_float_bounds(chunk.meta)
    return footer, chunks


class Encoder:
    """Chooses each column's encoding from the first rows that are enough to tell."""

    def __init__(self, schema: pa.Schema, codec: str, unique: Collection[str]) -> None:
        """`unique` names columns whose values never repeat."""
        self._codec = codec
        self._flat = [f.name for f in schema if not f.type.num_fields and f.name not in unique]
        self._distinct: dict[str, int] = {}

    def encode(self, table: pa.Table) -> list[Chunk]:
        if not self._distinct and (step := len(table) // _SAMPLE_ROWS):
            sample = table.select(self._flat).take(pa.arange(0, step * _SAMPLE_ROWS, step))
            self._distinct = {name: len(sample[name].unique()) for name in self._flat}
        distinct = self._distinct
        # A dictionary would make the others larger, and slower to write and to read.
        coded = [name for name in self._flat if distinct.get(name, 0) < _SAMPLE_ROWS * 0.8]
        # Arrow compares every value for the bounds, which a short dictionary gives at once.
        few = [
            name
            for name, count in distinct.items()
            if count < _FEW_VALUES and _is_slow_to_compare(table[name].type)
        ]
        if not few:
            return encoded(table, self._codec, use_dictionary=coded)[1]
        footer, others = encoded(table.drop_columns(few), self._codec, use_dictionary=coded)
        found = {field.name: others[field.leaves] for field in fields_of(footer)}
        footer, chunks = encoded(table.select(few), self._codec, write_statistics=False)
        for field, chunk in zip(fields_of(footer), chunks, strict=True):
            found[field.name] = [self._bounded(table.select([field.name]), field, chunk)]
        return [chunk for name in table.column_names for chunk in found[name]]

    def _bounded(self, column: pa.Table, field: Field, chunk: Chunk) -> Chunk:
        dictionary, *pages = chunk.pages()
        if dictionary.num_values > 4 * _FEW_VALUES or not (pages and pages[-1].uses_dictionary):
            return encoded(column, self._codec)[1][0]
        leaf = field.elements[0]
        values = _plain_values(bytes(dictionary.content(self._codec)), leaf)
        chunk.meta.statistics = bounds.of_values(leaf, list(values), column[0].null_count)
        return chunk


def _is_slow_to_compare(kind: pa.DataType) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_decimal(kind))


def _plain_values(data: bytes, leaf: m.SchemaElement) -> Iterator[bytes]:
    end = 0
    while end < len(data):
        start, length = end, leaf.type_length or 0
        if leaf.type == m.BYTE_ARRAY:
            start, length = end + 4, int.from_bytes(data[end : end + 4], "little")
        end = start + length
        yield data[start:end]
