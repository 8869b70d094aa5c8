"""Compaction: merges each file slice's logs into a new base file."""

from msgspec.structs import replace

from lochan.core.errors import Unsupported
from lochan.core.settings import Options
from lochan.tables.changes import RowChanges
from lochan.tables.hudi import pending_plans, records
from lochan.tables.hudi.base_file import BaseFile, FileFormat, write_stat
from lochan.tables.hudi.buckets import Bucket, share_out
from lochan.tables.hudi.commit_metadata import CommitMetadata, WriteStat, by_partition
from lochan.tables.hudi.copy_on_write import CopyOnWrite
from lochan.tables.hudi.errors import invalid_option
from lochan.tables.hudi.file_system_view import FileSlice, FileSystemView, join_path
from lochan.tables.hudi.instant_writer import InstantWriter
from lochan.tables.hudi.key_generator import KeyGenerator
from lochan.tables.hudi.locks import commit_lock, conflict
from lochan.tables.hudi.merge_rules import merge_rules
from lochan.tables.hudi.metadata_table import drop_metadata_table, metadata_partitions
from lochan.tables.hudi.services.state import TableState
from lochan.tables.hudi.table import HudiSnapshot, HudiTable
from lochan.tables.hudi.table_config import MERGE_ON_READ
from lochan.tables.hudi.timeline import COMMIT, COMPACTION, DELTA_COMMIT, Timeline, parse_time
from lochan.tables.hudi.write_config import write_config
from lochan.tables.table import Operation

_ASYNC = "hoodie.datasource.compaction.async.enable"
_SCHEDULE_INLINE = "hoodie.compact.schedule.inline"
_TRIGGER = "hoodie.compact.inline.trigger.strategy"


def is_inline(options: Options) -> bool:
    """As in Spark's batch writes, which compact unless an option leaves that to another job."""
    is_left = options.boolean(_ASYNC) or options.boolean(_SCHEDULE_INLINE)
    return options.boolean("hoodie.compact.inline", not is_left)


def is_due(table: HudiTable) -> bool:
    """Whether enough delta commits, or enough time, have passed since the last compaction."""
    config = table.config()
    if config.table_type != MERGE_ON_READ:
        return False
    options, timeline = config.values | table.hudi_options, _timeline(table)
    trigger = options.get(_TRIGGER, "NUM_COMMITS").strip().upper()
    earlier = [instant.time for instant in timeline.completed(COMMIT)]
    if trigger == "NUM_COMMITS_AFTER_LAST_REQUEST":
        earlier += pending(timeline)
    last = max(earlier, default="")
    since = [one.time for one in timeline.completed(DELTA_COMMIT) if one.time > last]
    if not since:
        return False
    many = len(since) >= options.integer("hoodie.compact.inline.max.delta.commits", 5)
    age = parse_time(timeline.new_time()) - parse_time(last or since[0])
    old = age.total_seconds() >= options.integer("hoodie.compact.inline.max.delta.seconds", 3600)
    answers = dict.fromkeys(("NUM_COMMITS", "NUM_COMMITS_AFTER_LAST_REQUEST"), many)
    answers |= {"TIME_ELAPSED": old, "NUM_AND_TIME": many and old, "NUM_OR_TIME": many or old}
    if trigger not in answers:
        raise Unsupported(f"{_TRIGGER}={trigger} on Hudi tables")
    return answers[trigger]


def pending(timeline: Timeline) -> list[str]:
    """The times of the plans that have not completed, oldest first."""
    return sorted({one.time for one in timeline.pending() if one.action == COMPACTION})


def schedule(table: HudiTable) -> str | None:
    """Gives the time of the new plan, or None if nothing can be compacted now."""
    state = TableState(table)
    with state.turn(), commit_lock():
        return _schedule(state)


def _schedule(state: TableState) -> str | None:
    timeline, snapshot = state.timeline, state.table.latest()
    # Before version 8, the log of a write that is under way would stay with the old slice.
    if snapshot.config.version < 8 and any(i.action == DELTA_COMMIT for i in timeline.pending()):
        return None
    claimed = pending_plans.compacting(timeline).keys() | pending_plans.clustering(timeline)
    slices = [one for one in snapshot.view.slices if one.logs and one.group not in claimed]
    if not slices:
        return None
    _key_generator(snapshot)  # so that no plan is left which Lochan refuses to run
    return state.schedule(COMPACTION, records.CompactionPlan(list(map(_operation, slices))))


def run(table: HudiTable, time: str) -> None:
    """Runs a plan, whoever scheduled it. If that fails, the plan stays pending."""
    with TableState(table).turn():
        _run(table, time)


def _run(table: HudiTable, time: str) -> None:
    timeline, snapshot = _timeline(table), table.latest()
    if time not in pending(timeline):
        raise invalid_option(f"No compaction is pending at {time}.")
    snapshot = snapshot.as_planned(time)
    keys, view = _key_generator(snapshot), _planned(snapshot.view, timeline, time)
    instant = InstantWriter(table.location, timeline, COMPACTION, time, completes_as=COMMIT)
    try:
        instant.resume()
        with table.storage.staging(instant.marker_directory) as staging:
            meta = snapshot.config.has_meta_fields
            format = FileFormat(staging, time, snapshot.avro_schema, keys.write, meta)
            reader = HudiSnapshot(table, snapshot.config, view)
            buckets = [
                Bucket(one.partition, number, None) for number, one in enumerate(view.slices)
            ]
            writer = CopyOnWrite(reader, keys, RowChanges(), None, format)
            files = writer.write(*share_out(view, buckets, {})) if buckets else []
            instant.publish([(f.staged, join_path(f.partition, f.name), False) for f in files])
        stats = by_partition(_stat(f, view.latest[f.partition, f.file_id]) for f in files)
        with instant.completing():
            timeline, latest = _timeline(table), table.latest()
            if _planned(latest.view, timeline, time).latest != view.latest:
                raise conflict(f"Another writer changed the slices of the compaction {time}.")
            drop_metadata_table(table.storage, table.location, latest.config, table.hudi_options)
            extra: dict[str, str | None] = {"schema": snapshot.avro_schema}
            metadata = CommitMetadata(stats, extra, "COMPACT", True)
            instant.complete(timeline, snapshot.with_history(timeline, time, metadata))
    except BaseException:
        instant.abort()
        raise


def _timeline(table: HudiTable) -> Timeline:
    return Timeline(table.storage, table.location, table.config())


def _key_generator(snapshot: HudiSnapshot) -> KeyGenerator:
    """Raises if Lochan cannot rewrite this table's files."""
    table, config = snapshot.table, snapshot.config
    merge_rules(config, snapshot.data_schema)
    metadata_partitions(config, table.hudi_options)
    write = write_config(config, snapshot.avro_schema, table.hudi_options, Operation("update"))
    # Rows are only copied, so whatever their lists hold is stored already.
    write = replace(write, allows_null_elements=True)
    return KeyGenerator(snapshot.data_schema, config, write, table.context)


def _planned(view: FileSystemView, timeline: Timeline, time: str) -> FileSystemView:
    """The plan's slices, without later logs. A group that was rewritten since needs nothing."""
    claimed = pending_plans.compacting(timeline)
    return view.with_slices(
        replace(one, logs=tuple(log for log in one.logs if log.since < time))
        for one in view.slices
        if claimed.get(one.group) == time and one.instant_time < time
    )


def _log_bytes(one: FileSlice) -> int:
    return sum(size for log in one.logs for _, size in log.writes)


def _operation(one: FileSlice) -> records.CompactionOperation:
    read, written = (one.size + _log_bytes(one)) // 2**20, one.size // 2**20
    metrics: dict[str, float] = {
        "TOTAL_LOG_FILES": len(one.logs),
        "TOTAL_LOG_FILES_SIZE": _log_bytes(one),
        "TOTAL_IO_READ_MB": read,
        "TOTAL_IO_WRITE_MB": written,
        "TOTAL_IO_MB": read + written,
    }
    logs = [log.name for log in one.logs]
    return records.CompactionOperation(
        *one.group, one.base_file or None, logs, base_instant_time=one.instant_time, metrics=metrics
    )


def _stat(file: BaseFile, old: FileSlice) -> WriteStat:
    return write_stat(
        file,
        prev_commit=old.instant_time if old.base_file else "null",
        num_inserts=max(file.rows - old.rows, 0),
        num_deletes=max(old.rows - file.rows, 0),
        total_log_files_compacted=len(old.logs),
        total_log_size_compacted=_log_bytes(old),
    )
