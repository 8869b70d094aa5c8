"""Simple conditions on columns that are in Arrow already, where a query would take far longer."""

from collections.abc import Mapping, Sequence
from functools import partial, reduce
from typing import Any

import pyarrow as pa

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow
from lochan.core.arrow_values import FLAT_TYPES, array_of, compute
from lochan.plan.typed import FALSE, TRUE, Call, Column, Expression, Literal

_CONNECTIVES = {"and": "and_kleene", "or": "or_kleene"}
_KERNELS = {
    "not": "invert",
    "isnull": "is_null",
    "isnotnull": "is_valid",
    "=": "equal",
    "<": "less",
    "<=": "less_equal",
    ">": "greater",
    ">=": "greater_equal",
}
_IF_NULL = {"istrue": FALSE, "isnotfalse": TRUE}
_LONGEST_TEXT = 256  # of which every prefix is listed

Columns = Mapping[int, pa.ChunkedArray]


class _NeedsEngine(Exception):
    pass


def rows_where(condition: Expression, columns: Columns) -> pa.Array | None:
    """The indexes of the rows that pass, or None if that takes DuckDB. `columns` go by id."""
    try:
        mask = _value(condition, columns)
    except _NeedsEngine:
        return None
    return None if isinstance(mask, pa.Scalar) else compute("indices_nonzero", mask).view("int64")


def _value(node: Expression, columns: Columns) -> Any:
    # Arrow compares NaN otherwise than Spark.
    if not isinstance(node.type, FLAT_TYPES) or node.type in (t.FLOAT, t.DOUBLE):
        raise _NeedsEngine
    if isinstance(node, Column) and columns[node.id].type == to_arrow(node.type):
        return columns[node.id]
    if isinstance(node, Literal):
        return array_of([node.value], node.type)[0]
    if not isinstance(node, Call) or len({one.type for one in node.arguments}) != 1:
        raise _NeedsEngine
    values = (_value(argument, columns) for argument in node.arguments)
    if node.name in _CONNECTIVES:
        return reduce(partial(compute, _CONNECTIVES[node.name]), values)
    if node.name in _KERNELS:
        return compute(_KERNELS[node.name], *values)
    if node.name in _IF_NULL:
        return compute("coalesce", *values, _value(_IF_NULL[node.name], columns))
    if node.name == "startswith" and node.arguments[0].type == t.STRING:
        return _starts_with(node.arguments, *values)
    raise _NeedsEngine


def _starts_with(arguments: Sequence[Expression], texts: Any, prefixes: Any) -> Any:
    from pyarrow._compute import MatchSubstringOptions, SetLookupOptions

    match arguments:
        case _, Literal(value=str(prefix)):
            return compute("starts_with", texts, options=MatchSubstringOptions(prefix))
        case Literal(value=str(text)), _ if len(text) <= _LONGEST_TEXT:
            every = array_of([text[:end] for end in range(len(text) + 1)], t.STRING)
            found = compute("is_in", prefixes, options=SetLookupOptions(every))
            return compute("if_else", compute("is_valid", prefixes), found, pa.nulls(1, "bool")[0])
    raise _NeedsEngine
