"""GROUP BY, with ROLLUP, CUBE and GROUPING SETS expanded in Spark's order."""

from itertools import chain, product

from lochan.plan.expressions import Attribute, Expression
from lochan.plan.relations import Aggregate, Relation
from lochan.sql import expressions
from lochan.sql.cursor import Cursor
from lochan.sql.lookahead import starts_query

MAX_GROUPING_SETS = 4096
MAX_SET_KEYS = 256

Keys = tuple[Expression, ...]


def group_by(c: Cursor, child: Relation, select_list: Keys) -> Aggregate:
    """Reads what follows GROUP BY."""
    items = c.separated(lambda c: _analytics(c) or expressions.expression(c))
    plain = tuple(item for item in items if isinstance(item, Expression))
    if len(plain) < len(items):
        sets = _product(c, [[(item,)] if isinstance(item, Expression) else item for item in items])
        plain = ()
    elif c.accept("WITH", "ROLLUP"):
        sets = _rollup(c, [(key,) for key in plain])
    elif c.accept("WITH", "CUBE"):
        sets = _cube(c, [(key,) for key in plain])
    elif c.accept("GROUPING", "SETS"):
        sets = [*c.bracketed(_set)]
    else:
        return Aggregate(child, tuple(map(spell_all, plain)), select_list)
    indexes = {key: i for i, key in enumerate(dict.fromkeys(chain(plain, *sets)))}
    members = tuple(tuple(dict.fromkeys(indexes[key] for key in keys)) for keys in sets)
    return Aggregate(child, tuple(indexes), select_list, members)


def spell_all(key: Expression) -> Expression:
    is_all = isinstance(key, Attribute) and len(key.parts) == 1 and key.parts[0].upper() == "ALL"
    return Attribute(("ALL",)) if is_all else key


def _analytics(c: Cursor) -> list[Keys] | None:
    if c.key in ("ROLLUP", "CUBE") and c.peek() == "(":
        start, kind = c.index, c.take().upper()
        members = [*c.bracketed(_set)]
        if () in members:
            message = f"{kind} cannot have an empty set."
            raise c.error("INVALID_SQL_SYNTAX.EMPTY_IN_GROUPING_SET", message, start)
        return _rollup(c, members) if kind == "ROLLUP" else _cube(c, members)
    if not c.accept("GROUPING", "SETS"):
        return None
    c.descend()
    sets: list[Keys] = []

    def element(c: Cursor) -> None:
        sets.extend(_analytics(c) or [_set(c)])
        _check_size(c, len(sets), 0)

    c.bracketed(element)
    c.depth -= 1
    return sets


def _set(c: Cursor) -> Keys:
    is_list = c.key == "(" and c.keys[c.closing[c.index] + 1] in (",", ")")
    if is_list and not starts_query(c, 1):
        return c.bracketed(expressions.expression, or_none=True)
    return (expressions.expression(c),)


def _rollup(c: Cursor, members: list[Keys]) -> list[Keys]:
    _check_size(c, len(members) + 1, sum(map(len, members)))
    return [tuple(chain(*members[:count])) for count in range(len(members), -1, -1)]


def _cube(c: Cursor, members: list[Keys]) -> list[Keys]:
    return _product(c, [[member, ()] for member in members])


def _product(c: Cursor, factors: list[list[Keys]]) -> list[Keys]:
    count, keys = 1, 0
    for factor in factors:
        count *= len(factor)
        keys += max(map(len, factor))
        _check_size(c, count, keys)
    return [tuple(chain(*choice)) for choice in product(*factors)]


def _check_size(c: Cursor, count: int, keys: int) -> None:
    if keys > MAX_SET_KEYS:
        raise c.too_complex(f"has a grouping set of more than {MAX_SET_KEYS} keys")
    if count > MAX_GROUPING_SETS:
        raise c.too_complex(f"has more than {MAX_GROUPING_SETS:,} grouping sets")
