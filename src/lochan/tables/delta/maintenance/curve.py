"""The Z-order curve: one number by which rows that are near in each of some columns sort near."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from lochan.core import types as t
from lochan.engine.engine import Engine
from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.typed import AggregateCall, Expression, literal

_SAMPLE_ROWS = 100_000
_MOST_BITS = 8  # of one column's rank
_KEY_BITS = 63


def z_value(
    engine: Engine, rows: op.Operator, keys: Sequence[Expression], estimated_rows: int
) -> Expression:
    """Interleaves ranks, not values, so every column counts alike, whatever its type or skew."""
    if len(keys) == 1:
        return keys[0]
    keys = keys[:_KEY_BITS]
    bits = min(_MOST_BITS, _KEY_BITS // len(keys))
    steps = [(step + 0.5) / 2**bits for step in range(2**bits)]
    fractions = literal(tuple(steps), t.ArrayType(t.DOUBLE))
    share = _SAMPLE_ROWS / max(estimated_rows, 1)
    sample = op.where(rows, build.native(t.BOOLEAN, f"random() < {share:.12f}"))
    quantiles = [
        ("", AggregateCall(t.ArrayType(key.type), True, "quantile_disc", (key, fractions)))
        for key in keys
    ]
    [found] = engine.rows(op.aggregate(sample, [], quantiles))

    parts = []
    for place, (key, bounds) in enumerate(zip(keys, found, strict=True)):
        ranges = [
            (bound, _spread(rank, len(keys)) << (len(keys) - 1 - place))
            for bound, rank in _ranks(bounds or (None,))
        ]
        parts.append(_search(key, ranges))
    return build.native(t.LONG, " | ".join(f"${i}" for i in range(len(parts))), *parts)


def _ranks(bounds: Sequence[Any]) -> list[tuple[Any, int]]:
    """A value that fills many steps gets their middle, so a column of few values uses high bits."""
    ranks, start = [], 0
    for bound, run in groupby(bounds):
        length = len(list(run))
        ranks.append((bound, start + length // 2))
        start += length
    return ranks


def _spread(rank: int, stride: int) -> int:
    return sum((rank >> bit & 1) << bit * stride for bit in range(rank.bit_length()))


def _search(key: Expression, ranges: Sequence[tuple[Any, int]]) -> Expression:
    """A binary search for the last range that starts at or below the key. NULL is in the first."""
    if len(ranges) == 1:
        return literal(ranges[0][1], t.LONG)
    middle = len(ranges) // 2
    is_upper = build.compare(">=", key, literal(ranges[middle][0], key.type))
    return build.case([(is_upper, _search(key, ranges[middle:]))], _search(key, ranges[:middle]))
