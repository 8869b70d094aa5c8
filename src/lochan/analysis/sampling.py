"""TABLESAMPLE and `DataFrame.sample`. The rows that a seed picks are not those Spark picks."""

import math
from itertools import accumulate

from lochan.analysis.bound import Bound
from lochan.analysis.checks import holds, sort_key
from lochan.analysis.resolver import Resolver
from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported
from lochan.functions import registry
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan import relations as rel

_MOST_COPIES = 500  # beyond this mean, the chance of no copy is too small for a double


def sample(node: rel.Sample, resolver: Resolver) -> Bound:
    source = resolver.relation(node.child)
    fraction = node.upper - node.lower
    if not 0 <= fraction <= (math.inf if node.with_replacement else 1 + 1e-6):
        message = f"The sampling fraction must be from 0 to 1, and is {fraction}."
        raise AnalysisError("INVALID_FRACTION_VALUE", message)
    # With a seed, a row's number follows from its place, so the parts of a split share no row.
    seed = [] if node.seed is None else [typed.literal(node.seed, t.LONG)]
    random = registry.apply(resolver.context, "rand", *seed)
    plan = source.plan
    comparable = [c for c in source.columns if not holds(c.type, t.MapType, t.VariantType)]
    if node.sorted_first and comparable:
        plan = op.Sort(plan.output, plan, tuple(map(sort_key, comparable)))
    plan = op.project(plan, [*plan.output, ("draw", random)])
    draw = plan.output[-1]
    if node.with_replacement:
        plan = _repeated(plan, draw, fraction)
    else:
        lower, upper = (typed.literal(float(end), t.DOUBLE) for end in (node.lower, node.upper))
        inside = build.compare(">=", draw, lower), build.compare("<", draw, upper)
        plan = op.where(plan, build.all_of(inside))
    return Bound(plan, source.columns, source.qualifiers, source.hidden, source.qualified_only)


def _repeated(plan: op.Operator, draw: typed.Column, mean: float) -> op.Operator:
    """Each row as often as a Poisson distribution says."""
    if mean > _MOST_COPIES:
        raise Unsupported(f"sampling with a fraction above {_MOST_COPIES}")
    counts = range(1, int(mean + 10 * math.sqrt(mean)) + 10)
    chances = accumulate(
        counts, lambda chance, count: chance * mean / count, initial=math.exp(-mean)
    )
    steps = typed.literal(tuple(accumulate(chances)), t.ArrayType(t.DOUBLE))
    copies = build.native(steps.type, "list_filter($0, lambda step: step <= $1)", steps, draw)
    unused = typed.new_column("index", t.INT), typed.new_column("step", t.DOUBLE)
    return op.Unnest((*plan.output, *unused), plan, copies)
