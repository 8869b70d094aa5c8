"""Makes the chunks of a file from outside fit for a table. Its footer is not taken on trust.

Decoding finds damage and gives the statistics, and costs far less than encoding would.
"""

import struct
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from lochan.engine import parquet_metadata as m
from lochan.engine.parquet_pages import RUN_VALUES
from lochan.tables.splice import bounds
from lochan.tables.splice.chunks import Chunk, Page, from_pages
from lochan.tables.splice.columns import Column
from lochan.tables.splice.repaging import repaged
from lochan.tables.splice.schema import leaf_paths
from lochan.tables.splice.values import has_nan, without_unused

_INTEGERS = {m.INT32: "<i", m.INT64: "<q"}
_FORMATS = {m.BOOLEAN: "?", **_INTEGERS, **bounds.FLOATS}


class Unfit(Exception):
    """The rows have to be written the plain way."""


def verified(column: Column, chunks: Sequence[Chunk], rows: int, codec: str) -> list[Chunk]:
    """A column's chunks in one row group, with the codec and with pages that every reader knows.

    What is checked is what they hold then.
    """
    paths = list(leaf_paths(column.elements))
    checked, data = [], list[Page]()
    for chunk, path in zip(chunks, paths, strict=True):
        old_codec = m.CODEC_NAMES[chunk.meta.codec]
        pages = [repaged(page, path, old_codec, codec) for page in chunk.pages()]
        data += (own := pages[pages[0].type == m.DICTIONARY_PAGE :])
        if any(page.type != m.DATA_PAGE or not page.num_values for page in own):
            raise Unfit
        checked.append(from_pages(replace(chunk.meta, codec=m.CODECS[codec]), pages))
        if checked[-1].meta.num_values != chunk.meta.num_values:
            raise OSError(f"The pages of {column.name} do not agree with the footer.")
    is_coded = column.elements[0].type == m.BYTE_ARRAY and all(p.uses_dictionary for p in data)
    summaries = [_Summary(path[-1]) for path in paths]
    for values in column.physical.batches(checked, rows, is_coded):
        try:
            values.validate(full=True)  # text is UTF-8, and indexes are in their dictionary
        except pa.ArrowInvalid:
            raise Unfit from None
        for summary, leaf_values in zip(summaries, leaves_in(values), strict=True):
            summary.add(leaf_values)
    if not all(_is_usual(page, column) for page in data):
        if not column.is_encodable:
            raise Unfit
        checked = column.encode(column.decode(checked, rows), codec, dictionary=True)
    kinds = (values.type for values in leaves_in(pa.nulls(0, column.field.type)))
    for chunk, summary, kind in zip(checked, summaries, kinds, strict=True):
        chunk.meta.statistics = summary.statistics(chunk.meta.num_values, kind)
    return checked


def leaves_in(values: pa.Array) -> Iterator[pa.Array]:
    if pa.types.is_struct(values.type):
        for member in values.flatten():
            yield from leaves_in(member)
    elif pa.types.is_nested(values.type):
        yield from leaves_in(values.view(pa.list_(values.type.field(0))).flatten())
    else:
        yield values


def _is_usual(page: Page, column: Column) -> bool:
    is_padded = (column.created_by or b"").startswith(b"DuckDB")  # see `parquet_pages`
    is_short = is_padded and page.num_values < RUN_VALUES
    return not is_short and (page.encoding == m.PLAIN or page.uses_dictionary)


class _Summary:
    """Of the values of one leaf."""

    def __init__(self, leaf: m.SchemaElement) -> None:
        self._leaf, self._count, self._has_nan = leaf, 0, False
        self._ends: list[Any] = []

    def add(self, values: pa.Array) -> None:
        self._count += len(values) - values.null_count
        if values.null_count < len(values):
            is_coded = pa.types.is_dictionary(values.type)
            distinct = without_unused(values).dictionary if is_coded else values
            self._has_nan |= has_nan(distinct)
            self._ends += map(bounds.value_of_scalar, pc.min_max(distinct).values())

    def statistics(self, num_values: int, kind: pa.DataType) -> m.Statistics:
        leaf, nulls = self._leaf, num_values - self._count
        if self._has_nan or not self._ends:
            return m.Statistics(null_count=nulls)
        low, high = min(self._ends), max(self._ends)
        if leaf.type in _INTEGERS and not _are_in_range(low, high, kind):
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
