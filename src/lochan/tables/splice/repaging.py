"""Gives a chunk pages of version 1 and another codec, without decoding its values."""

import zlib
from collections.abc import Sequence

import pyarrow as pa
from msgspec.structs import replace

from lochan.engine import parquet_metadata as m
from lochan.engine.thrift_codec import I32, Decoder
from lochan.tables.splice.chunks import Chunk, Page, from_pages


class _DataPageHeaderV2(m.DataPageHeaderV2):
    definition_levels_byte_length: I32 = 0
    repetition_levels_byte_length: I32 = 0
    is_compressed: bool = True


class _PageHeader(m.PageHeader):
    data_page_header_v2: _DataPageHeaderV2 | None = None


def unpacked(
    like: m.ColumnMetaData, pages: Sequence[Page], path: Sequence[m.SchemaElement]
) -> Chunk:
    """Uncompressed. `path` leads from the top of the schema to the leaf."""
    kinds = {element.repetition_type for element in path}
    has_levels = (m.REPEATED in kinds, kinds != {m.REQUIRED})
    plain = [_unpacked(page, m.CODEC_NAMES[like.codec], has_levels) for page in pages]
    return from_pages(replace(like, codec=m.CODECS["none"], encodings=[]), plain)


def packed(chunk: Chunk, codec: str) -> Chunk:
    pages = [
        Page.of(page.type, page.encoding, page.num_values, page.content("none"), codec)
        for page in chunk.pages()
    ]
    return from_pages(replace(chunk.meta, codec=m.CODECS[codec]), pages)


def _unpacked(page: Page, codec: str, has_levels: tuple[bool, bool]) -> Page:
    header, start = Decoder(page.data).read(_PageHeader)
    body, size = page.data[start:], header.uncompressed_page_size
    if header.crc is not None and zlib.crc32(body) != header.crc % 2**32:
        raise OSError("A page does not match its checksum.")
    kind, parts = page.type, list[bytes | memoryview]()
    if second := header.data_page_header_v2:
        # Its levels are not compressed, and their lengths are in the header.
        lengths = (second.repetition_levels_byte_length, second.definition_levels_byte_length)
        for length, is_kept in zip(lengths, has_levels, strict=True):
            parts += [length.to_bytes(4, "little"), body[:length]] if is_kept else []
            body, size = body[length:], size - length
        kind, codec = m.DATA_PAGE, codec if second.is_compressed and size else "none"
    name = "lz4_raw" if codec == "lz4" else codec
    parts.append(body if codec == "none" else pa.decompress(body, size, name))
    return Page.of(kind, page.encoding, page.num_values, b"".join(parts), "none")
