"""A copy of a Parquet file that is quicker to read, mainly since its pages are not compressed.

The copy is a sparse file, and gets a column only when that is wanted. Its footer sets aside room
for every column and never changes, so queries can read the copy while it grows.
"""

import os
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any, NamedTuple

import deflate
import pyarrow as pa
from msgspec.structs import replace

from lochan.core import cancellation
from lochan.engine import parquet_metadata as m
from lochan.engine.parquet_scan import DELETED
from lochan.engine.thrift_codec import Decoder, encode
from lochan.plan.typed import new_id

_DECIMAL = 5  # the converted type
_PLAIN_ENCODINGS = {m.PLAIN, m.PLAIN_DICTIONARY, m.RLE, m.BIT_PACKED, m.RLE_DICTIONARY}
_INTEGERS = {4: m.INT32, 8: m.INT64}


class _Chunk(NamedTuple):
    leaf: m.SchemaElement  # as in the original
    original: m.ColumnChunk
    copy: m.ColumnChunk
    width: int  # of the integers that its decimals become, or 0


class InflatedFile:
    """Raises one of `parquet_metadata.UNREADABLE` for what it cannot copy.

    `deleted`, a bit string, becomes the column `DELETED`. Columns go by their lower-case names.
    """

    def __init__(self, original: str, deleted: bytes | None, directory: str) -> None:
        self.path = f"{directory}/{new_id()}-{os.path.basename(original)}"
        self.original = original
        self._chunks: dict[bytes, list[_Chunk]] = {}
        data = memoryview(m.mapped(original))
        footer = m.whole_footer(data)[0]
        # Column indexes and Bloom filters keep their places. Offset indexes follow, with twice
        # their room, and still together: DuckDB reads all that lies between those that it needs.
        self._original_size, self._end = len(data), 3 * len(data)
        self._set_room_aside(footer)
        # Only a link names it, so that a process that is killed leaves no data behind.
        self._file = tempfile.TemporaryFile(dir=directory)  # noqa: SIM115
        weakref.finalize(self, _remove, self._file, self.path)
        os.symlink(f"/dev/fd/{self._file.fileno()}", self.path)
        with open(self.path, "r+b") as file:
            file.write(m.MAGIC)
            file.seek(self._end)
            if deleted is not None:
                _add_deleted(file, footer, deleted)
            file.write(m.file_ending(footer))

    def size(self, names: Iterable[bytes]) -> int:
        return sum(_meta(chunk.copy).total_compressed_size for chunk in self._chunks_of(names))

    def jobs(self, names: Iterable[bytes]) -> list[Callable[[], None]]:
        """What copies these columns. They can run side by side."""
        data = memoryview(m.mapped(self.original))
        return [partial(self._copy, data, chunk) for chunk in self._chunks_of(names)]

    def _chunks_of(self, names: Iterable[bytes]) -> Iterator[_Chunk]:
        return (chunk for name in names for chunk in self._chunks.get(name, ()))

    def _set_room_aside(self, footer: m.FileMetaData) -> None:
        """Makes the footer that of the copy."""
        leaves = [index for index, one in enumerate(footer.schema) if not one.num_children]
        columns = zip(*(group.columns for group in footer.row_groups), strict=True)
        spellings: dict[bytes, bytes] = {}
        for number, (index, chunks) in enumerate(zip(leaves, columns, strict=True)):
            leaf, path = footer.schema[index], _meta(chunks[0]).path_in_schema
            if path[-1] != leaf.name or spellings.setdefault(path[0].lower(), path[0]) != path[0]:
                raise ValueError("A column's name is in doubt.")
            if width := _integer_width(leaf, [_meta(chunk) for chunk in chunks]):
                footer.schema[index] = replace(leaf, type=_INTEGERS[width], type_length=None)
            for group, original in zip(footer.row_groups, chunks, strict=True):
                group.columns[number] = copy = self._room_for(original, leaf, width)
                group.file_offset = group.total_compressed_size = None
                chunk = _Chunk(leaf, original, copy, width)
                self._chunks.setdefault(path[0].lower(), []).append(chunk)

    def _room_for(
        self, original: m.ColumnChunk, leaf: m.SchemaElement, width: int
    ) -> m.ColumnChunk:
        meta, copy = replace(_meta(original)), replace(original, file_offset=0)
        size = meta.total_uncompressed_size
        if width:
            size += meta.num_values * (width - (leaf.type_length or 0))
            meta.type, meta.statistics = _INTEGERS[width], _integer_bounds(meta.statistics, width)
            meta.bloom_filter_offset = copy.column_index_offset = None
        if not meta.bloom_filter_length:
            meta.bloom_filter_offset = None
        if size < 0:
            raise ValueError("A column chunk's size is damaged.")
        size += size // 64  # headers state larger sizes
        meta.codec, meta.total_compressed_size, meta.total_uncompressed_size = 0, size, size
        meta.dictionary_page_offset, meta.data_page_offset = None, self._end
        self._end += size
        if copy.offset_index_offset and copy.offset_index_length:
            copy.offset_index_offset = self._original_size + 2 * copy.offset_index_offset
            copy.offset_index_length *= 2
        return replace(copy, meta_data=meta)

    def _copy(self, data: memoryview, chunk: _Chunk) -> None:
        original, copy, meta = chunk.original, chunk.copy, _meta(chunk.copy)
        at = meta.data_page_offset
        end, moved = at + meta.total_compressed_size, {}
        for offset, parts in _inflated_pages(data, chunk):
            moved[offset] = at, (size := self._write(parts, at, end))
            at += size
        if copy.offset_index_offset and copy.offset_index_length and original.offset_index_offset:
            index = Decoder(data).read(m.OffsetIndex, original.offset_index_offset)[0]
            for page in index.page_locations:
                page.offset, page.compressed_page_size = moved[page.offset]
            at = copy.offset_index_offset
            self._write([encode(index)], at, min(at + copy.offset_index_length, 3 * len(data)))
        for start, length in [
            (copy.column_index_offset, copy.column_index_length),
            (meta.bloom_filter_offset, meta.bloom_filter_length),
        ]:
            if start and length:
                self._write([data[start : start + length]], start, len(data))

    def _write(self, parts: list[Any], at: int, end: int) -> int:
        size = sum(map(len, parts))
        if at + size > end or os.pwritev(self._file.fileno(), parts, at) < size:
            raise OSError("There is no room.")
        return size


def _remove(file: IO[bytes], link: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(link)
    file.close()


def _meta(chunk: m.ColumnChunk) -> m.ColumnMetaData:
    if chunk.meta_data is None:
        raise ValueError("A column chunk has no metadata.")
    return chunk.meta_data


def _inflated_pages(data: memoryview, chunk: _Chunk) -> Iterator[tuple[int, list[Any]]]:
    """Each page's offset in the original, and the parts of its copy."""
    meta, decoder = _meta(chunk.original), Decoder(data)
    at, left, inflate = m.start_of(meta), meta.num_values, _inflater(m.CODEC_NAMES[meta.codec])
    while left > 0:
        cancellation.check()
        header, start = decoder.read(m.PageHeader, at)
        size, end = header.uncompressed_page_size, start + header.compressed_page_size
        if end < start or size > meta.total_uncompressed_size:
            raise ValueError("A page header is damaged.")
        levels, body = data[:0], data[start:end]
        if newer := header.data_page_header_v2:  # its levels are never compressed
            length = newer.definition_levels_byte_length + newer.repetition_levels_byte_length
            levels, body = body[:length], body[length:]
        if size <= len(levels):  # it has only NULLs
            body = body[:0]
        elif not newer or newer.is_compressed:
            body = memoryview(inflate(body, size - len(levels)))
        if len(levels) + len(body) != size:
            raise ValueError("A page is damaged.")
        values = header.data_page_header or newer
        if chunk.width and (not values or values.encoding == m.PLAIN):
            if (older := header.data_page_header) and chunk.leaf.repetition_type != m.REQUIRED:
                levels, body = _levels_and_values(body, older)
            body = _as_integers(body, chunk.leaf.type_length or 0, chunk.width)
        header.compressed_page_size = header.uncompressed_page_size = len(levels) + len(body)
        header.crc = None
        yield at, [encode(header), levels, body]
        at, left = end, left - (values.num_values if values else 0)


def _inflater(codec: str) -> Callable[[memoryview, int], Any]:
    def snappy(page: memoryview, size: int) -> Any:
        # Arrow would fill only a part of its result, and not say so.
        stated = 0
        for place, byte in enumerate(page[:5]):
            stated |= (byte & 0x7F) << 7 * place
            if byte < 0x80:
                break
        return pa.decompress(page, min(stated, size), "snappy")

    def gzip(page: memoryview, size: int) -> Any:
        try:
            return deflate.gzip_decompress(page, size)
        except deflate.DeflateError as error:
            raise ValueError(error) from None

    def zstd(page: memoryview, size: int) -> Any:
        return pa.decompress(page, size, "zstd")

    return {"snappy": snappy, "gzip": gzip, "zstd": zstd}[codec]


def _integer_width(leaf: m.SchemaElement, chunks: list[m.ColumnMetaData]) -> int:
    """Hudi stores decimals as big-endian bytes, which DuckDB takes several times as long over."""
    is_decimal = leaf.type == m.FIXED_LEN_BYTE_ARRAY and leaf.converted_type == _DECIMAL
    is_flat = len(chunks[0].path_in_schema) == 1 and leaf.repetition_type != m.REPEATED
    if not (is_decimal and is_flat and leaf.precision and leaf.precision <= 18):
        return 0
    width = 4 if leaf.precision <= 9 else 8
    is_plain = all(_PLAIN_ENCODINGS.issuperset(meta.encodings) for meta in chunks)
    return width if is_plain and 0 < (leaf.type_length or 0) <= width else 0


def _integer_bounds(known: m.Statistics | None, width: int) -> m.Statistics | None:
    if known is None:
        return None
    high, low = (
        int.from_bytes(end, signed=True).to_bytes(width, "little", signed=True) if end else None
        for end in (known.max_value, known.min_value)
    )
    return m.Statistics(null_count=known.null_count, max_value=high, min_value=low)


def _levels_and_values(page: memoryview, header: m.DataPageHeader) -> tuple[memoryview, memoryview]:
    if header.definition_level_encoding != m.RLE:
        raise ValueError("The levels do not state their length.")
    end = 4 + int.from_bytes(page[:4], "little")
    return page[:end], page[end:]


def _as_integers(decimals: memoryview, stored: int, width: int) -> memoryview:
    import numpy as np

    # Each integer takes in the start of the next value, which the shift then drops.
    padded = b"".join([decimals, bytes(width)])
    spread = np.ndarray(len(decimals) // stored, f">i{width}", padded, strides=stored)
    integers = (spread >> 8 * (width - stored)).astype(f"<i{width}", copy=False)
    return memoryview(integers.view(np.uint8))


def _add_deleted(file: IO[bytes], footer: m.FileMetaData, deleted: bytes) -> None:
    import numpy as np

    name, root, first = DELETED.name.encode(), footer.schema[0], 0
    root.num_children = (root.num_children or 0) + 1
    footer.schema.append(m.SchemaElement(m.BOOLEAN, None, m.REQUIRED, name))
    if footer.column_orders:
        footer.column_orders.append(m.ColumnOrder(m.Empty()))
    bits = np.unpackbits(np.frombuffer(deleted, np.uint8))
    for group in footer.row_groups:
        rows, size = group.num_rows, -(-group.num_rows // 8)
        page = encode(m.PageHeader(m.DATA_PAGE, size, size, None, m.DataPageHeader(rows, m.PLAIN)))
        packed = np.packbits(bits[first : first + rows], bitorder="little")
        page += packed.tobytes().ljust(size, b"\0")
        meta = m.ColumnMetaData(m.BOOLEAN, [m.PLAIN], [name], 0, rows, len(page), len(page))
        meta.data_page_offset, first = file.tell(), first + rows
        group.columns.append(m.ColumnChunk(meta_data=meta))
        file.write(page)
