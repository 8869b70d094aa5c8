"""Expressions after analysis: every one has a type, and every coercion is a node."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any
from typing import Literal as OneOf

from msgspec import Struct
from msgspec.structs import replace

from lochan.core.types import BOOLEAN, NO_METADATA, DataType, Metadata, StructField

if TYPE_CHECKING:
    from lochan.plan.operators import Operator

new_id = itertools.count(1).__next__


class Expression(Struct, frozen=True, cache_hash=True):
    type: DataType
    nullable: bool

    @property
    def children(self) -> tuple["Expression", ...]:
        return ()

    def with_children(self, children: tuple["Expression", ...]) -> "Expression":
        return self


class Column(Expression, frozen=True):
    """Identified by `id` alone: an outer join, for one, changes `nullable`."""

    name: str
    id: int
    metadata: Metadata = NO_METADATA

    @property
    def field(self) -> StructField:
        return StructField(self.name, self.type, self.nullable, self.metadata)


class Literal(Expression, frozen=True):
    """Holds Spark's internal value.

    A date is its days since 1970, a timestamp or day-time interval its microseconds, a year-month
    interval its months, and a calendar interval (months, days, microseconds). An array or struct
    is a tuple, a map a tuple of pairs, a decimal a `Decimal`.
    """

    value: Any


class ArrowFunction(Struct, frozen=True):
    """Python over Arrow arrays, for what DuckDB cannot compute. Templates call it by `name`.

    It is registered once, so a name always means the same code and types. It sees NULLs.
    A `transient` one is dropped after its query.
    """

    name: str
    function: Callable[..., Any]
    parameters: tuple[DataType, ...]
    result: DataType
    deterministic: bool = True
    transient: bool = False

    # By name, so that GROUP BY knows a call again though its function was made anew.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, ArrowFunction) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)


class Call(Expression, frozen=True):
    """A function, operator or cast.

    `template` is DuckDB SQL in which `$0`, `$1`… stand for the arguments, except inside quotes.
    It must give exactly `dialect.sql_type(type)`. It may repeat an argument: the engine sees to
    it that a large or non-deterministic one is computed once.

    Planning reads `name`, so these must mean just what Spark means by them, on arguments of one
    type: `and`, `or`, `not`, `=`, `<=>`, `<`, `<=`, `>`, `>=`, `in`, `isnull`, `isnotnull`,
    `startswith`, `cast`, and `getfield` (a struct, then the field's index as a literal).
    """

    name: str
    template: str
    arguments: tuple[Expression, ...] = ()
    deterministic: bool = True
    uses: tuple[ArrowFunction, ...] = ()

    @property
    def children(self) -> tuple[Expression, ...]:
        return self.arguments

    def with_children(self, children: tuple[Expression, ...]) -> Expression:
        return replace(self, arguments=children)


class Lambda(Expression, frozen=True):
    """Has the type of its body."""

    parameters: tuple[Column, ...]
    body: Expression

    @property
    def children(self) -> tuple[Expression, ...]:
        return (self.body,)

    def with_children(self, children: tuple[Expression, ...]) -> Expression:
        return replace(self, body=children[0])


class SortKey(Struct, frozen=True):
    expression: Expression
    ascending: bool = True
    nulls_first: bool = True


class AggregateCall(Expression, frozen=True):
    """One DuckDB aggregate or window function, by its DuckDB name.

    A Spark aggregate is an expression over one or more of these: `avg` of decimals divides a sum
    by a count. Its DuckDB type may be wider than `type`, until the `Call` around it casts.
    """

    function: str
    arguments: tuple[Expression, ...] = ()
    distinct: bool = False
    filter: Expression | None = None
    order_by: tuple[SortKey, ...] = ()
    ignore_nulls: bool = False

    @property
    def children(self) -> tuple[Expression, ...]:
        keys = (key.expression for key in self.order_by)
        return (*self.arguments, *keys, *([] if self.filter is None else [self.filter]))

    def with_children(self, children: tuple[Expression, ...]) -> Expression:
        count = len(self.arguments)
        return replace(
            self,
            arguments=children[:count],
            order_by=_with_expressions(self.order_by, children[count:]),
            filter=None if self.filter is None else children[-1],
        )


class FrameBound(Struct, frozen=True):
    """Unbounded when it is not the current row and has no offset. An offset is constant."""

    side: OneOf["preceding", "current", "following"]
    offset: Expression | None = None


class Frame(Struct, frozen=True):
    unit: OneOf["rows", "range"]
    start: FrameBound
    end: FrameBound


class WindowCall(Expression, frozen=True):
    """Its function is part of it and no child, so a search for aggregates passes it by."""

    function: AggregateCall
    partition_by: tuple[Expression, ...] = ()
    order_by: tuple[SortKey, ...] = ()
    frame: Frame | None = None

    @property
    def children(self) -> tuple[Expression, ...]:
        keys = (key.expression for key in self.order_by)
        return (*self.function.children, *self.partition_by, *keys)

    def with_children(self, children: tuple[Expression, ...]) -> Expression:
        first = len(self.function.children)
        second = first + len(self.partition_by)
        return replace(
            self,
            function=self.function.with_children(children[:first]),
            partition_by=children[first:second],
            order_by=_with_expressions(self.order_by, children[second:]),
        )


class Subquery(Expression, frozen=True):
    """Its plan may use columns of the enclosing query. Only `in` has `values`."""

    kind: OneOf["scalar", "exists", "in"]
    plan: "Operator"
    values: tuple[Expression, ...] = ()

    @property
    def children(self) -> tuple[Expression, ...]:
        return self.values

    def with_children(self, children: tuple[Expression, ...]) -> Expression:
        return replace(self, values=children)


def _with_expressions(
    keys: tuple[SortKey, ...], expressions: tuple[Expression, ...]
) -> tuple[SortKey, ...]:
    return tuple(replace(key, expression=e) for key, e in zip(keys, expressions, strict=False))


def new_column(
    name: str, data_type: DataType, nullable: bool = True, metadata: Metadata = NO_METADATA
) -> Column:
    return Column(data_type, nullable, name, new_id(), metadata)


def column_for(field: StructField) -> Column:
    return new_column(field.name, field.type, field.nullable, field.metadata)


def literal(value: Any, data_type: DataType) -> Literal:
    return Literal(data_type, value is None, value)


TRUE = literal(True, BOOLEAN)
FALSE = literal(False, BOOLEAN)


def walk(expression: Expression) -> Iterator[Expression]:
    """The expression and all below it, parents first. It does not enter a subquery's plan."""
    pending = [expression]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.children))


def transform(
    expression: Expression, rule: Callable[[Expression], Expression | None]
) -> Expression:
    """Replaces each outermost node for which `rule` gives something."""
    if (replacement := rule(expression)) is not None:
        return replacement
    old = expression.children
    new = tuple([transform(child, rule) for child in old])
    unchanged = all(a is b for a, b in zip(old, new, strict=True))
    return expression if unchanged else expression.with_children(new)


def substitute(expression: Expression, by_id: Mapping[int, Expression]) -> Expression:
    return transform(expression, lambda e: by_id.get(e.id) if isinstance(e, Column) else None)


def column_ids(expression: Expression) -> set[int]:
    """The columns that it reads, leaving out its lambdas' variables."""
    nodes = list(walk(expression))
    bound = {p.id for node in nodes if isinstance(node, Lambda) for p in node.parameters}
    return {node.id for node in nodes if isinstance(node, Column)} - bound


def is_deterministic(expression: Expression) -> bool:
    return all(node.deterministic for node in walk(expression) if isinstance(node, Call))


def has_subquery(expression: Expression) -> bool:
    return any(isinstance(node, Subquery) for node in walk(expression))


def is_foldable(expression: Expression) -> bool:
    """Whether it has the same value on every row."""
    plain = all(isinstance(e, Literal | Call | Lambda | Column) for e in walk(expression))
    return plain and is_deterministic(expression) and not column_ids(expression)


def conjuncts(condition: Expression) -> list[Expression]:
    if isinstance(condition, Call) and condition.name == "and":
        return [part for argument in condition.arguments for part in conjuncts(argument)]
    return [condition]
