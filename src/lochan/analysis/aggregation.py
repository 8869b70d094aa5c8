"""GROUP BY and HAVING."""

from collections.abc import Sequence

from msgspec.structs import replace

from lochan.analysis.bound import Bound
from lochan.analysis.checks import (
    GroupingCall,
    as_condition,
    reads_outside_aggregates,
    require_plain,
)
from lochan.analysis.expressions import operand
from lochan.analysis.grouping import Grouping
from lochan.analysis.naming import Item
from lochan.analysis.projection import Selected, SelectList, compute, rewrite_entries
from lochan.analysis.resolver import Resolver
from lochan.analysis.scopes import Scope, columns_of, descend, scope_of
from lochan.analysis.time_windows import add_time_window, merge_sessions
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.plan import expressions as ex
from lochan.plan import operators as op
from lochan.plan import relations as rel
from lochan.plan import typed

# What Spark's parser makes an expression of at once, with no function to look up.
_SYNTAX = frozenset(["and", "or", "not", "in", "isnull", "isnotnull", "when", "like", "rlike"])


def aggregate(
    node: rel.Aggregate, resolver: Resolver, having: ex.Expression | None = None
) -> Bound:
    node, source = add_time_window(node, resolver.relation(node.child), resolver)
    selected = SelectList(resolver).resolve(
        node.expressions, source, node.grouping_sets is not None
    )
    keys = _keys(node, source, selected)
    grouping = Grouping(merge_sessions(source, keys), keys, node.grouping_sets)
    entries = [replace(entry) for entry in selected.entries]  # HAVING reads them as they were
    rewrite_entries(entries, grouping)
    condition = None if having is None else _having(having, grouping, selected)
    plan: op.Operator = grouping.operator()
    if condition is not None:
        plan = op.where(plan, condition)
    plan, columns = compute(plan, entries)
    return Bound(plan, columns, source.qualifiers, grouping=grouping)


def having(node: rel.Having, resolver: Resolver) -> Bound:
    assert isinstance(node.child, rel.Aggregate)
    return aggregate(node.child, resolver, node.condition)


def ordinal(expression: ex.Expression) -> int | None:
    if isinstance(expression, ex.Literal) and expression.type == t.INT:
        position: int | None = expression.value
        return position
    return None


def is_all(expression: ex.Expression, scope: Scope) -> bool:
    """The keyword, unless a column has that name."""
    return (
        isinstance(expression, ex.Attribute)
        and [part.lower() for part in expression.parts] == ["all"]
        and scope.find(expression) is None
    )


def _keys(node: rel.Aggregate, source: Bound, selected: SelectList) -> list[typed.Expression]:
    def alias(attribute: ex.Attribute) -> Item | None:
        found = selected.aliased(attribute.parts[0]) if len(attribute.parts) == 1 else []
        return Item(_as_key(found[0]), found[0].item.text) if found else None

    scope = scope_of(selected.resolver, source, then=[alias], loose=node.grouping_sets is not None)
    entries = selected.entries
    if len(node.keys) == 1 and is_all(node.keys[0], scope):
        return _all_keys(entries)
    keys = []
    for key in node.keys:
        position = ordinal(key) if node.ordinals else None
        if position is None:
            keys.append(operand(key, scope).expression)
        elif not 1 <= position <= len(entries):
            message = f"GROUP BY position {position} is not in the select list of {len(entries)}."
            raise AnalysisError("GROUP_BY_POS_OUT_OF_RANGE", message)
        elif entries[position - 1].aggregates:
            message = f"GROUP BY {position} refers to an aggregate function."
            raise AnalysisError("GROUP_BY_POS_AGGREGATE", message)
        else:
            keys.append(_as_key(entries[position - 1]))
    # A DataFrame repeats its keys in the select list, where a random one must be the same value.
    if not node.ordinals:
        for index, (key, entry) in enumerate(zip(node.keys, entries, strict=False)):
            if key == node.expressions[index] and len(keys) == len(node.keys):
                keys[index] = entry.value
    return [require_plain(key, "GROUP BY") for key in keys]


def _as_key(entry: Selected) -> typed.Expression:
    if entry.level:
        message = f"Cannot group by {quoted(entry.column.name)}, which reads a lateral alias."
        raise AnalysisError("UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_GROUP_BY", message)
    return entry.value


def _all_keys(entries: Sequence[Selected]) -> list[typed.Expression]:
    keys = [require_plain(_as_key(e), "GROUP BY") for e in entries if not e.aggregates]
    if not keys and any(reads_outside_aggregates(e.value) for e in entries):
        message = "GROUP BY ALL cannot infer the grouping columns from this select list."
        raise AnalysisError("UNRESOLVED_ALL_IN_GROUP_BY", message)
    return keys


def _having(condition: ex.Expression, grouping: Grouping, selected: SelectList) -> typed.Expression:
    """Names mean the source's columns if that makes sense, and otherwise the select list's."""
    resolver, source = selected.resolver, grouping.source
    column = columns_of(source, resolver)

    def key(attribute: ex.Attribute) -> Item | None:
        if attribute.parts[1:] or len(resolver.named(source, attribute.parts[0])) == 1:
            item = column(attribute)
            return item if item and grouping.is_key(item.expression) else None
        return None

    def definition(entry: Selected) -> typed.Expression:
        if not entry.level:
            return entry.value
        used = typed.column_ids(entry.value)
        earlier = (e for e in selected.entries if e.level < entry.level and e.column.id in used)
        return typed.substitute(entry.value, {e.column.id: definition(e) for e in earlier})

    def output(attribute: ex.Attribute) -> Item | None:
        name, *fields = attribute.parts
        found = [e for e in selected.entries if resolver.fold(e.column.name) == resolver.fold(name)]
        if len({entry.column.id for entry in found}) > 1:
            raise AnalysisError("AMBIGUOUS_REFERENCE", f"Reference {quoted(name)} is ambiguous.")
        if not found or (fields and column(attribute)):
            return None
        return descend(Item(definition(found[0]), name.__str__), fields, resolver)

    def resolved(scope: Scope) -> typed.Expression:
        value = operand(condition, scope).expression
        require_plain(value, "HAVING", allowed=(typed.AggregateCall, GroupingCall))
        return as_condition(grouping.rewrite_above(value), "HAVING")

    def of_keys(part: ex.Expression) -> bool:
        match part:
            case ex.FunctionCall(name, arguments) if name in _SYNTAX or not name.isidentifier():
                return all(map(of_keys, arguments))
            case ex.Cast(child):
                return of_keys(child)
            case ex.Attribute():
                return key(part) is not None
        return isinstance(part, ex.Literal | ex.DatetimeLiteral)

    inside = Scope(resolver, source, (column, output), grouping=grouping, loose=grouping.has_sets)
    if grouping.has_sets and not of_keys(condition):
        # Spark has expanded the sets before it resolves this, and so sees the select list first.
        return resolved(replace(inside, lookups=(output, column), aggregated=inside))
    try:
        return resolved(inside)
    except AnalysisError:
        return resolved(replace(inside, lookups=(key, output, column), aggregated=inside))
