"""Reads classic, multi-part and V2 checkpoints, and writes classic ones, which any table takes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import msgspec
import pyarrow as pa
from msgspec import Struct

from lochan.core import types as t
from lochan.core.errors import ExecutionError
from lochan.engine.engine import Engine
from lochan.engine.parquet_write import ParquetLayout
from lochan.plan import build, dialect
from lochan.plan import operators as op
from lochan.plan.typed import FALSE, Expression, column_for, literal
from lochan.storage.base import Storage
from lochan.tables.arrays import strings
from lochan.tables.delta import actions, file_actions, paths, segment
from lochan.tables.delta.actions import Action, LogFile
from lochan.tables.delta.file_actions import ADD, REMOVE, STRING_MAP, FileActions, member, struct

_STRINGS = t.ArrayType(t.STRING)
_TABLE_ACTIONS = struct(
    txn=struct(appId=t.STRING, version=t.LONG, lastUpdated=t.LONG),
    metaData=struct(
        id=t.STRING,
        name=t.STRING,
        description=t.STRING,
        format=struct(provider=t.STRING, options=STRING_MAP),
        schemaString=t.STRING,
        partitionColumns=_STRINGS,
        configuration=STRING_MAP,
        createdTime=t.LONG,
    ),
    protocol=struct(
        minReaderVersion=t.INT,
        minWriterVersion=t.INT,
        readerFeatures=_STRINGS,
        writerFeatures=_STRINGS,
    ),
    domainMetadata=struct(domain=t.STRING, configuration=t.STRING, removed=t.BOOLEAN),
)
_SIDECAR = t.StructField("sidecar", struct(path=t.STRING))
_SCHEMA = t.StructType(struct(add=ADD, remove=REMOVE).fields + _TABLE_ACTIONS.fields)


class Checkpoint(Struct, frozen=True):
    """Its file actions are in `parquet_files`, and in `json` if that is its format."""

    actions: Sequence[Action]
    parquet_files: tuple[str, ...]
    json: tuple[LogFile, ...]


def open_checkpoint(
    engine: Engine, storage: Storage, directory: str, names: Sequence[str]
) -> Checkpoint:
    parts = tuple(f"{directory}/{name}" for name in names)
    if parts[0].endswith(".json"):
        top = actions.decode(parts[0], storage.read(parts[0]))
        checkpoint = Checkpoint(top.actions, (), (top,))
    else:
        source = _scan(storage, parts, *_TABLE_ACTIONS.fields, _SIDECAR)
        present = op.where(source, build.any_of(map(build.is_not_null, source.output)))
        # Merging into nothing drops the NULLs, which stand for fields that are absent.
        line = build.native(t.STRING, "json_merge_patch('{}', to_json($0))::VARCHAR", _pack(source))
        with _naming(parts):
            text = "\n".join(row[0] for row in engine.rows(op.project(present, [("", line)])))
        checkpoint = Checkpoint(actions.decode(parts[0], text.encode()).actions, parts, ())
    sidecars = tuple(
        paths.absolute(action.sidecar.path, f"{directory}/_sidecars")
        for action in checkpoint.actions
        if action.sidecar
    )
    return msgspec.structs.replace(checkpoint, parquet_files=checkpoint.parquet_files + sidecars)


def read_file_actions(
    engine: Engine, storage: Storage, files: Sequence[str], location: str
) -> FileActions:
    def read(name: str, data_type: t.StructType) -> pa.Table:
        source = _scan(storage, files, t.StructField(name, data_type))
        with _naming(files):
            return engine.collect(file_actions.flatten(source, source.output[0], location))

    return FileActions(read("add", ADD), read("remove", REMOVE))


def write_checkpoint(
    engine: Engine,
    storage: Storage,
    directory: str,
    version: int,
    table_actions: Sequence[object],
    files: FileActions,
    tombstones_after: int,
) -> None:
    adds = file_actions.scan(files.adds, ADD.names)
    removes = file_actions.scan(files.removes, REMOVE.names)
    deleted = removes.output[REMOVE.names.index("deletionTimestamp")]
    unexpired = op.where(removes, build.compare(">", deleted, literal(tombstones_after, t.LONG)))
    text = file_actions.lines([actions.encode(table_actions).rstrip()])
    others = op.project(text, [("", file_actions.from_json(text.output[0], _TABLE_ACTIONS))])
    plan = op.union_all(
        [
            _rows(others, {name: member(others.output[0], name) for name in _TABLE_ACTIONS.names}),
            _rows(adds, {"add": _pack(adds, dataChange=FALSE)}),
            _rows(unexpired, {"remove": _pack(removes, dataChange=FALSE)}),
        ]
    )
    with storage.staging(directory) as staging:
        (written,) = engine.write_parquet(plan, staging, ParquetLayout(_SCHEMA, 0, None))
        with open(written.path, "rb") as file:
            data = file.read()
    if storage.put_if_absent(f"{directory}/{segment.checkpoint_name(version)}", data):
        summary = {
            "version": version,
            "size": written.rows,
            "sizeInBytes": written.size,
            "numOfAddFiles": files.adds.num_rows,
        }
        storage.put(f"{directory}/_last_checkpoint", msgspec.json.encode(summary) + b"\n")


def _scan(storage: Storage, files: Sequence[str], *fields: t.StructField) -> op.ParquetScan:
    local = strings(storage.local_paths(files))
    columns = tuple(map(column_for, fields))
    stored = tuple(zip(columns, fields, strict=True))
    return op.ParquetScan(columns, pa.Table.from_arrays([local], ["path"]), stored, len(files))


def _pack(source: op.Operator, **changed: Expression) -> Expression:
    packed = t.StructType(tuple(t.StructField(c.name, c.type) for c in source.output))
    template = dialect.struct_pack(packed, [f"${index}" for index in range(len(source.output))])
    return build.native(packed, template, *(changed.get(c.name, c) for c in source.output))


def _rows(source: op.Operator, values: dict[str, Expression]) -> op.Operator:
    items = [(f.name, values.get(f.name, literal(None, f.type))) for f in _SCHEMA.fields]
    return op.project(source, items)


@contextmanager
def _naming(files: Sequence[str]) -> Iterator[None]:
    try:
        yield
    except ExecutionError as error:
        if not error.error_class.startswith(("FAILED_READ_FILE", "INTERNAL_ERROR")):
            raise
        named = [file for file in files if file in error.message]
        raise actions.damaged(" or ".join(named or files), error.message) from None
