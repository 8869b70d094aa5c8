"""What is to change in one file, and the same done to decoded values."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import Any

import numpy as np
import pyarrow as pa
from msgspec import Struct
from numpy.typing import NDArray

from lochan.core import types as t
from lochan.engine.engine import Engine
from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.typed import literal
from lochan.tables.changes import RowChanges
from lochan.tables.splice.values import all_but, as_stored, from_numpy, to_numpy

_MOST_BYTES = 128 * 2**20  # of one file's new values, which are held in memory

Positions = NDArray[np.int64]
NO_POSITIONS: Positions = np.zeros(0, np.int64)
_NO_VALUES = pa.chunked_array([], pa.null())


class Edit(Struct, frozen=True):
    """Positions ascend. `values` has, for some of the columns, a value for each of `updated`."""

    deleted: Positions = NO_POSITIONS
    updated: Positions = NO_POSITIONS
    values: Mapping[str, pa.ChunkedArray] = {}

    def __bool__(self) -> bool:
        return bool(len(self.deleted) or len(self.updated))

    def of(self, name: str) -> "ColumnEdit":
        if name not in self.values:
            return ColumnEdit(self.deleted, NO_POSITIONS, _NO_VALUES)
        return ColumnEdit(self.deleted, self.updated, self.values[name])


class ColumnEdit(Struct, frozen=True):
    deleted: Positions
    updated: Positions
    values: pa.ChunkedArray

    def __bool__(self) -> bool:
        return bool(len(self.deleted) or len(self.updated))

    def within(self, start: int, end: int) -> "ColumnEdit":
        """With positions that count from `start`."""
        deleted = slice(*self.deleted.searchsorted((start, end)))
        updated = slice(*self.updated.searchsorted((start, end)))
        return ColumnEdit(
            self.deleted[deleted] - start, self.updated[updated] - start, self.values[updated]
        )

    @property
    def touched(self) -> Positions:
        return np.concatenate((self.deleted, self.updated))

    def values_as(self, target: pa.DataType) -> pa.Array:
        return pa.concat_arrays([as_stored(chunk, target) for chunk in self.values.chunks])

    def applied_to(self, old: pa.Array) -> pa.Array:
        if not len(self.updated):
            return old.filter(all_but(self.deleted, len(old))) if self else old
        sources = np.arange(len(old))
        sources[self.updated] = np.arange(len(old), len(old) + len(self.updated))
        both = pa.concat_arrays([old, self.values_as(old.type)])
        return both.take(from_numpy(self.without_deleted(sources)))

    def without_deleted(self, rows: np.ndarray) -> np.ndarray:
        return np.delete(rows, self.deleted) if len(self.deleted) else rows


def edit_of(engine: Engine, changes: RowChanges, number: int) -> Edit | None:
    """The changes whose row id is this file's number, and a position. None if they are too many."""

    def ours(rows: op.Operator) -> op.Operator:
        rows = op.where(rows, build.compare("=", rows.output[0], literal(number, t.LONG)))
        return op.project(rows, rows.output[1:])

    deleted = NO_POSITIONS
    if changes.deletes is not None:
        deleted = np.sort(to_numpy(engine.collect(ours(changes.deletes))[0]))
    batches, size = [], 0
    if changes.updates is not None:
        stream: Any = engine.stream(ours(changes.updates))
        with closing(stream):
            for batch in stream:
                batches.append(batch)
                if (size := size + batch.nbytes) > _MOST_BYTES:
                    return None
    if not batches:
        return Edit(deleted)
    positions, *values = pa.Table.from_batches(batches).columns
    return in_order(deleted, positions, changes.updated, values)


def in_order(
    deleted: Positions,
    positions: pa.ChunkedArray,
    names: Sequence[str],
    values: Sequence[pa.ChunkedArray],
) -> Edit:
    """From updates in any order."""
    updated = to_numpy(positions)
    if (updated[1:] < updated[:-1]).any():
        order = np.argsort(updated)
        updated, values = updated[order], [column.take(from_numpy(order)) for column in values]
    return Edit(deleted, updated, dict(zip(names, values, strict=True)))
