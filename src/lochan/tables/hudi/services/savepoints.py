"""Savepoints, and taking a table back to an earlier commit."""

import time as clock
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from lochan.core.errors import ExecutionError
from lochan.tables.hudi import records
from lochan.tables.hudi.commit_metadata import read_commit
from lochan.tables.hudi.errors import invalid_instant
from lochan.tables.hudi.file_system_view import join_path, latest_view, view_as_of
from lochan.tables.hudi.instant_files import (
    read_record,
)
from lochan.tables.hudi.instant_writer import STATE_UNKNOWN
from lochan.tables.hudi.locks import commit_lock, conflict
from lochan.tables.hudi.services import archive, rollback
from lochan.tables.hudi.services.state import WRITES, TableState, file_names
from lochan.tables.hudi.timeline import Instant


def create(state: TableState, time: str | None, user: str, comments: str) -> None:
    if not time and not state.commits:
        raise invalid_instant(f"{state.location} has no commit to save.")
    commit = state.find_commit(time) if time else state.commits[-1]
    if any(savepoint.time == commit.time for savepoint in state.savepoints):
        return
    names: dict[str, list[str]] = defaultdict(list)
    if commit == state.commits[-1]:  # after a restore, the last clean may be later than it
        view = latest_view(state.location, state.timeline)
    else:
        view = view_as_of(state.location, state.timeline, commit.time)
    for one in view.slices:
        names[one.partition] += file_names(one)
    _check_present(state, names, f"The table as of {commit.time}")
    partitions = {p: records.SavepointPartitionMetadata(p, files) for p, files in names.items()}
    record = records.SavepointMetadata(user, int(clock.time() * 1000), comments, partitions)
    inflight = Instant(commit.time, "savepoint", "inflight")
    state.storage.put(state.timeline.path(inflight), b"")
    state.complete(inflight, record)


def delete(state: TableState, time: str | None) -> None:
    savepoint = _find(state, time)
    for instant in (savepoint, Instant(savepoint.time, "savepoint", "inflight")):
        state.storage.delete(state.timeline.path(instant))
    state.reload()


@commit_lock()
def restore(state: TableState, time: str | None) -> None:
    """Rolls back every write after the savepoint, which stays."""
    state.reload()
    savepoint = _find(state, time)
    saved = read_record(state.timeline, savepoint, records.SavepointMetadata).partition_metadata
    names = {partition: one.savepoint_data_file for partition, one in saved.items()}
    _check_present(state, names, state.timeline.path(savepoint))
    if next(archive.commits(state, savepoint.time), None):
        raise invalid_instant(f"Commits after the savepoint {savepoint.time} have been archived.")
    later = [one for one in state.commits + state.pending(*WRITES) if one.time > savepoint.time]
    _check_removable(state, later)
    if later:
        later.sort(key=lambda one: one.time, reverse=True)
        plan = records.RestorePlan(list(map(rollback.instant_info, later)), savepoint.time)
        with _undoing():
            _restore(state, state.request("restore", plan), plan)


def finish_restores(state: TableState) -> None:
    """Those that a dead writer left half done."""
    for instant in state.pending("restore"):
        plan = state.plan(instant.time, records.RestorePlan) or records.RestorePlan([])
        state.prepare()
        _restore(state, instant, plan)


@commit_lock()
def roll_back_commit(state: TableState, time: str) -> None:
    state.reload()
    commit = state.find_commit(time)
    later = [one.time for one in state.commits + state.pending(*WRITES) if one.time > time]
    if later:
        raise invalid_instant(
            f"Only the last commit can be rolled back, and {max(later)} follows {time}."
        )
    _check_removable(state, [commit])
    if len(state.commits) == 1 and next(archive.commits(state, ""), None):
        raise invalid_instant(f"The commits before {time} have been archived.")
    metadata = read_commit(state.timeline, commit)
    stats, ids = metadata.partition_to_write_stats or {}, metadata.partition_to_replace_file_ids
    needed = {(p, id, "") for p, replaced in (ids or {}).items() for id in replaced}
    for partition in stats:
        for stat in stats[partition]:
            if (stat.path or "").endswith(".parquet") and stat.prev_commit not in ("null", time):
                needed.add((partition, stat.file_id or "", stat.prev_commit or ""))
    for file in state.files({partition for partition, _, _ in needed}):
        if file.time != time:
            needed -= {(*file.group, file.time), (*file.group, "")}
    if needed:
        raise invalid_instant(
            f"The files that the commit {time} took the place of have been cleaned."
        )
    with _undoing():
        rollback.roll_back(state, commit)


@contextmanager
def _undoing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"The rollback failed: {error}. If it had begun, the next write finishes it."
        raise ExecutionError(STATE_UNKNOWN, message) from error


def _restore(state: TableState, instant: Instant, plan: records.RestorePlan) -> None:
    infos = plan.instants_to_rollback
    targets = [Instant(info.commit_time, info.action) for info in infos]

    def work() -> records.RestoreMetadata:
        for target in targets:
            rollback.hide(state, target.time)
        found = rollback.traces(state, [target.time for target in targets])
        erased = {
            one.time: [rollback.erase(state, instant.time, one, found[one.time], False)]
            for one in targets
        }
        return records.RestoreMetadata(instant.time, list(erased), infos, erased)

    state.carry_out(instant, work)


def _find(state: TableState, time: str | None) -> Instant:
    """With no time, the latest."""
    found = [one for one in state.savepoints if not time or one.time == time]
    if not found:
        raise invalid_instant(f"{state.location} has no savepoint{f' at {time}' if time else ''}.")
    return found[-1]


def _check_present(state: TableState, names: dict[str, list[str]], owner: str) -> None:
    for partition, files in names.items():
        stored = state.storage.names(join_path(state.location, partition))
        for name in set(files).difference(stored):
            raise invalid_instant(f"{owner} needs {join_path(partition, name)}, which is gone.")


def _check_removable(state: TableState, instants: list[Instant]) -> None:
    saved = {savepoint.time for savepoint in state.savepoints}
    for instant in instants:
        if instant.time in saved:
            raise invalid_instant(f"The commit {instant.time} has a savepoint: delete that first.")
        is_waiting = instant.state == "requested" and rollback.is_plan(state, instant.time)
        if instant.state != "completed" and not is_waiting:
            raise conflict(f"The write {instant.time} may still be running.")
