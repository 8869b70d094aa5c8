"""Plain files as a table. They have no log, so a snapshot is a listing."""

import importlib
from collections.abc import Sequence
from functools import cached_property

import pyarrow as pa

from lochan.core import types as t
from lochan.core.cache import Cache
from lochan.core.errors import AnalysisError, IllegalArgument, Unsupported, quoted
from lochan.core.settings import Options
from lochan.engine.engine import Engine
from lochan.functions.casts.cast import cast
from lochan.functions.casts.grammars import parse_timestamp
from lochan.functions.context import Context
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, new_column
from lochan.storage.base import Entry
from lochan.storage.locations import resolve
from lochan.tables import file_metadata
from lochan.tables.files import listing
from lochan.tables.files.format import FileFormat, Reading
from lochan.tables.files.transaction import FilesTransaction
from lochan.tables.mistakes import path_advice
from lochan.tables.pruning import prune
from lochan.tables.table import Definition, Operation, Snapshot, Table, Transaction
from lochan.tables.writes import writes_to

_REFUSED_OPTIONS = ("versionAsOf", "timestampAsOf", "replaceWhere")
_REFUSED_WHEN_TRUE = ("ignoreCorruptFiles", "ignoreMissingFiles")
# A DataFrame is analysed at every step, and inferring its schema may read all of its files.
_inferred: Cache[object, t.StructType] = Cache(128)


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
        must_exist: bool = True,
    ) -> None:
        super().__init__(locations[0], options, engine, context)
        self.path_context = context.in_zone_of(options)
        self.format = format
        self.locations = locations
        self.declared = declared
        self._must_exist = must_exist
        refused = [key for key in _REFUSED_OPTIONS if key in options]
        if refused := refused + [key for key in _REFUSED_WHEN_TRUE if options.boolean(key)]:
            raise Unsupported(f"the option {refused[0]} on {format} files")

    @cached_property
    def file_format(self) -> FileFormat:
        module = importlib.import_module(f"{__package__}.{self.format}")
        found: FileFormat = getattr(module, self.format.title())(self)
        return found

    def exists(self) -> bool:
        entry = self.storage.stat(self.location)
        return entry is not None and (
            not entry.is_directory or bool(self.storage.names(entry.path))
        )

    def snapshot(self) -> Snapshot:
        return FilesSnapshot(self, self._list())

    def snapshot_within(self, extent: tuple[int, int]) -> Snapshot:
        """Without the files added since, if the earlier ones are all there."""
        (count, newest), files = extent, self._list()
        earlier = [file for file in files if file.entry.modified <= newest]
        return FilesSnapshot(self, earlier if len(earlier) == count else files)

    def create(self, definition: Definition, operation: Operation) -> Transaction:
        replaces = operation.kind == "replace" or operation.parameters.get("mode") == "Overwrite"
        return FilesTransaction(self, self.file_format, definition, replaces)

    def infer(self, files: Sequence[Entry]) -> t.StructType:
        if not files and self.format != "text":
            message = f"There are no {self.format} files in {self.location} to give a schema."
            message += path_advice(self.storage, self.location, self.format)
            raise AnalysisError("UNABLE_TO_INFER_SCHEMA", message)
        settings = frozenset(self.context.settings.items())
        key = (self.format, self.options, settings, tuple(files), writes_to(self.locations))
        if (schema := _inferred.get(key)) is None:
            schema = self.file_format.infer(files)
            _inferred.put(key, schema)
        return schema

    def _list(self) -> list[listing.DataFile]:
        base = self.options.get("basePath")
        base = base and resolve(base, self.context.settings)
        recursive = self.options.boolean("recursiveFileLookup")
        pattern = self.options.get("pathGlobFilter", "*")
        after, before = self._time("modifiedAfter", -(2**63)), self._time("modifiedBefore", 2**63)
        files = []
        for location in self.locations:
            storage = self.storage_at(location)
            roots = listing.expand(storage, location)
            if not roots and self._must_exist:
                advice = path_advice(storage, location, self.format)
                raise AnalysisError("PATH_NOT_FOUND", f"Path does not exist: {location}.{advice}")
            for root in roots:
                files += listing.data_files(storage, root, base, recursive, keeps_empty=True)
        return [
            file
            for file in files
            if listing.matches(file.entry.name, pattern)
            and after < file.entry.modified * 1000 < before
        ]

    def _time(self, option: str, default: int) -> int:
        if option not in self.options:
            return default
        zone = self.path_context.settings.time_zone
        if (micros := parse_timestamp(self.options[option], zone)) is None:
            raise IllegalArgument(f"The option {option} is no timestamp: {self.options[option]}.")
        return micros


class FilesSnapshot(Snapshot):
    table: FilesTable

    def __init__(self, table: FilesTable, files: list[listing.DataFile]) -> None:
        self.table = table
        self.properties = {}
        self.extent = len(files), max((file.entry.modified for file in files), default=-1)
        declared = table.declared
        known = declared.schema if declared else table.infer([file.entry for file in files])
        files = [file for file in files if file.entry.size] or files
        names = declared.partition_columns if declared else ()
        if names:  # as in Spark, a file outside the partitions is not the table's
            files = [file for file in files if file.partition]
        found_names = listing.partition_names(files)
        if names and files and [*map(str.lower, names)] != [*map(str.lower, found_names)]:
            message = (
                f"The table is partitioned by {list(names)}, and {files[0].entry.path} is not."
            )
            raise AnalysisError("CONFLICTING_PARTITION_COLUMN_NAMES", message)
        self._files, names = files, names or found_names
        self._values = list(zip(*(file.partition.values() for file in files), strict=True))
        fold = str if table.context.settings.case_sensitive else str.lower
        fields: dict[str, t.StructField] = {}
        for field in known.fields:
            if fields.setdefault(fold(field.name), field) is not field:
                message = f"The files have two columns called {quoted(field.name)}."
                raise AnalysisError("COLUMN_ALREADY_EXISTS", message)
        infers = table.context.settings.boolean(
            "spark.sql.sources.partitionColumnTypeInference.enabled"
        )
        partitions = []
        for index, name in enumerate(names):
            given = fields.pop(fold(name), None) if declared else None
            if given is None:
                found = listing.infer_partition_type(self._values[index]) if infers else t.STRING
                given = t.StructField(name, found)
            partitions.append(given.name)
            fields[fold(name)] = given
        self.partition_columns = tuple(partitions)
        self.schema = _loose(tuple(fields.values()))
        # A column that is inferred from the files keeps its place in them.
        held = (f for f in known.fields if not declared or f.name not in partitions)
        self._stored = _loose(tuple(held))
        table.file_format.check(self._stored)

    @property
    def revision(self) -> object:
        return writes_to(self.table.locations)

    @property
    def hidden_fields(self) -> tuple[t.StructField, ...]:
        if self.schema.find(file_metadata.NAME):
            return ()
        field = file_metadata.field(False, self.table.file_format.has_positions)
        return (field.with_metadata({"__file_source_metadata_col": True}),)

    def scan(self, columns: Sequence[Column], predicates: Sequence[Expression]) -> op.Operator:
        table = self.table
        entries = [file.entry for file in self._files if file.entry.size]
        if not entries:
            return op.Values(tuple(columns), ())
        names = ("path", "size", "modified")
        files = pa.table({name: [getattr(entry, name) for entry in entries] for name in names})
        partitions = {}
        for column in columns:
            if column.name in self.partition_columns:
                index = self.partition_columns.index(column.name)
                partitions[column.name] = f"partition{index}"
                files = files.append_column(partitions[column.name], self._typed(index, column))
        files = prune(table.engine, files, columns, predicates, partitions)
        paths = files["path"].to_pylist()
        by_path = {entry.path: entry for entry in entries}
        readable = table.readable(by_path[path] for path in paths)
        files = files.set_column(0, "path", pa.array(readable, pa.string()))
        per_file = [(c, partitions[c.name]) for c in columns if c.name in partitions]

        def of_file(name: str, data_type: t.DataType) -> Expression:
            per_file.append(
                (new_column(name, data_type), {"modificationTime": "modified"}.get(name, name))
            )
            return per_file[-1][0]

        visible, position = set(self.schema.names), None
        values: list[Expression] = list(columns)
        for index, column in enumerate(columns):
            if column.name not in visible:
                assert isinstance(column.type, t.StructType)
                uris = pa.array(map(file_metadata.uri, paths), pa.string())
                files = files.append_column("uri", uris)
                position = new_column("row", t.LONG) if table.file_format.has_positions else None
                values[index] = file_metadata.value(column.type, of_file, position, ())
        stored = tuple(c for c in columns if c.name in visible and c.name not in partitions)
        reading = Reading(files, self._stored, stored, tuple(per_file), position)
        return op.Project(tuple(columns), table.file_format.scan(reading), tuple(values))

    def _typed(self, index: int, column: Column) -> pa.ChunkedArray:
        if column.type == t.NULL:
            return pa.nulls(len(self._files))
        text = new_column("text", t.STRING)
        values = op.ArrowScan(
            (text,), pa.table({"text": pa.array(self._values[index], pa.string())})
        )
        typed = [("value", cast(text, column.type, self.table.path_context))]
        return self.table.engine.collect(op.project(values, typed))[0]

    def begin(self, operation: Operation) -> Transaction:
        definition = Definition(self.schema, self.partition_columns)
        return FilesTransaction(self.table, self.table.file_format, definition, False)


def _loose(fields: tuple[t.StructField, ...]) -> t.StructType:
    schema = t.as_nullable(t.without_char_types(t.StructType(fields)))
    assert isinstance(schema, t.StructType)
    return schema
