"""The comparisons that other tests rest on can fail."""

from decimal import Decimal

import pyarrow as pa
import pytest

from judge.answer import Answer, SparkError
from judge.cases import Case, read_cases, record, replay
from judge.compare import assert_same
from lochan.core.errors import LochanError, Unsupported


def answer(*values, name="c", type_name="t"):
    return Answer([name], [type_name], [True], pa.table({name: list(values)}))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (answer(1, name="C"), answer(1)),
        (answer(1, type_name="bigint"), answer(1)),
        (answer(1, 1, 2), answer(1, 2, 2)),
        (answer(1), answer(1, 1)),
        (answer(None), answer("NULL")),
        (answer(0.0), answer(-0.0)),
        (answer(0.0), answer(1e-300)),
        (answer(1.0), answer(1.000000001)),
        (answer(float("nan")), answer(float("inf"))),
        (answer(2**62), answer(2**62 + 1)),
        (answer(Decimal("1.00000000000000001")), answer(Decimal("1.00000000000000002"))),
        (answer("0.3D"), answer("0.30000000000000004D")),
        (answer(["a", "b"]), answer(['a", "b'])),
        (answer([1], []), answer([1], None)),
        (answer({"x": 1}, {"x": None}), answer({"x": 1}, None)),
    ],
)
def test_differences_are_found(left, right):
    with pytest.raises(AssertionError):
        assert_same(left, right)


def test_order_and_last_digits_are_forgiven():
    left, right = answer([0.1 + 0.2], [10.0]), answer([9.999999999999998], [0.3])
    assert_same(left, right)
    with pytest.raises(AssertionError):
        assert_same(left, right, ordered=True)


@pytest.mark.parametrize(
    ("text", "ordered"),
    [
        ("select (1) from t ORDER\n BY (a)", True),
        ("select '(' from t order by a", True),
        ("select rank() over (order by (a)) from t", False),
        ("select 'order by' -- order by", False),
    ],
)
def test_only_a_top_level_order_by_fixes_the_order(text, ordered):
    assert Case(text, 1, "on", None).ordered == ordered


def raising(error):
    def sql(text):
        raise error

    return sql


@pytest.mark.parametrize(
    ("recorded", "error", "agrees"),
    [
        ("A.B", LochanError("A.B", ""), True),
        ("A.B", LochanError("A", ""), False),
        (None, LochanError("A", ""), True),
        (None, Unsupported("this"), False),
        (None, KeyError(), False),
    ],
)
def test_errors_agree_by_class(tmp_path, recorded, error, agrees):
    path = tmp_path / "case.sql"
    path.write_text("select 1;\n")
    record(path, raising(SparkError(recorded, "")))
    assert (replay(read_cases(path), raising(error)) == []) == agrees


def test_a_gap_is_strict_and_covers_one_statement(tmp_path):
    path = tmp_path / "case.sql"
    path.write_text("-- gap: later\nselect 1;\nselect 2;\n")
    record(path, lambda text: answer(1))
    [report] = replay(read_cases(path), lambda text: answer(1))
    assert "remove its gap" in report
    [report] = replay(read_cases(path), lambda text: answer(2))
    assert report.startswith("line 5: select 2")
