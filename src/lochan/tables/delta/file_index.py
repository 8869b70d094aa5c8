"""A set of `add` actions as something to prune and to scan."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec
import pyarrow as pa

from lochan.core import types as t
from lochan.core.errors import Unsupported, quoted
from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, column_for, literal, new_column
from lochan.tables import pruning
from lochan.tables.arrays import strings
from lochan.tables.delta import deletion_vectors, file_actions, partition_values, statistics
from lochan.tables.delta.actions import AddFile
from lochan.tables.delta.schemas import TableSchema
from lochan.tables.table import Condition

if TYPE_CHECKING:
    from lochan.tables.delta.table import DeltaTable

# A row's file, by its place among the snapshot's files, and its position in that file.
FILE_NUMBER = t.StructField("\0file", t.LONG, nullable=False)
POSITION = t.StructField("\0position", t.LONG, nullable=False)

_GUESSED_ROW_BYTES = 50  # for a file with no statistics
_COUNTED = ("stats", "deletionVector", "size")
# Writers do not agree on what the null count of a nested value means.
_UNCOUNTED = (t.StructType, t.ArrayType, t.MapType, t.VariantType, t.NullType)


class FileIndex:
    """Its tables of files have `number`, a row of `adds`, and a column for each partition column.

    `derived` keeps what is computed from `adds`, and may be shared with other indexes over them.
    """

    def __init__(
        self,
        table: "DeltaTable",
        schema: TableSchema,
        adds: pa.Table,
        derived: dict[object, pa.Table],
    ) -> None:
        self.table = table
        self.schema = schema
        self.adds = adds
        self._derived = derived
        self._partitions = {name: f"p{i}" for i, name in enumerate(schema.partition_columns)}

    @cached_property
    def files(self) -> pa.Table:
        """Every file."""
        numbers = pa.Table.from_arrays([pa.arange(0, self.adds.num_rows)], ["number"])
        if not self._partitions:
            return numbers
        settings = self.table.context.settings
        zoned = any(self.schema.field(name).type == t.TIMESTAMP for name in self._partitions)
        key = ("partitions", settings.ansi, settings.time_zone if zoned else None)
        return self._derive(key, self._partition_values).append_column("number", numbers[0])

    def matching(self, condition: Condition) -> pa.Table:
        return pruning.prune(
            self.table.engine,
            self.files,
            condition.columns,
            condition.predicates,
            self._partitions,
            self._statistics,
        )

    def in_partitions_of(self, other: "FileIndex") -> pa.Table:
        """Compares values, which other writers may spell in other ways."""
        ours, theirs = self._partition_scan(), other._partition_scan()
        pairs = zip(ours.output[1:], theirs.output[1:], strict=True)
        same = build.all_of(build.compare("<=>", *pair) for pair in pairs)
        shared = op.project(op.join(ours, theirs, "semi", same), ours.output[:1])
        return self.files.take(self.table.engine.collect(shared)[0].sort())

    def actions(self, files: pa.Table, *names: str) -> pa.Table:
        """These columns of the files' `add` actions."""
        chosen = self.adds.select(names)
        return chosen if len(files) == len(chosen) else chosen.take(files["number"])

    def add_actions(self, files: pa.Table) -> list[AddFile]:
        rows = self.actions(files, *file_actions.ADD.names).to_pylist()
        for row in rows:
            row["partitionValues"] = dict(row["partitionValues"] or ())
            row["tags"] = dict(row["tags"]) if row["tags"] else None
            row["dataChange"] = bool(row["dataChange"])
            row["size"], row["modificationTime"] = row["size"] or 0, row["modificationTime"] or 0
        return msgspec.convert(rows, list[AddFile])

    def row_counts(self, files: pa.Table) -> pa.Table:
        """For each file: `rows`, NULL if its statistics do not say, and an `estimate` of that."""

        def plan(adds: pa.Table) -> op.Operator:
            source = file_actions.scan(adds, _COUNTED)
            stats, vector, size = source.output
            deleted = file_actions.member(vector, "cardinality")
            rows = build.native(
                t.LONG, "$0 - coalesce($1, 0)", statistics.row_count(stats), deleted
            )
            counted = op.project(source, [("rows", rows), size])
            guess = f"coalesce($0, $1 // {_GUESSED_ROW_BYTES} + 1)"
            estimate = build.native(t.LONG, guess, *counted.output)
            return op.project(counted, [counted.output[0], ("estimate", estimate)])

        if "rows" not in self._derived and len(files) < len(self.adds) - 1000:
            return self.table.engine.collect(plan(self.actions(files, *_COUNTED)))
        return self._derive("rows", lambda: plan(self.adds)).take(files["number"])

    def scan(self, files: pa.Table, columns: Sequence[Column]) -> op.Operator:
        """The rows of these files that no deletion vector has removed."""
        import pyarrow.compute as pc

        if not files.num_rows:
            return op.Values(tuple(columns), ())
        estimates = self.row_counts(files)["estimate"]
        found = self.actions(files, "file", "deletionVector")
        files = pa.Table.from_arrays(
            [*files.columns, *found.columns, estimates],
            [*files.column_names, *found.column_names, "estimate"],
        )
        if files["deletionVector"].null_count == files.num_rows:
            return self._read(files, columns)

        def fresh() -> list[Column]:
            return [column_for(column.field) for column in columns]

        # Only the files that have a deletion vector pay for one.
        has_vector = pc.is_valid(files["deletionVector"])
        plain, masked = files.filter(pc.invert(has_vector)), files.filter(has_vector)
        wanted, number, position = fresh(), column_for(FILE_NUMBER), column_for(POSITION)
        rows = deletion_vectors.without_deleted_rows(
            self._read(masked, [*wanted, number, position]),
            number,
            position,
            masked,
            self.table.storage,
            self.table.location,
        )
        parts: list[op.Operator] = [op.project(rows, wanted)]
        if plain.num_rows:
            parts.append(self._read(plain, fresh()))
        return op.relabel(op.union_all(parts), columns)

    def _read(self, files: pa.Table, columns: Sequence[Column]) -> op.Operator:
        import pyarrow.compute as pc

        position = column_for(POSITION)
        stored, per_file = [], []
        values: list[Expression] = []
        for column in columns:
            if t.VARIANT in t.nested_types(column.type):
                raise Unsupported(f"reading the VARIANT in the column {quoted(column.name)}")
            source = new_column(column.name, column.type, column.nullable)
            if column.name == POSITION.name:
                values.append(position)
            elif column.type == t.NULL:
                values.append(literal(None, t.NULL))
            else:
                values.append(source)
                if column.name == FILE_NUMBER.name:
                    per_file.append((source, "number"))
                elif column.name in self._partitions:
                    per_file.append((source, self._partitions[column.name]))
                else:
                    stored.append((source, self.schema.field(column.name)))
        positions = [position] if position in values else []
        local = strings(self.table.storage.local_paths(files["file"].to_pylist()))
        scan = op.ParquetScan(
            (*(column for column, _ in (*stored, *per_file)), *positions),
            files.append_column("path", local),
            tuple(stored),
            pc.sum(files["estimate"]).as_py() or 0,
            tuple(per_file),
            position if positions else None,
            by_field_id=self.schema.mapping_mode == "id",
        )
        return op.Project(tuple(columns), scan, tuple(values))

    def _derive(self, key: object, plan: Callable[[], op.Operator]) -> pa.Table:
        """`plan` only projects `adds`, so the engine keeps the rows in their order."""
        if key not in self._derived:
            self._derived[key] = self.table.engine.collect(plan())
        return self._derived[key]

    def _partition_values(self) -> op.Operator:
        source = file_actions.scan(self.adds, ["partitionValues"])
        context = self.table.context
        items = [
            (key, partition_values.parse(source.output[0], self.schema.field(name), context))
            for name, key in self._partitions.items()
        ]
        return op.project(source, items)

    def _partition_scan(self) -> op.Operator:
        output = [FILE_NUMBER, *map(self.schema.field, self._partitions)]
        values = self.files.select(["number", *self._partitions.values()])
        return op.ArrowScan(tuple(map(column_for, output)), values)

    def _statistics(self, path: tuple[str, ...], data_type: t.DataType) -> pa.Table | None:
        fields = self.schema.physical_path(path)
        if not fields or isinstance(data_type, _UNCOUNTED) or path[0] in self._partitions:
            return None
        source = file_actions.scan(self.adds, ["stats"])
        return self._derive(("bounds", path), lambda: statistics.bounds(source, fields))
