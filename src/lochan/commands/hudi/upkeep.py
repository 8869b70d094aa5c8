"""The procedures that compact, cluster, clean and archive a Hudi table."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from lochan.commands.dispatch import columns
from lochan.commands.hudi.procedures import Call, Rows, invalid_argument, procedure
from lochan.core.errors import Unsupported
from lochan.core.settings import Options
from lochan.core.types import BOOLEAN, INT, LONG, STRING
from lochan.plan import operators as op
from lochan.plan import typed
from lochan.sql.parser import parse_expression
from lochan.tables.table import Operation

if TYPE_CHECKING:
    from lochan.tables.hudi.services.state import TableState

_TABLE = {"table": STRING, "path": STRING}
_COMPACTIONS = columns(timestamp=STRING, operation_size=INT, state=STRING)
_CLUSTERINGS = columns(
    timestamp=STRING, input_group_size=INT, state=STRING, involved_partitions=STRING
)


@procedure(
    columns(op=STRING, **_TABLE, timestamp=LONG, options=STRING, instants=STRING, limit=INT),
    _COMPACTIONS,
)
def run_compaction(call: Call) -> Rows:
    from lochan.tables.hudi.services import compaction

    operation = call.require("op").lower().replace("run", "scheduleandexecute")
    instants = call.get("instants")
    if instants is None and call.get("timestamp") is not None:
        if operation == "schedule":
            raise Unsupported("scheduling a compaction at a given `timestamp`")
        operation, instants = "execute", str(call.get("timestamp"))
    with call.locked() as state:
        _check_has_logs(state)
        times = _schedule_and_execute(
            call,
            operation,
            instants,
            compaction.pending(state.timeline),
            lambda: compaction.schedule(state.table) if compaction.is_due(state.table) else None,
            lambda time: compaction.run(state.table, time),
        )
        state.reload()
        return [row for row in _compactions(state) if row[0] in times]


@procedure(columns(**_TABLE, limit=INT), _COMPACTIONS)
def show_compaction(call: Call) -> Rows:
    state = call.state()
    _check_has_logs(state)
    return _compactions(state)[: call.limit(20)]


@procedure(
    columns(
        **_TABLE,
        **dict.fromkeys(("predicate", "order"), STRING),
        show_involved_partition=BOOLEAN,
        **dict.fromkeys(("op", "order_strategy", "options", "instants"), STRING),
        **dict.fromkeys(("selected_partitions", "partition_regex_pattern"), STRING),
        limit=INT,
    ),
    _CLUSTERINGS,
)
def run_clustering(call: Call) -> Rows:
    from lochan.tables.hudi.services import clustering, config

    with call.locked(
        order=config.SORT_COLUMNS,
        order_strategy=config.LAYOUT_STRATEGY,
        selected_partitions=config.SELECTED_PARTITIONS,
        partition_regex_pattern=config.PARTITION_PATTERN,
    ) as state:
        partitions = _partitions(call, state)
        operation = call.get("op", "execute" if call.get("instants") else "scheduleandexecute")
        times = _schedule_and_execute(
            call,
            operation,
            call.get("instants"),
            [one.time for one in clustering.plans(state) if one.state != "completed"],
            lambda: clustering.schedule(state, partitions, operation.lower() != "schedule"),
            lambda time: clustering.run(state, time),
        )
        return [row for row in _clusterings(call, state) if row[0] in times]


@procedure(columns(**_TABLE, limit=INT, show_involved_partition=BOOLEAN), _CLUSTERINGS)
def show_clustering(call: Call) -> Rows:
    return _clusterings(call, call.state())[: call.limit(20)]


@procedure(
    # The positions are those of Hudi 1.x, which has no `skip_locking`.
    columns(
        table=STRING,
        schedule_in_line=BOOLEAN,
        clean_policy=STRING,
        **dict.fromkeys(("retain_commits", "hours_retained", "file_versions_retained"), INT),
        trigger_strategy=STRING,
        trigger_max_commits=INT,
        options=STRING,
        path=STRING,
        skip_locking=BOOLEAN,
    ),
    columns(
        start_clean_time=STRING,
        time_taken_in_millis=LONG,
        total_files_deleted=INT,
        earliest_commit_to_retain=STRING,
        bootstrap_part_metadata=STRING,
        version=INT,
    ),
)
def run_clean(call: Call) -> Rows:
    from lochan.tables.hudi.services import cleaning, config

    if call.get("skip_locking"):
        raise Unsupported("`skip_locking => true`")
    with call.locked(
        clean_policy=config.CLEAN_POLICY,
        retain_commits=config.COMMITS_RETAINED,
        hours_retained=config.HOURS_RETAINED,
        file_versions_retained=config.VERSIONS_RETAINED,
        trigger_strategy=config.CLEAN_TRIGGER,
        trigger_max_commits=config.CLEAN_EVERY,
    ) as state:
        done = cleaning.clean(state, everywhere=True, schedules=call.get("schedule_in_line", True))
    if done is None:
        return []
    counts = done.time_taken_in_millis, done.total_files_deleted
    return [(done.start_clean_time, *counts, done.earliest_commit_to_retain, "{ }", done.version)]


@procedure(
    columns(
        **_TABLE,
        **dict.fromkeys(("min_commits", "max_commits", "retain_commits"), INT),
        enable_metadata=BOOLEAN,  # whether Spark lists files by the metadata table: no matter here
    ),
    columns(result=INT),
)
def archive_commits(call: Call) -> Rows:
    from lochan.tables.hudi.services import archival, config

    with call.locked(
        min_commits=config.MIN_COMMITS,
        max_commits=config.MAX_COMMITS,
        retain_commits=config.COMMITS_RETAINED,
    ) as state:
        archival.archive_instants(state)
    return [(0,)]


@procedure(columns(table=STRING, partition=STRING), columns(result=STRING))
def drop_partition(call: Call) -> Rows:
    """`partition` is a list of paths, in which `*` is a wildcard."""
    call.require("table")
    options = {
        "hoodie.datasource.write.operation": "delete_partition",
        "hoodie.datasource.write.partitions.to.delete": call.require("partition"),
    }
    with call.table(Options(options)).snapshot().begin(Operation("save")) as transaction:
        transaction.append(op.Values(tuple(map(typed.column_for, transaction.schema.fields)), ()))
        transaction.commit()
    return [("Success",)]


@procedure(columns(**_TABLE), columns(result=STRING))
def delete_metadata_table(call: Call) -> Rows:
    from lochan.tables.hudi.metadata_table import drop_metadata_table
    from lochan.tables.hudi.refusals import DROP_INDEXES

    state = call.state()
    table, path = state.table, f"{state.location}/.hoodie/metadata"
    with state.turn() as turn, turn.commit_lock():
        options = table.hudi_options | {DROP_INDEXES: "true"}
        drop_metadata_table(table.storage, table.location, table.config(), options)
        table.storage.delete_tree(path)
    return [(f"Deleted Metadata Table at '{path}'",)]


def _schedule_and_execute(
    call: Call,
    operation: str,
    instants: str | None,
    pending: list[str],
    schedule: Callable[[], str | None],
    execute: Callable[[str], None],
) -> list[str]:
    """Gives the plans' times. As in Hudi, the pending ones run only if no new one is made."""
    operation = operation.lower()
    if operation not in ("schedule", "execute", "scheduleandexecute"):
        raise invalid_argument(
            f"`op` is '{operation}', not schedule, execute or scheduleandexecute."
        )
    times = pending[: call.limit(None)]
    if instants is not None:
        if operation != "execute":
            raise invalid_argument("`instants` names plans to run, so `op` must be execute.")
        times = sorted({time.strip() for time in instants.split(",")})
        for time in set(times).difference(pending):
            raise invalid_argument(f"No plan is pending at the instant '{time}'.")
    if operation != "execute" and (planned := schedule()):
        times = [planned]
    for time in times if operation != "schedule" else ():
        execute(time)
    return times


def _check_has_logs(state: "TableState") -> None:
    if state.config.table_type != "MERGE_ON_READ":
        raise invalid_argument(f"Only merge-on-read tables are compacted, not {state.location}.")


def _compactions(state: "TableState") -> Rows:
    from lochan.tables.hudi.pending_plans import planned_slices

    instants = state.timeline.completed("commit") + state.pending("compaction")
    return [
        (
            one.time,
            len(planned_slices(state.timeline, one.time)),
            one.state.upper(),
        )
        for one in sorted(instants, key=lambda one: one.time, reverse=True)
    ]


def _clusterings(call: Call, state: "TableState") -> Rows:
    from lochan.tables.hudi.services import clustering

    rows = []
    for instant, groups in reversed(clustering.plans(state).items()):
        paths = sorted({one.group[0] for group in groups for one in group.slices})
        shown = ",".join(paths) if call.get("show_involved_partition") else "*"
        rows.append((instant.time, len(groups), instant.state.upper(), shown))
    return rows


def _partitions(call: Call, state: "TableState") -> list[str] | None:
    """Those that the predicate picks, if there is one."""
    if call.get("predicate") is None:
        return None
    from lochan.tables.hudi.reader import PARTITION

    snapshot, analyzer = state.table.latest(), call.statement.analyzer
    row = tuple(map(typed.column_for, snapshot.schema.fields))
    written = parse_expression(call.get("predicate"))
    condition = analyzer.condition(written, analyzer.bind(op.Values(row, ())))
    used = [column for column in row if column.id in typed.column_ids(condition)]
    if not {column.name for column in used}.issubset(snapshot.partition_columns):
        raise invalid_argument("`predicate` may read only partition columns.")
    path = typed.column_for(PARTITION)
    rows = snapshot.scan([path, *used], typed.conjuncts(condition))
    found = op.project(op.where(rows, condition), [path])
    return sorted(str(row[0]) for row in call.statement.collect(op.Distinct(found.output, found)))
