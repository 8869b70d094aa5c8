"""Writes rows to new file groups as they are computed, so that a load is never held in memory.

It is a bet that no key repeats, that no row is invalid, and that the partitions are few. When the
bet is lost, the caller starts again with a held batch, which deals with all three.
"""

import os
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lochan.core import types as t
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.tables.hudi.base_file import BaseFile, FileFormat, fill
from lochan.tables.hudi.batch import Batch, hash_of, is_deleted
from lochan.tables.hudi.copy_on_write import CopyOnWrite

_GROUP_ROWS = 100_000
_BUFFER_BYTES = 256 * 2**20
_MOST_PARTITIONS = 100  # each has an open file, and a share of the buffer
_GROUPS_PER_TURN = 8  # to one thread, so that its file gets a run of neighbouring keys
_MOST_THREADS = 4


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
    plan = op.project(batch.rows, [("hash", test), batch.path, *writer.new_row(batch)])

    hashes: list[Any] = []
    with ExitStack() as stack:
        files = _Files(writer.format, stack)
        stream: Any = writer.reader.table.engine.stream(plan)
        for rows in stack.enter_context(closing(stream)):
            if rows.column(0).null_count:
                return None
            if combines:
                hashes.append(np.sort(np.from_dlpack(rows.column(0))))
                if _repeats(hashes[-1]):
                    return None
            for partition, part in _by_partition(rows):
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


def _by_partition(batch: pa.RecordBatch) -> Iterator[tuple[str, pa.RecordBatch]]:
    paths, rows = batch.column(1).dictionary_encode(), batch.select(range(2, batch.num_columns))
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
        self._turns: dict[str, int] = {}
        self._open: dict[tuple[str, int], BaseFile] = {}
        self._running: deque[Future[None]] = deque()
        stack.callback(self._close)
        # The engine needs about as much time to make the rows.
        count = min(max((os.cpu_count() or 1) // 2, 1), _MOST_THREADS)
        self._threads = [stack.enter_context(ThreadPoolExecutor(1)) for _ in range(count)]

    def add(self, partition: str, rows: pa.RecordBatch) -> bool:
        self._turns.setdefault(partition, len(self._turns) * _GROUPS_PER_TURN)
        if len(self._turns) > _MOST_PARTITIONS:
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
        for job in self._running:
            job.result()

    def _flush(self, partition: str) -> None:
        parts = self._waiting.pop(partition)
        del self._bytes[partition]
        thread = self._turns[partition] // _GROUPS_PER_TURN % len(self._threads)
        self._turns[partition] += 1
        self._running.append(self._threads[thread].submit(self._write, partition, thread, parts))
        if len(self._running) > (len(self._threads) - 1) * _GROUPS_PER_TURN + 2:
            self._running.popleft().result()

    def _write(self, partition: str, thread: int, parts: list[pa.RecordBatch]) -> None:
        rows = parts[0] if len(parts) == 1 else pa.concat_batches(parts)
        start = partial(self._start, partition, thread)
        fill(self._open.get((partition, thread)), rows, start)

    def _start(self, partition: str, thread: int) -> BaseFile:
        if full := self._open.get((partition, thread)):
            full.close()
        file = self._open[partition, thread] = BaseFile(self._format, partition, None)
        self.written.append(file)
        return file

    def _close(self) -> None:
        for file in self.written:
            file.close()
