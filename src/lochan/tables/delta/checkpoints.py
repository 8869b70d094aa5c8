"""Reads classic, multi-part and V2 checkpoints."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import msgspec
import pyarrow as pa
from msgspec import Struct

from lochan.core import types as t
from lochan.core.errors import ExecutionError
from lochan.core.settings import Options
from lochan.engine.engine import Engine
from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.typed import column_for
from lochan.storage.base import Storage
from lochan.tables.arrays import strings
from lochan.tables.delta import actions, file_actions, parsed_statistics, paths
from lochan.tables.delta.actions import Action, LogFile, Metadata
from lochan.tables.delta.file_actions import (
    ADD,
    REMOVE,
    STRING_MAP,
    FileActions,
    member,
    pack,
    struct,
)
from lochan.tables.delta.schemas import table_schema

STATS_AS_JSON = "delta.checkpoint.writeStatsAsJson"
_STRINGS = t.ArrayType(t.STRING)
TABLE_ACTIONS = struct(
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


class Checkpoint(Struct, frozen=True):
    """Its file actions are in `parquet_files`, and in `json` if that is its format."""

    actions: Sequence[Action]
    parquet_files: tuple[str, ...]
    json: tuple[LogFile, ...]


class Unread(Struct, frozen=True):
    """A checkpoint's Parquet files, and the metadata that says how they hold statistics."""

    files: tuple[str, ...]
    metadata: Metadata


def open_checkpoint(
    engine: Engine, storage: Storage, directory: str, names: Sequence[str]
) -> Checkpoint:
    parts = tuple(f"{directory}/{name}" for name in names)
    if parts[0].endswith(".json"):
        top = actions.decode(parts[0], storage.read(parts[0]))
        checkpoint = Checkpoint(top.actions, (), (top,))
    else:
        source = _scan(storage, parts, *TABLE_ACTIONS.fields, _SIDECAR)
        present = op.where(source, build.any_of(map(build.is_not_null, source.output)))
        row = pack({column.name: column for column in source.output})
        # Merging into nothing drops the NULLs, which stand for fields that are absent.
        line = build.native(t.STRING, "json_merge_patch('{}', to_json($0))::VARCHAR", row)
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
    engine: Engine, storage: Storage, checkpoint: Unread, location: str
) -> FileActions:
    files = checkpoint.files

    def read(name: str, data_type: t.StructType, parsed: t.StructType | None = None) -> pa.Table:
        more = struct(stats_parsed=parsed).fields if parsed else ()
        source: op.Operator = _scan(
            storage, files, t.StructField(name, t.StructType(data_type.fields + more))
        )
        if parsed:
            members = {field: member(source.output[0], field) for field in data_type.names}
            text = parsed_statistics.to_json(member(source.output[0], "stats_parsed"))
            members["stats"] = build.native(t.STRING, "coalesce($0, $1)", members["stats"], text)
            source = op.project(source, [(name, pack(members))])
        with _naming(files):
            return engine.collect(file_actions.flatten(source, source.output[0], location))

    as_json = Options(checkpoint.metadata.configuration).boolean(STATS_AS_JSON, True)
    parsed = None if as_json else parsed_statistics.data_type(table_schema(checkpoint.metadata))
    return FileActions(read("add", ADD, parsed), read("remove", REMOVE))


def _scan(storage: Storage, files: Sequence[str], *fields: t.StructField) -> op.ParquetScan:
    local = strings(storage.local_paths(files))
    columns = tuple(map(column_for, fields))
    stored = tuple(zip(columns, fields, strict=True))
    return op.ParquetScan(columns, pa.Table.from_arrays([local], ["path"]), stored, len(files))


@contextmanager
def _naming(files: Sequence[str]) -> Iterator[None]:
    try:
        yield
    except ExecutionError as error:
        if not error.error_class.startswith(("FAILED_READ_FILE", "INTERNAL_ERROR")):
            raise
        named = [file for file in files if file in error.message]
        raise actions.damaged(" or ".join(named or files), error.message) from None
