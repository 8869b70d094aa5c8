"""Reading and writing many places of one buffer of bytes at once."""

from typing import Any

import numpy as np
import pyarrow as pa

Numbers = Any  # a numpy array


def contents(array: pa.Array) -> tuple[Numbers, Numbers]:
    """The bytes of a string or binary array, and where each value starts, then their end."""
    _, offsets, data = array.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(array) + 1, array.offset * 4).astype(np.intp)
    return np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]


def bounds_of(lengths: Numbers) -> Numbers:
    return np.concatenate(([0], np.cumsum(lengths)))


def ranges(starts: Numbers, lengths: Numbers) -> Numbers:
    """Every index of each range, one range after another."""
    bounds = bounds_of(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])


def as_array(data: Numbers, bounds: Numbers, kind: pa.DataType) -> pa.Array:
    offsets = pa.array(bounds, pa.int32()).buffers()[1]
    return pa.Array.from_buffers(kind, len(bounds) - 1, [None, offsets, pa.py_buffer(data)])


def texts_at(data: Numbers, starts: Numbers, lengths: Numbers) -> pa.Array:
    return as_array(data[ranges(starts, lengths)], bounds_of(lengths), pa.string())


def unaligned(data: Numbers, dtype: str) -> Numbers:
    """A view with the number that starts at each byte. The last few bytes start none."""
    count = max(len(data) - np.dtype(dtype).itemsize + 1, 0)
    return np.ndarray(count, dtype, data, strides=(1,))
