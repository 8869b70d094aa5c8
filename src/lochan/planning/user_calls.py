"""Moves calls of users' functions to where they run least often, and on the largest batches.

A call that stays in its expression is still right: the engine runs it on its own small chunks.
"""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import pyarrow as pa
from msgspec.structs import replace

from lochan.plan import batches, build, typed
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression
from lochan.plan.user_functions import (
    Binding,
    MapBatches,
    UserAggregate,
    UserCall,
    is_closed,
    may_vary,
)

Batches = Iterator[pa.RecordBatch]
# Their later arguments are computed only for some rows.
_CONDITIONAL = ("when", "if", "coalesce")


def isolate(plan: op.Operator, predicates: Sequence[Expression] = ()) -> op.Operator:
    """The same output. Rows of the input that fail `predicates` need not be kept."""
    if not _mentions(plan):
        return plan
    if isinstance(plan, op.Window):
        return _window(plan)
    assert isinstance(plan, op.Project | op.Filter | op.Aggregate)
    output, child = plan.output, plan.child
    if isinstance(plan, op.Filter):  # as in Spark, the other conditions guard a call
        parts = typed.conjuncts(plan.condition)
        predicates = [part for part in parts if not _calls_in(part)]
        plan = replace(plan, condition=build.all_of(filter(_calls_in, parts)))
    if predicates:
        child = op.where(child, build.all_of(predicates))
    rows: op.Project | op.Filter | op.Aggregate = replace(plan, child=child)
    while call := _next_to_move(rows):
        child = _computing(rows.child, call)
        rows = replace(_with_column(rows, call, child.output[-1]), child=child)
    if isinstance(rows, op.Filter):
        return op.project(op.where(rows.child, rows.condition), output)
    return rows


def _calls_in(expression: Expression) -> list[Any]:
    """Those that every row needs, the innermost first."""
    if isinstance(expression, typed.Lambda):
        return []
    if isinstance(expression, typed.WindowCall) and isinstance(expression.function, UserAggregate):
        return [expression]
    children = expression.children
    if isinstance(expression, typed.Call) and expression.name in _CONDITIONAL:
        children = children[:1]
    found = [call for child in children for call in _calls_in(child)]
    return [*found, expression] if isinstance(expression, UserCall) else found


def _mentions(plan: op.Operator) -> list[Any]:
    computed = (one for one in op.parts_of(plan)[1] if not isinstance(one, Column))
    return [call for expression in computed for call in _calls_in(expression)]


def _identity(call: UserCall) -> object:
    """Equal calls are one, unless they may give different values."""
    varies = any(may_vary(node) for node in typed.walk(call) if isinstance(node, typed.Call))
    return id(call) if varies else call


def _next_to_move(plan: op.Project | op.Filter | op.Aggregate) -> UserCall | None:
    calls: list[UserCall] = _mentions(plan)
    counts = Counter(map(_identity, calls))
    for call in calls:
        if counts[_identity(call)] > 1 or _takes_batches(plan.child, call):
            return call
    return None


def _takes_batches(child: op.Operator, call: UserCall) -> bool:
    if call.binding.function.kind != "batch":
        return False
    return is_closed(op.project(child, [("value", call)]))


def _with_column(plan: Any, call: UserCall, column: Column) -> Any:
    identity = _identity(call)

    def rule(node: Expression) -> Expression | None:
        return column if isinstance(node, UserCall) and _identity(node) == identity else None

    return op.map_parts(plan, lambda unchanged: unchanged, lambda e: typed.transform(e, rule))


def _computing(child: op.Operator, call: UserCall) -> op.Operator:
    """The child's columns, and then the call's value."""
    if not _takes_batches(child, call):
        return op.project(child, [*child.output, ("value", call)])
    source = op.project(child, [*child.output, *(("argument", a) for a in call.arguments)])
    output = (*child.output, typed.new_column("value", call.type))
    transform = partial(_beside, call.binding, len(child.output))
    return MapBatches(output, source, call.name, transform, keeps_rows=True)


def _beside(binding: Binding, width: int, source: Batches) -> Batches:
    """The function may cut its values otherwise than its arguments were."""
    waiting = deque[pa.RecordBatch]()

    def arguments() -> Batches:
        for batch in batches.at_most(binding.batch_rows, source):
            waiting.append(batch.select(range(width)))
            yield batch.select(range(width, batch.num_columns))

    for values in binding.load()(arguments()):
        while len(values):
            batch = waiting.popleft()
            count = min(len(values), batch.num_rows)
            if count < batch.num_rows:
                waiting.appendleft(batch.slice(count, batch.num_rows - count))
            columns = [*batch.slice(0, count).columns, values[:count]]
            yield pa.RecordBatch.from_arrays(columns, [""] * len(columns))
            values = values[count:]


def into_join(plan: op.Operator) -> op.Operator:
    """Makes `FROM a, b WHERE f(a.x) = b.y` a join on that condition."""
    if not (isinstance(plan, op.Filter) and isinstance(join := plan.child, op.Join)):
        return plan
    parts = typed.conjuncts(plan.condition)
    moved = [
        part
        for part in parts
        if isinstance(part, typed.Call) and part.name == "=" and _calls_in(part)
        if not typed.has_subquery(part) and not typed.column_ids(part) <= _ids(join.left)
        if not typed.column_ids(part) <= _ids(join.right)
    ]
    if not moved or join.lateral or join.kind not in ("inner", "cross"):
        return plan
    on = build.all_of([join.condition or typed.TRUE, *moved])
    rest = build.all_of(part for part in parts if part not in moved)
    return op.where(op.join(join.left, join.right, "inner", on), rest)


def isolate_join(
    plan: op.Join, left: Sequence[Expression], right: Sequence[Expression]
) -> op.Operator:
    """A call on one side's columns runs for each of its rows, and not for each pair.

    Rows of a side that fail its predicates need not be kept.
    """
    for call in reversed(_mentions(plan)):
        reads = typed.column_ids(call)
        for name, side, predicates in (("left", plan.left, left), ("right", plan.right, right)):
            if reads and reads <= _ids(side) and not typed.has_subquery(call):
                guards = [p for p in predicates if typed.column_ids(p) <= _ids(side)]
                wider = isolate(op.project(side, [*side.output, ("value", call)]), guards)
                moved = replace(_with_column(plan, call, wider.output[-1]), **{name: wider})
                joined = op.join(moved.left, moved.right, plan.kind, moved.condition, plan.lateral)
                return op.project(isolate_join(joined, left, right), plan.output)
    return plan


def _ids(plan: op.Operator) -> set[int]:
    return {column.id for column in plan.output}


def _window(plan: op.Window) -> op.Operator:
    """The engine finds where each frame starts and ends, and the function is given that slice."""
    rows = plan.child
    for column, call in zip(plan.output[len(rows.output) :], plan.functions, strict=True):
        assert isinstance(call, typed.WindowCall)
        if isinstance(call.function, UserAggregate):
            rows = _over_frames(rows, call, call.function, column)
        else:
            rows = op.Window((*rows.output, column), rows, (call,))
    return rows


def _over_frames(
    child: op.Operator, call: typed.WindowCall, function: UserAggregate, column: Column
) -> op.Operator:
    by = [typed.SortKey(key) for key in call.partition_by]
    numbered = op.window(
        op.project(child, [*child.output, *(("argument", a) for a in function.arguments)]),
        build.numbering(*by, *call.order_by),
        build.numbering(*by, function="dense_rank"),
    )
    position, group = numbered.output[-2:]
    if call.frame and call.frame.unit == "rows":  # ties must fall the same way again
        call = replace(call, order_by=(typed.SortKey(position),))
    ends = [typed.AggregateCall(position.type, True, end, (position,)) for end in ("min", "max")]
    framed = op.window(numbered, *(replace(call, type=end.type, function=end) for end in ends))
    first, last = framed.output[-2:]
    ordered = op.Sort(framed.output, framed, (typed.SortKey(position),))
    source = op.project(ordered, [*numbered.output[:-2], position, first, last, group])
    transform = partial(_on_frames, function.binding, len(child.output))
    return MapBatches((*child.output, column), source, function.function, transform)


def _on_frames(binding: Binding, width: int, source: Batches) -> Batches:
    run, count = binding.load(), len(binding.inputs[0].fields)
    for group in batches.groups(source):
        arguments = batches.columns_at(group, width, count)
        position, first, last = group.columns[-4:-1]
        offset = position[0].as_py()
        # Neighbours with one frame, as when it is the whole partition, share a value.
        ends = zip(first.to_pylist(), last.to_pylist(), strict=True)
        frames = [(frame, len(list(rows))) for frame, rows in groupby(ends)]
        slices = [
            slice(0, 0) if start is None else slice(start - offset, end - offset + 1)
            for (start, end), _ in frames
        ]
        values = pa.chunked_array(list(run(iter([(arguments, slices)]))))
        values = values.take(_repeated([n for _, n in frames]))
        columns = [*group.columns[:width], values]
        yield from pa.Table.from_arrays(columns, [""] * len(columns)).to_batches()


def _repeated(counts: Sequence[int]) -> Any:
    import numpy

    return numpy.repeat(numpy.arange(len(counts)), counts)
