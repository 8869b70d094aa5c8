"""Chains of operators too long for DuckDB to plan as one expression."""

import pytest

from lochan.core.errors import Unsupported

ROWS = "from values (1, 0), (2147483647, 1), (null, 1) t(a, b)"


def chain(operand, length):
    return " + ".join([operand] * length)


def test_a_long_sum_wraps_in_every_place(db):
    db.sql("set spark.sql.ansi.enabled=false")
    total = chain("a", 120)
    assert db.sql(f"select {total}, b {ROWS} order by 1").rows() == [(None, 1), (-120, 1), (120, 0)]
    assert db.sql(f"select b, max({total}) {ROWS} where {total} < 0 group by b").rows() == [
        (1, -120)
    ]


def test_a_branch_that_may_fail_runs_only_for_its_rows(db):
    query = f"select if(b = 0, {chain('a', 100)}, -1) as x {ROWS} order by x"
    assert db.sql(query).rows() == [(-1,), (-1,), (100,)]


def test_what_cannot_be_split_is_refused_past_the_limit(db):
    assert db.sql(f"select max({chain('b', 600)}) {ROWS}").rows() == [(600,)]
    with pytest.raises(Unsupported, match="more than 500 operators"):
        db.sql(f"select if(b = 0, {chain('a', 600)}, -1) {ROWS}").rows()
