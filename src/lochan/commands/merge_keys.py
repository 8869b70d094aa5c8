"""What the keys of a MERGE's source say about the target rows that can match."""

from collections.abc import Collection, Sequence
from heapq import nlargest
from itertools import chain, pairwise
from operator import itemgetter
from typing import NamedTuple

from lochan.core import types as t
from lochan.engine.engine import Engine
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.typed import AggregateCall, Call, Column, Expression
from lochan.tables.pruning import keeps_order

_TIMES = (t.DateType, t.TimestampType, t.TimestampNTZType)
_ORDERED = (t.IntegralType, t.DecimalType, t.StringType, *_TIMES)
# DuckDB lists fewer values by itself, and more would take long to hash.
_WORTH_FILTERING = range(50, 2**20)
# Every row that is read is tested against each cluster of keys, so they must be few and narrow.
_BUCKETS = 256
_MOST_GAPS = 15
_SPARSE = 4


class Key(NamedTuple):
    """A target column, perhaps widened, and what the condition sets it equal to."""

    target: Expression
    source: Expression
    matches_null: bool


def keys_of(condition: Expression, target_ids: Collection[int]) -> list[Key]:
    keys = []
    for part in typed.conjuncts(condition):
        if isinstance(part, Call) and part.name in ("=", "<=>") and not typed.has_subquery(part):
            for ours, theirs in (part.arguments, part.arguments[::-1]):
                column = column_of(ours)
                is_key = column is not None and column.id in target_ids
                if is_key and typed.column_ids(theirs).isdisjoint(target_ids):
                    keys.append(Key(ours, theirs, part.name == "<=>"))
    return keys


def column_of(value: Expression) -> Column | None:
    """Looks through casts that cannot fail."""
    match value:
        case Call(name="cast", arguments=(inner,)) if keeps_order(inner.type, value.type):
            return column_of(inner)
    return value if isinstance(value, Column) else None


class SourceSurvey:
    """`bounds` hold for every target row that matches, so that other files need not be read."""

    def __init__(self, engine: Engine, source: op.Operator, keys: Sequence[Key]) -> None:
        self._source = source
        usable = [k for k in keys if isinstance(k.target.type, _ORDERED) and column_of(k.source)]
        calls = [build.count_rows()]
        for _, value, _ in usable:
            calls += (AggregateCall(value.type, True, end, (value,)) for end in ("min", "max"))
            distinct = "approx_count_distinct" if len(keys) > 1 else "count"
            calls += (AggregateCall(t.LONG, False, name, (value,)) for name in ("count", distinct))
        [(self.rows, *found)] = engine.rows(op.aggregate(source, [], [("", c) for c in calls]))

        self.bounds: list[Expression] = []
        candidates = []
        for index, key in enumerate(usable):
            least, greatest, present, spread = found[4 * index : 4 * index + 4]
            if not key.matches_null or present == self.rows:
                self.bounds += build.between(key.target, least, greatest)
                candidates.append((spread, key, least, greatest))
        self._leading = None
        if candidates:
            spread, key, least, greatest = max(candidates, key=itemgetter(0))
            if len(keys) > 1 and spread in _WORTH_FILTERING:
                self._leading = key
            is_number = isinstance(key.target.type, t.IntegralType)
            if is_number and spread > 1 and greatest - least > _SPARSE * spread:
                self.bounds += self._in_clusters(engine, key, greatest - least)

    def _in_clusters(self, engine: Engine, key: Key, span: int) -> list[Expression]:
        """So that a few old keys among recent ones do not have every file between them read."""
        bucket = build.native(t.LONG, f"$0::BIGINT // {span // _BUCKETS + 1}", key.source)
        ends = [
            ("", AggregateCall(key.source.type, True, f, (key.source,))) for f in ("min", "max")
        ]
        found = engine.rows(op.aggregate(self._source, [("", bucket)], ends))
        ranges = sorted((low, high) for _, low, high in found if low is not None)
        gaps = [(before[1], after[0]) for before, after in pairwise(ranges)]
        widest = sorted(nlargest(_MOST_GAPS, gaps, key=lambda gap: gap[1] - gap[0]))
        if (span - sum(end - start for start, end in widest)) * _SPARSE > span:
            return []
        edges = [ranges[0][0], *chain.from_iterable(widest), ranges[-1][1]]
        pairs = zip(edges[::2], edges[1::2], strict=True)
        return [build.any_of(build.all_of(build.between(key.target, *pair)) for pair in pairs)]

    def narrowed(self, target: op.Operator) -> op.Operator:
        """DuckDB filters a scan by a join's values only if the join has a single key."""
        if self._leading is None:
            return target
        values = op.project(self._source, [("key", self._leading.source)])
        equal = build.compare("=", self._leading.target, values.output[0])
        return op.join(target, values, "semi", equal)
