"""Spark's random sequences, at any place in them.

A step of XORShift is linear in the state's bits, so a table of each byte's image can make many.
"""

import bisect
import threading
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np

from lochan.functions.kernels.hashing import Murmur3
from lochan.functions.kernels.spans import Numbers

_BLOCK_BITS = 16  # a block has two to this many states
_ARRAY_SEED = 0x3C074A61  # of Scala's MurmurHash3
_counting = threading.Lock()


@cache
def _table(power: int) -> Numbers:
    if power:
        return _jump(_table(power - 1).ravel(), power - 1).reshape(8, 256)
    states = np.arange(256, dtype=np.uint64) << np.arange(0, 64, 8, dtype=np.uint64)[:, None]
    states ^= states << 21
    states ^= states >> 35
    return states ^ states << 4


def _jump(states: Numbers, power: int) -> Numbers:
    columns = states.view(np.uint8).reshape(-1, 8).T
    return np.bitwise_xor.reduce([row[c] for row, c in zip(_table(power), columns, strict=True)])


@lru_cache(maxsize=32)
def _states(seed: int, block: int) -> Numbers:
    data = np.frombuffer(seed.to_bytes(8, "big", signed=True), np.uint8)
    start, size = np.array([0]), np.array([8])
    low = Murmur3().of_bytes(data, start, size, np.array([_ARRAY_SEED], np.uint32))
    states = np.concatenate([low, Murmur3().of_bytes(data, start, size, low)]).view(np.uint64)
    steps = (block << _BLOCK_BITS) + 1
    for power in range(steps.bit_length()):
        if steps >> power & 1:
            states = _jump(states, power)
    for power in range(_BLOCK_BITS):
        states = np.concatenate([states, _jump(states, power)])
    return states


@lru_cache(maxsize=32)
def _doubles(seed: int, block: int) -> Numbers:
    states = _states(seed, block)
    return ((states[::2] & 2**26 - 1) << 27 | states[1::2] & 2**27 - 1) / 2**53


@lru_cache(maxsize=32)
def _gaussians(seed: int, block: int) -> Numbers:
    """java.util.Random's polar method, which turns down the points outside a circle."""
    points = 2 * _doubles(seed, block).reshape(-1, 2) - 1
    squares = (points * points).sum(axis=1)
    inside = (squares > 0) & (squares < 1)
    return (
        points[inside] * np.sqrt(-2 * np.log(squares[inside]) / squares[inside])[:, None]
    ).ravel()


@lru_cache(maxsize=256)
def _twister_states(seed: int) -> dict[int, Any]:
    """The state of a Mersenne Twister at the start of each block that has been reached."""
    return {0: np.random.RandomState([seed >> 32 & 2**32 - 1, seed & 2**32 - 1]).get_state()}


@lru_cache(maxsize=32)
def _uuids(seed: int, block: int) -> Numbers:
    states, twister = _twister_states(seed), np.random.RandomState(0)
    for index in range(min(block, len(states) - 1), block + 1):
        twister.set_state(states[index])
        words = twister.randint(2**32, size=(1 << _BLOCK_BITS - 2, 4), dtype=np.uint32)
        states[index + 1] = twister.get_state()
    words[:, 1] = words[:, 1] & 0xFFFF0FFF | 0x4000  # the version
    words[:, 2] = words[:, 2] & 0x3FFFFFFF | 0x80000000  # the variant
    return words.astype(">u4")


@lru_cache(maxsize=256)
def _starts(source: Callable[[int, int], Numbers], seed: int) -> list[int]:
    """Where each of the source's blocks begins, as far as they have been counted."""
    return [0]


def _draw(source: Callable[[int, int], Numbers], seed: int, places: Numbers) -> Numbers:
    if places.min() < 0:  # no row has a place here, so any stretch of any sequence will do
        seed, places = int(places[0]), np.arange(len(places))
    starts, last = _starts(source, seed), places.max()
    with _counting:
        while starts[-1] <= last:
            starts.append(starts[-1] + len(source(seed, len(starts) - 1)))
    parts = []
    while len(places):  # a run at a time: they may lie far apart after a filter
        block = bisect.bisect(starts, places[0]) - 1
        inside = (places >= starts[block]) & (places < starts[block + 1])
        count = len(places) if inside.all() else inside.argmin()
        parts.append(source(seed, block)[places[:count] - starts[block]])
        places = places[count:]
    return np.concatenate(parts)


def numbers(seed: int, rows: Numbers, gaussian: bool) -> Numbers:
    return _draw(_gaussians if gaussian else _doubles, seed, rows)


def uuids(seed: int, rows: Numbers) -> bytes:
    return bytes(_draw(_uuids, seed, rows).astype(">u4"))


def alphanumerics(seed: int, rows: Numbers, length: int) -> Any:
    alphabet = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
    places = (rows[:, None] * length + np.arange(length)).ravel()
    choices = np.abs(_draw(_states, seed, places).astype(np.int32).astype(np.int64)) % len(alphabet)
    return np.frombuffer(alphabet, np.uint8)[choices].view(f"S{length}")
