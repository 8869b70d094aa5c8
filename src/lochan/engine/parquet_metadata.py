"""The structs of parquet.thrift, with their fields in the order of their ids."""

import mmap

import pyarrow as pa
from msgspec import Struct
from thrift.Thrift import TException

from lochan.engine.thrift_codec import I8, I16, I32, I64, Decoder, encode

MAGIC = b"PAR1"
BOOLEAN, INT32, INT64, INT96, FLOAT, DOUBLE, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY = range(8)
PLAIN, PLAIN_DICTIONARY, RLE, BIT_PACKED, RLE_DICTIONARY = 0, 2, 3, 4, 8
REQUIRED, REPEATED = 0, 2
DATA_PAGE, DICTIONARY_PAGE = 0, 2
CODECS = {
    "none": 0,
    "snappy": 1,
    "gzip": 2,
    "brotli": 4,
    "zstd": 6,
    "lz4": 7,
}  # as Arrow names them
CODEC_NAMES = {number: name for name, number in CODECS.items()}
CODEC_LEVELS = {"gzip": 4}  # Arrow's own, 9, takes many times as long and saves little
ALL_CODECS = range(8)
# What Thrift and Arrow raise on bytes that they cannot take.
UNREADABLE = (
    OSError,
    EOFError,
    TypeError,
    ValueError,
    LookupError,
    OverflowError,
    pa.ArrowException,
    TException,
)


class Empty(Struct):
    pass


class DecimalType(Struct):
    scale: I32 = 0
    precision: I32 = 0


class TimeUnit(Struct):
    millis: Empty | None = None
    micros: Empty | None = None
    nanos: Empty | None = None


class TimestampType(Struct):
    is_adjusted_to_utc: bool = False
    unit: TimeUnit | None = None


class IntType(Struct):
    bit_width: I8 = 0
    is_signed: bool = False


class LogicalType(Struct):
    string: Empty | None = None
    map: Empty | None = None
    list: Empty | None = None
    enum: Empty | None = None
    decimal: DecimalType | None = None
    date: Empty | None = None
    time: TimestampType | None = None
    timestamp: TimestampType | None = None
    interval: None = None
    integer: IntType | None = None


class SchemaElement(Struct):
    type: I32 | None = None
    type_length: I32 | None = None
    repetition_type: I32 | None = None
    name: bytes = b""
    num_children: I32 | None = None
    converted_type: I32 | None = None
    scale: I32 | None = None
    precision: I32 | None = None
    field_id: I32 | None = None
    logical_type: LogicalType | None = None


class Statistics(Struct):
    max: bytes | None = None
    min: bytes | None = None
    null_count: I64 | None = None
    distinct_count: I64 | None = None
    max_value: bytes | None = None
    min_value: bytes | None = None
    is_max_value_exact: bool | None = None
    is_min_value_exact: bool | None = None
    nan_count: I64 | None = None


class SizeStatistics(Struct):
    unencoded_byte_array_data_bytes: I64 | None = None
    repetition_level_histogram: list[I64] | None = None
    definition_level_histogram: list[I64] | None = None


class PageEncodingStats(Struct):
    page_type: I32 = 0
    encoding: I32 = 0
    count: I32 = 0


class KeyValue(Struct):
    key: bytes = b""
    value: bytes | None = None


class ColumnMetaData(Struct):
    type: I32 = 0
    encodings: list[I32] = []
    path_in_schema: list[bytes] = []
    codec: I32 = 0
    num_values: I64 = 0
    total_uncompressed_size: I64 = 0
    total_compressed_size: I64 = 0
    key_value_metadata: list[KeyValue] | None = None
    data_page_offset: I64 = 0
    index_page_offset: None = None
    dictionary_page_offset: I64 | None = None
    statistics: Statistics | None = None
    encoding_stats: list[PageEncodingStats] | None = None
    bloom_filter_offset: I64 | None = None
    bloom_filter_length: I32 | None = None
    size_statistics: SizeStatistics | None = None


class ColumnChunk(Struct):
    file_path: None = None
    file_offset: I64 = 0
    meta_data: ColumnMetaData | None = None
    offset_index_offset: I64 | None = None
    offset_index_length: I32 | None = None
    column_index_offset: I64 | None = None
    column_index_length: I32 | None = None


class SortingColumn(Struct):
    column_idx: I32 = 0
    descending: bool = False
    nulls_first: bool = False


class RowGroup(Struct):
    columns: list[ColumnChunk] = []
    total_byte_size: I64 = 0
    num_rows: I64 = 0
    sorting_columns: list[SortingColumn] | None = None
    file_offset: I64 | None = None
    total_compressed_size: I64 | None = None
    ordinal: I16 | None = None


class ColumnOrder(Struct):
    type_order: Empty | None = None
    ieee_754_total_order: Empty | None = None


class FileMetaData(Struct):
    version: I32 = 1
    schema: list[SchemaElement] = []
    num_rows: I64 = 0
    row_groups: list[RowGroup] = []
    key_value_metadata: list[KeyValue] | None = None
    created_by: bytes | None = None
    column_orders: list[ColumnOrder] | None = None


class DataPageHeader(Struct):
    num_values: I32 = 0
    encoding: I32 = 0
    definition_level_encoding: I32 = RLE
    repetition_level_encoding: I32 = RLE


class DictionaryPageHeader(Struct):
    num_values: I32 = 0
    encoding: I32 = 0


class DataPageHeaderV2(Struct):
    num_values: I32 = 0
    num_nulls: I32 = 0
    num_rows: I32 = 0
    encoding: I32 = 0
    definition_levels_byte_length: I32 = 0
    repetition_levels_byte_length: I32 = 0
    is_compressed: bool = True


class PageHeader(Struct):
    type: I32 = 0
    uncompressed_page_size: I32 = 0
    compressed_page_size: I32 = 0
    crc: I32 | None = None
    data_page_header: DataPageHeader | None = None
    index_page_header: None = None
    dictionary_page_header: DictionaryPageHeader | None = None
    data_page_header_v2: DataPageHeaderV2 | None = None


class PageLocation(Struct):
    offset: I64 = 0
    compressed_page_size: I32 = 0
    first_row_index: I64 = 0


class OffsetIndex(Struct):
    page_locations: list[PageLocation] = []


def mapped(path: str) -> mmap.mmap:
    with open(path, "rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def start_of(meta: ColumnMetaData) -> int:
    """Writers have marked the lack of either page with an offset of 0."""
    return min(filter(None, (meta.dictionary_page_offset, meta.data_page_offset)))


def read_footer(file: memoryview) -> tuple[FileMetaData, int]:
    """With its offset. It lacks the fields that the classes above do not have."""
    start = len(file) - 8 - int.from_bytes(file[-8:-4], "little")
    return Decoder(file[max(start, 0) :]).read(FileMetaData)[0], start


def whole_footer(file: memoryview) -> tuple[FileMetaData, int]:
    """Refuses one that would lose a field, which may matter: encryption, or a new type."""
    footer, start = read_footer(file)
    if file[-4:] != MAGIC or len(file_ending(footer)) != len(file) - start:
        raise ValueError("The footer has fields that Lochan does not know.")
    return footer, start


def file_ending(footer: FileMetaData) -> bytes:
    data = encode(footer)
    return data + len(data).to_bytes(4, "little") + MAGIC
