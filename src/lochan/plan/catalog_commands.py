"""Statements about databases, views and the session, and those that describe what exists."""

from typing import Literal

from lochan.core.settings import NO_OPTIONS, Options
from lochan.plan.commands import Command, TableSpec
from lochan.plan.expressions import Expression, Name
from lochan.plan.relations import Relation

# A PARTITION clause. A column without a value has None.
PartitionSpec = tuple[tuple[str, Expression | None], ...]


class CreateDatabase(Command, frozen=True):
    name: Name
    if_not_exists: bool = False
    comment: str | None = None
    location: str | None = None
    properties: Options = NO_OPTIONS


class DropDatabase(Command, frozen=True):
    name: Name
    if_exists: bool = False
    cascade: bool = False


class AlterDatabase(Command, frozen=True):
    """Changes only what it names. COMMENT ON DATABASE … IS NULL gives an empty comment."""

    name: Name
    properties: Options = NO_OPTIONS
    unset: tuple[str, ...] = ()
    location: str | None = None
    comment: str | None = None


class Use(Command, frozen=True):
    """`name` is a database, a catalog, or both."""

    name: Name


class SetCatalog(Command, frozen=True):
    name: str


class ShowCatalogs(Command, frozen=True):
    pattern: str | None = None


class ShowCurrentDatabase(Command, frozen=True):
    pass


class ShowDatabases(Command, frozen=True):
    """In any `pattern`, `*` matches any text and `|` parts alternatives."""

    within: Name = ()  # the catalog or a database
    pattern: str | None = None


class ShowTables(Command, frozen=True):
    database: Name = ()
    pattern: str | None = None


class ShowTablesExtended(Command, frozen=True):
    database: Name
    pattern: str


class ShowViews(Command, frozen=True):
    database: Name = ()
    pattern: str | None = None


class ShowColumns(Command, frozen=True):
    table: Name


class ShowPartitions(Command, frozen=True):
    table: Name
    partition: PartitionSpec = ()


class ShowProperties(Command, frozen=True):
    table: Name
    key: str | None = None


class ShowCreateTable(Command, frozen=True):
    table: Name


class ShowFunctions(Command, frozen=True):
    scope: Literal["all", "user", "system"] = "all"
    database: Name = ()
    pattern: str | None = None


class DescribeTable(Command, frozen=True):
    table: Name
    extended: bool = False
    partition: PartitionSpec = ()
    column: Name = ()


class DescribeDatabase(Command, frozen=True):
    name: Name
    extended: bool = False


class DescribeQuery(Command, frozen=True):
    query: Relation


class Explain(Command, frozen=True):
    """`mode` is `simple`, `extended`, `formatted`, `cost` or `codegen`."""

    plan: Relation | Command
    mode: str = "simple"


class CacheTable(Command, frozen=True):
    """With a query, it also makes a temporary view of that name."""

    table: Name
    query: Relation | None = None
    lazy: bool = False


class UncacheTable(Command, frozen=True):
    table: Name
    if_exists: bool = False


class ClearCache(Command, frozen=True):
    pass


class Refresh(Command, frozen=True):
    """REFRESH TABLE, or REFRESH of a path when there is no table."""

    table: Name | None
    path: str = ""


class AnalyzeTable(Command, frozen=True):
    """ANALYZE TABLES has no table, and may have a database."""

    table: Name | None
    database: Name = ()
    columns: tuple[str, ...] = ()


class RepairTable(Command, frozen=True):
    """MSCK REPAIR TABLE, and ALTER TABLE … RECOVER PARTITIONS."""

    table: Name


class SetTimeZone(Command, frozen=True):
    """None is LOCAL, the machine's zone."""

    zone: str | None


class CreateTableLike(Command, frozen=True):
    """`spec` has only a format, a location and properties, each of which may be missing."""

    name: Name
    source: Name
    spec: TableSpec
    if_not_exists: bool = False


class AlterViewQuery(Command, frozen=True):
    name: Name
    query: Relation
    text: str


class RenameView(Command, frozen=True):
    name: Name
    new_name: Name


class AlterViewProperties(Command, frozen=True):
    name: Name
    properties: Options = NO_OPTIONS
    unset: tuple[str, ...] = ()
