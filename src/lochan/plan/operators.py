"""Queries after analysis. The two sides of a join never share a column id."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from lochan.core.types import StructField, StructType
from lochan.plan.typed import Column, Expression, SortKey, new_column

_Part = TypeVar("_Part")

JoinKind = Literal["inner", "cross", "left", "right", "full", "semi", "anti"]
SetKind = Literal["union", "intersect", "except"]


class Operator(Struct, frozen=True, eq=False):
    output: tuple[Column, ...]

    @property
    def schema(self) -> StructType:
        return StructType(tuple(column.field for column in self.output))


class Source(Protocol):
    """Rows that planning can read in part: a table's snapshot, a change feed, some files."""

    @property
    def schema(self) -> StructType: ...

    @property
    def hidden_fields(self) -> tuple[StructField, ...]:
        """Columns that `*` leaves out, such as `_metadata` and those that identify a row."""

    def scan(self, columns: Sequence[Column], predicates: Sequence[Expression]) -> Operator:
        """A plan whose output is `columns`, each named exactly as a field or hidden field.

        It may leave out rows that fail a predicate, and need not: the caller still filters.
        Predicates are deterministic, hold no subquery, and read only `columns`.
        """


class Scan(Operator, frozen=True):
    """Planning replaces it with what its source gives."""

    source: Source


class Values(Operator, frozen=True):
    rows: tuple[tuple[Expression, ...], ...]


class Range(Operator, frozen=True):
    start: int
    end: int
    step: int


class ArrowScan(Operator, frozen=True):
    """An Arrow table, whose columns match the output by position."""

    table: Any


class ParquetScan(Operator, frozen=True):
    """Reads the files in the `path` column of the Arrow table `files`, by their readable names.

    Each output column comes from one of three places. `stored` pairs it with its field in the
    files, whose nested names may differ from the column's; a file that lacks a field gives NULL.
    With `by_field_id`, fields match on `parquet.field.id` in their metadata, if they have
    one. `per_file` pairs it with a column of `files`. `position` is the row's index in
    its file. `deleted`, if not empty, has a bit string for each file, which marks rows to skip.
    `row_counts`, if known, has the number of rows that each file gives, unless `position` is read.
    `extremes` gives a table of each file's exact minimum and maximum of a stored field, or None.
    """

    files: Any
    stored: tuple[tuple[Column, StructField], ...]
    estimated_rows: int
    per_file: tuple[tuple[Column, str], ...] = ()
    position: Column | None = None
    by_field_id: bool = False
    deleted: tuple[bytes, ...] = ()
    row_counts: Any = None
    extremes: Callable[[StructField], Any] | None = None


class Stored(Operator, frozen=True):
    """Rows that the engine has computed and holds, or a definition of an enclosing `With`."""

    name: str
    lease: Any = None  # keeps the engine from dropping rows that outlast a statement


class Project(Operator, frozen=True):
    """One expression for each output column; a column that passes through is its own."""

    child: Operator
    expressions: tuple[Expression, ...]


class Filter(Operator, frozen=True):
    child: Operator
    condition: Expression


class Join(Operator, frozen=True):
    left: Operator
    right: Operator
    kind: JoinKind
    condition: Expression | None
    lateral: bool = False


class Aggregate(Operator, frozen=True):
    """Outputs the keys, then the aggregates, which are bare `AggregateCall`s.

    With grouping sets, which index into the keys, one more column follows: Spark's `grouping_id`.
    """

    child: Operator
    keys: tuple[Expression, ...]
    aggregates: tuple[Expression, ...]
    grouping_sets: tuple[tuple[int, ...], ...] | None = None


class Window(Operator, frozen=True):
    """Outputs the child's columns, then one for each bare `WindowCall`."""

    child: Operator
    functions: tuple[Expression, ...]


class Unnest(Operator, frozen=True):
    """Outputs the child's columns, then an element's index from zero, then the element."""

    child: Operator
    array: Expression
    outer: bool = False


class Sort(Operator, frozen=True):
    child: Operator
    order: tuple[SortKey, ...]


class Limit(Operator, frozen=True):
    child: Operator
    count: int | None
    offset: int = 0


class Distinct(Operator, frozen=True):
    """With `keys`, keeps any one row for each value of them."""

    child: Operator
    keys: tuple[Expression, ...] | None = None


class SetOperation(Operator, frozen=True):
    """Its inputs match the output by position, and already have its types."""

    inputs: tuple[Operator, ...]
    kind: SetKind
    all: bool


class With(Operator, frozen=True):
    """`Stored(name)` reads `definition`: in `child`, and in itself if it is a recursive union."""

    name: str
    definition: Operator
    child: Operator
    recursive: bool = False


ONE_ROW = Values((), ((),))


def project(child: Operator, items: Iterable[Column | tuple[str, Expression]]) -> Project:
    """Passes each column through, and makes a new one for each named expression."""
    pairs = [
        (item, item)
        if isinstance(item, Column)
        else (new_column(item[0], item[1].type, item[1].nullable), item[1])
        for item in items
    ]
    return Project(tuple(pair[0] for pair in pairs), child, tuple(pair[1] for pair in pairs))


def where(child: Operator, condition: Expression) -> Filter:
    return Filter(child.output, child, condition)


def join(
    left: Operator,
    right: Operator,
    kind: JoinKind,
    condition: Expression | None,
    lateral: bool = False,
) -> Join:
    def side(operator: Operator, may_be_missing: bool) -> tuple[Column, ...]:
        if may_be_missing:
            return tuple(replace(column, nullable=True) for column in operator.output)
        return operator.output

    output = side(left, kind in ("right", "full"))
    if kind not in ("semi", "anti"):
        output += side(right, kind in ("left", "full"))
    return Join(output, left, right, kind, condition, lateral)


def aggregate(
    child: Operator,
    keys: Sequence[tuple[str, Expression]],
    aggregates: Sequence[tuple[str, Expression]],
) -> Aggregate:
    output = tuple(new_column(name, e.type, e.nullable) for name, e in (*keys, *aggregates))
    return Aggregate(output, child, tuple(e for _, e in keys), tuple(e for _, e in aggregates))


def window(child: Operator, *calls: Expression) -> Window:
    added = (new_column("window", call.type, call.nullable) for call in calls)
    return Window((*child.output, *added), child, calls)


def union_all(inputs: Sequence[Operator]) -> Operator:
    if len(inputs) == 1:
        return inputs[0]
    output = tuple(
        new_column(columns[0].name, columns[0].type, any(c.nullable for c in columns))
        for columns in zip(*(operator.output for operator in inputs), strict=True)
    )
    return SetOperation(output, tuple(inputs), "union", all=True)


def relabel(child: Operator, output: Sequence[Column]) -> Project:
    """The child's columns, by position, as `output`."""
    return Project(tuple(output), child, child.output)


def map_parts(
    operator: Operator,
    on_input: Callable[[Operator], Operator],
    on_expression: Callable[[Expression], Expression],
) -> Operator:
    """A copy with its direct inputs and its expressions replaced. The output stays."""

    def visit(value: Any) -> Any:
        if isinstance(value, Operator):
            return on_input(value)
        if isinstance(value, Expression):
            return on_expression(value)
        if isinstance(value, SortKey):
            return replace(value, expression=on_expression(value.expression))
        return tuple([visit(item) for item in value]) if isinstance(value, tuple) else value

    if isinstance(operator, ParquetScan):
        return operator
    parts = operator.__struct_fields__[1:]
    return replace(operator, **{part: visit(getattr(operator, part)) for part in parts})


def parts_of(operator: Operator) -> tuple[list[Operator], list[Expression]]:
    """Its direct inputs, and its expressions."""

    def noting(seen: list[_Part]) -> Callable[[_Part], _Part]:
        def note(part: _Part) -> _Part:
            seen.append(part)
            return part

        return note

    inputs, expressions = list[Operator](), list[Expression]()
    map_parts(operator, noting(inputs), noting(expressions))
    return inputs, expressions
