"""One statement's change to a Delta table: the files that it adds, removes, and depends on."""

import time
from collections import Counter
from collections.abc import Iterable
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
from lochan.tables.delta.actions import AddFile, DeletionVector, Metadata, Protocol, RemoveFile
from lochan.tables.delta.commit import Committer
from lochan.tables.delta.commit_info import NamedOperation, commit_info
from lochan.tables.delta.data_writer import FILE_BYTES, DataWriter
from lochan.tables.delta.file_index import FILE_NUMBER, POSITION, FileIndex
from lochan.tables.delta.snapshot import DeltaSnapshot
from lochan.tables.table import Condition, Operation, Transaction

if TYPE_CHECKING:
    from lochan.tables.delta.table import DeltaTable


class DeltaTransaction(Transaction):
    """`operation` is a statement that writes rows, or else any name and parameters for history."""

    def __init__(
        self,
        table: "DeltaTable",
        operation: Operation | NamedOperation,
        snapshot: DeltaSnapshot | None,
        protocol: Protocol,
        metadata: Metadata,
    ) -> None:
        features.check_options(table.options)
        if snapshot:
            features.check_write(snapshot.state.protocol, snapshot.state.metadata)
        self.table = table
        self.snapshot = snapshot
        self.protocol = protocol
        self.metadata = metadata
        self.metrics: dict[str, object] = {}
        if not snapshot or (protocol, metadata) != (
            snapshot.state.protocol,
            snapshot.state.metadata,
        ):
            features.check_write(protocol, metadata)
        self._schema = schemas.table_schema(metadata, protocol.min_reader_version > 1)
        self._operation = operation
        self._writer = DataWriter(table, self._schema, metadata.configuration)
        self._committer = Committer(table.log, snapshot.state if snapshot else None)
        self._reads: list[conflicts.Read] = []
        self._removes: list[RemoveFile] = []
        self._others: list[object] = []
        self._counts: Counter[str] = Counter()
        self._mode: str | None = None
        self._replaces = False
        if isinstance(operation, Operation) and operation.kind in ("update", "delete", "truncate"):
            self._check_may_remove()

    def replace_table(self) -> None:
        self._replaces = True
        if self.snapshot:
            self.remove_files(self._read(Condition()))

    def set_metadata(self, metadata: Metadata) -> None:
        """For what is known only after the write. Names and types must stay as they are."""
        self.metadata = metadata

    def add_actions(self, more: Iterable[object]) -> None:
        self._others += more

    def rows_of(self, files: pa.Table) -> op.Operator:
        """The files' rows for `write`: the table's columns, then any that must follow a row."""
        assert self.snapshot
        return self._index.scan(files, list(map(column_for, self.snapshot.schema.fields)))

    def write(
        self,
        rows: op.Operator,
        data_change: bool = True,
        ordered: bool = False,
        max_file_bytes: int | None = FILE_BYTES,
    ) -> list[AddFile]:
        return self._writer.write(rows, data_change, ordered, max_file_bytes)

    @property
    def schema(self) -> t.StructType:
        return self._schema.logical

    def append(self, rows: op.Operator) -> None:
        self._mode = self._mode or "Append"
        self._writer.write(rows)

    def overwrite(self, rows: op.Operator, scope: Condition | Literal["dynamic"]) -> None:
        self._mode = "Overwrite"
        if self._replaces:
            self._writer.write(rows)
        elif isinstance(scope, Condition):
            self._delete_where(scope)
            self._writer.write(rows)
        elif not self._schema.partition_columns:
            self.overwrite(rows, Condition())
        elif adds := self._writer.write(rows):
            table = self.table
            written = file_actions.reconcile(table.engine, [actions.encode(adds)], table.location)
            new = FileIndex(table, self._schema, written.adds, {})
            self._reads.append(lambda index: index.in_partitions_of(new))
            self.remove_files(self._index.in_partitions_of(new))

    def apply(self, changes: RowChanges, read: Condition) -> None:
        self.depend_on(read)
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
        snapshot, adds = self.snapshot, self._writer.adds
        is_new = self._replaces or not snapshot or self.metadata != snapshot.state.metadata
        changes: list[object] = [self.metadata] if is_new else []
        if not snapshot or self.protocol != snapshot.state.protocol:
            changes.append(self.protocol)
        changes += [*self._others, *self._removes, *adds]
        if not changes and isinstance(self._operation, Operation):
            return
        for condition in snapshot.scanned if snapshot else ():
            self.depend_on(condition)
        self._counts.update(
            rows_written=self._writer.rows,
            files_added=len(adds),
            bytes_added=sum(add.size for add in adds),
            files_removed=len(self._removes),
            bytes_removed=sum(remove.size for remove in self._removes),
            vectors_removed=sum(remove.deletion_vector is not None for remove in self._removes),
        )
        info = commit_info(
            self.table,
            self._operation,
            self.metadata,
            self._mode,
            self._counts,
            self.metrics,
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
        assert self.snapshot
        return self.snapshot.index

    def depend_on(self, condition: Condition) -> None:
        self._reads.append(lambda index: index.matching(condition))

    def _read(self, condition: Condition) -> pa.Table:
        self.depend_on(condition)
        return self._index.matching(condition)

    def _delete_where(self, condition: Condition) -> None:
        files = self._read(condition)
        columns, predicates = condition.columns, condition.predicates
        if all(pruning.reads_only(columns, p, self._schema.partition_columns) for p in predicates):
            self.remove_files(files)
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
        return dict(self.table.engine.rows(counted))

    def _remove_touched(self, deleted: dict[int, int], updated: dict[int, int]) -> pa.Table | None:
        """Removes the files with a changed row, and returns those in which any row lives on."""
        numbers = sorted(deleted.keys() | updated.keys())
        if not numbers:
            return None
        files = self._index.files.take(longs(numbers))
        self.remove_files(files)
        sizes = self._index.row_counts(files)["rows"].to_pylist()
        kept = [n for n, size in zip(numbers, sizes, strict=True) if deleted.get(n, -1) != size]
        return self._index.files.take(longs(kept)) if kept else None

    def remove_files(self, files: pa.Table, data_change: bool = True) -> None:
        if files.num_rows and data_change:
            self._check_may_remove()
        now = time.time_ns() // 1_000_000
        names = ("path", "partitionValues", "size", "tags", "deletionVector")
        columns = [column.to_pylist() for column in self._index.actions(files, *names).columns]
        for path, values, size, tags, vector in zip(*columns, strict=True):
            self._removes.append(
                RemoveFile(
                    path,
                    deletion_timestamp=now,
                    data_change=data_change,
                    extended_file_metadata=True,
                    partition_values=dict(values or ()),
                    size=size or 0,
                    tags=dict(tags) if tags else None,
                    deletion_vector=vector and msgspec.convert(vector, DeletionVector),
                )
            )

    def _check_may_remove(self) -> None:
        if self.snapshot and Options(self.snapshot.properties).boolean("delta.appendOnly"):
            raise AnalysisError(
                "DELTA_CANNOT_MODIFY_APPEND_ONLY",
                f"The table at {self.table.location} only allows appends, since its property"
                " delta.appendOnly is true.",
            )
