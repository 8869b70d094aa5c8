"""TPC-H at a small scale gives the answers recorded from Spark."""

import pytest

from judge import tpch
from judge.cases import assert_replays, read_cases


@pytest.mark.parametrize("table_format", ["delta", "hudi"])
def test_all_queries(db, table_format):
    queries = read_cases(tpch.QUERIES)
    assert len(queries) == 22
    tpch.load(db.sql, tpch.RECORDED_SCALE, table_format)
    assert_replays(queries, db.sql)
