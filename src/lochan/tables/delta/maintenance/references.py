"""The files on disk that a table's actions refer to."""

from collections.abc import Iterable, Iterator

import msgspec
import pyarrow as pa
from msgspec import Struct

from lochan.core.arrow_values import compute
from lochan.core.errors import ExecutionError
from lochan.storage.locations import root_of
from lochan.tables.delta import actions, deletion_vectors, paths
from lochan.tables.delta.actions import DeletionVector
from lochan.tables.delta.log import DeltaLog
from lochan.tables.delta.segment import Listing, commit_name
from lochan.tables.delta.state import TableState
from lochan.tables.table import Table

_SHOWN = 10


class _File(Struct, rename="camel", gc=False):
    path: str
    deletion_vector: DeletionVector | None = None
    deletion_timestamp: int | None = None


class _Line(Struct, gc=False):
    remove: _File | None = None
    cdc: _File | None = None


def of_actions(files: pa.Table, location: str) -> list[str]:
    """The data files and deletion vectors of some rows of `FileActions`."""
    found = compute("drop_null", files["deletionVector"]).to_pylist()
    vectors = msgspec.convert(found, list[DeletionVector])
    return [*files["file"].to_pylist(), *_vector_files(vectors, location)]


def retained(log: DeltaLog, state: TableState, since: int) -> Iterator[str]:
    """What any version that was the newest at or after `since` needs, its change data too."""
    files = state.files(log.engine, log.storage)
    yield from of_actions(files.adds, log.location)
    yield from of_actions(files.removed_since(since), log.location)
    # A checkpoint holds no change data, and may have dropped tombstones that are newer.
    yield from superseded(log, since)


def superseded(log: DeltaLog, since: int) -> Iterator[str]:
    """What the commits since then removed, and their change data."""
    entries = {entry.name: entry for entry in log.storage.entries(log.directory)}
    decoder = msgspec.json.Decoder(_Line)

    def named(path: str) -> list[_File]:
        try:
            lines = decoder.decode_lines(log.storage.read(path))
        except msgspec.DecodeError as error:
            raise actions.damaged(path, str(error)) from None
        return list(filter(None, (line.remove or line.cdc for line in lines)))

    commits = (entries[commit_name(v)] for v in Listing(log.directory, entries).commits)
    for files in log.storage.each(named, [c.path for c in commits if c.modified >= since]):
        for file in files:
            if (file.deletion_timestamp or since) >= since:
                yield paths.absolute(file.path, log.location)
                yield from _vector_files(filter(None, [file.deletion_vector]), log.location)


def check_present(table: Table, files: pa.Table, version: int) -> None:
    needed = of_actions(files, table.location)
    storages = {root: table.storage_at(root or "/") for root in set(map(root_of, needed))}
    found = table.storage.each(lambda file: storages[root_of(file)].stat(file), needed)
    if missing := [file for file, entry in zip(needed, found, strict=True) if entry is None]:
        raise ExecutionError(
            "FAILED_READ_FILE.FILE_NOT_EXIST",
            f"Not all files from version {version} are available. VACUUM or someone has deleted"
            f" {len(missing)} of them: {', '.join(missing[:_SHOWN])}.",
        )


def _vector_files(vectors: Iterable[DeletionVector], location: str) -> set[str]:
    return {deletion_vectors.path(one, location) for one in vectors if one.storage_type != "i"}
