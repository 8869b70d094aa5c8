"""Statements that create, fill, change and drop tables and views."""

from typing import Literal

from msgspec import Struct

from lochan.core.settings import NO_OPTIONS, Options
from lochan.core.types import StructType
from lochan.plan.expressions import Arguments, Expression, Name
from lochan.plan.relations import Relation, Table

CreateMode = Literal["create", "if_not_exists", "replace", "create_or_replace"]
ViewMode = Literal["create", "if_not_exists", "create_or_replace"]
ViewKind = Literal["permanent", "temporary", "global"]
SaveMode = Literal["error", "ignore", "append", "overwrite"]


class Command(Struct, frozen=True, eq=False):
    pass


class WithArguments(Command, frozen=True):
    """A command and the values of its parameter markers."""

    command: Command
    arguments: Arguments


class Identity(Struct, frozen=True):
    start: int
    step: int
    allow_explicit_insert: bool


class ColumnRule(Struct, frozen=True):
    """How a column gets a value that a write leaves out. Expressions stay as SQL text."""

    column: str
    default: str | None = None
    generated: str | None = None
    identity: Identity | None = None


class TableSpec(Struct, frozen=True):
    """What CREATE TABLE says. `schema` includes typed partition columns, and comments."""

    format: str | None = None
    schema: StructType | None = None
    partition_by: tuple[str, ...] = ()
    cluster_by: tuple[Name, ...] = ()
    location: str | None = None
    comment: str | None = None
    options: Options = NO_OPTIONS
    properties: Options = NO_OPTIONS
    rules: tuple[ColumnRule, ...] = ()


class CreateTable(Command, frozen=True):
    name: Name
    spec: TableSpec
    query: Relation | None = None
    mode: CreateMode = "create"


class DropTable(Command, frozen=True):
    name: Name
    if_exists: bool = False
    purge: bool = False


class CreateView(Command, frozen=True):
    """`text` is the query as written; a DataFrame's view has none."""

    name: Name
    query: Relation
    text: str | None
    kind: ViewKind
    mode: ViewMode = "create"
    columns: tuple[str, ...] = ()
    comment: str | None = None
    properties: Options = NO_OPTIONS
    column_comments: tuple[str | None, ...] = ()


class DropView(Command, frozen=True):
    name: Name
    if_exists: bool = False


class Insert(Command, frozen=True):
    """INSERT, `insertInto`, and `writeTo`'s append and overwrites.

    `partition` holds the PARTITION clause, with None for a dynamic column. A leading WITH has
    been moved into `query`.
    """

    table: Table
    query: Relation
    overwrite: bool = False
    columns: tuple[str, ...] = ()
    by_name: bool = False
    partition: tuple[tuple[str, Expression | None], ...] = ()
    replace_where: Expression | None = None


class Save(Command, frozen=True):
    """`df.write…save(path)`, or `saveAsTable` when it has a name. The path is `spec.location`."""

    query: Relation
    spec: TableSpec
    mode: SaveMode
    name: Name | None = None


class Assignment(Struct, frozen=True):
    column: Name
    value: Expression


class Update(Command, frozen=True):
    """`target` is a table, perhaps under an alias, here and in `Delete` and `Merge`."""

    target: Relation
    assignments: tuple[Assignment, ...]
    condition: Expression | None = None


class Delete(Command, frozen=True):
    target: Relation
    condition: Expression | None = None


class MergeClause(Struct, frozen=True):
    """`assignments` is None for `SET *` and `INSERT *`."""

    action: Literal["update", "delete", "insert"]
    condition: Expression | None = None
    assignments: tuple[Assignment, ...] | None = ()


class Merge(Command, frozen=True):
    target: Relation
    source: Relation
    condition: Expression
    matched: tuple[MergeClause, ...] = ()
    not_matched: tuple[MergeClause, ...] = ()
    not_matched_by_source: tuple[MergeClause, ...] = ()
    schema_evolution: bool = False


class Set(Command, frozen=True):
    """Shows one setting when it has no value, and all of them when it has no key."""

    key: str | None = None
    value: str | None = None


class Reset(Command, frozen=True):
    key: str | None = None
