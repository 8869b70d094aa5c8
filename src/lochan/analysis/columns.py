"""Aliases of relations, and a DataFrame's operations on whole columns."""

from collections.abc import Sequence

from lochan.analysis.bound import Bound
from lochan.analysis.checks import GroupingCall, contains
from lochan.analysis.expressions import resolve
from lochan.analysis.projection import SelectList, carried_columns, select
from lochan.analysis.resolver import Resolver
from lochan.analysis.scopes import scope_of
from lochan.analysis.time_windows import add_time_window
from lochan.core.errors import AnalysisError, quoted
from lochan.functions.registry import Generator
from lochan.plan import expressions as ex
from lochan.plan import operators as op
from lochan.plan import relations as rel
from lochan.plan import typed

_NEEDS_OPERATOR = (typed.AggregateCall, typed.WindowCall, GroupingCall, Generator)


def subquery_alias(node: rel.SubqueryAlias, resolver: Resolver) -> Bound:
    return aliased(resolver.relation(node.child), node)


def aliased(source: Bound, alias: rel.SubqueryAlias) -> Bound:
    return (renamed(source, alias.columns) if alias.columns else source).qualified((alias.name,))


def renamed(source: Bound, names: Sequence[str]) -> Bound:
    if len(names) != len(source.columns):
        raise AnalysisError(
            "ASSIGNMENT_ARITY_MISMATCH",
            f"There are {len(names)} column names for {len(source.columns)} columns.",
        )
    columns = tuple(map(_with_name, source.columns, names))
    return projected(source, columns, source.columns)


def to_df(node: rel.ToDF, resolver: Resolver) -> Bound:
    return renamed(resolver.relation(node.child), node.names)


def with_columns(node: rel.WithColumns, resolver: Resolver) -> Bound:
    node, source = add_time_window(node, resolver.relation(node.child), resolver)
    entries = SelectList(resolver).resolve(node.columns, source).entries
    new = {resolver.fold(entry.column.name): entry for entry in entries}
    if len(new) < len(entries):
        names = [resolver.fold(entry.column.name) for entry in entries]
        twice = next(name for name in names if names.count(name) > 1)
        raise AnalysisError("COLUMN_ALREADY_EXISTS", f"The column {quoted(twice)} comes twice.")
    if any(e.level or contains(e.value, _NEEDS_OPERATOR) for e in entries):
        return _with_any_columns(source, node.columns, resolver)

    # Touches only the named columns, so that a long chain of these takes linear time.
    columns, index = list(source.columns), dict(source.index)
    values: list[typed.Expression] = list(columns)
    for entry in entries:
        name = entry.column.name
        replaced = resolver.named(source, name)
        if len(replaced) > 1:
            return _with_any_columns(source, node.columns, resolver)
        place = columns.index(replaced[0]) if replaced else len(columns)
        columns[place : place + 1], values[place : place + 1] = [entry.column], [entry.value]
        others = (column for column in index.get(name.lower(), ()) if column not in replaced)
        index[name.lower()] = (*others, entry.column)
    return projected(source, tuple(columns), tuple(values)).indexed(index)


def _with_any_columns(source: Bound, aliases: Sequence[ex.Alias], resolver: Resolver) -> Bound:
    new = {resolver.fold(alias.names[0]): alias for alias in aliases}
    kept = [new.get(resolver.fold(c.name)) or ex.Resolved(c) for c in source.columns]
    added = [alias for alias in aliases if not resolver.named(source, alias.names[0])]
    return select(source, SelectList(resolver).resolve([*kept, *added], source).entries)


def rename_columns(node: rel.RenameColumns, resolver: Resolver) -> Bound:
    source = resolver.relation(node.child)
    columns = list(source.columns)
    places: dict[str, list[int]] = {}
    for place, column in enumerate(columns):
        places.setdefault(resolver.fold(column.name), []).append(place)
    for old, new in node.renames:  # one after the other, so a later one sees an earlier one's name
        for place in (moved := places.pop(resolver.fold(old), [])):
            columns[place] = _with_name(columns[place], new)
        places.setdefault(resolver.fold(new), []).extend(moved)
    return projected(source, tuple(columns), source.columns)


def drop_columns(node: rel.DropColumns, resolver: Resolver) -> Bound:
    source = resolver.relation(node.child)
    scope = scope_of(resolver, source)
    dropped = set()
    for target in node.columns:
        if isinstance(target, str):
            dropped |= {column.id for column in resolver.named(source, target)}
            continue
        item = scope.find(target) if isinstance(target, ex.Attribute) else resolve(target, scope)
        if item and item.passes and isinstance(item.expression, typed.Column):
            dropped.add(item.expression.id)
    kept = tuple([column for column in source.columns if column.id not in dropped])
    return projected(source, kept, kept)


def _with_name(column: typed.Column, name: str) -> typed.Column:
    return typed.new_column(name, column.type, column.nullable, column.metadata)


def projected(
    source: Bound, columns: tuple[typed.Column, ...], values: tuple[typed.Expression, ...]
) -> Bound:
    hidden = carried_columns(source)
    plan = op.Project(columns + hidden, source.plan, values + hidden)
    return Bound(plan, columns, source.qualifiers, hidden, source.qualified_only, below=source)
