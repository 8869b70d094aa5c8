"""Writes rows to new file groups as they are computed, so that a load is never held in memory.

It is a bet that no key repeats, that no row is invalid, and that the partitions are few. When the
bet is lost, the caller starts again with a held batch, which deals with all three.
"""

import os
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lochan.core import types as t
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.storage.parallel import Pool
from lochan.tables.arrays import short_strings
from lochan.tables.hudi.base_file import BaseFile, FileFormat, fill
from lochan.tables.hudi.batch import Batch, hash_of, is_deleted
from lochan.tables.hudi.copy_on_write import CopyOnWrite
from lochan.tables.hudi.row_groups import GroupEncoder, RowGroup

_GROUP_ROWS = 100_000
_BUFFER_BYTES = 256 * 2**20
_MOST_PARTITIONS = 100  # each has an open file, and a share of the buffer
_MOST_THREADS = 8


def stream_rows(writer: CopyOnWrite, batch: Batch) -> list[BaseFile] | None:
    keys = writer.keys
    combines = keys.write.combines
    unfit = [is_deleted(batch.row)]
    if keys.config.record_key_fields:
        unfit.append(keys.lacks_key(batch.row))
    if combines:
        unfit += map(build.is_null, keys.ordering_values(batch.row))
    hashed = hash_of(batch.identity(keys)) if combines else typed.literal(0, t.LONG)
    test = build.case([(build.any_of(unfit), typed.literal(None, t.LONG))], hashed)
    # The engine would write a constant out for every row of every batch.
    paths = [batch.path] if keys.config.partition_fields else []
    plan = op.project(batch.rows, [("hash", test), *paths, *writer.new_row(batch)[1:]])
    is_timed = keys.config.has_meta_fields
    times = short_strings([writer.format.time]) if is_timed else pa.nulls(1, pa.string())

    hashes: list[Any] = []
    with ExitStack() as stack:
        files = _Files(writer.format, stack)
        stream = writer.reader.table.engine.stream(plan)
        for rows in stack.enter_context(closing(stream)):
            if rows.column(0).null_count:
                return None
            if combines:
                hashes.append(np.sort(np.from_dlpack(rows.column(0))))
                if _repeats(hashes[-1]):
                    return None
            if len(times) < len(rows):
                times = pa.repeat(times[0], len(rows))
            values = rows.select(range(1 + len(paths), rows.num_columns))
            values = values.add_column(0, "time", times[: len(rows)])
            for partition, part in _by_partition(rows[1], values) if paths else [("", values)]:
                if not files.add(partition, part):
                    return None
        files.finish()
    if len(hashes) > 1:
        every = np.concatenate(hashes)
        hashes.clear()
        every.sort()
        if _repeats(every):
            return None
    return files.written


def _repeats(ordered: Any) -> bool:
    return bool((ordered[1:] == ordered[:-1]).any())


def _by_partition(texts: pa.Array, rows: pa.RecordBatch) -> Iterator[tuple[str, pa.RecordBatch]]:
    paths = texts.dictionary_encode()
    if len(paths.dictionary) == 1:
        yield paths.dictionary[0].as_py(), rows
        return
    order = pc.sort_indices(paths.indices)
    for run in paths.take(order).value_counts().to_pylist():
        yield run["values"], rows.take(order.slice(0, run["counts"]))
        order = order.slice(run["counts"])


class _Files:
    """Gathers each partition's rows into row groups, which other threads encode."""

    def __init__(self, format: FileFormat, stack: ExitStack) -> None:
        self.written: list[BaseFile] = []
        self._format = format
        self._waiting: dict[str, list[pa.RecordBatch]] = {}
        self._bytes: Counter[str] = Counter()
        self._encoder = GroupEncoder(format)
        self._open: dict[str, BaseFile | None] = {}
        self._running: deque[tuple[str, pa.RecordBatch, Future[RowGroup]]] = deque()
        stack.callback(self._close)
        self._threads = min(os.cpu_count() or 1, _MOST_THREADS)
        self._pool = stack.enter_context(Pool(self._threads))

    def add(self, partition: str, rows: pa.RecordBatch) -> bool:
        self._open.setdefault(partition)
        if len(self._open) > _MOST_PARTITIONS:
            return False
        self._waiting.setdefault(partition, []).append(rows)
        self._bytes[partition] += rows.nbytes
        if sum(map(len, self._waiting[partition])) >= _GROUP_ROWS:
            self._flush(partition)
        elif self._bytes.total() > _BUFFER_BYTES:
            self._flush(self._bytes.most_common(1)[0][0])
        return True

    def finish(self) -> None:
        for partition in list(self._waiting):
            self._flush(partition)
        while self._running:
            self._write_next()

    def _flush(self, partition: str) -> None:
        parts = self._waiting.pop(partition)
        del self._bytes[partition]
        rows = parts[0] if len(parts) == 1 else pa.concat_batches(parts)
        self._running.append((partition, rows, self._pool.submit(self._encoder.encode, rows)))
        if len(self._running) > self._threads:
            self._write_next()

    def _write_next(self) -> None:
        """In the order in which the rows came, so that a file gets a run of neighbouring keys."""
        partition, rows, group = self._running.popleft()
        fill(self._open[partition], rows, partial(self._start, partition), group.result())

    def _start(self, partition: str) -> BaseFile:
        if full := self._open[partition]:
            full.close()
        file = self._open[partition] = BaseFile(self._format, partition, None)
        self.written.append(file)
        return file

    def _close(self) -> None:
        for file in self.written:
            file.close()
