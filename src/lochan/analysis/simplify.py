"""Makes an analysed plan small and shallow: inlines CTEs and merges chains of projections."""

from collections import Counter
from collections.abc import Sequence

from lochan.analysis.resolver import StatementState
from lochan.analysis.rewriting import map_subqueries, operators_in
from lochan.plan import operators as op
from lochan.plan import typed
from lochan.plan.build import ROW_POSITION
from lochan.plan.user_functions import MapBatches

# A CTE of more operators is shared, since a chain of copies would grow exponentially.
_LARGEST_COPIED = 60
# An expression of more nodes stays a column of its own, which bounds how deep they nest.
_LARGEST_INLINED = 64
# Each projection names every column again, so past this many a small expression is repeated
# instead. DuckDB finds most such repeats, and computes them once.
_MOST_LAYERS = 16
_LARGEST_REPEATED = 32


class Simplifier:
    def __init__(self, statement: StatementState) -> None:
        self._statement = statement
        self._inlined: dict[str, op.Operator] = {}

    def plan(self, plan: op.Operator) -> op.Operator:
        while isinstance(plan, op.With) and not plan.recursive:
            definition = self.plan(plan.definition)
            if self._statement.references[plan.name] > 1 and not can_copy(definition):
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
        plan = op.map_parts(plan, self.plan, self.expression)
        if isinstance(plan, op.Project) or (
            isinstance(plan, op.Filter) and typed.has_subquery(plan.condition)
        ):
            return _keeping_order(plan)
        return plan

    def expression(self, expression: typed.Expression) -> typed.Expression:
        if not self._statement.has_subqueries:
            return expression
        return map_subqueries(expression, self.plan)

    def _has_subquery(self, plan: op.Project) -> bool:
        return self._statement.has_subqueries and _has_subquery(plan)


def _has_subquery(plan: op.Project) -> bool:
    return any(typed.has_subquery(value) for _, value in _computed(plan))


def _keeping_order(plan: op.Project | op.Filter) -> op.Operator:
    """DuckDB makes a join of a subquery, which loses the order that the rows came in."""
    below = plan.child
    while isinstance(below, op.Project | op.Filter | op.Limit | op.Unnest | op.With):
        below = below.child
    if not isinstance(below, op.Sort):
        return plan
    child = op.project(plan.child, [*plan.child.output, ("place", ROW_POSITION)])
    place = child.output[-1]
    if isinstance(plan, op.Filter):
        rows: op.Operator = op.where(child, plan.condition)
    else:
        rows = op.Project((*plan.output, place), child, (*plan.expressions, place))
    return op.project(op.Sort(rows.output, rows, (typed.SortKey(place),)), plan.output)


def _computed(plan: op.Project) -> list[tuple[typed.Column, typed.Expression]]:
    pairs = zip(plan.output, plan.expressions, strict=True)
    return [
        (column, value)
        for column, value in pairs
        if value is not column and not (isinstance(value, typed.Column) and value.id == column.id)
    ]


def can_copy(definition: op.Operator) -> bool:
    """Whether it is small and cheap, and gives the same rows each time.

    A copy lets filters skip files. An aggregate is worth sharing, and its sum of doubles could
    differ between two runs.
    """
    for count, plan in enumerate(operators_in(definition), 1):
        is_shared = isinstance(plan, op.Limit | op.Distinct | op.Aggregate | op.Window | MapBatches)
        if is_shared or count >= _LARGEST_COPIED:
            return False
        if not all(map(typed.is_deterministic, op.parts_of(plan)[1])):
            return False
    return True


def _merge(chain: list[op.Project]) -> op.Operator:
    """Few projections, which repeat next to no work. `chain` runs from the top down."""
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
        native = not any(isinstance(node, typed.Call) and node.uses for node in nodes)
        once = uses[column.id] == 1 and (cheap or column.id in outputs)
        repeatable = (
            len(layers) >= _MOST_LAYERS and cheap and native and len(nodes) <= _LARGEST_REPEATED
        )
        if once or repeatable or isinstance(value, typed.Column | typed.Literal):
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
