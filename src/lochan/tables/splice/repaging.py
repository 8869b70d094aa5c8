"""Makes a page one of version 1, with a given codec, without decoding its values."""

import zlib
from collections.abc import Sequence

import pyarrow as pa

from lochan.engine import parquet_metadata as m
from lochan.engine.thrift_codec import I32, Decoder, encode
from lochan.tables.splice.chunks import Page

_LONG_LITERAL = b"\xfc"  # Snappy's tag for bytes that follow their number, less one, in four


class _DataPageHeaderV2(m.DataPageHeaderV2):
    definition_levels_byte_length: I32 = 0
    repetition_levels_byte_length: I32 = 0
    is_compressed: bool = True


class _PageHeader(m.PageHeader):
    data_page_header_v2: _DataPageHeaderV2 | None = None


def repaged(page: Page, path: Sequence[m.SchemaElement], old_codec: str, codec: str) -> Page:
    """`path` leads from the top of the schema to the page's leaf."""
    if old_codec == codec and page.type in (m.DATA_PAGE, m.DICTIONARY_PAGE):
        return page
    header, start = Decoder(page.data).read(_PageHeader)
    body, size = page.data[start:], header.uncompressed_page_size
    if header.crc is not None and zlib.crc32(body) != header.crc % 2**32:
        raise OSError("A page does not match its checksum.")
    kind, levels = page.type, b""
    if second := header.data_page_header_v2:
        # Its levels are not compressed, and their lengths are in the header.
        lengths = (second.repetition_levels_byte_length, second.definition_levels_byte_length)
        repetitions = {element.repetition_type for element in path}
        are_stored = (m.REPEATED in repetitions, repetitions != {m.REQUIRED})
        for length, is_stored in zip(lengths, are_stored, strict=True):
            levels += length.to_bytes(4, "little") + body[:length] if is_stored else b""
            body, size = body[length:], size - length
        kind, old_codec = m.DATA_PAGE, old_codec if second.is_compressed and size else "none"
    if old_codec == codec == "snappy":
        return _snappy_page(page, levels, body, size)
    if old_codec != "none":
        body = pa.decompress(body, size, "lz4_raw" if old_codec == "lz4" else old_codec)
    return Page.of(kind, page.encoding, page.num_values, b"".join((levels, body)), codec)


def _snappy_page(like: Page, levels: bytes, values: memoryview, size: int) -> Page:
    """Snappy's data is its length, then steps that only look back. So one can go before them."""
    steps = values[next(i for i, byte in enumerate([*values[:5], 0], 1) if byte < 0x80) :]
    size += len(levels)
    shifts = range(0, size.bit_length(), 7)
    head = bytes(size >> shift & 0x7F | (0x80 if size >> shift + 7 else 0) for shift in shifts)
    if levels:
        head += _LONG_LITERAL + (len(levels) - 1).to_bytes(4, "little") + levels
    header = m.PageHeader(m.DATA_PAGE, size, len(head) + len(steps))
    header.data_page_header = m.DataPageHeader(like.num_values, like.encoding)
    data = memoryview(b"".join((start := encode(header), head, steps)))
    return Page(m.DATA_PAGE, like.encoding, like.num_values, len(start) + size, data)
