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
from lochan.tables.splice import bounds
from lochan.tables.splice.chunks import Chunk, from_pages
from lochan.tables.splice.columns import Column
from lochan.tables.splice.repaging import repaged
from lochan.tables.splice.schema import leaf_paths
from lochan.tables.splice.strictness import are_strict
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
    checked, is_usual, is_coded = [], True, False
    for chunk, path in zip(chunks, paths, strict=True):
        old_codec = m.CODEC_NAMES[chunk.meta.codec]
        pages = [repaged(page, path, old_codec, codec) for page in chunk.pages()]
        data = pages[pages[0].type == m.DICTIONARY_PAGE :]
        if any(page.type != m.DATA_PAGE or not page.num_values for page in data):
            raise Unfit
        checked.append(from_pages(replace(chunk.meta, codec=m.CODECS[codec]), pages))
        if checked[-1].meta.num_values != chunk.meta.num_values:
            raise OSError(f"The pages of {column.name} do not agree with the footer.")
        is_usual = is_usual and are_strict(pages, path, codec)
        is_coded = path[-1].type == m.BYTE_ARRAY and all(page.uses_dictionary for page in data)
        if is_coded and len(path) > 1:
            # DuckDB reads an entry that no row uses. Only a flat column's batches show those.
            leaf = replace(column, elements=path[-1:])
            _validate(leaf.entries(checked[-1].meta, pages[0]))
    summaries = [_Summary(path[-1]) for path in paths]
    for values in column.physical.batches(checked, rows, is_coded and len(column.elements) == 1):
        _validate(values)
        for summary, (leaf_values, gaps) in zip(summaries, _leaves_in(values), strict=True):
            summary.add(leaf_values, gaps)
    if [summary.levels for summary in summaries] != [chunk.meta.num_values for chunk in checked]:
        raise OSError(f"The levels of {column.name} contradict each other.")
    if not is_usual:
        if not column.is_encodable:
            raise Unfit
        checked = column.encode(column.decode(checked, rows), codec, dictionary=True)
    kinds = leaf_types(column.field.type)
    for chunk, summary, kind in zip(checked, summaries, kinds, strict=True):
        chunk.meta.statistics = summary.statistics(kind)
    return checked


def leaf_types(kind: pa.DataType) -> list[pa.DataType]:
    members = (kind.field(index).type for index in range(kind.num_fields))
    return [leaf for member in members for leaf in leaf_types(member)] or [kind]


def _leaves_in(values: pa.Array, gaps: int = 0) -> Iterator[tuple[pa.Array, int]]:
    """The values of each, and the number of lists above them that are NULL or empty."""
    if pa.types.is_struct(values.type):
        for member in values.flatten():
            yield from _leaves_in(member, gaps)
    elif pa.types.is_nested(values.type):
        lists = values.view(pa.list_(values.type.field(0)))
        filled = lists.value_lengths().cast(pa.bool_()).true_count
        yield from _leaves_in(lists.flatten(), gaps + len(lists) - filled)
    else:
        yield values, gaps


def _validate(values: pa.Array) -> None:
    try:
        values.validate(full=True)  # text is UTF-8, and indexes are in their dictionary
    except pa.ArrowInvalid:
        raise Unfit from None


class _Summary:
    """Of the values of one leaf."""

    def __init__(self, leaf: m.SchemaElement) -> None:
        self._leaf, self._count, self._has_nan = leaf, 0, False
        self.levels = 0
        self._ends: list[Any] = []

    def add(self, values: pa.Array, gaps: int) -> None:
        self.levels += len(values) + gaps
        self._count += len(values) - values.null_count
        if values.null_count < len(values):
            is_coded = pa.types.is_dictionary(values.type)
            distinct = without_unused(values).dictionary if is_coded else values
            self._has_nan |= has_nan(distinct)
            self._ends += map(bounds.value_of_scalar, pc.min_max(distinct).values())

    def statistics(self, kind: pa.DataType) -> m.Statistics:
        leaf, nulls = self._leaf, self.levels - self._count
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
