"""Select lists: lateral aliases, and the operators that compute the list."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from lochan.analysis.bound import Bound
from lochan.analysis.checks import GroupingCall, contains, require_plain
from lochan.analysis.expressions import expand
from lochan.analysis.generators import generate
from lochan.analysis.grouping import Grouping
from lochan.analysis.naming import Item
from lochan.analysis.resolver import Resolver
from lochan.analysis.scopes import descend, scope_of
from lochan.analysis.time_windows import add_time_window
from lochan.analysis.windows import compute_windows
from lochan.core.errors import AnalysisError, quoted
from lochan.functions.registry import Generator
from lochan.plan import expressions as ex
from lochan.plan import operators as op
from lochan.plan import relations as rel
from lochan.plan import typed


class Selected(Struct):
    """`level` counts the lateral aliases on the longest way down to the input."""

    item: Item
    column: typed.Column
    value: typed.Expression
    level: int = 0

    @property
    def aggregates(self) -> bool:
        value = self.value.array if isinstance(self.value, Generator) else self.value
        return contains(value, (typed.AggregateCall, GroupingCall))


class SelectList(Struct):
    resolver: Resolver
    entries: list[Selected] = []
    _aliases: dict[str, list[Selected]] = {}
    _level: int = 0

    def add(self, item: Item) -> None:
        value, column = item.expression, item.column()
        if isinstance(value, Generator) and len(value.fields) == 1:
            only = value.fields[0]
            column = replace(column, type=only.type, nullable=only.nullable or value.outer)
        entry = Selected(item, column, value, self._level)
        self.entries.append(entry)
        if len(item.aliases) == 1:
            self._aliases.setdefault(self.resolver.fold(item.label), []).append(entry)

    def resolve(
        self, expressions: Iterable[ex.Expression], source: Bound, loose: bool = False
    ) -> "SelectList":
        scope = scope_of(self.resolver, source, then=[self._lateral], loose=loose)
        for expression in expressions:
            self._level = 0
            for item in expand(expression, scope):
                self.add(item)
        return self

    def aliased(self, name: str) -> list[Selected]:
        return self._aliases.get(self.resolver.fold(name), [])

    def _lateral(self, attribute: ex.Attribute) -> Item | None:
        name, *fields = attribute.parts
        found = self.aliased(name) if attribute.plan_id is None else []
        if len(found) > 1:
            message = f"The lateral column alias {quoted(name)} has {len(found)} matches."
            raise AnalysisError("AMBIGUOUS_LATERAL_COLUMN_ALIAS", message)
        if not found:
            return None
        self._level = max(self._level, found[0].level + 1)
        item = Item(found[0].column, lambda: f"lateralAliasReference({name})", name)
        return descend(item, fields, self.resolver)


def rewrite_entries(entries: Sequence[Selected], grouping: Grouping) -> None:
    """Makes a select list over an aggregate's source into one over its output."""
    aliases = {entry.column.id for entry in entries if entry.item.aliases}
    for entry in entries:
        value = entry.value
        if entry.level:
            for node in typed.walk(value):
                if isinstance(node, typed.AggregateCall) and typed.column_ids(node) & aliases:
                    raise AnalysisError(
                        "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC",
                        f"An aggregate function cannot read a lateral alias: {entry.item.text()}.",
                    )
        if isinstance(value, Generator):
            entry.value = replace(value, array=grouping.rewrite(value.array))
        else:
            entry.value = grouping.rewrite(value)
            entry.column = replace(entry.column, nullable=entry.value.nullable)


def compute(
    plan: op.Operator, entries: Sequence[Selected], carried: tuple[typed.Column, ...] = ()
) -> tuple[op.Operator, tuple[typed.Column, ...]]:
    """A plan that outputs the list's columns and then `carried`, and the list's columns."""
    flat: list[Selected] = []
    for entry in entries:
        if not isinstance(entry.value, Generator):
            flat.append(entry)
            continue
        if entry.level:
            message = f"A generator cannot read a lateral alias: {entry.item.text()}."
            raise AnalysisError("UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_GENERATOR", message)
        plan, (array,) = compute_windows(plan, [entry.value.array])
        plan, generated = generate(plan, replace(entry.value, array=array), entry.item.aliases)
        if len(entry.item.aliases) == 1:  # later entries may read it
            flat.append(Selected(entry.item, entry.column, generated[0]))
        else:
            flat += [Selected(entry.item, column, column) for column in generated]

    levels: dict[int, list[Selected]] = {}
    for entry in flat:
        if entry.value is not entry.column:
            levels.setdefault(entry.level, []).append(entry)
    values = {}
    for level in sorted(levels):
        plan, computed = compute_windows(plan, [entry.value for entry in levels[level]])
        for entry, value in zip(levels[level], computed, strict=True):
            values[id(entry)] = require_plain(value, "a select list")
        if level < len(levels) - 1:
            named = [entry for entry in levels[level] if entry.item.aliases]
            output = (*plan.output, *(entry.column for entry in named))
            plan = op.Project(output, plan, (*plan.output, *(values.pop(id(e)) for e in named)))
    columns = tuple([entry.column for entry in flat])
    expressions = tuple([values.get(id(entry), entry.column) for entry in flat])
    return op.Project(columns + carried, plan, expressions + carried), columns


def select(source: Bound, entries: Sequence[Selected]) -> Bound:
    """A select list that may aggregate all of the source's rows."""
    if any(entry.aggregates for entry in entries if entry.value is not entry.column):
        grouping = Grouping(source, ())
        rewrite_entries(entries, grouping)
        plan, columns = compute(grouping.operator(), entries)
        return Bound(plan, columns, source.qualifiers, grouping=grouping)
    hidden = carried_columns(source)
    if hidden:
        chosen = {entry.column.id for entry in entries}
        hidden = tuple(column for column in hidden if column.id not in chosen)
    plan, columns = compute(source.plan, entries, hidden)
    return Bound(plan, columns, source.qualifiers, hidden, source.qualified_only, below=source)


def project(node: rel.Project, resolver: Resolver) -> Bound:
    node, source = add_time_window(node, resolver.relation(node.child), resolver)
    expressions = node.expressions
    if isinstance(node.child, rel.DataFrame):
        expressions = tuple(map(_keeping_name, expressions))
    return select(source, SelectList(resolver).resolve(expressions, source).entries)


def _keeping_name(expression: ex.Expression) -> ex.Expression:
    """In a DataFrame a column keeps its name through any number of casts; in SQL, through one."""
    match expression:
        case ex.Cast(ex.Cast() as inner):
            match _keeping_name(inner):
                case ex.Cast(ex.Attribute((name,))) | ex.Alias(_, (name,)):
                    return ex.Alias(expression, (name,))
    return expression


def carried_columns(source: Bound) -> tuple[typed.Column, ...]:
    """The hidden columns that outlast a projection: all but the row ids, which none can name."""
    return tuple(column for column in source.hidden if not column.name.startswith("\0"))
