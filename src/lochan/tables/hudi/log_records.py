"""The records of a log file's committed blocks, as Arrow."""

import base64
import io
import struct
from collections import Counter
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow, to_arrow_schema
from lochan.core.errors import ExecutionError
from lochan.engine.engine import Engine
from lochan.storage.base import Storage
from lochan.tables.arrays import byte_strings, longs
from lochan.tables.hudi import log_format as lf
from lochan.tables.hudi.file_system_view import FileSlice, LogFile, join_path
from lochan.tables.hudi.merge_rules import MergeRules
from lochan.tables.hudi.promotions import promote_array
from lochan.tables.hudi.schema import META_COLUMNS, META_FIELDS, from_avro

DELETE_MARKER = "_hoodie_is_deleted"

_CONTENT_VERSION = 3
_LENGTH = struct.Struct(">I")
_WRAPPERS = {
    "Boolean": "boolean",
    "Int": "int",
    "Long": "long",
    "Float": "float",
    "Double": "double",
    "Bytes": "bytes",
    "String": "string",
    "Date": "int",
    "Decimal": {"type": "bytes", "logicalType": "decimal", "precision": 30, "scale": 15},
    "TimeMicros": "long",
    "TimestampMicros": "long",
}
# The wrappers that hold the values of a column of each type.
_HOLDERS: dict[type, tuple[str, ...]] = {
    t.BooleanType: ("Boolean",),
    t.IntegralType: ("Int", "Long"),
    t.FloatType: ("Float",),
    t.DoubleType: ("Float", "Double"),
    t.StringType: ("String",),
    t.DecimalType: ("Decimal",),
    t.DateType: ("Int", "Date", "LocalDate"),
    t.TimestampType: ("Long", "TimestampMicros"),
    t.TimestampNTZType: ("Long", "TimestampMicros"),
}


class Records(Struct, frozen=True, dict=True):
    """One block. `rows` has the table's columns, which are NULL for a delete.

    `entries` has each record's key, whether it deletes, the position in the base file that its
    writer gave, and its ordering values. Those of a delete that always wins are NULL.
    """

    instant: str
    entries: pa.Table
    rows: pa.Table
    absent: frozenset[str] = frozenset()  # the columns that a partial update leaves alone
    is_positioned: bool = False  # whether its writer gave positions in this base file

    @cached_property
    def repeats_keys(self) -> bool:
        return bool(pc.count_distinct(self.entries[0]).as_py() < len(self.entries))


class Log(Struct, frozen=True):
    """A block or damage of an archived instant counts unless some log has rolled that back."""

    blocks: tuple[Records, ...]
    rolled_back: frozenset[str]
    damage: Mapping[str, str]  # an archived instant, and the error to raise for it


def read_log(
    engine: Engine,
    storage: Storage,
    location: str,
    owner: FileSlice,
    file: LogFile,
    rules: MergeRules,
) -> Log:
    path = join_path(location, owner.partition, file.name)
    try:
        data = storage.read(path)
    except FileNotFoundError:
        raise ExecutionError("FAILED_READ_FILE.FILE_NOT_EXIST", f"{path} is missing.") from None
    # A dead writer of Hudi 0.x may leave an empty log, but it never has a write token like ours.
    is_own_instant = file.since != file.order[0]
    if not data and (is_own_instant or file.order[2].startswith("0-0-")):
        raise damaged(f"{path} is damaged: it is empty.")
    written, found = dict(file.writes), Counter[str]()
    blocks, rolled_back, damage = [], set(), {}
    for block in lf.parse(data):
        instant = block.header.get(lf.INSTANT, "")
        problem = f"{path} is damaged at byte {block.offset}"
        if block.content is None:
            if file.is_archived(instant) and (instant or not written):
                damage[instant] = f"{problem}."
        elif block.type == lf.COMMAND_BLOCK:
            rolled_back.add(block.header.get(lf.TARGET_INSTANT, ""))
        elif instant in written or file.is_archived(instant):
            found[instant] += block.size
            # Log compaction repeats blocks that are still there.
            if block.content and lf.COMPACTED_TIMES not in block.header:
                try:
                    blocks.append(_records(engine, block, block.content, owner, rules))
                except Exception as error:  # decoders raise anything at all on bad bytes
                    raise damaged(f"{problem}: {error}") from None
    for instant, size in written.items():
        if found[instant] < size:
            raise damaged(
                f"{path} is damaged: the commit {instant} wrote {size} bytes of blocks to it,"
                f" and {found[instant]} are whole."
            )
    return Log(tuple(blocks), frozenset(rolled_back), damage)


def damaged(message: str) -> ExecutionError:
    return ExecutionError("FAILED_READ_FILE.NO_HINT", message)


def delete_content(keys: pa.Array, partition: str) -> bytes:
    """A delete block's content. The ordering value is the int 0, with which a delete wins."""
    keys = keys.cast(pa.large_binary())
    lengths = pc.binary_length(keys).dictionary_encode()
    heads = byte_strings([b"\x02" + _long(n) for n in lengths.dictionary.to_pylist()])
    path = partition.encode()
    tail, nothing = byte_strings([b"\x02" + _long(len(path)) + path + b"\x04\x00", b""])
    items = pc.binary_join_element_wise(heads.take(lengths.indices), keys, tail, nothing)
    joined: bytes = items.buffers()[2].to_pybytes()[: items.total_values_length]
    datum = _long(len(keys)) + joined + b"\x00"
    return struct.pack(">ii", _CONTENT_VERSION, len(datum)) + datum


def _long(value: int) -> bytes:
    """Avro's form of a number that is not negative."""
    value, digits = value << 1, bytearray()
    while value > 0x7F:
        digits.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*digits, value])


def _records(
    engine: Engine, block: lf.Block, content: memoryview, owner: FileSlice, rules: MergeRules
) -> Records:
    schema = to_arrow_schema(rules.schema)
    if block.type == lf.DELETE_BLOCK:
        keys, ordering = _deletes(content, rules)
        stored, count = {}, len(keys)
    else:
        table = _data(block, content)
        stored = dict(zip(map(str.lower, table.column_names), table.columns, strict=True))
        count = table.num_rows
        if version := rules.history and rules.history.version_at(block.header[lf.INSTANT]):
            stored = version.arrays(engine, stored, rules.schema)
    columns = [
        promote_array(engine, stored[field.name.lower()], field.type)
        if field.name.lower() in stored
        else pa.nulls(count, to_arrow(field.type))
        for field in rules.schema.fields
    ]
    rows = pa.Table.from_arrays(columns, schema=schema)
    deletes = pa.repeat(longs([not stored]).cast(pa.bool_())[0], count)
    if stored:
        keys = rows[rules.key.name].cast(pa.string())
        ordering = [_field(rows, path) for path in rules.ordering]
        if DELETE_MARKER in schema.names and rows[DELETE_MARKER].type == pa.bool_():
            deletes = pc.coalesce(rows[DELETE_MARKER], deletes)
    if keys.null_count:
        raise ValueError("a record has no key")
    arrays = [keys, deletes, positions := _positions(block, owner, count), *ordering]
    entries = pa.Table.from_arrays(arrays, [str(index) for index in range(len(arrays))])
    is_partial = bool(stored) and block.header.get(lf.IS_PARTIAL) == "true"
    absent = frozenset(n for n in schema.names if is_partial and n.lower() not in stored)
    return Records(block.header[lf.INSTANT], entries, rows, absent, not positions.null_count)


def _field(rows: pa.Table, path: tuple[t.StructField, ...]) -> pa.ChunkedArray:
    column = rows[path[0].name]
    return pc.struct_field(column, [field.name for field in path[1:]]) if path[1:] else column


def _positions(block: lf.Block, owner: FileSlice, count: int) -> pa.Array:
    """Records are in the order of their positions, which tell rows with one key apart."""
    if lf.POSITIONS in block.header and block.header.get(lf.POSITIONS_BASE) == owner.instant_time:
        from pyroaring import BitMap64

        bitmap = BitMap64.deserialize(base64.b64decode(block.header[lf.POSITIONS]))
        if len(bitmap) == count:
            return longs(bitmap)
    return pa.nulls(count, pa.int64())


def _data(block: lf.Block, content: memoryview) -> pa.Table:
    if block.type == lf.PARQUET_BLOCK:
        import pyarrow.parquet as pq

        file = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True)
        table = file.read()
        table.validate(full=True)
        if not table.num_rows == file.metadata.num_rows > 0:
            raise ValueError("its Parquet footer does not agree with its pages")
        return table
    if block.type != lf.AVRO_BLOCK:
        raise ValueError(f"Lochan does not read blocks of the type {block.type}")
    import fastavro

    from lochan.tables.hudi.avro_columns import flat_records

    avro_schema, schema = _avro_schemas(block.header[lf.SCHEMA])
    starts, ends, end = [], [], 8
    for _ in range(_LENGTH.unpack_from(content, 4)[0]):
        starts.append(end + 4)
        ends.append(end := end + 4 + _LENGTH.unpack_from(content, end)[0])
    if end != len(content):
        raise ValueError("its records do not have the lengths that it states")
    if (table := flat_records(content, starts, ends, avro_schema, schema)) is not None:
        return table
    stream, records = io.BytesIO(content), []
    for start, end in zip(starts, ends, strict=True):
        stream.seek(start)
        records.append(fastavro.schemaless_reader(stream, avro_schema))
        if stream.tell() != end:
            raise ValueError("a record does not have the length that it states")
    return pa.Table.from_struct_array(pa.array(records, pa.struct(schema)))


@lru_cache(maxsize=64)
def _avro_schemas(text: str) -> tuple[Any, pa.Schema]:
    import fastavro

    def as_numbers(node: Any) -> Any:
        """Arrow takes days and microseconds as they are, and Python's dates have limits."""
        if isinstance(node, list):
            return list(map(as_numbers, node))
        if not isinstance(node, dict):
            return node
        kind = node.get("logicalType", "")
        if kind and kind != "decimal" and "timestamp-millis" not in kind:
            return {key: value for key, value in node.items() if key != "logicalType"}
        return {key: as_numbers(value) for key, value in node.items() if key != "default"}

    record = msgspec.json.decode(text)
    has_meta = any(field["name"] in META_COLUMNS for field in record["fields"])
    fields = (*(META_FIELDS if has_meta else ()), *from_avro(text).fields)
    return fastavro.parse_schema(as_numbers(record)), to_arrow_schema(t.StructType(fields))


def _deletes(content: memoryview, rules: MergeRules) -> tuple[pa.Array, list[pa.Array]]:
    import fastavro

    version, length = struct.unpack_from(">ii", content)
    if version != _CONTENT_VERSION:
        raise ValueError(f"Lochan does not read delete blocks of the version {version}")
    stream = io.BytesIO(content[8:])
    records: Any = fastavro.schemaless_reader(stream, _delete_schema(), return_record_name=True)
    if not stream.tell() == length == len(content) - 8:
        raise ValueError("its deletes do not have the length that it states")
    types = [path[-1].type for path in rules.ordering]
    values = [_ordering_values(record["ordering"], types) for record in records]
    ordering = [
        pa.array([value and value[index] for value in values], to_arrow(data_type))
        if any(values)
        else pa.nulls(len(values), to_arrow(data_type))
        for index, data_type in enumerate(types)
    ]
    return byte_strings([record["key"] for record in records]).cast(pa.string()), ordering


def _ordering_values(wrapped: Any, types: list[t.DataType]) -> list[Any] | None:
    """None where Hudi does not compare: for the int 0, and for a value of another type."""
    if wrapped is None or wrapped == ("Int", {"value": 0}):
        return None
    parts = (wrapped[1]["value"] or ()) if wrapped[0] == "Array" else [wrapped]
    if len(parts) != len(types):
        return None
    for part, data_type in zip(parts, types, strict=True):
        holders = next((v for kind, v in _HOLDERS.items() if isinstance(data_type, kind)), ())
        if part is None or part[0] not in holders:
            return None
    return [part[1]["value"] for part in parts]


@lru_cache(maxsize=1)
def _delete_schema() -> Any:
    """HoodieDeleteRecordList, which no block carries. Only the order of its parts matters."""
    import fastavro

    def record(name: str, **fields: Any) -> dict[str, Any]:
        listed = [{"name": key, "type": kind} for key, kind in fields.items()]
        return {"type": "record", "name": name, "fields": listed}

    several = {"type": "array", "items": ["null", *_WRAPPERS, record("LocalDate", value="int")]}
    wrappers = [record(name, value=kind) for name, kind in _WRAPPERS.items()]
    ordering = ["null", *wrappers, record("Array", value=["null", several])]
    text = ["null", "bytes"]
    delete = record("Delete", key=text, partition=text, ordering=ordering)
    return fastavro.parse_schema({"type": "array", "items": delete})
