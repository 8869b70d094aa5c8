"""Puts a commit at the first free version, and then a checkpoint if one is due."""

import time
import warnings
from collections.abc import Callable

from lochan.core.errors import ConflictError, ExecutionError, LochanError
from lochan.core.settings import Options
from lochan.tables.delta import actions, checkpoints, properties
from lochan.tables.delta.actions import LogFile
from lochan.tables.delta.log import DeltaLog
from lochan.tables.delta.state import TableState

_PUT_ATTEMPTS = 3


class Committer:
    def __init__(self, log: DeltaLog, read: TableState | None) -> None:
        self._log = log
        self._read = read
        # True from just before a put until it is known to have lost, whatever interrupts it.
        self.may_have_committed = False

    def commit(self, data: bytes, check_conflict: Callable[[LogFile], None]) -> None:
        """`data` holds a random `txnId`, so no other writer's commit can equal it."""
        log, read = self._log, self._read
        commits: list[LogFile] = []
        # It ends: each turn is another writer's commit, and catching up is quicker than those.
        while True:
            path = log.commit_path((read.version + 1 if read else 0) + len(commits))
            stored = self._stored(path) if commits else None
            if stored is None:
                self._check_same_table()
                stored = self._put(path, data)
            commits.append(actions.decode(path, stored))
            if stored == data:
                break
            check_conflict(commits[-1])
        try:
            self._checkpoint_if_due(log.committed(read, commits))
        except (OSError, LochanError) as error:
            # The commit stands, so failing the statement would make its caller write twice.
            warnings.warn(f"Committed {path}, but could not checkpoint: {error}", stacklevel=1)

    def _check_same_table(self) -> None:
        """A free version proves nothing in a log that was deleted, made again or cleaned up."""
        log, read = self._log, self._read
        if not (log.is_intact(read) if read else log.listing().latest is None):
            message = f"The table at {log.location} was created, dropped or replaced meanwhile."
            raise ConflictError("DELTA_METADATA_CHANGED", f"{message} Nothing was committed.")

    def _put(self, path: str, data: bytes) -> bytes:
        """The commit that holds the version afterwards: ours, or the winner's."""
        self.may_have_committed = True
        failure = None
        for _ in range(_PUT_ATTEMPTS):
            try:
                if self._log.storage.put_if_absent(path, data):
                    return data
                # What is there may be ours, from a put that failed only in its answer.
                stored = self._log.storage.read(path)
            except OSError as error:
                failure = error
            else:
                self.may_have_committed = stored == data
                return stored
        try:
            if self._stored(path) == data:
                return data
        except OSError as error:
            failure = error
        raise ExecutionError(
            "DELTA_COMMIT_STATE_UNKNOWN",
            f"Could not write {path}: {failure}. A store may still apply a write that it did not"
            " confirm, so look at the table's history before running the statement again.",
        )

    def _stored(self, path: str) -> bytes | None:
        try:
            return self._log.storage.read(path)
        except FileNotFoundError:
            return None

    def _checkpoint_if_due(self, state: TableState) -> None:
        log, configuration = self._log, Options(state.metadata.configuration)
        interval = max(configuration.integer("delta.checkpointInterval", 10), 1)
        if not state.version or state.version % interval:
            return
        retention = properties.tombstone_retention(configuration)
        checkpoints.write_checkpoint(
            log.engine,
            log.storage,
            log.directory,
            state.version,
            state.table_actions,
            state.files(log.engine, log.storage),
            0 if retention is None else time.time_ns() // 1_000_000 - retention,
        )
