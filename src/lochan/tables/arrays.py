"""Arrow arrays from Python values. `pa.array` would import pandas, which takes a quarter second."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate

import pyarrow as pa


def longs(values: Iterable[int]) -> pa.Array:
    data = array("q", values)
    return pa.Array.from_buffers(pa.int64(), len(data), [None, pa.py_buffer(data)])


def byte_strings(values: Sequence[bytes]) -> pa.Array:
    offsets = longs(accumulate(map(len, values), initial=0)).buffers()[1]
    data = pa.py_buffer(b"".join(values))
    return pa.Array.from_buffers(pa.large_binary(), len(values), [None, offsets, data])


def strings(values: Iterable[str]) -> pa.Array:
    return byte_strings([value.encode() for value in values]).view(pa.large_string())
