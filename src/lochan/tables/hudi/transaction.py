"""A write to a Hudi table.

Lochan's writers take turns, from the first file to the commit. An insert or upsert looks at the
table only once it has its turn, so it never conflicts with another. Spark waits for no turn, so
each commit also checks what has changed since, under Hudi's own lock.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from types import TracebackType
from typing import TYPE_CHECKING, Literal

from lochan.core import types as t
from lochan.core.errors import ConflictError, ExecutionError, Unsupported
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.expressions import Name
from lochan.tables.changes import RowChanges
from lochan.tables.hudi import bucket_index, buckets, conflicts, locks, refusals, replacement
from lochan.tables.hudi.base_file import BaseFile, FileFormat, write_stat
from lochan.tables.hudi.batch import Batch, hold_batch, is_deleted, with_ordinals
from lochan.tables.hudi.commit_metadata import CommitMetadata, by_partition
from lochan.tables.hudi.copy_on_write import CopyOnWrite
from lochan.tables.hudi.errors import invalid_option
from lochan.tables.hudi.file_system_view import join_path
from lochan.tables.hudi.index import Index
from lochan.tables.hudi.index_config import INDEX_TYPE, NUM_BUCKETS
from lochan.tables.hudi.instant_writer import InstantWriter
from lochan.tables.hudi.key_generator import KeyGenerator
from lochan.tables.hudi.lock_config import lock_config
from lochan.tables.hudi.metadata_table import drop_metadata_table, metadata_partitions
from lochan.tables.hudi.partition_paths import check_partition_paths
from lochan.tables.hudi.pending_plans import clustering, compacting
from lochan.tables.hudi.reader import PARTITION, Reader
from lochan.tables.hudi.services import inline
from lochan.tables.hudi.stored_spelling import check_time_zone, with_stored_keys, with_stored_paths
from lochan.tables.hudi.streaming import stream_rows
from lochan.tables.hudi.table_config import COPY_ON_WRITE
from lochan.tables.hudi.timeline import COMMIT, DELTA_COMMIT, REPLACE_COMMIT, Timeline
from lochan.tables.hudi.write_config import DELETES, write_config
from lochan.tables.pruning import reads_only
from lochan.tables.table import Condition, Operation, Transaction

if TYPE_CHECKING:
    from lochan.tables.hudi.table import HudiTable

Scope = Condition | Literal["dynamic"]
Replaced = dict[str, list[str]]  # file ids, by partition


class HudiTransaction(Transaction):
    def __init__(self, table: "HudiTable", reader: Reader, operation: Operation) -> None:
        config = write_config(reader.config, reader.avro_schema, table.hudi_options, operation)
        metadata_partitions(reader.config, table.hudi_options)
        refusals.check_index(table.storage, table.location)
        options = reader.config.values | table.hudi_options
        lock_config(options, table.storage.has_versions)  # refuses before any work is done
        settings = table.context.settings
        self._turn = partial(locks.turn, table.storage, table.location, options, settings)
        self._table = table
        self._engine = table.engine
        self._kind = operation.kind
        self._given = operation.schema
        self._evolved = None if config.operation in DELETES else operation.schema
        self._start_from(reader)
        self._keys = KeyGenerator(
            self._reader.data_schema,
            reader.config,
            with_stored_paths(config, reader),
            table.context,
        )
        if operation.kind in ("insert", "save", "merge"):
            check_time_zone(self._keys, self._reader)
        self._held = ExitStack()
        self._is_locked = False
        self._instant: InstantWriter | None = None
        self._files: list[tuple[str, str, bool]] = []
        self._metadata = CommitMetadata()
        self._renamed: Mapping[Name, str] | None = None
        # What must be as it was, when the commit comes.
        self._partitions: set[str] = set()
        self._read: Condition | None = None
        self._scanned = reader.scanned
        is_insert = config.operation in ("insert", "bulk_insert") and config.duplicates == "none"
        self._is_blind = is_insert and not config.index.num_buckets

    @property
    def schema(self) -> t.StructType:
        """A delete takes rows of any shape, and leaves the table's schema as it is."""
        return self._given if self._given and not self._evolved else self._reader.data_schema

    def append(self, rows: op.Operator) -> None:
        config = self._keys.write
        if config.operation.startswith("insert_overwrite"):
            self.overwrite(rows, Condition() if config.operation.endswith("table") else "dynamic")
            return
        if config.operation in DELETES:
            rows = op.project(rows, rows.output[: len(self._keys.schema.fields)])
        if config.operation == "delete_partition":
            self._delete_partitions(rows)
            return
        if config.index.is_global and config.operation in ("upsert", "delete"):
            self._read = Condition()
        if config.operation != "delete" and self._stream(rows, overwrites=False):
            return
        batch: Batch | None
        batch = self._hold(rows, config.combines)
        self._refresh()
        self._partitions.update(batch.partitions)
        changes, index = RowChanges(), Index(self._reader, self._keys, self._held)
        if config.operation == "upsert":
            changes, batch = index.upsert(batch)
        elif config.operation == "delete":
            changes, batch = index.delete(batch), None
        elif config.duplicates == "drop":
            batch = index.without_stored(batch)
        elif config.duplicates == "fail":
            index.check_new(batch, None, "The options say to fail on a duplicate.")
        self._write(config.operation.upper(), changes, batch)

    def overwrite(self, rows: op.Operator, scope: Scope) -> None:
        if scope != "dynamic":
            names = self._reader.partition_columns
            if not all(reads_only(scope.columns, p, names) for p in scope.predicates):
                raise Unsupported("overwriting a part of a Hudi partition")
        if self._kind == "truncate":
            self._replace(None, scope)
        elif scope != Condition() or not self._stream(rows, overwrites=True):
            self._replace(self._hold(rows, self._keys.write.combines), scope)

    def apply(self, changes: RowChanges, read: Condition) -> None:
        self._read = read
        touched = self._count(changes.touched(2))
        slices = self._reader.view.slices
        self._partitions.update(slices[number].partition for number in touched)
        index = Index(self._reader, self._keys, self._held)
        changes = index.resolve(changes, sorted(touched))
        batch = None
        if changes.inserts is not None:
            batch = self._hold(changes.inserts, bool(self._keys.config.record_key_fields))
            self._partitions.update(batch.partitions)
            self._read = Condition() if self._keys.write.index.is_global else read
            index.check_new(batch, changes.deletes, "Join the MERGE on the key alone.")
        if self._partitions:
            # Row ids belong to the snapshot, so it stays, and must still be good.
            self._lock()
            with self._queueing():
                self._check_conflicts(self._table.latest())
            self._write("DELETE" if self._kind == "delete" else "UPSERT", changes, batch)

    def alter_schema(self, renamed: Mapping[Name, str] | None) -> None:
        """A commit of no files, which only carries the operation's schema."""
        self._renamed = renamed
        self._refresh()
        self._begin(replaces=False)
        self._describe("ALTER_SCHEMA", [], None)

    def _publish(self) -> None:
        if self._instant is not None:
            self._commit(self._instant)
            inline.after_commit(self._table)
        self._release()

    def _commit(self, instant: InstantWriter) -> None:
        table = self._table
        instant.publish(self._files)
        with instant.completing():
            latest = table.latest()
            self._check_conflicts(latest)
            timeline = Timeline(table.storage, table.location, latest.config)
            conflicts.check_plans(instant.timeline, timeline, self._metadata)
            drop_metadata_table(table.storage, table.location, latest.config, table.hudi_options)
            metadata = latest.with_history(timeline, instant.time, self._metadata, self._renamed)
            instant.complete(timeline, metadata)

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        try:
            if self._instant is not None and isinstance(error, OSError | ExecutionError):
                self._instant.explain_failure()
            elif not self._is_locked and _is_missing_file(error):
                with self._queueing():  # the cleaner spares only what a pending instant needs
                    conflicts.check_commits(self._stored, self._table.latest(), (), self._scanned)
        finally:
            super().__exit__(kind, error, traceback)

    def _abort(self) -> None:
        try:
            if self._instant is not None:
                self._instant.abort()
        finally:
            self._release()

    def _release(self) -> None:
        with suppress(OSError):  # the outcome is settled, and this must not hide it
            self._held.close()

    def _start_from(self, stored: Reader) -> None:
        """`_reader` shows the stored rows in the schema that they are about to have."""
        self._stored = stored
        self._reader = stored.with_schema(self._evolved) if self._evolved else stored

    def _hold(self, rows: op.Operator, combines: bool) -> Batch:
        return hold_batch(self._engine, self._held, rows, self._keys, combines)

    def _lock(self) -> None:
        table = self._table
        self._held.enter_context(self._turn())
        self._is_locked = True
        replacement.finish(table.storage, table.location)
        inline.before_write(table)

    def _refresh(self) -> None:
        """Takes the lock, and goes on from the table as it is then."""
        if not self._is_locked:
            self._lock()
            self._catch_up()

    def _catch_up(self) -> None:
        latest = self._table.latest()
        with self._queueing():
            conflicts.check_commits(self._stored, latest, (), self._scanned)
        self._start_from(latest)

    @contextmanager
    def _queueing(self) -> Iterator[None]:
        """After a conflict, the statement runs again with its turn from the start."""
        try:
            yield
        except ConflictError as error:
            error.queue = self._turn
            raise

    def _stream(self, rows: op.Operator, overwrites: bool) -> bool:
        """Writes rows that go only to new file groups, if it can without holding them."""
        config = self._keys.write

        def is_fit() -> bool:
            view = self._reader.view
            is_bulk = config.operation == "bulk_insert" and config.duplicates == "none"
            is_hashed = config.index.num_buckets or buckets.looks_hashed(view)
            return (overwrites or is_bulk or not view.slices) and not is_hashed

        if is_fit():
            self._refresh()
        if not is_fit():
            return False
        view = self._reader.view
        replaced = self._groups_in(view.partitions if overwrites else ())
        keys = with_stored_keys(self._keys, self._reader)
        writer = CopyOnWrite(self._reader, keys, RowChanges(), None, self._begin(bool(replaced)))
        files = stream_rows(writer, with_ordinals(rows, keys))
        if not files:
            assert self._instant is not None
            self._instant.abort()
            self._instant = None
            return False
        check_partition_paths({file.partition for file in files}, view.partitions)
        if overwrites:
            self._read = Condition()
        name = "INSERT_OVERWRITE_TABLE" if replaced else "INSERT"
        self._describe(name if overwrites else config.operation.upper(), files, replaced or None)
        return True

    def _delete_partitions(self, rows: op.Operator) -> None:
        named = self._keys.write.partitions_to_delete
        paths = list(self._hold(rows, False).partitions) if named is None else []
        self._refresh()
        if named is not None:
            pattern = "|".join(".*".join(map(re.escape, name.split("*"))) for name in named)
            paths = [p for p in self._reader.view.partitions if p and re.fullmatch(pattern, p)]
        self._write("DELETE_PARTITION", RowChanges(), None, self._groups_in(paths))

    def _replace(self, batch: Batch | None, scope: Scope) -> None:
        self._refresh()
        if scope == "dynamic":
            paths = list(batch.partitions if batch else ())
        elif scope.predicates:
            # By the rows, since a path may not settle its partition's values.
            path = typed.column_for(PARTITION)
            rows = self._reader.scan([path, *scope.columns], scope.predicates)
            found = op.project(op.where(rows, build.all_of(scope.predicates)), [path])
            paths = [row[0] for row in self._engine.rows(op.Distinct(found.output, found))]
        else:
            paths = list(self._reader.view.partitions)
        self._read = None if scope == "dynamic" else scope
        replaced = self._groups_in(paths)
        name = "INSERT_OVERWRITE" if batch else "DELETE_PARTITION"
        name = "INSERT_OVERWRITE_TABLE" if scope == Condition() else name
        self._write(name if replaced else "INSERT", RowChanges(), batch, replaced)

    def _groups_in(self, paths: Iterable[str]) -> Replaced:
        view = self._reader.view
        stored = (path for path in paths if view.partitions.get(path))
        return {path: [view.slices[n].file_id for n in view.partitions[path]] for path in stored}

    def _write(
        self,
        operation: str,
        changes: RowChanges,
        batch: Batch | None,
        replaced: Replaced | None = None,
    ) -> None:
        view, config = self._reader.view, self._keys.write
        if batch and (marked := is_deleted(batch.row)) != typed.FALSE:
            batch = batch.only(self._engine, op.where(batch.rows, build.negate(marked)))
        inserts = batch.partitions if batch else {}
        updated, deleted = self._count(changes.updates), self._count(changes.deletes)
        touched = updated.keys() | deleted.keys()
        if not (inserts or touched or replaced):
            return
        check_partition_paths(inserts, view.partitions)
        keys = with_stored_keys(self._keys, self._reader) if inserts else self._keys
        if batch and inserts and config.index.num_buckets:
            bucket_index.check_buckets(self._reader, keys)
            batch, spans = bucket_index.by_bucket(self._reader, keys, batch, self._held)
            assigned = buckets.hashed_buckets(view, touched, spans, replaced is None)
        elif inserts and buckets.looks_hashed(view):
            raise invalid_option(
                f"The table has a bucket index: set {INDEX_TYPE}=BUCKET and {NUM_BUCKETS}."
            )
        else:
            # Another engine's running write may be filling the same small file.
            fills = replaced is None and operation != "BULK_INSERT"
            fills = fills and not (self._is_blind and locks.current().live_writes())
            small_bytes = min(config.small_file_bytes, config.max_file_bytes * 9 // 10) * fills
            timeline = self._timeline()
            reserved = {*clustering(timeline), *compacting(timeline)}
            assigned = buckets.assign_buckets(view, touched, inserts, small_bytes, reserved)
        make_writer = CopyOnWrite
        if self._reader.config.table_type != COPY_ON_WRITE:
            from lochan.tables.hudi.merge_on_read import MergeOnReadWriter

            make_writer = MergeOnReadWriter
        writer = make_writer(self._reader, keys, changes, batch, self._begin(bool(replaced)))
        files = writer.write(*buckets.share_out(view, assigned, inserts))
        self._describe(operation, files, replaced or None, updated, deleted)

    def _timeline(self) -> Timeline:
        return Timeline(self._table.storage, self._table.location, self._reader.config)

    def _begin(self, replaces: bool) -> FileFormat:
        table, reader = self._table, self._reader
        action = COMMIT if reader.config.table_type == COPY_ON_WRITE else DELTA_COMMIT
        with locks.commit_lock():  # so that no commit gets a later time before ours shows
            self._instant = instant = InstantWriter(
                table.location, self._timeline(), REPLACE_COMMIT if replaces else action
            )
            directory = self._start(instant)
        staging = self._held.enter_context(table.storage.staging(directory))
        meta = reader.config.has_meta_fields
        return FileFormat(staging, instant.time, reader.avro_schema, self._keys.write, meta)

    def _start(self, instant: InstantWriter) -> str:
        """Gives the directory under which files are staged."""
        instant.request()
        return instant.marker_directory

    def _describe(
        self,
        operation: str,
        files: Iterable[BaseFile],
        replaced: Replaced | None,
        updated: Counter[int] | None = None,
        deleted: Counter[int] | None = None,
    ) -> None:
        view = self._reader.view
        written = []
        numbers = {one.group: number for number, one in enumerate(view.slices)}
        for file in files:
            path = join_path(file.partition, file.name)
            number = numbers.get((file.partition, file.file_id), -1)
            self._files.append((file.staged, path, number < 0))
            stat = write_stat(
                file,
                prev_commit="null" if number < 0 else view.slices[number].instant_time,
                num_inserts=file.inserts,
                num_update_writes=updated[number] if updated else 0,
                num_deletes=deleted[number] if deleted else 0,
            )
            written.append(file.described(stat))
        stats = by_partition(written)
        self._partitions.update(stats, replaced or ())
        extra: dict[str, str | None] = {"schema": self._reader.avro_schema}
        self._metadata = CommitMetadata(stats, extra, operation, False, replaced)

    def _count(self, rows: op.Operator | None) -> Counter[int]:
        """How many of the rows each slice has."""
        if rows is None:
            return Counter()
        counts = op.aggregate(rows, [("slice", rows.output[0])], [("rows", build.count_rows())])
        return Counter(dict(self._engine.rows(counts)))

    def _check_conflicts(self, latest: Reader) -> None:
        reads = [*self._scanned, *filter(None, [self._read])]
        is_append = not reads and self._metadata.partition_to_replace_file_ids is None
        if self._is_blind and is_append:
            conflicts.check_file_groups(self._stored, latest, self._metadata)
        else:
            conflicts.check_commits(self._stored, latest, self._partitions, reads)


def _is_missing_file(error: BaseException | None) -> bool:
    is_named = isinstance(error, ExecutionError) and error.error_class.endswith("FILE_NOT_EXIST")
    return is_named or isinstance(error, FileNotFoundError)
