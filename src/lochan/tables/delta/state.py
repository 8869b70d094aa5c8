"""A table at one version, as replaying its log gives it. It belongs to no session or engine."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Struct

from lochan.engine.engine import Engine
from lochan.storage.base import Entry, Storage
from lochan.tables.delta import actions, checkpoints, file_actions
from lochan.tables.delta.actions import (
    Action,
    DomainMetadata,
    LogFile,
    Metadata,
    Protocol,
    SetTransaction,
)
from lochan.tables.delta.file_actions import FileActions
from lochan.tables.delta.schemas import TableSchema, table_schema


class Anchor(Struct, frozen=True):
    """A state's newest log file. While it is unchanged, so is the history that led to it."""

    entry: Entry
    head: bytes


class Replay(Struct, frozen=True):
    """File actions not reconciled yet: an append needs none of them.

    `base` is a reconciled set, or the Parquet files of a checkpoint. `tail` is newer JSON.
    """

    base: FileActions | checkpoints.Unread | None = None
    tail: tuple[bytes, ...] = ()
    checksum: str | None = None  # the path of a Version Checksum File for the result


class TableState(Struct, eq=False, dict=True):
    """Only `replay` and `derived` ever change, and never in meaning, so threads can share it."""

    location: str
    version: int
    anchor: Anchor
    protocol: Protocol
    metadata: Metadata
    transactions: Mapping[str, SetTransaction]
    domains: Mapping[str, DomainMetadata]
    replay: Replay
    # Arrow tables computed from the files, such as their typed partition values.
    derived: dict[object, Any] = {}

    @cached_property
    def schema(self) -> TableSchema:
        return table_schema(self.metadata, honour_mapping=self.protocol.min_reader_version > 1)

    @property
    def nbytes(self) -> int:
        replay = self.replay
        tables = list(self.derived.values())
        if isinstance(replay.base, FileActions):
            tables += [replay.base.adds, replay.base.removes]
        held: int = sum(table.get_total_buffer_size() for table in tables)
        return held + sum(map(len, replay.tail))

    def files(self, engine: Engine, storage: Storage) -> FileActions:
        replay = self.replay
        files = replay.base
        if not isinstance(files, FileActions):
            files = (
                checkpoints.read_file_actions(engine, storage, files, self.location)
                if files
                else FileActions(file_actions.no_rows(), file_actions.no_rows())
            )
        if replay.tail:
            files = files.then(file_actions.reconcile(engine, replay.tail, self.location))
        if replay.checksum:
            _verify(storage, replay.checksum, files)
        self.replay = Replay(files)
        return files

    def advance(self, version: int, anchor: Anchor, commits: Sequence[LogFile]) -> "TableState":
        current = Action(protocol=self.protocol, meta_data=self.metadata)
        return _replay(self.location, version, anchor, [current], self.replay, commits, self)


class _Checksum(Struct, rename="camel"):
    num_files: int
    table_size_bytes: int


def _verify(storage: Storage, path: str, files: FileActions) -> None:
    """Nothing else shows that a commit was cut short at the end of a line."""
    try:
        expected = msgspec.json.decode(storage.read(path), type=_Checksum)
    except (FileNotFoundError, msgspec.DecodeError):  # it is optional, and may be half written
        return
    found = _Checksum(len(files.adds), sum(filter(None, files.adds["size"].to_pylist())))
    if found != expected:
        reason = (
            f"the log gives {found.num_files} files of {found.table_size_bytes} bytes, and {path}"
            f" says {expected.num_files} of {expected.table_size_bytes}. A commit may be cut short"
        )
        raise actions.damaged(path.rpartition("/")[0], reason)


def load_state(
    location: str,
    version: int,
    anchor: Anchor,
    checkpoint: checkpoints.Checkpoint | None,
    commits: Sequence[LogFile],
) -> TableState:
    if checkpoint is None:
        return _replay(location, version, anchor, (), Replay(), commits)
    metadata = next((action.meta_data for action in checkpoint.actions if action.meta_data), None)
    base = checkpoints.Unread(checkpoint.parquet_files, metadata or Metadata(""))
    replay = Replay(base if base.files else None, tuple(file.data for file in checkpoint.json))
    return _replay(location, version, anchor, checkpoint.actions, replay, commits)


def _replay(
    location: str,
    version: int,
    anchor: Anchor,
    first: Iterable[Action],
    replay: Replay,
    commits: Sequence[LogFile],
    before: TableState | None = None,
) -> TableState:
    protocol, metadata = None, None
    transactions = dict(before.transactions) if before else {}
    domains = dict(before.domains) if before else {}
    for action in (*first, *(action for commit in commits for action in commit.actions)):
        protocol = action.protocol or protocol
        metadata = action.meta_data or metadata
        if action.txn:
            transactions[action.txn.app_id] = action.txn
        if domain := action.domain_metadata:
            domains[domain.domain] = domain
            if domain.removed:
                del domains[domain.domain]
    if protocol is None or metadata is None:
        missing = "metaData" if protocol else "protocol"
        reason = f"it has no {missing} action up to version {version}"
        raise actions.damaged(f"{location}/_delta_log", reason)
    replay = Replay(replay.base, (*replay.tail, *(commit.data for commit in commits)))
    return TableState(location, version, anchor, protocol, metadata, transactions, domains, replay)
