"""Deletes the file slices that no retained commit, savepoint or pending plan needs."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache

from msgspec import Struct

from lochan.core.cache import Cache
from lochan.tables.hudi import records
from lochan.tables.hudi.commit_metadata import read_commit
from lochan.tables.hudi.errors import damaged
from lochan.tables.hudi.file_system_view import FileGroup, latest_view
from lochan.tables.hudi.instant_files import (
    read_record,
)
from lochan.tables.hudi.pending_plans import CLUSTERINGS, COMPACTIONS, planned_slices
from lochan.tables.hudi.services.config import BY_COMMITS, BY_VERSIONS
from lochan.tables.hudi.services.state import WRITES, DataFile, TableState, data_file
from lochan.tables.hudi.timeline import REPLACE_COMMIT, Instant, format_time

_SAVEPOINTS = "savepointed_timestamps"


class Effect(Struct, frozen=True):
    """What a commit left for the cleaner."""

    partitions: frozenset[str]
    replaced: frozenset[FileGroup]
    has_schema: bool


# By the path of a completed instant, which never changes.
_effects: Cache[str, Effect] = Cache(1024)


def effect(state: TableState, commit: Instant) -> Effect:
    path = state.timeline.path(commit)
    if (known := _effects.get(path)) is None:
        metadata = read_commit(state.timeline, commit)
        ids = metadata.partition_to_replace_file_ids or {}
        replaced = frozenset((partition, id) for partition in ids for id in ids[partition])
        rewritten = (
            partition
            for partition, stats in (metadata.partition_to_write_stats or {}).items()
            for stat in stats
            if (stat.prev_commit != "null" or metadata.compacted)
            and (stat.path or "").endswith(".parquet")
        )
        has_schema = '"fields"' in ((metadata.extra_metadata or {}).get("schema") or "")
        known = Effect(frozenset((*rewritten, *ids)), replaced, has_schema)
        _effects.put(path, known)
    return known


def clean(
    state: TableState, everywhere: bool = False, schedules: bool = True
) -> records.CleanMetadata | None:
    """Gives the last clean's metadata, if there was anything to do."""
    result = None
    unattended = state.unattended("clean")
    if unattended != state.pending("clean"):
        return None
    for instant in unattended:
        plan = _pending_plan(state, instant)
        state.prepare()
        result = _run(state, instant, plan)
    if schedules and (new := _plan(state, everywhere)):
        result = _run(state, state.request("clean", new), new)
    return result


def earliest_to_retain(state: TableState) -> Instant | None:
    """None when the policy counts file versions, or there are too few commits."""
    config, commits = state.services, state.commits
    if config.clean_policy == BY_VERSIONS or not commits:
        return None
    if config.clean_policy == BY_COMMITS:
        if len(commits) <= config.retained:
            return None
        index = len(commits) - config.retained
    else:
        # Times are in their writers' zones, so the newest one bounds the present too.
        now = min(datetime.now(), datetime.strptime(commits[-1].time[:14], "%Y%m%d%H%M%S"))
        since = format_time(now - timedelta(hours=min(config.retained, 10**6)))
        index = next(n for n, commit in enumerate(commits) if commit.time >= since)
    # A pending write may be reading the table as it was when it began.
    for pending in state.pending(*WRITES)[:1]:
        index = min(index, sum(commit.time < pending.time for commit in commits) - 1)
    return commits[index] if index >= 0 else None


def _pending_plan(state: TableState, instant: Instant) -> records.CleanerPlan:
    plan = state.plan(instant.time, records.CleanerPlan)
    if plan is None:
        return records.CleanerPlan(None, state.services.clean_policy, {})
    live = {
        (one.partition, one.base_file) for one in latest_view(state.location, state.timeline).slices
    }
    for partition, names in _doomed(plan).items():
        for name in filter(None, names):
            if (partition, name) in live:
                path = state.timeline.path(Instant(instant.time, "clean", "requested"))
                raise damaged(path, f"it would delete {name}, which holds the table's rows")
    return plan


def _doomed(plan: records.CleanerPlan) -> dict[str, list[str]]:
    """By name, since the table may have been elsewhere when the plan was made."""
    listed = plan.file_paths_to_be_deleted_per_partition or {}
    return {p: [one.file_path.rpartition("/")[2] for one in files] for p, files in listed.items()}


def _plan(state: TableState, everywhere: bool) -> records.CleanerPlan | None:
    config, commits = state.services, state.commits
    earliest = earliest_to_retain(state)
    if not commits or (earliest is None and config.clean_policy != BY_VERSIONS):
        return None
    cleans = state.timeline.completed("clean")
    last_time = cleans[-1].time if cleans else ""
    if config.clean_every > max(1, sum(commit.time > last_time for commit in commits)):
        return None
    saved = [savepoint.time for savepoint in state.savepoints]
    partitions = None if everywhere else _partitions(state, cleans, earliest, saved)
    files: dict[str, list[records.CleanFileInfo]] = defaultdict(list)
    for file in _obsolete(state, partitions, earliest):
        files[file.partition].append(records.CleanFileInfo(state.path(file)))
    if not files:
        return None
    return records.CleanerPlan(
        records.ActionInstant(earliest.time, earliest.action, "COMPLETED") if earliest else None,
        config.clean_policy,
        files,
        last_completed_commit_timestamp=commits[-1].time,
        extra_metadata={_SAVEPOINTS: ",".join(saved)} if saved else {},
    )


def _partitions(
    state: TableState, cleans: list[Instant], earliest: Instant | None, saved: list[str]
) -> set[str] | None:
    """Those that may hold something to delete since the last clean; None for all of them."""
    since = ""
    for instant in cleans[-1:]:
        last = read_record(state.timeline, instant, records.CleanMetadata)
        was_saved = (last.extra_metadata or {}).get(_SAVEPOINTS, "").split(",")
        if not set(saved).issuperset(filter(None, was_saved)):
            return None
        since = last.earliest_commit_to_retain if earliest else last.last_completed_commit_timestamp
    found: set[str] = set()
    for commit in state.commits:
        if since <= commit.time and (earliest is None or commit.time < earliest.time):
            found |= effect(state, commit).partitions
    return None if found and since < state.commits[0].time else found


def _obsolete(
    state: TableState, partitions: set[str] | None, earliest: Instant | None
) -> Iterator[DataFile]:
    if partitions == set():
        return
    pending = {instant.time for instant in state.pending(*WRITES)}
    committed, start = {commit.time for commit in state.commits}, state.commits[0].time
    replaced: set[FileGroup] = set()
    for commit in state.timeline.completed(REPLACE_COMMIT):
        if earliest is None or commit.time < earliest.time:
            replaced |= effect(state, commit).replaced
    groups: dict[FileGroup, list[DataFile]] = defaultdict(list)
    listed: dict[str, set[str]] = defaultdict(set)
    for file in state.files(partitions):
        groups[file.group].append(file)
        listed[file.partition].add(file.name)
    needed, completion_of = _needed_names(state, listed), cache(state.completion_of)
    for group, files in groups.items():
        times = {file.time for file in files if not file.is_log} - pending
        bases = sorted(time for time in times if time in committed or time < start)
        if group in replaced:
            floor = "~"
        elif earliest:  # a query that began just before that commit reads the slice before it
            floor = max((time for time in bases if time < earliest.time), default="")
        else:
            floor = min(bases[-state.services.retained :], default="")
        slices: dict[int, list[DataFile]] = defaultdict(list)
        for file in files:
            if file.time < floor and file.time not in pending:
                # From version 8 on, a log joins the slice that was newest when it was committed.
                is_dated = file.is_log and state.config.version >= 8 and group not in replaced
                time = completion_of(file.time) if is_dated else file.time
                if time < floor:
                    slices[bisect_right(bases, time)].append(file)
        for members in slices.values():
            if needed.isdisjoint(file.name for file in members):
                yield from members


def _needed_names(state: TableState, listed: dict[str, set[str]]) -> set[str]:
    names: set[str] = set()
    for savepoint in state.savepoints:
        saved = read_record(state.timeline, savepoint, records.SavepointMetadata)
        for partition, files in saved.partition_metadata.items():
            kept = {path.rpartition("/")[2] for path in files.savepoint_data_file}
            # A name that is wrong would leave the file which it meant unprotected.
            for name in kept - listed.get(partition, kept):
                raise damaged(state.timeline.path(savepoint), f"it keeps {name}, which is gone")
            names |= kept
    for instant in state.pending(*COMPACTIONS, *CLUSTERINGS):
        for one in planned_slices(state.timeline, instant.time):
            names.update(one.file_names)
    return names


def _run(state: TableState, instant: Instant, plan: records.CleanerPlan) -> records.CleanMetadata:
    def delete() -> records.CleanMetadata:
        doomed, earliest = _doomed(plan), plan.earliest_instant_to_retain
        for partition, names in doomed.items():
            for file in filter(None, (data_file(partition, name) for name in names)):
                state.storage.delete(state.path(file))
        return records.CleanMetadata(
            instant.time,
            total_files_deleted=sum(map(len, doomed.values())),
            earliest_commit_to_retain=earliest.timestamp if earliest else "",
            partition_metadata={
                partition: records.CleanPartitionMetadata(partition, plan.policy, names, names)
                for partition, names in doomed.items()
            },
            last_completed_commit_timestamp=plan.last_completed_commit_timestamp or "",
            extra_metadata=plan.extra_metadata,
        )

    return state.carry_out(instant, delete)
