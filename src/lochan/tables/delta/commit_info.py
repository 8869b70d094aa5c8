"""The `commitInfo` action: what Delta's history shows of a transaction."""

import time
from collections import Counter
from collections.abc import Mapping
from uuid import uuid4

import msgspec

from lochan.tables.delta.actions import Metadata
from lochan.tables.delta.row_tracking import is_enabled
from lochan.tables.table import Operation, Table

_WRITE = {
    "numFiles": "files_added",
    "numOutputRows": "rows_written",
    "numOutputBytes": "bytes_added",
}
_REMOVED = {"numRemovedFiles": "files_removed", "numRemovedBytes": "bytes_removed"}
_REWRITE = _REMOVED | {
    "numAddedFiles": "files_added",
    "numAddedBytes": "bytes_added",
    "numCopiedRows": "rows_copied",
    "numAddedChangeFiles": "change_files",
    "numDeletionVectorsAdded": "vectors_added",
    "numDeletionVectorsRemoved": "vectors_removed",
    "numDeletionVectorsUpdated": "vectors_updated",
    "executionTimeMs": "milliseconds",
}
# For each of Delta's metrics, the transaction's count that it reports.
_METRICS = {
    "delete": _REWRITE | {"numDeletedRows": "rows_deleted"},
    "update": _REWRITE | {"numUpdatedRows": "rows_updated"},
    "truncate": {"numRemovedFiles": "files_removed", "executionTimeMs": "milliseconds"},
    "merge": {
        "numSourceRows": "source_rows",
        "numTargetRowsCopied": "rows_copied",
        "numTargetRowsDeleted": "rows_deleted",
        "numTargetRowsUpdated": "rows_updated",
        "numTargetRowsInserted": "rows_inserted",
        "numTargetFilesAdded": "files_added",
        "numTargetFilesRemoved": "files_removed",
        "numTargetBytesAdded": "bytes_added",
        "numTargetBytesRemoved": "bytes_removed",
        "numTargetChangeFilesAdded": "change_files",
        "numTargetDeletionVectorsAdded": "vectors_added",
        "numTargetDeletionVectorsRemoved": "vectors_removed",
        "numTargetDeletionVectorsUpdated": "vectors_updated",
        "numOutputRows": "rows_written",
        "executionTimeMs": "milliseconds",
    },
}


class NamedOperation(msgspec.Struct, frozen=True):
    name: str
    parameters: Mapping[str, object]


def commit_info(
    table: Table,
    operation: Operation | NamedOperation,
    metadata: Metadata,
    mode: str | None,
    counts: Counter[str],
    extra: Mapping[str, object],
    read_version: int | None,
    is_blind_append: bool,
) -> dict[str, object]:
    """`mode` is `Append` or `Overwrite`, or None if the transaction did neither."""
    kind = operation.kind if isinstance(operation, Operation) else ""
    parameters: dict[str, str] = {}
    metrics: Mapping[str, str] = {}
    if mode:
        metrics = _WRITE | (_REMOVED if mode == "Overwrite" else {})
        if "rows_deleted" in counts:  # by replaceWhere, on more than partitions
            metrics = _WRITE | _METRICS["delete"]
    if isinstance(operation, NamedOperation):
        name = operation.name
    elif kind in _METRICS:
        name, metrics = kind.upper(), _METRICS[kind]
    elif kind in ("create", "replace"):
        name = "CREATE TABLE" if kind == "create" else "CREATE OR REPLACE TABLE"
        name += " AS SELECT" if mode else ""
        parameters["partitionBy"] = _json(metadata.partition_columns)
        parameters["properties"] = _json(metadata.configuration)
        if metadata.description is not None:
            parameters["description"] = metadata.description
    else:
        name, parameters = "WRITE", {"mode": mode or "Append", "partitionBy": "[]"}
    now = time.time_ns() // 1_000_000
    counts = counts + Counter(milliseconds=now - table.context.now // 1000)
    info = {
        "timestamp": now,
        "operation": name,
        "operationParameters": parameters
        | {
            k: v if isinstance(v, str | None) else _json(v) for k, v in operation.parameters.items()
        },
        "readVersion": read_version,
        "isolationLevel": "Serializable",
        "isBlindAppend": is_blind_append,
        "operationMetrics": {metric: str(counts[count]) for metric, count in metrics.items()}
        | {k: str(v) for k, v in extra.items()},
        "userMetadata": table.options.get("userMetadata")
        or table.context.settings.get("spark.databricks.delta.commitInfo.userMetadata"),
        "tags": {"delta.rowTracking.preserved": "true"} if is_enabled(metadata) else None,
        "engineInfo": "Lochan",
        "txnId": str(uuid4()),
    }
    return {key: value for key, value in info.items() if value is not None}


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
