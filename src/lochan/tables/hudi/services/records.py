"""The Avro records of the services' plans and results.

Hudi resolves each against its own schema by field name, and gives what is left out its default.
"""

import io
from functools import cache
from typing import Any

Record = dict[str, Any]

_NAMESPACE = "org.apache.hudi.avro.model"
# Hudi's upgrade reads the archive in the writer's schema, and casts its text to Java's String.
_AS_JAVA_STRING = {"avro.java.string": "String"}
_STRINGS = ["string"]
_FILE_LISTS = {"partitionPath": "string", "successDeleteFiles": _STRINGS}
_FILE_LISTS |= {"failedDeleteFiles": _STRINGS}
_COUNTS = """numWrites numDeletes numUpdateWrites numInserts totalWriteBytes totalWriteErrors
    totalLogRecords totalUpdatedRecordsCompacted totalLogBlocks totalCorruptLogBlock
    totalRollbackBlocks fileSizeInBytes"""
_COMMIT = {
    "partitionToWriteStats": (["HoodieWriteStat"],),
    "extraMetadata": ("string",),
    "operationType": "string",
}
_SLICE = {
    **dict.fromkeys(("dataFilePath", "fileId", "partitionPath", "bootstrapFilePath"), "string"),
    "deltaFilePaths": _STRINGS,
}

# `[x]` is an array of x, and `(x,)` a map to x.
_RECORDS: dict[str, dict[str, Any]] = {
    "HoodieInstantInfo": {"commitTime": "string", "action": "string"},
    "HoodieActionInstant": {"timestamp": "string", "action": "string", "state": "string"},
    "HoodieWriteStat": {
        **dict.fromkeys(("fileId", "path", "prevCommit", "partitionPath"), "string"),
        **dict.fromkeys(_COUNTS.split(), "long"),
    },
    "HoodieCommitMetadata": _COMMIT,
    "HoodieReplaceCommitMetadata": _COMMIT | {"partitionToReplaceFileIds": (_STRINGS,)},
    "HoodieCleanFileInfo": {"filePath": "string", "isBootstrapBaseFile": "boolean"},
    "HoodieCleanerPlan": {
        "earliestInstantToRetain": "HoodieActionInstant",
        "lastCompletedCommitTimestamp": "string",
        "policy": "string",
        "filesToBeDeletedPerPartition": (_STRINGS,),
        "version": "int",
        "filePathsToBeDeletedPerPartition": (["HoodieCleanFileInfo"],),
        "partitionsToBeDeleted": _STRINGS,
        "extraMetadata": ("string",),
    },
    "HoodieCleanPartitionMetadata": _FILE_LISTS
    | {"policy": "string", "deletePathPatterns": _STRINGS, "isPartitionDeleted": "boolean"},
    "HoodieCleanMetadata": {
        "startCleanTime": "string",
        "timeTakenInMillis": "long",
        "totalFilesDeleted": "int",
        "earliestCommitToRetain": "string",
        "lastCompletedCommitTimestamp": "string",
        "partitionMetadata": ("HoodieCleanPartitionMetadata",),
        "version": "int",
        "bootstrapPartitionMetadata": ("HoodieCleanPartitionMetadata",),
        "extraMetadata": ("string",),
    },
    "HoodieRollbackRequest": {
        **dict.fromkeys(("partitionPath", "fileId", "latestBaseInstant"), "string"),
        "filesToBeDeleted": _STRINGS,
        "logBlocksToBeDeleted": ("long",),
    },
    "HoodieRollbackPlan": {
        "instantToRollback": "HoodieInstantInfo",
        "RollbackRequests": ["HoodieRollbackRequest"],
    },
    "HoodieRollbackPartitionMetadata": _FILE_LISTS
    | {"rollbackLogFiles": ("long",), "logFilesFromFailedCommit": ("long",)},
    "HoodieRollbackMetadata": {
        "startRollbackTime": "string",
        "timeTakenInMillis": "long",
        "totalFilesDeleted": "int",
        "commitsRollback": _STRINGS,
        "partitionMetadata": ("HoodieRollbackPartitionMetadata",),
        "instantsRollback": ["HoodieInstantInfo"],
    },
    "HoodieRestorePlan": {
        "instantsToRollback": ["HoodieInstantInfo"],
        "savepointToRestoreTimestamp": "string",
    },
    "HoodieRestoreMetadata": {
        "startRestoreTime": "string",
        "timeTakenInMillis": "long",
        "instantsToRollback": _STRINGS,
        "hoodieRestoreMetadata": (["HoodieRollbackMetadata"],),
        "restoreInstantInfo": ["HoodieInstantInfo"],
    },
    "HoodieSavepointPartitionMetadata": {"partitionPath": "string", "savepointDataFile": _STRINGS},
    "HoodieSavepointMetadata": {
        "savepointedBy": "string",
        "savepointedAt": "long",
        "comments": "string",
        "partitionMetadata": ("HoodieSavepointPartitionMetadata",),
    },
    "HoodieCompactionOperation": _SLICE | {"baseInstantTime": "string", "metrics": ("double",)},
    "HoodieCompactionPlan": {"operations": ["HoodieCompactionOperation"], "version": "int"},
    "HoodieSliceInfo": _SLICE,
    "HoodieClusteringGroup": {
        "slices": ["HoodieSliceInfo"],
        "metrics": ("double",),
        "numOutputFileGroups": "int",
        "extraMetadata": ("string",),
    },
    "HoodieClusteringStrategy": {"strategyClassName": "string", "strategyParams": ("string",)},
    "HoodieClusteringPlan": {
        "inputGroups": ["HoodieClusteringGroup"],
        "strategy": "HoodieClusteringStrategy",
        "extraMetadata": ("string",),
        "preserveHoodieMetadata": "boolean",
    },
    "HoodieRequestedReplaceMetadata": {
        "operationType": "string",
        "clusteringPlan": "HoodieClusteringPlan",
        "extraMetadata": ("string",),
    },
    "HoodieArchivedMetaEntry": {
        **dict.fromkeys(("commitTime", "actionType", "actionState"), "string"),
        "stateTransitionTime": "string",
        "hoodieCommitMetadata": "HoodieCommitMetadata",
        "hoodieReplaceCommitMetadata": "HoodieReplaceCommitMetadata",
        "hoodieRequestedReplaceMetadata": "HoodieRequestedReplaceMetadata",
        "hoodieCleanMetadata": "HoodieCleanMetadata",
        "hoodieCleanerPlan": "HoodieCleanerPlan",
        "hoodieCompactionPlan": "HoodieCompactionPlan",
        "hoodieRollbackMetadata": "HoodieRollbackMetadata",
    },
}


def serialize(name: str, record: Record) -> bytes:
    """The content of a timeline file."""
    import fastavro

    buffer = io.BytesIO()
    fastavro.writer(buffer, parsed_schema(name), [record])
    return buffer.getvalue()


@cache
def parsed_schema(name: str) -> Any:
    import fastavro

    return fastavro.parse_schema(schema(name))


def schema(name: str) -> Any:
    return _type(name, set())


def _type(kind: Any, defined: set[str]) -> Any:
    if isinstance(kind, list):
        return {"type": "array", "items": _type(kind[0], defined)}
    if isinstance(kind, tuple):
        return {"type": "map", "values": _type(kind[0], defined), **_AS_JAVA_STRING}
    if kind == "string":
        return {"type": kind, **_AS_JAVA_STRING}
    if kind not in _RECORDS or kind in defined:
        return kind
    defined.add(kind)
    fields = [
        {"name": name, "type": ["null", _type(inner, defined)], "default": None}
        for name, inner in _RECORDS[kind].items()
    ]
    return {"type": "record", "name": kind, "namespace": _NAMESPACE, "fields": fields}
