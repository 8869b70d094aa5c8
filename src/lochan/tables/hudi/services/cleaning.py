"""Deletes the file slices that no retained commit, savepoint or pending plan needs."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache

from msgspec import Struct

from lochan.core.cache import Cache
from lochan.tables.hudi.commit_metadata import read_commit, read_record
from lochan.tables.hudi.file_system_view import FileGroup
from lochan.tables.hudi.services.config import BY_COMMITS, BY_VERSIONS
from lochan.tables.hudi.services.records import Record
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


def clean(state: TableState, everywhere: bool = False, schedules: bool = True) -> Record | None:
    """Gives the last clean's metadata, if there was anything to do."""
    result = None
    unattended = state.unattended("clean")
    if unattended != state.pending("clean"):
        return None
    for instant in unattended:
        state.prepare()
        result = _run(state, instant, state.plan(instant.time))
    if schedules and (plan := _plan(state, everywhere)):
        result = _run(state, state.request("clean", plan), plan)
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


def _plan(state: TableState, everywhere: bool) -> Record | None:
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
    files: dict[str, list[Record]] = defaultdict(list)
    for file in _obsolete(state, partitions, earliest):
        files[file.partition].append({"filePath": state.path(file), "isBootstrapBaseFile": False})
    if not files:
        return None
    return {
        "earliestInstantToRetain": earliest
        and {"timestamp": earliest.time, "action": earliest.action, "state": "COMPLETED"},
        "lastCompletedCommitTimestamp": commits[-1].time,
        "policy": config.clean_policy,
        "filesToBeDeletedPerPartition": {},
        "version": 2,
        "filePathsToBeDeletedPerPartition": files,
        "partitionsToBeDeleted": [],
        "extraMetadata": {_SAVEPOINTS: ",".join(saved)} if saved else {},
    }


def _partitions(
    state: TableState, cleans: list[Instant], earliest: Instant | None, saved: list[str]
) -> set[str] | None:
    """Those that may hold something to delete since the last clean; None for all of them."""
    last = read_record(state.timeline, cleans[-1]) if cleans else {}
    was_saved = (last.get("extraMetadata") or {}).get(_SAVEPOINTS, "").split(",")
    if not set(saved).issuperset(filter(None, was_saved)):
        return None
    since = last.get("earliestCommitToRetain" if earliest else "lastCompletedCommitTimestamp") or ""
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
    for file in state.files(partitions):
        groups[file.group].append(file)
    needed, completion_of = _needed_names(state), cache(state.completion_of)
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


def _needed_names(state: TableState) -> set[str]:
    paths: list[str | None] = []
    for savepoint in state.savepoints:
        for partition in read_record(state.timeline, savepoint)["partitionMetadata"].values():
            paths += partition["savepointDataFile"]
    for instant in state.pending("compaction", "logcompaction", "clustering", REPLACE_COMMIT):
        for one in planned_slices(state.plan(instant.time)):
            paths += [one["dataFilePath"], *(one["deltaFilePaths"] or ())]
    return {path.rpartition("/")[2] for path in paths if path}


def planned_slices(plan: Record) -> list[Record]:
    """What a plan for compaction or clustering reads."""
    groups = (plan.get("clusteringPlan") or {}).get("inputGroups") or ()
    return plan.get("operations") or [one for group in groups for one in group["slices"]]


def _run(state: TableState, instant: Instant, plan: Record) -> Record:
    def delete() -> Record:
        partitions = {}
        for partition, files in (plan.get("filePathsToBeDeletedPerPartition") or {}).items():
            # By name, since the table may have been elsewhere when the plan was made.
            names = [file["filePath"].rpartition("/")[2] for file in files]
            for file in filter(None, (data_file(partition, name) for name in names)):
                if ".." not in partition.split("/"):
                    state.storage.delete(state.path(file))
            partitions[partition] = {
                "partitionPath": partition,
                "policy": plan["policy"],
                "deletePathPatterns": names,
                "successDeleteFiles": names,
                "failedDeleteFiles": [],
                "isPartitionDeleted": False,
            }
        earliest = plan.get("earliestInstantToRetain")
        return {
            "startCleanTime": instant.time,
            "totalFilesDeleted": sum(len(p["successDeleteFiles"]) for p in partitions.values()),
            "earliestCommitToRetain": earliest["timestamp"] if earliest else "",
            "lastCompletedCommitTimestamp": plan.get("lastCompletedCommitTimestamp") or "",
            "partitionMetadata": partitions,
            "version": 2,
            "bootstrapPartitionMetadata": {},
            "extraMetadata": plan.get("extraMetadata"),
        }

    return state.carry_out(instant, delete)
