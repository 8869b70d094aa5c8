"""Applies changes by writing a new base file for each file group that they touch."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain
from typing import Any

import pyarrow as pa
from msgspec import Struct, field
from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import ExecutionError
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, literal
from lochan.storage.parallel import Pool
from lochan.tables.changes import RowChanges, apply_changes
from lochan.tables.hudi.base_file import BaseFile, FileFormat, fill
from lochan.tables.hudi.batch import Batch
from lochan.tables.hudi.buckets import Bucket
from lochan.tables.hudi.carried import Carried, compacted, layout_for
from lochan.tables.hudi.key_generator import KeyGenerator, concat
from lochan.tables.hudi.reader import Reader
from lochan.tables.hudi.schema import COMMIT_SEQNO, COMMIT_TIME, META_FIELDS
from lochan.tables.splice.edits import edit_of
from lochan.tables.splice.sizes import is_small
from lochan.tables.splice.source import open_source

_GROUP_ROWS = 120_000


class CopyOnWrite(Struct, frozen=True):
    reader: Reader
    keys: KeyGenerator
    changes: RowChanges
    inserts: Batch | None
    format: FileFormat
    stopped: threading.Event = field(default_factory=threading.Event)

    def write(self, large: list[Bucket], small: list[Bucket]) -> list[BaseFile]:
        apart = {bucket.partition for bucket in large if bucket.inserts}
        jobs = [[bucket] for bucket in large] + ([small] if small else [])
        if len(jobs) == 1:
            return self._write(jobs[0], apart)
        # One thread encodes each file, so several files are written at once.
        with Pool(os.cpu_count() or 1) as pool:
            try:
                done = pool.map(partial(self._write, apart=apart), jobs)
                return [file for files in done for file in files]
            finally:
                self.stopped.set()

    def _write(self, buckets: list[Bucket], apart: set[str]) -> list[BaseFile]:
        files: list[BaseFile] = []
        slices = self.reader.view.slices

        def start(partition: str, file_id: str | None) -> BaseFile:
            if files:
                files[-1].close()
            files.append(BaseFile(self.format, partition, file_id))
            stack.callback(files[-1].close)
            return files[-1]

        with ExitStack() as stack:
            numbers = [bucket.slice for bucket in buckets if bucket.slice is not None]
            shared = [n for n in numbers if is_small(slices[n].rows, slices[n].size)]
            filled = [bucket for bucket in buckets if bucket.inserts]
            stored = self._runs(stack, shared, lambda: self._stored(shared))
            inserts = self._runs(
                stack, [b.partition for b in filled], lambda: self._inserts(filled, apart)
            )
            for bucket in buckets:
                file = None
                if bucket.slice is not None:  # with no rows left too, or the old ones would show
                    file = start(bucket.partition, slices[bucket.slice].file_id)
                    one = slices[bucket.slice]
                    if is_small(one.rows, one.size):
                        batches = stored(bucket.slice, None)
                    elif (rest := self._carry(bucket.slice, file)) is not None:
                        batches = rest
                    else:
                        alone = partial(self._stored, [bucket.slice])
                        batches = self._runs(stack, [bucket.slice], alone)(bucket.slice, None)
                    for batch in batches:
                        file.write(batch)
                if bucket.inserts is None:
                    continue
                if bucket.file_id is None:
                    for batch in inserts(bucket.partition, None):
                        file = fill(file, batch, partial(start, bucket.partition, None))
                else:
                    file = file or start(bucket.partition, bucket.file_id)
                    for batch in inserts(bucket.partition, bucket.inserts.rows):
                        file.insert(batch)
        return files

    def _runs(
        self, stack: ExitStack, owners: list[Any], make: Callable[[], op.Operator]
    ) -> Callable[[Any, int | None], Iterator[pa.RecordBatch]]:
        """Gives each owner's rows, or so many of them, when asked in turn.

        A plan has the owner, then an ordinal.
        """

        def split() -> Iterator[tuple[Any, pa.RecordBatch]]:
            plan = make()
            if len(owners) == 1:
                plan = op.project(plan, plan.output[2:])
            else:
                plan = op.Sort(plan.output, plan, tuple(map(typed.SortKey, plan.output[:2])))
            stream = self.reader.table.engine.stream(plan)
            for batch in _coalesced(stack.enter_context(closing(stream))):
                if self.stopped.is_set():
                    raise ExecutionError("OPERATION_CANCELED", "Another file's write failed.")
                if len(owners) == 1:
                    yield owners[0], batch
                    continue
                rows = batch.select(range(2, batch.num_columns))
                for run in batch.column(0).value_counts().to_pylist():
                    yield run["values"], rows.slice(0, run["counts"])
                    rows = rows.slice(run["counts"])

        runs = split()
        ahead: list[tuple[Any, pa.RecordBatch]] = []

        def take(owner: Any, limit: int | None) -> Iterator[pa.RecordBatch]:
            while limit != 0 and (run := (ahead.pop() if ahead else next(runs, None))):
                if run[0] != owner:
                    ahead.append(run)
                    return
                rows = run[1].slice(0, limit)
                if rows.num_rows < run[1].num_rows:
                    ahead.append((owner, run[1].slice(limit)))
                limit = limit and limit - rows.num_rows
                yield rows

        return take

    def _carry(self, number: int, file: BaseFile) -> Iterator[pa.RecordBatch] | None:
        """Splices a slice into the file, and gives the rows that remain. None if it cannot."""
        reader, changes, format = self.reader, self.changes, self.format
        table, stored = reader.table, reader.view.slices[number]
        # Under an earlier schema, the same names may be other fields.
        if not stored.base_file or reader.earlier_schema(number):
            return None
        source = open_source(stored.readable(table))
        if source is None or (layout := layout_for(source, format)) is None:
            return None
        if (updates := changes.updates) is not None and format.has_meta_fields:
            task = literal(number + 1, t.LONG)
            meta = self._meta(
                [literal(format.time, t.STRING), self._seqno(task, updates.output[1])]
            )
            updates = op.project(updates, [*updates.output, *meta])
            updated = (*changes.updated, COMMIT_TIME, COMMIT_SEQNO)
            changes = replace(changes, updates=updates, updated=updated)
        edit, added = edit_of(table.engine, changes, number), []
        if edit is None or (edit and stored.logs):
            return None
        if stored.logs:
            [(_, merged)] = reader.merged_logs([number])
            edit, rows = compacted(source, merged, format.has_meta_fields)
            added = rows.to_batches()
        if not source.allows(edit):
            return None
        file.carry(carried := Carried(source, layout, edit))
        return chain(_coalesced(carried.rest()), added)

    def _stored(self, numbers: list[int]) -> op.Operator:
        fields = (*self.reader.row_id, *META_FIELDS[:3], *self.keys.schema.fields)
        stored = self.reader.read(numbers, [typed.column_for(one) for one in fields])

        def narrowed(plan: op.Operator | None) -> op.Operator | None:
            if plan is None:
                return None
            return op.where(
                plan, build.all_of(build.between(plan.output[0], numbers[0], numbers[-1]))
            )

        changes = self.changes
        changes = replace(
            changes, deletes=narrowed(changes.deletes), updates=narrowed(changes.updates)
        )
        rows = apply_changes(stored, 2, changes)
        number, position, time, seqno, key, *data, updated = rows.output
        # Task 0 is that of the inserts.
        task = build.native(t.LONG, "$0 + 1", number)
        meta = [
            build.case([(updated, literal(self.format.time, t.STRING))], time),
            build.case([(updated, self._seqno(task, position))], seqno),
            key,
        ]
        return op.project(rows, [number, position, *self._meta(meta), *data])

    def _inserts(self, buckets: list[Bucket], apart: set[str]) -> op.Operator:
        batch, span = self.inserts, buckets[0].inserts
        assert batch is not None and span is not None
        if len(buckets) == 1:
            wanted = [_is(batch.path, buckets[0].partition)]
            wanted += build.between(batch.ordinal, span.first, span.last)
        else:
            wanted = [build.negate(_is(batch.path, partition)) for partition in apart]
        rows = op.where(batch.rows, build.all_of(wanted))
        return op.project(rows, [batch.path, batch.ordinal, *self.new_row(batch)])

    def new_row(self, batch: Batch) -> list[Column | tuple[str, Expression]]:
        """The columns that a base file takes, for a row that is inserted."""
        seqno = self._seqno(literal(0, t.LONG), batch.ordinal)
        key = seqno
        if self.keys.config.record_key_fields:
            key = self.keys.record_key(batch.row, self.keys.write.bare_keys)
        meta = self._meta([literal(self.format.time, t.STRING), seqno, key])
        return [*meta, *batch.row.values()]

    def _seqno(self, task: Expression, row: Expression) -> Expression:
        return concat(literal(f"{self.format.time}_", t.STRING), task, literal("_", t.STRING), row)

    def _meta(self, values: list[Expression]) -> list[tuple[str, Expression]]:
        if not self.keys.config.has_meta_fields:
            values = [literal(None, t.STRING)] * len(values)
        return [("meta", value) for value in values]


def _coalesced(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Each becomes a row group, and the engine may end one wherever its input had a seam."""
    held: list[pa.RecordBatch] = []
    for batch in batches:
        held.append(batch)
        if sum(map(len, held)) >= _GROUP_ROWS:
            yield batch if len(held) == 1 else pa.concat_batches(held)
            held = []
    if held:
        yield pa.concat_batches(held)


def _is(path: Column, partition: str) -> Expression:
    return build.compare("=", path, literal(partition, t.STRING))
