"""Applies updates and deletes by adding a log file to each file slice that they touch.

Inserts go to base files, as on copy-on-write. So does the whole of a slice whose changes some Hudi
reader would take, from a log, to mean something else.
"""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

import msgspec
import pyarrow as pa
from msgspec import Struct
from msgspec.structs import replace

from lochan.core import types as t
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.typed import Expression, literal
from lochan.tables.arrays import longs
from lochan.tables.changes import same_row
from lochan.tables.hudi import log_format as lf
from lochan.tables.hudi.base_file import BaseFile
from lochan.tables.hudi.batch import as_struct
from lochan.tables.hudi.buckets import Bucket
from lochan.tables.hudi.commit_metadata import WriteStat
from lochan.tables.hudi.copy_on_write import CopyOnWrite
from lochan.tables.hudi.file_system_view import LOG_FILE, FileSlice, join_path
from lochan.tables.hudi.log_records import delete_content
from lochan.tables.hudi.merge_rules import MergeRules, key_field, merge_rules
from lochan.tables.hudi.pending_plans import compacting
from lochan.tables.hudi.reader import PARTITION
from lochan.tables.hudi.schema import META_COLUMNS
from lochan.tables.hudi.timeline import Timeline


class WrittenLog(Struct, frozen=True):
    partition: str
    file_id: str
    name: str
    staged: str
    rows: int
    size: int
    version: int
    slice: FileSlice
    slice_time: str  # the instant of its base file, or of the compaction that will write one
    inserts: int = 0

    def described(self, stat: WriteStat) -> WriteStat:
        return replace(
            stat,
            prev_commit=self.slice_time,
            log_version=self.version,
            log_offset=0,
            base_file=self.slice.base_file if self.slice_time == self.slice.instant_time else "",
            log_files=[*(x.name for x in self.slice.logs if x.since >= self.slice_time), self.name],
        )


class MergeOnReadWriter(CopyOnWrite, frozen=True):
    def write(self, large: list[Bucket], small: list[Bucket]) -> list[BaseFile | WrittenLog]:  # type: ignore[override]
        reader, slices = self.reader, self.reader.view.slices
        if key_field(reader.config, reader.data_schema) is None:
            return list(super().write(large, small))
        rules = merge_rules(reader.config, reader.data_schema)
        buckets = [*large, *small]
        logged = {b.slice for b in buckets if b.slice is not None and not b.inserts}
        revived = self._revived(rules)
        logged -= revived
        files: list[BaseFile | WrittenLog] = []
        if logged:
            with reader.table.engine.materialize(self._changed(sorted(logged), rules)) as changed:
                logged -= self._ambiguous(changed, sorted(logged), rules)
                files += self._write_logs(changed, sorted(logged)) if logged else ()
        large, small = ([b for b in some if b.slice not in logged] for some in (large, small))
        rest = sorted(revived - {bucket.slice for bucket in buckets})
        large += [Bucket(slices[number].partition, number, None) for number in rest]
        return [*files, *(super().write(large, small) if large or small else ())]

    def _revived(self, rules: MergeRules) -> set[int]:
        """The slices whose base files still hold, deleted, a key that is now inserted again.

        Spark's index reads base files alone, so it would find that key in two places.
        """
        reader, batch = self.reader, self.inserts
        if batch is None or not self.keys.config.record_key_fields:
            return set()
        numbers = reader.slices_in(batch.partitions)
        suspects = {number for number, one in reader.merged_logs(numbers) if one.has_deletes}
        if (deletes := self.changes.deletes) is not None:
            suspects.update(self._slices_of(deletes).intersection(numbers))
        if not suspects:
            return set()
        number, path, key = map(typed.column_for, (reader.row_id[0], PARTITION, rules.key))
        stored = reader.read_base(sorted(suspects), [number, path, key])
        new_key = self.keys.record_key(batch.row, self.keys.write.bare_keys)
        same = [build.compare("=", rules.key_of({key.name: key}), new_key)]
        same.append(build.compare("=", path, batch.path))
        return self._slices_of(op.join(stored, batch.rows, "semi", build.all_of(same)))

    def _changed(self, numbers: list[int], rules: MergeRules) -> op.Operator:
        """Each changed row's id and key, whether it is deleted, whether Hudi would be sure to let
        the change win, and then the values of an updated row.
        """
        changes, fields = self.changes, self.keys.schema.fields
        parts = []
        if changes.updates is not None:
            kept = [field for field in fields if field.name not in changes.updated]
            joined, old = self._joined(
                numbers, changes.updates, [*rules.ordering_roots, *kept], rules
            )
            new = old | dict(zip(changes.updated, changes.updates.output[2:], strict=True))
            flags = [typed.FALSE, _wins(rules.ordering_of(new), rules.ordering_of(old))]
            values = [rules.key_of(old), *flags, *(new[field.name] for field in fields)]
            parts.append(op.project(joined, [*joined.output[:2], *(("new", v) for v in values)]))
        if changes.deletes is not None:
            joined, old = self._joined(numbers, changes.deletes, [], rules)
            nulls = (literal(None, field.type) for field in fields)
            values = [rules.key_of(old), typed.TRUE, typed.TRUE, *nulls]
            parts.append(op.project(joined, [*joined.output[:2], *(("new", v) for v in values)]))
        return op.union_all(parts)

    def _joined(
        self, numbers: list[int], rows: op.Operator, fields: list[t.StructField], rules: MergeRules
    ) -> tuple[op.Operator, dict[str, Expression]]:
        """These rows with the key and these fields of the stored rows that they name."""
        wanted = dict.fromkeys((*self.reader.row_id, rules.key, *fields))
        columns = list(map(typed.column_for, wanted))
        stored = self.reader.read(numbers, columns)
        joined = op.join(stored, rows, "inner", same_row(columns[:2], rows))
        return joined, {column.name: column for column in columns}

    def _ambiguous(self, changed: op.Operator, numbers: list[int], rules: MergeRules) -> set[int]:
        """The slices in which a change might lose, or a key in the logs names several rows."""
        wins = changed.output[4]
        logged: list[op.Operator] = [op.project(changed, [changed.output[0], changed.output[2]])]
        # Ours have no positions, after which Hudi goes by key in the earlier logs too.
        earlier = [
            pa.table([pa.repeat(longs([one])[0], len(merged.gone)), merged.gone[0]], ["", ""])
            for one, merged in self.reader.merged_logs(numbers)
            if merged.is_positioned and len(merged.gone)
        ]
        if earlier:
            columns = typed.new_column("slice", t.LONG), typed.new_column("key", t.STRING)
            logged.append(op.ArrowScan(columns, pa.concat_tables(earlier)))
        in_logs = op.union_all(logged)
        number, key = in_logs.output
        ours, stored_key = map(typed.column_for, (self.reader.row_id[0], rules.key))
        text = rules.key_of({stored_key.name: stored_key})
        same = build.all_of([build.compare("=", ours, number), build.compare("=", text, key)])
        stored = op.join(self.reader.read_base(numbers, [ours, stored_key]), in_logs, "semi", same)
        keys = [("slice", ours), ("key", stored_key)]
        copies = op.aggregate(stored, keys, [("copies", build.count_rows())])
        repeated = op.where(copies, build.compare(">", copies.output[2], literal(1, t.LONG)))
        losing = op.where(changed, build.negate(build.is_true(wins)))
        return self._slices_of(
            op.union_all([op.project(p, p.output[:1]) for p in (repeated, losing)])
        )

    def _slices_of(self, rows: op.Operator) -> set[int]:
        found = op.aggregate(rows, [("slice", rows.output[0])], [])
        return {row[0] for row in self.reader.table.engine.rows(found)}

    def _write_logs(self, changed: op.Operator, numbers: list[int]) -> Iterator[WrittenLog]:
        reader, table = self.reader, self.reader.table
        number, position, key, is_delete, _, *data = changed.output
        listed = ", ".join(map(str, numbers))
        rows = op.where(changed, build.native(t.BOOLEAN, f"$0 IN ({listed})", number))
        task = build.native(t.LONG, "$0 + 1", number)
        meta = self._meta([literal(self.format.time, t.STRING), self._seqno(task, position), key])
        updates = op.project(
            op.where(rows, build.negate(is_delete)), [number, position, *meta, *data]
        )
        deletes = op.project(op.where(rows, is_delete), [number, position, key])
        compactions = compacting(Timeline(table.storage, table.location, reader.config))

        @cache
        def listed_logs(partition: str) -> dict[tuple[str, str], int]:
            """The last version for each file id and instant, committed or not."""
            names = table.storage.names(join_path(table.location, partition))
            found = filter(None, map(LOG_FILE.fullmatch, names))
            return dict(sorted(((parts[1], parts[2]), int(parts[3])) for parts in found))

        with ExitStack() as stack:
            updated = self._runs(stack, numbers, lambda: updates)
            deleted = self._runs(stack, numbers, lambda: deletes)
            for one in numbers:
                owner = reader.view.slices[one]
                data_block, count = self._data_block(
                    owner, updated(one, None) if self.changes.updates else ()
                )
                keys = (
                    [batch.column(0) for batch in deleted(one, None)]
                    if self.changes.deletes
                    else []
                )
                content = data_block + self._delete_block(owner, keys)
                staged = Path(self.format.directory, str(uuid.uuid4()))
                staged.write_bytes(content)
                slice_time = max(owner.instant_time, compactions.get(owner.group, ""))
                time = slice_time if reader.config.version < 8 else self.format.time
                version = listed_logs(owner.partition).get((owner.file_id, time), 0) + 1
                # Two writers may pick one version, and the loser must not touch the other's file.
                name = f".{owner.file_id}_{time}.log.{version}_0-0-{int(self.format.time[-9:])}"
                yield WrittenLog(
                    *owner.group, name, str(staged), count, len(content), version, owner, slice_time
                )

    def _data_block(self, owner: FileSlice, batches: Iterable[pa.RecordBatch]) -> tuple[bytes, int]:
        """With the number of its records. A Parquet block holds a whole file."""
        batches = iter(batches)
        if (first := next(batches, None)) is None:
            return b"", 0
        with closing(BaseFile(self.format, *owner.group)) as file:
            file.name = owner.file_id  # what `_hoodie_file_name` holds in a log
            for batch in chain([first], batches):
                file.write(batch)
        content = Path(file.staged).read_bytes()
        Path(file.staged).unlink()
        return lf.serialize(lf.PARQUET_BLOCK, self._header(), content), file.rows

    def _delete_block(self, owner: FileSlice, keys: list[pa.Array]) -> bytes:
        if not keys:
            return b""
        content = delete_content(pa.concat_arrays(keys), owner.partition)
        return lf.serialize(lf.DELETE_BLOCK, self._header(), content)

    def _header(self) -> dict[int, str]:
        return {lf.INSTANT: self.format.time, lf.SCHEMA: _with_meta_fields(self.format.avro_schema)}


def _wins(new: Sequence[Expression], old: Sequence[Expression]) -> Expression:
    if not new:
        return typed.TRUE
    at_least = build.native(t.BOOLEAN, "$0 >= $1", as_struct(list(new)), as_struct(list(old)))
    return build.all_of([*map(build.is_not_null, (*new, *old)), at_least])


@lru_cache(maxsize=64)
def _with_meta_fields(avro_schema: str) -> str:
    record = msgspec.json.decode(avro_schema)
    meta = ({"name": name, "type": ["null", "string"], "default": None} for name in META_COLUMNS)
    data = (field for field in record["fields"] if field["name"] not in META_COLUMNS)
    return msgspec.json.encode(record | {"fields": [*meta, *data]}).decode()
