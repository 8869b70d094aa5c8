"""A typed plan as DuckDB SQL."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lochan.core.types import DOUBLE, FLOAT
from lochan.engine.arrow import for_engine, from_arrow, stored_names
from lochan.engine.column_cache import ColumnCache, Usage
from lochan.engine.expressions import (
    EQUALITIES,
    INEQUALITIES,
    ExpressionWriter,
    column_name,
    compares_columns,
)
from lochan.engine.layering import check_depth, layered
from lochan.engine.narrow_decimals import DecimalNarrower
from lochan.engine.parquet_scan import Files, Source, parquet_query, read_parquet
from lochan.engine.positions import with_positions
from lochan.engine.streams import ArrowStream, stream_query
from lochan.engine.user_code import limited
from lochan.plan import build, dialect, typed
from lochan.plan import operators as op
from lochan.plan.streams import StreamScan
from lochan.plan.user_functions import MapBatches

_JOINS = {"cross": "INNER", "full": "FULL OUTER"}


@dataclass(frozen=True)
class Rows:
    """A FROM clause and its WHERE. Joins stay flat, so that DuckDB can reorder them."""

    source: str
    conditions: tuple[str, ...] = ()
    has_keys: bool = False  # whether an equality pairs the rows

    def select(self, items: str, rest: str = "") -> str:
        where = f" WHERE {' AND '.join(self.conditions)}" if self.conditions else ""
        return f"SELECT {items or 'NULL'} FROM {self.source}{where}{rest}"


def _as_key(value: typed.Expression) -> typed.Expression:
    """Where rows are compared, Spark gives 0.0 for -0.0. Adding zero does just that."""
    if value.type not in (FLOAT, DOUBLE):
        return value
    return build.native(value.type, "$0 + $1", value, typed.literal(0.0, value.type))


def _as_keys(plan: op.Operator) -> op.Operator:
    values = tuple(map(_as_key, plan.output))
    return plan if values == plan.output else op.Project(plan.output, plan, values)


def _has_keys(condition: typed.Expression) -> bool:
    return any(compares_columns(test, EQUALITIES) for test in typed.conjuncts(condition))


class QueryWriter:
    """Writes one statement, and gathers the Arrow tables and functions that its text names."""

    def __init__(
        self,
        compute: Callable[[MapBatches], op.ArrowScan] | None = None,
        cache: ColumnCache | None = None,
        narrower: DecimalNarrower | None = None,
    ) -> None:
        self._compute = compute
        self._cache = cache
        self._narrower = narrower
        self.usage = Usage()
        self.expressions = ExpressionWriter(self.query)
        self.tables: dict[str, Any] = {}

    def register(self, table: Any) -> str:
        name = f"arrow{typed.new_id()}"
        self.tables[name] = table.rename_columns(stored_names(table.num_columns))
        return name

    def query(self, plan: op.Operator) -> str:
        """A SELECT of the plan's output, in order; of one NULL if it has no columns."""
        write = self.expressions
        write.roots = write.roots or [plan]
        if not isinstance(plan, op.Filter):
            plan = layered(with_positions(plan))
        match plan:
            case op.Project() if plan.output and plan.expressions == plan.child.output:
                return self.query(plan.child)  # only the names change, which its reader gives
            case op.Project():
                return self._rows(plan.child).select(write.listed(plan.expressions))
            case op.Window():
                items = write.listed((*plan.child.output, *plan.functions))
                return self._rows(plan.child).select(items)
            case op.Aggregate():
                return self._aggregate(plan)
            case op.Sort():
                # DuckDB would take a constant for a column's position.
                keys = [key for key in plan.order if not isinstance(key.expression, typed.Literal)]
                order = f" ORDER BY {write.order(keys)}" if keys else ""
                return self._rows(plan.child).select(write.listed(plan.output), order)
            case op.Limit():
                limit = f" LIMIT {'ALL' if plan.count is None else plan.count} OFFSET {plan.offset}"
                if isinstance(plan.child, op.Sort):
                    return self.query(plan.child) + limit
                child = plan.child
                if plan.count is not None:
                    child = limited(child, plan.count + plan.offset)
                return self._rows(child).select(write.listed(plan.output), limit)
            case op.Distinct():
                keys_sql = (
                    f"ON ({write.listed(plan.keys) or 'TRUE'}) " if plan.keys is not None else ""
                )
                compared = set(plan.output if plan.keys is None else plan.keys)
                values = (_as_key(c) if c in compared else c for c in plan.output)
                items = write.listed(values) or "NULL"
                return self._rows(plan.child).select(f"DISTINCT {keys_sql}{items}")
            case op.SetOperation():
                keyword = f" {plan.kind.upper()}{' ALL' if plan.all else ''} "
                inputs = plan.inputs
                if plan.kind != "union" or not plan.all:
                    inputs = tuple(map(_as_keys, inputs))
                return keyword.join([f"({self.query(part)})" for part in inputs])
            case op.Unnest():
                return self._unnest(plan)
            case op.With():
                names = ", ".join(stored_names(len(plan.definition.output)))
                return (
                    f"WITH {'RECURSIVE ' if plan.recursive else ''}{dialect.identifier(plan.name)}"
                    f"({names}) AS ({self.query(plan.definition)}) FROM ({self.query(plan.child)})"
                )
            case op.Values():
                return self._values(plan)
            case op.Range():
                return f"FROM range({plan.start}, {plan.end}, {plan.step})"
            case op.Stored():
                return f"FROM {dialect.identifier(plan.name)}"
            case op.ArrowScan():
                return self._arrow(plan)
            case StreamScan():
                name = f"stream{typed.new_id()}"
                self.tables[name] = ArrowStream(plan, stored_names(len(plan.output)))
                return stream_query(plan, name)
            case MapBatches() if self._compute:
                return self._arrow(self._compute(plan))
            case op.ParquetScan():
                return parquet_query(plan, self.register, self._read)
            case op.Filter() | op.Join():
                return self._rows(plan).select(write.listed(plan.output))
        raise AssertionError(f"planning left a {type(plan).__name__}")

    def _read(self, files: Files) -> Source:
        if self._cache is None:
            return read_parquet(files, self.register)
        return self._cache.read(files, self.register, self.usage)

    def _rows(self, plan: op.Operator) -> Rows:
        if isinstance(plan, op.Filter):
            plan = layered(with_positions(plan))
            rows = self._rows(plan.child)
            if rows.conditions and not typed.is_deterministic(plan.condition):
                rows = self._subquery(plan.child)
            has_keys = rows.has_keys or _has_keys(plan.condition)
            condition = self.expressions.condition(plan.condition, has_keys)
            return Rows(rows.source, (*rows.conditions, condition), has_keys)
        return self._join(plan) if isinstance(plan, op.Join) else self._subquery(plan)

    def _subquery(self, plan: op.Operator) -> Rows:
        # A column that is selected twice keeps its name only once.
        seen: set[int] = set()
        names = []
        for index, column in enumerate(plan.output):
            names.append(f"again{index}" if column.id in seen else column_name(column))
            seen.add(column.id)
        return Rows(f"({self.query(plan)}) t{typed.new_id()}({', '.join(names) or 'nothing'})")

    def _join(self, plan: op.Join) -> Rows:
        left = (
            self._join(plan.left) if isinstance(plan.left, op.Join) else self._subquery(plan.left)
        )
        right = ("LATERAL " if plan.lateral else "") + self._subquery(plan.right).source
        if plan.condition is None and plan.kind in ("inner", "cross"):
            return Rows(f"{left.source} CROSS JOIN {right}")
        test = plan.condition or typed.TRUE
        check_depth(test)
        # An outer join cannot first drop the rows that fail a test of one side.
        first, has_keys = typed.conjuncts(test)[0], _has_keys(test)
        guarded = plan.kind != "inner" and not compares_columns(first, INEQUALITIES)
        condition = self.expressions.condition(test, guarded or has_keys)
        kind = _JOINS.get(plan.kind, plan.kind.upper())
        return Rows(f"{left.source} {kind} JOIN {right} ON {condition}", has_keys=has_keys)

    def _aggregate(self, plan: op.Aggregate) -> str:
        write = self.expressions
        child, keys, aggregates = plan.child, plan.keys, plan.aggregates
        if self._narrower:
            aggregates = tuple(self._narrower.summed(call, child) for call in aggregates)
        if len(set(keys)) < len(keys) or not all(isinstance(key, typed.Column) for key in keys):
            # Computed first, so that a constant or random key is one value, like any other.
            named = (("key", key) for key in keys)
            child = op.project(child, [*child.output, *named])
            keys = child.output[len(plan.child.output) :]
        if plan.grouping_sets is None:
            items = write.listed((*map(_as_key, keys), *aggregates)) or "count(*)"
            return self._rows(child).select(items, f" GROUP BY {write.listed(keys) or '()'}")
        grouped = {index for one in plan.grouping_sets for index in one}
        values, bits = [], ["0"]
        for index, key in enumerate(keys):  # DuckDB knows no key that is in none of the sets
            values.append(_as_key(key) if index in grouped else typed.literal(None, key.type))
            absent = f"GROUPING({write.write(key)})" if index in grouped else "1"
            bits.append(f"({absent}::BIGINT << {len(keys) - 1 - index})")
        items = f"{write.listed((*values, *aggregates))}, ({' + '.join(bits)})::BIGINT"
        sets = ", ".join(f"({write.listed(keys[i] for i in one)})" for one in plan.grouping_sets)
        # Over no rows, Spark gives none for the empty set either.
        rest = f" GROUP BY GROUPING SETS ({sets}) HAVING count(*) > 0"
        return self._rows(child).select(items.lstrip(", "), rest)

    def _unnest(self, plan: op.Unnest) -> str:
        child = op.project(plan.child, [*plan.child.output, ("array", plan.array)])
        array = column_name(child.output[-1])
        indexes, elements = f"range(len({array}))", array
        if plan.outer:
            indexes, elements = (
                f"CASE WHEN len({array}) > 0 THEN {items} ELSE [NULL] END"
                for items in (indexes, elements)
            )
        kept = "".join(f"{column_name(column)}, " for column in plan.child.output)
        return self._rows(child).select(f"{kept}unnest({indexes})::INTEGER, unnest({elements})")

    def _values(self, plan: op.Values) -> str:
        if not plan.rows:
            nulls = ", ".join(dialect.constant(None, column.type) for column in plan.output)
            return f"SELECT {nulls or 'NULL'} WHERE FALSE"
        rows = [self.expressions.listed(row) or "NULL" for row in plan.rows]
        return f"SELECT {rows[0]}" if len(rows) == 1 else f"FROM (VALUES ({'), ('.join(rows)}))"

    def _arrow(self, plan: op.ArrowScan) -> str:
        if not plan.output:
            return f"FROM range({plan.table.num_rows})"
        name = self.register(for_engine(plan.table, [column.type for column in plan.output]))
        casts = (from_arrow(f"s{i}", column.type) for i, column in enumerate(plan.output))
        return f"SELECT {', '.join(casts)} FROM {name}"
