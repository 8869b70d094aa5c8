"""Moves the oldest instants out of the active timeline.

A file that is older than the active timeline counts as committed and as not replaced, so the
timeline's start must pass no instant for which either is untrue.
"""

from itertools import takewhile

from lochan.tables.hudi.locks import commit_lock, current
from lochan.tables.hudi.services import archive, cleaning
from lochan.tables.hudi.services.config import BY_VERSIONS
from lochan.tables.hudi.services.state import WRITES, TableState
from lochan.tables.hudi.table_config import COPY_ON_WRITE
from lochan.tables.hudi.timeline import REPLACE_COMMIT, Instant


def archive_instants(state: TableState) -> None:
    if commits := _archivable(state):
        with commit_lock():
            if current().is_shared:
                state.reload()
                commits = _archivable(state)
            if commits:
                _archive(state, commits)


def _archive(state: TableState, commits: list[Instant]) -> None:
    # The last clean tells the next where to begin, and readers how far back they can go.
    others = state.timeline.completed("clean")[:-1] + state.timeline.completed("rollback")
    start = state.commits[len(commits)].time
    times = sorted(one.time for one in commits + others if one.time < start)
    instants = [state.states(time) for time in times]
    archive.append(state, instants)
    # The completed files go last, and oldest first: a crash leaves nothing pending, and no gap.
    pending = [one for states in instants for one in states[:-1]]
    for instant in pending + [states[-1] for states in instants]:
        state.storage.delete(state.timeline.path(instant))
    state.reload()


def _archivable(state: TableState) -> list[Instant]:
    config, commits = state.services, state.commits
    kept = config.min_commits
    if state.config.table_type != COPY_ON_WRITE:  # or compaction would never come due
        kept = max(kept, state.options.integer("hoodie.compact.inline.max.delta.commits", 5))
    if len(commits) <= max(config.max_commits, kept):
        return []
    count = len(commits) - kept
    limits = [savepoint.time for savepoint in state.savepoints]
    for pending in state.pending(*WRITES, "restore")[:1]:
        limits.append(max((c.time for c in commits if c.time < pending.time), default=""))
    if config.cleans and config.clean_policy != BY_VERSIONS:
        earliest = cleaning.earliest_to_retain(state)
        retained = sum(commit.time >= earliest.time for commit in commits) if earliest else 0
        count = min(count, len(commits) - retained - 1) if earliest else 0
        if count < config.max_commits - config.min_commits:  # keeps the batches as large
            return []
    # The table's schema is that of the newest commit that gives one.
    with_schema = (c.time for c in reversed(commits) if cleaning.effect(state, c).has_schema)
    limit = min([*limits, next(with_schema, commits[-1].time)])
    return list(takewhile(lambda c: c.time < limit and _is_cleaned(state, c), commits[:count]))


def _is_cleaned(state: TableState, commit: Instant) -> bool:
    if commit.action != REPLACE_COMMIT:
        return True
    replaced = cleaning.effect(state, commit).replaced
    files = state.files({partition for partition, _ in replaced})
    return replaced.isdisjoint(file.group for file in files)
