"""Numbers the rows for expressions that follow from a seed and the row's position."""

from typing import TypeVar, cast

from lochan.core.types import LONG
from lochan.plan import operators as op
from lochan.plan import typed
from lochan.plan.build import ROW_POSITION, numbering

_Plan = TypeVar("_Plan", bound=op.Operator)


def with_positions(plan: _Plan) -> _Plan:
    """The operator, over numbered rows if it reads `ROW_POSITION`."""
    match plan:
        case op.Project():
            expressions = plan.expressions
        case op.Filter():
            expressions = (plan.condition,)
        case op.Sort():
            expressions = tuple(key.expression for key in plan.order)
        case _:
            return plan
    computed = (e for e in expressions if not isinstance(e, typed.Column))
    if not any(node is ROW_POSITION for e in computed for node in typed.walk(e)):
        return plan
    position = typed.new_column("position", LONG, nullable=False)

    def rule(node: typed.Expression) -> typed.Expression | None:
        if isinstance(node, typed.Lambda):  # each element needs a number of its own
            return node
        return position if node is ROW_POSITION else None

    numbered = op.map_parts(
        plan,
        lambda child: op.Window((*child.output, position), child, (numbering(),)),
        lambda expression: typed.transform(expression, rule),
    )
    return cast(_Plan, numbered)
