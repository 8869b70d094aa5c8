"""Plain files as a table. They have no log, so a snapshot is a listing."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

import pyarrow as pa

from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported
from lochan.core.settings import Options
from lochan.engine.engine import Engine
from lochan.functions.casts.cast import cast
from lochan.functions.context import Context
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, new_column
from lochan.storage.locations import resolve
from lochan.tables.files import listing
from lochan.tables.files.parquet import read_footer
from lochan.tables.files.transaction import FilesTransaction
from lochan.tables.pruning import prune
from lochan.tables.table import Definition, Operation, Snapshot, Table, Transaction
from lochan.tables.writes import writes_to

_REFUSED_OPTIONS = (
    "versionAsOf",
    "timestampAsOf",
    "modifiedBefore",
    "modifiedAfter",
    "replaceWhere",
)
_REFUSED_WHEN_TRUE = ("mergeSchema", "ignoreCorruptFiles", "ignoreMissingFiles")


class FilesTable(Table):
    save_overwrite_replaces = True

    def __init__(
        self,
        format: str,
        locations: Sequence[str],
        options: Options,
        engine: Engine,
        context: Context,
        declared: Definition | None,
    ) -> None:
        super().__init__(locations[0], options, engine, context)
        self.format = format
        self.locations = locations
        self.declared = declared
        refused = [key for key in _REFUSED_OPTIONS if key in options]
        if refused := refused + [key for key in _REFUSED_WHEN_TRUE if options.boolean(key)]:
            raise Unsupported(f"the option {refused[0]} on {format} files")

    def exists(self) -> bool:
        entry = self.storage.stat(self.location)
        return entry is not None and (
            not entry.is_directory or bool(self.storage.names(entry.path))
        )

    def snapshot(self) -> Snapshot:
        return FilesSnapshot(self, self._list())

    def create(self, definition: Definition, operation: Operation) -> Transaction:
        replaces = operation.kind == "replace" or operation.parameters.get("mode") == "Overwrite"
        return FilesTransaction(self, definition, replaces)

    def _list(self) -> list[listing.DataFile]:
        base = self.options.get("basePath")
        base = base and resolve(base, self.context.settings)
        recursive = self.options.boolean("recursiveFileLookup")
        pattern = self.options.get("pathGlobFilter", "*")
        files = []
        for location in self.locations:
            roots = listing.expand(self.storage, location)
            if not roots:
                raise AnalysisError("PATH_NOT_FOUND", f"Path does not exist: {location}.")
            for root in roots:
                files += listing.data_files(self.storage, root, base, recursive)
        return [file for file in files if fnmatchcase(file.entry.name, pattern)]


class FilesSnapshot(Snapshot):
    def __init__(self, table: FilesTable, files: list[listing.DataFile]) -> None:
        self.table = table
        self.properties = {}
        self._locations = table.locations
        self._files = files
        declared = table.declared
        if not files and declared is None:
            message = f"There are no {table.format} files in {table.location} to give a schema."
            raise AnalysisError("UNABLE_TO_INFER_SCHEMA", message)
        stored, self._rows_per_byte = t.StructType(), 0.0
        if files:
            first = min((file.entry for file in files), key=lambda entry: entry.path)
            stored, rows = read_footer(table.storage.local_paths([first.path])[0])
            self._rows_per_byte = rows / first.size
        known = declared.schema if declared else stored

        names = listing.partition_names(files) or (declared.partition_columns if declared else ())
        self._values = list(zip(*(file.partition.values() for file in files), strict=True))
        fields = {field.name.lower(): field for field in known.fields}
        partitions = []
        for index, name in enumerate(names):
            field = declared.schema.find(name) if declared else None
            field = field or t.StructField(name, listing.infer_partition_type(self._values[index]))
            partitions.append(field.name)
            if declared:
                fields.pop(name.lower(), None)
            fields[name.lower()] = field
        self.partition_columns = tuple(partitions)
        schema = t.as_nullable(t.without_char_types(t.StructType(tuple(fields.values()))))
        assert isinstance(schema, t.StructType)
        self.schema = schema

    @property
    def revision(self) -> object:
        return writes_to(self._locations)

    def scan(self, columns: Sequence[Column], predicates: Sequence[Expression]) -> op.Operator:
        engine = self.table.engine
        if not self._files:
            return op.Values(tuple(columns), ())
        entries = [file.entry for file in self._files]
        files = pa.table({"path": [e.path for e in entries], "size": [e.size for e in entries]})
        partitions = {}
        for column in columns:
            if column.name in self.partition_columns:
                index = self.partition_columns.index(column.name)
                partitions[column.name] = f"partition{index}"
                files = files.append_column(partitions[column.name], self._typed(index, column))
        files = prune(engine, files, columns, predicates, partitions)
        paths = self.table.storage.local_paths(files["path"].to_pylist())
        return op.ParquetScan(
            tuple(columns),
            files.set_column(0, "path", pa.array(paths, pa.string())),
            tuple((column, column.field) for column in columns if column.name not in partitions),
            round(sum(files["size"].to_pylist()) * self._rows_per_byte),
            tuple((c, partitions[c.name]) for c in columns if c.name in partitions),
        )

    def _typed(self, index: int, column: Column) -> pa.ChunkedArray:
        if column.type == t.NULL:
            return pa.nulls(len(self._files))
        text = new_column("text", t.STRING)
        values = op.ArrowScan(
            (text,), pa.table({"text": pa.array(self._values[index], pa.string())})
        )
        typed = [("value", cast(text, column.type, self.table.context))]
        return self.table.engine.collect(op.project(values, typed))[0]

    def begin(self, operation: Operation) -> Transaction:
        return FilesTransaction(self.table, Definition(self.schema, self.partition_columns), False)
