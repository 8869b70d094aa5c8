"""A typed expression as DuckDB SQL."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable
from functools import lru_cache

from msgspec.structs import replace

from lochan.engine.user_code import as_native
from lochan.functions.operators.logic import may_fail
from lochan.functions.specializing import GeneralCall, specialized
from lochan.plan import dialect, typed
from lochan.plan.build import all_of, is_not_null, is_true
from lochan.plan.operators import Operator
from lochan.plan.user_functions import UserCall

_PLACEHOLDER = re.compile(r"""'[^']*'|"[^"]*"|\$(\d+)""")
# Above this, repeating an argument's text in nested calls would grow exponentially.
_LONGEST_REPEATED = 400
EQUALITIES = ("=", "<=>")
INEQUALITIES = ("<", "<=", ">", ">=")


def column_name(column: typed.Column) -> str:
    """Users' names never reach DuckDB, which ignores their case and refuses empty ones."""
    return f"c{column.id}"


@lru_cache(maxsize=4096)
def _split(template: str) -> tuple[tuple[str | int, ...], frozenset[int]]:
    """The template as text and argument numbers, and the arguments that it repeats."""
    parts: list[str | int] = []
    end = 0
    for found in _PLACEHOLDER.finditer(template):
        if found[1]:
            parts += [template[end : found.start()], int(found[1])]
            end = found.end()
    uses = Counter(part for part in parts if isinstance(part, int))
    return (*parts, template[end:]), frozenset(index for index in uses if uses[index] > 1)


class ExpressionWriter:
    def __init__(self, query: Callable[[Operator], str]) -> None:
        self._query = query
        self.roots: list[Operator] = []  # the plans of the statement and of its subqueries
        self.functions: dict[str, typed.ArrowFunction] = {}

    def write(self, expression: typed.Expression) -> str:
        match expression:
            case typed.Column():
                return column_name(expression)
            case typed.Literal():
                return dialect.constant(expression.value, expression.type)
            case GeneralCall():
                return self._call(specialized(expression, self.roots))
            case UserCall():
                return self._call(as_native(expression))
            case typed.Call():
                return self._call(expression)
            case typed.Lambda():
                parameters = ", ".join(map(column_name, expression.parameters))
                return f"lambda {parameters}: {self.write(expression.body)}"
            case typed.AggregateCall(ignore_nulls=True):
                # DuckDB's `first` and `last` take IGNORE NULLS only over a window.
                conditions = (expression.filter or typed.TRUE, is_not_null(expression.arguments[0]))
                filtered = replace(expression, ignore_nulls=False, filter=all_of(conditions))
                return self._aggregate(filtered)
            case typed.AggregateCall():
                return self._aggregate(expression)
            case typed.WindowCall():
                return self._window(expression)
            case typed.Subquery():
                return self._subquery(expression)
        raise AssertionError(f"analysis left {expression!r}")

    def condition(self, expression: typed.Expression, narrowed: bool) -> str:
        """Of a filter or join. DuckDB skips later conjuncts there, so they need no guard.

        But it would make a join's key of an inequality, and compute each side for every row.
        Where other tests have `narrowed` the pairs, one that may fail must see only those.
        """
        parts = typed.conjuncts(expression)
        return " AND ".join(
            self.write(is_true(part) if narrowed and _is_risky_key(part) else part)
            for part in parts
        )

    def listed(self, expressions: Iterable[typed.Expression]) -> str:
        return ", ".join([self.write(expression) for expression in expressions])

    def order(self, keys: Iterable[typed.SortKey]) -> str:
        return ", ".join(
            f"{self.write(key.expression)} {'ASC' if key.ascending else 'DESC'}"
            f" NULLS {'FIRST' if key.nulls_first else 'LAST'}"
            for key in keys
        )

    def _call(self, call: typed.Call) -> str:
        self.functions.update((function.name, function) for function in call.uses)
        parts, repeated = _split(call.template)
        arguments = [self.write(argument) for argument in call.arguments]
        bound: dict[str, str] = {}
        # Binding puts the other arguments inside a lambda, and DuckDB takes exponential time over
        # nested lambdas. Repeating what is far shorter than those does not compound.
        others = (len(sql) // 3 for index, sql in enumerate(arguments) if index not in repeated)
        longest = max([_LONGEST_REPEATED, *others])
        once = [i for i in repeated if _needs_binding(call.arguments[i], arguments[i], longest)]
        if once:
            for index, argument in enumerate(call.arguments):
                if index in once:
                    name = f"a{typed.new_id()}"
                    bound[name], arguments[index] = arguments[index], name
                elif typed.has_subquery(argument):
                    arguments[index] = self._without_subqueries(argument, bound)
        body = "".join([part if isinstance(part, str) else arguments[part] for part in parts])
        if bound:
            return f"invoke(lambda {', '.join(bound)}: {body}, {', '.join(bound.values())})"
        return f"({body})"

    def _without_subqueries(self, argument: typed.Expression, bound: dict[str, str]) -> str:
        """DuckDB takes none inside a lambda. They go in from outside, and the rest stays lazy."""

        def bind(node: typed.Expression) -> typed.Expression | None:
            if not isinstance(node, typed.Subquery):
                return None
            column = typed.new_column("subquery", node.type, node.nullable)
            bound[column_name(column)] = self.write(node)
            return column

        return self.write(typed.transform(argument, bind))

    def _aggregate(self, call: typed.AggregateCall) -> str:
        inside = ("DISTINCT " if call.distinct else "") + self.listed(call.arguments)
        if call.order_by:
            inside += f" ORDER BY {self.order(call.order_by)}"
        if call.ignore_nulls:
            inside += " IGNORE NULLS"
        only = "" if call.filter is None else f" FILTER (WHERE {self.write(call.filter)})"
        return f"{call.function}({inside}){only}"

    def _window(self, call: typed.WindowCall) -> str:
        clauses = []
        if call.partition_by:
            clauses.append(f"PARTITION BY {self.listed(call.partition_by)}")
        if call.order_by:
            clauses.append(f"ORDER BY {self.order(call.order_by)}")
        if frame := call.frame:
            start, end = self._bound(frame.start), self._bound(frame.end)
            clauses.append(f"{frame.unit.upper()} BETWEEN {start} AND {end}")
        return f"{self._aggregate(call.function)} OVER ({' '.join(clauses)})"

    def _bound(self, bound: typed.FrameBound) -> str:
        if bound.side == "current":
            return "CURRENT ROW"
        offset = "UNBOUNDED" if bound.offset is None else self.write(bound.offset)
        return f"{offset} {bound.side.upper()}"

    def _subquery(self, subquery: typed.Subquery) -> str:
        self.roots.append(subquery.plan)
        query = self._query(subquery.plan)
        if subquery.kind == "in":
            return f"(({self.listed(subquery.values)}) IN ({query}))"
        return f"(EXISTS ({query}))" if subquery.kind == "exists" else f"({query})"


def compares_columns(test: typed.Expression, operators: Container[str]) -> bool:
    return (
        isinstance(test, typed.Call)
        and test.name in operators
        and all(map(typed.column_ids, test.arguments))
    )


def _is_risky_key(test: typed.Expression) -> bool:
    if isinstance(test, typed.Call) and test.name == "not":
        return compares_columns(test.arguments[0], EQUALITIES + INEQUALITIES) and may_fail(test)
    return compares_columns(test, INEQUALITIES) and may_fail(test)


def _needs_binding(argument: typed.Expression, sql: str, longest: int) -> bool:
    if not isinstance(argument, typed.Call | typed.Subquery):
        return False
    return len(sql) > longest or not typed.is_deterministic(argument)
