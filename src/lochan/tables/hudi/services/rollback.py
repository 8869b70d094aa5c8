"""Removes what an instant wrote, and then the instant."""

import time as clock
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from lochan.tables.hudi import locks, log_format, records
from lochan.tables.hudi.errors import damaged
from lochan.tables.hudi.file_system_view import FileGroup, join_path
from lochan.tables.hudi.heartbeat import heartbeat_path
from lochan.tables.hudi.instant_writer import marker_directory
from lochan.tables.hudi.pending_plans import planned_slices
from lochan.tables.hudi.services.state import WRITES, DataFile, TableState, data_file
from lochan.tables.hudi.timeline import Instant

# Marks a plan that is run as soon as it is made. If that fails, nobody is waiting to run it again,
# and it must not go on blocking updates to its file groups.
IMMEDIATE = "lochan.immediate"

# By default a Spark writer keeps no heartbeat, and may work for hours without a sign of life.
_SILENT_SECONDS = 24 * 3600


class Traces(Struct):
    """The files of an instant. In version 6 it may also have appended to another's log file."""

    files: list[DataFile] = []
    shared_logs: list[DataFile] = []


def roll_back_failed_writes(state: TableState) -> None:
    """A plan stays, to be run again."""
    for instant in state.unattended("rollback"):
        if target := _target(state, instant):
            _check_undoable(state, instant, target)
            state.prepare()
            _run(state, instant, target)
    if state.services.failed_writes == "NEVER":
        return
    for instant in reversed(state.pending(*WRITES)):
        is_waiting = instant.state == "requested" and is_plan(state, instant.time)
        if not is_waiting and is_dead(state, instant):
            with locks.commit_lock():
                state.reload()  # a writer removes its heartbeat when it has committed
                taken = filter(None, (_target(state, one) for one in state.pending("rollback")))
                if instant in state.pending(*WRITES) and all(t.time != instant.time for t in taken):
                    roll_back(state, instant)


def _target(state: TableState, rollback: Instant) -> Instant | None:
    plan = state.plan(rollback.time, records.RollbackPlan)
    if plan is None or plan.instant_to_rollback is None:
        return None
    return Instant(plan.instant_to_rollback.commit_time, plan.instant_to_rollback.action)


def _check_undoable(state: TableState, rollback: Instant, target: Instant) -> None:
    """Hudi, too, rolls back no commit but the last."""
    if target.time in (commit.time for commit in state.commits[:-1]):
        path = state.timeline.path(Instant(rollback.time, rollback.action, "requested"))
        raise damaged(path, f"it undoes the commit {target.time}, which others follow")


def is_dead(state: TableState, instant: Instant) -> bool:
    storage, policy = state.storage, state.services.failed_writes
    limit = locks.current().config.silence_seconds
    if heartbeat := storage.stat(heartbeat_path(state.location, instant.time)):
        # Only Lochan's have content, and their writer would be having its turn.
        return bool(heartbeat.size) or clock.time() - heartbeat.modified / 1000 > limit
    if instant.state == "requested" and is_immediate(state, instant.time):
        return True
    if policy == "LAZY" and is_plan(state, instant.time):  # Spark runs these with no heartbeat
        policy = None
    signs = [storage.stat(state.timeline.path(instant))]
    signs += storage.walk(marker_directory(state.location, instant.time))
    silence = clock.time() - max((sign.modified for sign in signs if sign), default=0) / 1000
    return silence > {"EAGER": float("-inf"), "LAZY": limit}.get(policy or "", _SILENT_SECONDS)


def roll_back(state: TableState, target: Instant) -> None:
    found = traces(state, [target.time], _marked_groups(state, target))[target.time]
    requests = [
        records.RollbackRequest(*file.group, file.time, files_to_be_deleted=[state.path(file)])
        for file in found.files
    ] + [
        records.RollbackRequest(*file.group, file.time, log_blocks_to_be_deleted={file.name: 1})
        for file in found.shared_logs
    ]
    plan = records.RollbackPlan(instant_info(target), requests)
    _run(state, state.request("rollback", plan), target, found)


def traces(
    state: TableState, times: Iterable[str], groups: set[FileGroup] | None = None
) -> dict[str, Traces]:
    """Looks in these file groups, or else in the whole table."""
    found = {time: Traces() for time in times}
    partitions = None if groups is None else {partition for partition, _ in groups}
    for file in state.files(partitions):
        if not file.is_log or state.config.version >= 8:
            if file.time in found:
                found[file.time].files.append(file)
        elif groups is None or file.group in groups:
            blocks = log_format.parse(state.storage.read(state.path(file)))
            writers = {block.header.get(log_format.INSTANT, "") for block in blocks} - {""}
            for time in writers.intersection(found):
                is_shared = not writers.issubset(found)
                (found[time].shared_logs if is_shared else found[time].files).append(file)
    return found


def hide(state: TableState, time: str) -> None:
    """Takes a completed instant back to inflight, so that readers pass over its files."""
    states = state.states(time)
    if states and states[-1].state == "completed":
        if len(states) == 1:
            inflight = Instant(time, states[0].action, "inflight")
            state.storage.put(state.timeline.path(inflight), b"")
        state.storage.delete(state.timeline.path(states[-1]))


def erase(
    state: TableState, rollback_time: str, target: Instant, found: Traces, keeps_plan: bool
) -> records.RollbackMetadata:
    storage = state.storage
    deleted: dict[str, list[str]] = defaultdict(list)
    commands: dict[str, dict[str, int]] = defaultdict(dict)
    for file in found.files:
        storage.delete(state.path(file))
        deleted[file.partition].append(state.path(file))
    for file in found.shared_logs:
        commands[file.partition] |= _append_command(state, file, rollback_time, target.time)
    storage.delete_tree(marker_directory(state.location, target.time))
    for instant in reversed(state.states(target.time)):
        if not (keeps_plan and instant.state == "requested"):
            storage.delete(state.timeline.path(instant))
    storage.delete(heartbeat_path(state.location, target.time))
    partitions = {
        partition: records.RollbackPartitionMetadata(
            partition, deleted[partition], commands[partition]
        )
        for partition in deleted.keys() | commands.keys()
    }
    return records.RollbackMetadata(
        rollback_time, len(found.files), [target.time], [instant_info(target)], partitions
    )


def instant_info(instant: Instant) -> records.InstantInfo:
    return records.InstantInfo(instant.time, instant.action)


def _run(state: TableState, instant: Instant, target: Instant, found: Traces | None = None) -> None:
    def work() -> records.RollbackMetadata:
        states = state.states(target.time)
        was_completed = any(one.state == "completed" for one in states)
        hide(state, target.time)
        left = found or traces(state, [target.time])[target.time]
        keeps_plan = not was_completed and is_plan(state, target.time)
        return erase(state, instant.time, target, left, keeps_plan)

    state.carry_out(instant, work)


def is_plan(state: TableState, time: str) -> bool:
    """Whether the instant is one that any writer may run, at any later time."""
    return bool(planned_slices(state.timeline, time)) and not is_immediate(state, time)


def is_immediate(state: TableState, time: str) -> bool:
    request = state.plan(time, records.RequestedReplaceMetadata)
    return request is not None and IMMEDIATE in (request.extra_metadata or ())


def _marked_groups(state: TableState, target: Instant) -> set[FileGroup] | None:
    """None if there are no markers to go by. A marker is a file, or a line in one."""
    directory, markers = marker_directory(state.location, target.time), []
    for entry in state.storage.walk(directory) if target.state != "completed" else ():
        if ".marker." in entry.name:
            markers.append(entry.path.removeprefix(f"{directory}/"))
        elif entry.name.removeprefix("MARKERS").isdigit():
            markers += state.storage.read(entry.path).decode(errors="replace").splitlines()
    groups = set()
    for marker in markers:
        partition, _, name = marker.rpartition(".marker.")[0].rpartition("/")
        file = data_file(partition.strip("/"), name)
        if file is None or ".." in partition.split("/"):
            return None
        groups.add(file.group)
    return groups or None


def _append_command(state: TableState, log: DataFile, time: str, target: str) -> dict[str, int]:
    """A new log file of the slice, which tells readers to pass over the target's blocks."""
    siblings = (f for f in state.files([log.partition]) if f.group == log.group)
    version = max(file.log_version or 0 for file in siblings if file.time == log.time) + 1
    header = {log_format.INSTANT: time, log_format.TARGET_INSTANT: target, 3: "0"}
    block = log_format.serialize(log_format.COMMAND_BLOCK, header, b"")
    name = f".{log.file_id}_{log.time}.log.{version}_1-0-1"
    path = join_path(state.location, log.partition, name)
    state.storage.put(path, block)
    return {path: len(block)}
