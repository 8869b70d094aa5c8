"""Rewrites of typed plans that several parts of analysis share."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from lochan.analysis.barriers import barrier_of
from lochan.plan import operators as op
from lochan.plan import typed

Rule = Callable[[typed.Expression], typed.Expression | None]


def nodes_in(plan: op.Operator) -> list[typed.Expression]:
    """Every node of its own expressions."""
    return [node for expression in op.parts_of(plan)[1] for node in typed.walk(expression)]


def inputs_of(plan: op.Operator) -> list[op.Operator]:
    """With the plans of its subqueries."""
    subqueries = (node.plan for node in nodes_in(plan) if isinstance(node, typed.Subquery))
    return [*op.parts_of(plan)[0], *subqueries]


def operators_in(plan: op.Operator) -> Iterator[op.Operator]:
    """The plan and all below it, in subqueries too."""
    pending = [plan]
    while pending:
        yield (plan := pending.pop())
        pending += inputs_of(plan)


def map_subqueries(
    expression: typed.Expression, on_plan: Callable[[op.Operator], op.Operator]
) -> typed.Expression:
    def rule(node: typed.Expression) -> typed.Expression | None:
        if not isinstance(node, typed.Subquery):
            return None
        values = tuple(typed.transform(value, rule) for value in node.values)
        return replace(node, plan=on_plan(node.plan), values=values)

    return typed.transform(expression, rule)


def transform_plan(plan: op.Operator, rule: Rule) -> op.Operator:
    """Applies `rule` to every expression, those in subqueries too."""

    def on_plan(inner: op.Operator) -> op.Operator:
        return op.map_parts(inner, on_plan, on_expression)

    def on_expression(expression: typed.Expression) -> typed.Expression:
        return map_subqueries(typed.transform(expression, rule), on_plan)

    return on_plan(plan)


def widen(
    plan: op.Operator, columns: Sequence[typed.Column], aggregate: op.Aggregate | None = None
) -> op.Operator:
    """Passes columns up from further down. `aggregate` takes the place of the first one there."""
    if not columns:
        return plan
    present = {column.id for column in plan.output}
    lacking = tuple(column for column in columns if column.id not in present)
    if not lacking:
        return plan
    if isinstance(plan, op.Aggregate):
        assert aggregate is not None
        return aggregate
    if barrier := barrier_of(plan):
        wider = widen(barrier.plan, lacking, aggregate)
        return op.Scan(wider.output, replace(barrier, plan=wider))
    assert isinstance(
        plan,
        op.Project | op.Filter | op.Sort | op.Limit | op.Distinct | op.Window | op.Unnest | op.With,
    )
    child = widen(plan.child, lacking, aggregate)
    if isinstance(plan, op.Distinct) and plan.keys is None:
        return op.Distinct(child.output, child, plan.output)
    if isinstance(plan, op.Project):
        return op.Project(plan.output + lacking, child, plan.expressions + lacking)
    return replace(plan, output=child.output + plan.output[len(plan.child.output) :], child=child)
