"""HyperLogLog++'s estimate of how many distinct values there are."""

from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from lochan.functions.kernels.hashing import Array


def estimates(used: Array, fall: Array, precision: int) -> Any:
    """`used` counts the registers above zero, and `fall` sums one less two to minus their rank."""
    size = 1 << precision
    empty, raw = size - used, _alpha(size) * size**2 / (size - fall)
    linear = size * np.log(size / np.maximum(empty, 1))
    corrected = raw
    if precision < 19:
        corrected = np.where(raw < 5 * size, np.interp(raw, *_expected(size)), raw)
    chosen = np.where((empty > 0) & (raw <= 2.5 * size), linear, corrected)
    return pa.array(np.floor(chosen + 0.5).astype(np.int64))


def _alpha(size: int) -> float:
    return {16: 0.673, 32: 0.697, 64: 0.709}.get(size, 0.7213 / (1 + 1.079 / size))


@cache
def _expected(size: int) -> tuple[Array, Array]:
    """The mean raw estimate for each count. Spark looks its bias up in tables from simulation."""
    counts, weights = np.linspace(0, 6 * size, 601), 0.5 ** np.arange(64)
    at_most = (1 - weights / size) ** counts[:, None]
    return _alpha(size) * size / (np.diff(at_most, prepend=0) @ weights), counts
