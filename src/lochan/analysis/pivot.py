"""PIVOT and UNPIVOT."""

from collections.abc import Sequence

from lochan.analysis.bound import Bound
from lochan.analysis.calls import with_filter
from lochan.analysis.checks import (
    contains,
    holds,
    reads_outside_aggregates,
    require_plain,
    sort_key,
)
from lochan.analysis.expressions import expand_all, operand, plain
from lochan.analysis.grouping import Grouping
from lochan.analysis.naming import Item, column_item
from lochan.analysis.projection import SelectList, compute, rewrite_entries
from lochan.analysis.resolver import Resolver
from lochan.analysis.scopes import Scope, scope_of
from lochan.analysis.time_windows import add_time_window, merge_sessions
from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.functions import registry
from lochan.functions.casts.cast import cast
from lochan.functions.casts.coercion import Widening
from lochan.functions.operators.extraction import get_field, make_struct
from lochan.plan import build, typed
from lochan.plan import expressions as ex
from lochan.plan import operators as op
from lochan.plan import relations as rel


def pivot(node: rel.Pivot, resolver: Resolver) -> Bound:
    node, source = add_time_window(node, resolver.relation(node.child), resolver)
    scope = scope_of(resolver, source)
    column = plain(node.column, scope, "PIVOT")
    if holds(column.type, t.MapType, t.VariantType):
        message = f"Cannot pivot on a value of the type {column.type.sql}."
        raise AnalysisError("INCOMPARABLE_PIVOT_COLUMN", message)
    aggregates = [operand(aggregate, scope) for aggregate in node.aggregates]
    for item in aggregates:
        _require_aggregate(item)
    if node.keys is None:
        keys = _other_columns(source, [column, *(item.expression for item in aggregates)])
    else:
        keys = expand_all(node.keys, scope)
    if node.values is None:
        values = _found_values(source, column, resolver)
    else:
        values = [_given_value(value, column.type, scope) for value in node.values]

    selected = SelectList(resolver)
    for key in keys:
        selected.add(key)
    # Spark has a faster way for these types, in which a value with no rows gives NULL, not 0.
    null_if_absent = all(
        isinstance(item.expression.type, t.NumericType | t.BooleanType) for item in aggregates
    )
    for label, value in values:
        matches = registry.apply(resolver.context, "<=>", column, value)
        for item in aggregates:
            name = label if len(aggregates) == 1 else f"{label}_{item.label}"
            selected.add(Item(_only(item.expression, matches, null_if_absent), item.text, name))
    grouped = [require_plain(key.expression, "GROUP BY") for key in keys]
    grouping = Grouping(merge_sessions(source, grouped), grouped)
    rewrite_entries(selected.entries, grouping)
    return Bound(*compute(grouping.operator(), selected.entries), source.qualifiers)


def _require_aggregate(item: Item) -> None:
    if reads_outside_aggregates(item.expression) or not contains(
        item.expression, typed.AggregateCall
    ):
        message = f"A pivot needs an aggregate expression, and {item.text()} is none."
        raise AnalysisError("_LEGACY_ERROR_TEMP_1006", message)


def _only(
    value: typed.Expression, matches: typed.Expression, null_if_absent: bool
) -> typed.Expression:
    value = typed.transform(
        value,
        lambda node: with_filter(node, matches) if isinstance(node, typed.AggregateCall) else None,
    )
    if not null_if_absent:
        return value
    present = build.compare(">", build.count_rows(matches), typed.literal(0, t.LONG))
    return build.case([(present, value)], typed.literal(None, value.type))


def _found_values(
    source: Bound, column: typed.Expression, resolver: Resolver
) -> list[tuple[str, typed.Expression]]:
    context = resolver.context
    most = context.settings.integer("spark.sql.pivotMaxValues")
    distinct = op.aggregate(source.plan, [("value", column)], [])
    (value,) = distinct.output
    some = op.Limit(distinct.output, distinct, most + 1)
    ordered = op.Sort(some.output, some, (sort_key(value),))
    labeled = op.project(ordered, [("label", cast(value, t.STRING, context)), value])
    rows = resolver.environment.collect(labeled)
    if len(rows) > most:
        raise AnalysisError(
            "_LEGACY_ERROR_TEMP_1324",
            f"The pivot column has over {most} distinct values. Raise spark.sql.pivotMaxValues.",
        )
    return [(_label(label), typed.literal(found, column.type)) for label, found in rows]


def _given_value(
    expression: ex.Expression, data_type: t.DataType, scope: Scope
) -> tuple[str, typed.Expression]:
    item, context = operand(expression, scope), scope.resolver.context
    if not typed.is_foldable(item.expression):
        message = f"A pivot's values must be constants, and {item.text()} is none."
        raise AnalysisError("NON_LITERAL_PIVOT_VALUES", message)
    try:
        value = cast(item.expression, t.as_nullable(data_type), context)
    except AnalysisError:
        message = f"The pivot value {item.text()} is no {data_type.sql}, as its column is."
        raise AnalysisError("PIVOT_VALUE_DATA_TYPE_MISMATCH", message) from None
    if item.aliases:
        return item.label, value
    return _label(context.evaluate(cast(item.expression, t.STRING, context))), value


def _label(text: object) -> str:
    return "null" if text is None else str(text)


def _other_columns(source: Bound, used: Sequence[typed.Expression]) -> list[Item]:
    ids = set[int]().union(*map(typed.column_ids, used))
    return [column_item(column) for column in source.columns if column.id not in ids]


def unpivot(node: rel.Unpivot, resolver: Resolver) -> Bound:
    source = resolver.relation(node.child)
    ids, groups, labels = _unpivoted(node, scope_of(resolver, source))
    context = resolver.context
    types = [_value_type(items, resolver) for items in zip(*groups, strict=True)]
    rows = []
    for label, group in zip(labels, groups, strict=True):
        values = (cast(item.expression, to, context) for item, to in zip(group, types, strict=True))
        members = (typed.literal(label, t.STRING), *values)
        rows.append(make_struct([(f"m{index}", value) for index, value in enumerate(members)]))
    array = registry.apply(context, "array", *rows)
    assert isinstance(array.type, t.ArrayType)
    row = typed.new_column("row", array.type.element, False)
    output = (*source.plan.output, typed.new_column("index", t.INT), row)
    plan: op.Operator = op.Unnest(output, source.plan, require_plain(array, "UNPIVOT"))

    names = (node.name_column, *node.value_columns)
    fields = [get_field(row, index) for index in range(len(names))]
    if not node.include_nulls:
        plan = op.where(plan, build.any_of(map(build.is_not_null, fields[1:])))
    selected = SelectList(resolver)
    for item in (
        *ids,
        *(Item(f, name.__str__, name) for name, f in zip(names, fields, strict=True)),
    ):
        selected.add(item)
    return Bound(*compute(plan, selected.entries), source.qualifiers)


def _unpivoted(node: rel.Unpivot, scope: Scope) -> tuple[list[Item], list[list[Item]], list[str]]:
    """The columns that stay, the groups of columns that each become a row, and their names."""
    ids = None if node.ids is None else expand_all(node.ids, scope)
    if node.values is None:
        groups = [[item] for item in _rest(ids or [], scope.input)]
    elif len(node.value_columns) == 1 and node.labels is None:
        groups = [[item] for group in node.values for item in expand_all(group, scope)]
    else:
        groups = [expand_all(group, scope) for group in node.values]
    if not groups:
        message = "UNPIVOT needs at least one value column, and all columns are given as ids."
        raise AnalysisError("UNPIVOT_REQUIRES_VALUE_COLUMNS", message)
    if any(len(group) != len(node.value_columns) for group in groups):
        message = f"Each group of UNPIVOT must have {len(node.value_columns)} columns."
        raise AnalysisError("UNPIVOT_VALUE_SIZE_MISMATCH", message)
    if ids is None:
        ids = _rest([item for group in groups for item in group], scope.input)
    labels = [
        "_".join(item.label for item in group) if label is None else label
        for label, group in zip(node.labels or [None] * len(groups), groups, strict=True)
    ]
    return ids, groups, labels


def _rest(given: Sequence[Item], source: Bound) -> list[Item]:
    if not all(item.passes for item in given):
        message = "UNPIVOT needs plain columns when it is to work out the other columns itself."
        raise AnalysisError("UNPIVOT_REQUIRES_ATTRIBUTES", message)
    return _other_columns(source, [item.expression for item in given])


def _value_type(items: Sequence[Item], resolver: Resolver) -> t.DataType:
    types = [item.expression.type for item in items]
    data_type = Widening.of(resolver.context, promotes_strings=False).of_all(types)
    if data_type is None:
        shown = ", ".join(dict.fromkeys(one.sql for one in types))
        message = f"The columns to unpivot must have a common type, and have {shown}."
        raise AnalysisError("UNPIVOT_VALUE_DATA_TYPE_MISMATCH", message)
    return data_type
