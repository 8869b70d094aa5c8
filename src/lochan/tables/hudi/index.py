"""Hudi's simple index, and its rules for which of two rows with one key wins.

Keys match by their fields' values. Their stored spelling differs between Hudi's releases and
operations, and comparing the fields lets the engine skip row groups by their statistics.
"""

from collections.abc import Sequence
from contextlib import ExitStack

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import ExecutionError, Unsupported
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression
from lochan.tables.changes import RowChanges, same_row
from lochan.tables.hudi.batch import Batch, as_struct, is_deleted, null_ordering_error
from lochan.tables.hudi.key_generator import KeyGenerator, Row
from lochan.tables.hudi.reader import PARTITION, Reader
from lochan.tables.hudi.table_config import EVENT_TIME


class Index:
    def __init__(self, reader: Reader, keys: KeyGenerator, held: ExitStack) -> None:
        self._reader = reader
        self._engine = reader.table.engine
        self._keys = keys
        self._held = held

    def upsert(self, batch: Batch) -> tuple[RowChanges, Batch]:
        """The changes to stored rows, and the rows whose keys are new."""
        matches = self._matches(batch)
        if matches is None:
            return RowChanges(), batch
        matches = self._held.enter_context(self._engine.materialize(matches))
        *ids, ordinal, wins = matches.output
        is_match = build.compare("=", batch.ordinal, ordinal)
        winners = op.join(batch.rows, op.where(matches, wins), "inner", is_match)
        updates = op.project(winners, [*ids, *batch.row.values()])
        inserts = batch.only(self._engine, op.join(batch.rows, matches, "anti", is_match))
        return _split_deletes(RowChanges(updates=updates, updated=tuple(batch.row))), inserts

    def check_new(self, batch: Batch, deletes: op.Operator | None) -> None:
        """A MERGE that joins on more than the key may try to insert one that is stored."""
        matches = self._matches(batch)
        if matches is not None and deletes is not None:
            matches = op.join(matches, deletes, "anti", same_row(matches.output[:2], deletes))
        if matches is not None and self._engine.rows(op.Limit(matches.output, matches, 1)):
            raise ExecutionError(
                "HUDI_DUPLICATE_KEY",
                "MERGE would insert a row whose record key the table has. Join on the key alone.",
            )

    def resolve(self, changes: RowChanges, numbers: Sequence[int]) -> RowChanges:
        """A statement's updates of these slices, but for those that lose to the stored row."""
        config, keys, updates = self._keys.config, self._keys, changes.updates
        fields = (*config.record_key_fields, *config.partition_fields, *keys.write.ordering_fields)
        if updates is None or {name.partition(".")[0] for name in fields}.isdisjoint(
            changes.updated
        ):
            return _split_deletes(changes)
        stored, old = self._stored(numbers, fields)
        new = old | dict(zip(changes.updated, updates.output[2:], strict=True))
        before, after = ([keys.partition_path(row), *keys.key_values(row)] for row in (old, new))
        stays = build.all_of(build.compare("<=>", a, b) for a, b in zip(before, after, strict=True))
        unordered = build.any_of(map(build.is_null, keys.ordering_values(new)))
        tests = [
            ("moves", build.negate(stays)),
            ("null", unordered),
            ("wins", self._wins(new, old)),
        ]
        joined = op.join(stored, updates, "inner", same_row(stored.output[:2], updates))
        judged = self._held.enter_context(
            self._engine.materialize(op.project(joined, [*updates.output, *tests]))
        )
        *_, moves, null, wins = judged.output
        counts = [("count", build.count_rows(test)) for test in (moves, null)]
        [(moved, nulls)] = self._engine.rows(op.aggregate(judged, [], counts))
        if moved:
            advice = "Delete the row and insert another, or join on the partition columns too."
            raise Unsupported("changing the record key or partition of a row in Hudi", advice)
        if nulls:
            raise null_ordering_error(keys)
        winners = op.project(op.where(judged, wins), updates.output)
        return _split_deletes(replace(changes, updates=winners))

    def _matches(self, batch: Batch) -> op.Operator | None:
        """A stored row's id, the ordinal of the row with its key, and whether that one wins."""
        numbers = self._reader.slices_in(batch.partitions)
        keys = self._keys
        if not numbers or not keys.config.record_key_fields:
            return None
        stored, old = self._stored(
            numbers, (*keys.config.record_key_fields, *keys.write.ordering_fields)
        )
        pairs = zip(keys.key_values(old), keys.key_values(batch.row), strict=True)
        same = [build.compare("<=>" if batch.has_null_keys else "=", *pair) for pair in pairs]
        if keys.config.partition_fields:
            same.append(build.compare("=", stored.output[2], batch.path))
        joined = op.join(stored, batch.rows, "inner", build.all_of(same))
        wins = self._wins(batch.row, old)
        return op.project(joined, [*stored.output[:2], ("ordinal", batch.ordinal), ("wins", wins)])

    def _stored(
        self, numbers: Sequence[int], names: Sequence[str]
    ) -> tuple[op.Operator, dict[str, Column]]:
        """The row id, the partition path, and the columns that hold these fields."""
        roots = {name.partition(".")[0].lower() for name in names}
        fields = [field for field in self._keys.schema.fields if field.name.lower() in roots]
        columns = [typed.column_for(f) for f in (*self._reader.row_id, PARTITION, *fields)]
        return self._reader.read(numbers, columns), {c.name: c for c in columns[3:]}

    def _wins(self, new: Row, old: Row) -> Expression:
        """A tie goes to the incoming row, and a stored NULL loses."""
        ours, theirs = self._keys.ordering_values(new), self._keys.ordering_values(old)
        if not ours or self._keys.write.merge_mode != EVENT_TIME:
            return typed.TRUE
        at_least = build.native(t.BOOLEAN, "$0 >= $1", as_struct(ours), as_struct(theirs))
        return build.any_of([*map(build.is_null, theirs), at_least])


def _split_deletes(changes: RowChanges) -> RowChanges:
    if changes.updates is None:
        return changes
    updates = changes.updates
    marked = is_deleted(dict(zip(changes.updated, updates.output[2:], strict=True)))
    if marked == typed.FALSE:
        return changes
    gone = op.project(op.where(updates, marked), [("id", c) for c in updates.output[:2]])
    return replace(
        changes,
        updates=op.where(updates, build.negate(marked)),
        deletes=op.union_all([plan for plan in (changes.deletes, gone) if plan is not None]),
    )
