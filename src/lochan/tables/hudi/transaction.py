"""A write to a Hudi table.

Lochan's writers take turns, by a lock that is held from the first file to the commit. An insert or
upsert looks at the table only once it has the lock, so it never conflicts with another. Spark knows
nothing of that lock, so each commit also checks what has changed since.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import Unsupported
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.tables.changes import RowChanges
from lochan.tables.hudi import refusals
from lochan.tables.hudi.base_file import FileFormat
from lochan.tables.hudi.batch import Batch, hold_batch, is_deleted
from lochan.tables.hudi.buckets import assign_buckets, share_out
from lochan.tables.hudi.commit_metadata import CommitMetadata, WriteStat, read_record
from lochan.tables.hudi.copy_on_write import CopyOnWrite
from lochan.tables.hudi.file_system_view import FileGroup, join_path
from lochan.tables.hudi.index import Index
from lochan.tables.hudi.instant_writer import InstantWriter, conflict
from lochan.tables.hudi.key_generator import KeyGenerator
from lochan.tables.hudi.metadata_table import drop_metadata_table, metadata_partitions
from lochan.tables.hudi.partition_paths import check_partition_paths
from lochan.tables.hudi.reader import PARTITION, Reader
from lochan.tables.hudi.schema import RECORD_KEY
from lochan.tables.hudi.table_config import COPY_ON_WRITE
from lochan.tables.hudi.timeline import COMMIT, REPLACE_COMMIT, Timeline
from lochan.tables.hudi.write_config import WriteConfig, write_config
from lochan.tables.pruning import reads_only
from lochan.tables.table import Condition, Operation, Transaction

if TYPE_CHECKING:
    from lochan.tables.hudi.table import HudiTable


class HudiTransaction(Transaction):
    def __init__(self, table: "HudiTable", reader: Reader, operation: Operation) -> None:
        config = write_config(reader.config, reader.avro_schema, table.hudi_options, operation)
        metadata_partitions(reader.config)
        refusals.check_index(table.storage, table.location, reader.view)
        self._table = table
        self._engine = table.engine
        self._reader = reader
        self._kind = operation.kind
        self._keys = KeyGenerator(
            reader.data_schema, reader.config, _as_partitioned(config, reader), table.context
        )
        self._held = ExitStack()
        self._is_locked = False
        self._instant: InstantWriter | None = None
        self._files: list[tuple[str, str, bool]] = []
        self._metadata = CommitMetadata()
        # What must be as it was, when the commit comes.
        self._partitions: set[str] = set()
        self._read: Condition | None = None

    @property
    def schema(self) -> t.StructType:
        return self._reader.data_schema

    def append(self, rows: op.Operator) -> None:
        config = self._keys.write
        if config.operation.startswith("insert_overwrite"):
            self.overwrite(rows, Condition() if config.operation.endswith("table") else "dynamic")
            return
        batch = self._hold(rows, config.combines)
        self._refresh()
        self._partitions.update(batch.partitions)
        changes = RowChanges()
        if config.operation == "upsert":
            changes, batch = Index(self._reader, self._keys, self._held).upsert(batch)
        self._write(config.operation.upper(), changes, batch)

    def overwrite(self, rows: op.Operator, scope: Condition | Literal["dynamic"]) -> None:
        if scope != "dynamic":
            names = self._reader.partition_columns
            if not all(reads_only(scope.columns, p, names) for p in scope.predicates):
                raise Unsupported("overwriting a part of a Hudi partition")
        batch = self._hold(rows, self._keys.write.combines)
        self._refresh()
        self._replace(batch, scope)

    def apply(self, changes: RowChanges, read: Condition) -> None:
        keyed = bool(self._keys.config.record_key_fields)
        batch = None if changes.inserts is None else self._hold(changes.inserts, keyed)
        self._read = read
        touched = self._count(changes.touched(2))
        slices = self._reader.view.slices
        self._partitions.update(slices[number].partition for number in touched)
        index = Index(self._reader, self._keys, self._held)
        changes = index.resolve(changes, sorted(touched))
        if batch is not None:
            self._partitions.update(batch.partitions)
            index.check_new(batch, changes.deletes)
        if self._partitions:
            # Row ids belong to the snapshot, so it stays, and must still be good.
            self._lock()
            self._check_conflicts(self._table.latest())
            self._write("DELETE" if self._kind == "delete" else "UPSERT", changes, batch)

    def _publish(self) -> None:
        table = self._table
        if self._instant is not None:
            self._instant.publish(self._files)
            latest = table.latest()
            self._check_conflicts(latest)
            timeline = Timeline(table.storage, table.location, latest.config)
            self._check_pending(timeline)
            drop_metadata_table(table.storage, table.location, latest.config)
            self._instant.complete(timeline, self._metadata)
        self._held.close()

    def _abort(self) -> None:
        with self._held:
            if self._instant is not None:
                self._instant.abort()

    def _hold(self, rows: op.Operator, combines: bool) -> Batch:
        assert not self._is_locked, "a transaction makes one write"
        return hold_batch(self._engine, self._held, rows, self._keys, combines)

    def _lock(self) -> None:
        self._held.enter_context(self._table.storage.lock(self._table.location))
        self._is_locked = True

    def _refresh(self) -> None:
        """Takes the lock, and goes on from the table as it is then."""
        self._lock()
        latest = self._table.latest()
        self._check_definition(latest)
        self._reader = latest

    def _replace(self, batch: Batch | None, scope: Condition | Literal["dynamic"]) -> None:
        view = self._reader.view
        if scope == "dynamic":
            paths = list(batch.partitions if batch else ())
        elif scope.predicates:
            # By the rows, since a path may not settle its partition's values.
            path = typed.column_for(PARTITION)
            rows = self._reader.scan([path, *scope.columns], scope.predicates)
            found = op.project(op.where(rows, build.all_of(scope.predicates)), [path])
            paths = [row[0] for row in self._engine.rows(op.Distinct(found.output, found))]
        else:
            paths = list(view.partitions)
        self._read = None if scope == "dynamic" else scope
        self._partitions.update(paths)
        replaced: dict[str, list[str]] = {}
        for number in self._reader.slices_in(paths):
            replaced.setdefault(view.slices[number].partition, []).append(
                view.slices[number].file_id
            )
        name = "INSERT_OVERWRITE_TABLE" if scope == Condition() else "INSERT_OVERWRITE"
        self._write(name if replaced else "INSERT", RowChanges(), batch, replaced)

    def _write(
        self,
        operation: str,
        changes: RowChanges,
        batch: Batch | None,
        replaced: dict[str, list[str]] | None = None,
    ) -> None:
        table, view, config = self._table, self._reader.view, self._keys.write
        if batch and (marked := is_deleted(batch.row)) != typed.FALSE:
            batch = batch.only(self._engine, op.where(batch.rows, build.negate(marked)))
        inserts = batch.partitions if batch else {}
        updated, deleted = self._count(changes.updates), self._count(changes.deletes)
        if not (inserts or updated or deleted or replaced):
            return
        check_partition_paths(inserts, view.partitions)
        timeline = Timeline(table.storage, table.location, self._reader.config)
        fills_small_files = replaced is None and operation != "BULK_INSERT"
        buckets = assign_buckets(
            view,
            updated.keys() | deleted.keys(),
            inserts,
            min(config.small_file_bytes, config.max_file_bytes * 9 // 10) * fills_small_files,
            self._clustering(timeline),
        )
        keys = replace(self._keys, write=replace(config, bare_keys=self._has_bare_keys()))
        has_logs = self._reader.config.table_type != COPY_ON_WRITE
        action = REPLACE_COMMIT if replaced else "deltacommit" if has_logs else COMMIT
        self._instant = InstantWriter(table.location, timeline, action)
        staging = self._held.enter_context(table.storage.staging(self._start(self._instant)))
        schema, meta = self._reader.avro_schema, self._reader.config.has_meta_fields
        format = FileFormat(staging, self._instant.time, schema, config, meta)
        make_writer = CopyOnWrite
        if has_logs:
            from lochan.tables.hudi.merge_on_read import MergeOnReadWriter

            make_writer = MergeOnReadWriter
        writer = make_writer(self._reader, keys, changes, batch, format)
        numbers = {view.slices[b.slice].group: b.slice for b in buckets if b.slice is not None}
        stats: dict[str, list[WriteStat]] = {}
        for file in writer.write(*share_out(view, buckets, inserts)):
            path, number = (
                join_path(file.partition, file.name),
                numbers.get((file.partition, file.file_id), -1),
            )
            self._files.append((file.staged, path, number < 0))
            stat = WriteStat(
                file.file_id,
                path,
                file.partition,
                prev_commit="null" if number < 0 else view.slices[number].instant_time,
                num_writes=file.rows,
                num_inserts=file.inserts,
                num_update_writes=updated[number],
                num_deletes=deleted[number],
                total_write_bytes=file.size,
                file_size_in_bytes=file.size,
            )
            stats.setdefault(file.partition, []).append(file.described(stat))
        self._partitions.update(stats)
        extra: dict[str, str | None] = {"schema": self._reader.avro_schema}
        self._metadata = CommitMetadata(stats, extra, operation, False, replaced)

    def _start(self, instant: InstantWriter) -> str:
        """Gives the directory under which files are staged."""
        instant.request()
        return instant.marker_directory

    def _count(self, rows: op.Operator | None) -> Counter[int]:
        """How many of the rows each slice has."""
        if rows is None:
            return Counter()
        counts = op.aggregate(rows, [("slice", rows.output[0])], [("rows", build.count_rows())])
        return Counter(dict(self._engine.rows(counts)))

    def _has_bare_keys(self) -> bool:
        """Releases spell a complex key of one field in two ways, so a stored key decides."""
        config, slices = self._keys.config, self._reader.view.slices
        sample = [number for number, one in enumerate(slices) if one.rows][:1]
        is_ambiguous = config.key_generator == "COMPLEX" and len(config.record_key_fields) == 1
        if is_ambiguous and config.has_meta_fields and sample:
            key = typed.new_column(RECORD_KEY, t.STRING)
            row = {field.name: typed.column_for(field) for field in self.schema.fields}
            is_bare = build.compare("<=>", key, self._keys.record_key(row, bare=True))
            rows = op.project(self._reader.read(sample, [key, *row.values()]), [("bare", is_bare)])
            return bool(self._engine.rows(op.Limit(rows.output, rows, 1))[0][0])
        return self._keys.write.bare_keys

    def _check_definition(self, latest: Reader) -> None:
        def definition(reader: Reader) -> Sequence[object]:
            config = reader.config
            fields = config.record_key_fields, config.partition_fields, config.ordering_fields
            return reader.data_schema, config.version, config.key_generator, fields

        if definition(latest) != definition(self._reader):
            raise conflict("Another writer changed the table's schema, keys or version.")

    def _check_conflicts(self, latest: Reader) -> None:
        self._check_definition(latest)
        changed = sorted(self._reader.view.changed_partitions(latest.view))
        read = self._read
        if self._partitions.intersection(changed) or (
            read is not None and latest.matching(changed, read.columns, read.predicates)
        ):
            times = {
                commit.time for commit in {*latest.view.commits} - {*self._reader.view.commits}
            }
            raise conflict(
                f"The concurrent commit {', '.join(sorted(times)) or 'of a rollback'} changed"
                " a partition that this statement read or wrote."
            )

    def _check_pending(self, timeline: Timeline) -> None:
        stats = self._metadata.partition_to_write_stats or {}
        replaced = self._metadata.partition_to_replace_file_ids or {}
        ours = {(path, stat.file_id) for path in stats for stat in stats[path]}
        ours |= {(path, file_id) for path in replaced for file_id in replaced[path]}
        if not ours.isdisjoint(self._clustering(timeline)):
            raise conflict("A file group that this statement changes is waiting to be clustered.")

    def _clustering(self, timeline: Timeline) -> set[FileGroup]:
        """The file groups that pending plans will replace, along with any change to them."""
        groups = set()
        for instant in timeline.pending():
            is_ours = self._instant is not None and instant.time == self._instant.time
            may_cluster = instant.action in (REPLACE_COMMIT, "clustering") and not is_ours
            if may_cluster and instant.state == "requested":
                plan = (read_record(timeline, instant) or {}).get("clusteringPlan") or {}
                for group in plan.get("inputGroups") or ():
                    groups |= {(one["partitionPath"], one["fileId"]) for one in group["slices"]}
        return groups


def _as_partitioned(config: WriteConfig, reader: Reader) -> WriteConfig:
    """SQL and DataFrames spell a timestamp's path in two ways, so a stored path decides."""
    fields = (reader.data_schema.find(name) for name in reader.config.partition_fields)
    for index, field in enumerate(fields):
        for path in reader.view.partitions if field and field.type == t.TIMESTAMP else ():
            text = "".join(path.split("/")[index : index + 1]).rpartition("=")[2]
            if text.lstrip("-")[:1].isdigit():
                return replace(config, from_sql="%3A" in text and "." not in text)
    return config
