"""VACUUM: deletes the files in a table's folder that nothing needs any more."""

import posixpath
import re
import time
import warnings
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress

from msgspec import Struct

from lochan.core.errors import AnalysisError, ConflictError, LochanError, Unsupported
from lochan.storage import leases
from lochan.storage.base import Entry
from lochan.storage.local import LOCK_NAME, TEMPORARY_PREFIX, WRITING_PREFIX
from lochan.storage.locations import root_of, split
from lochan.tables.delta import features, properties
from lochan.tables.delta.log import DeltaLog
from lochan.tables.delta.maintenance import clones, references
from lochan.tables.delta.snapshot import DeltaSnapshot
from lochan.tables.delta.table import DeltaTable

_CHECK = "spark.databricks.delta.retentionDurationCheck.enabled"
_IGNORE_RETAIN = "spark.databricks.delta.vacuum.retentionWindowIgnore.enabled"
_LOGGING = "spark.databricks.delta.vacuum.logging.enabled"
_HOUR = 3_600_000
# What marks a folder as that of a Delta, Hudi or Iceberg table, or of a stream's output.
_TABLE_MARKS = ("_delta_log", ".hoodie", "metadata", "_spark_metadata")
_IN_USE = (WRITING_PREFIX, leases.DIRECTORY)


class Neighbours(Struct, frozen=True):
    """Where the catalog's tables are. Any may be inside this one, and a Delta one its clone."""

    locations: Sequence[str] = ()
    delta_locations: Sequence[str] = ()


def vacuum(
    table: DeltaTable, hours: float | None, dry_run: bool, lite: bool, neighbours: Neighbours
) -> list[str]:
    """What it deleted, or in a dry run would have."""
    snapshot, settings, storage = table.snapshot(), table.context.settings, table.storage
    features.check_write(snapshot.state.protocol, snapshot.state.metadata)
    if storage.stat(f"{table.location}/.hoodie"):
        raise Unsupported("VACUUM of a folder that a Hudi table shares")
    retention = _retention(snapshot, hours)
    # RESTORE and CLONE hold the lock too, since they make files needed again.
    with nullcontext() if dry_run else storage.lock(table.location):
        sweep = _Sweep(table, retention.get("specifiedRetentionMillis"), lite, neighbours)
        doomed = sweep.doomed
        if not dry_run:
            is_logged = settings.boolean(_LOGGING)
            if is_logged:
                size = sum(entry.size for entry in doomed if not entry.is_directory)
                parameters = {"retentionCheckEnabled": settings.boolean(_CHECK), **retention}
                metrics = {"numFilesToDelete": len(doomed), "sizeOfDataToDelete": size}
                _record(table, "VACUUM START", parameters, metrics)
            status, metrics = "FAILED", {}
            try:
                metrics = {"numDeletedFiles": sweep.delete()}
                status, metrics["numVacuumedDirectories"] = "COMPLETED", sweep.directory_count
            finally:
                if is_logged:
                    _record(table, "VACUUM END", {"status": status}, metrics)
    return [entry.path for entry in doomed]


def _retention(snapshot: DeltaSnapshot, hours: float | None) -> dict[str, int]:
    """As history shows it. Like Delta, it rounds to whole hours."""
    default, settings = _default_retention(snapshot), snapshot.table.context.settings
    specified = int(min((hours or 0) + 0.5, 2**63 // _HOUR)) * _HOUR
    # Delta 4 ignores any RETAIN but 0 unless told not to, and so deletes what was to be kept.
    if hours is None or (specified and settings.boolean(_IGNORE_RETAIN)):
        return {"defaultRetentionMillis": default}
    if specified < default and settings.boolean(_CHECK):
        raise AnalysisError(
            "DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT",
            "Are you sure you would like to vacuum files with such a low retention period? It"
            " could delete files that other engines are still writing or reading. Retain at least"
            f" {-(-default // _HOUR)} hours, or set {_CHECK} to false.",
        )
    return {"defaultRetentionMillis": default, "specifiedRetentionMillis": specified}


def _default_retention(snapshot: DeltaSnapshot) -> int:
    retention = properties.tombstone_retention(snapshot.properties)
    if retention is None:
        raise Unsupported("this table's spelling of delta.deletedFileRetentionDuration")
    return retention


def _record(
    table: DeltaTable, name: str, parameters: Mapping[str, object], metrics: Mapping[str, int]
) -> None:
    """The commit reads and changes nothing, so it holds after any other."""
    while True:
        with suppress(ConflictError), table.snapshot().transaction(name, parameters) as commit:
            commit.metrics.update(metrics)
            commit.commit()
            return


class _Sweep:
    """Lists the folder, then asks who is writing, and only then reads the log.

    So a listed file's writer is either still running, which puts the cutoff before its start,
    or has finished, and the log says whether the file is needed.
    """

    def __init__(
        self, table: DeltaTable, retention: int | None, lite: bool, neighbours: Neighbours
    ) -> None:
        self._table, self._storage = table, table.storage
        storage, location, now = table.storage, table.location, time.time_ns() // 1_000_000
        listed = list(storage.walk(location))
        oldest_write = storage.oldest_write(location)
        snapshot = table.snapshot()
        features.check_write(snapshot.state.protocol, snapshot.state.metadata)
        cutoff = now - (_default_retention(snapshot) if retention is None else retention)
        cutoff = min(cutoff, oldest_write or now)

        self._entries = storage.lister(location)
        own = list(self._own(listed, snapshot, neighbours.locations))
        directories = [entry for entry in own if entry.is_directory]
        limits = dict.fromkeys([location, *(entry.path for entry in directories)], cutoff)
        # Writing a commit or a checkpoint is no running write, and is over well within the hour.
        limits[table.log.directory] = min(cutoff, now - _HOUR)
        self._abandoned = [
            entry
            for entry in listed
            if entry.modified < limits.get(posixpath.dirname(entry.path), 0)
            and entry.name.startswith(TEMPORARY_PREFIX)
            and not entry.name.startswith((LOCK_NAME, WRITING_PREFIX))
        ]
        self.directory_count = len(directories) + 1
        old = [entry for entry in own if not entry.is_directory and entry.modified < cutoff]
        # A running write may be about to move a file into an empty directory.
        if storage.has_directories and not lite and not oldest_write:
            old += (entry for entry in directories if not storage.names(entry.path))

        found = [(storage.identity(entry.path), entry) for entry in old]
        if found and lite:
            removed = references.of_actions(
                snapshot.state.files(table.engine, storage).removes, location
            )
            logged = self._identities([*removed, *references.superseded(table.log, 0)])
            found = [(key, entry) for key, entry in found if key in logged]
        ours = references.retained(table.log, snapshot.state, cutoff)
        for paths in (ours, self._borrowed(neighbours, cutoff)):
            needed = self._identities(paths) if found else ()
            found = [(key, entry) for key, entry in found if key and key not in needed]
        self.doomed = [entry for _, entry in found]

    def delete(self) -> int:
        files = [entry.path for entry in self.doomed if not entry.is_directory]
        self._storage.delete_all(files)
        count = len(files)
        for entry in (entry for entry in self.doomed if entry.is_directory):
            with suppress(OSError):  # a writer may just have put a file in it
                self._storage.delete(entry.path)
                count += 1
        for entry in self._abandoned:
            (self._storage.delete_tree if entry.is_directory else self._storage.delete)(entry.path)
        return count

    def _identities(self, paths: Iterable[str]) -> set[Hashable]:
        """Not the paths themselves, which may hold `..` or lead through a link."""
        spellings = set(paths)
        if root := root_of(self._table.location):
            # One cluster can have several names, so the path within the store alone decides.
            inside = (posixpath.normpath(split(path)[2]) for path in spellings)
            return {self._storage.identity(root + path) for path in inside}
        for path in [path for path in spellings if "/../" in path]:
            # Hadoop takes `a/..` out of the text, while this machine needs `a` to be there.
            spellings.add(posixpath.normpath(path))
            spellings.update(path[: step.start()] for step in re.finditer(r"/\.\.(?=/)", path))
        return set(map(self._storage.identity, spellings))

    def _own(
        self, listed: Sequence[Entry], snapshot: DeltaSnapshot, others: Collection[str]
    ) -> Iterator[Entry]:
        """Leaves out what Delta hides from VACUUM, and the folders of other tables."""
        storage, schema = self._storage, snapshot.state.schema
        visible = (
            "_change_data",
            "_delta_index",
            *(f"{schema.field(name).name}=" for name in schema.partition_columns),
        )
        foreign = set(map(storage.identity, others))
        entered = {self._table.location}
        for entry in reversed(listed):  # each directory before what it holds
            is_hidden = entry.name.startswith((".", "_")) and not entry.name.startswith(visible)
            if (
                is_hidden
                or entry.name == "metadata"
                or posixpath.dirname(entry.path) not in entered
            ):
                continue
            if foreign and storage.identity(entry.path) in foreign:
                continue
            if entry.is_directory:
                names = [below.name for below in self._entries(entry.path)]
                if any(name in _TABLE_MARKS or name.startswith(_IN_USE) for name in names):
                    continue
                entered.add(entry.path)
            yield entry

    def _borrowed(self, neighbours: Neighbours, cutoff: int) -> Iterator[str]:
        """What other tables need, each for as long as its own retention says."""
        table = self._table
        noted = clones.known(self._storage, table.location)
        ours = self._storage.identity(table.location)
        for location in {*noted, *neighbours.delta_locations}:
            storage = table.storage_at(location)
            if storage.identity(location) == ours:
                continue
            log = DeltaLog(location, table.engine, storage)
            try:
                if state := log.latest():
                    retention = properties.tombstone_retention(state.metadata.configuration)
                    since = 0 if retention is None else table.context.now // 1000 - retention
                    yield from references.retained(log, state, min(since, cutoff))
            except (LochanError, OSError) as error:
                if location in noted:
                    raise
                warnings.warn(f"Cannot tell whether {location} is a clone: {error}", stacklevel=1)
