"""The framing of a log file: blocks, each with a header and its length at both ends."""

import struct
from collections.abc import Mapping
from contextlib import suppress

from msgspec import Struct

# Block types.
COMMAND_BLOCK, DELETE_BLOCK, AVRO_BLOCK, PARQUET_BLOCK = 0, 1, 3, 5
# Header keys.
INSTANT, TARGET_INSTANT, SCHEMA, COMPACTED_TIMES = 0, 1, 2, 4
POSITIONS, IS_PARTIAL, POSITIONS_BASE = 5, 7, 8

_MAGIC = b"#HUDI#"
_VERSION = 1
_START = struct.Struct(">6sqii")  # the magic, the length of what follows, the version, the type
_MOST_KEYS = 64


class Block(Struct, frozen=True):
    """A stretch of damaged bytes has no content, and whatever of its instant can be read."""

    type: int
    header: Mapping[int, str]
    content: memoryview | None
    offset: int
    size: int


def parse(data: bytes) -> list[Block]:
    """Goes on past damage, since a writer may append to what a dead one left half written."""
    blocks, offset, view = [], 0, memoryview(data)
    while offset < len(data):
        try:
            block = _block(view, offset)
        except (struct.error, ValueError):
            end = data.find(_MAGIC, offset + 1)
            block = _damaged(view[offset : len(data) if end < 0 else end], offset)
        blocks.append(block)
        offset += block.size
    return blocks


def serialize(block_type: int, header: Mapping[int, str], content: bytes) -> bytes:
    encoded = {key: text.encode() for key, text in header.items()}
    entries = (struct.pack(">ii", key, len(text)) + text for key, text in encoded.items())
    head = struct.pack(">i", len(encoded)) + b"".join(entries) + struct.pack(">q", len(content))
    length = 8 + len(head) + len(content) + 12
    start = _START.pack(_MAGIC, length, _VERSION, block_type)
    return b"".join((start, head, content, struct.pack(">iq", 0, length + len(_MAGIC))))


def _block(data: memoryview, offset: int) -> Block:
    magic, length, version, block_type = _START.unpack_from(data, offset)
    size = length + len(_MAGIC) + 8
    if magic != _MAGIC or version != _VERSION or not _START.size < size <= len(data) - offset:
        raise ValueError
    block = data[offset : offset + size]
    header: dict[int, memoryview] = {}
    rest = _read_entries(block[_START.size :], header)
    content, rest = _take(rest[8:], struct.unpack_from(">q", rest)[0])
    if _read_entries(rest, {}) != struct.pack(">q", size - 8):
        raise ValueError
    texts = {key: str(value, "utf-8") for key, value in header.items()}
    return Block(block_type, texts, content, offset, size)


def _damaged(stretch: memoryview, offset: int) -> Block:
    header: dict[int, memoryview] = {}
    with suppress(struct.error, ValueError):
        _read_entries(stretch[_START.size :], header)
    instant = bytes(header.get(INSTANT, b""))
    known = {INSTANT: instant.decode()} if instant.isdigit() else {}
    return Block(-1, known, None, offset, len(stretch))


def _read_entries(data: memoryview, entries: dict[int, memoryview]) -> memoryview:
    """Fills `entries` from a header or a footer, and gives what follows it."""
    [count], data = struct.unpack_from(">i", data), data[4:]
    if not 0 <= count <= _MOST_KEYS:
        raise ValueError
    for _ in range(count):
        key, length = struct.unpack_from(">ii", data)
        entries[key], data = _take(data[8:], length)
    return data


def _take(data: memoryview, length: int) -> tuple[memoryview, memoryview]:
    if not 0 <= length <= len(data):
        raise ValueError
    return data[:length], data[length:]
