"""Edits the pages that use a dictionary by their indexes, so that only new values are hashed."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from lochan.engine import parquet_metadata as m
from lochan.tables.splice import hybrid
from lochan.tables.splice.chunks import Chunk, Page, from_pages
from lochan.tables.splice.columns import Column
from lochan.tables.splice.edits import ColumnEdit
from lochan.tables.splice.values import as_bits, from_numpy

_MOST_BYTES = 4 * 2**20  # to which new values may grow a dictionary
_BLOCK_ROWS = 32_768


class Coded:
    """The values of such pages. Entry 0 is NULL, and the dictionary's own come after it."""

    def __init__(
        self, column: Column, like: m.ColumnMetaData, dictionary: Page, pages: Sequence[Page]
    ) -> None:
        self._column, self._like, self._dictionary, self._pages = column, like, dictionary, pages
        self._starts = [0, *accumulate(page.num_values for page in pages)]
        count = dictionary.num_values
        entries = column.entries(like, dictionary)
        self._entries = pa.concat_arrays([pa.nulls(1, entries.type), entries])
        # Arrow gives the indexes, if it is handed a dictionary of the numbers themselves.
        numbers = np.arange(1, count + 1, dtype="<i4").tobytes()
        counting = self._dictionary_of(numbers, count, m.CODEC_NAMES[like.codec])
        chunk = from_pages(replace(like, type=m.INT32), [counting, *pages])
        codes = column.bare(m.INT32).decode([chunk], self._starts[-1])
        self.null_count: int = codes.null_count
        self._codes = np.from_dlpack(
            codes.fill_null(from_numpy(np.zeros(1, np.int32))[0]) if self.null_count else codes
        )

    def __len__(self) -> int:
        return len(self._codes)

    def take(self, positions: pa.Array) -> pa.Array:
        return self._entries.take(from_numpy(self._codes).take(positions))

    def edited(
        self, edit: ColumnEdit, codec: str, stale: Iterable[range], every: Iterable[range]
    ) -> Chunk | None:
        """Each range of pages in `stale` becomes one page. None if no row is left.

        If an entry falls out of use it must go, which moves the indexes of `every` page.
        """
        entries, codes = self._updated(edit)
        left = edit.without_deleted(codes)
        if not len(left):
            return None
        used = _used(left, len(entries))
        if len(used) == 1 or entries.nbytes > max(self._entries.nbytes, _MOST_BYTES):
            return self._column.encode(entries.take(from_numpy(left)), codec, dictionary=True)[0]
        if len(used) < len(entries):
            moved = np.zeros(len(entries), np.int32)
            moved[used] = np.arange(len(used))
            entries, left, stale = entries.take(from_numpy(used)), moved[left], every

        [plain] = self._column.required.encode(entries[1:], "none", dictionary=False)
        content = b"".join(page.content("none") for page in plain.pages())
        pages, done = [self._dictionary_of(content, len(used) - 1, codec)], 0
        starts = self._starts - edit.deleted.searchsorted(self._starts)
        width = max(len(used) - 2, 1).bit_length()
        for run in stale:
            pages += self._pages[done : run.start]
            if len(part := left[starts[run.start] : starts[run.stop]]):
                pages.append(self._page_of(part, width, codec))
            done = run.stop
        pages += self._pages[done:]
        nulls = len(left) - int(np.count_nonzero(left))
        statistics = replace(plain.meta.statistics or m.Statistics(), null_count=nulls)
        return from_pages(replace(self._like, codec=m.CODECS[codec]), pages, statistics)

    def _updated(self, edit: ColumnEdit) -> tuple[pa.Array, np.ndarray]:
        """Entries that are new come last, so that the old indexes hold."""
        if not len(edit.updated):
            return self._entries, self._codes
        entries, new = as_bits(self._entries), as_bits(edit.values_as(self._entries.type))
        fresh = new.filter(pc.invert(pc.is_in(new, entries))).unique()
        entries, codes = pa.concat_arrays([entries, fresh]), self._codes.copy()
        codes[edit.updated] = np.from_dlpack(pc.index_in(new, entries))
        return entries.view(self._entries.type), codes

    def _dictionary_of(self, content: bytes, count: int, codec: str) -> Page:
        return Page.of(m.DICTIONARY_PAGE, self._dictionary.encoding, count, content, codec)

    def _page_of(self, codes: np.ndarray, width: int, codec: str) -> Page:
        count, levels = len(codes), b""
        if self._column.elements[0].repetition_type != m.REQUIRED:
            levels = hybrid.repeated(1, count, 1)
            if not codes.min():
                levels, codes = hybrid.encode(codes > 0, 1), codes[codes > 0]
            levels = len(levels).to_bytes(4, "little") + levels
        content = levels + bytes([width]) + hybrid.encode(codes - 1, width)
        return Page.of(m.DATA_PAGE, self._pages[0].encoding, count, content, codec)


def _used(codes: np.ndarray, count: int) -> np.ndarray:
    """The codes that occur, and 0. The first rows usually have them all."""
    seen = np.zeros(count, np.bool_)
    seen[0] = True
    for start in range(0, len(codes), _BLOCK_ROWS):
        seen[codes[start : start + _BLOCK_ROWS]] = True
        if seen.all():
            break
    return np.flatnonzero(seen)
