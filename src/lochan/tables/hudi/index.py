"""Finds the stored rows that have a batch's keys, and applies Hudi's rules for which row wins.

Keys match by their fields' values. Their stored spelling differs between Hudi's releases and
operations, and comparing the fields lets the engine skip files and row groups by the ranges
in their footers.
"""

from collections.abc import Iterable, Sequence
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

_RANGED = t.IntegralType | t.StringType | t.DateType | t.TimestampType


class Index:
    def __init__(self, reader: Reader, keys: KeyGenerator, held: ExitStack) -> None:
        self._reader = reader
        self._engine = reader.table.engine
        self._keys = keys
        self._held = held

    def upsert(self, batch: Batch) -> tuple[RowChanges, Batch]:
        """The changes to stored rows, and the rows that are new to their partition."""
        matches = self._held_matches(batch)
        if matches is None:
            return RowChanges(), batch
        *ids, ordinal, wins, moves = matches.output
        stays, gone = matches, None
        if self._keys.write.index.moves_rows:
            leaves = build.all_of([wins, moves])
            stays, gone = op.where(matches, build.negate(leaves)), op.where(matches, leaves)
        is_match = build.compare("=", batch.ordinal, ordinal)
        winners = op.join(batch.rows, op.where(stays, wins), "inner", is_match)
        updated = self._assignable(batch.row)
        updates = op.project(winners, [*ids, *(batch.row[name] for name in updated)])
        inserts = batch.only(self._engine, op.join(batch.rows, stays, "anti", is_match))
        return _split_deletes(RowChanges(gone and _ids(gone), updates, None, updated)), inserts

    def delete(self, batch: Batch) -> RowChanges:
        """Whatever the ordering values are."""
        matches = self._held_matches(batch, ordered=False)
        if matches is None:
            return RowChanges()
        ids = _ids(matches)
        return RowChanges(deletes=op.Distinct(ids.output, ids))

    def without_stored(self, batch: Batch) -> Batch:
        matches = self._held_matches(batch, ordered=False)
        if matches is None:
            return batch
        is_match = build.compare("=", batch.ordinal, matches.output[2])
        return batch.only(self._engine, op.join(batch.rows, matches, "anti", is_match))

    def check_new(self, batch: Batch, deletes: op.Operator | None, advice: str) -> None:
        matches = self._matches(batch, ordered=False)
        if matches is not None and deletes is not None:
            matches = op.join(matches, deletes, "anti", same_row(matches.output[:2], deletes))
        if matches is not None and self._engine.rows(op.Limit(matches.output, matches, 1)):
            message = f"A row to be inserted has a record key that the table has. {advice}"
            raise ExecutionError("HUDI_DUPLICATE_KEY", message)

    def resolve(self, changes: RowChanges, numbers: Sequence[int]) -> RowChanges:
        """A statement's updates of these slices, but for those that lose to the stored row."""
        config, keys = self._keys.config, self._keys
        if changes.updates is not None and self._assignable(changes.updated) != changes.updated:
            values = dict(zip(changes.updated, changes.updates.output[2:], strict=True))
            updated = self._assignable(values)
            kept = [*changes.updates.output[:2], *(values[name] for name in updated)]
            changes = replace(changes, updates=op.project(changes.updates, kept), updated=updated)
        updates = changes.updates
        fields = (*config.record_key_fields, *config.partition_fields, *keys.write.ordering_fields)
        if updates is None or {name.partition(".")[0] for name in fields}.isdisjoint(
            changes.updated
        ):
            return _split_deletes(changes)
        stored, old = self._stored(numbers, fields)
        new = old | dict(zip(changes.updated, updates.output[2:], strict=True))
        pairs = zip(keys.key_values(old), keys.key_values(new), strict=True)
        same_key = build.all_of(build.compare("<=>", *pair) for pair in pairs)
        same_path = build.compare("=", keys.partition_path(old), keys.partition_path(new))
        index = keys.write.index
        stays = same_key if index.is_global else build.all_of([same_key, same_path])
        tests = [
            ("refused", build.negate(stays)),
            ("null", build.any_of(map(build.is_null, keys.ordering_values(new)))),
            ("moves", build.negate(same_path) if index.moves_rows else typed.FALSE),
            ("wins", self._wins(new, old)),
        ]
        joined = op.join(stored, updates, "inner", same_row(stored.output[:2], updates))
        judged = self._held.enter_context(
            self._engine.materialize(op.project(joined, [*updates.output, *tests]))
        )
        *_, refused, null, moves, wins = judged.output
        counts = [("count", build.count_rows(test)) for test in (refused, null, moves)]
        [(refusals, nulls, moved)] = self._engine.rows(op.aggregate(judged, [], counts))
        if refusals:
            raise Unsupported(
                "changing the record key or partition of a row in Hudi",
                "Delete the row and insert another. A global index can move it between partitions.",
            )
        if nulls:
            raise null_ordering_error(keys)

        def winners(condition: Expression) -> op.Operator:
            return op.project(op.where(judged, build.all_of([wins, condition])), updates.output)

        if moved:
            changes = self._with_moves(changes, winners(moves), numbers)
        return _split_deletes(replace(changes, updates=winners(build.negate(moves))))

    def _with_moves(
        self, changes: RowChanges, moving: op.Operator, numbers: Sequence[int]
    ) -> RowChanges:
        """These updates become a delete in one partition and an insert in another."""
        stored, old = self._stored(numbers, self._keys.schema.names)
        row = old | dict(zip(changes.updated, moving.output[2:], strict=True))
        joined = op.join(stored, moving, "inner", same_row(stored.output[:2], moving))
        rows = op.project(joined, [(name, row[name]) for name in self._keys.schema.names])
        deletes, inserts = _both(changes.deletes, _ids(moving)), _both(changes.inserts, rows)
        return replace(changes, deletes=deletes, inserts=inserts)

    def _assignable(self, names: Iterable[str]) -> tuple[str, ...]:
        """A row that a global index does not move goes on showing its partition's values."""
        write = self._keys.write
        fixed = set(self._reader.partition_columns) - set(write.timestamp_fields)
        return tuple(name for name in names if not (write.index.pins_rows and name in fixed))

    def _held_matches(self, batch: Batch, ordered: bool = True) -> op.Operator | None:
        matches = self._matches(batch, ordered)
        return matches and self._held.enter_context(self._engine.materialize(matches))

    def _matches(self, batch: Batch, ordered: bool) -> op.Operator | None:
        """A stored row's id; then the ordinal of the row with its key, whether that one wins, and
        whether it is of another partition.
        """
        keys, reader = self._keys, self._reader
        is_global = keys.write.index.is_global
        numbers = reader.slices_in(reader.view.partitions if is_global else batch.partitions)
        if not numbers or not batch.partitions or not keys.config.record_key_fields:
            return None
        ordering = keys.write.ordering_fields if ordered else ()
        columns, old = self._columns((*keys.config.record_key_fields, *ordering))
        ranges = self._key_ranges(batch, old) if len(numbers) > 1 else []
        stored = reader.read_within(numbers, columns, ranges)
        stored = op.where(stored, build.all_of(ranges))
        pairs = list(zip(keys.key_values(old), keys.key_values(batch.row), strict=True))
        same = [build.compare("<=>" if batch.has_null_keys else "=", *pair) for pair in pairs]
        same_path = build.compare("=", stored.output[2], batch.path)
        if keys.config.partition_fields and not is_global:
            same.append(same_path)
        joined = op.join(stored, batch.rows, "inner", build.all_of(same))
        facts = [
            ("ordinal", batch.ordinal),
            ("wins", self._wins(batch.row, old) if ordered else typed.TRUE),
            ("moves", build.negate(same_path) if is_global else typed.FALSE),
        ]
        return op.project(joined, [*stored.output[:2], *facts])

    def _key_ranges(self, batch: Batch, old: Row) -> list[Expression]:
        """Bounds that a stored row must be within, to have one of the batch's keys."""
        pairs = zip(self._keys.key_values(old), self._keys.key_values(batch.row), strict=True)
        tests = [
            (sign, stored, typed.AggregateCall(new.type, True, function, (new,)))
            for stored, new in pairs
            if isinstance(new.type, _RANGED) and not batch.has_null_keys
            for sign, function in ((">=", "min"), ("<=", "max"))
        ]
        if not tests:
            return []
        [bounds] = self._engine.rows(op.aggregate(batch.rows, [], [("bound", x[2]) for x in tests]))
        return [
            build.compare(sign, stored, typed.literal(bound, stored.type))
            for (sign, stored, _), bound in zip(tests, bounds, strict=True)
        ]

    def _stored(
        self, numbers: Sequence[int], names: Sequence[str]
    ) -> tuple[op.Operator, dict[str, Column]]:
        columns, row = self._columns(names)
        return self._reader.read(numbers, columns), row

    def _columns(self, names: Sequence[str]) -> tuple[list[Column], dict[str, Column]]:
        """The row id, the partition path, and the columns that hold these fields."""
        roots = {name.partition(".")[0].lower() for name in names}
        fields = [field for field in self._keys.schema.fields if field.name.lower() in roots]
        columns = [typed.column_for(f) for f in (*self._reader.row_id, PARTITION, *fields)]
        return columns, {c.name: c for c in columns[3:]}

    def _wins(self, new: Row, old: Row) -> Expression:
        """A tie goes to the incoming row, and a stored NULL loses."""
        ours, theirs = self._keys.ordering_values(new), self._keys.ordering_values(old)
        if not ours or self._keys.write.merge_mode != EVENT_TIME:
            return typed.TRUE
        at_least = build.native(t.BOOLEAN, "$0 >= $1", as_struct(ours), as_struct(theirs))
        wins: list[Expression] = [*map(build.is_null, theirs), at_least]
        if [value.type for value in ours] == [t.INT] and is_deleted(new) != typed.FALSE:
            # To Hudi, a delete with the INT 0 has no ordering value.
            is_zero = build.compare("=", ours[0], typed.literal(0, t.INT))
            wins.append(build.all_of([is_deleted(new), is_zero]))
        return build.any_of(wins)


def _split_deletes(changes: RowChanges) -> RowChanges:
    if changes.updates is None:
        return changes
    updates = changes.updates
    marked = is_deleted(dict(zip(changes.updated, updates.output[2:], strict=True)))
    if marked == typed.FALSE:
        return changes
    deletes = _both(changes.deletes, _ids(op.where(updates, marked)))
    return replace(changes, updates=op.where(updates, build.negate(marked)), deletes=deletes)


def _ids(rows: op.Operator) -> op.Operator:
    return op.project(rows, [("id", column) for column in rows.output[:2]])


def _both(first: op.Operator | None, second: op.Operator) -> op.Operator:
    return second if first is None else op.union_all([first, second])
