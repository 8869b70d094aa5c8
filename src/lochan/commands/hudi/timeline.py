"""The procedures that show a Hudi table's commits, save them and roll them back."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from lochan.commands.dispatch import columns
from lochan.commands.hudi.procedures import Call, Rows, procedure
from lochan.core.types import BOOLEAN, INT, LONG, STRING

if TYPE_CHECKING:
    from lochan.tables.hudi.commit_metadata import CommitMetadata

_TOTALS = dict.fromkeys(
    (
        *("total_bytes_written", "total_files_added", "total_files_updated"),
        *("total_partitions_written", "total_records_written", "total_update_records_written"),
        "total_errors",
    ),
    LONG,
)
_AT_INSTANT = columns(table=STRING, instant_time=STRING, path=STRING)


@procedure(
    columns(table=STRING, limit=INT, path=STRING),
    columns(commit_time=STRING, state_transition_time=STRING, action=STRING, **_TOTALS),
)
def show_commits(call: Call) -> Rows:
    from lochan.tables.hudi.commit_metadata import read_commit
    from lochan.tables.hudi.services.archive import completion_time

    state = call.state()
    return [
        (
            one.time,
            completion_time(state, one),
            one.action,
            *_totals(read_commit(state.timeline, one)),
        )
        for one in state.commits[::-1][: call.limit(10)]
    ]


@procedure(
    columns(table=STRING, limit=INT, start_ts=STRING, end_ts=STRING, path=STRING),
    columns(commit_time=STRING, state_transition_time=STRING, **_TOTALS),
)
def show_archived_commits(call: Call) -> Rows:
    """As in Hudi, the range is by default from ten days ago to one day ago."""
    from lochan.tables.hudi.services import archive
    from lochan.tables.hudi.timeline import format_time

    start, end = (
        call.get(name) or format_time(datetime.now() - timedelta(days))
        for name, days in (("start_ts", 10), ("end_ts", 1))
    )
    rows = {
        instant.time: (instant.time, instant.completion_time, *_totals(metadata))
        for instant, metadata in archive.commits(call.state(), start)
        if instant.time <= end
    }
    return [rows[time] for time in sorted(rows, reverse=True)[: call.limit(10)]]


@procedure(
    columns(table=STRING, commit_time=STRING, user=STRING, comments=STRING, path=STRING),
    columns(create_savepoint_result=BOOLEAN),
)
def create_savepoint(call: Call) -> Rows:
    from lochan.tables.hudi.services import savepoints

    with call.locked() as state:
        savepoints.create(
            state, call.get("commit_time"), call.get("user", ""), call.get("comments", "")
        )
    return [(True,)]


@procedure(columns(table=STRING, path=STRING), columns(savepoint_time=STRING))
def show_savepoints(call: Call) -> Rows:
    return [(savepoint.time,) for savepoint in reversed(call.state().savepoints)]


@procedure(_AT_INSTANT, columns(delete_savepoint_result=BOOLEAN))
def delete_savepoint(call: Call) -> Rows:
    from lochan.tables.hudi.services import savepoints

    with call.locked() as state:
        savepoints.delete(state, call.get("instant_time", ""))
    return [(True,)]


@procedure(_AT_INSTANT, columns(rollback_savepoint_result=BOOLEAN))
def rollback_to_savepoint(call: Call) -> Rows:
    from lochan.tables.hudi.services import savepoints

    with call.locked() as state:
        savepoints.restore(state, call.get("instant_time"))
    return [(True,)]


@procedure(_AT_INSTANT, columns(rollback_result=BOOLEAN))
def rollback_to_instant(call: Call) -> Rows:
    """Despite its name, this undoes the commit that it is given."""
    from lochan.tables.hudi.services import savepoints

    with call.locked() as state:
        savepoints.roll_back_commit(state, call.require("instant_time"))
    return [(True,)]


def _totals(metadata: "CommitMetadata") -> tuple[int, ...]:
    partitions = metadata.partition_to_write_stats or {}
    stats = [stat for found in partitions.values() for stat in found]
    return (
        sum(stat.total_write_bytes or 0 for stat in stats),
        sum(stat.prev_commit == "null" for stat in stats),
        sum(stat.prev_commit not in ("null", None) for stat in stats),
        len(partitions),
        sum(stat.num_writes or 0 for stat in stats),
        sum(stat.num_update_writes or 0 for stat in stats),
        sum(stat.total_write_errors or 0 for stat in stats),
    )
