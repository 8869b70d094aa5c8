"""A sample of TPC-DS, since Spark takes minutes over it all. `python -m judge.tpcds` runs all."""

import random

from judge import tpcds


def test_queries_give_sparks_rows(db, judges):
    sample = random.Random(0).sample(tpcds.QUERIES, 35)
    results = list(tpcds.differences(sample, db.sql, judges["spark4"]))
    assert {name: report for name, _, report in results if report} == {}
    assert sum(rows > 0 for _, rows, _ in results) > len(sample) / 2
