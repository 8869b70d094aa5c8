"""A column chunk as bytes: cut into pages, put together from pages, and placed in a file."""

import io
import os
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import BinaryIO

import pyarrow as pa
from msgspec import Struct
from msgspec.structs import replace

from lochan.engine import parquet_metadata as m
from lochan.engine.thrift_codec import Decoder, encode
from lochan.tables.splice.schema import leaf_paths

_UNSENT_BYTES = 4 * 2**20


class Page(Struct, frozen=True, gc=False):
    header: m.PageHeader
    encoding: int
    num_values: int
    data: memoryview  # with its header

    @staticmethod
    def of(kind: int, encoding: int, count: int, content: bytes, codec: str) -> "Page":
        """A dictionary page, or a data page of version 1."""
        body = content if codec == "none" else _codec(codec).compress(content, asbytes=True)
        return headed(m.PageHeader(kind, len(content), len(body)), encoding, count, body)

    @property
    def type(self) -> int:
        return self.header.type

    @property
    def body(self) -> memoryview:
        return self.data[len(self.data) - self.header.compressed_page_size :]

    @property
    def uncompressed_size(self) -> int:
        """With its header."""
        header = self.header
        return len(self.data) - header.compressed_page_size + header.uncompressed_page_size

    @property
    def uses_dictionary(self) -> bool:
        return self.encoding in (m.PLAIN_DICTIONARY, m.RLE_DICTIONARY)

    def content(self, codec: str) -> memoryview:
        """Not for a data page of version 2, of which only a part is compressed."""
        return decompressed(self.body, self.header.uncompressed_page_size, codec)

    def as_data(self) -> "Page":
        """A dictionary has the bytes of a required column's plain page."""
        header = replace(self.header, type=m.DATA_PAGE, dictionary_page_header=None)
        return headed(header, m.PLAIN, self.num_values, self.body)


def headed(header: m.PageHeader, encoding: int, count: int, *body: bytes | memoryview) -> Page:
    if header.type == m.DATA_PAGE:
        header.data_page_header = m.DataPageHeader(count, encoding)
    else:
        header.dictionary_page_header = m.DictionaryPageHeader(count, encoding)
    return Page(header, encoding, count, memoryview(b"".join((encode(header), *body))))


def decompressed(data: memoryview, size: int, codec: str) -> memoryview:
    return data if codec == "none" else memoryview(_codec(codec).decompress(data, size, True))


def _codec(name: str) -> pa.Codec:
    return pa.Codec("lz4_raw" if name == "lz4" else name, m.CODEC_LEVELS.get(name))


class Chunk(Struct, frozen=True):
    """The offsets in `meta` count from the start of `parts`."""

    meta: m.ColumnMetaData
    parts: Sequence[memoryview]
    bloom_filter: memoryview | None = None

    def pages(self) -> list[Page]:
        pages = []
        for part in self.parts:
            decoder, start = Decoder(part), 0
            while start < len(part):
                header, body = decoder.read(m.PageHeader, start)
                end = body + header.compressed_page_size
                values = (
                    header.data_page_header
                    or header.dictionary_page_header
                    or header.data_page_header_v2
                )
                is_sized = header.uncompressed_page_size >= 0 and body <= end <= len(part)
                if values is None or values.num_values < 0 or not is_sized:
                    raise OSError("A page header is damaged.")
                pages.append(Page(header, values.encoding, values.num_values, part[start:end]))
                start = end
        return pages


def chunks_of(file: memoryview, group: m.RowGroup) -> list[Chunk]:
    return [_stored(file, column.meta_data) for column in group.columns if column.meta_data]


def _stored(file: memoryview, meta: m.ColumnMetaData) -> Chunk:
    start = m.start_of(meta)
    data = file[start : start + meta.total_compressed_size]
    if len(data) < meta.total_compressed_size:
        raise OSError("A column chunk runs past the end of the file.")
    bloom_filter = None
    if meta.bloom_filter_offset and meta.bloom_filter_length:
        bloom_filter = file[meta.bloom_filter_offset :][: meta.bloom_filter_length]
    meta = replace(meta, bloom_filter_offset=None, bloom_filter_length=None)
    meta.dictionary_page_offset = 0 if start < meta.data_page_offset else None
    meta.data_page_offset -= start
    return Chunk(meta, [data], bloom_filter)


def from_pages(
    like: m.ColumnMetaData, pages: Sequence[Page], statistics: m.Statistics | None = None
) -> Chunk:
    """`like` gives the column and the codec. Its other encodings are those of the levels."""
    kinds = Counter((page.type, page.encoding) for page in pages)
    has_dictionary = pages[0].type == m.DICTIONARY_PAGE
    levels = {m.RLE, *({m.BIT_PACKED} & {*like.encodings})}
    meta = m.ColumnMetaData(
        like.type,
        sorted(levels | {encoding for _, encoding in kinds}),
        like.path_in_schema,
        like.codec,
        sum(page.num_values for page in pages[has_dictionary:]),
        sum(page.uncompressed_size for page in pages),
        sum(len(page.data) for page in pages),
        data_page_offset=len(pages[0].data) * has_dictionary,
        dictionary_page_offset=0 if has_dictionary else None,
        statistics=statistics,
        encoding_stats=[m.PageEncodingStats(*kind, count) for kind, count in kinds.items()],
    )
    return Chunk(meta, [page.data for page in pages])


class FileWriter:
    """Page indexes are left out: some readers need them for every chunk, if any has one."""

    def __init__(self, target: BinaryIO) -> None:
        self.rows, self.size = 0, target.write(m.MAGIC)
        self._target, self._sent = target, 0
        self._groups: list[m.RowGroup] = []
        self._filters: list[tuple[m.ColumnMetaData, memoryview]] = []

    def add_group(self, rows: int, chunks: Iterable[Chunk]) -> None:
        start, columns, size = self.size, [], 0
        for chunk in chunks:
            meta = replace(chunk.meta, data_page_offset=self.size + chunk.meta.data_page_offset)
            if meta.dictionary_page_offset is not None:
                meta.dictionary_page_offset = self.size
            if chunk.bloom_filter:
                self._filters.append((meta, chunk.bloom_filter))
            self.size += sum(map(self._target.write, chunk.parts))
            size += meta.total_uncompressed_size
            columns.append(m.ColumnChunk(meta_data=meta))
            self._send()
        self.rows += rows
        self._groups.append(m.RowGroup(columns, size, rows, None, start, self.size - start))

    def finish(self, like: m.FileMetaData, entries: Mapping[bytes, bytes | None]) -> int:
        """Gives the file's size. `like` has the schema, and `entries` the key-value metadata."""
        paths = [[element.name for element in path] for path in leaf_paths(like.schema[1:])]
        for group in self._groups:
            for column, path in zip(group.columns, paths, strict=True):
                assert column.meta_data
                column.meta_data.path_in_schema = path
        for meta, data in self._filters:
            meta.bloom_filter_offset, meta.bloom_filter_length = self.size, len(data)
            self.size += self._target.write(data)
        footer = replace(like, num_rows=self.rows, row_groups=self._groups)
        footer.key_value_metadata = [m.KeyValue(*pair) for pair in entries.items()] or None
        return self.size + self._target.write(m.file_ending(footer))

    def _send(self) -> None:
        """Has Linux start writing to the disk, so that the commit's sync finds little left."""
        is_file = isinstance(self._target, io.BufferedWriter)
        if sys.platform == "linux" and is_file and self.size - self._sent > _UNSENT_BYTES:
            os.posix_fadvise(self._target.fileno(), self._sent, 0, os.POSIX_FADV_DONTNEED)
            self._sent = self.size
