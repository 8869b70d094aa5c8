"""Finds pages that Arrow decodes, but that other readers refuse or read in another way."""

from collections.abc import Sequence

from lochan.engine import parquet_metadata as m
from lochan.tables.splice import hybrid
from lochan.tables.splice.chunks import Page
from lochan.tables.splice.repaging import snappy_start


def are_strict(pages: Sequence[Page], path: Sequence[m.SchemaElement], codec: str) -> bool:
    """Whether pages of version 1 are plain or use a dictionary, and keep to the specification."""
    if codec == "none" and any(page.uncompressed_size != len(page.data) for page in pages):
        return False
    data = pages[pages[0].type == m.DICTIONARY_PAGE :]
    repetitions = [element.repetition_type for element in path]
    greatest = repetitions.count(m.REPEATED), len(path) - repetitions.count(m.REQUIRED)
    first, second = ({m.RLE} if level else {m.RLE, m.BIT_PACKED} for level in greatest)
    widths = [level.bit_length() for level in greatest if level]
    return all(
        (own := page.header.data_page_header)
        and own.repetition_level_encoding in first
        and own.definition_level_encoding in second
        and (page.encoding == m.PLAIN or page.uses_dictionary)
        and (page.header.crc is not None or _has_whole_runs(page, widths, codec))
        for page in data
    )


def _has_whole_runs(page: Page, widths: Sequence[int], codec: str) -> bool:
    """`widths` are those of its levels."""
    count = page.num_values
    if page.encoding == m.PLAIN:
        start = snappy_start(page.body) if codec == "snappy" else page.body[:0]
        return (
            _after_levels(start, widths, count) is not None  # then nothing is decompressed
            or _after_levels(page.content(codec), widths, count) is not None
        )
    if not (rest := _after_levels(page.content(codec), widths, count)):
        return False
    return rest[0] <= 32 and hybrid.is_well_formed(rest[1:], rest[0], count)


def _after_levels(content: memoryview, widths: Sequence[int], count: int) -> memoryview | None:
    """None unless they are all there, and well formed."""
    for width in widths:
        end = 4 + int.from_bytes(content[:4], "little")
        if end > len(content) or not hybrid.is_well_formed(content[4:end], width, count):
            return None
        content = content[end:]
    return content
