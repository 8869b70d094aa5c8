"""Writes one base file.

Arrow encodes it, not the engine. Hudi's merges read Parquet as Avro: they fail on, or silently
change, a decimal that is not in the fewest fixed bytes, and a required field that is optional.
"""

import uuid
from collections.abc import Callable
from functools import lru_cache, partial

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from msgspec import Struct

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow
from lochan.core.errors import ExecutionError
from lochan.tables.arrays import strings
from lochan.tables.hudi.commit_metadata import WriteStat
from lochan.tables.hudi.key_footer import KeyFooter
from lochan.tables.hudi.row_groups import Unchanged
from lochan.tables.hudi.schema import (
    COMMIT_SEQNO,
    META_COLUMNS,
    RECORD_KEY,
    from_avro,
)
from lochan.tables.hudi.write_config import OLD_LISTS, WriteConfig

_SAMPLE_ROWS = 8192
_CONSTANT = pa.dictionary(pa.int32(), pa.large_string())


class FileFormat(Struct, frozen=True):
    """What the files of one write share. `directory` is local."""

    directory: str
    time: str
    avro_schema: str
    config: WriteConfig
    has_meta_fields: bool


class BaseFile:
    """Rows come with their commit time, sequence number and record key, then the data columns."""

    def __init__(self, format: FileFormat, partition: str, file_id: str | None) -> None:
        self.partition = partition
        self.file_id = file_id or f"{uuid.uuid4()}-0"
        self.name = f"{self.file_id}_0-0-0_{format.time}.parquet"
        # File ids may repeat in other partitions.
        self.staged = f"{format.directory}/{uuid.uuid4()}"
        self.rows = self.inserts = self.size = 0
        self._format = format
        self._limit = format.config.max_file_bytes
        self._schema = file_schema(format.avro_schema)
        self._sink = pa.OSFile(self.staged, "wb")
        self._writer: pq.ParquetWriter | None = None
        self._keys = KeyFooter(format.config.index.has_bloom_filters)
        self._copied: Unchanged | None = None

    def copy(self, groups: Unchanged) -> None:
        self._copied = groups
        self.rows += groups.rows
        self.size += groups.size
        self._keys.add_copied(groups)

    def room(self, batch: pa.RecordBatch) -> int:
        """About how many of these rows still fit. A file that is nearly full takes none."""
        if not self.rows:
            return max(1, int(self._limit * batch.num_rows // max(batch.nbytes, 1)))
        left = self._limit - self.size
        return left * self.rows // self.size if left > self._limit // 20 else 0

    def write(self, batch: pa.RecordBatch) -> None:
        count = batch.num_rows
        path = (
            _repeated(self.partition, count)
            if self._format.has_meta_fields
            else pa.nulls(count, _CONSTANT)
        )
        arrays = [*batch.columns[:3], path, _repeated(self.name, count), *batch.columns[3:]]
        self._check_lists(batch)
        stored = [_as_stored(a, f.type) for a, f in zip(arrays, self._schema, strict=True)]
        rows = pa.RecordBatch.from_arrays(stored, schema=self._schema)
        self._open(rows).write_batch(rows)
        self._keys.add(rows[RECORD_KEY])
        self.rows += count
        self.size = self._sink.tell() + (self._copied.size if self._copied else 0)

    def insert(self, batch: pa.RecordBatch) -> None:
        self.write(batch)
        self.inserts += batch.num_rows

    def close(self) -> None:
        if not self._sink.closed:
            with self._sink:
                with self._open(None) as writer:
                    if self._format.has_meta_fields:
                        writer.add_key_value_metadata(self._keys.entries())
                self.size = self._sink.tell()
            if self._copied:
                self.size = self._copied.append_to(self.staged, partial(_repeated, self.name))

    def described(self, stat: WriteStat) -> WriteStat:
        """`stat` has what a transaction knows of any file that it writes."""
        return stat

    def _open(self, first: pa.RecordBatch | None) -> pq.ParquetWriter:
        if self._writer is None:
            plain = {COMMIT_SEQNO, RECORD_KEY, *(_seldom_repeating(first) if first else ())}
            self._writer = pq.ParquetWriter(
                self._sink,
                self._schema,
                compression=self._format.config.compression,
                store_schema=False,
                use_dictionary=[name for name in self._schema.names if name not in plain],
            )
        return self._writer

    def _check_lists(self, batch: pa.RecordBatch) -> None:
        """Spark refuses such rows too, and could no longer rewrite a file that held one."""
        if self._format.config.allows_null_elements or not any(map(_has_null_element, batch)):
            return
        if self._format.has_meta_fields:  # a row that is only copied makes nothing worse
            batch = batch.filter(pc.is_in(batch.column(0), strings([self._format.time])))
        if any(map(_has_null_element, batch)):
            raise ExecutionError(
                "HUDI_NULL_ARRAY_ELEMENT",
                "An array holds a NULL, which Hudi's default form of lists cannot store."
                f" Set {OLD_LISTS}=false, for every writer of the table.",
            )


def fill(
    file: BaseFile | None, batch: pa.RecordBatch, start: Callable[[], BaseFile]
) -> BaseFile | None:
    """Inserts rows, going on to new files as they fill up. Gives the last one."""
    while batch.num_rows:
        if file is None or not file.room(batch):
            file = start()
        part = batch.slice(0, file.room(batch))
        file.insert(part)
        batch = batch.slice(part.num_rows)
    return file


def _seldom_repeating(batch: pa.RecordBatch) -> list[str]:
    """The columns that a dictionary would make larger, and slower to write and to read."""
    step = batch.num_rows // _SAMPLE_ROWS
    if not step:
        return []
    flat = [f.name for f in batch.schema if f.name not in META_COLUMNS and not f.type.num_fields]
    sample = batch.select(flat).take(pa.arange(0, batch.num_rows, step))
    return [name for name in flat if len(sample[name].unique()) > sample.num_rows * 0.8]


@lru_cache(maxsize=64)
def file_schema(avro_schema: str) -> pa.Schema:
    meta = zip(META_COLUMNS, [pa.string()] * 3 + [_CONSTANT] * 2, strict=True)
    return pa.schema([*(pa.field(*pair) for pair in meta), *_stored_type(from_avro(avro_schema))])


def _stored_type(data_type: t.DataType) -> pa.DataType:
    match data_type:
        case t.ArrayType(element, contains_null):
            return pa.list_(pa.field("element", _stored_type(element), contains_null))
        case t.MapType(key, value, contains_null):
            return pa.map_(to_arrow(key), pa.field("value", _stored_type(value), contains_null))
        case t.StructType(fields):
            return pa.struct([pa.field(f.name, _stored_type(f.type), f.nullable) for f in fields])
    return to_arrow(data_type)


def _as_stored(array: pa.Array, target: pa.DataType, required: bool = False) -> pa.Array:
    """A required field of a NULL struct comes as NULL, which Arrow's writer would refuse."""
    drops_nulls = required and array.null_count > 0
    if array.type == target and not drops_nulls:
        return array
    if not pa.types.is_nested(target):
        buffers = [None, *array.buffers()[1:]]
        return pa.Array.from_buffers(target, len(array), buffers, 0, array.offset)
    mask = array.is_null() if array.null_count and not required else None
    if pa.types.is_struct(target):
        fields = [_as_stored(array.field(i), f.type, not f.nullable) for i, f in enumerate(target)]
        return pa.StructArray.from_arrays(fields, fields=list(target), mask=mask)
    array = pa.concat_arrays([array])  # a slice's offsets cannot go with a mask
    if pa.types.is_map(target):
        items = _as_stored(array.items, target.item_type)
        return pa.MapArray.from_arrays(array.offsets, array.keys, items, target, mask=mask)
    values = _as_stored(array.values, target.value_type, not target.value_field.nullable)
    return pa.ListArray.from_arrays(array.offsets, values, target, mask=mask)


def _has_null_element(array: pa.Array) -> bool:
    if pa.types.is_struct(array.type):
        return any(map(_has_null_element, array.flatten()))
    if pa.types.is_map(array.type):
        return _has_null_element(pa.concat_arrays([array]).items)
    if pa.types.is_list(array.type):
        elements = array.flatten()
        return elements.null_count > 0 or _has_null_element(elements)
    return False


def _repeated(text: str, count: int) -> pa.Array:
    zeros = pa.Array.from_buffers(pa.int32(), count, [None, pa.py_buffer(bytes(4 * count))])
    return pa.DictionaryArray.from_arrays(zeros, strings([text]), safe=False)
