"""Writes one base file: any rows that it takes over from the last, then new row groups."""

import uuid
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import pyarrow as pa

from lochan.tables.hudi.carried import Carried
from lochan.tables.hudi.commit_metadata import WriteStat
from lochan.tables.hudi.file_system_view import join_path
from lochan.tables.hudi.key_footer import KeyFooter
from lochan.tables.hudi.row_groups import FileFormat as FileFormat
from lochan.tables.hudi.row_groups import GroupEncoder, RowGroup, check_lists, layout_of
from lochan.tables.hudi.schema import FILE_NAME, META_COLUMNS
from lochan.tables.splice.chunks import Chunk, FileWriter
from lochan.tables.splice.patches import constant


class BaseFile:
    """It takes rows as `GroupEncoder` does."""

    def __init__(self, format: FileFormat, partition: str, file_id: str | None) -> None:
        self.partition = partition
        self.file_id = file_id or f"{uuid.uuid4()}-0"
        self.name = f"{self.file_id}_0-0-0_{format.time}.parquet"
        # File ids may repeat in other partitions.
        self.staged = f"{format.directory}/{uuid.uuid4()}"
        self.rows = self.inserts = self.size = 0
        self._format = format
        self._limit = format.config.max_file_bytes
        self._encoder = GroupEncoder(format)
        self._footer = layout_of(format.avro_schema).footer
        self._entries: dict[bytes, bytes | None] = {}
        self._keys = KeyFooter(format.config.index.has_bloom_filters)
        self._sink = open(self.staged, "xb")  # noqa: SIM115
        self._writer = FileWriter(self._sink)

    def carry(self, carried: Carried) -> None:
        source, edit, config = carried.source, carried.edit, self._format.config
        for values in edit.values.values():
            check_lists(values.chunks, config)
        names = {FILE_NAME: self.name}
        source.splice_into(self._writer, edit, config.compression, carried.groups, names)
        self._encoder = GroupEncoder(self._format, carried.layout)
        self._footer, self._entries = source.footer, source.entries
        if self._format.has_meta_fields:
            # A key that is deleted must not live on as a bound.
            self._keys.add_stored({} if len(edit.deleted) else source.entries, carried.record_keys)
        self.rows, self.size = self._writer.rows, self._writer.size

    def room(self, batch: pa.RecordBatch) -> int:
        """About how many of these rows still fit. A file that is nearly full takes none."""
        if not self.rows:
            return max(1, int(self._limit * batch.num_rows // max(batch.nbytes, 1)))
        left = self._limit - self.size
        return left * self.rows // self.size if left > self._limit // 20 else 0

    def write(self, batch: pa.RecordBatch, encoded: RowGroup | None = None) -> None:
        if not batch.num_rows:
            return
        format, group = self._format, encoded or self._encoder.encode(batch)
        path = self.partition if format.has_meta_fields else None
        constants = [
            chunk
            for text in (path, self.name)
            for chunk in _constant(format.avro_schema, group.rows, text, format.config.compression)
        ]
        self._writer.add_group(group.rows, [*group.chunks[:3], *constants, *group.chunks[3:]])
        self._keys.merge(group.keys)
        self.rows, self.size = self._writer.rows, self._writer.size

    def insert(self, batch: pa.RecordBatch, encoded: RowGroup | None = None) -> None:
        self.write(batch, encoded)
        self.inserts += batch.num_rows

    def close(self) -> None:
        if not self._sink.closed:
            with self._sink:
                keys = self._keys.entries() if self._format.has_meta_fields else {}
                self.size = self._writer.finish(self._footer, self._entries | keys)
            # A write keeps every file's description until it commits, but needs no more of these.
            del self._writer, self._keys, self._footer, self._entries

    def described(self, stat: WriteStat) -> WriteStat:
        """`stat` has what a transaction knows of any file that it writes."""
        return stat


def write_stat(file: BaseFile, **more: Any) -> WriteStat:
    """`more` is what only the file's writer knows."""
    sizes: dict[str, Any] = dict.fromkeys(("total_write_bytes", "file_size_in_bytes"), file.size)
    path = join_path(file.partition, file.name)
    return WriteStat(file.file_id, path, file.partition, num_writes=file.rows, **sizes, **more)


def fill(
    file: BaseFile | None,
    batch: pa.RecordBatch,
    start: Callable[[], BaseFile],
    encoded: RowGroup | None = None,
) -> BaseFile | None:
    """Inserts rows, going on to new files as they fill up. Gives the last one."""
    while batch.num_rows:
        if file is None or not file.room(batch):
            file = start()
        part = batch.slice(0, file.room(batch))
        file.insert(part, encoded if encoded and encoded.rows == part.num_rows else None)
        batch = batch.slice(part.num_rows)
    return file


@lru_cache(maxsize=16)
def _constant(avro_schema: str, rows: int, text: str | None, codec: str) -> Sequence[Chunk]:
    """For any meta column, since they have one type."""
    return constant(
        layout_of(avro_schema).columns[META_COLUMNS.index(FILE_NAME)], rows, text, codec
    )
