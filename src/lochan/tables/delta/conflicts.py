"""Whether a commit that won a version changed what our transaction read. Delta's `Serializable`."""

from collections.abc import Callable, Sequence

import pyarrow as pa

from lochan.core.errors import ConflictError
from lochan.tables.delta import file_actions, paths, row_tracking
from lochan.tables.delta.actions import DomainMetadata, LogFile, RemoveFile, SetTransaction
from lochan.tables.delta.file_index import FileIndex
from lochan.tables.delta.snapshot import DeltaSnapshot

# Picks, from any files, those that the transaction would have depended on.
Read = Callable[[FileIndex], pa.Table]


def check(
    snapshot: DeltaSnapshot | None,
    reads: Sequence[Read],
    changes: Sequence[object],
    winner: LogFile,
) -> None:
    if snapshot is None:
        raise _conflict("DELTA_PROTOCOL_CHANGED", "created the table", winner)
    if any(action.protocol for action in winner.actions):
        raise _conflict("DELTA_PROTOCOL_CHANGED", "changed the table's protocol", winner)
    if any(action.meta_data for action in winner.actions):
        raise _conflict("DELTA_METADATA_CHANGED", "changed the table's metadata", winner)
    apps = {change.app_id for change in changes if isinstance(change, SetTransaction)}
    if any(action.txn and action.txn.app_id in apps for action in winner.actions):
        raise _conflict("DELTA_CONCURRENT_TRANSACTION", "wrote with the same txnAppId", winner)
    domains = {c.domain for c in changes if isinstance(c, DomainMetadata)} - {row_tracking.DOMAIN}
    for action in winner.actions:
        if action.domain_metadata and action.domain_metadata.domain in domains:
            what = f"changed the metadata domain {action.domain_metadata.domain}"
            raise _conflict("DELTA_CONCURRENT_TRANSACTION", what, winner)
    ours = [change.path for change in changes if isinstance(change, RemoveFile)]
    if not reads and not ours:
        return

    import pyarrow.compute as pc

    table, index = snapshot.table, snapshot.index
    theirs = file_actions.reconcile(table.engine, [winner.data], table.location)
    new_data = theirs.adds.filter(theirs.adds["dataChange"])
    added = FileIndex(table, index.schema, new_data, {})
    if any(read(added).num_rows for read in reads):
        what = "added files that this statement would have read"
        raise _conflict("DELTA_CONCURRENT_APPEND", what, winner)
    removed = theirs.removes["file"]
    for read in reads:
        if pc.any(pc.is_in(index.actions(read(index), "file")[0], removed)).as_py():
            what = "removed files that this statement read"
            raise _conflict("DELTA_CONCURRENT_DELETE_READ", what, winner)
    if not set(removed.to_pylist()).isdisjoint(paths.absolute(p, table.location) for p in ours):
        what = "removed files that this statement removes too"
        raise _conflict("DELTA_CONCURRENT_DELETE_DELETE", what, winner)


def _conflict(error_class: str, what: str, winner: LogFile) -> ConflictError:
    operation = winner.commit_info.get("operation", "commit")
    message = f"A concurrent {operation} {what}, in {winner.path}. Nothing was committed."
    return ConflictError(error_class, message)
