"""Reads a Hudi table at one instant."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

import pyarrow as pa
from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported, quoted
from lochan.engine.spool import held
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.expressions import Name
from lochan.plan.typed import Column, Expression
from lochan.tables import positions
from lochan.tables.arrays import longs, strings
from lochan.tables.hudi import column_ranges, promotions
from lochan.tables.hudi.commit_metadata import CommitMetadata
from lochan.tables.hudi.file_system_view import HISTORY_TIME, FileSystemView
from lochan.tables.hudi.lists import collapsed, has_two_levels, restored
from lochan.tables.hudi.partition_paths import partition_values
from lochan.tables.hudi.schema import META_COLUMNS, META_FIELDS, from_avro, to_avro
from lochan.tables.hudi.table_config import CREATE_SCHEMA, NAME, TableConfig, config_path
from lochan.tables.hudi.timeline import Timeline
from lochan.tables.partitions import DEFAULT_PARTITION
from lochan.tables.pruning import prune
from lochan.tables.table import Condition, Operation, Snapshot, Table

if TYPE_CHECKING:
    from lochan.tables.hudi.log_merge import Merged
    from lochan.tables.hudi.schema_history import History, Version

SLICE = t.StructField("\0slice", t.LONG, nullable=False)
POSITION = t.StructField("\0position", t.LONG, nullable=False)
PARTITION = t.StructField("\0partition", t.STRING, nullable=False)

_HELD_BYTES = 512 * 2**20  # of log rows, in one scan
# Up to this many files, the engine skips row groups sooner than their footers could be read here.
_FEW_FILES = 8
_NO_FIELDS = '{"type": "record", "fields": []}'


class Reader(Snapshot):
    """The reading half of a snapshot, which transactions use too."""

    row_id = (SLICE, POSITION)

    def __init__(self, table: Table, config: TableConfig, view: FileSystemView) -> None:
        self.table = table
        self.config = config
        self.view = view
        self.properties = config.values
        # A write depends on all that its statement read of the table, in a subquery too.
        self.scanned: list[Condition] = []
        avro_schema = view.extra_metadata.get("schema") or config.values.get(CREATE_SCHEMA)
        if not avro_schema:
            raise Unsupported(f"the Hudi table at {table.location}, which has no schema yet")
        self.avro_schema = avro_schema
        created = None if view.extra_metadata.get("schema") else config_path(table.location)
        self._stored = from_avro(avro_schema, created or f"the last commit of {table.location}")
        self.partition_columns = tuple(
            n for n in config.partition_fields if n in self._stored.names
        )
        self.ordering_columns = tuple(n for n in config.ordering_fields if n in self._stored.names)
        meta = META_FIELDS if config.has_meta_fields else ()
        # Spark's catalog has the partition columns last, wherever a DataFrame had them.
        last = {name: i for i, name in enumerate(self.partition_columns) if table.name}
        shown = sorted(self._stored.fields, key=lambda field: last.get(field.name, -1))
        self.schema = t.StructType((*meta, *map(self._as_spark_shows, shown)))

    @property
    def data_schema(self) -> t.StructType:
        return self._stored

    @property
    def hidden_fields(self) -> tuple[t.StructField, ...]:
        return (*self.row_id, PARTITION)

    @cached_property
    def history(self) -> "History | None":
        """Of a table that uses schema on read."""
        if not (time := self.view.extra_metadata.get(HISTORY_TIME)):
            return None
        from lochan.tables.hudi import schema_history

        return schema_history.load(self, time)

    def earlier_schema(self, number: int) -> "Version | None":
        """That of a slice's base file, if a name in it may mean another field than it now does."""
        time = self.view.slices[number].instant_time
        return self.history.version_at(time) if self.history else None

    def with_schema(self, schema: t.StructType, **entries: str) -> Self:
        avro_schema = to_avro(schema, self.config.values[NAME])
        view = self.view.with_metadata({"schema": avro_schema, **entries})
        return type(self)(self.table, self.config, view)

    def as_planned(self, time: str) -> Self:
        """A service's files are named by its plan, so they must have the schema of that time."""
        version = self.history and self.history.version_at(time)
        return self.with_schema(version.schema, **{HISTORY_TIME: time}) if version else self

    def with_history(
        self,
        timeline: Timeline,
        time: str,
        metadata: CommitMetadata,
        renamed: Mapping[Name, str] | None = None,
    ) -> CommitMetadata:
        """For a commit that is about to complete. With `renamed`, it turns on schema on read."""
        if self.history is None and renamed is None:
            return metadata
        from lochan.tables.hudi import schema_history

        return schema_history.record(self, timeline, time, metadata, renamed or {})

    def scan(self, columns: Sequence[Column], predicates: Sequence[Expression]) -> op.Operator:
        self.scanned.append(Condition(tuple(columns), tuple(predicates)))
        paths = self.matching(list(self.view.partitions), columns, predicates)
        # As in Spark, an empty string that went to the default partition comes back as NULL.
        blank = {
            column.id: typed.new_column(column.name, column.type)
            for column in columns
            if column.name in self.partition_columns
            and column.type == t.STRING
            and any(DEFAULT_PARTITION in path for path in paths)
        }
        numbers = self.slices_in(paths)
        bases = self._in_range(numbers, columns, predicates)
        rows = self._merged(numbers, bases, [blank.get(c.id, c) for c in columns])
        if not blank:
            return rows
        template = f"if($0 IN ('', '{DEFAULT_PARTITION}'), NULL, $0)"
        values = (
            build.native(t.STRING, template, blank[c.id]) if c.id in blank else c for c in columns
        )
        return op.Project(tuple(columns), rows, tuple(values))

    def matching(
        self, paths: list[str], columns: Sequence[Column], predicates: Sequence[Expression]
    ) -> list[str]:
        """The partitions that may hold a row which passes every predicate."""
        tested = typed.column_ids(build.all_of(predicates))
        known = {}
        for column in columns:
            if paths and column.id in tested and column.name in self.partition_columns:
                values = partition_values(self.config, paths, column.field)
                if values is not None:
                    known[column.name] = values
        if not known:
            return paths
        table = pa.Table.from_arrays([*known.values(), strings(paths)], [*known, PARTITION.name])
        kept = prune(self.table.engine, table, columns, predicates, {name: name for name in known})
        return list(kept[PARTITION.name].to_pylist())

    def slices_in(self, paths: Iterable[str]) -> list[int]:
        return [number for path in paths for number in self.view.partitions.get(path, ())]

    def read_within(
        self, numbers: list[int], columns: Sequence[Column], predicates: Sequence[Expression]
    ) -> op.Operator:
        """As `read`, but it may leave out base files in which no row passes the predicates."""
        return self._merged(numbers, self._in_range(numbers, columns, predicates), columns)

    def read(self, numbers: Sequence[int], columns: Sequence[Column]) -> op.Operator:
        """The rows of these slices, with their logs merged in, and otherwise as they are stored."""
        return self._merged(numbers, numbers, columns)

    def merged_logs(self, numbers: Sequence[int]) -> Iterator[tuple[int, "Merged"]]:
        """What the logs come to, for those of these slices that have any, a few at a time."""
        if logged := [number for number in numbers if self.view.slices[number].logs]:
            from lochan.tables.hudi.log_merge import LogMerger

            merger = LogMerger(self)
            for group in merger.groups(logged):
                yield from zip(group, merger.merged(group), strict=True)

    def _in_range(
        self, numbers: list[int], columns: Sequence[Column], predicates: Sequence[Expression]
    ) -> list[int]:
        """The slices whose base files may hold a row that passes every predicate."""
        numbers = [number for number in numbers if self.view.slices[number].base_file]
        if len(numbers) <= _FEW_FILES or not predicates:
            return numbers
        slices = (self.view.slices[number] for number in numbers)
        files = [(f"{self.table.location}/{one.path}", one.size) for one in slices]
        ranges = partial(column_ranges.statistics, self.table.storage, files)
        # These may read as something else than what the files hold under their names.
        unlike = {*self.partition_columns, *(self.history.changed if self.history else ())}
        tested = [c.id for c in columns if c.name in unlike]
        usable = [p for p in predicates if typed.column_ids(p).isdisjoint(tested)]
        table = pa.Table.from_arrays([longs(numbers)], ["number"])
        return list(prune(self.table.engine, table, columns, usable, {}, ranges)[0].to_pylist())

    def _merged(
        self, numbers: Sequence[int], bases: Sequence[int], columns: Sequence[Column]
    ) -> op.Operator:
        """The log rows of the slices `numbers`, and what is left of the base files of `bases`."""
        if not any(self.view.slices[number].logs for number in numbers):
            return self.read_base(bases, columns)

        def fresh() -> list[Column]:
            return [typed.column_for(column.field) for column in columns]

        rows, dropped = self._log_rows(numbers, [c.name for c in columns] or [POSITION.name])
        parts: list[op.Operator] = [op.ArrowScan(tuple(fresh()), rows)]
        if clean := [number for number in bases if number not in dropped]:
            parts.append(self.read_base(clean, fresh()))
        if logged := [number for number in bases if number in dropped]:
            masks = zip(self._paths(logged), (dropped[n] for n in logged), strict=True)
            parts.append(positions.without(self.read_base(logged, fresh()), dict(masks)))
        return op.relabel(op.union_all(parts[::-1]), columns)

    def _log_rows(
        self, numbers: Sequence[int], names: list[str]
    ) -> tuple[pa.Table, dict[int, bytes]]:
        """Also a bit string for each slice with logs, of the base rows that those take away."""
        dropped = {}

        def array(number: int, one: "Merged", name: str) -> Any:
            if name == SLICE.name:
                return pa.repeat(longs([number])[0], len(one.positions))
            if name == PARTITION.name:
                return pa.repeat(strings([self.view.slices[number].partition])[0], len(one.rows))
            return one.positions if name == POSITION.name else one.rows[name]

        def tables() -> Iterator[pa.Table]:
            for number, one in self.merged_logs(numbers):
                dropped[number] = one.dropped
                yield pa.Table.from_arrays([array(number, one, name) for name in names], names)

        return held(tables(), _HELD_BYTES), dropped

    def read_base(self, numbers: Sequence[int], columns: Sequence[Column]) -> op.Operator:
        """The rows of these slices' base files, whatever their logs say."""
        numbers = [number for number in numbers if self.view.slices[number].base_file]
        if self.history is None or self.history.changed.isdisjoint(c.name for c in columns):
            return self._read_promoted(numbers, columns)
        groups: dict[Version | None, list[int]] = {None: []}
        for number in numbers:
            groups.setdefault(self.earlier_schema(number), []).append(number)
        parts = [self._read_version(version, group, columns) for version, group in groups.items()]
        return op.relabel(op.union_all(parts), columns)

    def _read_version(
        self, version: "Version | None", numbers: Sequence[int], columns: Sequence[Column]
    ) -> op.Operator:
        if version is None:
            return self._read_promoted(numbers, [typed.column_for(c.field) for c in columns])
        older = copy.copy(self)
        older._stored = version.schema
        fields = (version.stored(column.field) for column in columns)
        read = [typed.column_for(field) if field else None for field in fields]
        values = [
            (new.name, version.value(self.table.engine, old, new.field))
            for old, new in zip(read, columns, strict=True)
        ]
        return op.project(older._read_promoted(numbers, list(filter(None, read))), values)

    def _read_promoted(self, numbers: Sequence[int], columns: Sequence[Column]) -> op.Operator:
        stored = self.config.values.get(CREATE_SCHEMA) or _NO_FIELDS
        created = from_avro(stored, config_path(self.table.location))
        if promotions.suspects(self._stored, created).isdisjoint(c.name for c in columns):
            return self._read_lists(numbers, columns)
        groups: dict[t.StructType, list[int]] = {}
        for number in numbers:
            one = self.view.slices[number]
            path = f"{self.table.location}/{one.path}"
            schema = promotions.as_stored(self.table.storage, path, one.size, self._stored)
            groups.setdefault(schema, []).append(number)
        if groups.keys() <= {self._stored}:
            return self._read_lists(numbers, columns)
        parts = []
        for schema, group in groups.items():
            older = copy.copy(self)
            older._stored = schema
            earlier = {field.name: field for field in {*schema.fields} - {*self._stored.fields}}
            read = [typed.column_for(earlier.get(c.name, c.field)) for c in columns]
            pairs = zip(read, columns, strict=True)
            values = [(new.name, promotions.promote(old, new.type)) for old, new in pairs]
            parts.append(op.project(older._read_lists(group, read), values))
        return op.relabel(op.union_all(parts), columns)

    def _read_lists(self, numbers: Sequence[int], columns: Sequence[Column]) -> op.Operator:
        if all(collapsed(column.type) == column.type for column in columns):
            return self._read_files(numbers, columns)
        old = {
            n for n, path in zip(numbers, self._paths(numbers), strict=True) if has_two_levels(path)
        }
        flat = [typed.new_column(column.name, collapsed(column.type)) for column in columns]
        values = [
            (column.name, build.native(column.type, restored("$0", column.type), read))
            for column, read in zip(columns, flat, strict=True)
        ]
        parts = [
            op.project(self._read_files(sorted(old), flat, collapsed), values),
            self._read_files(
                [number for number in numbers if number not in old],
                [typed.column_for(column.field) for column in columns],
            ),
        ]
        return op.relabel(op.union_all(parts), columns)

    def _paths(self, numbers: Sequence[int]) -> Sequence[str]:
        return [self.view.slices[number].readable(self.table) for number in numbers]

    def _read_files(
        self,
        numbers: Sequence[int],
        columns: Sequence[Column],
        read_as: Callable[[t.DataType], t.DataType] = lambda stored: stored,
    ) -> op.Operator:
        slices = [self.view.slices[number] for number in numbers]
        files = {"path": strings(self._paths(numbers))}
        stored = (*META_FIELDS, *self._stored.fields)
        fields = {field.name: replace(field, type=read_as(field.type)) for field in stored}
        constants: dict[int, Expression] = {}
        per_file = []
        for column in columns:
            if column.name in (SLICE.name, PARTITION.name):
                is_slice = column.name == SLICE.name
                values: Sequence[Any] = numbers if is_slice else [s.partition for s in slices]
                if len(set(values)) == 1:  # a constant is quicker than a join to the files
                    constants[column.id] = typed.literal(values[0], column.type)
                else:
                    files[column.name[1:]] = longs(values) if is_slice else strings(values)
                    per_file.append((column, column.name[1:]))
        scan = op.ParquetScan(
            tuple(column for column in columns if column.id not in constants),
            pa.Table.from_arrays(list(files.values()), list(files)),
            tuple((column, fields[column.name]) for column in columns if column.name in fields),
            sum(one.rows for one in slices),
            tuple(per_file),
            next((column for column in columns if column.name == POSITION.name), None),
        )
        if not constants:
            return scan
        return op.Project(tuple(columns), scan, tuple(constants.get(c.id, c) for c in columns))

    def check_assignment(self, operation: Operation, columns: Sequence[str]) -> None:
        # MERGE may set these to the values that they have, which only its rows can show.
        fixed = {"record key": self.config.record_key_fields, "partition": self.partition_columns}
        roles = {"meta": META_COLUMNS} | (fixed if operation.kind == "update" else {})
        for role, names in roles.items():
            for name in set(names).intersection(columns):
                message = f"Hudi does not allow assigning to the {role} field {quoted(name)}."
                raise AnalysisError("HUDI_INVALID_ASSIGNMENT", message)

    def _as_spark_shows(self, field: t.StructField) -> t.StructField:
        """A number from which the key generator formats a date is shown as a string."""
        formatted = (
            self.config.key_generator == "TIMESTAMP" and field.name in self.partition_columns
        )
        is_number = isinstance(field.type, t.IntegralType)
        return replace(field, type=t.STRING) if formatted and is_number else field
