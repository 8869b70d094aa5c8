"""`DataFrame.zip`: two projections of the same rows, side by side."""

from collections.abc import Iterator

from msgspec.structs import replace

from lochan.analysis.bound import Bound, bind
from lochan.analysis.resolver import Resolver
from lochan.core.errors import AnalysisError, Unsupported
from lochan.plan import frame_relations as frames
from lochan.plan import operators as op
from lochan.plan import relations as rel

_Step = (
    rel.DataFrame | rel.Project | rel.WithColumns | rel.RenameColumns | rel.DropColumns | rel.ToDF
)


def zip_frames(node: frames.Zip, resolver: Resolver) -> Bound:
    on_right = {id(one) for one in _descent(node.right)}
    shared = next((one for one in _descent(node.left) if id(one) in on_right), None)
    if shared is None:
        message = "`zip` needs two DataFrames that select from the same one, with no other steps."
        raise AnalysisError("ZIP_PLANS_NOT_MERGEABLE", message)
    source = resolver.relation(shared)

    def side(top: rel.Relation) -> Bound:
        steps = list(_descent(top, shared))[:-1]
        result: rel.Relation = frames.Analysed(source)
        for step in reversed(steps):
            result = replace(step, child=result)
        return resolver.relation(result)

    sides, plan = (side(node.left), side(node.right)), source.plan
    for one in sides:
        for step in _projections(one.plan, source.plan):
            present = {column.id for column in plan.output}
            pairs = zip(step.output, step.expressions, strict=True)
            added = {column: value for column, value in pairs if column.id not in present}
            plan = op.Project((*plan.output, *added), plan, (*plan.output, *added.values()))
    return bind(plan, (), (*sides[0].columns, *sides[1].columns))


def _descent(node: rel.Relation, last: rel.Relation | None = None) -> Iterator[rel.Relation]:
    yield node
    while node is not last and isinstance(node, _Step):
        yield (node := node.child)


def _projections(plan: op.Operator, source: op.Operator) -> list[op.Project]:
    """From the lowest up."""
    steps = []
    while plan is not source:
        if not isinstance(plan, op.Project):
            raise Unsupported("`zip` of aggregates, windows, generators or cached projections")
        steps.append(plan)
        plan = plan.child
    return steps[::-1]
