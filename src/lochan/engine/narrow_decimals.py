"""Sums decimal arithmetic in 64 bits, where the files' statistics show that it fits.

By Spark's types, most products need 128 bits, which takes several times as long.
"""

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.cache import Cache
from lochan.engine.file_identity import identity
from lochan.engine.parquet_scan import file_literal
from lochan.functions.decimals import for_type, whole_digits
from lochan.plan import build, dialect, typed
from lochan.plan import operators as op

# Below these, reading the statistics would take longer than it saves.
FEWEST_ROWS = 1_000_000
FEWEST_ROWS_IN_FILE = 50_000
_DIGITS = 18
_EXACT = (t.DecimalType, t.IntegralType)
_MOST_REMEMBERED = 1000

# An expression of at most 18 digits, and a bound on its magnitude.
_Narrow = tuple[typed.Expression, Fraction]


class DecimalNarrower:
    def __init__(self, execute: Callable[[str], list[tuple[Any, ...]]]) -> None:
        self._execute = execute
        self._known: Cache[Hashable, dict[str, Fraction]] = Cache(_MOST_REMEMBERED)

    def summed(self, call: typed.Expression, rows: op.Operator) -> typed.Expression:
        """An aggregate over these rows. DuckDB's sum has 38 digits, whatever it adds."""
        match call:
            case typed.AggregateCall(function="sum", arguments=(typed.Call() as value,)):
                is_wide = isinstance(value.type, t.DecimalType) and _is_wide(value.type)
                if is_wide and (narrow := self._narrow(value, rows)):
                    held = dialect.sql_type(for_type(narrow[0].type))
                    summand = build.native(for_type(narrow[0].type), f"$0::{held}", narrow[0])
                    return replace(call, arguments=(summand,))
        return call

    def _narrow(self, value: typed.Expression, rows: op.Operator) -> _Narrow | None:
        if not isinstance(value.type, _EXACT):
            return None
        match value:
            case typed.Call(name="+" | "-" | "*", arguments=(_, _), type=t.DecimalType()):
                return self._arithmetic(value, rows)
            case typed.Call(name="cast", arguments=(inner,)) if _only_widens(
                inner.type, value.type
            ):
                return self._narrow(inner, rows)
            case typed.Literal():
                bound = abs(Fraction(value.value or 0))
            case typed.Column() if (known := self._bound(value, rows)) is not None:
                bound = known
            case _:
                bound = Fraction(10 ** whole_digits(value.type))
        if not _is_wide(value.type):
            return value, bound
        scale = for_type(value.type).scale
        return _in_64_bits("$0", [value], scale, bound)

    def _arithmetic(self, call: typed.Call, rows: op.Operator) -> _Narrow | None:
        left = self._narrow(call.arguments[0], rows)
        right = left and self._narrow(call.arguments[1], rows)
        if not left or not right:
            return None
        types = for_type(left[0].type), for_type(right[0].type)
        if call.name == "*":
            bound, scale = left[1] * right[1], types[0].scale + types[1].scale
        else:
            bound, scale = left[1] + right[1], max(types[0].scale, types[1].scale)
        if not _is_wide(call.type):
            return call, min(bound + 1, Fraction(10 ** whole_digits(call.type)))
        if scale != for_type(call.type).scale:  # Spark rounds it
            return None
        first, second = map(dialect.sql_type, types)
        template = f"($0::{first} {call.name} $1::{second})"
        return _in_64_bits(template, [left[0], right[0]], scale, bound)

    def _bound(self, column: typed.Column, rows: op.Operator) -> Fraction | None:
        ids = [one.id for one in rows.output]
        if column.id not in ids:
            return None
        index = ids.index(column.id)
        match rows:
            case op.Project() if isinstance(source := rows.expressions[index], typed.Column):
                return self._bound(source, rows.child)
            case op.Filter():
                return self._bound(column, rows.child)
            case op.Join():
                return self._bound(
                    column, rows.left if index < len(rows.left.output) else rows.right
                )
            case op.SetOperation():
                return self._bound_of_all(rows.inputs, index)
            case op.ParquetScan() if not rows.by_field_id:
                for stored, field in rows.stored:
                    if stored.id == column.id and _is_large(rows):
                        return self._in_footers(rows.files["path"].to_pylist()).get(field.name)
        return None

    def _bound_of_all(self, parts: Sequence[op.Operator], index: int) -> Fraction | None:
        """Rows in memory, as those of Hudi's logs are, are worth a look only beside large files."""
        bounds = [self._bound(p.output[index], p) for p in parts if not isinstance(p, op.ArrowScan)]
        if not bounds or None in bounds:
            return None
        for part in parts:
            if isinstance(part, op.ArrowScan):
                import pyarrow.compute as pc

                ends = pc.min_max(part.table[index]).as_py().values()
                bounds += [abs(Fraction(end or 0)) for end in ends]
        return max(filter(None, bounds), default=Fraction(0))

    def _in_footers(self, paths: list[str]) -> dict[str, Fraction]:
        """Of the columns that all files have statistics for, by name."""
        key = tuple(map(identity, paths))
        if (known := self._known.get(key)) is None:
            ends = (f"abs(TRY_CAST(stats_{end}_value AS DOUBLE))" for end in ("min", "max"))
            # Twice the bound allows for any rounding on the way.
            rows = self._execute(
                f"SELECT min(name), CASE WHEN bool_and(isfinite(low + high) IS TRUE)"
                f" THEN 2 * max(greatest(low, high)) END FROM (SELECT path_in_schema,"
                f" {', '.join(ends)} FROM parquet_metadata([{', '.join(map(file_literal, paths))}])"
                " WHERE stats_null_count IS DISTINCT FROM num_values) m(name, low, high)"
                " GROUP BY lower(name)"
            )
            known = {name: Fraction(bound) for name, bound in rows if bound is not None}
            if None not in key:
                self._known.put(key, known)
        return known


def _in_64_bits(
    template: str, arguments: list[typed.Expression], scale: int, bound: Fraction
) -> _Narrow | None:
    if scale >= _DIGITS or bound >= 10 ** (_DIGITS - scale):
        return None
    result = t.DecimalType(_DIGITS, scale)
    return build.native(result, f"{template}::{dialect.sql_type(result)}", *arguments), bound


def _only_widens(source: t.DataType, target: t.DataType) -> bool:
    if not isinstance(source, _EXACT) or not isinstance(target, t.DecimalType):
        return False
    return for_type(source).scale == target.scale and for_type(source).precision <= target.precision


def _is_wide(data_type: t.DataType) -> bool:
    return isinstance(data_type, _EXACT) and for_type(data_type).precision > _DIGITS


def _is_large(scan: op.ParquetScan) -> bool:
    rows = scan.estimated_rows
    return len(scan.files) > 0 and rows >= max(FEWEST_ROWS, FEWEST_ROWS_IN_FILE * len(scan.files))
