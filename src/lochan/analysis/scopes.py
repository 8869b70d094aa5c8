"""What a name in an expression means."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from lochan.analysis.bound import Bound, side_by_side
from lochan.analysis.naming import Item, column_item
from lochan.analysis.resolver import Resolver
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.functions.operators.extraction import extract_value
from lochan.plan import expressions as ex
from lochan.plan import typed

if TYPE_CHECKING:
    from lochan.analysis.grouping import Grouping

Lookup = Callable[[ex.Attribute], Item | None]


class Scope(Struct, frozen=True):
    """A name is a lambda's variable, or what the first of `lookups` finds, or an outer column."""

    resolver: Resolver
    input: Bound  # what `*` expands to
    lookups: tuple[Lookup, ...]
    variables: Mapping[str, typed.Column] = {}
    aggregated: "Scope | None" = None  # for an aggregate's arguments, if they see other names
    grouping: "Grouping | None" = None  # takes a subquery's aggregates over this query's columns
    loose: bool = False  # under grouping sets, where any part of an expression may be a NULL key
    correlated: list[Item] = []  # what subqueries have found here

    def find(self, attribute: ex.Attribute) -> Item | None:
        first, *fields = attribute.parts
        if self.variables and (variable := self.variables.get(self.resolver.fold(first))):
            return descend(Item(variable, lambda: "namedlambdavariable()"), fields, self.resolver)
        for lookup in self.lookups:
            if item := lookup(attribute):
                return item
        return None

    def find_outer(self, attribute: ex.Attribute) -> Item | None:
        outer = self.resolver.outer
        if outer and (item := outer.find(attribute) or outer.find_outer(attribute)):
            outer.correlated.append(item)
            return replace(item, passes=False)
        return None


def scope_of(
    resolver: Resolver, *inputs: Bound, then: Sequence[Lookup] = (), loose: bool = False
) -> Scope:
    merged = side_by_side(inputs)
    return Scope(resolver, merged, (columns_of(merged, resolver, inputs), *then), loose=loose)


def columns_of(bound: Bound, resolver: Resolver, sides: Sequence[Bound] = ()) -> Lookup:
    def lookup(attribute: ex.Attribute) -> Item | None:
        parts = attribute.parts
        if attribute.plan_id is None:
            found = _match(bound, parts, resolver)
        else:
            found = _match_in_frame(bound, attribute, resolver, sides)
        if found is None:
            return None
        column, position = found
        return descend(column_item(column, parts[position]), parts[position + 1 :], resolver)

    return lookup


def descend(item: Item, fields: Iterable[str], resolver: Resolver) -> Item:
    for name in fields:
        key = Item(typed.literal(name, t.STRING), name.__str__)
        item = replace(extract(item, key, resolver), name=name)
    return item


def extract(item: Item, key: Item, resolver: Resolver) -> Item:
    value = extract_value(item.expression, key.expression, resolver.context)
    container, metadata = item.expression.type, t.NO_METADATA
    by_name = key.expression.type == t.STRING and not isinstance(container, t.MapType)
    if isinstance(container, t.StructType) and isinstance(key.expression, typed.Literal):
        member = container.find(str(key.expression.value))
        metadata = member.metadata if member else metadata
    form = "{}.{}" if by_name else "{}[{}]"
    return Item(value, lambda: form.format(item.text(), key.text()), metadata=metadata)


def has_qualifier(bound: Bound, column: typed.Column, wanted: ex.Name, resolver: Resolver) -> bool:
    tail = bound.qualifiers.get(column.id, ())[-len(wanted) :]
    return list(map(resolver.fold, tail)) == list(map(resolver.fold, wanted))


def unresolved(name: ex.Name, bound: Bound, error: str = "UNRESOLVED_COLUMN") -> AnalysisError:
    from difflib import SequenceMatcher

    def shown(column: typed.Column) -> ex.Name:
        return bound.full_name(column)[-min(len(name), 2) :]

    def distance(candidate: ex.Name) -> float:
        return -SequenceMatcher(None, ".".join(name).lower(), ".".join(candidate).lower()).ratio()

    message = f"A column, variable, or function parameter with name {quoted(*name)} "
    message += "cannot be resolved."
    nearest = sorted(dict.fromkeys(map(shown, bound.columns)), key=distance)[:5]
    if not nearest:
        return AnalysisError(f"{error}.WITHOUT_SUGGESTION", message)
    names = ", ".join(quoted(*candidate) for candidate in nearest)
    message += f" Did you mean one of the following? [{names}]."
    return AnalysisError(f"{error}.WITH_SUGGESTION", message)


def _match(bound: Bound, parts: ex.Name, resolver: Resolver) -> tuple[typed.Column, int] | None:
    """The column, and which of the parts names it. The longest qualifier wins."""
    fold = resolver.fold
    for hidden in (False, True):
        for position in reversed(range(min(len(parts), 4))):
            name = parts[position]
            if hidden:
                found = [c for c in bound.hidden if fold(c.name) == fold(name)]
                if not position:
                    found = [c for c in found if c.id not in bound.qualified_only]
            else:
                found = resolver.named(bound, name)
            if position:
                found = [c for c in found if has_qualifier(bound, c, parts[:position], resolver)]
            if len({column.id for column in found}) > 1:
                names = ", ".join(sorted(quoted(*bound.full_name(column)) for column in found))
                message = f"Reference {quoted(*parts)} is ambiguous, could be: [{names}]."
                raise AnalysisError("AMBIGUOUS_REFERENCE", message)
            if found:
                return found[0], position
    return None


def _match_in_frame(
    bound: Bound, attribute: ex.Attribute, resolver: Resolver, sides: Sequence[Bound]
) -> tuple[typed.Column, int] | None:
    """`df["a"]`: the column of an occurrence of that DataFrame, if it has come this far."""
    assert attribute.plan_id is not None
    # In a join's condition, a side that is the frame wins over one that is derived from it.
    frames = [side for side in sides if side.plan_id == attribute.plan_id]
    positions = {}
    for frame in frames or resolver.statement.frames.get(attribute.plan_id, []):
        if match := _match(frame, attribute.parts, resolver):
            positions[match[0].id] = match[1]
    names = {attribute.parts[position].lower() for position in positions.values()}
    for columns in ([c for name in names for c in bound.index.get(name, ())], bound.hidden):
        found = {column.id: column for column in columns if column.id in positions}
        if len(found) > 1:
            raise ambiguous_frame(quoted(*attribute.parts))
        for column in found.values():
            return column, positions[column.id]
    return None


def ambiguous_frame(name: str) -> AnalysisError:
    return AnalysisError(
        "AMBIGUOUS_COLUMN_REFERENCE",
        f"Column {name} is ambiguous: its DataFrame is on both sides of a join. Give each side a"
        ' name with `alias`, and qualify the column, as in `col("a.id")`.',
    )
