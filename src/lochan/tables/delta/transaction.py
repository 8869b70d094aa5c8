"""One statement's change to a Delta table: the files that it adds, removes, and depends on."""

import time
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Literal

import msgspec
import pyarrow as pa

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.core.settings import Options
from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, column_for, substitute
from lochan.tables import pruning
from lochan.tables.arrays import longs
from lochan.tables.changes import RowChanges, apply_changes
from lochan.tables.delta import actions, conflicts, features, file_actions, schemas
from lochan.tables.delta.actions import DeletionVector, Metadata, Protocol, RemoveFile
from lochan.tables.delta.commit import Committer
from lochan.tables.delta.commit_info import commit_info
from lochan.tables.delta.data_writer import DataWriter
from lochan.tables.delta.file_index import FILE_NUMBER, POSITION, FileIndex
from lochan.tables.delta.snapshot import DeltaSnapshot
from lochan.tables.table import Condition, Operation, Transaction

if TYPE_CHECKING:
    from lochan.tables.delta.table import DeltaTable


class DeltaTransaction(Transaction):
    """With `new_metadata` it creates the table, or replaces the one in `snapshot`."""

    def __init__(
        self,
        table: "DeltaTable",
        operation: Operation,
        snapshot: DeltaSnapshot | None,
        protocol: Protocol,
        new_metadata: Metadata | None,
    ) -> None:
        features.check_options(table.options, table.context.settings, new_metadata is None)
        if snapshot:
            features.check_write(snapshot.state.protocol, snapshot.state.metadata)
        if new_metadata:
            features.check_write(protocol, new_metadata)
            metadata, self._schema = new_metadata, schemas.table_schema(new_metadata)
        else:
            assert snapshot
            metadata, self._schema = snapshot.state.metadata, snapshot.state.schema
        self._table = table
        self._operation = operation
        self._snapshot = snapshot
        self._protocol = protocol
        self._new_metadata = new_metadata
        self._writer = DataWriter(table, self._schema, metadata.configuration)
        self._committer = Committer(table.log, snapshot.state if snapshot else None)
        self._reads: list[conflicts.Read] = []
        self._removes: list[RemoveFile] = []
        self._counts: Counter[str] = Counter()
        self._mode: str | None = None
        if operation.kind in ("update", "delete", "truncate"):
            self._check_may_remove()
        if snapshot and new_metadata:
            self._remove(self._read(Condition()))

    @property
    def schema(self) -> t.StructType:
        return self._schema.logical

    def append(self, rows: op.Operator) -> None:
        self._mode = self._mode or "Append"
        self._writer.write(rows)

    def overwrite(self, rows: op.Operator, scope: Condition | Literal["dynamic"]) -> None:
        self._mode = "Overwrite"
        if self._new_metadata:
            self._writer.write(rows)
        elif isinstance(scope, Condition):
            self._delete_where(scope)
            self._writer.write(rows)
        elif not self._schema.partition_columns:
            self.overwrite(rows, Condition())
        elif adds := self._writer.write(rows):
            table = self._table
            written = file_actions.reconcile(table.engine, [actions.encode(adds)], table.location)
            new = FileIndex(table, self._schema, written.adds, {})
            self._reads.append(lambda index: index.in_partitions_of(new))
            self._remove(self._index.in_partitions_of(new))

    def apply(self, changes: RowChanges, read: Condition) -> None:
        self._depend_on(read)
        parts = [] if changes.inserts is None else [changes.inserts]
        deleted, updated = self._rows_by_file(changes.deletes), self._rows_by_file(changes.updates)
        if survivors := self._remove_touched(deleted, updated):
            columns = list(map(column_for, (FILE_NUMBER, POSITION, *self.schema.fields)))
            changed = apply_changes(self._index.scan(survivors, columns), 2, changes)
            parts.append(op.project(changed, changed.output[2:-1]))
        before = self._writer.rows
        if parts:
            self._writer.write(op.union_all(parts))
        self._counts.update(
            rows_deleted=changes.num_deleted,
            rows_updated=changes.num_updated,
            rows_inserted=changes.num_inserted,
            rows_copied=self._writer.rows - before - changes.num_updated - changes.num_inserted,
        )

    def _publish(self) -> None:
        snapshot, adds = self._snapshot, self._writer.adds
        changes: list[object] = [self._new_metadata] if self._new_metadata else []
        if not snapshot or self._protocol != snapshot.state.protocol:
            changes.append(self._protocol)
        changes += [*self._removes, *adds]
        if not changes:
            return
        for condition in snapshot.scanned if snapshot else ():
            self._depend_on(condition)
        self._counts.update(
            rows_written=self._writer.rows,
            files_added=len(adds),
            bytes_added=sum(add.size for add in adds),
            files_removed=len(self._removes),
            bytes_removed=sum(remove.size for remove in self._removes),
            vectors_removed=sum(remove.deletion_vector is not None for remove in self._removes),
        )
        info = commit_info(
            self._table,
            self._operation,
            self._new_metadata,
            self._mode,
            self._counts,
            snapshot.state.version if snapshot else None,
            is_blind_append=not self._reads,
        )
        data = actions.encode([info, *changes])
        self._committer.commit(data, partial(conflicts.check, snapshot, self._reads))

    def _abort(self) -> None:
        if not self._committer.may_have_committed:
            self._writer.discard()

    @property
    def _index(self) -> FileIndex:
        assert self._snapshot
        return self._snapshot.index

    def _depend_on(self, condition: Condition) -> None:
        self._reads.append(lambda index: index.matching(condition))

    def _read(self, condition: Condition) -> pa.Table:
        self._depend_on(condition)
        return self._index.matching(condition)

    def _delete_where(self, condition: Condition) -> None:
        files = self._read(condition)
        columns, predicates = condition.columns, condition.predicates
        if all(pruning.reads_only(columns, p, self._schema.partition_columns) for p in predicates):
            self._remove(files)
            return
        matches: Expression = build.is_true(build.all_of(predicates))
        candidates = self._index.scan(files, [column_for(FILE_NUMBER), *columns])
        deleted = self._rows_by_file(op.where(candidates, matches))
        if survivors := self._remove_touched(deleted, {}):
            stored: dict[str, Column] = {f.name: column_for(f) for f in self.schema.fields}
            matches = substitute(
                matches, {c.id: stored[c.name] for c in columns if c.name in stored}
            )
            rows = self._index.scan(survivors, list(stored.values()))
            self._writer.write(op.where(rows, build.negate(matches)))

    def _rows_by_file(self, rows: op.Operator | None) -> dict[int, int]:
        """How many of the rows, which begin with their file's number, each file has."""
        if rows is None:
            return {}
        counted = op.aggregate(rows, [("file", rows.output[0])], [("rows", build.count_rows())])
        return dict(self._table.engine.rows(counted))

    def _remove_touched(self, deleted: dict[int, int], updated: dict[int, int]) -> pa.Table | None:
        """Removes the files with a changed row, and returns those in which any row lives on."""
        numbers = sorted(deleted.keys() | updated.keys())
        if not numbers:
            return None
        files = self._index.files.take(longs(numbers))
        self._remove(files)
        sizes = self._index.row_counts(files)["rows"].to_pylist()
        kept = [n for n, size in zip(numbers, sizes, strict=True) if deleted.get(n, -1) != size]
        return self._index.files.take(longs(kept)) if kept else None

    def _remove(self, files: pa.Table) -> None:
        if files.num_rows:
            self._check_may_remove()
        now = time.time_ns() // 1_000_000
        names = ("path", "partitionValues", "size", "tags", "deletionVector")
        columns = [column.to_pylist() for column in self._index.actions(files, *names).columns]
        for path, values, size, tags, vector in zip(*columns, strict=True):
            self._removes.append(
                RemoveFile(
                    path,
                    deletion_timestamp=now,
                    data_change=True,
                    extended_file_metadata=True,
                    partition_values=dict(values or ()),
                    size=size or 0,
                    tags=dict(tags) if tags else None,
                    deletion_vector=vector and msgspec.convert(vector, DeletionVector),
                )
            )

    def _check_may_remove(self) -> None:
        if self._snapshot and Options(self._snapshot.properties).boolean("delta.appendOnly"):
            raise AnalysisError(
                "DELTA_CANNOT_MODIFY_APPEND_ONLY",
                f"The table at {self._table.location} only allows appends, since its property"
                " delta.appendOnly is true.",
            )
