"""Queries as SQL text or a DataFrame gives them: names are not yet resolved."""

from typing import Any, Literal

from msgspec import Struct

from lochan.core.settings import NO_OPTIONS, Options
from lochan.core.types import StructType
from lochan.plan.expressions import Alias, Arguments, Expression, FunctionCall, Name, SortOrder
from lochan.plan.operators import JoinKind, SetKind


class Relation(Struct, frozen=True, eq=False):
    pass


class AsOf(Struct, frozen=True):
    kind: Literal["version", "timestamp"]
    value: Expression


class Table(Relation, frozen=True):
    """A table, view or CTE by name, or files as in delta.`/path`."""

    name: Name
    options: Options = NO_OPTIONS
    as_of: AsOf | None = None


class DataSource(Relation, frozen=True):
    """`spark.read…load(paths)`."""

    format: str | None
    paths: tuple[str, ...]
    schema: StructType | None = None
    options: Options = NO_OPTIONS


class OneRow(Relation, frozen=True):
    """What a SELECT without FROM reads."""


class Values(Relation, frozen=True):
    """Its columns are named `col1`, `col2` and so on."""

    rows: tuple[tuple[Expression, ...], ...]


class LocalData(Relation, frozen=True):
    """An Arrow table whose columns match `schema` by position."""

    table: Any
    schema: StructType


class TableFunction(Relation, frozen=True):
    """`range(…)`, a generator in FROM, or a format's function such as `table_changes`."""

    name: str
    arguments: tuple[Expression, ...]


class Project(Relation, frozen=True):
    """Aggregates all rows if an expression holds an aggregate."""

    child: Relation
    expressions: tuple[Expression, ...]


class Filter(Relation, frozen=True):
    child: Relation
    condition: Expression


class Join(Relation, frozen=True):
    left: Relation
    right: Relation
    kind: JoinKind
    condition: Expression | None = None
    using: tuple[str, ...] = ()
    natural: bool = False
    lateral: bool = False


class Aggregate(Relation, frozen=True):
    """`expressions` is the whole select list.

    Grouping sets index into `keys`; ROLLUP and CUBE arrive expanded. `GROUP BY ALL` is the one
    key `Attribute(("ALL",))`, since a column of that name wins. With `ordinals`, as in SQL, an
    integer literal among the keys is a position in the select list.
    """

    child: Relation
    keys: tuple[Expression, ...]
    expressions: tuple[Expression, ...]
    grouping_sets: tuple[tuple[int, ...], ...] | None = None
    ordinals: bool = True


class Having(Relation, frozen=True):
    """Its child is always an `Aggregate`."""

    child: Relation
    condition: Expression


class Sort(Relation, frozen=True):
    """ORDER BY, or SORT BY when not global. `ALL` and ordinals arrive as in `Aggregate`."""

    child: Relation
    order: tuple[SortOrder, ...]
    is_global: bool = True


class Limit(Relation, frozen=True):
    child: Relation
    count: Expression | None
    offset: Expression | None = None


class Distinct(Relation, frozen=True):
    """With `columns`, keeps one row for each value of them."""

    child: Relation
    columns: tuple[str, ...] | None = None


class SetOperation(Relation, frozen=True):
    left: Relation
    right: Relation
    kind: SetKind
    all: bool
    by_name: bool = False
    allow_missing_columns: bool = False


class SubqueryAlias(Relation, frozen=True):
    child: Relation
    name: str
    columns: tuple[str, ...] = ()


class With(Relation, frozen=True):
    definitions: tuple[SubqueryAlias, ...]
    child: Relation
    recursive: bool = False


class LateralView(Relation, frozen=True):
    child: Relation
    generator: FunctionCall
    outer: bool
    name: str | None
    columns: tuple[str, ...]


class Pivot(Relation, frozen=True):
    """SQL gives no `keys`: they are the unused columns. Without `values`, the data gives them."""

    child: Relation
    keys: tuple[Expression, ...] | None
    column: Expression
    values: tuple[Expression, ...] | None
    aggregates: tuple[Expression, ...]


class Unpivot(Relation, frozen=True):
    """Either `ids` or `values` may be missing, and is then the other columns."""

    child: Relation
    ids: tuple[Expression, ...] | None
    values: tuple[tuple[Expression, ...], ...] | None
    labels: tuple[str | None, ...] | None
    name_column: str
    value_columns: tuple[str, ...]
    include_nulls: bool


class Sample(Relation, frozen=True):
    child: Relation
    lower: float
    upper: float
    with_replacement: bool = False
    seed: int | None = None
    sorted_first: bool = False  # so that the parts of a split see the rows in one order


class Repartition(Relation, frozen=True):
    """Changes no row, but its expressions must resolve."""

    child: Relation
    count: int | None
    expressions: tuple[Expression, ...] = ()


class WithColumns(Relation, frozen=True):
    child: Relation
    columns: tuple[Alias, ...]


class RenameColumns(Relation, frozen=True):
    child: Relation
    renames: tuple[tuple[str, str], ...]


class DropColumns(Relation, frozen=True):
    """A name is taken whole, dots and all; an expression is resolved."""

    child: Relation
    columns: tuple[str | Expression, ...]


class ToDF(Relation, frozen=True):
    child: Relation
    names: tuple[str, ...]


class DataFrame(Relation, frozen=True, weakref=True):
    """Marks the plan of one DataFrame, so that `df["a"]` finds that frame's column."""

    child: Relation
    plan_id: int
    depth: int = 0  # of the relations and expressions inside it


class Pinned(Relation, frozen=True):
    """Keeps the current database and the temporary views of the time that a DataFrame was made."""

    child: Relation
    database: str
    views: Any
    extent: object = None  # of a read by path: see `Table.snapshot_within`


class WithParameters(Relation, frozen=True):
    child: Relation
    arguments: Arguments
