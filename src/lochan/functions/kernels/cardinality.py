"""HyperLogLog++'s estimate of how many distinct values there are."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from lochan.functions.kernels.spans import Numbers

_NEIGHBOURS = 6


def estimates(used: Numbers, fall: Numbers, precision: int) -> Any:
    """`used` counts the registers above zero, and `fall` sums one less two to minus their rank."""
    size = 1 << precision
    empty, raw = size - used, _alpha(size) * size**2 / (size - fall)
    linear = size * np.log(size / np.maximum(empty, 1))
    corrected = raw
    if precision < 19:
        corrected = np.where(raw < 5 * size, raw - _bias(raw, precision), raw)
    chosen = np.where((empty > 0) & (raw <= 2.5 * size), linear, corrected)
    return pa.array(np.floor(chosen + 0.5).astype(np.int64))


def _alpha(size: int) -> float:
    return {16: 0.673, 32: 0.697, 64: 0.709}.get(size, 0.7213 / (1 + 1.079 / size))


def _bias(raw: Numbers, precision: int) -> Numbers:
    """The mean bias of the measured estimates that lie nearest."""
    measured, biases = _measurements()[precision]
    low = np.maximum(np.searchsorted(measured, raw) - _NEIGHBOURS + 1, 0)
    last = len(measured) - 1
    for _ in range(_NEIGHBOURS + 1):
        high = low + _NEIGHBOURS
        is_nearer = abs(measured[np.minimum(high, last)] - raw) < abs(measured[low] - raw)
        low = low + ((high <= last) & is_nearer)
    means = np.array([biases[at : at + _NEIGHBOURS].mean() for at in range(len(biases))])
    return means[low]


@cache
def _measurements() -> dict[int, Numbers]:
    """Raw estimates and their biases, for each precision.

    They are the empirical constants of Heule, Nunkesser and Hall, "HyperLogLog in Practice"
    (2013), and no formula gives them.
    """
    tables = json.loads(Path(__file__).with_name("cardinality_bias.json").read_bytes())
    return {int(precision): np.array(pair) for precision, pair in tables.items()}
