"""Gives scans inflated copies of the files that statements have read before.

Inflating a column costs little more than reading it once, and each later read takes about half as
long. So this starts long before the column cache, whose copying costs five reads.
"""

import os
import threading
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import call
from typing import TYPE_CHECKING, NamedTuple

from lochan.engine.parquet_scan import Files
from lochan.storage.parallel import in_parallel
from lochan.storage.readable import is_remote

if TYPE_CHECKING:
    from lochan.engine.inflation import InflatedFile

FEWEST_ROWS_IN_FILE = 50_000  # with fewer, opening a file takes much of the time
MOST_FILES = min(200, os.sysconf("SC_OPEN_MAX") // 5)  # each keeps a descriptor open


class Allowance(NamedTuple):
    new_bytes: float  # that a statement may inflate
    all_bytes: float  # that the cache may hold
    since: int  # copies that were used after this time stay


@dataclass(eq=False)
class _Copy:
    file: "InflatedFile | None" = None  # None if the original does not allow one
    names: frozenset[bytes] = frozenset()
    size: int = 0
    last_used: int = 0


def suits(files: Files) -> bool:
    count = len(files.paths)
    is_large = count <= MOST_FILES and files.rows >= FEWEST_ROWS_IN_FILE * count
    return is_large and not any(map(is_remote, files.paths))


class PageCache:
    """Any thread may call it. A copy lasts while the cache or any statement has it."""

    def __init__(self, directory: str) -> None:
        self._directory = directory
        self._copies: dict[Hashable, _Copy] = {}
        self._inflating = threading.Lock()

    def clear(self) -> None:
        self._copies = {}

    def copies(self, files: Files, ids: Sequence[Hashable], now: int) -> "list[InflatedFile]":
        """One for each file, or none unless they all have the fields."""
        names, found = _names(files), []
        for copy in map(self._copies.get, ids):
            if not (copy and (file := copy.file) and names <= copy.names):
                return []
            if not os.path.exists(file.path):  # a forked child's exit, or a sweep of TMPDIR
                return []
            copy.last_used = now
            found.append(file)
        return found

    def inflate(self, files: Files, ids: Sequence[Hashable], allowance: Allowance) -> None:
        """A statement can do without, so this neither waits for another one nor fails."""
        if self._inflating.acquire(blocking=False):
            try:
                self._inflate(files, ids, allowance)
            finally:
                self._inflating.release()

    def _inflate(self, files: Files, ids: Sequence[Hashable], allowance: Allowance) -> None:
        from lochan.engine.inflation import InflatedFile
        from lochan.engine.parquet_metadata import UNREADABLE

        if not self._make_room(ids, 0, allowance):
            return
        names, opened = _names(files), {}
        for index, key in enumerate(ids):
            if (copy := self._copies.get(key)) is None:
                copy = self._copies[key] = _Copy()
                deleted = files.deleted[index] if files.deleted else None
                with suppress(*UNREADABLE):
                    copy.file = InflatedFile(files.paths[index], deleted, self._directory)
            if copy.file is None:
                return
            opened[copy] = copy.file
        size = sum(file.size(names - copy.names) for copy, file in opened.items())
        if size > allowance.new_bytes or not self._make_room(ids, size, allowance):
            return
        try:
            jobs = [job for copy, file in opened.items() for job in file.jobs(names - copy.names)]
            in_parallel(call, jobs, os.cpu_count() or 1)
        except UNREADABLE:  # such as a full disk, to which this gives the room back
            self._copies |= {key: _Copy() for key in ids}
            return
        for copy, file in opened.items():
            copy.names |= names
            copy.size = file.size(copy.names)

    def _make_room(self, ids: Sequence[Hashable], size: int, allowance: Allowance) -> bool:
        """For these files, and `size` more bytes. False, with nothing evicted, if there is none."""
        kept, ours = dict(self._copies), set(ids)
        idle = [k for k, copy in kept.items() if k not in ours and copy.last_used < allowance.since]
        idle.sort(key=lambda key: -kept[key].last_used)
        size += sum(copy.size for copy in kept.values())
        while size > allowance.all_bytes or len(ours.union(kept)) > MOST_FILES:
            if not idle:
                return False
            size -= kept.pop(idle.pop()).size
        self._copies = kept
        return True


def _names(files: Files) -> frozenset[bytes]:
    """DuckDB ignores the case of ASCII letters only, as `bytes.lower` does."""
    return frozenset(field.name.encode().lower() for field in files.fields)
