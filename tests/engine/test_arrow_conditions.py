"""Arrow passes the rows that DuckDB passes."""

import random
from contextlib import closing
from decimal import Decimal

import pyarrow as pa

from lochan.core import types as t
from lochan.core.arrow_values import array_of
from lochan.engine.arrow_conditions import rows_where
from lochan.engine.engine import Engine
from lochan.plan import build, typed
from lochan.plan import operators as op

VALUES = {
    t.LONG: [-(2**63), 0, 7],
    t.BOOLEAN: [False, True],
    t.DATE: [-1, 19_000],
    t.TIMESTAMP: [-1, 1],
    t.DecimalType(38, 2): [Decimal("-1.50"), Decimal("1.25")],
    t.STRING: ["", "a", "a\0", "ab", "é", "\uffff", "😀", "😀a"],
    t.BINARY: [b"", b"a", b"\xff"],
}


def test_random_conditions():
    rng, count = random.Random(1), 40
    columns = [typed.new_column("", data_type) for data_type in VALUES]
    values = [array_of(rng.choices([*VALUES[c.type], None], k=count), c.type) for c in columns]
    table = pa.table([pa.chunked_array([one[:7], one[7:]]) for one in values], [""] * len(values))

    def condition(depth):
        if depth and rng.random() < 0.6:
            parts = [condition(depth - 1) for _ in range(2)]
            forms = build.all_of(parts), build.any_of(parts), build.is_true(parts[0])
            return rng.choice([*forms, build.negate(parts[0]), build.is_null(parts[0])])
        column = rng.choice([*columns, columns[5], columns[5]])
        pair = column, typed.literal(rng.choice(VALUES[column.type]), column.type)
        pair = pair[:: rng.choice([1, -1])]
        if column.type == t.STRING and rng.random() < 0.6:
            return typed.Call(t.BOOLEAN, True, "startswith", "starts_with($0, $1)", pair)
        return build.compare(rng.choice(["=", "<", "<=", ">", ">="]), *pair)

    conditions = [condition(2) for _ in range(150)]
    with closing(Engine()) as engine:
        rows = op.ArrowScan(tuple(columns), table)
        truth = engine.collect(op.project(rows, [("", one) for one in conditions]))
    by_id = {column.id: array for column, array in zip(columns, table.columns, strict=True)}
    for one, passes in zip(conditions, truth.columns, strict=True):
        expected = [index for index, value in enumerate(passes.to_pylist()) if value]
        assert rows_where(one, by_id).to_pylist() == expected, one
