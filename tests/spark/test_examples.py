"""The examples in Spark's documentation of its functions."""

from judge import examples


def test_nineteen_in_twenty_pass_and_the_rest_are_refused(db, judges):
    outcomes = list(examples.check(examples.spark_examples(judges["spark4"]), db.sql))
    assert len(outcomes) > 900
    assert [report for kind, _, report in outcomes if kind in ("different", "error")] == []
    assert sum(kind == "passed" for kind, _, _ in outcomes) >= 0.95 * len(outcomes)
