"""Rewrites small file groups into large ones, sorted if the user asks."""

import re
from contextlib import ExitStack, closing

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import Unsupported
from lochan.plan import operators as op
from lochan.plan import typed
from lochan.tables.hudi import pending_plans, records, refusals
from lochan.tables.hudi.base_file import BaseFile, FileFormat, fill, write_stat
from lochan.tables.hudi.buckets import looks_hashed
from lochan.tables.hudi.commit_metadata import CommitMetadata, by_partition
from lochan.tables.hudi.errors import invalid_option
from lochan.tables.hudi.file_system_view import FileSlice, join_path
from lochan.tables.hudi.instant_writer import InstantWriter
from lochan.tables.hudi.locks import commit_lock, conflict
from lochan.tables.hudi.metadata_table import metadata_partitions
from lochan.tables.hudi.reader import Reader
from lochan.tables.hudi.schema import META_FIELDS
from lochan.tables.hudi.services import config
from lochan.tables.hudi.services.rollback import IMMEDIATE, is_immediate
from lochan.tables.hudi.services.state import TableState
from lochan.tables.hudi.table_config import field_list
from lochan.tables.hudi.timeline import REPLACE_COMMIT, Instant
from lochan.tables.hudi.write_config import WriteConfig, write_config
from lochan.tables.packing import packed
from lochan.tables.table import Operation

_STRATEGY = "org.apache.hudi.client.clustering.run.strategy.SparkSortAndSizeExecutionStrategy"


def plans(state: TableState) -> dict[Instant, list[records.ClusteringGroup]]:
    """The input groups of each clustering in the active timeline, oldest first."""
    instants = state.timeline.completed(REPLACE_COMMIT) + state.pending(*pending_plans.CLUSTERINGS)
    found = {
        instant: state.plan(instant.time, records.RequestedReplaceMetadata)
        for instant in sorted(instants, key=lambda one: one.time)
    }
    return {instant: one.groups for instant, one in found.items() if one and one.groups}


def cluster_if_due(state: TableState) -> None:
    options = state.services.clustering
    known = list(plans(state))
    last = known[-1].time if known else ""
    times = [instant.time for instant in known if instant.state == "requested"]
    is_due = sum(commit.time > last for commit in state.commits) >= options.every
    for time in times if options.inline else ():
        run(state, time)
    if is_due and (planned := schedule(state, None, options.inline)) and options.inline:
        run(state, planned)


@commit_lock()
def schedule(state: TableState, partitions: list[str] | None, runs_now: bool) -> str | None:
    """Gives the plan's time, if there is anything to cluster."""
    state.reload()
    options, reader = state.services.clustering, state.table.latest()
    _write_config(state, reader)
    _sort_columns(reader, options.sort_columns)
    busy = {*pending_plans.compacting(state.timeline), *pending_plans.clustering(state.timeline)}
    groups: list[list[FileSlice]] = []
    for partition in _selected(
        options, list(reader.view.partitions) if partitions is None else partitions
    ):
        slices = (reader.view.slices[number] for number in reader.view.partitions[partition])
        small = [s for s in slices if s.size < options.small_file_bytes and s.group not in busy]
        small.sort(key=lambda one: one.size, reverse=True)
        groups += packed(small, (one.size for one in small), options.group_bytes - 1)
    if not (options.takes_single_files or options.sort_columns):
        groups = [group for group in groups if len(group) > 1]
    if not groups:
        return None
    order = {config.SORT_COLUMNS: ",".join(options.sort_columns)} if options.sort_columns else {}
    plan = records.ClusteringPlan(
        [_group(state, group) for group in groups[: options.most_groups]],
        records.ClusteringStrategy(_STRATEGY, order),
    )
    extra = {IMMEDIATE: "true"} if runs_now else {}
    action = "clustering" if state.config.version >= 8 else REPLACE_COMMIT
    return state.schedule(action, records.RequestedReplaceMetadata("CLUSTER", plan, extra))


def run(state: TableState, time: str) -> None:
    request, start = state.plan(time, records.RequestedReplaceMetadata), state.table.latest()
    if request is None or request.clustering_plan is None:
        raise conflict(f"Another writer removed the plan {time}.")
    reader = start.as_planned(time)
    strategy = request.clustering_plan.strategy or records.ClusteringStrategy(_STRATEGY, {})
    if strategy.strategy_class_name != _STRATEGY:
        raise Unsupported(f"the clustering strategy {strategy.strategy_class_name}")
    order = field_list((strategy.strategy_params or {}).get(config.SORT_COLUMNS, ""))
    order, write = _sort_columns(reader, order), _write_config(state, reader)
    numbers = {one.group: number for number, one in enumerate(reader.view.slices)}
    requested = state.states(time)[0]
    instant = InstantWriter(state.location, state.timeline, requested.action, time, REPLACE_COMMIT)
    try:
        instant.resume()
        with state.storage.staging(instant.marker_directory) as staging:
            meta = state.config.has_meta_fields
            format = FileFormat(staging, time, reader.avro_schema, write, meta)
            files: list[BaseFile] = []
            inputs: list[FileSlice] = []
            for group in request.groups:
                found: dict[str, list[int]] = {}
                for one in group.slices:  # an overwrite may have replaced it meanwhile
                    if (key := one.group) in numbers:
                        found.setdefault(key[0], []).append(numbers[key])
                        inputs.append(reader.view.slices[numbers[key]])
                for partition, members in found.items():
                    files += _rewrite(reader, format, partition, sorted(members), order)
            instant.publish([(f.staged, join_path(f.partition, f.name), True) for f in files])
        with instant.completing():
            latest = state.table.latest()
            is_same = all(latest.view.latest.get(one.group) == one for one in inputs)
            if not is_same or latest.data_schema != start.data_schema:
                raise conflict("Another writer changed a file group that was being clustered.")
            state.prepare()
            state.reload()
            metadata = reader.with_history(state.timeline, time, _metadata(reader, files, inputs))
            instant.complete(state.timeline, metadata)
    except BaseException:
        instant.abort()
        state.reload()
        if state.states(time) == [requested] and is_immediate(state, time):
            state.storage.delete(state.timeline.path(requested))
        raise
    finally:
        state.reload()


def _selected(options: config.Clustering, partitions: list[str]) -> list[str]:
    try:
        pattern = re.compile(options.partition_pattern or ".*", re.DOTALL)
    except re.error as error:
        message = f"{config.PARTITION_PATTERN} is no regular expression: {error}."
        raise invalid_option(message) from None
    named = [one for one in partitions if not options.partitions or one in options.partitions]
    return list(filter(pattern.fullmatch, named))


def _write_config(state: TableState, reader: Reader) -> WriteConfig:
    config.check_clustering(state.options)
    options = state.table.hudi_options
    write = write_config(state.config, reader.avro_schema, options, Operation("update"))
    # A bucket's rows must stay in the file group that has its number.
    if write.index.num_buckets or looks_hashed(reader.view):
        raise Unsupported("clustering a Hudi table with a bucket index")
    refusals.check_index(state.storage, state.location)
    metadata_partitions(state.config, options)
    size = state.services.clustering.target_file_bytes
    return replace(write, max_file_bytes=size, allows_null_elements=True)


def _sort_columns(reader: Reader, names: tuple[str, ...]) -> tuple[str, ...]:
    """As the schema spells them."""
    sortable = t.StructType((*META_FIELDS[:3], *reader.data_schema.fields))
    fields = {name: sortable.find(name) for name in names}
    for name, field in fields.items():
        if field is None:
            message = f"The table has no column `{name}` to sort by."
            raise invalid_option(message)
    return tuple(field.name for field in fields.values() if field)


def _group(state: TableState, slices: list[FileSlice]) -> records.ClusteringGroup:
    def path(one: FileSlice, name: str | None) -> str:
        return join_path(state.location, one.partition, name) if name else ""

    size = sum(one.size for one in slices)
    infos = [
        records.SliceInfo(
            *one.group, path(one, one.base_file), [path(one, log.name) for log in one.logs], ""
        )
        for one in slices
    ]
    outputs = size // state.services.clustering.target_file_bytes + 1
    return records.ClusteringGroup(infos, {"TOTAL_IO_READ_MB": size / 2**20}, outputs)


def _rewrite(
    reader: Reader, format: FileFormat, partition: str, numbers: list[int], order: tuple[str, ...]
) -> list[BaseFile]:
    """Rows keep their commit times, so an incremental read does not see them again."""
    columns = {f.name: typed.column_for(f) for f in (*META_FIELDS[:3], *reader.data_schema.fields)}
    rows = reader.read(numbers, list(columns.values()))
    if order:
        rows = op.Sort(rows.output, rows, tuple(typed.SortKey(columns[name]) for name in order))
    files: list[BaseFile] = []

    def start() -> BaseFile:
        if files:
            files[-1].close()
        files.append(stack.enter_context(closing(BaseFile(format, partition, None))))
        return files[-1]

    with ExitStack() as stack:
        stream = reader.table.engine.stream(rows)
        file = None
        for batch in stack.enter_context(closing(stream)):
            file = fill(file, batch, start)
    return files


def _metadata(reader: Reader, files: list[BaseFile], inputs: list[FileSlice]) -> CommitMetadata:
    stats = by_partition(write_stat(file, num_inserts=file.rows) for file in files)
    replaced: dict[str, list[str]] = {}
    for one in inputs:
        replaced.setdefault(one.partition, []).append(one.file_id)
    return CommitMetadata(stats, {"schema": reader.avro_schema}, "CLUSTER", False, replaced)
