"""`DataFrame.na`. NaN counts as missing."""

from collections.abc import Mapping, Sequence

from lochan.analysis.bound import Bound
from lochan.analysis.expressions import constant, resolve
from lochan.analysis.resolver import Resolver
from lochan.analysis.scopes import scope_of
from lochan.core import types as t
from lochan.core.errors import Unsupported
from lochan.functions import registry
from lochan.functions.casts.cast import cast
from lochan.plan import build, typed
from lochan.plan import expressions as ex
from lochan.plan import frame_relations as frames
from lochan.plan import relations as rel


def fill(node: frames.FillNa, resolver: Resolver) -> Bound:
    source, context = resolver.relation(node.child), resolver.context
    values = [constant(value, resolver, "fillna") for value in node.values]
    columns = _named(node.columns, source, resolver)
    if len(values) == 1:
        pairs = [(c, values[0]) for c in columns if _same_kind(c.type, values[0].type)]
    else:
        pairs = list(zip(columns, values, strict=True))
    filled = {}
    for column, value in pairs:
        if isinstance(column, typed.Column):
            choices = without_nan(column), cast(value, column.type, context)
            filled[column.id] = registry.apply(context, "coalesce", *choices)
        elif len(values) > 1:  # with one value, Spark passes over it
            raise _nested_field("fillna")
    return _with_values(source, filled, resolver)


def drop(node: frames.DropNa, resolver: Resolver) -> Bound:
    source = resolver.relation(node.child)
    present = [build.is_not_null(without_nan(c)) for c in _named(node.columns, source, resolver)]
    condition = build.all_of(present)
    if node.least is not None:
        flags = ", ".join(f"${index}::INTEGER" for index in range(len(present)))
        template = f"list_sum([0, {flags}]) >= {node.least:d}"
        condition = build.native(t.BOOLEAN, template, *present)
    return resolver.relation(rel.Filter(frames.Analysed(source), ex.Resolved(condition)))


def replace_values(node: frames.ReplaceValues, resolver: Resolver) -> Bound:
    source, context = resolver.relation(node.child), resolver.context

    def value(expression: ex.Expression) -> typed.Expression:
        found = constant(expression, resolver, "replace")
        return cast(found, t.DOUBLE, context) if isinstance(found.type, t.NumericType) else found

    pairs = [(value(old), value(new)) for old, new in node.replacements]
    replaced, spellings = {}, {name.parts[-1] for name in node.columns}
    for column in _named(node.columns, source, resolver):
        if not isinstance(column, typed.Column):
            raise _nested_field("replace")
        if spellings and column.name not in spellings:  # Spark passes over a name in another case
            continue
        if pairs and _same_kind(column.type, pairs[0][0].type):
            branches = (
                (registry.apply(context, "=", column, old), cast(new, column.type, context))
                for old, new in pairs
            )
            replaced[column.id] = build.case(branches, column)
    return _with_values(source, replaced, resolver)


def _nested_field(method: str) -> Unsupported:
    error = Unsupported(f"`{method}` on a field of a struct", "Nor does Spark: use withField.")
    error.error_class += ".REPLACE_NESTED_COLUMN"
    return error


def without_nan(value: typed.Expression) -> typed.Expression:
    if value.type not in (t.FLOAT, t.DOUBLE):
        return value
    return build.native(value.type, "CASE WHEN NOT isnan($0) THEN $0 END", value)


def _named(
    names: Sequence[ex.Attribute], source: Bound, resolver: Resolver
) -> Sequence[typed.Expression]:
    scope = scope_of(resolver, source)
    return [resolve(name, scope).expression for name in names] or source.columns


def _same_kind(a: t.DataType, b: t.DataType) -> bool:
    return a == b or (isinstance(a, t.NumericType) and isinstance(b, t.NumericType))


def _with_values(source: Bound, by_id: Mapping[int, typed.Expression], resolver: Resolver) -> Bound:
    items = tuple(
        ex.Alias(ex.Resolved(by_id[c.id]), (c.name,)) if c.id in by_id else ex.Resolved(c)
        for c in source.columns
    )
    return resolver.relation(rel.Project(frames.Analysed(source), items))
