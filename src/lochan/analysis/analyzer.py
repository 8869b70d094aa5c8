"""Analysis: from a query with names to a plan with types, in one pass."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from lochan.analysis import (
    aggregation,
    columns,
    ctes,
    expressions,
    frames,
    generators,
    joins,
    missing,
    pivot,
    projection,
    reshaping,
    rows,
    sampling,
    sets,
    sources,
    statistics,
    user_generators,
    user_tables,
    values,
    zipping,
)
from lochan.analysis.barriers import barrier_of
from lochan.analysis.bound import Bound as Bound
from lochan.analysis.bound import bind
from lochan.analysis.environment import Environment
from lochan.analysis.resolver import Memo, Resolver, StatementState
from lochan.analysis.scopes import scope_of
from lochan.analysis.simplify import Simplifier
from lochan.core.types import StructType
from lochan.plan import expressions as ex
from lochan.plan import frame_relations as fr
from lochan.plan import operators as op
from lochan.plan import relations as rel
from lochan.plan import typed
from lochan.plan import user_functions as user

Arguments = Mapping[str | int, ex.Expression] | Iterable[tuple[str | int, ex.Expression]]


class Analyzer:
    """Serves one statement. `arguments` are the values of its parameter markers."""

    def __init__(self, environment: Environment, arguments: Arguments = ()) -> None:
        statement = StatementState(lambda node, resolver: _RULES[type(node)](node, resolver))
        self._resolver = Resolver(statement, environment, dict(arguments))
        self._simplifier = Simplifier(statement)
        self.inputs = statement.inputs

    def schema(self, relation: rel.Relation, memo: Memo | None = None) -> StructType:
        statement = self._resolver.statement
        statement.memo, statement.outermost = memo, self._resolver
        return StructType(tuple([c.field for c in self._resolver.relation(relation).columns]))

    def query(self, relation: rel.Relation) -> op.Operator:
        """Outputs exactly the visible columns."""
        return self._simplifier.plan(self._resolver.relation(relation).visible())

    def relation(self, relation: rel.Relation) -> Bound:
        bound = self._resolver.relation(relation)
        plan = bound.plan
        # A command that changes a cached table needs the table itself.
        if (barrier := barrier_of(plan)) and isinstance(barrier.plan, op.Scan):
            plan = barrier.plan
        return bound.over(self._simplifier.plan(plan))

    def bind(self, plan: op.Operator, qualifier: ex.Name = ()) -> Bound:
        return bind(plan, qualifier)

    def expression(self, expression: ex.Expression, *inputs: Bound) -> typed.Expression:
        """May hold subqueries, but no aggregate, window or generator."""
        scope = scope_of(self._resolver, *inputs)
        return self._simplifier.expression(expressions.plain(expression, scope, "this statement"))

    def condition(self, expression: ex.Expression, *inputs: Bound) -> typed.Expression:
        scope = scope_of(self._resolver, *inputs)
        return self._simplifier.expression(expressions.condition(expression, scope, "a condition"))

    def text(self, expression: ex.Expression, *inputs: Bound) -> str:
        """As it would read in a column's automatic name."""
        return expressions.resolve(expression, scope_of(self._resolver, *inputs)).text()


def _with_parameters(node: rel.WithParameters, resolver: Resolver) -> Bound:
    return replace(resolver, arguments=dict(node.arguments)).relation(node.child)


def _pinned(node: rel.Pinned, resolver: Resolver) -> Bound:
    # Spark lists plain files again when it refreshes a cache. Hudi's view of its files stays.
    if resolver.statement.caches and isinstance(node.extent, tuple):
        node = replace(node, extent=None)
    return replace(resolver, environment=resolver.environment.pinned(node)).relation(node.child)


_RULES: dict[type[rel.Relation], Callable[[Any, Resolver], Bound]] = {
    fr.Analysed: lambda node, _: node.bound,
    fr.Checkpointed: lambda node, resolver: sources.read_source(node.source, resolver),
    fr.DropNa: missing.drop,
    fr.FillNa: missing.fill,
    fr.Observe: frames.observe,
    fr.PairStatistic: statistics.pair_statistic,
    fr.Parse: sources.parse,
    fr.Quantiles: statistics.quantiles,
    fr.ReplaceValues: missing.replace_values,
    fr.Summary: statistics.summary,
    fr.ToSchema: reshaping.to_schema,
    fr.Transpose: reshaping.transpose,
    fr.Zip: zipping.zip_frames,
    rel.Aggregate: aggregation.aggregate,
    rel.DataFrame: frames.data_frame,
    rel.DataSource: sources.data_source,
    rel.Distinct: rows.distinct,
    rel.DropColumns: columns.drop_columns,
    rel.Filter: rows.filter_rows,
    rel.Having: aggregation.having,
    rel.Join: joins.join,
    rel.LateralView: generators.lateral_view,
    rel.Limit: rows.limit,
    rel.LocalData: values.local_data,
    rel.OneRow: values.one_row,
    rel.Pinned: _pinned,
    rel.Pivot: pivot.pivot,
    rel.Project: projection.project,
    rel.RenameColumns: columns.rename_columns,
    rel.Repartition: rows.repartition,
    rel.Sample: sampling.sample,
    rel.SetOperation: sets.set_operation,
    rel.Sort: rows.sort,
    rel.SubqueryAlias: columns.subquery_alias,
    rel.Table: sources.table,
    rel.TableFunction: user_generators.table_function,
    rel.ToDF: columns.to_df,
    rel.Unpivot: pivot.unpivot,
    rel.Values: values.values,
    rel.With: ctes.with_tables,
    rel.WithColumns: columns.with_columns,
    rel.WithParameters: _with_parameters,
    user.InlineTableCall: user_generators.table_function,
    user.MapGroups: user_tables.map_groups,
    user.MapRows: user_tables.map_rows,
}
