"""Row changes: what UPDATE, DELETE, MERGE and upsert all come down to."""

from collections.abc import Sequence

from msgspec import Struct

from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.typed import FALSE, Column, Expression


class RowChanges(Struct, frozen=True):
    """Each plan reads rows that the engine holds, so it is cheap, and the same every time.

    `deletes` has the snapshot's row id. `updates` has the row id, then the new value of each
    column in `updated`. `inserts` has every column of the transaction's schema. A stored row is
    named at most once in all; a plan is None when it would have no rows.
    """

    deletes: op.Operator | None = None
    updates: op.Operator | None = None
    inserts: op.Operator | None = None
    updated: tuple[str, ...] = ()
    num_deleted: int = 0
    num_updated: int = 0
    num_inserted: int = 0
    num_source_rows: int = 0  # of a MERGE

    def touched(self, id_width: int) -> op.Operator | None:
        """The row id of every stored row that goes or changes."""
        plans = [plan for plan in (self.deletes, self.updates) if plan is not None]
        ids = [op.project(plan, plan.output[:id_width]) for plan in plans]
        return op.union_all(ids) if ids else None


def same_row(ids: Sequence[Column], other: op.Operator) -> Expression:
    """Whether this row id is the one with which `other` begins."""
    pairs = zip(ids, other.output, strict=False)
    return build.all_of(build.compare("=", ours, theirs) for ours, theirs in pairs)


def apply_changes(stored: op.Operator, id_width: int, changes: RowChanges) -> op.Operator:
    """The stored rows without those deleted, and with those updated. Inserts are left out.

    `stored` has the row id first, then any columns; so does the result, which ends in one more
    column that says whether the row was updated.
    """
    ids, columns = stored.output[:id_width], stored.output[id_width:]

    rows = stored
    if changes.deletes is not None:
        rows = op.join(rows, changes.deletes, "anti", same_row(ids, changes.deletes))
    if changes.updates is None:
        return op.project(rows, [*stored.output, ("updated", FALSE)])

    rows = op.join(rows, changes.updates, "left", same_row(ids, changes.updates))
    updated = build.is_not_null(changes.updates.output[0])
    new_values = dict(zip(changes.updated, changes.updates.output[id_width:], strict=True))

    def value(column: Column) -> Column | tuple[str, Expression]:
        if column.name not in new_values:
            return column
        return column.name, build.case([(updated, new_values[column.name])], column)

    return op.project(rows, [*ids, *map(value, columns), ("updated", updated)])
