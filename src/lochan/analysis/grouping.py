"""One GROUP BY: gathers the aggregates that expressions over it need."""

from collections.abc import Container, Sequence

from msgspec.structs import replace

from lochan.analysis.bound import Bound
from lochan.analysis.checks import GroupingCall, grouping_without_sets, holds
from lochan.analysis.rewriting import transform_plan
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.functions.casts.rules import NESTED
from lochan.functions.operators.equality import normalized
from lochan.plan import operators as op
from lochan.plan import typed
from lochan.plan.user_functions import GroupRows

_ASSOCIATIVE = {"+", "*", "and", "or", "&", "|", "^"}
_COMMUTATIVE = {*_ASSOCIATIVE, "=", "<=>"}


class Grouping:
    def __init__(
        self,
        source: Bound,
        keys: Sequence[typed.Expression],
        sets: Sequence[Sequence[int]] | None = None,
    ) -> None:
        for key in keys:
            if holds(key.type, t.VariantType):
                message = f"Cannot group by a value of the type {key.type.sql}."
                raise AnalysisError("GROUP_EXPRESSION_TYPE_IS_NOT_ORDERABLE", message)
        self.source = source
        self._inputs = {column.id for column in source.plan.output}
        self._keys = {
            key: typed.new_column("key", key.type, key.nullable or sets is not None) for key in keys
        }
        self._similar = {_canonical(key): column for key, column in self._keys.items()}
        self._templates = {key.template for key in keys if isinstance(key, typed.Call)}
        self._aggregates: dict[typed.Expression, typed.Column] = {}
        self._grouping_id = typed.new_column("grouping_id", t.LONG, False)
        self._sets = None
        if sets is not None:
            position = {key: index for index, key in enumerate(self._keys)}
            self._sets = tuple(tuple(dict.fromkeys(position[keys[i]] for i in one)) for one in sets)

    def operator(self) -> op.Aggregate:
        """With the aggregates that `rewrite` has met so far."""
        output = (*self._keys.values(), *self._aggregates.values())
        if self._sets is not None:
            output += (self._grouping_id,)
        # The engine sees to plain floats itself.
        keys = tuple(normalized(key) if isinstance(key.type, NESTED) else key for key in self._keys)
        aggregates = tuple(self._aggregates)
        if not keys and self._sets is None and any(isinstance(a, GroupRows) for a in aggregates):
            # In Spark a user's aggregate function gives no row for no rows, even with no keys.
            keys, output = (typed.TRUE,), (typed.new_column("key", t.BOOLEAN, False), *output)
        return op.Aggregate(output, self.source.plan, keys, aggregates, self._sets)

    def is_key(self, expression: typed.Expression) -> bool:
        return self._key(expression) is not None

    @property
    def has_sets(self) -> bool:
        return self._sets is not None

    def rewrite(self, expression: typed.Expression) -> typed.Expression:
        """An expression over the source's rows, as one over the operator's output."""
        if self.has_sets and expression in self._keys:
            return self._keys[expression]  # even a constant is NULL in the sets that lack it
        return typed.transform(expression, self._rule)

    def rewrite_above(self, expression: typed.Expression) -> typed.Expression:
        """For HAVING and ORDER BY, to which an ungrouped column is not there at all."""
        try:
            return self.rewrite(expression)
        except AnalysisError as error:
            if error.error_class not in ("MISSING_AGGREGATION", "MISSING_GROUP_BY"):
                raise
            raise AnalysisError("UNRESOLVED_COLUMN.WITH_SUGGESTION", error.message) from None

    def _rule(self, node: typed.Expression) -> typed.Expression | None:
        if isinstance(node, typed.Literal):
            return node
        if key := self._key(node):
            return key
        match node:
            case typed.AggregateCall():
                column = typed.new_column(node.function, node.type, node.nullable)
                return self._aggregates.setdefault(node, column)
            case GroupingCall():
                return self._grouping(node)
            case typed.Column() if node.id in self._inputs:
                raise self._ungrouped(node)
            case typed.Subquery():
                values = tuple(typed.transform(value, self._rule) for value in node.values)
                return replace(node, plan=transform_plan(node.plan, self._outer), values=values)
        return None

    def _outer(self, node: typed.Expression) -> typed.Expression | None:
        """Inside a subquery, which may read the keys."""
        if isinstance(node, typed.Column) and node.id in self._inputs:
            return self._rule(node)
        return None

    def _key(self, node: typed.Expression) -> typed.Column | None:
        if node in self._keys:
            return self._keys[node]
        if isinstance(node, typed.Column) or getattr(node, "template", None) in self._templates:
            return self._similar.get(_canonical(node))
        return None

    def _grouping(self, call: GroupingCall) -> typed.Expression:
        if self._sets is None:
            raise grouping_without_sets()
        columns, asked = list(self._keys.values()), [self._key(key) for key in call.keys]
        if call.name == "grouping_id":
            if asked and asked != columns:
                message = "The columns of grouping_id() must be the grouping columns, in order."
                raise AnalysisError("GROUPING_ID_COLUMN_MISMATCH", message)
            return self._grouping_id
        if asked[0] is None:
            message = "The column of grouping() is not among the grouping columns."
            raise AnalysisError("GROUPING_COLUMN_MISMATCH", message)
        shift = len(columns) - 1 - columns.index(asked[0])
        template = f"(($0 >> {shift}) & 1)::TINYINT"
        return typed.Call(t.BYTE, False, "grouping", template, (self._grouping_id,))

    def _ungrouped(self, column: typed.Column) -> AnalysisError:
        name = quoted(column.name)
        if not self._keys:
            message = f"{name} is outside any aggregate function, and the query has no GROUP BY."
            return AnalysisError("MISSING_GROUP_BY", message)
        return AnalysisError(
            "MISSING_AGGREGATION",
            f"{name} is neither in GROUP BY nor inside an aggregate function. Add it to GROUP BY,"
            f" or use any_value({name}) if any value of the group will do.",
        )


def _canonical(node: typed.Expression, depth: int = 0) -> typed.Expression:
    """The same for `a + b + c` in any order, for synonyms, and for renamed lambda variables."""
    if isinstance(node, typed.Column):
        return typed.Column(node.type, True, "", node.id)
    if isinstance(node, typed.Lambda):
        numbered = {
            variable.id: typed.Column(variable.type, True, "", -depth - index)
            for index, variable in enumerate(node.parameters)
        }
        body = _canonical(typed.substitute(node.body, numbered), depth + len(numbered))
        return replace(node, parameters=tuple(numbered.values()), body=body)
    children = [_canonical(child, depth) for child in node.children]
    if not isinstance(node, typed.Call):
        return replace(node.with_children(tuple(children)), nullable=True)
    call = replace(node, name="", nullable=True, arguments=())
    if _is_among(node, _ASSOCIATIVE):
        chains = (
            c.children if isinstance(c, typed.Call) and replace(c, arguments=()) == call else (c,)
            for c in children
        )
        children = [operand for chain in chains for operand in chain]
    if _is_among(node, _COMMUTATIVE):
        children.sort(key=hash)
    return call.with_children(tuple(children))


def _is_among(call: typed.Call, operators: Container[str]) -> bool:
    """With ANSI off, integer arithmetic goes by one name, and its template shows the operator."""
    return call.name in operators or (call.name == "wrapping" and " - $1" not in call.template)
