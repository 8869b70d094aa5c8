"""Writes a classic checkpoint, or a V2 one with a sidecar, as the table's properties ask."""

import time
from collections.abc import Mapping
from typing import TYPE_CHECKING
from uuid import uuid4

import msgspec

from lochan.core import types as t
from lochan.core.settings import Options
from lochan.engine.parquet_write import ParquetLayout
from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.typed import FALSE, Expression, literal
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
from lochan.tables.delta.file_actions import ADD, REMOVE, member, pack
from lochan.tables.delta.state import TableState

if TYPE_CHECKING:
    from lochan.tables.delta.table import DeltaTable

# Rows, and the value of each kind of action in them.
_Part = tuple[op.Operator, Mapping[str, Expression]]


def write_checkpoint(table: "DeltaTable", state: TableState) -> None:
    storage, directory = table.storage, table.log.directory
    files = state.files(table.engine, storage)
    now = time.time_ns() // 1_000_000
    others = [state.protocol, state.metadata, *idempotence.unexpired(state)]
    others += state.domains.values()
    parts = [_adds(table, state, files), _tombstones(state, files, now)]
    summary: dict[str, object] = {"version": state.version, "numOfAddFiles": len(files.adds)}

    is_v2 = state.metadata.configuration.get("delta.checkpointPolicy") == "v2"
    if is_v2 and features.supports(state.protocol, "v2Checkpoint"):
        rows, stored = _parquet(table, parts)
        sidecar = Sidecar(f"{uuid4()}.parquet", len(stored), now)
        storage.put(f"{directory}/_sidecars/{sidecar.path}", stored)
        name = f"{state.version:020}.checkpoint.{uuid4()}.json"
        data = actions.encode([CheckpointMetadata(state.version), *others, sidecar])
        summary |= {"size": rows + len(others) + 2, "sizeInBytes": len(stored) + len(data)}
        summary["v2Checkpoint"] = {"path": name, "sizeInBytes": len(data), "modificationTime": now}
    else:
        text = file_actions.lines([actions.encode(others)])
        parsed = op.project(text, [("", file_actions.from_json(text.output[0], TABLE_ACTIONS))])
        members = {name: member(parsed.output[0], name) for name in TABLE_ACTIONS.names}
        rows, data = _parquet(table, [(parsed, members), *parts])
        name = segment.checkpoint_name(state.version)
        summary |= {"size": rows, "sizeInBytes": len(data)}
    if storage.put_if_absent(f"{directory}/{name}", data):
        storage.put(f"{directory}/_last_checkpoint", msgspec.json.encode(summary) + b"\n")


def _adds(table: "DeltaTable", state: TableState, files: file_actions.FileActions) -> _Part:
    rows, schema = file_actions.scan(files.adds, ADD.names), state.schema
    members: dict[str, Expression] = {column.name: column for column in rows.output}
    configuration = Options(state.metadata.configuration)
    if configuration.boolean("delta.checkpoint.writeStatsAsStruct"):
        parsed = parsed_statistics.data_type(schema, from_doubles=True)
        valid = build.native(t.STRING, "CASE WHEN json_valid($0) THEN $0 END", members["stats"])
        members["stats_parsed"] = file_actions.from_json(valid, parsed)
        if values := {
            field.name: partition_values.parse(members["partitionValues"], field, table.context)
            for field in map(schema.field, schema.partition_columns)
        }:
            members["partitionValues_parsed"] = pack(values)
    if not configuration.boolean(STATS_AS_JSON, True):
        del members["stats"]
    return rows, {"add": pack(members | {"dataChange": FALSE})}


def _tombstones(state: TableState, files: file_actions.FileActions, now: int) -> _Part:
    rows = file_actions.scan(files.removes, REMOVE.names)
    members: dict[str, Expression] = {column.name: column for column in rows.output}
    retention = properties.tombstone_retention(Options(state.metadata.configuration))
    oldest = literal(0 if retention is None else now - retention, t.LONG)
    unexpired = op.where(rows, build.compare(">", members["deletionTimestamp"], oldest))
    return unexpired, {"remove": pack(members | {"dataChange": FALSE})}


def _parquet(table: "DeltaTable", parts: list[_Part]) -> tuple[int, bytes]:
    """A file's number of rows, and its bytes."""
    types = {name: value.type for _, values in parts for name, value in values.items()}
    plan = op.union_all(
        [
            op.project(rows, [(n, values.get(n, literal(None, types[n]))) for n in types])
            for rows, values in parts
        ]
    )
    layout = ParquetLayout(file_actions.struct(**types), 0, None, footer=FOOTER)
    with table.storage.staging(table.log.directory) as staging:
        (written,) = table.engine.write_parquet(plan, staging, layout)
        with open(written.path, "rb") as file:
            return written.rows, file.read()
