"""Metadata Cleanup: deletes the log before the checkpoint that every retained version rests on."""

import time

from lochan.core.settings import Options
from lochan.tables.delta import checkpoints, segment
from lochan.tables.delta.log import DeltaLog
from lochan.tables.delta.properties import milliseconds

_DAY = 86_400_000


def clean_up(log: DeltaLog, properties: Options) -> None:
    retention = milliseconds(properties.get("delta.logRetentionDuration", "30 days"))
    if retention is None or not properties.boolean("delta.enableExpiredLogCleanup", True):
        return
    storage, now = log.storage, time.time_ns() // 1_000_000
    cutoff = (now - retention) // _DAY * _DAY
    if (first := storage.stat(log.commit_path(0))) and first.modified > cutoff:
        return  # without a listing, which takes longer with each commit
    names = storage.names(log.directory)
    expired = -1
    # An object store's listing has the times, and asking for each would take a request.
    listed = () if storage.has_directories else storage.entries(log.directory)
    entries = {entry.path: entry for entry in listed}
    for version in segment.commits_among(names):
        path = log.commit_path(version)
        entry = entries.get(path) or storage.stat(path)
        if entry is None or entry.modified > cutoff:
            break
        expired = version
    if expired < 0:
        return
    listing = segment.Listing(log.directory, names)
    keep = listing.checkpoint_version(expired)
    # Protected checkpoints may only go all at once, and after the commits.
    if keep < max(properties.integer("delta.requireCheckpointProtectionBeforeVersion", 0), 1):
        return
    old = [name for name in names if (v := segment.version_of(name)) is not None and v < keep]
    if not old:
        return
    # Its commits are the only other copy of the table, so it has to be readable first.
    log.at(listing, keep).files(log.engine, storage)
    for is_checkpoint in (False, True):
        storage.delete_all(
            f"{log.directory}/{n}" for n in old if (".checkpoint." in n) == is_checkpoint
        )
    _clean_up_sidecars(log, now - _DAY)


def _clean_up_sidecars(log: DeltaLog, before: int) -> None:
    """A newer one may belong to a checkpoint that is being written."""
    entries = log.storage.entries(f"{log.directory}/_sidecars")
    unused = {e.name: e.path for e in entries if e.modified < before and not e.is_directory}
    for name in log.storage.names(log.directory) if unused else ():
        if ".checkpoint." in name and segment.version_of(name) is not None:
            found = checkpoints.open_checkpoint(log.storage, log.directory, [name])
            for path in found.parquet_files:
                unused.pop(path.rpartition("/")[2], None)
    for path in unused.values():
        log.storage.delete(path)
