"""The `commitInfo` action: what Delta's history shows of a transaction."""

import time
from collections import Counter
from collections.abc import Mapping
from uuid import uuid4

import msgspec

from lochan.tables.delta.actions import Metadata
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
    "numDeletionVectorsRemoved": "vectors_removed",
    "executionTimeMs": "milliseconds",
}
# For each of Delta's metrics, the transaction's count that it reports.
_METRICS = {
    "delete": _REWRITE | {"numDeletedRows": "rows_deleted"},
    "update": _REWRITE | {"numUpdatedRows": "rows_updated"},
    "truncate": {"numRemovedFiles": "files_removed", "executionTimeMs": "milliseconds"},
    "merge": {
        "numTargetRowsCopied": "rows_copied",
        "numTargetRowsDeleted": "rows_deleted",
        "numTargetRowsUpdated": "rows_updated",
        "numTargetRowsInserted": "rows_inserted",
        "numTargetFilesAdded": "files_added",
        "numTargetFilesRemoved": "files_removed",
        "numTargetBytesAdded": "bytes_added",
        "numTargetBytesRemoved": "bytes_removed",
        "numTargetChangeFilesAdded": "change_files",
        "numTargetDeletionVectorsRemoved": "vectors_removed",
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
    new_metadata: Metadata | None,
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
        metrics = _WRITE | (_REMOVED if counts["files_removed"] else {})
    if isinstance(operation, NamedOperation):
        name = operation.name
    elif kind in _METRICS:
        name, metrics = kind.upper(), _METRICS[kind]
    elif kind in ("create", "replace") and new_metadata:
        name = "CREATE TABLE" if kind == "create" else "CREATE OR REPLACE TABLE"
        name += " AS SELECT" if mode else ""
        parameters["partitionBy"] = _json(new_metadata.partition_columns)
        parameters["properties"] = _json(new_metadata.configuration)
        if new_metadata.description is not None:
            parameters["description"] = new_metadata.description
    else:
        name, parameters = "WRITE", {"mode": mode or "Append", "partitionBy": "[]"}
    now = time.time_ns() // 1_000_000
    counts = counts + Counter(milliseconds=now - table.context.now // 1000)
    info = {
        "timestamp": now,
        "operation": name,
        "operationParameters": parameters
        | {k: v if isinstance(v, str) else _json(v) for k, v in operation.parameters.items()},
        "readVersion": read_version,
        "isolationLevel": "Serializable",
        "isBlindAppend": is_blind_append,
        "operationMetrics": {metric: str(counts[count]) for metric, count in metrics.items()}
        | {k: str(v) for k, v in extra.items()},
        "userMetadata": table.options.get("userMetadata")
        or table.context.settings.get("spark.databricks.delta.commitInfo.userMetadata"),
        "engineInfo": "Lochan",
        "txnId": str(uuid4()),
    }
    return {key: value for key, value in info.items() if value is not None}


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
