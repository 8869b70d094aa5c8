"""A Delta table's location."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from lochan.plan.operators import Source
from lochan.tables.delta import clustering, time_travel
from lochan.tables.delta.actions import Metadata, Protocol
from lochan.tables.delta.log import DeltaLog
from lochan.tables.delta.snapshot import DeltaSnapshot
from lochan.tables.table import Definition, Operation, Table, Version

if TYPE_CHECKING:
    from lochan.tables.delta.transaction import DeltaTransaction


class DeltaTable(Table):
    format = "delta"
    not_null_error = "DELTA_NOT_NULL_CONSTRAINT_VIOLATED"
    ambiguous_merge_error = "DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE"
    reports_row_counts = True

    @cached_property
    def log(self) -> DeltaLog:
        return DeltaLog(self.location, self.engine, self.storage)

    @property
    def auto_merges(self) -> bool:
        return self.context.settings.boolean("spark.databricks.delta.schema.autoMerge.enabled")

    @property
    def merges_schema(self) -> bool:
        return self.options.boolean("mergeSchema", self.auto_merges)

    def exists(self) -> bool:
        return self.log.exists()

    def snapshot(self) -> DeltaSnapshot:
        if time_travel.is_requested(self.options):
            state = time_travel.state_as_of(self.log, self.options, self.context)
            return DeltaSnapshot(self, state)
        latest = self.log.latest()
        if latest is None:
            raise self.log.not_a_table()
        return DeltaSnapshot(self, latest)

    def history(self, limit: int) -> list[Version]:
        from lochan.tables.delta.history import history

        return history(self.log, limit)

    def changes(self) -> Source | None:
        if not any(map(self.options.boolean, ("readChangeFeed", "readChangeData"))):
            return None
        from lochan.tables.delta.change_feed import ChangeFeed

        return ChangeFeed(self)

    def create(self, definition: Definition, operation: Operation) -> "DeltaTransaction":
        from lochan.tables.delta.creation import check_replaces_all, new_table
        from lochan.tables.delta.transaction import DeltaTransaction

        old = self.log.latest()
        if old:
            check_replaces_all(self, definition)
        protocol, metadata = new_table(definition, operation, self.options, self.context, old)
        replaced = DeltaSnapshot(self, old) if old else None
        transaction = DeltaTransaction(self, operation, replaced, protocol, metadata)
        transaction.replace_table()
        transaction.add_actions(clustering.actions(definition.cluster_by, metadata, old))
        return transaction

    def transaction(
        self, name: str, parameters: Mapping[str, object], *, protocol: Protocol, metadata: Metadata
    ) -> "DeltaTransaction":
        """The first commit of a new table, under any operation's name."""
        from lochan.tables.delta.commit_info import NamedOperation
        from lochan.tables.delta.transaction import DeltaTransaction

        return DeltaTransaction(self, NamedOperation(name, parameters), None, protocol, metadata)
