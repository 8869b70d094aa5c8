"""Scalar, EXISTS and IN subqueries."""

from dataclasses import replace

from lochan.analysis import expressions
from lochan.analysis.naming import Item, listed
from lochan.analysis.scopes import Scope
from lochan.analysis.structs import members_of
from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.functions.casts.cast import cast
from lochan.functions.casts.coercion import common_type
from lochan.functions.operators.extraction import make_struct
from lochan.plan import expressions as ex
from lochan.plan import operators as op
from lochan.plan import typed


def resolve_subquery(node: ex.ScalarSubquery | ex.Exists | ex.InSubquery, scope: Scope) -> Item:
    scope.resolver.statement.has_subqueries = True
    outer = replace(scope, correlated=[])
    plan = replace(scope.resolver, outer=outer).relation(node.query).visible()

    def correlated() -> str:
        return listed({item.expression: item for item in outer.correlated}.values())

    if isinstance(node, ex.Exists):
        exists = typed.Subquery(t.BOOLEAN, False, "exists", plan)
        return Item(exists, lambda: f"exists({correlated()})")
    if isinstance(node, ex.InSubquery):
        items = [expressions.operand(value, scope) for value in node.values]
        found = _in([item.expression for item in items], plan, scope)
        return Item(found, lambda: f"({listed(items)} IN (listquery({correlated()})))")
    if len(plan.output) != 1:
        raise AnalysisError(
            "INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN",
            f"A scalar subquery must return one column, and this returns {len(plan.output)}.",
        )
    scalar = typed.Subquery(plan.output[0].type, True, "scalar", plan)
    return Item(scalar, lambda: f"scalarsubquery({correlated()})")


def _in(values: list[typed.Expression], plan: op.Operator, scope: Scope) -> typed.Expression:
    context = scope.resolver.context
    width = len(plan.output)
    if len(values) == 1 < width and isinstance(values[0].type, t.StructType):
        values = [value for _, value in members_of(values[0])]
    elif width == 1 < len(values) and isinstance(struct := plan.output[0].type, t.StructType):
        values = [make_struct(list(zip(struct.names, values, strict=False)))]
    if len(values) != width:
        message = f"IN has {len(values)} values on its left, and its subquery {width} columns."
        raise AnalysisError("DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH", message)
    left, right = [], []
    for value, column in zip(values, plan.output, strict=True):
        data_type = common_type([value.type, column.type], context)
        if data_type is None:
            message = f"IN cannot compare {value.type.sql} with its subquery's {column.type.sql}."
            raise AnalysisError("DATATYPE_MISMATCH.IN_SUBQUERY_DATA_TYPE_MISMATCH", message)
        left.append(cast(value, data_type, context))
        right.append((column.name, cast(column, data_type, context)))
    plan = op.project(plan, right)
    nullable = any(side.nullable for side in (*left, *plan.output))
    return typed.Subquery(t.BOOLEAN, nullable, "in", plan, tuple(left))
