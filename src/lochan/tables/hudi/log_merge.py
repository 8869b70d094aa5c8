"""Works out what each slice's logs do to its base file: the rows that go, and those that come.

Both the located log files and the outcome are kept between statements. So a query pays only for a
test of each row's position, and a commit only for looking up its own keys in the base file.
"""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow_schema
from lochan.plan import build, dialect, typed
from lochan.plan import operators as op
from lochan.plan.typed import AggregateCall, Column, Expression, new_column
from lochan.tables.arrays import longs
from lochan.tables.hudi.file_system_view import LogFile
from lochan.tables.hudi.log_records import Log, Records, damaged, read_log
from lochan.tables.hudi.merge_rules import merge_rules
from lochan.tables.positions import bit_string

if TYPE_CHECKING:
    from lochan.tables.hudi.reader import Reader

_CACHED_BYTES = 512 * 2**20
_LOG_POSITIONS = 2**32  # for rows that replace none in the base file


class Merged(Struct, frozen=True):
    dropped: bytes  # a bit string of positions in the base file
    rows: pa.Table  # the meta and data columns
    positions: pa.Array  # one for each of `rows`: that of the row it replaces, if there is one
    has_deletes: bool
    added: int  # how many more rows the slice has than its base file


class _Cache:
    def __init__(self) -> None:
        self._items: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if key not in self._items:
                return None
            self._items.move_to_end(key)
            return self._items[key][0]

    def put(self, key: Hashable, value: Any, tables: Sequence[pa.Table], more: int = 0) -> None:
        # Each array takes some room besides its buffers.
        size = (
            more + 1024 + sum(one.get_total_buffer_size() + 256 * len(one.schema) for one in tables)
        )
        with self._lock:
            self._bytes += size - self._items.pop(key, (None, 0))[1]
            self._items[key] = value, size
            while self._bytes > _CACHED_BYTES:
                self._bytes -= self._items.popitem(last=False)[1][1]


_cache = _Cache()


class LogMerger:
    def __init__(self, reader: "Reader") -> None:
        self._reader = reader
        self._table = reader.table
        self._slices = reader.view.slices
        self._rules = merge_rules(reader.config, reader.data_schema)
        self._ordering = [path[-1].type for path in self._rules.ordering]

    def merged(self, numbers: Sequence[int]) -> list[Merged]:
        keys = {n: (self._table.location, self._rules, self._slices[n]) for n in numbers}
        found = {number: _cache.get(key) for number, key in keys.items()}
        if missing := sorted(number for number, merged in found.items() if merged is None):
            for number, merged in zip(missing, self._merge(self._blocks(missing)), strict=True):
                _cache.put(keys[number], merged, [merged.rows], len(merged.dropped))
                found[number] = merged
        return [found[number] for number in numbers]

    def _blocks(self, numbers: list[int]) -> dict[int, list[Records]]:
        """Each slice's committed blocks, in order, located in its base file."""
        table, slices = self._table, self._slices

        def key(number: int, file: LogFile) -> Hashable:
            owner = slices[number]
            return table.location, self._rules, owner.partition, owner.base_file, file

        logs = {(n, file): _cache.get(key(n, file)) for n in numbers for file in slices[n].logs}
        new = {
            (number, file): read_log(
                table.storage, table.location, slices[number], file, self._rules
            )
            for (number, file), log in logs.items()
            if log is None
        }
        located = self._locate([(n, block) for (n, _), log in new.items() for block in log.blocks])
        for place, log in new.items():
            logs[place] = replace(log, blocks=tuple(next(located) for _ in log.blocks))
            tables = [one for block in logs[place].blocks for one in (block.entries, block.rows)]
            _cache.put(key(*place), logs[place], tables)
        return {n: _committed([logs[n, file] for file in slices[n].logs]) for n in numbers}

    def _locate(self, blocks: list[tuple[int, Records]]) -> Iterator[Records]:
        """Each entry gets the position of its base row, and that row's ordering values."""
        rules, reader = self._rules, self._reader
        entries = self._entries(blocks, self._ordering)
        ordinal, number, key, _, given = entries.output[:5]
        fields = dict.fromkeys((*reader.row_id, rules.key, *rules.ordering_roots))
        columns = list(map(typed.column_for, fields))
        row = {column.name: column for column in columns}
        base = reader.read_base(sorted({n for n, _ in blocks}), columns)
        same = [build.compare("=", columns[0], number), build.compare("=", rules.key_of(row), key)]
        # Of base rows with one key, Hudi merges the one at the given position, or else the first.
        rank = build.native(t.LONG, "if($0 = $1, -1, $0)", columns[1], given)
        values = [
            ("base", AggregateCall(value.type, True, "arg_min_null", (value, rank)))
            for value in (columns[1], *rules.ordering_of(row))
        ]
        matches = op.join(base, entries, "inner", build.all_of(same))
        found = self._table.engine.collect(op.aggregate(matches, [("n", ordinal)], values))
        found = found.take(pc.index_in(pa.arange(0, entries.table.num_rows), found.column(0)))
        for _, block in blocks:
            ours, found = found.slice(0, len(block.entries)), found.slice(len(block.entries))
            own = block.entries.columns
            arrays = [*own[:2], ours.column(1), *own[3:], *ours.columns[2:]]
            names = [str(index) for index in range(len(arrays))]
            yield replace(block, entries=pa.Table.from_arrays(arrays, names))

    def _entries(self, blocks: list[tuple[int, Records]], more: list[t.DataType]) -> op.ArrowScan:
        """Each entry's ordinal and slice, then its own columns."""
        types = [t.LONG, t.LONG, t.STRING, t.BOOLEAN, t.LONG, *more]
        table = pa.concat_tables([block.entries for _, block in blocks])
        table = table.add_column(0, "slice", _for_each_entry(blocks, [n for n, _ in blocks]))
        table = table.add_column(0, "ordinal", pa.arange(0, table.num_rows))
        return op.ArrowScan(tuple(new_column("entry", kind) for kind in types), table)

    def _merge(self, by_slice: dict[int, list[Records]]) -> Iterator[Merged]:
        schema = to_arrow_schema(self._rules.schema)
        nothing = Merged(b"\0", pa.Table.from_batches([], schema), longs([]), False, 0)
        blocks = [(number, block) for number, found in by_slice.items() for block in found]
        if not blocks:
            yield from [nothing] * len(by_slice)
            return
        # Columns that are in the same blocks get their values from the same record.
        presence = [tuple(name not in b.absent for _, b in blocks) for name in schema.names]
        patterns = list(dict.fromkeys(presence))
        outcomes = self._table.engine.collect(self._outcomes(blocks, patterns))
        runs = {run["values"]: run["counts"] for run in outcomes[0].value_counts().to_pylist()}
        first = 0
        for number, found in by_slice.items():
            count = runs.get(number, 0)
            ours, outcomes = outcomes.slice(0, count), outcomes.slice(count)
            if count:
                yield self._assemble(number, found, ours, first, [*map(patterns.index, presence)])
            else:
                yield nothing
            first += sum(len(block.entries) for block in found)

    def _assemble(
        self, number: int, blocks: list[Records], outcomes: pa.Table, first: int, groups: list[int]
    ) -> Merged:
        """`first` is the ordinal of the slice's first entry; `groups` has each column's pattern."""
        dropped = outcomes[1].drop_null().combine_chunks()
        _, positions, _, *ordinals = outcomes.filter(pc.invert(outcomes[2])).columns
        offset, beyond = longs([first, _LOG_POSITIONS])
        winners, *sources = (pc.subtract(column, offset) for column in ordinals)
        rows = pa.concat_tables([block.rows for block in blocks])
        if any(source.null_count for source in sources):
            base = self._base_rows(number, positions)
            places = pc.add(pc.index_in(positions, base[0]), longs([rows.num_rows])[0])
            sources = [pc.coalesce(source, places) for source in sources]
            rows = pa.concat_tables(
                [rows, pa.Table.from_arrays(base.columns[1:], schema=rows.schema)]
            )
        columns = [column.take(sources[g]) for column, g in zip(rows.columns, groups, strict=True)]
        return Merged(
            bit_string(
                memoryview(dropped.buffers()[1] or b"").cast("q")[dropped.offset :][: len(dropped)]
            ),
            pa.Table.from_arrays(columns, schema=rows.schema),
            pc.coalesce(positions, pc.add(winners, beyond)).combine_chunks(),
            len(positions) < outcomes.num_rows,
            len(positions) - len(dropped),
        )

    def _base_rows(self, number: int, positions: pa.ChunkedArray) -> pa.Table:
        """For the columns that partial updates leave alone. Each row's position comes first."""
        fields = (self._reader.row_id[1], *self._rules.schema.fields)
        base = self._reader.read_base([number], list(map(typed.column_for, fields)))
        wanted = op.ArrowScan((new_column("at", t.LONG),), pa.Table.from_arrays([positions], [""]))
        is_wanted = build.compare("=", base.output[0], wanted.output[0])
        return self._table.engine.collect(op.join(base, wanted, "semi", is_wanted))

    def _outcomes(
        self, blocks: list[tuple[int, Records]], patterns: list[tuple[bool, ...]]
    ) -> op.Operator:
        """For each key whose logs beat the base file, in order: its slice, its base row's
        position, whether it is deleted, the winner's ordinal, and that of each pattern's source.
        """
        rules, width = self._rules, len(self._ordering)
        entries = self._entries(blocks, self._ordering * 2)
        ordinal, number, key, deletes, position, *ordering = entries.output
        table, has = entries.table, [new_column("has", t.LONG) for _ in patterns]
        for pattern in patterns:
            table = table.append_column("has", _for_each_entry(blocks, pattern))
        sources = [build.native(t.LONG, "if($0 = 1, $1, NULL)", flag, ordinal) for flag in has]
        parts = [ordinal, deletes, _comparable(ordering[:width]), *sources]
        state = t.StructType(tuple(t.StructField(f"f{i}", p.type) for i, p in enumerate(parts)))
        packed = dialect.struct_pack(state, [f"${index}" for index in range(len(parts))])
        history = AggregateCall(
            t.ArrayType(state), False, "list", (build.native(state, packed, *parts),)
        )
        stored = _comparable(ordering[width:])
        groups = op.aggregate(
            op.ArrowScan((*entries.output, *has), table),
            [("slice", number), ("position", position), ("key", key)],
            [("all", history), ("base", AggregateCall(stored.type, True, "any_value", (stored,)))],
        )
        number, position, _, listed, base = groups.output
        fold = f"list_reduce(list_sort($0), lambda a, b: {self._step(state)})"
        winners = op.project(
            groups, [number, position, base, ("winner", build.native(state, fold, listed))]
        )
        winner, is_delete, value, *origins = (
            build.native(field.type, dialect.struct_field("$0", state, index), winners.output[3])
            for index, field in enumerate(state.fields)
        )
        loses: list[Expression] = [typed.FALSE]
        if rules.base_can_win and width:
            loses = [build.native(t.BOOLEAN, "$0 > $1", base, value)]
            loses += [build.negate(is_delete)] * rules.forgets_deletes
        kept = op.where(winners, build.negate(build.is_true(build.all_of(loses))))
        named = [("value", part) for part in (is_delete, winner, *origins)]
        result = op.project(kept, [number, position, *named])
        order = (number, position, result.output[3])
        return op.Sort(result.output, result, tuple(map(typed.SortKey, order)))

    def _step(self, state: t.StructType) -> str:
        """SQL that merges the entry `b` into `a`, which is what the earlier ones came to."""
        a, b = (
            [dialect.struct_field(name, state, index) for index in range(len(state.fields))]
            for name in "ab"
        )
        stays = f"coalesce({a[2]} > {b[2]}, FALSE)"
        if self._rules.forgets_deletes:
            stays = f"{stays} AND NOT {a[1]}"
        else:
            stays = f"{stays} OR ({a[1]} AND {b[1]} AND {a[2]} IS NULL)"

        def over(winner: list[str], loser: list[str]) -> str:
            sources = (
                f"coalesce({ours}, if({loser[1]}, NULL, {theirs}))"
                for ours, theirs in zip(winner[3:], loser[3:], strict=True)
            )
            return dialect.struct_pack(state, [*winner[:3], *sources])

        return f"CASE WHEN {stays} THEN {over(a, b)} ELSE {over(b, a)} END"


def _committed(logs: list[Log]) -> list[Records]:
    rolled_back = {instant for log in logs for instant in log.rolled_back if instant}
    for log in logs:
        for instant in log.damage.keys() - rolled_back:
            raise damaged(log.damage[instant])
    return [block for log in logs for block in log.blocks if block.instant not in rolled_back]


def _comparable(values: Sequence[Column]) -> Expression:
    """The ordering values as one, which is NULL if any of them is."""
    if len(values) <= 1:
        return values[0] if values else typed.literal(None, t.INT)
    struct = t.StructType(tuple(t.StructField(f"f{i}", v.type) for i, v in enumerate(values)))
    packed = dialect.struct_pack(struct, [f"${index}" for index in range(len(values))])
    unknown = build.any_of(map(build.is_null, values))
    return build.case(
        [(unknown, typed.literal(None, struct))], build.native(struct, packed, *values)
    )


def _for_each_entry(blocks: list[tuple[int, Records]], values: Sequence[int]) -> pa.ChunkedArray:
    """Takes a value for each block."""
    pairs = zip(longs(values), blocks, strict=True)
    return pa.chunked_array([pa.repeat(value, len(block.entries)) for value, (_, block) in pairs])
