"""Joins: on a condition, USING, NATURAL and LATERAL."""

from collections.abc import Sequence

from msgspec.structs import replace

from lochan.analysis import user_generators
from lochan.analysis.bound import Bound, side_by_side
from lochan.analysis.expressions import condition
from lochan.analysis.generators import with_generated
from lochan.analysis.naming import column_item
from lochan.analysis.padding import pad_chars
from lochan.analysis.resolver import Resolver
from lochan.analysis.scopes import columns_of, scope_of
from lochan.core.errors import AnalysisError, quoted
from lochan.functions import registry
from lochan.plan import build, typed
from lochan.plan import expressions as ex
from lochan.plan import operators as op
from lochan.plan import relations as rel

Pair = tuple[typed.Column, typed.Column]


def join(node: rel.Join, resolver: Resolver) -> Bound:
    left = resolver.relation(node.left)
    lateral = False
    if node.lateral:
        if generated := user_generators.lateral(node, left, resolver):
            return generated
        if generated := _lateral_generator(node, left, resolver):
            return generated
        outer = scope_of(resolver, left)
        right = replace(resolver, outer=outer).relation(node.right)
        lateral = bool(outer.correlated)
    else:
        right = resolver.relation(node.right)

    names = node.using
    if node.natural:
        shared = (c.name for c in left.columns if resolver.named(right, c.name))
        names = tuple(dict.fromkeys(shared))
    pairs = [(_key(left, n, "left", resolver), _key(right, n, "right", resolver)) for n in names]
    conditions = [_equal(pair, resolver) for pair in pairs]
    if node.condition is not None:
        scope = scope_of(resolver, left, right)
        across = _across(node.condition, left, right, resolver)
        conditions.append(condition(across, scope, "a join's condition"))
    on = build.all_of(conditions) if conditions else None
    plan = op.join(left.plan, right.plan, node.kind, on, lateral)

    both = left if node.kind in ("semi", "anti") else side_by_side([left, right])
    joined = {column.id: column for column in plan.output}
    result = Bound(
        plan,
        tuple([_as_joined(column, joined) for column in both.columns]),
        both.qualifiers,
        tuple([joined[column.id] for column in both.hidden]),
        both.qualified_only,
    )
    return _merge_keys(result, pairs, node.kind, resolver) if pairs else result


def _across(on: ex.Expression, left: Bound, right: Bound, resolver: Resolver) -> ex.Expression:
    """In a self-join, `df.a == df.a` compares one side's column with the other's."""
    match on:
        case ex.FunctionCall("and" | "or" | "not" as name, arguments):
            return ex.FunctionCall(
                name, tuple(_across(a, left, right, resolver) for a in arguments)
            )
        case ex.FunctionCall("=" | "<=>" as name, (ex.Attribute(_, int()) as a, b)) if a == b:
            sides = [columns_of(side, resolver)(a) for side in (left, right)]
            if all(sides):
                return ex.FunctionCall(name, tuple(ex.Resolved(s.expression) for s in sides if s))
    return on


def _as_joined(column: typed.Column, joined: dict[int, typed.Column]) -> typed.Column:
    if joined[column.id].nullable == column.nullable:
        return column
    return typed.Column(column.type, True, column.name, column.id, column.metadata)


def _key(side: Bound, name: str, which: str, resolver: Resolver) -> typed.Column:
    if found := resolver.named(side, name):
        return found[0]
    names = ", ".join(quoted(column.name) for column in side.columns)
    raise AnalysisError(
        "UNRESOLVED_USING_COLUMN_FOR_JOIN",
        f"USING column {quoted(name)} cannot be resolved on the {which} side of the join."
        f" The {which}-side columns: [{names}].",
    )


def _equal(pair: Pair, resolver: Resolver) -> typed.Expression:
    sides = pad_chars("=", [column_item(column) for column in pair], resolver.context)
    return registry.apply(resolver.context, "=", *sides)


def _merge_keys(both: Bound, pairs: Sequence[Pair], kind: op.JoinKind, resolver: Resolver) -> Bound:
    """Each key comes once, and first. A side's own key is still there under its qualifier."""
    plan = both.plan
    by_id = {column.id: column for column in both.columns}
    if kind == "full":
        merged = [
            (a.name, registry.apply(resolver.context, "coalesce", by_id[a.id], by_id[b.id]))
            for a, b in pairs
        ]
        plan = op.project(plan, [*plan.output, *merged])
        keys = plan.output[-len(pairs) :]
    else:
        keys = tuple(by_id[pair[kind == "right"].id] for pair in pairs)
    used = {column.id: by_id[column.id] for pair in pairs for column in pair if column.id in by_id}
    hidden = {key: column for key, column in used.items() if column not in keys}
    return Bound(
        plan,
        (*keys, *(column for column in both.columns if column.id not in used)),
        both.qualifiers,
        (*hidden.values(), *both.hidden),
        both.qualified_only.union(hidden),
    )


def _lateral_generator(node: rel.Join, left: Bound, resolver: Resolver) -> Bound | None:
    """`t, LATERAL explode(t.a)` is a LATERAL VIEW, which needs no join.

    Spark treats a LEFT JOIN with no condition so too, and drops the rows with no elements.
    """
    alias = node.right if isinstance(node.right, rel.SubqueryAlias) else None
    right = alias.child if alias else node.right
    plain = node.kind in ("inner", "cross", "left") and node.condition is None and not node.using
    if not (plain and not node.natural and isinstance(right, rel.TableFunction)):
        return None
    entry = registry.lookup(right.name)
    if entry is None or entry.kind != "generator":
        return None
    call = ex.FunctionCall(right.name, right.arguments)
    name, columns = (alias.name, alias.columns) if alias else (None, ())
    return with_generated(left, rel.LateralView(node.left, call, False, name, columns), resolver)
