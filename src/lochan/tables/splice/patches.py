"""Edits one column of one row group, and encodes as few of its pages as it can."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from lochan.engine import parquet_metadata as m
from lochan.tables.splice import bounds
from lochan.tables.splice.chunks import Chunk, from_pages
from lochan.tables.splice.columns import Column
from lochan.tables.splice.dictionaries import Coded
from lochan.tables.splice.edits import ColumnEdit
from lochan.tables.splice.values import are_identical, from_numpy, repeated

RUN_ROWS = 65_536  # decoded at once, which keeps them in the processor's cache


def edited(
    column: Column, chunks: Sequence[Chunk], rows: int, edit: ColumnEdit, codec: str
) -> Sequence[Chunk]:
    is_new = 2 * len(edit.updated) > rows  # then the old values tell little of how to encode
    if len(column.elements) == 1:  # a page of a repeated field need not end with a row
        column = column if len(edit.updated) else column.physical
        pages = _Pages(column, chunks[0], edit)
        if pages.are_usual and not is_new:
            return [pages.edited(codec)]
    old = column.decode(chunks, rows)
    if _changes_nothing(edit, old):
        return chunks
    new = edit.applied_to(old)
    if is_new:
        return column.encode(new, codec, dictionary=True)
    return column.encode_like(chunks, new, codec)


def constant(column: Column, rows: int, text: str | None, codec: str) -> Sequence[Chunk]:
    """Runs of one value have the same bytes, so only the first and the last are encoded."""
    count, rest = divmod(rows - 1, RUN_ROWS)
    [last] = column.encode(repeated(text, rest + 1), codec, dictionary=True)
    if not count:
        return [last]
    [full] = column.encode(repeated(text, RUN_ROWS), codec, dictionary=True)
    return [from_pages(last.meta, last.pages() + full.pages()[1:] * count, last.meta.statistics)]


def _changes_nothing(edit: ColumnEdit, old: pa.Array | Coded) -> bool:
    if len(edit.deleted):
        return False
    before = old.take(from_numpy(edit.updated))
    return are_identical(before, edit.values_as(before.type))


class _Pages:
    """A chunk with one value for each row. A run is a range of its data pages.

    Pages that use the dictionary go on using one, since some readers cannot go back to it after
    a plain page.
    """

    def __init__(self, column: Column, chunk: Chunk, edit: ColumnEdit) -> None:
        self._column, self._chunk, self._edit = column, chunk, edit
        self._leaf = column.elements[0]
        pages = chunk.pages()
        self._dictionary = pages[: pages[0].type == m.DICTIONARY_PAGE]
        self._pages = pages = pages[len(self._dictionary) :]
        self._starts = [0, *accumulate(page.num_values for page in pages)]
        self._coded = sum(page.uses_dictionary for page in pages)
        if self._starts[-1] != chunk.meta.num_values or (self._coded and not self._dictionary):
            raise OSError(f"The pages of {column.name} do not agree with the footer.")
        self._last: tuple[range, pa.Array | Coded] | None = None

    @property
    def are_usual(self) -> bool:
        """In a codec that Arrow has, and with those that use the dictionary first."""
        is_in_order = all(page.uses_dictionary for page in self._pages[: self._coded])
        return is_in_order and self._chunk.meta.codec in m.CODEC_NAMES

    def edited(self, codec: str) -> Chunk:
        edit, own = self._edit, m.CODEC_NAMES[self._chunk.meta.codec]
        touched = np.unique(np.searchsorted(self._starts, edit.touched, "right") - 1).tolist()
        if not len(edit.deleted) and all(
            _changes_nothing(self._within(run), self._decode(run))
            for run in self._runs_to_decode(touched)
        ):
            return self._chunk
        # A chunk has one codec. If that is not the table's, it may be a far slower one.
        rows = sum(self._pages[index].num_values for index in touched)
        is_few = own == codec or rows < self._starts[-1] // 4
        if is_few and self._takes_plain_pages and (patched := self._with(touched, own)):
            return patched
        whole = self._with(range(len(self._pages)), codec)
        assert whole
        return whole

    @property
    def _takes_plain_pages(self) -> bool:
        """No writer mixes them with other kinds, so no reader has been tried on that."""
        return all(
            page.type == m.DATA_PAGE and (page.encoding == m.PLAIN or page.uses_dictionary)
            for page in self._pages
        )

    def _with(self, stale: Sequence[int], codec: str) -> Chunk | None:
        """With these pages encoded. None if a value that goes may be a bound of the others."""
        runs = self._runs_to_decode(stale)
        is_whole = sum(map(len, runs)) == len(self._pages)
        dictionary, pages = self._dictionary if self._coded else [], []
        parts, gone, done, nulls, rows = [], [], 0, 0, 0
        for run in runs:
            old, edit = self._decode(run), self._within(run)
            nulls, rows = nulls + old.null_count, rows + len(old)
            gone += [] if is_whole else [old.take(from_numpy(edit.touched))]
            if isinstance(old, Coded):
                coded = (index for index in stale if index < self._coded)
                chunk = old.edited(edit, codec, self._runs(coded), self._runs(run))
            elif len(new := edit.applied_to(old)):
                [chunk] = self._column.encode(new, codec, dictionary=False)
            else:
                chunk = None
            written = chunk.pages() if chunk else []
            own = [page for page in written[:1] if page.type == m.DICTIONARY_PAGE]
            dictionary = own if isinstance(old, Coded) else dictionary
            pages += self._pages[done : run.start] + written[len(own) :]
            parts += [chunk.meta] if chunk else []
            done = run.stop
        pages = dictionary + pages + self._pages[done:]
        if not is_whole:
            if not self._keeps_bounds(pa.concat_arrays(gone)):
                return None
            meta = self._chunk.meta
            kept = replace(meta.statistics or m.Statistics())
            kept.null_count = None if kept.null_count is None else kept.null_count - nulls
            parts.append(replace(meta, num_values=meta.num_values - rows, statistics=kept))
        return from_pages(parts[-1], pages, bounds.combined(self._leaf, parts))

    def _keeps_bounds(self, gone: pa.Array) -> bool:
        """Readers answer `min` and `max` from bounds, so those that are wide will not do."""
        stored = bounds.range_of(self._leaf, self._chunk.meta.statistics)
        if stored is None or gone.null_count == len(gone):
            return True
        [chunk] = self._column.encode(gone, "none", dictionary=False)
        lost = bounds.range_of(self._leaf, chunk.meta.statistics)
        return lost is not None and stored[0] < lost[0] and lost[1] < stored[1]

    def _runs_to_decode(self, indexes: Sequence[int]) -> list[range]:
        """The pages that use the dictionary go together."""
        plain = list(self._runs(index for index in indexes if index >= self._coded))
        return [range(self._coded), *plain] if indexes[0] < self._coded else plain

    def _runs(self, indexes: Iterable[int]) -> Iterator[range]:
        run = range(0)
        for index in indexes:
            is_short = self._starts[index] - self._starts[run.start] < RUN_ROWS
            if run and index == run.stop and is_short:
                run = range(run.start, index + 1)
                continue
            if run:
                yield run
            run = range(index, index + 1)
        if run:
            yield run

    def _within(self, run: range) -> ColumnEdit:
        return self._edit.within(self._starts[run.start], self._starts[run.stop])

    def _decode(self, run: range) -> pa.Array | Coded:
        if self._last is None or self._last[0] != run:
            meta, pages = self._chunk.meta, self._pages[run.start : run.stop]
            if run.start < self._coded:
                self._last = run, Coded(self._column, meta, self._dictionary[0], pages)
            else:
                chunk = from_pages(meta, pages)
                self._last = run, self._column.decode([chunk], chunk.meta.num_values)
        return self._last[1]
