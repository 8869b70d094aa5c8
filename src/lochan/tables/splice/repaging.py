"""Makes a page one of version 1, with a given codec, without decoding its values."""

import zlib
from collections.abc import Sequence

from lochan.engine import parquet_metadata as m
from lochan.tables.splice.chunks import Page, decompressed, headed
from lochan.tables.splice.hybrid import varint

_LONG_LITERAL = b"\xfc"  # Snappy's tag for bytes that follow their number, less one, in four


def repaged(page: Page, path: Sequence[m.SchemaElement], old_codec: str, codec: str) -> Page:
    """`path` leads from the top of the schema to the page's leaf."""
    if old_codec == codec and page.type in (m.DATA_PAGE, m.DICTIONARY_PAGE):
        return page
    header, body, size = page.header, page.body, page.header.uncompressed_page_size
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
        if size < 0:
            raise OSError("A page header is damaged.")
        kind, old_codec = m.DATA_PAGE, old_codec if second.is_compressed and size else "none"
    if old_codec == codec == "snappy":
        return _snappy_page(page, levels, body, size)
    content = b"".join((levels, decompressed(body, size, old_codec)))
    return Page.of(kind, page.encoding, page.num_values, content, codec)


def _snappy_page(like: Page, levels: bytes, values: memoryview, size: int) -> Page:
    """Snappy's data is its length, then steps that only look back. So one can go before them."""
    steps = _steps(values)
    size += len(levels)
    head = varint(size)
    if levels:
        head += _LONG_LITERAL + (len(levels) - 1).to_bytes(4, "little") + levels
    header = m.PageHeader(m.DATA_PAGE, size, len(head) + len(steps))
    return headed(header, like.encoding, like.num_values, head, steps)


def snappy_start(data: memoryview) -> memoryview:
    """What the first step gives, which can only be bytes that are stored as they are."""
    steps = _steps(data)
    length = int.from_bytes(steps[:1], "little") >> 2
    if more := max(length - 59, 0):
        length = int.from_bytes(steps[1 : 1 + more], "little")
    return steps[1 + more : 2 + more + length]


def _steps(data: memoryview) -> memoryview:
    return data[next(i for i, byte in enumerate([*data[:5], 0], 1) if byte < 0x80) :]
