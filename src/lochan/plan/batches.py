"""Streams of Arrow record batches, cut the way that users' functions take them."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter

import pyarrow as pa


def at_most(rows: int, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for start in range(0, batch.num_rows, rows):
            yield batch.slice(start, min(rows, batch.num_rows - start))


def groups(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.Table]:
    return map(pa.Table.from_batches, partitions(batches))


def partitions(batches: Iterator[pa.RecordBatch]) -> Iterator[Iterator[pa.RecordBatch]]:
    """The batches of each run of one number in the last column."""
    for _, pieces in groupby(_runs(batches), itemgetter(0)):
        yield (piece for _, piece in pieces)


def _runs(batches: Iterator[pa.RecordBatch]) -> Iterator[tuple[int, pa.RecordBatch]]:
    import pyarrow.compute as pc

    for batch in batches:
        runs = pc.run_end_encode(batch.column(batch.num_columns - 1))
        bounds = pairwise([0, *runs.run_ends.to_pylist()])
        for number, (start, end) in zip(runs.values.to_pylist(), bounds, strict=True):
            yield number, batch.slice(start, end - start)


def columns_at(table: pa.Table, start: int, count: int) -> pa.Table:
    return table.select(range(start, start + count))
