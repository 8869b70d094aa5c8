"""Which file group each new row goes to, and how the files are shared out between threads."""

import os
import uuid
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
    file_id: str | None = None  # under the bucket index, the one group that takes every row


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
            and not found.logs
            and found.group not in reserved
        ]
        buckets.append(Bucket(partition, min(small)[2] if small else None, span))
    return _with_touched(view, touched, buckets)


def hashed_buckets(
    view: FileSystemView,
    touched: Collection[int],
    inserts: Mapping[tuple[str, int], Span],
    fills: bool,
) -> list[Bucket]:
    """For the bucket index, under which a file id begins with its bucket's number."""
    stored = {(one.partition, int(one.file_id[:8])): n for n, one in enumerate(view.slices)}
    buckets = []
    for (partition, bucket), span in inserts.items():
        number = stored.get((partition, bucket)) if fills else None
        file_id = f"{bucket:08}{str(uuid.uuid4())[8:]}-0"
        file_id = file_id if number is None else view.slices[number].file_id
        buckets.append(Bucket(partition, number, span, file_id))
    return _with_touched(view, touched, buckets)


def looks_hashed(view: FileSystemView) -> bool:
    """The bucket index is a writer's option, so its file ids may be the only sign of it."""
    ids = [one.file_id for one in view.slices]
    return min(ids, default="").startswith("00000") and all(id[:8].isdigit() for id in ids)


def _with_touched(
    view: FileSystemView, touched: Collection[int], buckets: list[Bucket]
) -> list[Bucket]:
    """Sorted so that both the slices and each partition's spans ascend."""
    filled = {bucket.slice for bucket in buckets}
    rest = [Bucket(view.slices[n].partition, n, None) for n in touched if n not in filled]

    def order(bucket: Bucket) -> tuple[str, str]:
        stored = "" if bucket.slice is None else view.slices[bucket.slice].file_id
        return bucket.partition, bucket.file_id or stored

    return sorted(buckets + rest, key=order)


def share_out(
    view: FileSystemView, buckets: list[Bucket], inserts: Mapping[str, Span]
) -> tuple[list[Bucket], list[Bucket]]:
    """The buckets that are worth a query each, and those that share a sorted one."""

    def rows(bucket: Bucket) -> int:
        stored = 0 if bucket.slice is None else view.slices[bucket.slice].rows
        return stored + (bucket.inserts.rows if bucket.inserts else 0)

    total = sum(span.rows for span in inserts.values())
    least = max(_LARGE_ROWS, min(total // _MOST_LARGE, _ROWS_PER_THREAD))
    apart = {bucket.partition for bucket in buckets if bucket.inserts and rows(bucket) >= least}
    large: list[Bucket] = []
    small: list[Bucket] = []
    for bucket in buckets:  # the shared query takes all of a partition's inserts, or none
        is_large = bucket.partition in apart if bucket.inserts else rows(bucket) >= least
        (large if is_large else small).append(bucket)
    return large, small


def _split(span: Span, count: int) -> list[Span]:
    width = span.last - span.first + 1
    cuts = [span.first + width * index // count for index in range(count + 1)]
    return [Span(span.rows // count, cuts[i], cuts[i + 1] - 1) for i in range(count)]
