"""Asks each source for only the columns that a plan reads, and tells it what filters follow.

Filters stay where they are, and DuckDB pushes them into the files. What goes down here only lets
a source skip whole files.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from lochan.analysis.rewriting import map_subqueries, nodes_in, operators_in
from lochan.core.types import DOUBLE, FLOAT, nested_types
from lochan.plan import operators as op
from lochan.plan import typed
from lochan.plan.build import ROW_POSITION
from lochan.plan.typed import Column, Expression
from lochan.planning.counting import distinct_from_counts, from_counts
from lochan.planning.padding import padded_scan
from lochan.planning.user_calls import into_join, isolate, isolate_join


def plan_scans(plan: op.Operator, predicates: Sequence[Expression] = ()) -> op.Operator:
    """The same rows and columns, with no `Scan` left."""
    planned = _narrow(plan, _ids(plan.output), list(predicates))
    return planned if planned.output == plan.output else op.project(planned, plan.output)


def pushable(condition: Expression | None, columns: Iterable[Column]) -> list[Expression]:
    """The conjuncts that a source of these columns may use to skip rows."""
    parts = [] if condition is None else typed.conjuncts(condition)
    usable = [p for p in parts if typed.is_deterministic(p) and not typed.has_subquery(p)]
    return _within(usable, _ids(columns))


def _narrow(plan: op.Operator, needed: set[int], predicates: list[Expression]) -> op.Operator:
    """Keeps at least the `needed` columns, and at least the rows that pass `predicates`."""
    predicates = _within(predicates, _ids(plan.output)) if predicates else []
    if isinstance(plan, op.Scan):
        needed = needed.union(*map(typed.column_ids, predicates))
        return padded_scan(plan.source, [c for c in plan.output if c.id in needed], predicates)
    if isinstance(plan, op.Project):
        kept = [index for index, column in enumerate(plan.output) if column.id in needed]
        output = tuple(plan.output[index] for index in kept)
        plan = op.Project(output, plan.child, tuple(plan.expressions[index] for index in kept))

    plan = into_join(plan)
    nodes = nodes_in(plan)
    reads = _reads(nodes)
    if any(isinstance(node, typed.Subquery) for node in nodes):
        plan = op.map_parts(plan, lambda same: same, lambda one: map_subqueries(one, plan_scans))
    if any(node is ROW_POSITION for node in nodes):
        predicates = []  # a skipped file would change the ids and seeded values of later rows
    match plan:
        case op.Project():
            below = _through(predicates, plan.output, plan.expressions)
            return isolate(replace(plan, child=_narrow(plan.child, reads, below)), below)
        case op.Aggregate():
            below = []
            if plan.keys and plan.grouping_sets is None:
                below = _through(predicates, plan.output, plan.keys)
            plan = isolate(replace(plan, child=_narrow(plan.child, reads, below)), below)
            return from_counts(plan) if isinstance(plan, op.Aggregate) else plan
        case op.Distinct(keys=None):
            return replace(plan, child=distinct_from_counts(plan_scans(plan.child, predicates)))
        case op.Filter():
            below = pushable(plan.condition, plan.output) + predicates
            return isolate(_over(plan, _narrow(plan.child, needed | reads, below)))
        case op.Sort() | op.Unnest():
            return _over(plan, _narrow(plan.child, needed | reads, predicates))
        case op.Window():
            return isolate(_over(plan, _narrow(plan.child, needed | reads, [])))
        case op.Limit() | op.Distinct(keys=tuple()):
            return _over(plan, _narrow(plan.child, needed | reads, []))
        case op.With():
            child = _narrow(plan.child, needed, predicates)
            definition = plan_scans(plan.definition)
            return replace(plan, definition=definition, child=child, output=child.output)
        case op.Join():
            return _join(plan, needed | reads, predicates)
        case op.SetOperation(kind="union"):
            inputs = (
                plan_scans(i, _through(predicates, plan.output, i.output)) for i in plan.inputs
            )
            return replace(plan, inputs=tuple(inputs))
    return op.map_parts(plan, plan_scans, lambda unchanged: unchanged)


def _over(
    plan: op.Filter | op.Sort | op.Unnest | op.Limit | op.Window | op.Distinct, child: op.Operator
) -> op.Operator:
    """`plan` on a narrower child, whose columns it passes through before any of its own."""
    return replace(plan, child=child, output=child.output + plan.output[len(plan.child.output) :])


def _join(plan: op.Join, needed: set[int], predicates: list[Expression]) -> op.Operator:
    on = pushable(plan.condition, plan.left.output + plan.right.output)
    if plan.kind in ("inner", "cross", "semi"):
        left = right = _with_implied(predicates + on)
    elif plan.kind in ("left", "anti"):
        left, right = predicates, on
    else:
        left, right = (on, predicates) if plan.kind == "right" else ([], [])
    if plan.lateral:
        needed = needed | _plan_reads(plan.right)
    sides = _narrow(plan.left, needed, left), _narrow(plan.right, needed, right)
    return isolate_join(op.join(*sides, plan.kind, plan.condition, plan.lateral), left, right)


def _with_implied(predicates: list[Expression]) -> list[Expression]:
    """With `a = b`, what holds for one column holds for the other. Not so for 0.0 and -0.0."""
    equal: dict[int, Column] = {}
    for predicate in predicates:
        match predicate:
            case typed.Call(name="=", arguments=(Column() as a, Column() as b)):
                if a.type == b.type and {FLOAT, DOUBLE}.isdisjoint(nested_types(a.type)):
                    equal |= {a.id: b, b.id: a}
    single = (p for p in predicates if len(ids := typed.column_ids(p)) == 1 and ids <= equal.keys())
    return list(dict.fromkeys([*predicates, *(typed.substitute(p, equal) for p in single)]))


def _through(
    predicates: list[Expression], output: Sequence[Column], expressions: Sequence[Expression]
) -> list[Expression]:
    """The predicates on columns that are only renamed, in terms of the input."""
    if not predicates:
        return []
    pairs = zip(output, expressions, strict=False)
    renamed = {c.id: e for c, e in pairs if isinstance(e, Column | typed.Literal)}
    return [typed.substitute(p, renamed) for p in _within(predicates, set(renamed))]


def _reads(nodes: Sequence[Expression]) -> set[int]:
    """Every column that they mention, since a subquery may read the enclosing query's."""
    ids = {node.id for node in nodes if isinstance(node, Column)}
    return ids.union(*(_plan_reads(n.plan) for n in nodes if isinstance(n, typed.Subquery)))


def _plan_reads(plan: op.Operator) -> set[int]:
    nodes = (node for one in operators_in(plan) for node in nodes_in(one))
    return {node.id for node in nodes if isinstance(node, Column)}


def _within(predicates: list[Expression], ids: set[int]) -> list[Expression]:
    return [predicate for predicate in predicates if typed.column_ids(predicate) <= ids]


def _ids(columns: Iterable[Column]) -> set[int]:
    return {column.id for column in columns}
