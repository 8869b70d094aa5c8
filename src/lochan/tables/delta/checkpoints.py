"""Reads classic, multi-part and V2 checkpoints."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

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
from lochan.storage.parallel import in_parallel
from lochan.storage.readable import open_readable
from lochan.tables.arrays import strings, where_valid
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
_BATCH_ROWS = 32_768  # the text of one column in a batch must stay under 2 GiB
_MOST_READS = 8


class Checkpoint(Struct, frozen=True):
    """Its file actions are in `parquet_files`, and in `json` if that is its format."""

    actions: Sequence[Action]
    parquet_files: tuple[str, ...]
    json: tuple[LogFile, ...]


class Unread(Struct, frozen=True):
    """A checkpoint's Parquet files, and the metadata that says how they hold statistics."""

    files: tuple[str, ...]
    metadata: Metadata


def open_checkpoint(storage: Storage, directory: str, names: Sequence[str]) -> Checkpoint:
    parts = tuple(f"{directory}/{name}" for name in names)
    if parts[0].endswith(".json"):
        top = actions.decode(parts[0], storage.read(parts[0]))
        checkpoint = Checkpoint(top.actions, (), (top,))
    else:
        found = _read(storage, parts, [*TABLE_ACTIONS.names, "sidecar"])
        text = b"\n".join(
            msgspec.json.encode({kind: _without_nulls(action)})
            for kind, arrays in found.items()
            for array in arrays
            for action in where_valid(array, array).to_pylist(maps_as_pydicts="lossy")
        )
        checkpoint = Checkpoint(actions.decode(parts[0], text).actions, parts, ())
    sidecars = tuple(
        paths.absolute(action.sidecar.path, f"{directory}/_sidecars")
        for action in checkpoint.actions
        if action.sidecar
    )
    return msgspec.structs.replace(checkpoint, parquet_files=checkpoint.parquet_files + sidecars)


def read_file_actions(
    engine: Engine, storage: Storage, checkpoint: Unread, location: str
) -> FileActions:
    as_json = Options(checkpoint.metadata.configuration).boolean(STATS_AS_JSON, True)
    wanted = [f"remove.{name}" for name in REMOVE.names]
    wanted += [f"add.{name}" for name in ADD.names if as_json]
    found = _read(storage, checkpoint.files, wanted)
    with _naming(checkpoint.files):
        adds = (
            found["add"] if as_json else _adds_with_parsed_statistics(engine, storage, checkpoint)
        )
        return FileActions(
            file_actions.tabulate(engine, adds, location),
            file_actions.tabulate(engine, found["remove"], location),
        )


def _read(storage: Storage, files: Sequence[str], wanted: list[str]) -> dict[str, list[pa.Array]]:
    """The arrays of each kind of action. pyarrow skips NULL structs far sooner than DuckDB."""
    import pyarrow.parquet as pq

    def read(file: str) -> list[pa.RecordBatch]:
        with _naming([file]), open_readable(storage.readable_now(file)) as opened:
            parquet = pq.ParquetFile(opened, pre_buffer=not storage.is_local)
            return [
                batch
                for index in range(parquet.num_row_groups)
                if (columns := _with_values(parquet.metadata.row_group(index), wanted))
                for batch in parquet.iter_batches(_BATCH_ROWS, [index], columns)
            ]

    found: dict[str, list[pa.Array]] = defaultdict(list)
    # Arrow gives each kind of action one thread, so only the parts can go side by side.
    for batch in chain.from_iterable(in_parallel(read, files, _MOST_READS)):
        for kind, array in zip(batch.schema.names, batch, strict=True):
            found[kind].append(array)
    return found


def _with_values(group: Any, wanted: list[str]) -> list[str]:
    """Without the fields that the footer shows to be all NULL, which still cost time to decode."""
    leaves = set()
    for chunk in map(group.column, range(group.num_columns)):
        counted = chunk.statistics
        if not (counted and counted.has_null_count and counted.null_count == chunk.num_values):
            leaves.add(f"{chunk.path_in_schema}.")
    # An empty map counts as NULL there, and `partitionValues` must stay a map.
    present = [name for name in wanted if any(leaf.startswith(f"{name}.") for leaf in leaves)]
    kinds = {name.partition(".")[0] for name in present}
    maps = (f"{kind}.partitionValues" for kind in kinds)
    return list(dict.fromkeys([*present, *(name for name in maps if name in wanted)]))


def _without_nulls(value: object) -> object:
    """A NULL stands for a field that is absent."""
    if not isinstance(value, dict):
        return value
    return {key: _without_nulls(item) for key, item in value.items() if item is not None}


def _adds_with_parsed_statistics(
    engine: Engine, storage: Storage, checkpoint: Unread
) -> list[pa.Array]:
    parsed = parsed_statistics.data_type(table_schema(checkpoint.metadata))
    field = t.StructField("add", t.StructType(ADD.fields + struct(stats_parsed=parsed).fields))
    add = column_for(field)
    names = storage.each(storage.readable_now, checkpoint.files)
    files = pa.Table.from_arrays([strings(names)], ["path"])
    source = op.ParquetScan((add,), files, ((add, field),), len(files))
    members = {name: member(add, name) for name in ADD.names}
    text = parsed_statistics.to_json(member(add, "stats_parsed"))
    members["stats"] = build.native(t.STRING, "coalesce($0, $1)", members["stats"], text)
    return [batch[0] for batch in engine.stream(op.project(source, [("", pack(members))]))]


@contextmanager
def _naming(files: Sequence[str]) -> Iterator[None]:
    try:
        yield
    except (OSError, pa.ArrowException) as error:
        raise actions.damaged(" or ".join(files), str(error).strip().rstrip(".")) from None
    except ExecutionError as error:
        if not error.error_class.startswith(("FAILED_READ_FILE", "INTERNAL_ERROR")):
            raise
        named = [file for file in files if file in error.message]
        raise actions.damaged(" or ".join(named or files), error.message) from None
