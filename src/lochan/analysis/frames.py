"""A DataFrame's own node, where its analysis is remembered and its rows may be held."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from lochan.analysis.barriers import Barrier, Supply
from lochan.analysis.bound import Bound
from lochan.analysis.projection import SelectList, select
from lochan.analysis.resolver import Analysis, Resolver
from lochan.analysis.simplify import Simplifier, can_copy
from lochan.core.errors import AnalysisError
from lochan.plan import frame_relations as frames
from lochan.plan import operators as op
from lochan.plan import relations as rel
from lochan.plan import typed


def data_frame(node: rel.DataFrame, resolver: Resolver) -> Bound:
    statement = resolver.statement
    # Under a view, a CTE or a subquery, the same node may mean something else.
    memo = statement.memo if resolver.is_outermost else None
    if memo is not None and (known := memo.get(node)):
        within = known.frames[known.start : known.end]
        if statement.seen.isdisjoint(within):  # else two occurrences would share column ids
            for frame in within:
                statement.add_frame(frame)
            return within[-1]
    start = len(statement.in_order)
    source = cached(node, resolver, lambda: resolver.relation(node.child))
    frame = source.over(source.plan, node.plan_id)
    statement.add_frame(frame)
    if memo is not None:
        memo[node] = Analysis(statement.in_order, start, len(statement.in_order))
    return frame


def cached(key: object, resolver: Resolver, analyse: Callable[[], Bound]) -> Bound:
    """What `analyse` gives, read from the session's cache if that has the key."""
    if (supply := resolver.environment.cache(key)) is None:
        return analyse()
    statement = resolver.statement
    first = len(statement.inputs)
    statement.caches += 1
    source = analyse()
    statement.caches -= 1
    inputs = statement.inputs[first:]
    return _behind(source, "InMemoryTableScan", inputs, supply, resolver)


def observe(node: frames.Observe, resolver: Resolver) -> Bound:
    source, environment = resolver.relation(node.child), resolver.environment
    entries = SelectList(resolver).resolve(node.metrics, source).entries
    for entry in entries:
        if not entry.aggregates and typed.column_ids(entry.value):
            raise AnalysisError(
                "INVALID_OBSERVED_METRICS.NON_AGGREGATE_FUNC_ARG_IS_ATTRIBUTE",
                f"The metric {entry.item.text()} reads a column outside an aggregate function.",
            )
    read = set[int]().union(*(typed.column_ids(entry.value) for entry in entries))

    def metrics(rows: op.Operator) -> op.Operator:
        above = replace(source, plan=rows, hidden=())
        return select(above, SelectList(resolver).resolve(node.metrics, above).entries).visible()

    def supply(
        barrier: Barrier, columns: Sequence[typed.Column], _: Sequence[typed.Expression]
    ) -> op.Operator:
        wanted = read.union(column.id for column in columns)
        needed = {c.id: c for c in barrier.plan.output if c.id in wanted}
        rows = barrier.computing(list(needed.values()) or barrier.columns[:1])
        if not can_copy(rows):  # the metrics must be of the very rows that go on
            rows = environment.hold(rows)
        plan = barrier.simplify(metrics(rows))
        (values, *_rest) = environment.collect(op.Limit(plan.output, plan, 1))
        pairs = zip(plan.output, values, strict=True)
        node.report([(column.name, typed.literal(value, column.type)) for column, value in pairs])
        return environment.runnable(op.project(rows, columns))

    metrics(source.plan)  # raises if they are wrong
    return _behind(source, "CollectMetrics", (), supply, resolver)


def _behind(
    source: Bound, label: str, inputs: Sequence[object], supply: Supply, resolver: Resolver
) -> Bound:
    columns = tuple({column.id: column for column in source.columns}.values())
    simplify = Simplifier(resolver.statement).plan
    barrier = Barrier(label, source.plan, columns, inputs, simplify, supply)
    return source.over(op.Scan(source.plan.output, barrier))
