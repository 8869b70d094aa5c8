"""Writes a transaction's data files, change data files and deletion vectors."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from typing import TYPE_CHECKING
from uuid import uuid4

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.engine.direct_scan import direct_parts, whole_files
from lochan.engine.engine import Engine
from lochan.engine.few_rows import are_few, encode_few
from lochan.engine.parquet_write import ParquetLayout, WrittenFile, arrow_codec, check_storable
from lochan.functions.context import Context
from lochan.plan import build, dialect
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, literal
from lochan.storage.parallel import in_parallel
from lochan.tables import partitions
from lochan.tables.delta import (
    deletion_vectors,
    file_actions,
    partition_values,
    paths,
    row_tracking,
)
from lochan.tables.delta.actions import AddChangeFile, AddFile, DeletionVector, Metadata
from lochan.tables.delta.features import CHANGE_COLUMNS
from lochan.tables.delta.schemas import TableSchema
from lochan.tables.delta.statistics import StatisticsWriter
from lochan.tables.splice import sizes
from lochan.tables.table import Table

if TYPE_CHECKING:
    from pyroaring import BitMap64

    from lochan.tables.splice.edits import Edit

FILE_BYTES = 128 * 2**20
# Spark refuses dates before 1582 from a file that does not say which calendar it uses.
FOOTER = {"org.apache.spark.version": "3.5.0"}
_MOST_SPLICES = 8  # at once, since each holds its new values and its new pages

_Placed = tuple[str, dict[str, str | None], WrittenFile]


class DataWriter:
    """Files are durable, and in their places, when a method returns.

    From its first file on, `held` keeps VACUUM from taking them for abandoned ones.
    """

    def __init__(
        self, table: Table, schema: TableSchema, metadata: Metadata, held: ExitStack
    ) -> None:
        self.rows = 0
        self.change_files: list[AddChangeFile] = []
        self.tracked = row_tracking.materialized_fields(metadata)
        self._table = table
        self._schema = schema
        self._statistics = StatisticsWriter(schema, metadata.configuration)
        self._held = held
        self._paths: list[str] = []
        options, settings = table.options, table.context.settings
        self._compression = (
            options.get("compression")
            or metadata.configuration.get("delta.parquet.compression.codec")
            or settings["spark.sql.parquet.compression.codec"]
        ).lower()
        most = settings.integer("spark.sql.files.maxRecordsPerFile")
        self._most_rows = options.integer("maxRecordsPerFile", most)

    def write(
        self,
        rows: op.Operator,
        ordered: bool,
        max_file_bytes: int | None,
        partition: dict[str, str | None] | None,
    ) -> list[AddFile]:
        """After the table's columns, `rows` may have those of `tracked`.

        Rows known to be in one `partition` need no splitting, which would lose their order.
        """
        more = self.tracked[: len(rows.output) - len(self._schema.logical.fields)]
        placed = self._write(rows, more, (), "part", ordered, max_file_bytes, partition)
        return self._added(placed)

    @property
    def can_splice(self) -> bool:
        """Row ids would need new columns, and a splice matches columns by name alone."""
        schema = self._schema
        is_plain = {t.VARIANT, t.NULL}.isdisjoint(t.nested_types(schema.logical))
        return is_plain and not (self.tracked or self._most_rows > 0 or schema.mapping_mode == "id")

    def splice(
        self, files: Mapping[int, AddFile], edit_of: Callable[[int], "Edit | None"]
    ) -> dict[int, AddFile]:
        """The edited file for the key of each one that allows it."""
        from lochan.tables.delta import splicing

        table, codec = self._table, arrow_codec(self._compression)

        def spliced(key: int) -> WrittenFile | None:
            if (edit := edit_of(key)) is None:
                return None
            name = table.storage.readable_now(paths.absolute(files[key].path, table.location))
            target, leaves = f"{staging}/{uuid4()}", self._statistics.leaves
            return splicing.splice(name, self._schema, edit, target, codec, FOOTER, leaves)

        self._announce()
        with table.storage.staging(table.location) as staging:
            found = in_parallel(spliced, files, min(os.cpu_count() or 1, _MOST_SPLICES))
            written = {key: file for key, file in zip(files, found, strict=True) if file}
            known = [files[key].partition_values for key in written]
            placed = self._place((), "part", list(written.values()), known)
        return dict(zip(written, self._added(placed), strict=True))

    def write_changes(self, rows: op.Operator) -> None:
        """After the table's columns, `rows` has the type of the change."""
        placed = self._write(rows, CHANGE_COLUMNS[:1], ("_change_data",), "cdc", False, FILE_BYTES)
        self.change_files += (AddChangeFile(uri, keys, f.size, False) for uri, keys, f in placed)

    def write_deletion_vectors(self, bitmaps: Sequence["BitMap64"]) -> list[DeletionVector]:
        name, data, vectors = deletion_vectors.new_file(bitmaps)
        self._announce()
        self._paths.append(f"{self._table.location}/{name}")
        self._table.storage.put(self._paths[-1], data)
        return vectors

    def discard(self) -> None:
        """Leaves the directories, which another writer may be about to use."""
        for path in self._paths:
            with suppress(OSError):  # it must not hide the error that made the write fail
                self._table.storage.delete(path)

    def _added(self, placed: list[_Placed]) -> list[AddFile]:
        self.rows += sum(file.rows for _, _, file in placed)
        now = time.time_ns() // 1_000_000
        return [
            AddFile(uri, values, file.size, now, True, self._statistics.to_json(file))
            for uri, values, file in placed
        ]

    def _announce(self) -> None:
        if not self._paths:
            self._held.enter_context(self._table.storage.writing(self._table.location))

    def _write(
        self,
        rows: op.Operator,
        more: tuple[t.StructField, ...],
        root: tuple[str, ...],
        prefix: str,
        ordered: bool,
        max_file_bytes: int | None,
        known: dict[str, str | None] | None = None,
    ) -> list[_Placed]:
        table, schema = self._table, self._schema
        logical = {field.name: field for field in schema.logical.fields}
        columns = dict(zip(logical, rows.output, strict=False))
        stored = [name for name, field in logical.items() if schema.is_stored(field)]
        if not stored:
            message = "Data used in creating the Delta table doesn't have any columns."
            raise AnalysisError("DELTA_EMPTY_DATA", message)
        keys = [logical[name] for name in schema.partition_columns] if known is None else []
        values: list[Column | tuple[str, Expression]] = [
            *((name, _without_void(columns[name])) for name in stored),
            *rows.output[len(logical) :],
        ]

        def keyed(key: Callable[[Expression, t.StructField, Context], Expression]) -> op.Operator:
            texts = [(field.name, key(columns[field.name], field, table.context)) for field in keys]
            plan = op.project(rows, [*values, *texts])
            if self._most_rows > 0:
                return _in_batches(plan, plan.output[len(values) :], self._most_rows)
            return plan

        plan = keyed(partition_values.serialize)
        layout = ParquetLayout(
            _stored(t.StructType((*map(schema.field, stored), *more))),
            len(plan.output) - len(values),
            max_file_bytes,
            self._compression,
            FOOTER,
            ordered,
        )
        self._announce()
        if are_few(plan, layout):  # a staging directory would cost as much as their syncs
            check_storable(layout)
            files, contents = zip(*encode_few(table.engine.collect(plan), layout), strict=True)
            return self._place(root, prefix, files, [known] * len(files), contents)
        with table.storage.staging(table.location) as staging:
            found = _written(table.engine, keyed(_quick_key), staging, layout)
            written = [_with_spelled_keys(file, keys, table) for file in found if file.rows]
            return self._place(root, prefix, written, [known] * len(written))

    def _place(
        self,
        root: tuple[str, ...],
        prefix: str,
        written: Sequence[WrittenFile],
        known_partitions: Sequence[dict[str, str | None] | None],
        contents: Sequence[bytes] = (),
    ) -> list[_Placed]:
        """The files are staged, or else their `contents` are given."""
        table, schema = self._table, self._schema
        names = [schema.field(name).name for name in schema.partition_columns]
        codec = "" if self._compression in ("none", "uncompressed") else f".{self._compression}"
        placed, moves = [], []
        for number, (file, known) in enumerate(zip(written, known_partitions, strict=True)):
            spelled = file.partition if known is None else tuple(map(known.get, names))
            directories = map(partitions.directory_name, names, spelled)
            name = f"{prefix}-{number:05}-{uuid4()}.c000{codec}.parquet"
            path = "/".join((*root, *directories, name))
            placed.append((paths.to_uri(path), dict(zip(names, spelled, strict=False)), file))
            moves.append((file.path, f"{table.location}/{path}"))
        self._paths += [target for _, target in moves]
        if contents:
            in_parallel(lambda i: table.storage.put(moves[i][1], contents[i]), range(len(moves)))
        else:
            table.storage.publish(moves)
        return placed


def _written(
    engine: Engine, plan: op.Operator, directory: str, layout: ParquetLayout
) -> list[WrittenFile]:
    """In the quickest way. A constraint, a cast or a generated column takes the engine."""
    if [column.type for column in plan.output] == [field.type for field in layout.schema.fields]:
        check_storable(layout)
        if sources := whole_files(plan, sizes.SMALL_ROWS):
            from lochan.tables.splice.copying import copy_columns

            if files := copy_columns(sources, directory, layout):
                return files
        if direct_parts(plan):
            from lochan.tables.splice.loading import write_batches

            with closing(engine.stream(plan)) as batches:
                return write_batches(batches, directory, layout)
    return engine.write_parquet(plan, directory, layout)


def _quick_key(value: Expression, field: t.StructField, context: Context) -> Expression:
    """The engine splits rows sooner by a number or a date, and spells only the distinct ones."""
    is_quick = isinstance(value.type, t.IntegralType | t.DateType)
    return value if is_quick else partition_values.serialize(value, field, context)


def _with_spelled_keys(
    file: WrittenFile, fields: Sequence[t.StructField], table: Table
) -> WrittenFile:
    """The engine has its own spelling for a date outside the years 1 to 9999."""
    texts = list(file.partition)
    for index, (field, text) in enumerate(zip(fields, texts, strict=False)):
        if field.type == t.DATE and text and len(text) != len("yyyy-MM-dd"):
            day = build.native(t.DATE, "$0::DATE", literal(text, t.STRING))
            spelled = partition_values.serialize(day, field, table.context)
            texts[index] = table.engine.evaluate(spelled)
    return replace(file, partition=tuple(texts))


def _stored(struct: t.StructType) -> t.StructType:
    """Parquet has no VOID, and a field that a file lacks reads as NULL."""
    return t.StructType(
        tuple(
            replace(f, type=_stored(f.type)) if isinstance(f.type, t.StructType) else f
            for f in struct.fields
            if f.type != t.NULL
        )
    )


def _without_void(value: Expression) -> Expression:
    struct = value.type
    if not isinstance(struct, t.StructType) or t.NULL not in t.nested_types(struct):
        return value
    members = {
        field.name: _without_void(
            build.native(field.type, dialect.struct_field("$0", struct, i), value)
        )
        for i, field in enumerate(struct.fields)
        if field.type != t.NULL
    }
    packed = file_actions.pack(members)
    return build.case([(build.is_null(value), literal(None, packed.type))], packed)


def _in_batches(rows: op.Operator, keys: tuple[Column, ...], size: int) -> op.Project:
    """With one more key, which no more than `size` rows of a partition share."""
    numbered = op.window(rows, build.numbering(within=keys))
    batch = build.native(t.STRING, f"(($0 - 1) // {size})::VARCHAR", numbered.output[-1])
    return op.project(numbered, [*rows.output, ("batch", batch)])
