"""Keeps the columns of Parquet files that statements keep reading, decoded, in DuckDB tables.

Copying columns into a table costs several reads of them, so it waits until that much has been
spent on reading, and the page cache serves meanwhile. A table gives the same rows in the same order
as its files, and has statistics.
"""

import itertools
import threading
import weakref
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from hashlib import blake2b
from typing import TYPE_CHECKING, Any, NamedTuple

from lochan.core import types as t
from lochan.core.errors import LochanError
from lochan.engine import page_cache
from lochan.engine.file_identity import identity
from lochan.engine.page_cache import Allowance, PageCache
from lochan.engine.parquet_scan import Files, Register, Source, read_parquet
from lochan.plan.typed import new_id

if TYPE_CHECKING:
    from lochan.engine.inflation import InflatedFile

SHARE = 0.25  # of the memory limit
# How often the columns are read in full before they are copied: sooner once statements repeat.
READS_IF_REPEATED = 3.0
READS = 8.0
SMALLEST_BYTES = 2**20  # a statement that reads less has nothing to gain

_BYTES_PER_SECOND = 3e9  # of CPU time. A quicker statement skipped rows, as LIMIT does
_FIXED_SECONDS = 0.005  # of any statement, which no cache saves
_FILE_BYTES = 2**16  # opening a file costs as much as decoding these
_TEXT_BYTES = 16  # DuckDB's string, which holds the first twelve bytes
_MOST_RUNS = 6  # each is an arm of a union
_LONGEST_GAP = 8  # between the files that are wanted of a table
_MOST_TRACKED = 100_000

_POSITION = t.StructField("\0position", t.LONG)
_LENGTHS = {t.StringType: "strlen", t.BinaryType: "octet_length"}
_TEXTS = tuple(_LENGTHS)
_FIXED = (t.BooleanType, t.NumericType, t.DateType, t.TimestampType, t.TimestampNTZType)

Columns = frozenset[t.StructField]
Execute = Callable[[str | Callable[[Register], str]], list[tuple[Any, ...]]]


@dataclass(eq=False)
class _Table:
    """DuckDB drops it once neither the cache nor any statement has this."""

    name: str
    numbers: dict[Hashable, int]  # each file's `file_index`
    columns: dict[t.StructField, str]
    size: int
    last_used: int


@dataclass
class _Run:
    """Files that follow one another in a scan, and in their table if they have one."""

    start: int
    end: int
    table: _Table | None = None


class _Heat(NamedTuple):
    """What has been read of one file since it was last copied."""

    columns: Columns
    bytes_read: float
    is_repeated: bool
    since: int


@dataclass
class Usage:
    """What one statement reads."""

    tables: list[_Table] = field(default_factory=list)
    copies: "list[InflatedFile]" = field(default_factory=list)
    files: list[tuple[Sequence[Hashable | None], Columns, float]] = field(default_factory=list)
    scans: list[tuple[str, Columns]] = field(default_factory=list)  # the first file of each


class ColumnCache:
    """Any thread may call it."""

    def __init__(self, execute: Execute, directory: str) -> None:
        self._execute = execute
        self.pages = PageCache(directory)
        self._is_enabled = True
        # Reentrant: the garbage collector may close an abandoned stream while it is held.
        self._lock = threading.RLock()
        self._filling = threading.Lock()
        self._clock = itertools.count().__next__
        self._tables: dict[Hashable, tuple[_Table, ...]] = {}
        self._heat: dict[Hashable, _Heat] = {}
        self._statements: set[int] = set()
        self._unused: list[str] = []

    def enable(self, is_enabled: bool) -> None:
        if is_enabled != self._is_enabled:
            self._is_enabled = is_enabled
            self.clear()

    def clear(self) -> None:
        self.pages.clear()
        self._evict(self._every_table())
        self._drop_unused()

    def read(self, files: Files, register: Register, usage: Usage) -> Source:
        """What `read_parquet` gives, from memory as far as possible."""
        is_flat = all(isinstance(one.type, _FIXED + _TEXTS) for one in files.fields)
        if not (self._is_enabled and is_flat):
            return read_parquet(files, register)
        self._drop_unused()
        fields = [t.StructField(one.name, one.type) for one in files.fields]
        columns = frozenset([*fields, *[_POSITION] * files.has_positions])
        usage.scans.append((files.paths[0], columns))
        ids = list(map(identity, files.paths))
        for index, mask in enumerate(files.deleted):  # a table holds only the rows that are left
            ids[index] = ids[index] and (ids[index], blake2b(mask).digest())
        runs = self._runs(ids, columns)
        parts = []
        for run in runs:
            part, part_ids = files.between(run.start, run.end), ids[run.start : run.end]
            run.table = run.table or self._fill_if_due(part, part_ids, columns)
            if run.table:
                run.table.last_used = self._clock()
                usage.tables.append(run.table)
            else:
                usage.files.append((part_ids, columns, _bytes_to_read(part, columns)))
                part = self._inflated(part, part_ids, usage.copies, may_inflate=True)
            parts.append(part)
        if len(runs) == 1 and not runs[0].table:
            return read_parquet(parts[0], register)
        return _union(parts, fields, ids, runs, register)

    def account(self, usage: Usage, cpu_seconds: float) -> None:
        """Once a statement has ended."""
        total = sum(size for _, _, size in usage.files)
        is_small = total < SMALLEST_BYTES and not usage.tables
        usage.tables.clear()
        usage.copies.clear()
        if not total or is_small:
            return
        part_read = min(1, max(cpu_seconds - _FIXED_SECONDS, 0) * _BYTES_PER_SECOND / total)
        statement = hash(tuple(usage.scans))
        with self._lock:
            if len(self._heat) + len(self._statements) > _MOST_TRACKED:
                self._heat, self._statements = {}, set()
            is_repeated = statement in self._statements
            self._statements.add(statement)
            for ids, columns, size in usage.files:
                cold, each = _Heat(columns, 0, False, self._clock()), size * part_read / len(ids)
                unions: dict[Columns, Columns] = {}  # so that files share them
                for file in filter(None, ids):
                    known, read, was_repeated, since = self._heat.get(file, cold)
                    union = unions.get(known) or unions.setdefault(known, known | columns)
                    self._heat[file] = _Heat(union, read + each, was_repeated or is_repeated, since)

    def _inflated(
        self,
        files: Files,
        ids: Sequence[Hashable | None],
        held: "list[InflatedFile]",
        may_inflate: bool,
    ) -> Files:
        """Their copies, if there are any. No more is inflated than has been read of the files."""
        if None in ids or not page_cache.suits(files):
            return files
        copies = self.pages.copies(files, ids, self._clock())
        heats = [heat for heat in map(self._heat.get, ids) if heat and heat.bytes_read]
        if may_inflate and heats and not copies:
            read, since = sum(heat.bytes_read for heat in heats), min(heat.since for heat in heats)
            self.pages.inflate(files, ids, Allowance(read, self._budget(), since))
            copies = self.pages.copies(files, ids, self._clock())
        held += copies
        paths = [copy.path for copy in copies]
        return files._replace(paths=paths, are_inflated=True) if paths else files

    def _budget(self) -> float:
        ((limit,),) = self._execute("SELECT parse_formatted_bytes(current_setting('memory_limit'))")
        return float(limit * SHARE)

    def _runs(self, ids: Sequence[Hashable | None], columns: Columns) -> list[_Run]:
        runs: list[_Run] = []
        at = 0
        while at < len(ids):
            tables = (one for one in self._tables.get(ids[at], ()) if one.columns.keys() >= columns)
            found = (_Run(at, _end_in(table, ids, at), table) for table in tables)
            if longest := max(found, key=_length, default=None):
                runs.append(longest)
            elif runs and not runs[-1].table:
                runs[-1].end += 1
            else:
                runs.append(_Run(at, at + 1))
            at = runs[-1].end
        if len(runs) <= _MOST_RUNS:
            return runs
        # The rest is read from its files, and so in time becomes one table.
        main = max(runs, key=_length)
        if not main.table or 2 * _length(main) < len(ids):
            return [_Run(0, len(ids))]
        return [run for run in (_Run(0, main.start), main, _Run(main.end, at)) if _length(run)]

    def _fill_if_due(
        self, files: Files, ids: Sequence[Hashable | None], needed: Columns
    ) -> _Table | None:
        heats = [heat for heat in map(self._heat.get, ids) if heat]
        if not heats or None in ids or len(set(ids)) < len(ids):
            return None
        numbers = {file: number for number, file in enumerate(ids)}
        overlapping = {table for file in ids for table in self._tables.get(file, ())}
        replaced = [table for table in overlapping if table.numbers.keys() <= numbers.keys()]
        hot = {heat.columns for heat in heats}
        columns = _one_of_each(needed, *hot, *(table.columns for table in replaced))
        cost = _bytes_to_read(files, columns)
        reads = READS_IF_REPEATED if any(heat.is_repeated for heat in heats) else READS
        if sum(heat.bytes_read for heat in heats) < reads * cost:
            return None
        if not self._filling.acquire(blocking=False):
            return None
        try:
            with self._lock:
                for file in ids:
                    self._heat.pop(file, None)
            since = min(heat.since for heat in heats)
            del overlapping  # a table is dropped only when nothing has it
            return self._fill(files, numbers, columns, replaced, since)
        except LochanError as error:
            if error.error_class == "OPERATION_CANCELED":
                raise
            return None  # the statement may not need what failed, and else will report it
        finally:
            self._filling.release()

    def _fill(
        self,
        files: Files,
        numbers: dict[Hashable, int],
        columns: Sequence[t.StructField],
        replaced: list[_Table],
        since: int,
    ) -> _Table | None:
        budget = self._budget()
        # Only what has not been used meanwhile makes way, or two tables could take turns for ever.
        others = [table for table in self._every_table() if table not in replaced]
        room = budget - sum(table.size for table in others if table.last_used > since)
        fixed = 4 + sum(map(_width, columns))
        if files.rows * fixed > room:
            return None

        stored = [column for column in columns if column != _POSITION]
        copies: list[InflatedFile] = []  # which last while this has them
        files = self._inflated(files._replace(fields=stored), [*numbers], copies, may_inflate=False)

        def select(start: str, register: Register) -> str:
            return f"{start} FROM {read_parquet(files, register).sql}"

        names = {column: f"p{index}" for index, column in enumerate(stored)}
        # A footer does not say how long strings are once their dictionary is expanded.
        lengths = "".join(
            f" + coalesce(sum({_LENGTHS[type(column.type)]}({name})), 0)"
            for column, name in names.items()
            if isinstance(column.type, _TEXTS)
        )
        ((size,),) = self._execute(partial(select, f"SELECT count(*) * {fixed}{lengths}"))
        if size > room:
            return None
        while sum(table.size for table in others) + size > budget:
            replaced.append(others.pop(0))
        self._evict(replaced)
        replaced.clear()
        self._drop_unused()
        # DuckDB keeps dropped tables while an older stream is open, and users cache rows too.
        ((held,),) = self._execute(
            "SELECT memory_usage_bytes + temporary_storage_bytes FROM duckdb_memory()"
            " WHERE tag = 'IN_MEMORY_TABLE'"
        )
        if held + size > 1.25 * budget:
            return None

        if _POSITION in columns:
            names[_POSITION] = "file_row_number"
        table = _Table(f"cached{new_id()}", numbers, names, size, self._clock())
        items = ", ".join([*names.values(), "file_index::INTEGER AS file_index"])
        weakref.finalize(table, self._unused.append, table.name)
        self._execute(partial(select, f"CREATE TABLE {table.name} AS SELECT {items}"))
        with self._lock:
            for file in numbers:
                self._tables[file] = (*self._tables.get(file, ()), table)
        return table

    def _every_table(self) -> list[_Table]:
        """The least recently used first."""
        with self._lock:
            tables = {table for some in self._tables.values() for table in some}
        return sorted(tables, key=lambda table: table.last_used)

    def _evict(self, tables: Iterable[_Table]) -> None:
        with self._lock:
            for table in tables:
                for file in table.numbers:
                    if rest := tuple(t for t in self._tables.get(file, ()) if t is not table):
                        self._tables[file] = rest
                    else:
                        self._tables.pop(file, None)

    def _drop_unused(self) -> None:
        with self._lock:
            names = [self._unused.pop() for _ in range(len(self._unused))]
        for name in names:
            self._execute(f"DROP TABLE IF EXISTS {name}")


def _length(run: _Run) -> int:
    return run.end - run.start


def _end_in(table: _Table, ids: Sequence[Hashable | None], start: int) -> int:
    end, last = start + 1, table.numbers[ids[start]]
    while end < len(ids) and last < (number := table.numbers.get(ids[end], -1)):
        if number > last + _LONGEST_GAP:
            break
        end, last = end + 1, number
    return end


def _one_of_each(*sets: Iterable[t.StructField]) -> list[t.StructField]:
    """DuckDB reads a name once, whatever its case. The first set's type for it wins."""
    named = {column.name.lower(): column for columns in reversed(sets) for column in columns}
    return list(named.values())


def _width(column: t.StructField) -> int:
    match column.type:
        case t.DecimalType(precision):
            return 4 if precision <= 9 else 8 if precision <= 18 else 16
        case t.IntegralType():
            return column.type.bits // 8
        case t.BooleanType() | t.DateType() | t.FloatType():
            return 4
    return _TEXT_BYTES if isinstance(column.type, _TEXTS) else 8


def _bytes_to_read(files: Files, columns: Iterable[t.StructField]) -> float:
    return files.rows * sum(map(_width, columns)) + _FILE_BYTES * len(files.paths)


def _union(
    parts: Sequence[Files],
    fields: Sequence[t.StructField],
    ids: Sequence[Hashable | None],
    runs: list[_Run],
    register: Register,
) -> Source:
    arms: list[str] = []
    indexes: list[int] = []
    for files, run in zip(parts, runs, strict=True):
        numbers: Sequence[int]
        if table := run.table:
            numbers = [table.numbers[file] for file in ids[run.start : run.end]]
            source = table.name + _only(numbers, len(table.numbers))
            items = [f"{table.columns[one]} AS p{index}" for index, one in enumerate(fields)]
        else:
            source, numbers = read_parquet(files, register)
            items = [f"p{index}" for index in range(len(fields))]
        offset = indexes[-1] + 1 if indexes else 0
        items += ["file_row_number"] * files.has_positions
        items.append(f"file_index::INTEGER{f' + {offset}' if offset else ''} AS file_index")
        arms.append(f"SELECT {', '.join(items)} FROM {source}")
        indexes += [offset + number for number in numbers]
    return Source(f"({' UNION ALL '.join(arms)}) p", indexes)


def _only(numbers: Sequence[int], count: int) -> str:
    if len(numbers) == count:
        return ""
    between = f" WHERE file_index BETWEEN {numbers[0]} AND {numbers[-1]}"
    if len(numbers) > numbers[-1] - numbers[0]:
        return between
    # Not IN, of which DuckDB makes a join, and then gives rows in any order.
    wanted = set(numbers)
    bits = "".join("01"[number in wanted] for number in range(count))
    return f"{between} AND get_bit('{bits}'::BIT, file_index) = 1"
