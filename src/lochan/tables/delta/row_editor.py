"""Applies row changes: by deletion vectors or by rewriting files, and with change data if due."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pyarrow as pa

from lochan.core import types as t
from lochan.core.settings import Options
from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.typed import AggregateCall, Column, Expression, column_for, literal
from lochan.tables.arrays import longs, take
from lochan.tables.changes import RowChanges, apply_changes, same_row
from lochan.tables.delta import deletion_vectors, features, paths, row_tracking, statistics
from lochan.tables.delta.file_index import FILE_NUMBER, POSITION, FileIndex
from lochan.tables.splice.sizes import is_small
from lochan.tables.table import Condition

if TYPE_CHECKING:
    from lochan.tables.delta.transaction import DeltaTransaction

_NO_VALUE = literal(None, t.LONG)
_SPARSE = 8  # rows of a file for each that is wanted


class RowEditor:
    def __init__(self, transaction: "DeltaTransaction") -> None:
        self._transaction = transaction
        self._engine = transaction.table.engine
        self._names = transaction.schema.names
        protocol, metadata = transaction.protocol, transaction.metadata
        properties = Options(metadata.configuration)
        self._records = properties.boolean("delta.enableChangeDataFeed")
        kind = transaction.kind if transaction.kind in ("update", "merge") else "delete"
        self._uses_vectors = (
            properties.boolean("delta.enableDeletionVectors")
            and features.supports(protocol, "deletionVectors")
            and transaction.table.context.settings.boolean(
                f"spark.databricks.delta.{kind}.deletionVectors.persistent"
            )
        )

    def apply(self, changes: RowChanges) -> None:
        transaction, writer = self._transaction, self._transaction.writer
        before = writer.rows
        parts: list[op.Operator] = []
        if (touched := changes.touched(2)) is not None:
            edit = self._mask if self._uses_vectors else self._rewrite
            parts = edit(changes, touched)
        if changes.inserts is not None:
            inserts = changes.inserts
            fresh = [("id", _NO_VALUE)] * len(writer.tracked if parts else ())
            parts.append(op.project(inserts, [*inserts.output, *fresh]))
        if parts:
            transaction.write(op.union_all(parts))
        transaction.counts.update(
            rows_deleted=changes.num_deleted,
            rows_updated=changes.num_updated,
            rows_inserted=changes.num_inserted,
            source_rows=changes.num_source_rows,
            rows_copied=writer.rows - before - changes.num_updated - changes.num_inserted,
        )

    def delete_where(self, files: pa.Table, condition: Condition) -> None:
        ids = [column_for(FILE_NUMBER), column_for(POSITION)]
        rows = self._transaction.index.scan(files, [*ids, *condition.columns])
        matching = op.project(op.where(rows, build.all_of(condition.predicates)), ids)
        with self._engine.materialize(matching) as held:
            count = self._engine.count(held)
            self.apply(RowChanges(held if count else None, num_deleted=count))

    def record_inserted(self, new: FileIndex) -> None:
        rows = new.scan(new.files, list(map(column_for, self._transaction.schema.fields)))
        self._transaction.writer.write_changes(_labelled(rows, rows.output, "insert"))

    def _rewrite(self, changes: RowChanges, touched: op.Operator) -> list[op.Operator]:
        """Removes each file with a changed row. Gives the rows that live on."""
        index = self._transaction.index
        deleted, updated = self._rows_by_file(changes.deletes), self._rows_by_file(changes.updates)
        numbers = sorted(deleted.keys() | updated.keys())
        files = self._files(numbers)
        self._transaction.remove_files(files)
        sizes = index.row_counts(files)["rows"].to_pylist()
        kept = [n for n, size in zip(numbers, sizes, strict=True) if deleted.get(n, -1) != size]
        if self._records and (kept or self._transaction.kind == "merge"):
            self._record(changes, touched, files)
        kept = sorted({*kept} - self._splice(changes, kept))
        if not kept:
            return []
        stored = self._stored(self._files(kept), self._transaction.rewritten_fields)
        rows = apply_changes(stored, 2, changes)
        *columns, was_updated = rows.output[2:]
        items: list[Column | tuple[str, Expression]] = list(columns)
        if self._transaction.writer.tracked:
            items[-1] = ("version", build.case([(was_updated, _NO_VALUE)], columns[-1]))
        return [op.project(rows, items)]

    def _splice(self, changes: RowChanges, numbers: list[int]) -> set[int]:
        """Rewrites the large files that allow it, and gives their numbers."""
        transaction, index = self._transaction, self._transaction.index
        if not numbers or not transaction.writer.can_splice:
            return set()
        files = self._files(numbers)
        adds = index.add_actions(files, with_stats=False)
        counts = index.row_counts(files)["estimate"].to_pylist()
        large = {
            number: add
            for number, add, rows in zip(numbers, adds, counts, strict=True)
            if not add.deletion_vector and not is_small(rows, add.size)
        }
        if not large:
            return set()
        from lochan.tables.delta.splicing import physical_edit
        from lochan.tables.splice.edits import Edit, edit_of

        def edit(number: int) -> Edit | None:
            found = edit_of(self._engine, changes, number)
            values = (column[number] for column in index.files.columns)
            partition = dict(zip(index.schema.partition_columns, values, strict=False))
            return found and physical_edit(index.schema, found, partition)

        spliced = transaction.writer.splice(large, edit)
        transaction.add_files(list(spliced.values()))
        return set(spliced)

    def _mask(self, changes: RowChanges, touched: op.Operator) -> list[op.Operator]:
        """Adds the changed rows to their files' deletion vectors. Gives the updated rows."""
        transaction = self._transaction
        files = self._add_to_vectors(touched)
        # Readers tell a plain deletion from the vectors themselves.
        if self._records and transaction.kind in ("update", "merge"):
            self._record(changes, touched, files)
        if changes.updates is None:
            return []
        updates, tracked = changes.updates, transaction.writer.tracked
        values = dict(zip(changes.updated, updates.output[2:], strict=True))
        missing = [field for field in transaction.schema.fields if field.name not in values]
        missing += [row_tracking.ROW_ID] if tracked else []
        if missing:
            stored = self._stored_near(updates, changes.num_updated, files, missing)
            values |= {column.name: column for column in stored.output[2:]}
            updates = op.join(stored, updates, "inner", same_row(stored.output[:2], updates))
        items: list[Column | tuple[str, Expression]] = [values[name] for name in self._names]
        if tracked:
            items += [values[row_tracking.ROW_ID.name], ("version", _NO_VALUE)]
        return [op.project(updates, items)]

    def _add_to_vectors(self, touched: op.Operator) -> pa.Table:
        """Gives the files that have these rows. One that is left with none is removed."""
        transaction, table = self._transaction, self._transaction.table
        number, position = touched.output
        listed = AggregateCall(t.ArrayType(t.LONG), False, "list", (position,))
        found = self._engine.collect(op.aggregate(touched, [("file", number)], [("rows", listed)]))
        positions = dict(zip(found[0].to_pylist(), found[1], strict=True))
        numbers = sorted(positions)
        files, index = self._files(numbers), transaction.index
        emptied, masked, bitmaps, stats = [], [], [], []
        for n, add, live in zip(
            numbers, index.add_actions(files), index.exact_row_counts(files), strict=True
        ):
            if len(positions[n]) == live:
                emptied.append(n)
                continue
            bitmap = deletion_vectors.from_arrow(positions[n].values)
            if add.deletion_vector:
                file = paths.absolute(add.path, table.location)
                bitmap |= deletion_vectors.read(add.deletion_vector, file, table)
            masked.append(add)
            bitmaps.append(bitmap)
            stats.append(statistics.counted(add, live, tightBounds=False))
        transaction.remove_files(self._files(emptied))
        if masked:
            vectors = transaction.writer.write_deletion_vectors(bitmaps)
            transaction.set_deletion_vectors(masked, vectors, stats)
        return files

    def _record(self, changes: RowChanges, touched: op.Operator, files: pa.Table) -> None:
        count = changes.num_deleted + changes.num_updated
        stored = self._stored_near(touched, count, files, self._transaction.schema.fields)
        affected = op.join(stored, touched, "semi", same_row(stored.output[:2], touched))
        with self._engine.materialize(affected) as old:
            ids, columns = old.output[:2], old.output[2:]
            parts = []
            if (deletes := changes.deletes) is not None:
                rows = op.join(old, deletes, "semi", same_row(ids, deletes))
                parts.append(_labelled(rows, columns, "delete"))
            if (updates := changes.updates) is not None:
                rows = op.join(old, updates, "inner", same_row(ids, updates))
                values = dict(zip(changes.updated, updates.output[2:], strict=True))
                new = [values.get(column.name, column) for column in columns]
                parts.append(_labelled(rows, columns, "update_preimage"))
                parts.append(_labelled(rows, new, "update_postimage"))
            if (inserts := changes.inserts) is not None:
                parts.append(_labelled(inserts, inserts.output, "insert"))
            self._transaction.writer.write_changes(op.union_all(parts))

    def _stored(self, files: pa.Table, fields: Sequence[t.StructField]) -> op.Operator:
        wanted = (FILE_NUMBER, POSITION, *fields)
        return self._transaction.index.scan(files, list(map(column_for, wanted)))

    def _stored_near(
        self, rows: op.Operator, count: int, files: pa.Table, fields: Sequence[t.StructField]
    ) -> op.Operator:
        """For a join to these few rows. DuckDB filters a scan only by a join with a single key."""
        stored = self._stored(files, fields)
        if count * _SPARSE > max(self._transaction.index.row_counts(files)["estimate"].to_pylist()):
            return stored
        positions = op.project(rows, [("position", rows.output[1])])
        return op.join(stored, positions, "semi", same_row(stored.output[1:2], positions))

    def _files(self, numbers: Sequence[int]) -> pa.Table:
        return take(self._transaction.index.files, longs(numbers))

    def _rows_by_file(self, rows: op.Operator | None) -> dict[int, int]:
        """How many of the rows, which begin with their file's number, each file has."""
        if rows is None:
            return {}
        counted = op.aggregate(rows, [("file", rows.output[0])], [("rows", build.count_rows())])
        return dict(self._engine.rows(counted))


def _labelled(rows: op.Operator, columns: Sequence[Column], change_type: str) -> op.Operator:
    return op.project(rows, [*columns, ("change", literal(change_type, t.STRING))])
