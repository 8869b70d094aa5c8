"""What a completed commit says of its files."""

from collections.abc import Iterable

import msgspec

from lochan.tables.hudi.instant_files import (
    Int,
    Record,
    read_record,
    serialize,
)
from lochan.tables.hudi.timeline import REPLACE_COMMIT, Instant, Timeline

LATEST_SCHEMA = "latest_schema"  # of a table that uses schema on read


class WriteStat(Record, frozen=True):
    """One file that a commit wrote. `path` is relative to the table."""

    file_id: str | None = None
    path: str | None = None
    partition_path: str | None = None
    prev_commit: str | None = "null"
    num_writes: int | None = 0
    num_inserts: int | None = 0
    num_update_writes: int | None = 0
    num_deletes: int | None = 0
    total_write_bytes: int | None = 0
    file_size_in_bytes: int | None = 0
    total_write_errors: int | None = 0
    total_log_records: int | None = 0
    total_log_blocks: int | None = 0
    total_corrupt_log_block: int | None = 0
    total_rollback_blocks: int | None = 0
    total_log_files_compacted: int | None = 0
    total_log_size_compacted: int | None = 0
    total_updated_records_compacted: int | None = 0
    # Only for a log file.
    log_version: Int | None = None
    log_offset: int | None = None
    base_file: str | None = None
    log_files: list[str] | None = None


class CommitMetadata(Record, frozen=True):
    partition_to_write_stats: dict[str, list[WriteStat]] | None = None
    extra_metadata: dict[str, str | None] | None = None
    operation_type: str | None = None
    compacted: bool | None = False
    partition_to_replace_file_ids: dict[str, list[str]] | None = None


class ReplaceCommitMetadata(CommitMetadata, frozen=True):
    """Avro tells the two apart by name."""


def by_partition(stats: Iterable[WriteStat]) -> dict[str, list[WriteStat]]:
    grouped: dict[str, list[WriteStat]] = {}
    for stat in stats:
        grouped.setdefault(stat.partition_path or "", []).append(stat)
    return grouped


def read_commit(timeline: Timeline, instant: Instant) -> CommitMetadata:
    return read_record(timeline, instant, CommitMetadata)


def serialize_commit(metadata: CommitMetadata, action: str, layout_version: int) -> bytes:
    if action == REPLACE_COMMIT:
        metadata = ReplaceCommitMetadata(*msgspec.structs.astuple(metadata))
    if layout_version >= 2:
        return serialize(metadata)
    record = msgspec.to_builtins(metadata)
    if action != REPLACE_COMMIT:
        del record["partitionToReplaceFileIds"]
    return msgspec.json.format(msgspec.json.encode(record))
