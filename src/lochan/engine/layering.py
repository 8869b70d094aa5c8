"""Splits deep expressions over stacked projections.

DuckDB plans one expression in time cubic in its depth, and a stack of projections in linear time.
"""

import re
from typing import TypeVar, cast

from lochan.core.errors import Unsupported
from lochan.functions.operators.logic import may_fail
from lochan.plan import operators as op
from lochan.plan import typed

_DEEPEST = 12  # of one layer
_WORTH_SPLITTING = 40
# For what cannot be split: a join's condition, a lambda's body, or a branch that may fail.
MAX_DEPTH = 500
_LAZY = re.compile(r"CASE |coalesce\(| AND | OR ")
_ARITHMETIC = frozenset(["+", "-", "*", "/", "%", "div", "pmod"])
# Volatile, so that DuckDB does not put the layers together again to push a filter through them.
_BARRIER = "CASE WHEN random() < 2 THEN $0 END"

_Plan = TypeVar("_Plan", bound=op.Operator)


def layered(plan: _Plan) -> _Plan:
    """The operator, over projections that compute the lower parts of its deep expressions."""
    match plan:
        case op.Project():
            expressions = plan.expressions
        case op.Filter():
            expressions = (plan.condition,)
        case op.Aggregate():
            expressions = plan.aggregates
        case op.Window():
            expressions = plan.functions
        case op.Sort():
            expressions = tuple(key.expression for key in plan.order)
        case _:
            return plan
    if max(map(depth, expressions), default=0) < _WORTH_SPLITTING:
        return plan
    layers = _Layers()
    split = {id(e): layers.split(e, safe=False)[0] for e in expressions}
    rest = op.map_parts(plan, layers.over, lambda e: split.get(id(e), e))
    for expression in split.values():
        check_depth(expression)
    return cast(_Plan, rest)


def depth(expression: typed.Expression) -> int:
    levels, level = 0, expression.children
    while level:
        levels, level = levels + 1, tuple([child for node in level for child in node.children])
    return levels


def check_depth(expression: typed.Expression) -> None:
    if depth(expression) > MAX_DEPTH:
        raise Unsupported(
            f"a chain of more than {MAX_DEPTH} operators in a join's condition, a lambda or a"
            " conditional branch (compute it in a column of its own)"
        )


class _Layers:
    def __init__(self) -> None:
        self._layers: list[list[tuple[typed.Column, typed.Expression]]] = []

    def split(self, node: typed.Expression, safe: bool) -> tuple[typed.Expression, int, int]:
        """What is left of it, the depth of that, and how many layers it needs below it.

        `safe` says that no part of it can fail, so any part may be computed for every row.
        """
        if not node.children or isinstance(node, typed.Lambda):
            return node, 0, 0
        first_lazy = len(node.children) if safe else _first_lazy(node)
        parts = [
            (child, 0, 0)
            if index >= first_lazy and may_fail(child)
            else self.split(child, safe or index >= first_lazy)
            for index, child in enumerate(node.children)
        ]
        children, depths, needs = zip(*parts, strict=True)
        node, deep, below = node.with_children(children), max(depths) + 1, max(needs)
        if deep < _DEEPEST or not isinstance(node, typed.Call):
            return node, deep, below
        check_depth(node)
        if below == len(self._layers):
            self._layers.append([])
        column = typed.new_column("part", node.type, node.nullable)
        barrier = typed.Call(node.type, node.nullable, "part", _BARRIER, (node,))
        self._layers[below].append((column, barrier))
        return column, 0, below + 1

    def over(self, child: op.Operator) -> op.Operator:
        original, waiting = child.output, dict[int, typed.Column]()
        for layer in self._layers:
            for _, value in layer:  # each part is read once
                for read in typed.column_ids(value):
                    waiting.pop(read, None)
            kept = (*original, *waiting.values())
            columns, values = zip(*layer, strict=True)
            child = op.Project(kept + columns, child, kept + values)
            waiting |= {column.id: column for column in columns}
        return child


def _first_lazy(node: typed.Expression) -> int:
    """From which child on a row may skip some."""
    if isinstance(node, typed.Call) and node.name not in _ARITHMETIC:
        if node.name in ("when", "and", "or", "coalesce"):
            return 1
        if _LAZY.search(node.template):
            return 0
    if isinstance(node, typed.AggregateCall) and node.filter is not None:
        return 0
    return len(node.children)
