"""Rewrites that reach into the plans of subqueries."""

from collections.abc import Callable

from msgspec.structs import replace

from lochan.plan import operators as op
from lochan.plan import typed

Rule = Callable[[typed.Expression], typed.Expression | None]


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
