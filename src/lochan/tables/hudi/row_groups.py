"""Encodes the row groups of base files.

Arrow does it, not the engine. Hudi's merges read Parquet as Avro: they fail on, or silently
change, a decimal that is not in the fewest fixed bytes, and a required field that is optional.
"""

from collections.abc import Iterable
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow
from lochan.core.errors import ExecutionError
from lochan.engine.parquet_metadata import FileMetaData
from lochan.tables.arrays import strings
from lochan.tables.hudi.key_footer import KeyFooter
from lochan.tables.hudi.schema import (
    COMMIT_SEQNO,
    FILE_NAME,
    META_COLUMNS,
    PARTITION_PATH,
    RECORD_KEY,
    from_avro,
)
from lochan.tables.hudi.write_config import OLD_LISTS, WriteConfig
from lochan.tables.splice.chunks import Chunk
from lochan.tables.splice.columns import Column, columns_of
from lochan.tables.splice.encoding import Encoder, encoded
from lochan.tables.splice.values import as_stored


class FileFormat(Struct, frozen=True):
    """What the files of one write share. `directory` is local."""

    directory: str
    time: str
    avro_schema: str
    config: WriteConfig
    has_meta_fields: bool


class Layout(Struct, frozen=True):
    schema: pa.Schema
    footer: FileMetaData  # of a file with no rows
    columns: list[Column]


class RowGroup(Struct, frozen=True):
    """It lacks the partition path and the file's name, so any file can take it."""

    rows: int
    chunks: list[Chunk]
    keys: KeyFooter


class GroupEncoder:
    """Rows come with their commit time, sequence number and record key, then the data columns.

    Any thread may call it.
    """

    def __init__(self, format: FileFormat, layout: Layout | None = None) -> None:
        self._format = format
        fields = (layout or layout_of(format.avro_schema)).schema
        self._schema = pa.schema([f for f in fields if f.name not in (PARTITION_PATH, FILE_NAME)])
        self._encoder = Encoder(self._schema, format.config.compression, (COMMIT_SEQNO, RECORD_KEY))

    def encode(self, batch: pa.RecordBatch) -> RowGroup:
        format = self._format
        if any(map(_has_null_element, batch)):
            # A row that is only copied makes nothing worse.
            is_ours = pc.is_in(batch.column(0), strings([format.time]))
            check_lists(batch.filter(is_ours) if format.has_meta_fields else batch, format.config)
        stored = [as_stored(a, f.type) for a, f in zip(batch, self._schema, strict=True)]
        chunks = self._encoder.encode(pa.Table.from_arrays(stored, schema=self._schema))
        keys, index = (
            KeyFooter(format.config.index.has_bloom_filters),
            META_COLUMNS.index(RECORD_KEY),
        )
        keys.add(stored[index], chunks[index].meta.statistics)
        return RowGroup(batch.num_rows, chunks, keys)


@lru_cache(maxsize=64)
def layout_of(avro_schema: str, null_elements: bool = True) -> Layout:
    """Without `null_elements`, pages are like those of Hudi's default, two-level lists."""
    meta = (pa.field(name, pa.string()) for name in META_COLUMNS)
    schema = pa.schema([*meta, *_stored_type(from_avro(avro_schema), null_elements)])
    footer, _ = encoded(pa.Table.from_batches([], schema), "none")
    return Layout(schema, footer, columns_of(footer))


def check_lists(arrays: Iterable[pa.Array], config: WriteConfig) -> None:
    """Spark refuses such rows too, and could no longer rewrite a file that held one."""
    if not config.allows_null_elements and any(map(_has_null_element, arrays)):
        raise ExecutionError(
            "HUDI_NULL_ARRAY_ELEMENT",
            "An array holds a NULL, which Hudi's default form of lists cannot store."
            f" Set {OLD_LISTS}=false, for every writer of the table.",
        )


def _stored_type(data_type: t.DataType, null_elements: bool) -> pa.DataType:
    def field(name: str, kind: t.DataType, nullable: bool) -> pa.Field:
        return pa.field(name, _stored_type(kind, null_elements), nullable)

    match data_type:
        case t.ArrayType(element, contains_null):
            return pa.list_(field("element", element, contains_null and null_elements))
        case t.MapType(key, value, contains_null):
            return pa.map_(to_arrow(key), field("value", value, contains_null))
        case t.StructType(fields):
            return pa.struct([field(f.name, f.type, f.nullable) for f in fields])
    return to_arrow(data_type)


def _has_null_element(array: pa.Array) -> bool:
    if pa.types.is_struct(array.type):
        return any(map(_has_null_element, array.flatten()))
    if pa.types.is_map(array.type):
        return _has_null_element(pa.concat_arrays([array]).items)
    if pa.types.is_list(array.type):
        elements = array.flatten()
        return elements.null_count > 0 or _has_null_element(elements)
    return False
