"""`add` and `remove` actions as Arrow tables, and their reconciliation."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from io import BytesIO
from itertools import accumulate
from typing import Annotated, Any, TypedDict

import msgspec
import pyarrow as pa
from msgspec import Struct

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow_schema
from lochan.core.arrow_values import array_of, compute
from lochan.engine.arrow import conform
from lochan.engine.engine import Engine
from lochan.plan import build, dialect
from lochan.plan import operators as op
from lochan.plan.typed import Expression, new_column
from lochan.tables.arrays import longs, short_strings, take, where_valid
from lochan.tables.delta import paths

_BATCH_ROWS = 8192  # DuckDB gives each batch to one thread
_nulls = lru_cache(maxsize=32)(pa.nulls)  # most fields are absent from every batch
_FEW_PATHS = 1000  # done sooner in Python than a query is planned
_FEW_BYTES = 2**17  # of JSON, likewise


def struct(**fields: t.DataType) -> t.StructType:
    return t.StructType(tuple(map(t.StructField, fields, fields.values())))


STRING_MAP = t.MapType(t.STRING, t.STRING)
_SHARED: dict[str, t.DataType] = {
    "path": t.STRING,
    "partitionValues": STRING_MAP,
    "size": t.LONG,
    "dataChange": t.BOOLEAN,
    "tags": STRING_MAP,
    "deletionVector": struct(
        storageType=t.STRING,
        pathOrInlineDv=t.STRING,
        offset=t.INT,
        sizeInBytes=t.INT,
        cardinality=t.LONG,
    ),
    "baseRowId": t.LONG,
    "defaultRowCommitVersion": t.LONG,
}
ADD = struct(**_SHARED, modificationTime=t.LONG, stats=t.STRING, clusteringProvider=t.STRING)
REMOVE = struct(**_SHARED, deletionTimestamp=t.LONG, extendedFileMetadata=t.BOOLEAN)
_EITHER = t.StructType(tuple(dict.fromkeys(ADD.fields + REMOVE.fields)))
# `file` is the absolute path, and `key` adds the deletion vector's id: it names a logical file.
_ROW = t.StructType(_EITHER.fields + struct(file=t.STRING, key=t.STRING).fields)
_SCHEMA = to_arrow_schema(_ROW)


class FileActions(Struct, frozen=True):
    """Live files and tombstones. Both have a column for each field of either action, and `file`."""

    adds: pa.Table
    removes: pa.Table

    def then(self, newer: "FileActions") -> "FileActions":
        keys = _all_keys(newer)
        return FileActions(
            _replaced(self.adds, keys, newer.adds), _replaced(self.removes, keys, newer.removes)
        )

    def removed_since(self, since: int) -> pa.Table:
        times = enumerate(self.removes["deletionTimestamp"].to_pylist())
        return take(self.removes, longs(i for i, at in times if at is not None and at >= since))


def no_rows() -> pa.Table:
    return pa.Table.from_batches([], _SCHEMA)


def scan(table: pa.Table, names: Sequence[str]) -> op.ArrowScan:
    """Some columns of `FileActions.adds` or `removes`."""
    types = {field.name: field.type for field in _ROW.fields}
    chosen = table.select(names)
    batched = pa.Table.from_batches(chosen.to_batches(_BATCH_ROWS), chosen.schema)
    return op.ArrowScan(tuple(new_column(name, types[name]) for name in names), batched)


def member(parent: Expression, name: str) -> Expression:
    assert isinstance(parent.type, t.StructType)
    field = parent.type.find(name)
    assert field is not None
    return build.native(field.type, f"struct_extract($0, {dialect.string(name)})", parent)


def pack(members: Mapping[str, Expression]) -> Expression:
    packed = struct(**{name: value.type for name, value in members.items()})
    template = dialect.struct_pack(packed, [f"${index}" for index in range(len(members))])
    return build.native(packed, template, *members.values())


def from_json(text: Expression, data_type: t.StructType) -> Expression:
    structure = {field.name: dialect.sql_type(field.type) for field in data_type.fields}
    spelled = dialect.string(msgspec.json.encode(structure).decode())
    return build.native(data_type, f"from_json($0, {spelled})", text)


def lines(contents: Sequence[bytes]) -> op.ArrowScan:
    """Each line of some JSON files, with its line end."""
    batches = []
    # A batch costs more than copying a small file does.
    is_small = sum(map(len, contents)) < len(contents) * 2**18
    for data in [b"\n".join(contents)] if is_small else contents:
        offsets = longs(accumulate(map(len, BytesIO(data)), initial=0))
        buffers = [None, offsets.buffers()[1], pa.py_buffer(data)]
        text = pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)
        batches += pa.Table.from_arrays([text], ["line"]).to_batches(_BATCH_ROWS)
    schema = pa.schema([("line", pa.large_string())])
    return op.ArrowScan((new_column("line", t.STRING),), pa.Table.from_batches(batches, schema))


def tabulate(engine: Engine, actions: Iterable[pa.StructArray], location: str) -> pa.Table:
    """A row of `FileActions` for each action that has a path."""
    schema = pa.schema(list(_SCHEMA)[: len(_EITHER.fields)])
    present = (where_valid(one, _members(one, [schema[0]])[0]) for one in actions)
    batches = [
        pa.RecordBatch.from_arrays(_members(one, schema), schema=schema)
        for one in present
        if len(one)
    ]
    if not batches:
        return no_rows()
    table = pa.Table.from_batches(batches)
    table = table.append_column("file", _absolute_paths(engine, table, location))
    return table.append_column("key", _keys(engine, table))


def parse_adds(engine: Engine, content: bytes, location: str) -> pa.Table:
    """Every `add` action of a JSON file, in order."""
    return tabulate(engine, _parse(engine, [content], {"add": ADD})["add"].chunks, location)


def reconcile(engine: Engine, contents: Sequence[bytes], location: str) -> FileActions:
    """The last action on each logical file in these JSON files, which are oldest first."""
    kinds = {"add": ADD}
    if any(b"remove" in data for data in contents):  # a struct of NULLs is not free
        kinds["remove"] = REMOVE
    parsed = _parse(engine, contents, kinds)
    adds = tabulate(engine, parsed["add"].chunks, location)
    removes = tabulate(engine, parsed["remove"].chunks, location) if len(kinds) > 1 else no_rows()
    every_key = _all_keys(FileActions(adds, removes))
    if _are_distinct(every_key):
        return FileActions(adds, removes)

    keys = every_key.to_pylist()
    paths_by_line = (parsed[kind].flatten()[0].to_pylist() for kind in kinds)
    line_of = [n for listed in paths_by_line for n, path in enumerate(listed) if path is not None]
    last = sorted({keys[i]: i for i in sorted(range(len(keys)), key=line_of.__getitem__)}.values())
    count = len(adds)
    return FileActions(
        take(adds, longs(i for i in last if i < count)),
        take(removes, longs(i - count for i in last if i >= count)),
    )


def _all_keys(files: FileActions) -> pa.ChunkedArray:
    return pa.chunked_array(files.adds["key"].chunks + files.removes["key"].chunks, pa.string())


def _are_distinct(keys: pa.ChunkedArray) -> bool:
    distinct = set(keys.to_pylist()) if len(keys) <= _FEW_PATHS else compute("unique", keys)
    return len(distinct) == len(keys)


def _parse(
    engine: Engine, contents: Sequence[bytes], kinds: Mapping[str, t.StructType]
) -> pa.Table:
    """A column for each kind, and a row for each line that may be a file action."""
    if sum(map(len, contents)) <= _FEW_BYTES:
        # The engine is more lenient: it takes a number for a partition's text, for one.
        with suppress(msgspec.DecodeError):
            found = _decoder().decode_lines(b"\n".join(contents))
            arrays = [array_of([line.get(k) for line in found], kinds[k]) for k in kinds]
            return pa.Table.from_arrays(arrays, list(kinds))
    source = lines(contents)
    likely = op.where(source, build.native(t.BOOLEAN, """contains($0, '"path"')""", *source.output))
    parsed = op.project(likely, [("", from_json(source.output[0], struct(**kinds)))])
    return pa.Table.from_arrays(engine.collect(parsed)[0].flatten(), list(kinds))


@cache
def _decoder() -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(_python_type(struct(add=ADD, remove=REMOVE)))


def _python_type(data_type: t.DataType) -> Any:
    match data_type:
        case t.StructType(fields):
            members = {field.name: _python_type(field.type) | None for field in fields}
            return TypedDict("Action", members, total=False)  # type: ignore[operator]
        case t.IntegralType():
            most = 2 ** (data_type.bits - 1)
            return Annotated[int, msgspec.Meta(ge=-most, le=most - 1)]
    return {t.STRING: str, t.BOOLEAN: bool, STRING_MAP: dict[str, str | None]}[data_type]


def _members(parent: pa.StructArray, fields: Iterable[pa.Field]) -> list[pa.Array]:
    """By name: other writers leave fields out, and order them in other ways."""
    stored = dict(zip(parent.type.names, parent.flatten(), strict=True))

    def fitted(field: pa.Field) -> pa.Array:
        found = stored.get(field.name)
        if found is None or found.null_count == len(found):
            return _nulls(len(parent), field.type)
        if found.type == field.type or not pa.types.is_struct(field.type):
            return conform(found, field.type)
        inner = list(field.type)
        return pa.StructArray.from_arrays(
            _members(found, inner), fields=inner, mask=compute("is_null", found)
        )

    return list(map(fitted, fields))


def _absolute_paths(engine: Engine, table: pa.Table, location: str) -> pa.Array | pa.ChunkedArray:
    if len(table) <= _FEW_PATHS:
        return short_strings([paths.absolute(uri, location) for uri in table["path"].to_pylist()])
    if (plain := paths.absolute_if_plain(table["path"], location)) is not None:
        return plain
    source = scan(table, ["path"])
    absolute = paths.absolute_column(source.output[0], location)
    return engine.collect(op.project(source, [("", absolute)]))[0]


def _keys(engine: Engine, table: pa.Table) -> pa.ChunkedArray:
    if table["deletionVector"].null_count == len(table):
        return table["file"]
    source = scan(table, ["file", "deletionVector"])
    file, vector = source.output
    unique_id = [member(vector, name) for name in ("storageType", "pathOrInlineDv", "offset")]
    key = build.native(t.STRING, "concat_ws(chr(0), $0, $1, $2, $3)", file, *unique_id)
    return engine.collect(op.project(source, [("", key)]))[0]


def _replaced(table: pa.Table, keys: pa.ChunkedArray, newer: pa.Table) -> pa.Table:
    if not table.num_rows:
        return newer
    kept = _without(table, keys)
    joined = pa.concat_tables([kept, newer])
    # Each commit adds a chunk, and every later use pays for each chunk.
    return (
        joined.combine_chunks() if joined["key"].num_chunks > 16 + len(joined) // 4096 else joined
    )


def _without(table: pa.Table, keys: pa.ChunkedArray) -> pa.Table:
    from pyarrow._compute import SetLookupOptions

    is_stale = compute("is_in", table["key"], options=SetLookupOptions(keys))
    if not compute("any", is_stale).as_py():
        return table
    return compute("filter", table, compute("invert", is_stale))
