"""The archived timeline: log files in layout 1, and a tree of Parquet files in layout 2."""

import io
import re
import struct
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import msgspec

from lochan.tables.hudi import log_format, records
from lochan.tables.hudi.commit_metadata import CommitMetadata, ReplaceCommitMetadata
from lochan.tables.hudi.errors import damaged, decoding
from lochan.tables.hudi.instant_files import (
    Record,
    decode,
    parsed_schema,
    read_plan,
    read_record,
    schema,
)
from lochan.tables.hudi.services.state import COMMITS, TableState
from lochan.tables.hudi.timeline import REPLACE_COMMIT, Instant, format_time, read_manifest

if TYPE_CHECKING:
    import pyarrow as pa

_LOG_NAME = re.compile(r"\.commits_\.archive\.(\d+)(_\d+-\d+-\d+)?")
_MANIFEST = re.compile(r"manifest_(\d+)")
_FILES_PER_LEVEL = 10
_MANIFESTS_KEPT = 3
_LARGEST_MERGE = 2**28
# The field of an entry that holds each file's record.
_ENTRY_FIELDS: dict[tuple[str, str], tuple[str, type[Record]]] = {
    ("commit", "completed"): ("hoodieCommitMetadata", CommitMetadata),
    ("deltacommit", "completed"): ("hoodieCommitMetadata", CommitMetadata),
    (REPLACE_COMMIT, "completed"): ("hoodieReplaceCommitMetadata", ReplaceCommitMetadata),
    (REPLACE_COMMIT, "requested"): (
        "hoodieRequestedReplaceMetadata",
        records.RequestedReplaceMetadata,
    ),
    ("clean", "completed"): ("hoodieCleanMetadata", records.CleanMetadata),
    ("clean", "requested"): ("hoodieCleanerPlan", records.CleanerPlan),
    ("rollback", "completed"): ("hoodieRollbackMetadata", records.RollbackMetadata),
    ("compaction", "requested"): ("hoodieCompactionPlan", records.CompactionPlan),
}
_ENTRY: Any = msgspec.defstruct(
    "ArchivedMetaEntry",
    [
        *(
            (name, str)
            for name in ("commitTime", "actionType", "actionState", "stateTransitionTime")
        ),
        *dict(_ENTRY_FIELDS.values()).items(),
    ],
)


def append(state: TableState, instants: Sequence[Sequence[Instant]]) -> None:
    """Takes the states of each instant, from requested to completed."""
    if state.config.layout_version >= 2:
        _Tree(state).append(instants)
    else:
        _append_log(state, [one for states in instants for one in states])


def commits(state: TableState, after: str) -> Iterator[tuple[Instant, CommitMetadata]]:
    """In no order. A commit comes twice if an archival died before it had deleted anything."""
    if state.config.layout_version >= 2:
        return _Tree(state).commits(after)
    return (found for found in _logged_commits(state) if found[0].time > after)


def completion_time(state: TableState, instant: Instant) -> str:
    """Layout 1 has only the time at which the file was written."""
    if instant.completion_time:
        return instant.completion_time
    entry = state.storage.stat(state.timeline.path(instant))
    written = datetime.fromtimestamp(entry.modified / 1000 if entry else 0, UTC)
    return max(instant.time, format_time(state.timeline.on_clock(written)))


def _log_directory(state: TableState) -> str:
    folder = state.config.values.get("hoodie.archivelog.folder") or "archived"
    return f"{state.location}/.hoodie/{folder}"


def _logs(state: TableState) -> dict[str, int]:
    directory = _log_directory(state)
    found = filter(None, map(_LOG_NAME.fullmatch, state.storage.names(directory)))
    return {f"{directory}/{name[0]}": int(name[1]) for name in found}


def _append_log(state: TableState, instants: Sequence[Instant]) -> None:
    import fastavro

    content = [struct.pack(">ii", 3, len(instants))]
    for instant in instants:
        entry: dict[str, Any] = {
            "commitTime": instant.time,
            "actionType": instant.action,
            "actionState": instant.state.upper(),
            "stateTransitionTime": completion_time(state, instant),
        }
        if known := _ENTRY_FIELDS.get((instant.action, instant.state)):
            field, kind = known
            read = read_record if instant.state == "completed" else read_plan
            entry[field] = _without_nulls(msgspec.to_builtins(read(state.timeline, instant, kind)))
        datum = io.BytesIO()
        fastavro.schemaless_writer(datum, parsed_schema(_ENTRY), entry)
        content += [struct.pack(">i", datum.tell()), datum.getvalue()]
    header = {log_format.SCHEMA: msgspec.json.encode(schema(_ENTRY)).decode()}
    block = log_format.serialize(log_format.AVRO_BLOCK, header, b"".join(content))
    version = max(_logs(state).values(), default=0) + 1
    name = f"{_log_directory(state)}/.commits_.archive.{version}_1-0-1"
    state.prepare()
    if not state.storage.put_if_absent(name, block):
        raise FileExistsError(f"Another writer is archiving to {name}.")


def _without_nulls(record: Any) -> Any:
    """A commit's JSON may map a key to null, which its Avro form cannot."""
    if not record or not record.get("extraMetadata"):
        return record
    extra = {key: text for key, text in record["extraMetadata"].items() if text is not None}
    return record | {"extraMetadata": extra}


def _logged_commits(state: TableState) -> Iterator[tuple[Instant, CommitMetadata]]:
    for path in _logs(state):
        with decoding(state.storage, path) as log:
            yield from _commits_in(log)


def _commits_in(log: bytes) -> Iterator[tuple[Instant, CommitMetadata]]:
    import fastavro

    for block in log_format.parse(log):
        if block.type != log_format.AVRO_BLOCK or block.content is None:
            continue
        written = fastavro.parse_schema(msgspec.json.decode(block.header[log_format.SCHEMA]))
        data = io.BytesIO(block.content[8:])
        while data.read(4):
            entry: Any = fastavro.schemaless_reader(data, written)
            action = entry["actionType"]
            if action in COMMITS and entry["actionState"] == "COMPLETED":
                completion = entry.get("stateTransitionTime")
                instant = Instant(entry["commitTime"], action, "completed", completion)
                record = entry[_ENTRY_FIELDS[action, "completed"][0]]
                yield instant, msgspec.convert(record or {}, CommitMetadata)


class _Tree:
    """Files are named `<first instant>_<last instant>_<level>.parquet`; a manifest lists them."""

    def __init__(self, state: TableState) -> None:
        self._state = state
        self._storage = state.storage
        self._directory = state.timeline.history_directory

    def files(self, version: int | None = None) -> dict[str, int]:
        """Each one's size."""
        version = version or max(self._versions(), default=0)
        return read_manifest(self._storage, self._path(f"manifest_{version}")) if version else {}

    def read(self, name: str, columns: list[str] | None = None) -> "pa.Table":
        import pyarrow as pa
        import pyarrow.parquet as pq

        with decoding(self._storage, self._path(name)) as data:
            return pq.ParquetFile(pa.BufferReader(data)).read(columns)

    def commits(self, after: str) -> Iterator[tuple[Instant, CommitMetadata]]:
        for name in self.files():
            rows = self.read(name)
            try:
                # The name of a file that an upgrade made does not bound its times.
                for row in rows.to_pylist():
                    if row["action"] in COMMITS and row["instantTime"] > after:
                        time, data = row["instantTime"], row["metadata"]
                        instant = Instant(time, row["action"], "completed", row["completionTime"])
                        yield instant, decode(data, CommitMetadata) if data else CommitMetadata()
            except Exception as error:
                raise damaged(self._path(name), error) from None

    def append(self, instants: Sequence[Sequence[Instant]]) -> None:
        import pyarrow as pa

        def content(instant: Instant) -> bytes | None:
            return self._storage.read(self._state.timeline.path(instant)) or None

        rows = [
            {
                "instantTime": states[-1].time,
                "completionTime": states[-1].completion_time,
                "action": states[-1].action,
                "metadata": content(states[-1]),
                "plan": content(states[0]) if states[0].state == "requested" else None,
                "version": 1,
            }
            for states in instants
        ]
        texts = [(name, pa.string()) for name in ("instantTime", "completionTime", "action")]
        data = [("metadata", pa.binary()), ("plan", pa.binary())]
        columns = pa.schema([*texts, *data, pa.field("version", pa.int32(), nullable=False)])
        files = self.files()
        for name in files.keys() - self._storage.names(self._directory):
            # The file that it meant would be deleted, as one that no manifest lists.
            manifest = self._path(f"manifest_{max(self._versions())}")
            raise damaged(manifest, f"it lists {name}, which is not there")
        self._state.prepare()
        self._write(files, pa.Table.from_pylist(rows, columns), 0)
        level = 0
        while True:
            names = sorted(name for name in files if name.endswith(f"_{level}.parquet"))
            names, level = names[:_FILES_PER_LEVEL], level + 1
            if len(names) < _FILES_PER_LEVEL or sum(map(files.__getitem__, names)) > _LARGEST_MERGE:
                break
            merged = pa.concat_tables(
                self.read(name, columns.names).cast(columns) for name in names
            )
            files = {name: size for name, size in files.items() if name not in names}
            self._write(files, merged, level)
        self._publish(files)

    def _write(self, files: dict[str, int], rows: "pa.Table", level: int) -> None:
        import pyarrow.parquet as pq

        times, buffer = rows["instantTime"].to_pylist(), io.BytesIO()
        name = f"{min(times)}_{max(times)}_{level}.parquet"
        pq.write_table(
            rows,
            buffer,
            store_schema=False,
            write_statistics=["instantTime"],
            data_page_version="1.0",
        )
        self._storage.put(self._path(name), buffer.getvalue())
        files[name] = buffer.tell()

    def _publish(self, files: dict[str, int]) -> None:
        versions = self._versions()
        versions.append(max(versions, default=0) + 1)
        entries = [{"fileName": name, "fileLen": size} for name, size in files.items()]
        path = self._path(f"manifest_{versions[-1]}")
        if not self._storage.put_if_absent(path, msgspec.json.encode({"files": entries})):
            raise FileExistsError(f"Another writer is archiving to {path}.")
        self._storage.put(self._path("_version_"), str(versions[-1]).encode())
        # Readers may be at an earlier manifest still.
        kept = {name for version in versions[-_MANIFESTS_KEPT:] for name in self.files(version)}
        for version in versions[:-_MANIFESTS_KEPT]:
            self._storage.delete(self._path(f"manifest_{version}"))
        for name in self._storage.names(self._directory):
            if name.endswith(".parquet") and name not in kept:
                self._storage.delete(self._path(name))

    def _versions(self) -> list[int]:
        found = filter(None, map(_MANIFEST.fullmatch, self._storage.names(self._directory)))
        return sorted(int(name[1]) for name in found)

    def _path(self, name: str) -> str:
        return f"{self._directory}/{name}"
