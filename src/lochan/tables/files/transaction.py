"""Writes plain files. They are staged whole before any old one goes, but with no log the last
step cannot be atomic: a reader may see both for a moment."""

import re
import uuid
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Literal

from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported
from lochan.functions.casts.cast import cast
from lochan.plan import operators as op
from lochan.plan.typed import Call, Column, is_foldable
from lochan.storage.base import Entry
from lochan.tables.changes import RowChanges
from lochan.tables.files.format import FileFormat
from lochan.tables.files.listing import is_hidden
from lochan.tables.partitions import directory_name
from lochan.tables.table import Condition, Definition, Table, Transaction
from lochan.tables.writes import note_write

_TABLE_DIRECTORIES = {
    "_delta_log": "Delta",
    ".hoodie": "Hudi",
    ".hoodie_partition_metadata": "Hudi",
    "_lochan_catalog.db": "Lochan",
}
# As Spark and Hive name their files.
_WRITTEN = re.compile(r"part-|\d{6}_\d")


class FilesTransaction(Transaction):
    def __init__(
        self, table: Table, format: FileFormat, definition: Definition, replaces: bool
    ) -> None:
        self._table = table
        self._format = format
        self._definition = definition
        fields = definition.schema.fields
        self._stored = t.StructType(
            tuple(f for f in fields if f.name not in definition.partition_columns)
        )
        self._held = ExitStack()
        self._moves: list[tuple[str, str]] = []
        self._directories: set[str] = set()
        self._replaced: Callable[[str], bool] | None = None
        if len(definition.partition_columns) == len(definition.schema.fields):
            message = "Every column is a partition column, which leaves none for the files."
            raise AnalysisError("ALL_PARTITION_COLUMNS_NOT_ALLOWED", message)
        format.check(self._stored)
        if (entry := table.storage.stat(table.location)) and not entry.is_directory:
            message = f"{table.location} is a file, and rows are written to a directory."
            raise AnalysisError("PATH_ALREADY_EXISTS", message)
        root = re.sub(r"(/[^/]*=[^/]*)+$", "", table.location)  # it may be one partition
        for directory in {root, table.location}:
            marks = table.storage.each(
                table.storage.stat, [f"{directory}/{name}" for name in _TABLE_DIRECTORIES]
            )
            for mark in filter(None, marks):
                raise self._holds_table(mark.name)
        if replaces:
            is_dynamic = table.overwrite_mode == "dynamic"
            self._replace("dynamic" if is_dynamic and definition.partition_columns else Condition())

    @property
    def schema(self) -> t.StructType:
        return self._definition.schema

    def append(self, rows: op.Operator) -> None:
        table, partition_columns = self._table, self._definition.partition_columns
        columns = dict(zip(self.schema.names, rows.output, strict=True))
        keys = [
            ("key", cast(columns.pop(n), t.STRING, table.path_context)) for n in partition_columns
        ]
        settings = table.context.settings
        most = settings.integer("spark.sql.files.maxRecordsPerFile")
        most = max(table.options.integer("maxRecordsPerFile", most), 0)
        suffix = self._format.suffix
        staging = self._held.enter_context(table.storage.staging(table.location))
        rows = op.project(rows, [*columns.values(), *keys])
        job = uuid.uuid4()
        counts = Counter[str]()
        for file in self._format.write(rows, self._stored, staging, most or None):
            names = map(directory_name, partition_columns, file.partition)
            directory = "/".join([table.location, *names])
            self._directories.add(directory)
            name = f"part-{counts[directory]:05}-{job}-c000{suffix}"
            counts[directory] += 1
            self._moves.append((file.path, f"{directory}/{name}"))

    def overwrite(self, rows: op.Operator, scope: Condition | Literal["dynamic"]) -> None:
        self._replace(scope)
        self.append(rows)

    def apply(self, changes: RowChanges, read: Condition) -> None:
        raise Unsupported("changing rows in plain files")

    def _replace(self, scope: Condition | Literal["dynamic"]) -> None:
        if scope == "dynamic":
            self._replaced = lambda path: _parent(path) in self._directories
        else:
            names = self._static_directories(scope)
            self._replaced = lambda path: names <= set(path[len(self._table.location) :].split("/"))

    def _static_directories(self, scope: Condition) -> set[str]:
        names = set()
        for predicate in scope.predicates:
            match predicate:
                case Call(name="<=>", arguments=(Column() as column, value)) if (
                    column.name in self._definition.partition_columns and is_foldable(value)
                ):
                    text = cast(value, t.STRING, self._table.path_context)
                    names.add(directory_name(column.name, self._table.engine.evaluate(text)))
                case _:
                    raise Unsupported("replacing the rows that match a condition in plain files")
        return names

    def _publish(self) -> None:
        storage, location = self._table.storage, self._table.location
        old = []
        if self._replaced is not None:
            for entry in storage.walk(location):
                if entry.name in _TABLE_DIRECTORIES:
                    raise self._holds_table(entry.name)
                inside = entry.path.removeprefix(f"{location}/").split("/")
                if not any(map(is_hidden, inside)) and self._replaced(entry.path):
                    self._check_is_data(entry, inside)
                    old.append(entry)
        storage.publish(self._moves)
        self._moves = []
        storage.delete_all(entry.path for entry in old if not entry.is_directory)
        for entry in old:
            if entry.is_directory and storage.has_directories and not storage.names(entry.path):
                storage.delete(entry.path)
        note_write(location)
        self._held.close()
        storage.put(f"{location}/_SUCCESS", b"")

    def _check_is_data(self, entry: Entry, inside: list[str]) -> None:
        """Spark would delete it all. But a mistyped path must not cost someone their files."""
        is_named = _WRITTEN.match(entry.name) or f"{self._format.extension}." in f"{entry.name}."
        if not entry.is_directory and not (is_named and all("=" in name for name in inside[:-1])):
            raise AnalysisError(
                "UNSUPPORTED_OVERWRITE.PATH",
                f"Overwriting {self._table.location} would delete {entry.path}, which is not one"
                " of its data files. Nothing was changed. Delete it first, or choose another path.",
            )

    def _abort(self) -> None:
        for _, path in self._moves:
            with suppress(OSError):
                self._table.storage.delete(path)
        self._held.close()

    def _holds_table(self, marker: str) -> AnalysisError:
        message = f"{self._table.location} holds {_TABLE_DIRECTORIES[marker]} tables' files"
        return AnalysisError("DELTA_INVALID_FORMAT", f"{message}, which this write would harm.")


def _parent(path: str) -> str:
    return path.rpartition("/")[0]
