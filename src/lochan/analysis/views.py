"""A view's query, fitted to the columns that the view was made with."""

from collections import Counter

from lochan.analysis.bound import Bound
from lochan.analysis.columns import projected
from lochan.analysis.environment import View
from lochan.analysis.resolver import Resolver
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.functions.casts.cast import convert
from lochan.functions.casts.rules import can_cast, can_up_cast
from lochan.plan import typed


def expand(view: View, resolver: Resolver) -> Bound:
    # A temporary view may be defined over an earlier one of its name, so its name cannot tell.
    for other in resolver.views:
        if other.query is view.query or (_is_stored(view) and other.qualifier == view.qualifier):
            path = " -> ".join(quoted(*one.qualifier) for one in (*resolver.views, view))
            raise AnalysisError("RECURSIVE_VIEW", f"A view reads itself: {path}.")
    inside = Resolver(resolver.statement, view.environment, views=(*resolver.views, view))
    bound = inside.relation(view.query)
    if view.schema is not None:
        pairs = zip(
            _columns_read(view, view.schema, bound, inside), view.schema.fields, strict=True
        )
        columns, values = [], []
        for column, field in pairs:
            values.append(value := _fitted(column, field.type, view, inside))
            metadata = column.metadata.commented(field.metadata.get("comment"))
            columns.append(typed.new_column(field.name, value.type, value.nullable, metadata))
        bound = projected(bound, tuple(columns), tuple(values))
    return bound.enclosed(view.qualifier)


def _is_stored(view: View) -> bool:
    return len(view.qualifier) == 3


def _columns_read(
    view: View, schema: t.StructType, bound: Bound, inside: Resolver
) -> list[typed.Column]:
    """By name, and among columns of one name by position."""
    if not view.reads and len(bound.columns) == len(schema.fields):
        return list(bound.columns)
    names = [inside.fold(name) for name in view.reads or schema.names]
    wanted, taken, columns = Counter(names), Counter[str](), []
    for name in names:
        found = inside.named(bound, name)
        if len(found) != wanted[name]:
            raise AnalysisError(
                "INCOMPATIBLE_VIEW_SCHEMA_CHANGE",
                f"The view {quoted(*view.qualifier)} reads {wanted[name]} column {quoted(name)},"
                f" and its query now has {len(found)}. Create the view again.",
            )
        columns.append(found[taken[name]])
        taken[name] += 1
    return columns


def _fitted(
    column: typed.Column, declared: t.DataType, view: View, inside: Resolver
) -> typed.Expression:
    """A stored view takes any ANSI cast, and a temporary one only a cast that loses nothing."""
    given, wanted = t.as_nullable(column.type), t.as_nullable(declared)
    if given == wanted:
        return column
    if not (can_cast(given, wanted, ansi=True) if _is_stored(view) else can_up_cast(given, wanted)):
        raise AnalysisError(
            "CANNOT_UP_CAST_DATATYPE",
            f"The view {quoted(*view.qualifier)} reads {quoted(column.name)} as {wanted.sql},"
            f" and it is now {given.sql}. Create the view again.",
        )
    return convert(column, wanted, "ansi", inside.context)
