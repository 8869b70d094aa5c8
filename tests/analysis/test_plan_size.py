"""Large queries give small, shallow plans."""

import pytest

from lochan.core import types as t
from lochan.engine.queries import QueryWriter
from lochan.plan import expressions as ex
from lochan.plan import operators as op
from lochan.plan import relations as rel
from lochan.sql.parser import parse_expression, parse_query


def chain(relation, steps):
    for plan_id, (name, text) in enumerate(steps):
        column = ex.Alias(parse_expression(text), (name,))
        relation = rel.DataFrame(rel.WithColumns(relation, (column,)), plan_id)
    return relation


def depth(plan):
    return 1 + depth(plan.child) if hasattr(plan, "child") else 1


def test_independent_columns_make_one_projection(statement):
    steps = ((f"c{n}", f"id + {n}") for n in range(500))
    plan = statement.query(chain(parse_query("select * from range(1, 2)"), steps))
    assert depth(plan) == 2
    assert statement.engine.rows(plan) == [(1, *range(1, 501))]


def test_a_column_replaced_again_and_again_nests_within_bounds(statement):
    plan = statement.query(chain(parse_query("select * from range(1)"), [("id", "id + 1")] * 500))
    assert depth(plan) < 25
    assert statement.engine.rows(plan) == [(500,)]


def test_a_column_read_twice_is_computed_once(statement):
    plan = statement.query(chain(parse_query("select 1L as x"), [("x", "x + x")] * 60))
    assert len(QueryWriter().query(plan)) < 20_000
    assert statement.engine.rows(plan) == [(2**60,)]


def test_columns_that_each_read_the_last_need_few_projections(statement):
    steps = ((f"c{n + 1}", f"c{n} + 1") for n in range(300))
    plan = statement.query(chain(parse_query("select * from range(1) r(c0)"), steps))
    assert depth(plan) < 50
    assert statement.engine.rows(plan) == [tuple(range(301))]


def test_a_random_column_is_drawn_once(statement):
    steps = [("r", "rand()"), ("s", "r"), ("a", "transform(array(1, 2), x -> s)")]
    plan = statement.query(chain(parse_query("select * from range(20)"), steps))
    assert all((r, r) == (s, s) == a for _, r, s, a in statement.engine.rows(plan))


def test_many_literal_rows_become_arrow(statement):
    rows = ", ".join(f"({n}, {n}.5, date '1970-01-02', 'x')" for n in range(200))
    plan = statement.query(parse_query(f"values {rows}, (7L, null, null, null)"))
    assert isinstance(plan, op.ArrowScan)
    assert [c.type for c in plan.output] == [t.LONG, t.DecimalType(4, 1), t.DATE, t.STRING]
    assert statement.engine.rows(plan)[-2:] == [(199, 199.5, 1, "x"), (7, None, None, None)]


def test_a_long_union_is_flat(statement):
    plan = statement.query(parse_query(" union all ".join(f"select {n}" for n in range(200))))
    assert len(plan.inputs) == 200
    assert sorted(statement.engine.rows(plan)) == [(n,) for n in range(200)]


def test_a_cte_is_inlined_unless_copies_would_multiply(statement):
    once = parse_query("with w as (select id + 1 as n from range(3)) select n * 2 from w")
    assert isinstance(statement.query(once).child, op.Range)
    doubling = (f"w{n + 1} as (select a.x from w{n} a join w{n} b on a.x = b.x)" for n in range(40))
    text = f"with w0 as (select 1 as x), {', '.join(doubling)} select * from w40"
    assert len(QueryWriter().query(statement.query(parse_query(text)))) < 100_000


@pytest.mark.parametrize(
    "query",
    [
        "select id from {} where k > 1 limit 9000 offset 5",
        "select id from {} where k in (select id from range(3))",
        "select id, (select max(r.id) from range(5) r where r.id = k) from {}",
    ],
)
def test_order_outlasts_later_steps(db, query):
    ordered = "(select id, id % 7 as k from range(20000) order by -id)"
    ids = db.sql(query.format(ordered)).to_arrow().column(0).to_pylist()
    assert len(ids) > 8000
    assert ids == sorted(ids, reverse=True)
