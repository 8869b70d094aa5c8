"""Writes a classic checkpoint, or a V2 one with a sidecar, as the table's properties ask."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING
from uuid import uuid4

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from lochan.core import types as t
from lochan.core.arrow_values import array_of
from lochan.core.settings import Options
from lochan.plan import build
from lochan.plan import operators as op
from lochan.tables.delta import (
    actions,
    features,
    file_actions,
    idempotence,
    parsed_statistics,
    partition_values,
    properties,
    segment,
)
from lochan.tables.delta.actions import CheckpointMetadata, Sidecar
from lochan.tables.delta.checkpoints import STATS_AS_JSON, TABLE_ACTIONS
from lochan.tables.delta.data_writer import FOOTER
from lochan.tables.delta.file_actions import ADD, REMOVE, FileActions, pack
from lochan.tables.delta.schemas import TableSchema
from lochan.tables.delta.state import TableState

if TYPE_CHECKING:
    from lochan.tables.delta.table import DeltaTable

_GROUP_ROWS = 131_072


def write_checkpoint(table: "DeltaTable", state: TableState) -> None:
    storage, directory = table.storage, table.log.directory
    files = state.files(table.engine, storage)
    now = time.time_ns() // 1_000_000
    others = [state.protocol, state.metadata, *idempotence.unexpired(state)]
    others += state.domains.values()
    parts = [_adds(table, state, files.adds), _tombstones(state, files, now)]
    summary: dict[str, object] = {"version": state.version, "numOfAddFiles": len(files.adds)}

    is_v2 = state.metadata.configuration.get("delta.checkpointPolicy") == "v2"
    if is_v2 and features.supports(state.protocol, "v2Checkpoint"):
        rows, stored = _parquet(parts)
        sidecar = Sidecar(f"{uuid4()}.parquet", len(stored), now)
        storage.put(f"{directory}/_sidecars/{sidecar.path}", stored)
        name = f"{state.version:020}.checkpoint.{uuid4()}.json"
        first = CheckpointMetadata(state.version, actions.counted(len(others) + 1))
        data = actions.encode([first, *others, sidecar])
        summary |= {"size": rows + len(others) + 2, "sizeInBytes": len(stored) + len(data)}
        summary["v2Checkpoint"] = {"path": name, "sizeInBytes": len(data), "modificationTime": now}
    else:
        rows, data = _parquet([_table_actions(others), *parts])
        name = segment.checkpoint_name(state.version)
        summary |= {"size": rows, "sizeInBytes": len(data)}
    if storage.put_if_absent(f"{directory}/{name}", data):
        storage.put(f"{directory}/_last_checkpoint", msgspec.json.encode(summary) + b"\n")


def _table_actions(others: Sequence[object]) -> pa.Table:
    lines = msgspec.json.Decoder().decode_lines(actions.encode(others))
    return pa.Table.from_arrays(array_of(lines, TABLE_ACTIONS).flatten(), TABLE_ACTIONS.names)


def _adds(table: "DeltaTable", state: TableState, adds: pa.Table) -> pa.Table:
    rows = adds.select(ADD.names)
    configuration = Options(state.metadata.configuration)
    if configuration.boolean("delta.checkpoint.writeStatsAsStruct"):
        parsed = table.engine.collect(_parsed(table, state.schema, adds))
        rows = pa.Table.from_arrays(rows.columns + parsed.columns, ADD.names + parsed.column_names)
    if not configuration.boolean(STATS_AS_JSON, True):
        rows = rows.drop_columns("stats")
    return _as_actions("add", rows)


def _parsed(table: "DeltaTable", schema: TableSchema, adds: pa.Table) -> op.Operator:
    rows = file_actions.scan(adds, ["stats", "partitionValues"])
    stats, partition = rows.output
    valid = build.native(t.STRING, "CASE WHEN json_valid($0) THEN $0 END", stats)
    parsed = parsed_statistics.data_type(schema, from_doubles=True)
    members = {"stats_parsed": file_actions.from_json(valid, parsed)}
    if values := {
        field.name: partition_values.parse(partition, field, table.context)
        for field in map(schema.field, schema.partition_columns)
    }:
        members["partitionValues_parsed"] = pack(values)
    return op.project(rows, members.items())


def _tombstones(state: TableState, files: FileActions, now: int) -> pa.Table:
    retention = properties.tombstone_retention(Options(state.metadata.configuration))
    oldest = 0 if retention is None else now - retention
    return _as_actions("remove", files.removed_since(oldest + 1).select(REMOVE.names))


def _as_actions(kind: str, rows: pa.Table) -> pa.Table:
    false = pa.Array.from_buffers(pa.bool_(), len(rows), [None, pa.py_buffer(bytes(len(rows)))])
    rows = rows.set_column(rows.column_names.index("dataChange"), "dataChange", false)
    structs = [batch.to_struct_array() for batch in rows.to_batches()]
    return pa.Table.from_arrays([pa.chunked_array(structs, pa.struct(rows.schema))], [kind])


def _parquet(parts: list[pa.Table]) -> tuple[int, bytes]:
    """A file's number of rows, and its bytes. Each part has its own kinds of action."""
    rows = pa.concat_tables(parts, promote_options="default")
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink,
        rows.schema,
        store_decimal_as_integer=True,
        store_schema=False,
        use_dictionary=False,  # paths and statistics never repeat
        data_page_version="1.0",
    ) as writer:
        writer.write_table(rows, _GROUP_ROWS)
        writer.add_key_value_metadata(FOOTER)
    return len(rows), sink.getvalue().to_pybytes()
