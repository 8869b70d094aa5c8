"""Rows that outlast a statement: cached ones, and checkpoints."""

import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress

from msgspec.structs import replace

from lochan.analysis.barriers import Barrier
from lochan.catalog.cache import CacheEntry
from lochan.core.types import StructField
from lochan.engine.engine import Engine
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, column_for
from lochan.planning.scans import plan_scans


class _Lease:
    """The engine keeps the rows for as long as any plan has this."""


def hold(engine: Engine, plan: op.Operator) -> op.Stored:
    held, lease = ExitStack(), _Lease()
    rows = held.enter_context(engine.materialize(plan_scans(plan)))
    weakref.finalize(lease, _release, held)
    return replace(rows, lease=lease)


def _release(held: ExitStack) -> None:
    with suppress(Exception):  # the engine may have closed, and its rows gone with it
        held.close()


def read_cache(
    engine: Engine,
    entry: CacheEntry,
    revision: Callable[[object], object],
    barrier: Barrier,
    columns: Sequence[Column],
    predicates: Sequence[Expression],
) -> op.Operator:
    if not {column.id for column in columns} <= {column.id for column in barrier.columns}:
        # As in Spark, a query that reaches for a column that was not cached computes its own rows.
        return plan_scans(barrier.computing(columns), predicates)
    revisions = [tuple(c.type for c in barrier.columns), *map(revision, barrier.inputs)]
    with entry.lock:
        rows = entry.rows
        if rows is None or entry.revisions != revisions:
            rows = hold(engine, barrier.computing(barrier.columns))
            entry.rows, entry.revisions = rows, revisions
    return op.project(replace(rows, output=barrier.columns), columns)


class Checkpoint:
    """An `op.Source` of a query's rows, computed once."""

    hidden_fields: tuple[StructField, ...] = ()

    def __init__(self, engine: Engine, plan: op.Operator) -> None:
        self._engine = engine
        # Names may repeat, and a scan asks by name, so the columns go by their positions.
        self._plan = op.project(plan, [(str(at), c) for at, c in enumerate(plan.output)])
        self.names, self.schema = tuple(plan.schema.names), self._plan.schema
        self._rows: op.Stored | None = None
        self._lock = threading.Lock()

    def compute(self) -> op.Stored:
        with self._lock:
            self._rows = self._rows or hold(self._engine, self._plan)
            return self._rows

    def scan(self, columns: Sequence[Column], predicates: Sequence[Expression]) -> op.Operator:
        wanted = {column.name: column for column in columns}
        output = tuple(wanted.get(f.name) or column_for(f) for f in self.schema.fields)
        return op.project(replace(self.compute(), output=output), columns)
