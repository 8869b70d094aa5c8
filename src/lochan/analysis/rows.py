"""Operators that keep their input's columns: filter, sort, limit, distinct and repartition."""

from collections.abc import Sequence

from msgspec.structs import replace

from lochan.analysis.aggregation import is_all, ordinal
from lochan.analysis.bound import Bound
from lochan.analysis.checks import (
    as_condition,
    require_comparable_rows,
    require_plain,
    sort_key,
)
from lochan.analysis.expressions import constant, expand_all, resolve
from lochan.analysis.grouping import Grouping
from lochan.analysis.naming import Item
from lochan.analysis.resolver import Resolver
from lochan.analysis.rewriting import widen
from lochan.analysis.scopes import Scope, columns_of, scope_of
from lochan.analysis.windows import compute_windows
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted, suggestion
from lochan.plan import expressions as ex
from lochan.plan import operators as op
from lochan.plan import relations as rel
from lochan.plan import typed


class Reach:
    """Lets a filter or sort read columns that projections below it left out, and aggregates."""

    def __init__(self, source: Bound, resolver: Resolver, sorting: bool = False) -> None:
        self._source, self._resolver, self._sorting = source, resolver, sorting
        self._missing: dict[int, typed.Column] = {}
        self._grouping: Grouping | None = source.grouping
        self._output = columns_of(source, resolver)
        self.scope = Scope(resolver, source, (self._selected, self._below))
        if grouping := source.grouping:
            loose = grouping.has_sets
            inside = scope_of(resolver, grouping.source, then=self.scope.lookups, loose=loose)
            self.scope = replace(self.scope, aggregated=inside, grouping=grouping, loose=loose)

    def _selected(self, attribute: ex.Attribute) -> Item | None:
        try:
            return self._output(attribute)
        except AnalysisError as error:
            # `SELECT a, b AS a FROM t ORDER BY a` sorts by the table's column.
            retry = self._sorting and error.error_class == "AMBIGUOUS_REFERENCE"
            if retry and (item := self._below(attribute)):
                return item
            raise

    def _below(self, attribute: ex.Attribute) -> Item | None:
        bound = self._source
        while bound.below is not None:
            bound = bound.below
            if item := columns_of(bound, self._resolver)(attribute):
                used = typed.column_ids(item.expression)
                self._missing |= {c.id: c for c in bound.plan.output if c.id in used}
                return item
        if bound.grouping and (
            item := columns_of(bound.grouping.source, self._resolver)(attribute)
        ):
            self._grouping = bound.grouping
            return item
        return None

    def provide(
        self, values: Sequence[typed.Expression]
    ) -> tuple[op.Operator, Sequence[typed.Expression]]:
        """A plan that has all that `values` read, and the values over it."""
        aggregate = None
        if self._grouping:
            values = [self._grouping.rewrite_above(value) for value in values]
            aggregate = self._grouping.operator()
            self._missing |= {column.id: column for column in aggregate.output}
        return widen(self._source.plan, list(self._missing.values()), aggregate), values


def filter_rows(node: rel.Filter, resolver: Resolver) -> Bound:
    source = resolver.relation(node.child)
    reach = Reach(source, resolver)
    plan, (condition,) = reach.provide([resolve(node.condition, reach.scope).expression])
    return source.over(op.where(plan, as_condition(require_plain(condition, "WHERE"), "WHERE")))


def sort(node: rel.Sort, resolver: Resolver) -> Bound:
    """SORT BY sorts everything too, as Spark does when there is one partition."""
    source = resolver.relation(node.child)
    reach = Reach(source, resolver, sorting=True)
    order = node.order
    if len(order) == 1 and is_all(order[0].child, scope_of(resolver, source)):
        order = tuple(replace(order[0], child=ex.Resolved(column)) for column in source.columns)
    plan, values = reach.provide([_sort_value(key.child, reach.scope) for key in order])
    plan, values = compute_windows(plan, values)
    keys = (
        sort_key(require_plain(value, "ORDER BY"), key.ascending, key.nulls_first)
        for value, key in zip(values, order, strict=True)
    )
    return source.over(op.Sort(plan.output, plan, tuple(keys)))


def _sort_value(expression: ex.Expression, scope: Scope) -> typed.Expression:
    position, columns = ordinal(expression), scope.input.columns
    if position is None:
        return resolve(expression, scope).expression
    if not 1 <= position <= len(columns):
        message = f"ORDER BY position {position} is not in the select list of {len(columns)}."
        raise AnalysisError("ORDER_BY_POS_OUT_OF_RANGE", message)
    return columns[position - 1]


def limit(node: rel.Limit, resolver: Resolver) -> Bound:
    source = resolver.relation(node.child)
    count = None if node.count is None else _row_count(node.count, "LIMIT", resolver)
    offset = 0 if node.offset is None else _row_count(node.offset, "OFFSET", resolver)
    return source.over(op.Limit(source.plan.output, source.plan, count, offset))


def _row_count(expression: ex.Expression, clause: str, resolver: Resolver) -> int:
    def invalid(subclass: str, reason: str) -> AnalysisError:
        return AnalysisError(f"INVALID_LIMIT_LIKE_EXPRESSION.{subclass}", f"{clause} {reason}.")

    value = constant(expression, resolver, clause)
    if not typed.is_foldable(value):
        raise invalid("IS_UNFOLDABLE", "must be a constant")
    if value.type != t.INT:
        raise invalid("DATA_TYPE", f"must be an INT, and is {value.type.sql}")
    count: int | None = resolver.context.evaluate(value)
    if count is None:
        raise invalid("IS_NULL", "must not be NULL")
    if count < 0:
        raise invalid("IS_NEGATIVE", f"must not be negative, and is {count}")
    return count


def distinct(node: rel.Distinct, resolver: Resolver) -> Bound:
    source = resolver.relation(node.child)
    if node.columns is None:
        require_comparable_rows(source.columns)
        plan = op.Distinct(source.columns, source.visible())
        # After a DataFrame's `distinct`, unlike SQL's, a filter still finds the columns below.
        below = source.below if isinstance(node.child, rel.DataFrame) else None
        return Bound(plan, source.columns, source.qualifiers, below=below)
    keys = []
    for name in node.columns:
        if not (found := resolver.named(source, name)):
            message = f"Cannot resolve the column name {quoted(name)}."
            message += suggestion(name, (column.name for column in source.columns))
            raise AnalysisError("UNRESOLVED_COLUMN_AMONG_FIELD_NAMES", message)
        keys += found
    require_comparable_rows(keys)
    return source.over(op.Distinct(source.plan.output, source.plan, tuple(keys)))


def repartition(node: rel.Repartition, resolver: Resolver) -> Bound:
    source = resolver.relation(node.child)
    if node.count is not None and node.count < 1:
        message = f"The number of partitions must be positive, and is {node.count}."
        raise AnalysisError("INVALID_PARAMETER_VALUE.NUM_PARTITIONS", message)
    values = (e.child if isinstance(e, ex.SortOrder) else e for e in node.expressions)
    expand_all(values, Reach(source, resolver).scope)
    return source
