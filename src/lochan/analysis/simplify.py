"""Makes an analysed plan small and shallow: inlines CTEs and merges chains of projections."""

from collections import Counter
from collections.abc import Sequence

from lochan.analysis.resolver import Statement
from lochan.analysis.rewriting import map_subqueries
from lochan.plan import operators as op
from lochan.plan import typed

# A CTE of more operators is shared, since a chain of copies would grow exponentially.
_LARGEST_COPIED = 60
# An expression of more nodes stays a column of its own, which bounds how deep they nest.
_LARGEST_INLINED = 64


class Simplifier:
    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self._inlined: dict[str, op.Operator] = {}

    def plan(self, plan: op.Operator) -> op.Operator:
        while isinstance(plan, op.With) and not plan.recursive:
            definition = self.plan(plan.definition)
            if self._statement.references[plan.name] > 1 and not _can_copy(definition):
                return op.With(plan.output, plan.name, definition, self.plan(plan.child))
            self._inlined[plan.name] = definition
            plan = plan.child
        if isinstance(plan, op.Stored) and plan.name in self._inlined:
            return _merge([op.relabel(self._inlined[plan.name], plan.output)])
        chain = []
        while isinstance(plan, op.Project) and not self._has_subquery(plan):
            chain.append(plan)
            plan = plan.child
        if chain:
            chain[-1] = op.Project(chain[-1].output, self.plan(plan), chain[-1].expressions)
            return _merge(chain)
        return op.map_parts(plan, self.plan, self.expression)

    def expression(self, expression: typed.Expression) -> typed.Expression:
        if not self._statement.has_subqueries:
            return expression
        return map_subqueries(expression, self.plan)

    def _has_subquery(self, plan: op.Project) -> bool:
        return self._statement.has_subqueries and _has_subquery(plan)


def _has_subquery(plan: op.Project) -> bool:
    return any(typed.has_subquery(value) for _, value in _computed(plan))


def _computed(plan: op.Project) -> list[tuple[typed.Column, typed.Expression]]:
    pairs = zip(plan.output, plan.expressions, strict=True)
    return [
        (column, value)
        for column, value in pairs
        if value is not column and not (isinstance(value, typed.Column) and value.id == column.id)
    ]


def _can_copy(definition: op.Operator) -> bool:
    """Whether it is small, and gives the same rows each time."""
    pending, expressions = [definition], list[typed.Expression]()
    for _ in range(_LARGEST_COPIED):
        if not pending:
            return True
        plan = pending.pop()
        if isinstance(plan, op.Limit) or (isinstance(plan, op.Distinct) and plan.keys is not None):
            return False
        op.map_parts(plan, lambda p: pending.append(p) or p, lambda e: expressions.append(e) or e)  # type: ignore[func-returns-value]
        while expressions:
            for node in typed.walk(expressions.pop()):
                if isinstance(node, typed.Subquery):
                    pending.append(node.plan)
                elif isinstance(node, typed.Call) and not node.deterministic:
                    return False
    return False


def _merge(chain: list[op.Project]) -> op.Operator:
    """The fewest projections that repeat no work. `chain` runs from the top down."""
    base, output = chain[-1].child, chain[0].output
    if isinstance(base, op.Project) and not _has_subquery(base):
        chain, base = [*chain, base], base.child
    definitions = {c.id: (c, value) for plan in reversed(chain) for c, value in _computed(plan)}
    outputs = {column.id for column in output}
    uses = Counter([column.id for column in output])
    for column, value in reversed(definitions.values()):
        if uses[column.id]:
            _count_uses(value, uses, uses[column.id] if isinstance(value, typed.Column) else 1)

    inlined: dict[int, typed.Expression] = {}
    layers: list[list[tuple[typed.Column, typed.Expression]]] = []
    ready: dict[int, int] = {}  # the first layer that can read each computed column
    for column, value in definitions.values():
        if not uses[column.id]:
            continue
        value = typed.substitute(value, inlined)
        nodes = list(typed.walk(value))
        cheap = len(nodes) <= _LARGEST_INLINED and typed.is_deterministic(value)
        once = uses[column.id] == 1 and (cheap or column.id in outputs)
        if once or isinstance(value, typed.Column | typed.Literal):
            inlined[column.id] = value
            continue
        layer = max((ready.get(n.id, 0) for n in nodes if isinstance(n, typed.Column)), default=0)
        if layer == len(layers):
            layers.append([])
        layers[layer].append((column, value))
        ready[column.id] = layer + 1

    values = tuple([inlined.get(column.id, column) for column in output])
    plan = _stack(base, layers, values)
    return plan if values == output == plan.output else op.Project(output, plan, values)


def _count_uses(value: typed.Expression, uses: Counter[int], times: int) -> None:
    if isinstance(value, typed.Column):
        uses[value.id] += times
    for child in value.children:
        # A lambda runs for each element.
        _count_uses(child, uses, 2 if isinstance(value, typed.Lambda) else times)


def _stack(
    plan: op.Operator,
    layers: Sequence[Sequence[tuple[typed.Column, typed.Expression]]],
    values: Sequence[typed.Expression],
) -> op.Operator:
    """One projection for each layer, which passes on only what is read later."""
    if not layers:
        return plan
    last_read: dict[int, int] = {}
    for number, read in enumerate([*([value for _, value in layer] for layer in layers), values]):
        last_read |= {key: number for value in read for key in typed.column_ids(value)}
    for number, layer in enumerate(layers):
        kept = tuple([column for column in plan.output if last_read.get(column.id, 0) > number])
        columns, computed = zip(*layer, strict=True)
        plan = op.Project(kept + columns, plan, kept + computed)
    return plan
