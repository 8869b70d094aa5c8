"""A set of `add` actions as something to prune and to scan."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import compress
from operator import not_
from typing import TYPE_CHECKING

import msgspec
import pyarrow as pa

from lochan.core import types as t
from lochan.core.arrow_values import array_of
from lochan.functions.casts.assignment import unpadded
from lochan.functions.casts.cast import cast
from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, column_for, column_ids, literal, new_column
from lochan.storage.base import Entry
from lochan.tables import file_metadata, positions, pruning
from lochan.tables.arrays import FEW_ROWS, longs, strings, take
from lochan.tables.delta import (
    actions,
    deletion_vectors,
    file_actions,
    partition_values,
    row_tracking,
    statistics,
)
from lochan.tables.delta.actions import AddFile, DeletionVector
from lochan.tables.delta.schemas import TableSchema
from lochan.tables.table import Condition

if TYPE_CHECKING:
    from pyroaring import BitMap64

    from lochan.tables.delta.table import DeltaTable

# A row's file, by its place among the snapshot's files, and its position in that file.
FILE_NUMBER = t.StructField("\0file", t.LONG, nullable=False)
POSITION = t.StructField("\0position", t.LONG, nullable=False)

_TRACKING = [field.name for field in row_tracking.FIELDS]
_MANY_FILES = 1000
_GUESSED_ROW_BYTES = 50  # for a file with no statistics
_COUNTED = ("stats", "deletionVector", "size")
# Writers do not agree on what the null count of a nested value means.
_UNCOUNTED = (t.StructType, t.ArrayType, t.MapType, t.VariantType, t.NullType)


class FileIndex:
    """Its tables of files have `number`, a row of `adds`, and a column for each partition column.

    `derived` keeps what is computed from `adds`, and may be shared with other indexes over them.
    `tracked` has the stored fields of row tracking.
    """

    def __init__(
        self,
        table: "DeltaTable",
        schema: TableSchema,
        adds: pa.Table,
        derived: dict[object, pa.Table],
        tracked: tuple[t.StructField, ...] = (),
    ) -> None:
        self.table = table
        self.schema = schema
        self.adds = adds
        self._derived = derived
        self._partitions = {name: f"p{i}" for i, name in enumerate(schema.partition_columns)}
        self._tracked = tracked

    @classmethod
    def of(cls, table: "DeltaTable", schema: TableSchema, files: Sequence[AddFile]) -> "FileIndex":
        """The files are numbered in their order, and one may come more than once."""
        adds = file_actions.parse_adds(table.engine, actions.encode(files), table.location)
        return cls(table, schema, adds, {})

    @cached_property
    def files(self) -> pa.Table:
        """Every file."""
        numbers = pa.Table.from_arrays([pa.arange(0, self.adds.num_rows)], ["number"])
        if not self._partitions:
            return numbers
        settings = self.table.context.settings
        zoned = any(self.schema.field(name).type == t.TIMESTAMP for name in self._partitions)
        key = ("partitions", settings.ansi, settings.time_zone if zoned else None)
        if key not in self._derived:
            self._derived[key] = self._partition_values()
        return self._derived[key].append_column("number", numbers[0])

    def matching(self, condition: Condition) -> pa.Table:
        columns, predicates = condition.columns, condition.predicates

        def prune(files: pa.Table, by: Sequence[Expression]) -> pa.Table:
            bounds = partial(self._statistics, files, pruning.asks_for_nulls(by))
            return pruning.prune(self.table.engine, files, columns, by, self._partitions, bounds)

        if len(self.adds) <= _MANY_FILES:
            return prune(self.files, predicates)
        # Partitions first, so that only their files' statistics are parsed.
        exact = [pruning.reads_only(columns, p, self.schema.partition_columns) for p in predicates]
        files = prune(self.files, list(compress(predicates, exact)))
        return prune(files, list(compress(predicates, map(not_, exact))))

    def in_partitions_of(self, other: "FileIndex") -> pa.Table:
        """Compares values, which other writers may spell in other ways."""
        ours, theirs = self._partition_scan(), other._partition_scan()
        pairs = zip(ours.output[1:], theirs.output[1:], strict=True)
        same = build.all_of(
            build.compare("<=>", unpadded(a, a.field), unpadded(b, b.field)) for a, b in pairs
        )
        shared = op.project(op.join(ours, theirs, "semi", same), ours.output[:1])
        return take(self.files, self.table.engine.collect(shared)[0].sort())

    def actions(self, files: pa.Table, *names: str) -> pa.Table:
        """These columns of the files' `add` actions."""
        chosen = self.adds.select(names)
        return take(chosen, files["number"])

    def add_actions(self, files: pa.Table, with_stats: bool = True) -> list[AddFile]:
        names = [name for name in file_actions.ADD.names if with_stats or name != "stats"]
        rows = self.actions(files, *names).to_pylist()
        for row in rows:
            row["partitionValues"] = dict(row["partitionValues"] or ())
            row["tags"] = dict(row["tags"]) if row["tags"] else None
            row["dataChange"] = bool(row["dataChange"])
            row["size"], row["modificationTime"] = row["size"] or 0, row["modificationTime"] or 0
        return msgspec.convert(rows, list[AddFile])

    def row_counts(self, files: pa.Table) -> pa.Table:
        """For each file: `rows`, NULL if its statistics do not say, and an `estimate` of that."""
        if len(files) <= FEW_ROWS:
            return _few_row_counts(self.actions(files, *_COUNTED))

        def plan(source: op.Operator) -> op.Operator:
            stats, vector, size = source.output
            deleted = file_actions.member(vector, "cardinality")
            rows = build.native(
                t.LONG, "$0 - coalesce($1, 0)", statistics.row_count(stats), deleted
            )
            counted = op.project(source, [("rows", rows), size])
            guess = f"coalesce($0, $1 // {_GUESSED_ROW_BYTES} + 1, 1)"
            estimate = build.native(t.LONG, guess, *counted.output)
            return op.project(counted, [counted.output[0], ("estimate", estimate)])

        return self._derive("rows", files, _COUNTED, plan)

    def exact_row_counts(self, files: pa.Table) -> list[int]:
        """Reads the files whose statistics do not say."""
        numbers = files["number"].to_pylist()
        counts = dict(zip(numbers, self.row_counts(files)["rows"].to_pylist(), strict=True))
        if unknown := [number for number, count in counts.items() if count is None]:
            rows = self.scan(take(self.files, longs(unknown)), [column_for(FILE_NUMBER)])
            counted = op.aggregate(rows, [("file", rows.output[0])], [("", build.count_rows())])
            counts |= dict.fromkeys(unknown, 0) | dict(self.table.engine.rows(counted))
        return [counts[number] for number in numbers]

    def scan(self, files: pa.Table, columns: Sequence[Column]) -> op.Operator:
        """The rows of these files that no deletion vector has removed."""
        if not files.num_rows:
            return op.Values(tuple(columns), ())
        if not columns and not (counts := self.row_counts(files)["rows"]).null_count:
            numbers = op.Range((new_column("id", t.LONG),), 0, sum(counts.to_pylist()), 1)
            return op.project(numbers, [])
        found = self.actions(files, "file", "deletionVector")
        if found["deletionVector"].null_count == files.num_rows:
            return self._read(files, columns)

        # Only the files that have a deletion vector pay for one.
        vectors = msgspec.convert(found[1].to_pylist(), list[DeletionVector | None])
        pairs = enumerate(zip(vectors, found[0].to_pylist(), strict=True))
        wanted = {index: (vector, file) for index, (vector, file) in pairs if vector}
        read = self.table.storage.each(
            lambda pair: deletion_vectors.read(*pair, self.table), wanted.values()
        )
        bitmaps = dict(zip(wanted, read, strict=True))
        masked = take(files, longs(bitmaps))
        parts = [self._read(masked, _fresh(columns), list(bitmaps.values()))]
        if plain := [index for index in range(len(files)) if index not in bitmaps]:
            parts.append(self._read(take(files, longs(plain)), _fresh(columns)))
        return op.relabel(op.union_all(parts), columns)

    def scan_marked(
        self, files: pa.Table, columns: Sequence[Column], bitmaps: Sequence["BitMap64"]
    ) -> op.Operator:
        """The rows that a bitmap for each file marks, whatever the files' own vectors say."""
        end = max((bitmap.max() + 1 for bitmap in bitmaps if bitmap), default=0)
        position = column_for(POSITION)
        rows = self._read(files, [*columns, position], [one.flip(0, end) for one in bitmaps])
        within = build.compare("<", position, literal(end, t.LONG))
        return op.project(op.where(rows, within), columns)

    def _read(
        self, files: pa.Table, columns: Sequence[Column], deleted: Sequence["BitMap64"] = ()
    ) -> op.Operator:
        paths = self.actions(files, "file")[0].to_pylist()
        position = column_for(POSITION)
        stored: list[tuple[Column, t.StructField]] = []
        per_file: dict[str, Column] = {}

        def of_file(name: str, data_type: t.DataType) -> Column:
            return per_file.setdefault(name, new_column(name, data_type))

        def in_file(field: t.StructField, data_type: t.DataType) -> Column:
            if found := [column for column, known in stored if known.name == field.name]:
                return found[0]
            stored.append((new_column(field.name, data_type), field))
            return stored[-1][0]

        def tracking(which: int) -> Expression:
            first = build.native(t.LONG, "$0 + $1", of_file("baseRowId", t.LONG), position)
            default = of_file("defaultRowCommitVersion", t.LONG) if which else first
            kept = in_file(self._tracked[which], t.LONG)
            return build.native(t.LONG, "coalesce($0, $1)", kept, default)

        def value(column: Column) -> Expression:
            name = column.name
            if name == POSITION.name:
                return position
            if name == FILE_NUMBER.name:
                return of_file("number", t.LONG)
            if name in _TRACKING:
                return tracking(_TRACKING.index(name))
            if name == file_metadata.NAME and name not in self.schema.logical.names:
                assert isinstance(column.type, t.StructType)
                ids = [tracking(which) for which in range(len(self._tracked))]
                return file_metadata.value(column.type, of_file, position, ids)
            if column.type == t.NULL:
                return literal(None, t.NULL)
            if name in self._partitions:
                return of_file(self._partitions[name], column.type)
            return in_file(self.schema.field(name), column.type)

        values = tuple(map(value, columns))
        counts = self.row_counts(files)
        for name in per_file.keys() - files.column_names:
            uris = map(file_metadata.uri, paths)
            more = strings(uris) if name == "uri" else self.actions(files, name)[0]
            files = files.append_column(name, more)
        is_numbered = any(position.id in column_ids(expression) for expression in values)
        scan = op.ParquetScan(
            (*(column for column, _ in stored), *per_file.values(), *[position] * is_numbered),
            files.append_column("path", strings(self._readable(files, paths))),
            tuple(stored),
            sum(counts["estimate"].to_pylist()),
            tuple((column, name) for name, column in per_file.items()),
            position if is_numbered else None,
            by_field_id=self.schema.mapping_mode == "id",
            deleted=tuple(positions.bit_string(bitmap.to_array()) for bitmap in deleted),
            row_counts=None if counts["rows"].null_count else counts["rows"],
            extremes=None if deleted else partial(self._extremes, files),
        )
        return op.Project(tuple(columns), scan, values)

    def _extremes(self, files: pa.Table, field: t.StructField) -> pa.Table | None:
        """Writers shorten or round the bounds of other types."""
        if not isinstance(field.type, t.IntegralType | t.DateType):
            return None
        plan = partial(statistics.extremes, field=field)
        found = self._derive(("extremes", field.name, field.type), files, ["stats"], plan)
        return None if found[2].null_count else found.select([0, 1])

    def _readable(self, files: pa.Table, paths: list[str]) -> list[str]:
        """From what the log says of each, which saves a request for every file."""
        if all(path.startswith("/") for path in paths):
            return paths
        states = (column.to_pylist() for column in self.actions(files, "size", "modificationTime"))
        return self.table.readable(
            Entry(path, "", False, size or self._size(path), modified or 0)
            for path, size, modified in zip(paths, *states, strict=True)
        )

    def _size(self, path: str) -> int:
        """An old `remove` action has none."""
        entry = self.table.storage_at(path).stat(path)
        return entry.size if entry else 1  # reading it will say that it is missing

    def _derive(
        self,
        key: object,
        files: pa.Table,
        names: Sequence[str],
        plan: Callable[[op.Operator], op.Operator],
    ) -> pa.Table:
        """A row for each file. `plan` only projects these columns, so rows keep their order."""
        engine = self.table.engine
        if key not in self._derived:
            if len(files) < len(self.adds) - _MANY_FILES:
                return engine.collect(plan(file_actions.scan(self.actions(files, *names), names)))
            self._derived[key] = engine.collect(plan(file_actions.scan(self.adds, names)))
        return take(self._derived[key], files["number"])

    def _partition_values(self) -> pa.Table:
        source = file_actions.scan(self.adds, ["partitionValues"])
        engine, context = self.table.engine, self.table.context
        fields = {key: self.schema.field(name) for name, key in self._partitions.items()}
        if len(self.adds) <= _MANY_FILES:
            parsed = (
                (k, partition_values.parse(source.output[0], f, context)) for k, f in fields.items()
            )
            return engine.collect(op.project(source, parsed))

        # Spark's casts are slow, and many files share each value.
        texts = ((key, partition_values.text(source.output[0], f)) for key, f in fields.items())
        columns = []
        for field, text in zip(
            fields.values(), engine.collect(op.project(source, texts)).columns, strict=True
        ):
            encoded = text.combine_chunks().dictionary_encode()
            distinct = op.ArrowScan(
                (new_column("", t.STRING),), pa.Table.from_arrays([encoded.dictionary], [""])
            )
            typed = op.project(distinct, [("", cast(distinct.output[0], field.type, context))])
            columns.append(engine.collect(typed)[0].take(encoded.indices))
        return pa.Table.from_arrays(columns, list(fields))

    def _partition_scan(self) -> op.Operator:
        output = [FILE_NUMBER, *map(self.schema.field, self._partitions)]
        values = self.files.select(["number", *self._partitions.values()])
        return op.ArrowScan(tuple(map(column_for, output)), values)

    def _statistics(
        self, files: pa.Table, with_nulls: bool, path: tuple[str, ...], data_type: t.DataType
    ) -> pa.Table | None:
        fields = self.schema.physical_path(path)
        if not fields or isinstance(data_type, _UNCOUNTED) or path[0] in self._partitions:
            return None
        plan = partial(statistics.bounds, fields=fields, with_nulls=with_nulls)
        return self._derive(("bounds", path, with_nulls), files, ["stats"], plan)


def _few_row_counts(files: pa.Table) -> pa.Table:
    """Sooner than a query is planned."""
    counts, estimates = [], []
    for stats, vector, size in zip(*(column.to_pylist() for column in files.columns), strict=True):
        if (rows := statistics.num_records(stats)) is not None and vector:
            rows -= vector["cardinality"] or 0
        counts.append(rows)
        estimates.append((size or 0) // _GUESSED_ROW_BYTES + 1 if rows is None else rows)
    return pa.Table.from_arrays([array_of(counts, t.LONG), longs(estimates)], ["rows", "estimate"])


def _fresh(columns: Sequence[Column]) -> list[Column]:
    return [column_for(column.field) for column in columns]
