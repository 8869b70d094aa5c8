"""Spark's Murmur3 and XXH64 of any value, for a column at a time.

The steps are written to work on arrays and on Python's integers alike, hence the masks.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lochan.core import types as t
from lochan.functions.kernels.spans import Numbers, unaligned

_M32, _M64 = 2**32 - 1, 2**64 - 1
_P1, _P2, _P3 = 0x9E3779B185EBCA87, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9
_P4, _P5 = 0x85EBCA77C2B2AE63, 0x27D4EB2F165667C5
_FEW = 24  # rows, below which a step costs less in Python than in numpy
_LONG_DIGITS = 18


class Algorithm(Protocol):
    """Each method takes the hashes so far as seeds."""

    state: type

    def of_ints(self, values: Numbers, seeds: Numbers) -> Numbers: ...
    def of_longs(self, values: Numbers, seeds: Numbers) -> Numbers: ...
    def of_bytes(
        self, data: Numbers, starts: Numbers, sizes: Numbers, seeds: Numbers
    ) -> Numbers: ...


def _absorb(
    step: Callable[[Any, Any], Any],
    states: Numbers,
    words: Numbers,
    starts: Numbers,
    counts: Numbers,
    stride: int,
) -> Numbers:
    """Steps each row's state through its words."""
    states, rows, done = states.copy(), np.flatnonzero(counts), 0
    while len(rows) > _FEW:
        states[rows] = step(states[rows], words[starts[rows] + done * stride].astype(states.dtype))
        done += 1
        rows = rows[counts[rows] > done]
    for row in rows:
        state = int(states[row])
        rest = words[starts[row] + done * stride : starts[row] + counts[row] * stride : stride]
        for word in rest.astype(states.dtype).tolist():
            state = step(state, word)
        states[row] = state
    return states


class Murmur3:
    state: type = np.uint32

    def of_ints(self, values: Numbers, seeds: Numbers) -> Numbers:
        return self._finish(self._step(seeds, values), 4)

    def of_longs(self, values: Numbers, seeds: Numbers) -> Numbers:
        low, high = values.astype(np.uint32), (values >> 32).astype(np.uint32)
        return self._finish(self._step(self._step(seeds, low), high), 8)

    def of_bytes(self, data: Numbers, starts: Numbers, sizes: Numbers, seeds: Numbers) -> Numbers:
        states = _absorb(self._step, seeds, unaligned(data, "<u4"), starts, sizes >> 2, 4)
        # Unlike the published algorithm, Spark takes each last byte as a signed word of its own.
        states = _absorb(
            self._step, states, unaligned(data, "i1"), starts + (sizes & ~3), sizes & 3, 1
        )
        return self._finish(states, sizes.astype(np.uint32))

    @staticmethod
    def _step(state: Any, word: Any) -> Any:
        word = word * 0xCC9E2D51 & _M32
        state = state ^ ((word << 15 | word >> 17) * 0x1B873593 & _M32)
        return (state << 13 | state >> 19) * 5 + 0xE6546B64 & _M32

    @staticmethod
    def _finish(state: Numbers, size: Any) -> Numbers:
        state = state ^ size
        state = (state ^ state >> 16) * 0x85EBCA6B
        state = (state ^ state >> 13) * 0xC2B2AE35
        return state ^ state >> 16


def _rotated(value: Any, bits: int) -> Any:
    value = value & _M64
    return value << bits | value >> 64 - bits


class XXH64:
    state: type = np.uint64

    def of_ints(self, values: Numbers, seeds: Numbers) -> Numbers:
        return self._finish(self._step_4(seeds + (_P5 + 4), values.astype(np.uint64)))

    def of_longs(self, values: Numbers, seeds: Numbers) -> Numbers:
        return self._finish(self._step_8(seeds + (_P5 + 8), values))

    def of_bytes(self, data: Numbers, starts: Numbers, sizes: Numbers, seeds: Numbers) -> Numbers:
        states, longs = seeds + _P5, unaligned(data, "<u8")
        if (stripes := sizes >> 5).any():
            lanes = [
                _absorb(self._round, seeds + (first & _M64), longs, starts + 8 * i, stripes, 32)
                for i, first in enumerate((_P1 + _P2, _P2, 0, -_P1))
            ]
            merged = sum(map(_rotated, lanes, (1, 7, 12, 18)))
            for lane in lanes:
                merged = (merged ^ self._round(0, lane)) * _P1 + _P4
            states = np.where(stripes, merged, states)
        states = states + sizes.astype(np.uint64)
        states = _absorb(self._step_8, states, longs, starts + (sizes & ~31), sizes >> 3 & 3, 8)
        ints = unaligned(data, "<u4")
        states = _absorb(self._step_4, states, ints, starts + (sizes & ~7), sizes >> 2 & 1, 4)
        return self._finish(
            _absorb(self._step_1, states, data, starts + (sizes & ~3), sizes & 3, 1)
        )

    @staticmethod
    def _round(state: Any, word: Any) -> Any:
        return _rotated(state + word * _P2, 31) * _P1 & _M64

    def _step_8(self, state: Any, word: Any) -> Any:
        return _rotated(state ^ self._round(0, word), 27) * _P1 + _P4 & _M64

    @staticmethod
    def _step_4(state: Any, word: Any) -> Any:
        return _rotated(state ^ word * _P1, 23) * _P2 + _P3 & _M64

    @staticmethod
    def _step_1(state: Any, word: Any) -> Any:
        return _rotated(state ^ word * _P5, 11) * _P1 & _M64

    @staticmethod
    def _finish(state: Numbers) -> Numbers:
        state = (state ^ state >> 33) * _P2
        state = (state ^ state >> 29) * _P3
        return state ^ state >> 32


ALGORITHMS: dict[str, Algorithm] = {"hash": Murmur3(), "xxhash64": XXH64()}


def hash_column(name: str, column: Any, data_type: t.DataType) -> Any:
    algorithm = ALGORITHMS[name]
    values = column.combine_chunks()
    hashes = _hash(algorithm, values, data_type, np.full(len(values), 42, algorithm.state))
    return pa.array(hashes.view(f"i{hashes.itemsize}"))


def _hash(algorithm: Algorithm, values: Any, data_type: t.DataType, seeds: Numbers) -> Numbers:
    """A NULL leaves its seed as it is."""
    if values.null_count == len(values):
        return seeds
    if values.null_count:
        present, seeds = values.is_valid().to_numpy(zero_copy_only=False), seeds.copy()
        seeds[present] = _hash(algorithm, values.drop_null(), data_type, seeds[present])
        return seeds
    match data_type:
        case t.StructType(fields):
            for index, field in enumerate(fields):
                seeds = _hash(algorithm, values.field(index), field.type, seeds)
            return seeds
        case t.ArrayType(element):
            return _hash_arrays(algorithm, values, element, seeds)
        case t.StringType() | t.BinaryType():
            values = values.cast(pa.large_binary())
            offsets = _buffer(values, np.int64, extra=1)
            data = np.frombuffer(values.buffers()[2] or b"", np.uint8)
            return algorithm.of_bytes(data, offsets[:-1], np.diff(offsets), seeds)
        case t.DecimalType(precision, scale):
            digits = _buffer(values.cast(pa.decimal128(precision, scale)), "2u8")
            if precision <= _LONG_DIGITS:
                return algorithm.of_longs(digits[:, 0], seeds)
            return algorithm.of_bytes(*_big_integers(digits), seeds)
        case t.CalendarIntervalType():  # Spark leaves the days out
            parts = _buffer(values, [("months", "u4"), ("days", "u4"), ("nanoseconds", "i8")])
            seeds = algorithm.of_longs((parts["nanoseconds"] // 1000).view(np.uint64), seeds)
            return algorithm.of_ints(parts["months"], seeds)
        case t.FloatType() | t.DoubleType():
            numbers = values.to_numpy() + 0  # so that there is one zero
            numbers[np.isnan(numbers)] = np.nan
            bits = numbers.view(f"u{numbers.itemsize}")
        case _ if values.type.bit_width < 32:
            bits = _buffer(values.cast(pa.int32()), np.uint32)
        case _:
            bits = _buffer(values, f"u{values.type.byte_width}")
    return (algorithm.of_ints if bits.itemsize == 4 else algorithm.of_longs)(bits, seeds)


def _buffer(values: Any, dtype: Any, extra: int = 0) -> Numbers:
    skipped = values.offset * np.dtype(dtype).itemsize
    return np.frombuffer(values.buffers()[1], dtype, len(values) + extra, skipped)


def _hash_arrays(algorithm: Algorithm, values: Any, element: t.DataType, seeds: Numbers) -> Numbers:
    sizes, elements = pc.list_value_length(values).to_numpy(), values.flatten()
    starts, rows, seeds = np.cumsum(sizes) - sizes, np.flatnonzero(sizes), seeds.copy()
    for index in range(sizes.max()):
        rows = rows[sizes[rows] > index]
        seeds[rows] = _hash(algorithm, elements.take(starts[rows] + index), element, seeds[rows])
    return seeds


def _big_integers(digits: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """As Java's BigInteger writes them: high byte first, in the fewest that keep the sign."""
    data = np.ascontiguousarray(digits.view(np.int8)[:, ::-1])
    needless = np.logical_and.accumulate(data[:, :-1] == data[:, 1:] >> 7, axis=1).sum(axis=1)
    return data.view(np.uint8).ravel(), np.arange(len(data)) * 16 + needless, 16 - needless
