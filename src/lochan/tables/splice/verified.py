"""Makes a chunk of a file from outside fit for a table. Of its footer, nothing is taken on trust.

Decoding finds damage and gives the statistics, and costs far less than encoding would.
"""

import struct
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lochan.engine import parquet_metadata as m
from lochan.engine.parquet_pages import RUN_VALUES
from lochan.tables.splice import bounds
from lochan.tables.splice.chunks import Chunk, from_pages
from lochan.tables.splice.columns import Column
from lochan.tables.splice.values import has_nan, without_unused

_INTEGERS = {m.INT32: "<i", m.INT64: "<q"}
_FORMATS = {m.BOOLEAN: "?", **_INTEGERS, **bounds.FLOATS}


class Unfit(Exception):
    """The rows have to be written the plain way."""


def verified(column: Column, chunk: Chunk, rows: int, codec: str) -> Chunk:
    """For a column that is not nested. The bytes that are checked are those that it gives."""
    pages = chunk.pages()
    data = pages[pages[0].type == m.DICTIONARY_PAGE :]
    for page in data:
        is_usual = page.encoding == m.PLAIN or page.uses_dictionary
        if page.type != m.DATA_PAGE or not is_usual or not page.num_values:
            raise Unfit
    chunk = from_pages(chunk.meta, pages)
    if chunk.meta.num_values != rows:
        raise OSError(f"The pages of {column.name} do not agree with the footer.")
    is_coded = chunk.meta.type == m.BYTE_ARRAY and all(page.uses_dictionary for page in data)
    statistics = _statistics(column, column.physical.batches(chunk, rows, is_coded))
    is_padded = (column.created_by or b"").startswith(b"DuckDB")  # see `parquet_pages`
    if is_padded and any(page.num_values < RUN_VALUES for page in data):
        if not column.is_encodable:
            raise Unfit
        [chunk] = column.encode(column.decode([chunk], rows), codec, dictionary=True)
    chunk.meta.statistics = statistics
    return chunk


def _statistics(column: Column, batches: Iterator[pa.Array]) -> m.Statistics:
    [leaf] = column.elements
    nulls, with_nan = 0, False
    ends: list[Any] = []
    for values in batches:
        nulls += values.null_count
        if values.null_count == len(values):
            continue
        try:
            values.validate(full=True)  # text is UTF-8, and indexes are in their dictionary
        except pa.ArrowInvalid:
            raise Unfit from None
        is_coded = pa.types.is_dictionary(values.type)
        distinct = without_unused(values).dictionary if is_coded else values
        with_nan |= has_nan(distinct)
        ends += map(bounds.value_of_scalar, pc.min_max(distinct).values())
    if with_nan or not ends:
        return m.Statistics(null_count=nulls)
    low, high = min(ends), max(ends)
    if leaf.type in _INTEGERS and not _are_in_range(low, high, column.field.type):
        raise Unfit
    if leaf.type in bounds.FLOATS:  # either zero may be there
        low, high = low or -0.0, high or 0.0
    return bounds.of_values(leaf, [_plain(leaf, low), _plain(leaf, high)], nulls)


def _are_in_range(low: int, high: int, kind: pa.DataType) -> bool:
    if pa.types.is_decimal(kind):
        return bool(max(-low, high) < 10**kind.precision)
    return bool(max(~low, high).bit_length() < kind.bit_width)


def _plain(leaf: m.SchemaElement, value: Any) -> bytes:
    if leaf.type in _FORMATS:
        return struct.pack(_FORMATS[leaf.type], value)
    is_text = leaf.type == m.BYTE_ARRAY
    return bytes(value if is_text else value.to_bytes(leaf.type_length, "big", signed=True))
