"""Rows that the query itself holds."""

from collections.abc import Sequence

import pyarrow as pa

from lochan.analysis.bound import Bound, bind
from lochan.analysis.expressions import plain
from lochan.analysis.resolver import Resolver
from lochan.analysis.scopes import Scope, scope_of
from lochan.core import types as t
from lochan.core.arrow_values import FLAT_TYPES, array_of
from lochan.core.errors import AnalysisError
from lochan.functions.casts.cast import cast
from lochan.functions.casts.coercion import Widening
from lochan.plan import expressions as ex
from lochan.plan import operators as op
from lochan.plan import relations as rel
from lochan.plan import typed

# From here on, handing DuckDB an Arrow table is quicker than having it parse the rows.
_FEWEST_ARROW_ROWS = 50


def one_row(node: rel.OneRow, resolver: Resolver) -> Bound:
    return bind(op.ONE_ROW)


def local_data(node: rel.LocalData, resolver: Resolver) -> Bound:
    return bind(op.ArrowScan(tuple(map(typed.column_for, node.schema.fields)), node.table))


def values(node: rel.Values, resolver: Resolver) -> Bound:
    width = len(node.rows[0])
    for number, row in enumerate(node.rows):
        if len(row) != width:
            raise AnalysisError(
                "INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH",
                f"VALUES has {width} columns in its first row, and {len(row)} in row {number + 1}.",
            )
    scope = scope_of(resolver)
    names = [
        cell.names[0] if isinstance(cell, ex.Alias) else f"col{number}"
        for number, cell in enumerate(node.rows[0], 1)
    ]
    by_column = zip(names, zip(*node.rows, strict=True), strict=True)
    output, columns = zip(*(_column(name, cells, scope) for name, cells in by_column), strict=True)
    if len(node.rows) >= _FEWEST_ARROW_ROWS and all(map(_fits_arrow, columns)):
        arrays = [
            array_of([cell.value for cell in cells], column.type)
            for column, cells in zip(output, columns, strict=True)
        ]
        return bind(op.ArrowScan(output, pa.Table.from_arrays(arrays, names)))
    return bind(op.Values(output, tuple(zip(*columns, strict=True))))


def _column(
    name: str, cells: Sequence[ex.Expression], scope: Scope
) -> tuple[typed.Column, list[typed.Expression]]:
    context = scope.resolver.context
    resolved = [
        typed.literal(c.value, c.type) if isinstance(c, ex.Literal) else plain(c, scope, "VALUES")
        for c in cells
    ]
    types = list(dict.fromkeys([cell.type for cell in resolved]))
    data_type = Widening.of(context, promotes_strings=False).of_all(types)
    if data_type is None:
        raise AnalysisError(
            "INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE",
            f"The column `{name}` of VALUES mixes {', '.join(one.sql for one in types)}.",
        )
    if len(types) > 1:
        resolved = [c if c.type == data_type else cast(c, data_type, context) for c in resolved]
    return typed.new_column(name, data_type, any(cell.nullable for cell in resolved)), resolved


def _fits_arrow(cells: Sequence[typed.Expression]) -> bool:
    plain_type = isinstance(cells[0].type, (*FLAT_TYPES, t.NullType))
    return plain_type and all(isinstance(cell, typed.Literal) for cell in cells)
