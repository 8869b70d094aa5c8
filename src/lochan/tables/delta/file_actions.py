"""`add` and `remove` actions as Arrow tables, and their reconciliation."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from itertools import accumulate

import msgspec
import pyarrow as pa
from msgspec import Struct

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow_schema
from lochan.engine.engine import Engine
from lochan.plan import build, dialect
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, literal, new_column
from lochan.tables.arrays import FEW_ROWS, longs, take
from lochan.tables.delta import paths

_LINES_PER_BATCH = 8192  # DuckDB gives each batch to one thread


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


class FileActions(Struct, frozen=True):
    """Live files and tombstones. Both have a column for each field of either action, and `file`."""

    adds: pa.Table
    removes: pa.Table

    def then(self, newer: "FileActions") -> "FileActions":
        keys = pa.chunked_array(newer.adds["key"].chunks + newer.removes["key"].chunks, pa.string())
        return FileActions(
            _replaced(self.adds, keys, newer.adds), _replaced(self.removes, keys, newer.removes)
        )


def no_rows() -> pa.Table:
    return pa.Table.from_batches([], to_arrow_schema(_ROW))


def scan(table: pa.Table, names: Sequence[str]) -> op.ArrowScan:
    """Some columns of `FileActions.adds` or `removes`."""
    types = {field.name: field.type for field in _ROW.fields}
    return op.ArrowScan(tuple(new_column(name, types[name]) for name in names), table.select(names))


def member(parent: Expression, name: str) -> Expression:
    assert isinstance(parent.type, t.StructType)
    field = parent.type.find(name)
    if field is None:
        return literal(None, _EITHER.fields[_EITHER.names.index(name)].type)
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
        batches += pa.Table.from_arrays([text], ["line"]).to_batches(_LINES_PER_BATCH)
    schema = pa.schema([("line", pa.large_string())])
    return op.ArrowScan((new_column("line", t.STRING),), pa.Table.from_batches(batches, schema))


def flatten(source: op.Operator, action: Column, location: str) -> op.Operator:
    """A row of `FileActions` for each action that is not NULL."""
    present = op.where(source, build.is_not_null(member(action, "path")))
    fields = op.project(present, [(name, member(action, name)) for name in _EITHER.names])
    columns = {column.name: column for column in fields.output}
    return _located(fields, columns["path"], columns["deletionVector"], location)


def parse(engine: Engine, contents: Sequence[bytes], location: str) -> FileActions:
    """Both tables have a row for each line that may be a file action, NULL unless it is theirs."""
    source = lines(contents)
    likely = op.where(source, build.native(t.BOOLEAN, """contains($0, '"path"')""", *source.output))
    parsed = op.project(likely, [("", from_json(source.output[0], struct(add=ADD, remove=REMOVE)))])
    add, remove = (member(parsed.output[0], name) for name in ("add", "remove"))
    path, vector = (
        build.native(_SHARED[name], "coalesce($0, $1)", member(add, name), member(remove, name))
        for name in ("path", "deletionVector")
    )
    found = engine.collect(_located(parsed, path, vector, location))

    def flat(actions: pa.ChunkedArray) -> pa.Table:
        """In Arrow, where that copies nothing."""
        columns = dict(zip(actions.type.names, actions.flatten(), strict=True))
        columns |= {"file": found["file"], "key": found["key"]}
        schema = to_arrow_schema(_ROW)
        arrays = [columns.get(field.name, pa.nulls(len(found), field.type)) for field in schema]
        return pa.Table.from_arrays(arrays, schema=schema)

    return FileActions(*map(flat, found[0].flatten()))


def reconcile(engine: Engine, contents: Sequence[bytes], location: str) -> FileActions:
    """The last action on each logical file in these JSON files, which are oldest first."""
    found = parse(engine, contents, location)
    keys = found.adds["key"].to_pylist()
    if not found.adds["path"].null_count and len(set(keys)) == len(keys):
        return FileActions(found.adds, no_rows())
    last = sorted(dict(zip(keys, range(len(keys)), strict=True)).values())

    def latest(table: pa.Table) -> pa.Table:
        present = table["path"].to_pylist()
        return take(table, longs([index for index in last if present[index] is not None]))

    return FileActions(latest(found.adds), latest(found.removes))


def _located(rows: op.Operator, path: Expression, vector: Expression, location: str) -> op.Operator:
    """With `file` and `key` after its columns."""
    located = op.project(rows, [*rows.output, ("file", paths.absolute_column(path, location))])
    unique_id = [member(vector, name) for name in ("storageType", "pathOrInlineDv", "offset")]
    key = build.native(
        t.STRING, "concat_ws(chr(0), $0, $1, $2, $3)", located.output[-1], *unique_id
    )
    return op.project(located, [*located.output, ("key", key)])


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
    if len(table) <= FEW_ROWS:
        stale = set(keys.to_pylist())
        return take(
            table, longs(i for i, key in enumerate(table["key"].to_pylist()) if key not in stale)
        )

    import pyarrow.compute as pc

    is_stale = pc.is_in(table["key"], keys)
    return table.filter(pc.invert(is_stale)) if pc.any(is_stale).as_py() else table
