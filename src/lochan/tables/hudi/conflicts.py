"""What another writer may have done that a commit must not go past."""

from collections.abc import Collection, Sequence

from lochan.tables.hudi.commit_metadata import CommitMetadata
from lochan.tables.hudi.instant_writer import conflict
from lochan.tables.hudi.pending_plans import clustering
from lochan.tables.hudi.reader import Reader
from lochan.tables.hudi.timeline import Timeline
from lochan.tables.table import Condition


def check_definition(start: Reader, latest: Reader) -> None:
    def definition(reader: Reader) -> Sequence[object]:
        config = reader.config
        fields = config.record_key_fields, config.partition_fields, config.ordering_fields
        return reader.data_schema, config.version, config.table_type, config.key_generator, fields

    if definition(latest) != definition(start):
        raise conflict("Another writer changed the table's schema, keys or version.")


def check_commits(
    start: Reader, latest: Reader, partitions: Collection[str], read: Condition | None
) -> None:
    check_definition(start, latest)
    changed = sorted(start.view.changed_partitions(latest.view))
    if any(path in partitions for path in changed) or (
        read is not None and latest.matching(changed, read.columns, read.predicates)
    ):
        times = {commit.time for commit in {*latest.view.commits} - {*start.view.commits}}
        raise conflict(
            f"The concurrent commit {', '.join(sorted(times)) or 'of a rollback'} changed"
            " a partition that this statement read or wrote."
        )


def check_clustering(timeline: Timeline, metadata: CommitMetadata) -> None:
    stats = metadata.partition_to_write_stats or {}
    replaced = metadata.partition_to_replace_file_ids or {}
    ours = {(path, stat.file_id) for path in stats for stat in stats[path]}
    ours |= {(path, file_id) for path in replaced for file_id in replaced[path]}
    if not ours.isdisjoint(clustering(timeline)):
        raise conflict("A file group that this statement changes is waiting to be clustered.")
