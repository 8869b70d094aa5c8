"""Works out what each slice's logs do to its base file: the rows that go, and those that come.

Both the located log files and the outcome are kept between statements. So a query pays only for a
test of each row's position, and a commit only for looking up its own keys in the base file.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow_schema
from lochan.core.cache import Cache
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.typed import AggregateCall, new_column
from lochan.tables.arrays import longs
from lochan.tables.hudi import log_winners
from lochan.tables.hudi.file_system_view import FileSlice, LogFile
from lochan.tables.hudi.log_records import Log, Records, damaged, read_log
from lochan.tables.hudi.merge_rules import merge_rules
from lochan.tables.packing import packed
from lochan.tables.positions import bit_string

if TYPE_CHECKING:
    from lochan.tables.hudi.reader import Reader

_CACHED_BYTES = 512 * 2**20
_GROUP_BYTES = 32 * 2**20  # of log files that are merged at once, which takes 20 times as much
_ARCHIVED_LOG_BYTES = 2**20  # a guess: only a commit records the size of a log
_MOST_CHUNKS = 24
_GONE = ["key", "position"]
_LOG_POSITIONS = 2**32  # for rows that replace none in the base file


class Merged(Struct, frozen=True, dict=True):
    """`keys` and `positions` have an entry for each of `rows`.

    A row's position is that of the base row which it replaces, if there is one.
    """

    rows: pa.Table  # the meta and data columns
    keys: pa.ChunkedArray
    positions: pa.ChunkedArray
    gone: pa.Table  # the key and position of each base row that is replaced or deleted
    is_positioned: bool = False  # whether every block has positions, so that Hudi goes by them

    @cached_property
    def dropped(self) -> bytes:
        """A bit string of positions in the base file."""
        positions = self.gone[1].combine_chunks()
        data = memoryview(positions.buffers()[1] or b"").cast("q")
        return bit_string(data[positions.offset :][: len(positions)])

    @property
    def added(self) -> int:
        """How many more rows the slice has than its base file."""
        return int(self.rows.num_rows - self.gone.num_rows)

    @property
    def has_deletes(self) -> bool:
        return not pc.all(pc.is_in(self.gone[1], self.positions), min_count=0).as_py()

    def patched(self, keys: pa.Array, new: "Merged") -> "Merged":
        """With `new` in place of all that it has for these keys."""
        replaced = pc.is_in(self.keys, keys)
        ours, theirs = (pa.Table.from_arrays([m.keys, m.positions], _GONE) for m in (self, new))
        identities = _patched(ours, replaced, theirs)
        gone = _patched(self.gone, pc.is_in(self.gone[0], keys), new.gone)
        return Merged(_patched(self.rows, replaced, new.rows), identities[0], identities[1], gone)


class _Work(Struct, frozen=True):
    blocks: list[Records]
    places: pa.Array  # of their entries, among all of the slice's
    earlier: Merged | None = None  # which is right for all but `keys`
    keys: pa.Array | None = None


_cache: Cache[Hashable, Any] = Cache(_CACHED_BYTES)


def _size(tables: Sequence[pa.Table]) -> int:
    """Each array takes some room besides its buffers."""
    return 1024 + sum(one.get_total_buffer_size() + 256 * len(one.schema) for one in tables)


class LogMerger:
    def __init__(self, reader: "Reader") -> None:
        self._reader = reader
        self._table = reader.table
        self._slices = reader.view.slices
        self._rules = merge_rules(reader.config, reader.data_schema, reader.history)
        self._ordering = [path[-1].type for path in self._rules.ordering]

    def groups(self, numbers: Sequence[int]) -> list[list[int]]:
        """Runs of slices whose logs fit in memory together."""

        def size(number: int) -> int:
            logs = self._slices[number].logs
            return sum(sum(n for _, n in log.writes) or _ARCHIVED_LOG_BYTES for log in logs)

        return packed(numbers, map(size, numbers), _GROUP_BYTES)

    def merged(self, numbers: Sequence[int]) -> list[Merged]:
        found: dict[int, Any] = {
            number: _cache.get(self._key(self._slices[number])) for number in numbers
        }
        if missing := sorted(number for number, merged in found.items() if merged is None):
            logs = self._logs(missing)
            work = {number: self._work(number, logs[number]) for number in missing}
            misplaced = [number for number in missing if _needs_keys(logs[number])]
            for number, by_key in self._logs(misplaced, ignores_positions=True).items():
                work[number] = _all_of(_committed(by_key))
            for number, merged in zip(missing, self._merge(work), strict=True):
                if (earlier := work[number].earlier) is not None:
                    merged = earlier.patched(work[number].keys, merged)
                is_positioned = all(block.is_positioned for block in work[number].blocks)
                merged, owner = replace(merged, is_positioned=is_positioned), self._slices[number]
                size = _size([merged.rows, merged.gone]) + owner.rows // 8
                _cache.put(self._key(owner), merged, size)
                found[number] = merged
        return [found[number] for number in numbers]

    def _key(self, owner: FileSlice) -> Hashable:
        return self._table.location, self._rules, owner

    def _work(self, number: int, logs: list[Log]) -> _Work:
        """If all but the last log have been merged before, only its keys are merged again."""
        owner, blocks = self._slices[number], _committed(logs)
        earlier = _cache.get(self._key(replace(owner, logs=owner.logs[:-1])))
        new_keys = [chunk for block in logs[-1].blocks for chunk in block.entries[0].chunks]
        if earlier is None or logs[-1].rolled_back or not blocks or not new_keys:
            return _all_of(blocks)
        keys = pa.concat_arrays(new_keys)
        masks = [pc.is_in(block.entries[0], keys) for block in blocks]
        narrowed = [
            replace(block, entries=block.entries.filter(mask), rows=block.rows.filter(mask))
            for block, mask in zip(blocks, masks, strict=True)
        ]
        places = pc.indices_nonzero(pa.concat_arrays([mask.combine_chunks() for mask in masks]))
        return _Work(narrowed, places.cast(pa.int64()), earlier, keys)

    def _logs(self, numbers: list[int], ignores_positions: bool = False) -> dict[int, list[Log]]:
        """Each slice's logs, in order, located in its base file."""
        table, slices = self._table, self._slices

        def key(number: int, file: LogFile) -> Hashable:
            owner = slices[number]
            place = table.location, owner.partition, owner.base_file, file
            return place, self._rules, ignores_positions

        logs: dict[tuple[int, LogFile], Any]
        logs = {(n, file): _cache.get(key(n, file)) for n in numbers for file in slices[n].logs}

        def read(place: tuple[int, LogFile]) -> Log:
            owner, file = slices[place[0]], place[1]
            return read_log(table.engine, table.storage, table.location, owner, file, self._rules)

        unread = [place for place, log in logs.items() if log is None]
        new = dict(zip(unread, table.storage.each(read, unread), strict=True))
        blocks = [(n, block) for (n, _), log in new.items() for block in log.blocks]
        located = self._locate(blocks, ignores_positions)
        for place, log in new.items():
            logs[place] = replace(log, blocks=tuple(next(located) for _ in log.blocks))
            tables = [one for block in logs[place].blocks for one in (block.entries, block.rows)]
            _cache.put(key(*place), logs[place], _size(tables))
        return {n: [logs[n, file] for file in slices[n].logs] for n in numbers}

    def _locate(
        self, blocks: list[tuple[int, Records]], ignores_positions: bool
    ) -> Iterator[Records]:
        """Each entry gets the position of its base row, and that row's ordering values."""
        rules, reader = self._rules, self._reader
        entries = self._entries(blocks, self._ordering)
        ordinal, number, key, _, given = entries.output[:5]
        # Hudi goes by the positions that writers gave, if all did. Keys take far longer to read.
        by_key = ignores_positions or not all(block.is_positioned for _, block in blocks)
        fields = dict.fromkeys((*reader.row_id, *[rules.key] * by_key, *rules.ordering_roots))
        columns = list(map(typed.column_for, fields))
        row = {column.name: column for column in columns}
        base = reader.read_base(sorted({n for n, _ in blocks}), columns)
        ours, theirs = (rules.key_of(row), key) if by_key else (columns[1], given)
        same = [build.compare("=", columns[0], number), build.compare("=", ours, theirs)]
        # Of base rows with one key, Hudi merges the one at the given position, or else the first.
        preferred = build.native(t.LONG, "if($0 = $1, -1, $0)", columns[1], given)
        rank = columns[1] if ignores_positions else preferred
        values = [
            ("base", AggregateCall(value.type, True, "arg_min_null", (value, rank)))
            for value in (columns[1], *rules.ordering_of(row))
        ]
        matches = op.join(base, entries, "inner", build.all_of(same))
        found = self._table.engine.collect(op.aggregate(matches, [("n", ordinal)], values))
        found = found.take(pc.index_in(pa.arange(0, entries.table.num_rows), found.column(0)))
        for _, block in blocks:
            bases, found = found.slice(0, len(block.entries)), found.slice(len(block.entries))
            own = block.entries.columns
            arrays = [*own[:2], bases.column(1), *own[3:], *bases.columns[2:]]
            names = [str(index) for index in range(len(arrays))]
            yield replace(block, entries=pa.Table.from_arrays(arrays, names))

    def _entries(self, blocks: list[tuple[int, Records]], more: list[t.DataType]) -> op.ArrowScan:
        """Each entry's ordinal and slice, then its own columns."""
        types = [t.LONG, t.LONG, t.STRING, t.BOOLEAN, t.LONG, *more]
        table = pa.concat_tables([block.entries for _, block in blocks])
        table = table.add_column(0, "slice", _for_each_entry(blocks, [n for n, _ in blocks]))
        table = table.add_column(0, "ordinal", pa.arange(0, table.num_rows))
        return op.ArrowScan(tuple(new_column("entry", kind) for kind in types), table)

    def _merge(self, by_slice: dict[int, _Work]) -> Iterator[Merged]:
        schema = to_arrow_schema(self._rules.schema)
        none = [pa.chunked_array([], kind) for kind in (pa.string(), pa.int64())]
        no_rows = pa.Table.from_batches([], schema)
        nothing = Merged(no_rows, none[0], none[1], pa.Table.from_arrays(none, _GONE))
        blocks = [(number, block) for number, work in by_slice.items() for block in work.blocks]
        if not blocks:
            yield from [nothing] * len(by_slice)
            return
        # Columns that are in the same blocks get their values from the same record.
        presence = [tuple(name not in b.absent for _, b in blocks) for name in schema.names]
        patterns = list(dict.fromkeys(presence))
        entries = self._entries(blocks, self._ordering * 2)
        table, has = entries.table, [new_column("has", t.LONG) for _ in patterns]
        for pattern in patterns:
            table = table.append_column("has", _for_each_entry(blocks, pattern))
        entries = op.ArrowScan((*entries.output, *has), table)
        plan = log_winners.outcomes(entries, self._rules, all(map(all, patterns)))
        outcomes = self._table.engine.collect(plan)
        runs = {run["values"]: run["counts"] for run in outcomes[0].value_counts().to_pylist()}
        first = 0
        for number, work in by_slice.items():
            count = runs.get(number, 0)
            ours, outcomes = outcomes.slice(0, count), outcomes.slice(count)
            if count:
                yield self._assemble(number, work, ours, first, [*map(patterns.index, presence)])
            else:
                yield nothing
            first += len(work.places)

    def _assemble(
        self, number: int, work: _Work, outcomes: pa.Table, first: int, groups: list[int]
    ) -> Merged:
        """`first` is the ordinal of the slice's first entry; `groups` has each column's pattern."""
        gone = outcomes.select([2, 1]).rename_columns(_GONE).drop_null()
        _, positions, keys, _, *ordinals = outcomes.filter(pc.invert(outcomes[3])).columns
        offset, beyond = longs([first, _LOG_POSITIONS])
        winners, *sources = (pc.subtract(column, offset) for column in ordinals)
        rows = pa.concat_tables([block.rows for block in work.blocks])
        if any(source.null_count for source in sources):
            base = self._base_rows(number, positions)
            places = pc.add(pc.index_in(positions, base[0]), longs([rows.num_rows])[0])
            sources = [pc.coalesce(source, places) for source in sources]
            rows = pa.concat_tables(
                [rows, pa.Table.from_arrays(base.columns[1:], schema=rows.schema)]
            )
        columns = [column.take(sources[g]) for column, g in zip(rows.columns, groups, strict=True)]
        positions = pc.coalesce(positions, pc.add(work.places.take(winners), beyond))
        return Merged(pa.Table.from_arrays(columns, schema=rows.schema), keys, positions, gone)

    def _base_rows(self, number: int, positions: pa.ChunkedArray) -> pa.Table:
        """For the columns that partial updates leave alone. Each row's position comes first."""
        fields = (self._reader.row_id[1], *self._rules.schema.fields)
        base = self._reader.read_base([number], list(map(typed.column_for, fields)))
        wanted = op.ArrowScan((new_column("at", t.LONG),), pa.Table.from_arrays([positions], [""]))
        is_wanted = build.compare("=", base.output[0], wanted.output[0])
        return self._table.engine.collect(op.join(base, wanted, "semi", is_wanted))


def _patched(table: pa.Table, removed: pa.ChunkedArray, added: pa.Table) -> pa.Table:
    """Leaves a few rows out without copying the rest, until that has made many chunks."""
    cuts = pc.indices_nonzero(removed.combine_chunks())
    if len(cuts) + table[0].num_chunks > _MOST_CHUNKS:
        return pa.concat_tables([table.filter(pc.invert(removed)), added]).combine_chunks()
    ends = pairwise([-1, *cuts.to_pylist(), table.num_rows])
    return pa.concat_tables([*(table[before + 1 : after] for before, after in ends), added])


def _all_of(blocks: list[Records]) -> _Work:
    return _Work(blocks, pa.arange(0, sum(len(block.entries) for block in blocks)))


def _needs_keys(logs: list[Log]) -> bool:
    """One block without positions makes Hudi ignore them all, which shows if rows share a key."""
    blocks = _committed(logs)
    positioned = [block for block in blocks if block.is_positioned]
    return len(positioned) < len(blocks) and any(block.repeats_keys for block in positioned)


def _committed(logs: list[Log]) -> list[Records]:
    rolled_back = {instant for log in logs for instant in log.rolled_back if instant}
    for log in logs:
        for instant in log.damage.keys() - rolled_back:
            raise damaged(log.damage[instant])
    return [block for log in logs for block in log.blocks if block.instant not in rolled_back]


def _for_each_entry(blocks: list[tuple[int, Records]], values: Sequence[int]) -> pa.ChunkedArray:
    """Takes a value for each block."""
    pairs = zip(longs(values), blocks, strict=True)
    return pa.chunked_array([pa.repeat(value, len(block.entries)) for value, (_, block) in pairs])
