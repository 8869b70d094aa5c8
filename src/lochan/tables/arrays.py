"""Arrow arrays from Python values. `pa.array` would import pandas, which takes a quarter second."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate

import pyarrow as pa

FEW_ROWS = 32  # not worth the import of pyarrow.compute, which `take` and `filter` make


def longs(values: Iterable[int]) -> pa.Array:
    data = array("q", values)
    return pa.Array.from_buffers(pa.int64(), len(data), [None, pa.py_buffer(data)])


def byte_strings(values: Sequence[bytes]) -> pa.Array:
    offsets = longs(accumulate(map(len, values), initial=0)).buffers()[1]
    data = pa.py_buffer(b"".join(values))
    return pa.Array.from_buffers(pa.large_binary(), len(values), [None, offsets, data])


def strings(values: Iterable[str]) -> pa.Array:
    return byte_strings([value.encode() for value in values]).view(pa.large_string())


def take(table: pa.Table, indexes: pa.Array | pa.ChunkedArray) -> pa.Table:
    """`table.take`, with no copy for a run of rows."""
    first = indexes[0].as_py() if len(indexes) else 0
    run = pa.arange(first, first + len(indexes))
    if indexes.equals(pa.chunked_array([run]) if isinstance(indexes, pa.ChunkedArray) else run):
        return table.slice(first, len(run))
    if len(indexes) <= FEW_ROWS:
        return pa.concat_tables(table.slice(i, 1) for i in indexes.to_pylist()).combine_chunks()
    return table.take(indexes)
