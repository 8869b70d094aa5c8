"""Statements that alter and maintain one table. A path in quotes is the name ("delta", path)."""

from msgspec import Struct

from lochan.core.settings import NO_OPTIONS, Options
from lochan.core.types import DataType, StructField, StructType
from lochan.plan.catalog_commands import PartitionSpec
from lochan.plan.commands import Command, CreateMode
from lochan.plan.expressions import Expression, Name
from lochan.plan.relations import AsOf


class Truncate(Command, frozen=True):
    table: Name
    partition: PartitionSpec = ()


class RenameTable(Command, frozen=True):
    table: Name
    new_name: Name


class Alteration(Struct, frozen=True):
    pass


class AlterTable(Command, frozen=True):
    """The alterations are one change: all of them happen, or none."""

    table: Name
    alterations: tuple[Alteration, ...]


class ColumnPosition(Struct, frozen=True):
    """FIRST when it is after nothing."""

    after: str | None


class AddColumn(Alteration, frozen=True):
    """`parent` is the path of the struct that gets the field; empty for the table itself."""

    parent: Name
    field: StructField
    position: ColumnPosition | None = None
    default: str | None = None


class RenameColumn(Alteration, frozen=True):
    column: Name
    new_name: str


class DropColumn(Alteration, frozen=True):
    column: Name
    if_exists: bool = False


class AlterColumn(Alteration, frozen=True):
    """Changes what is not None."""

    column: Name
    type: DataType | None = None
    nullable: bool | None = None
    comment: str | None = None
    position: ColumnPosition | None = None
    default: str | None = None
    drop_default: bool = False


class SyncIdentity(Alteration, frozen=True):
    column: Name


class ReplaceColumns(Alteration, frozen=True):
    schema: StructType


class SetProperties(Alteration, frozen=True):
    properties: Options


class UnsetProperties(Alteration, frozen=True):
    keys: tuple[str, ...]


class SetComment(Alteration, frozen=True):
    comment: str | None


class SetLocation(Alteration, frozen=True):
    location: str


class AddConstraint(Alteration, frozen=True):
    """`condition` is the CHECK as SQL text."""

    name: str
    condition: str


class DropConstraint(Alteration, frozen=True):
    name: str
    if_exists: bool = False


class AddPartition(Alteration, frozen=True):
    partition: PartitionSpec
    location: str | None = None
    if_not_exists: bool = False


class DropPartition(Alteration, frozen=True):
    partition: PartitionSpec
    if_exists: bool = False
    purge: bool = False


class ClusterBy(Alteration, frozen=True):
    """CLUSTER BY NONE has no columns."""

    columns: tuple[Name, ...]


class DropFeature(Alteration, frozen=True):
    feature: str
    truncate_history: bool = False


class DescribeHistory(Command, frozen=True):
    table: Name
    limit: int | None = None


class DescribeDetail(Command, frozen=True):
    table: Name


class Optimize(Command, frozen=True):
    table: Name
    condition: Expression | None = None
    zorder_by: tuple[Name, ...] = ()
    full: bool = False


class Vacuum(Command, frozen=True):
    table: Name
    retain_hours: float | None = None
    dry_run: bool = False
    lite: bool = False


class Restore(Command, frozen=True):
    table: Name
    as_of: AsOf


class CloneTable(Command, frozen=True):
    """SHALLOW CLONE."""

    name: Name
    source: Name
    as_of: AsOf | None = None
    mode: CreateMode = "create"
    location: str | None = None
    properties: Options = NO_OPTIONS


class ConvertToDelta(Command, frozen=True):
    """`table` is a name, or files as in parquet.`/path`."""

    table: Name
    partition_schema: StructType | None = None
    collect_statistics: bool = True


class Reorg(Command, frozen=True):
    """REORG TABLE … APPLY (PURGE)."""

    table: Name
    condition: Expression | None = None


class GenerateManifest(Command, frozen=True):
    table: Name
    mode: str


class CallProcedure(Command, frozen=True):
    """An argument given as `name => value` is a `NamedArgument`."""

    name: Name
    arguments: tuple[Expression, ...] = ()
