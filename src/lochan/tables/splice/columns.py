"""Decodes and encodes some pages of one column. Arrow does both, on a small file in memory."""

import io
from collections.abc import Iterator, Sequence
from functools import cached_property

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec.structs import replace

from lochan.engine import parquet_metadata as m
from lochan.tables.splice.chunks import Chunk, FileWriter, Page, from_pages
from lochan.tables.splice.encoding import encoded
from lochan.tables.splice.schema import Field, fields_of, leaf_paths, shape

_BATCH_ROWS = 131_072


class Column(Field, frozen=True, dict=True):
    created_by: bytes | None

    @cached_property
    def field(self) -> pa.Field:
        return self._open((), 0).schema_arrow.field(0)

    @cached_property
    def is_encodable(self) -> bool:
        """Whether Arrow lays its values out as the file does."""
        return shape(self._as_written) == shape(self.elements)

    @cached_property
    def _as_written(self) -> list[m.SchemaElement]:
        return self._encoded(pa.nulls(0, self.field.type), "none", False)[0].schema[1:]

    @cached_property
    def physical(self) -> "Column":
        """Gives integers as they are stored. Arrow is slow to widen them to decimals, and back."""
        elements = [_bare(e, e.type) if e.type in (m.INT32, m.INT64) else e for e in self.elements]
        return replace(self, elements=elements)

    @cached_property
    def required(self) -> "Column":
        """Its plain pages have no levels, and so are laid out as a dictionary is."""
        return replace(self, elements=[replace(self.elements[0], repetition_type=m.REQUIRED)])

    def bare(self, stored: int) -> "Column":
        """With this physical type, and no logical one."""
        return replace(self, elements=[_bare(self.elements[0], stored)])

    def decode(self, chunks: Sequence[Chunk], rows: int) -> pa.Array:
        values = self._reader(chunks, rows, as_dictionary=False).read_column(0)
        if len(values) != rows:
            raise OSError(f"The pages of {self.name} do not agree with the footer.")
        return values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()

    def entries(self, like: m.ColumnMetaData, dictionary: Page) -> pa.Array:
        chunk = from_pages(like, [dictionary.as_data()])
        return self.required.decode([chunk], dictionary.num_values)

    def batches(self, chunks: Sequence[Chunk], rows: int, is_coded: bool) -> Iterator[pa.Array]:
        reader = self._reader(chunks, rows, as_dictionary=is_coded)
        for batch in reader.iter_batches(_BATCH_ROWS, [0], use_threads=False):
            rows -= len(batch)
            yield batch[0]
        if rows:
            raise OSError(f"The pages of {self.name} do not agree with the footer.")

    def encode(self, values: pa.Array, codec: str, dictionary: bool) -> list[Chunk]:
        """A chunk for each leaf."""
        return self._encoded(values, codec, dictionary)[1]

    def encode_like(self, chunks: Sequence[Chunk], values: pa.Array, codec: str) -> list[Chunk]:
        """With a dictionary for each leaf whose chunk has one."""
        coded = [
            ".".join(element.name.decode() for element in path)
            for path, chunk in zip(leaf_paths(self._as_written), chunks, strict=True)
            if chunk.meta.dictionary_page_offset is not None
        ]
        return self._encoded(values, codec, coded)[1]

    def _reader(self, chunks: Sequence[Chunk], rows: int, as_dictionary: bool) -> pq.ParquetReader:
        # With 64-bit offsets, a chunk of any size is one array.
        options = {"read_dictionary": [0]} if as_dictionary else {"binary_type": pa.large_binary()}
        return self._open(chunks, rows, page_checksum_verification=True, **options).reader

    def _open(self, chunks: Sequence[Chunk], rows: int, **options: object) -> pq.ParquetFile:
        schema = [m.SchemaElement(name=b"root", num_children=1), *self.elements]
        writer = FileWriter(data := io.BytesIO())
        if chunks:
            writer.add_group(rows, (replace(chunk, bloom_filter=None) for chunk in chunks))
        writer.finish(m.FileMetaData(schema=schema, created_by=self.created_by), {})
        source = pa.BufferReader(data.getvalue())
        return pq.ParquetFile(source, coerce_int96_timestamp_unit="us", **options)

    def _encoded(
        self, values: pa.Array, codec: str, dictionary: bool | list[str]
    ) -> tuple[m.FileMetaData, list[Chunk]]:
        leaves = [element for element in self.elements if not element.num_children]
        return encoded(
            pa.Table.from_arrays([values], schema=pa.schema([self.field.with_type(values.type)])),
            codec,
            use_dictionary=dictionary,
            use_deprecated_int96_timestamps=any(leaf.type == m.INT96 for leaf in leaves),
            store_decimal_as_integer=any(
                leaf.precision and leaf.type in (m.INT32, m.INT64) for leaf in leaves
            ),
        )


def _bare(leaf: m.SchemaElement, stored: int | None) -> m.SchemaElement:
    return m.SchemaElement(stored, None, leaf.repetition_type, leaf.name)


def columns_of(footer: m.FileMetaData) -> list[Column]:
    return [Column(one.elements, one.leaves, footer.created_by) for one in fields_of(footer)]
