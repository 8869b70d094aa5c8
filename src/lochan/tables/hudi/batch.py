"""The rows that a write brings: computed once, checked, and cut down to one for each key."""

from collections.abc import Sequence
from contextlib import ExitStack

from msgspec import Struct

from lochan.core import types as t
from lochan.core.errors import ExecutionError, quoted
from lochan.engine.engine import Engine
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.typed import AggregateCall, Column, Expression
from lochan.tables.hudi.key_generator import KeyGenerator, Row

_DELETE_MARKER = "_hoodie_is_deleted"


class Span(Struct, frozen=True):
    """How many rows a partition gets, and the bounds of their ordinals."""

    rows: int
    first: int
    last: int


class Batch(Struct, frozen=True):
    """`rows` has each row's ordinal, then its partition path, then the table's columns."""

    rows: op.Operator
    partitions: dict[str, Span]
    has_null_keys: bool = False  # in some field of a composite key

    @property
    def ordinal(self) -> Column:
        return self.rows.output[0]

    @property
    def path(self) -> Column:
        return self.rows.output[1]

    @property
    def row(self) -> dict[str, Column]:
        return {column.name: column for column in self.rows.output[2:]}

    def identity(self, keys: KeyGenerator) -> list[Expression]:
        """The values that tell one record from another."""
        key = keys.key_values(self.row)
        return key if keys.write.index.is_global else [self.path, *key]

    def only(self, engine: Engine, rows: op.Operator) -> "Batch":
        """Some of its rows."""
        found = {path: Span(*span) for path, *span in engine.rows(spans(rows, []))}
        return Batch(rows, found, self.has_null_keys)


def with_ordinals(rows: op.Operator, keys: KeyGenerator) -> Batch:
    """Not yet computed, so its partitions are unknown."""
    rows = op.relabel(rows, [typed.column_for(field) for field in keys.schema.fields])
    path = keys.partition_path({column.name: column for column in rows.output})
    numbered = op.window(rows, build.numbering())
    ordinal = ("ordinal", numbered.output[-1])
    return Batch(op.project(numbered, [ordinal, ("path", path), *rows.output]), {})


def hold_batch(
    engine: Engine, held: ExitStack, rows: op.Operator, keys: KeyGenerator, combines: bool
) -> Batch:
    numbered = with_ordinals(rows, keys)
    stored, row = held.enter_context(engine.materialize(numbered.rows)), numbered.row

    key = keys.key_values(row)
    ordering = keys.ordering_values(row) if combines else []
    tests = [
        keys.lacks_key(row) if key and keys.write.operation != "delete_partition" else typed.FALSE,
        build.any_of(map(build.is_null, ordering)),
        build.any_of(map(build.is_null, key)),
    ]
    counts = [build.count_rows(test) for test in tests]
    if combines:  # hashes are quicker to count than keys, and a collision only costs time
        counts.append(AggregateCall(t.LONG, False, "count", (hash_of(key),), distinct=True))
    found = engine.rows(spans(stored, counts))
    no_key, no_ordering, null_keys, *distinct = (
        sum(counted[4 + index] for counted in found) for index in range(len(counts))
    )
    if no_key:
        names = ", ".join(map(quoted, keys.config.record_key_fields))
        message = f"The record key ({names}) is NULL or empty in {no_key} of the rows."
        raise ExecutionError("HUDI_NULL_RECORD_KEY", message)
    if no_ordering:
        raise null_ordering_error(keys)

    batch = Batch(stored, {path: Span(*span[:3]) for path, *span in found}, null_keys > 0)
    is_global = keys.write.index.is_global and len(found) > 1
    if combines and (is_global or distinct[0] < sum(s.rows for s in batch.partitions.values())):
        # Of rows that tie, the last one wins.
        best = AggregateCall(
            t.LONG, False, "arg_max", (batch.ordinal, as_struct([*ordering, batch.ordinal]))
        )
        identity = [("key", value) for value in batch.identity(keys)]
        groups = op.aggregate(stored, identity, [("best", best)])
        winners = held.enter_context(engine.materialize(op.project(groups, groups.output[-1:])))
        is_winner = build.compare("=", batch.ordinal, winners.output[0])
        batch = batch.only(engine, op.join(stored, winners, "semi", is_winner))
    return batch


def is_deleted(row: Row) -> Expression:
    """Hudi takes a row that is marked in this column for a delete of its key."""
    marker = row.get(_DELETE_MARKER)
    return build.is_true(marker) if marker and marker.type == t.BOOLEAN else typed.FALSE


def hash_of(values: list[Expression]) -> Expression:
    return build.native(t.LONG, "(hash($0) >> 1)::BIGINT", as_struct(values))


def as_struct(values: list[Expression]) -> Expression:
    """Orders as its fields do, from the first on."""
    if len(values) == 1:
        return values[0]
    struct = t.StructType(tuple(t.StructField(f"f{i}", v.type) for i, v in enumerate(values)))
    return build.native(struct, f"row({', '.join(f'${i}' for i in range(len(values)))})", *values)


def null_ordering_error(keys: KeyGenerator) -> ExecutionError:
    names = ", ".join(map(quoted, keys.write.ordering_fields))
    message = f"A row has NULL in the ordering field ({names}), which decides which row wins."
    return ExecutionError("HUDI_NULL_ORDERING_VALUE", message)


def spans(
    rows: op.Operator, more: list[AggregateCall], by: Sequence[Expression] = ()
) -> op.Operator:
    """Each partition's path, the values of `by`, a span's fields, and `more`."""
    ordinal, path = rows.output[:2]
    bounds = [AggregateCall(t.LONG, False, function, (ordinal,)) for function in ("min", "max")]
    calls = [build.count_rows(), *bounds, *more]
    return op.aggregate(
        rows, [("key", key) for key in (path, *by)], [("value", call) for call in calls]
    )
