"""What `*`, `t.*`, `* EXCEPT (…)` and a regular expression of columns stand for."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from lochan.analysis.bound import Bound, bind
from lochan.analysis.naming import Item, column_item
from lochan.analysis.scopes import Scope, ambiguous_frame, columns_of, has_qualifier, unresolved
from lochan.analysis.structs import without_fields
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.functions.operators.extraction import get_field
from lochan.plan import expressions as ex
from lochan.plan import operators as op
from lochan.plan import typed


def expand_star(star: ex.Star, scope: Scope) -> list[Item]:
    if star.plan_id is not None:
        items = _of_frame(star.plan_id, scope)
    elif star.target:
        items = _of_target(star.target, scope)
    else:
        items = [column_item(column) for column in scope.input.columns]
    return _excluding(items, star.excluded, scope) if star.excluded else items


def expand_regex(columns: ex.RegexColumns, scope: Scope) -> list[Item]:
    flags = 0 if scope.resolver.context.settings.case_sensitive else re.IGNORECASE
    try:
        pattern = re.compile(columns.pattern, flags)
    except re.error as error:
        message = f"'{columns.pattern}' is no regular expression: {error}."
        raise AnalysisError("INVALID_PARAMETER_VALUE.PATTERN", message) from None
    return [column_item(c) for c in scope.input.columns if pattern.fullmatch(c.name)]


def _of_frame(plan_id: int, scope: Scope) -> list[Item]:
    here = {column.id: column for column in (*scope.input.hidden, *scope.input.columns)}
    frames = scope.resolver.statement.frames.get(plan_id, ())
    whole = [frame for frame in frames if all(column.id in here for column in frame.columns)]
    if len(whole) > 1:
        raise ambiguous_frame("`*`")
    if not whole:
        message = "Cannot resolve `*` of a DataFrame whose columns are not all in this one."
        raise AnalysisError("CANNOT_RESOLVE_DATAFRAME_COLUMN", message)
    return [column_item(here[column.id]) for column in whole[0].columns]


def _of_target(target: ex.Name, scope: Scope) -> list[Item]:
    bound = scope.input
    keys = [column for column in bound.hidden if column.id in bound.qualified_only]
    columns = [
        c for c in (*keys, *bound.columns) if has_qualifier(bound, c, target, scope.resolver)
    ]
    if columns:
        return [column_item(column) for column in columns]
    attribute = ex.Attribute(target)
    parent = scope.find(attribute) or scope.find_outer(attribute)
    if parent is None and (outer := scope.resolver.outer):
        items = _of_target(target, outer)
        outer.correlated.extend(items)
        return [replace(item, passes=False) for item in items]
    if parent is None:
        names = ", ".join(quoted(column.name) for column in bound.columns)
        message = f"Cannot resolve {quoted(*target)}.* given input columns {names}."
        raise AnalysisError("CANNOT_RESOLVE_STAR_EXPAND", message)
    struct = parent.expression.type
    if not isinstance(struct, t.StructType):
        message = f"Can only star expand struct data types, and {quoted(*target)} is {struct.sql}."
        raise AnalysisError("_LEGACY_ERROR_TEMP_1050", message)

    def member(index: int, field: t.StructField) -> Item:
        value = get_field(parent.expression, index)
        return Item(value, lambda: f"{parent.text()}.{field.name}", field.name, field.metadata)

    return [member(index, field) for index, field in enumerate(struct.fields)]


def _excluding(items: list[Item], excluded: Sequence[ex.Name], scope: Scope) -> list[Item]:
    columns = [item.column() for item in items]
    offered = Bound(op.ONE_ROW, tuple(columns), scope.input.qualifiers)
    lookup = columns_of(offered, scope.resolver)
    paths: dict[int, list[ex.Name]] = {}
    for name in excluded:
        if (found := lookup(ex.Attribute(name))) is None:
            raise unresolved(name, bind(op.ONE_ROW, columns=columns))
        (column_id,) = typed.column_ids(found.expression)
        # The shortest prefix that names the column itself; the rest is a path inside it.
        prefixes = (lookup(ex.Attribute(name[:size])) for size in range(1, len(name) + 1))
        size = next(i for i, item in enumerate(prefixes, 1) if item and item.passes)
        path = tuple(map(scope.resolver.fold, name[size:]))
        if any(path[: len(p)] == p[: len(path)] for p in paths.get(column_id, ())):
            message = f"Columns in an EXCEPT list must not overlap, and {quoted(*name)} does."
            raise AnalysisError("EXCEPT_OVERLAPPING_COLUMNS", message)
        paths.setdefault(column_id, []).append(path)
    kept = []
    for item, column in zip(items, columns, strict=True):
        if column.id not in paths:
            kept.append(item)
        elif paths[column.id] != [()]:
            value = without_fields(item.expression, paths[column.id], scope.resolver)
            kept.append(Item(value, item.text, item.name))
    return kept
