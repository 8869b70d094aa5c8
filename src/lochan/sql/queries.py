"""Queries: WITH, set operators, SELECT, and the clauses that order and limit rows."""

from msgspec.structs import replace

from lochan.core.errors import AnalysisError, Unsupported, quoted
from lochan.plan import relations as r
from lochan.plan.expressions import Alias, Attribute, Expression, SortOrder
from lochan.plan.operators import SetKind
from lochan.plan.relations import Relation
from lochan.sql import calls, expressions, grouping, sources, windows
from lochan.sql.cursor import Cursor, is_identifier
from lochan.sql.lookahead import SET_OPERATORS

_SET_KINDS: dict[str, SetKind] = {
    "UNION": "union",
    "INTERSECT": "intersect",
    "EXCEPT": "except",
    "MINUS": "except",
}


def query(c: Cursor) -> Relation:
    c.descend()
    result = under(ctes(c), body(c))
    c.depth -= 1
    return result


def ctes(c: Cursor) -> r.With | None:
    """A WITH clause, whose child is yet to come."""
    if not c.accept("WITH"):
        return None
    start = c.index
    recursive = c.peek() != "AS" and is_identifier(c.peek()) and c.accept("RECURSIVE")
    definitions = c.separated(_cte)
    seen = set()
    for definition in definitions:
        if definition.name.lower() in seen:
            message = f"WITH defines {quoted(definition.name)} twice."
            raise c.error("DUPLICATED_CTE_NAMES", message, start)
        seen.add(definition.name.lower())
    return r.With(definitions, r.OneRow(), recursive)


def under(clause: r.With | None, child: Relation) -> Relation:
    return child if clause is None else replace(clause, child=child)


def body(c: Cursor) -> Relation:
    """A query after its WITH clause."""
    first_use = len(c.window_uses)
    result = _intersections(c)
    while c.key in SET_OPERATORS:
        c.link()
        kind, keep_all = _set_operator(c)
        result = r.SetOperation(result, _intersections(c), kind, keep_all)
    if c.key == "|>":
        raise Unsupported("SQL pipe syntax")
    return _organized(c, result, first_use)


def _set_operator(c: Cursor) -> tuple[SetKind, bool]:
    return _SET_KINDS[c.take().upper()], c.accept_any("ALL", "DISTINCT") == "ALL"


def _operand(c: Cursor) -> Relation:
    outer_links, c.links = c.links, 0
    result = _primary(c)
    c.links = max(c.links, outer_links)
    return result


def _primary(c: Cursor) -> Relation:
    if c.key == "(":
        return c.enclosed(query)
    if c.key == "VALUES":
        return sources.inline_table(c)
    if c.accept("TABLE"):
        return r.Table(c.name())
    if c.key == "FROM":
        source = sources.from_clause(c)
        if c.key == "INSERT":
            raise Unsupported("FROM … INSERT", "Write INSERT … SELECT for each table.")
        return _select(c, source) if c.key == "SELECT" else source
    if c.key in ("MAP", "REDUCE"):
        raise Unsupported("MAP and REDUCE with a script")
    if c.key != "SELECT":
        raise c.unexpected()
    return _select(c, None)


def _organized(c: Cursor, child: Relation, first_use: int) -> Relation:
    """Applies ORDER BY, its kin, WINDOW, LIMIT and OFFSET."""
    start = c.index
    order = _sort_orders(c) if c.accept("ORDER", "BY") else ()
    cluster = c.separated(expressions.expression) if c.accept("CLUSTER", "BY") else ()
    distribute = c.separated(expressions.expression) if c.accept("DISTRIBUTE", "BY") else ()
    sort = _sort_orders(c) if c.accept("SORT", "BY") else ()
    if bool(order) + bool(cluster) + bool(distribute or sort) > 1:
        message = "Only DISTRIBUTE BY and SORT BY can be combined."
        raise c.error("UNSUPPORTED_FEATURE.COMBINATION_QUERY_RESULT_CLAUSES", message, start)
    if cluster or distribute:
        child = r.Repartition(child, None, cluster or distribute)
    if keys := order or sort or tuple(map(SortOrder, cluster)):
        child = r.Sort(child, keys, is_global=bool(order))
    windows.window_clause(c, first_use)
    count = expressions.expression(c) if c.accept("LIMIT") and not c.accept("ALL") else None
    offset = expressions.expression(c) if c.accept("OFFSET") else None
    return child if count is None and offset is None else r.Limit(child, count, offset)


def _cte(c: Cursor) -> r.SubqueryAlias:
    name = c.identifier()
    has_columns = c.key == "(" and c.keys[c.closing[c.index] + 1] in ("AS", "(", "MAX")
    columns = c.identifiers() if has_columns and c.peek(2) in (",", ")") else ()
    if c.at("MAX", "RECURSION"):
        raise Unsupported("MAX RECURSION LEVEL")
    c.accept("AS")
    return r.SubqueryAlias(c.enclosed(query), name, columns)


def _intersections(c: Cursor) -> Relation:
    result = _operand(c)
    while c.key == "INTERSECT":
        c.link()
        kind, keep_all = _set_operator(c)
        result = r.SetOperation(result, _operand(c), kind, keep_all)
    return result


def _sort_orders(c: Cursor) -> tuple[SortOrder, ...]:
    orders = c.separated(expressions.sort_order)
    return tuple(replace(order, child=grouping.spell_all(order.child)) for order in orders)


def _select(c: Cursor, source: Relation | None) -> Relation:
    first_use = len(c.window_uses)
    c.expect("SELECT")
    if c.at("TRANSFORM", "(") and c.keys[c.closing[c.index + 1] + 1] in ("USING", "ROW"):
        raise Unsupported("SELECT TRANSFORM with a script")
    distinct = calls.quantifier(c) == "DISTINCT"
    select_list = c.separated(expressions.named)
    if source is None and c.key == "FROM":
        source = sources.from_clause(c)
    elif source is None:
        _check_trailing_comma(select_list)
    result = sources.lateral_views(c, source or r.OneRow())
    if (condition := expressions.where(c)) is not None:
        result = r.Filter(result, condition)
    if c.accept("GROUP", "BY"):
        result = grouping.group_by(c, result, select_list)
    elif c.key == "HAVING":
        result = r.Aggregate(result, (), select_list)
    else:
        result = r.Project(result, select_list)
    if c.accept("HAVING"):
        result = r.Having(result, expressions.expression(c))
    windows.window_clause(c, first_use)
    return r.Distinct(result) if distinct else result


def _check_trailing_comma(select_list: tuple[Expression, ...]) -> None:
    """`SELECT a, FROM t` is valid syntax for a column `FROM` with the alias `t`."""
    match select_list:
        case (_, *_, Alias(Attribute((name,)))) if name.upper() == "FROM":
            raise AnalysisError("TRAILING_COMMA_IN_SELECT", "Remove the comma before FROM.")
