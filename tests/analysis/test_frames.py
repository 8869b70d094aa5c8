"""What only a DataFrame can ask for."""

import itertools

import pytest

from lochan.core.errors import AnalysisError
from lochan.plan import expressions as ex
from lochan.plan import relations as rel
from lochan.sql.parser import parse_expression as expr
from lochan.sql.parser import parse_query

_plan_ids = itertools.count()


def frame(relation):
    return rel.DataFrame(relation, next(_plan_ids))


def column(owner, name):
    return ex.Attribute((name,), owner.plan_id)


def select(source, *columns):
    return frame(rel.Project(source, tuple(expr(c) if isinstance(c, str) else c for c in columns)))


def join_on(left, right, name):
    equal = ex.FunctionCall("=", (column(left, name), column(right, name)))
    return frame(rel.Join(left, right, "inner", equal))


T = frame(parse_query("values (1, 10, 'x'), (2, 20, 'y'), (2, 30, 'y') t(a, b, c)"))
U = frame(parse_query("values (1, 'one'), (3, 'three') u(a, d)"))


@pytest.fixture
def run(statement):
    def names_and_rows(relation):
        plan = statement.query(relation)
        return " ".join(plan.schema.names), sorted(statement.engine.rows(plan), key=str)

    return names_and_rows


def test_a_column_is_that_of_its_own_frame(run):
    joined = frame(rel.Join(T, U, "full", using=("a",)))
    keys = select(joined, "a", column(T, "a"), column(U, "a"))
    assert run(keys) == ("a a a", [(1, 1, 1), (2, 2, None), (2, 2, None), (3, None, 3)])
    dropped = rel.DropColumns(join_on(T, U, "a"), (column(U, "a"), "c", "absent"))
    assert run(dropped) == ("a b d", [(1, 10, "one")])


def test_a_frame_joins_itself(run):
    assert run(join_on(U, U, "a")) == ("a d a d", [(1, "one", 1, "one"), (3, "three", 3, "three")])


def test_a_frame_joins_one_derived_from_it(run):
    most = frame(rel.Aggregate(T, (expr("a"),), (expr("a"), expr("max(b) as m")), ordinals=False))
    both = select(join_on(T, most, "a"), column(T, "b"), column(most, "m"))
    assert run(both) == ("b m", [(10, 10), (20, 30), (30, 30)])


@pytest.mark.parametrize(
    ("relation", "error_class"),
    [
        (select(join_on(T, T, "a"), column(T, "b")), "AMBIGUOUS_COLUMN_REFERENCE"),
        (select(T, column(U, "a")), "CANNOT_RESOLVE_DATAFRAME_COLUMN"),
        (rel.WithColumns(T, (expr("1 as z"), expr("2 as Z"))), "COLUMN_ALREADY_EXISTS"),
        (rel.WithColumns(T, (expr("sum(b) as s"),)), "MISSING_GROUP_BY"),
        (rel.SetOperation(T, U, "union", True, True), "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES"),
    ],
)
def test_errors(run, relation, error_class):
    with pytest.raises(AnalysisError, match=error_class):
        run(relation)


def test_a_filter_finds_columns_that_were_left_out(run):
    assert run(rel.Filter(select(T, "a"), expr("b > 20"))) == ("a", [(2,)])
    distinct = frame(rel.Distinct(select(T, "a")))
    assert run(rel.Filter(distinct, expr("c = 'y'"))) == ("a", [(2,)])
    sums = frame(rel.Aggregate(T, (expr("a"),), (expr("a"), expr("sum(b)")), ordinals=False))
    assert run(rel.Filter(sums, expr("max(b) > 20"))) == ("a sum(b)", [(2, 50)])


def test_new_columns_read_the_old_ones(run):
    swapped = rel.WithColumns(U, (expr("a as D"), expr("d as a"), expr("a + 1 as e")))
    assert run(swapped) == ("a D e", [("one", 1, 2), ("three", 3, 4)])
    renamed = rel.RenameColumns(U, (("a", "z"), ("z", "y"), ("absent", "x")))
    assert run(renamed)[0] == "y d"
    assert run(select(U, "cast(cast(a as long) as string)"))[0] == "a"


def test_fields_change_inside_a_struct_that_may_be_null(run):
    structs = frame(parse_query("values (1, struct(struct(1 r, 2 s) q)), (2, null) v(id, st)"))
    added = ex.UpdateField(expr("st"), ("q", "z"), expr("3"))
    changed = select(structs, ex.Alias(ex.UpdateField(added, ("q", "r"), None), ("st",)))
    assert run(changed) == ("st", [(((2, 3),),), (None,)])


def test_union_by_name_matches_nested_fields(run):
    left = parse_query("select 1 as id, struct(1 as p, 'a' as q) as st")
    right = parse_query("select struct('b' as q, true as r) as st, 'x' as more")
    union = rel.SetOperation(left, right, "union", True, by_name=True, allow_missing_columns=True)
    assert run(union) == ("id st more", [(1, (1, "a", None), None), (None, (None, "b", True), "x")])


def test_a_pivot_finds_its_values(run):
    pivot = rel.Pivot(T, (expr("a"),), expr("c"), None, (expr("count(*)"),))
    assert run(pivot) == ("a x y", [(1, 1, None), (2, None, 2)])


def test_samples_with_one_seed_split_the_rows(run):
    numbers = parse_query("select * from range(2000)")
    low, high = (run(rel.Sample(numbers, *part, seed=5))[1] for part in ((0, 0.3), (0.3, 1)))
    assert 500 < len(low) < 700
    assert sorted(low + high) == [(n,) for n in range(2000)]
    _, repeated = run(rel.Sample(numbers, 0, 2, with_replacement=True, seed=5))
    assert 3700 < len(repeated) < 4300
