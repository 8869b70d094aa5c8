"""Which file group each new row goes to, and how the files are shared out between threads."""

import os
from collections.abc import Collection, Mapping

from msgspec import Struct

from lochan.tables.hudi.batch import Span
from lochan.tables.hudi.file_system_view import FileGroup, FileSystemView

_ROWS_PER_THREAD = 1_000_000
_LARGE_ROWS = 250_000
_MOST_LARGE = 32  # each reads through the whole batch


class Bucket(Struct, frozen=True):
    """The rows of a slice, if it has one, and then inserts, which may run on into new files."""

    partition: str
    slice: int | None
    inserts: Span | None


def assign_buckets(
    view: FileSystemView,
    touched: Collection[int],
    inserts: Mapping[str, Span],
    small_file_bytes: int,
    reserved: Collection[FileGroup],
) -> list[Bucket]:
    """Inserts fill a small file first: one that is rewritten anyway, or else the smallest."""
    buckets = []
    for partition, span in inserts.items():
        threads = min(span.rows // _ROWS_PER_THREAD, os.cpu_count() or 1)
        if threads > 1:
            buckets += [Bucket(partition, None, part) for part in _split(span, threads)]
            continue
        small = [
            (number not in touched, found.size, number)
            for number in view.partitions.get(partition, ())
            if (found := view.slices[number]).size < small_file_bytes
            and found.group not in reserved
        ]
        buckets.append(Bucket(partition, min(small)[2] if small else None, span))
    filled = {bucket.slice for bucket in buckets}
    buckets += [Bucket(view.slices[n].partition, n, None) for n in touched if n not in filled]
    return sorted(buckets, key=lambda bucket: (bucket.partition, bucket.slice or 0))


def share_out(
    view: FileSystemView, buckets: list[Bucket], inserts: Mapping[str, Span]
) -> tuple[list[Bucket], list[Bucket]]:
    """The buckets that are worth a query each, and those that share a sorted one."""

    def rows(bucket: Bucket) -> int:
        stored = 0 if bucket.slice is None else view.slices[bucket.slice].rows
        return stored + (bucket.inserts.rows if bucket.inserts else 0)

    total = sum(span.rows for span in inserts.values())
    least = max(_LARGE_ROWS, min(total // _MOST_LARGE, _ROWS_PER_THREAD))
    return [b for b in buckets if rows(b) >= least], [b for b in buckets if rows(b) < least]


def _split(span: Span, count: int) -> list[Span]:
    width = span.last - span.first + 1
    cuts = [span.first + width * index // count for index in range(count + 1)]
    return [Span(span.rows // count, cuts[i], cuts[i + 1] - 1) for i in range(count)]
