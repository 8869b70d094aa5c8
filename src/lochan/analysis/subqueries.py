"""Scalar, EXISTS and IN subqueries."""

from msgspec.structs import replace

from lochan.analysis import expressions
from lochan.analysis.naming import Item, listed
from lochan.analysis.scopes import Scope
from lochan.analysis.structs import members_of
from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.functions import registry
from lochan.functions.casts.cast import cast
from lochan.functions.casts.coercion import common_type
from lochan.functions.context import Context
from lochan.functions.operators.extraction import make_struct
from lochan.plan import build, typed
from lochan.plan import expressions as ex
from lochan.plan import operators as op


def resolve_subquery(
    node: ex.ScalarSubquery | ex.Exists | ex.InSubquery, scope: Scope, negated: bool = False
) -> Item:
    scope.resolver.statement.has_subqueries = True
    outer = replace(scope, correlated=[])
    plan = replace(scope.resolver, outer=outer).relation(node.query).visible()

    def correlated() -> str:
        return listed({item.expression: item for item in outer.correlated}.values())

    if isinstance(node, ex.Exists):
        exists = typed.Subquery(t.BOOLEAN, False, "exists", op.project(plan, ()))
        return Item(exists, lambda: f"exists({correlated()})")
    if isinstance(node, ex.InSubquery):
        items = [expressions.operand(value, scope) for value in node.values]
        values, plan = _comparable([item.expression for item in items], plan, scope)
        found = _in(values, plan, negated, bool(outer.correlated), scope)
        found = replace(found, nullable=any(side.nullable for side in (*values, *plan.output)))
        form = "(NOT ({} IN (listquery({}))))" if negated else "({} IN (listquery({})))"
        return Item(found, lambda: form.format(listed(items), correlated()))
    if len(plan.output) != 1:
        raise AnalysisError(
            "INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN",
            f"A scalar subquery must return one column, and this returns {len(plan.output)}.",
        )
    scalar = typed.Subquery(plan.output[0].type, True, "scalar", plan)
    return Item(scalar, lambda: f"scalarsubquery({correlated()})")


def _in(
    values: list[typed.Expression], plan: op.Operator, negated: bool, correlated: bool, scope: Scope
) -> typed.Expression:
    """Spark makes a join of it, and so gives false where the SQL standard gives NULL."""
    if correlated and len(values) > 1:  # DuckDB has no such IN
        pairs = zip(values, plan.output, strict=True)
        equal = build.all_of(registry.apply(scope.resolver.context, "=", *pair) for pair in pairs)
        if negated:
            equal = build.native(t.BOOLEAN, "coalesce($0, TRUE)", equal)
        exists = typed.Subquery(t.BOOLEAN, False, "exists", op.where(plan, equal))
        return build.negate(exists) if negated else exists
    found = typed.Subquery(t.BOOLEAN, True, "in", plan, tuple(values))
    if len(values) == 1 and _is_null(values[0], scope.resolver.context):
        # Spark folds this one before it makes the join, and with ANSI off even over no rows.
        if not scope.resolver.context.settings.ansi:
            return typed.literal(None, t.BOOLEAN)
        return build.negate(found) if negated else found
    return build.is_true(build.negate(found) if negated else found)


def _is_null(value: typed.Expression, context: Context) -> bool:
    if isinstance(value, typed.Literal):
        return value.value is None
    return value.nullable and typed.is_foldable(value) and context.evaluate(value) is None


def under_not(value: typed.Expression) -> typed.Expression:
    """Spark moves a NOT down to each IN first, so the IN's NULL makes the NOT false."""
    match value:
        case typed.Call(name="and" | "or" | "not"):
            return value.with_children(tuple(map(under_not, value.arguments)))
        case typed.Call(name="istrue", arguments=(found,)) if typed.has_subquery(found):
            return typed.Call(t.BOOLEAN, False, "isnotfalse", "coalesce($0, TRUE)", (found,))
        case typed.Call(name="isnotfalse", arguments=(found,)):
            return build.is_true(found)
    return value


def beside_boolean(test: typed.Expression) -> typed.Expression:
    """Spark reads `x = FALSE` as `NOT x`, and `x = TRUE` as `x`."""
    match test:
        case typed.Call(name="not", arguments=(equal,)):
            plain = beside_boolean(equal)
            return test if plain is equal else under_not(build.negate(plain))
        case (
            typed.Call(name="=", arguments=(value, typed.Literal(value=bool() as truth)))
            | typed.Call(name="=", arguments=(typed.Literal(value=bool() as truth), value))
        ) if typed.has_subquery(value):
            return value if truth else under_not(build.negate(value))
    return test


def _comparable(
    values: list[typed.Expression], plan: op.Operator, scope: Scope
) -> tuple[list[typed.Expression], op.Operator]:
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
    return left, op.project(plan, right)
