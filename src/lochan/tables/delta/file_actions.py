"""`add` and `remove` actions as Arrow tables, and their reconciliation."""

from collections.abc import Sequence

import msgspec
import pyarrow as pa
from msgspec import Struct

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow_schema
from lochan.engine.engine import Engine
from lochan.plan import build, dialect
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, literal, new_column
from lochan.tables.arrays import byte_strings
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


def from_json(text: Expression, data_type: t.StructType) -> Expression:
    structure = {field.name: dialect.sql_type(field.type) for field in data_type.fields}
    spelled = dialect.string(msgspec.json.encode(structure).decode())
    return build.native(data_type, f"from_json($0, {spelled})", text)


def lines(contents: Sequence[bytes]) -> op.ArrowScan:
    """Each line of some JSON files, and its number through all of them."""
    import pyarrow.compute as pc

    text = pc.split_pattern(byte_strings(contents).view(pa.large_string()), "\n").flatten()
    table = pa.Table.from_arrays([text, pa.arange(0, len(text))], ["line", "number"])
    output = (new_column("line", t.STRING), new_column("number", t.LONG))
    return op.ArrowScan(output, pa.Table.from_batches(table.to_batches(_LINES_PER_BATCH)))


def flatten(
    source: op.Operator, action: Column, location: str, more: Sequence[Column] = ()
) -> op.Operator:
    """A row of `FileActions` for each action that is not NULL, and then the columns in `more`."""
    present = op.where(source, build.is_not_null(member(action, "path")))
    fields = op.project(present, [*more, *((n, member(action, n)) for n in _EITHER.names)])
    columns = {column.name: column for column in fields.output[len(more) :]}
    file = paths.absolute_column(columns["path"], location)
    located = op.project(fields, [*fields.output, ("file", file)])
    vector = columns["deletionVector"]
    unique_id = [member(vector, name) for name in ("storageType", "pathOrInlineDv", "offset")]
    key = build.native(
        t.STRING, "concat_ws(chr(0), $0, $1, $2, $3)", located.output[-1], *unique_id
    )
    return op.project(located, [*located.output[len(more) :], ("key", key), *more])


def reconcile(engine: Engine, contents: Sequence[bytes], location: str) -> FileActions:
    """The last action on each logical file in these JSON files, which are oldest first."""
    import pyarrow.compute as pc

    source = lines(contents)
    line, number = source.output
    filled = op.where(source, build.native(t.BOOLEAN, "contains($0, '{')", line))
    parsed = op.project(
        filled, [("line", from_json(line, struct(add=_EITHER, remove=_EITHER))), number]
    )
    add, remove = (member(parsed.output[0], name) for name in ("add", "remove"))
    action = build.native(_EITHER, "coalesce($0, $1)", add, remove)
    either = op.project(parsed, [("action", action), ("added", build.is_not_null(add)), number])
    rows = engine.collect(flatten(either, either.output[0], location, either.output[1:]))

    newest_first = pc.array_sort_indices(rows["number"], order="descending")
    keys = rows["key"].take(newest_first)
    is_last = pc.equal(pc.index_in(keys, keys), pa.arange(0, len(keys)))
    if not pc.all(is_last).as_py():
        rows = rows.take(newest_first.filter(is_last).sort())
    added, rows = rows["added"], rows.select(_ROW.names)
    if pc.all(added).as_py():
        return FileActions(rows, no_rows())
    return FileActions(rows.filter(added), rows.filter(pc.invert(added)))


def _replaced(table: pa.Table, keys: pa.ChunkedArray, newer: pa.Table) -> pa.Table:
    import pyarrow.compute as pc

    if not table.num_rows:
        return newer
    stale = pc.is_in(table["key"], keys)
    kept = table.filter(pc.invert(stale)) if pc.any(stale).as_py() else table
    joined = pa.concat_tables([kept, newer])
    # Each commit adds a chunk, and every later use pays for each chunk.
    return (
        joined.combine_chunks() if joined["key"].num_chunks > 16 + len(joined) // 4096 else joined
    )
