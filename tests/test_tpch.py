"""TPC-H at a small scale gives the answers recorded from Spark."""

import pytest

from judge import tpch
from judge.cases import assert_replays, read_cases


@pytest.mark.parametrize("table_format", ["delta", "hudi"])
def test_all_queries(db, table_format):
    queries = read_cases(tpch.QUERIES)
    assert len(queries) == 22
    for statement in tpch.load_statements(tpch.RECORDED_SCALE, table_format):
        db.sql(statement)
    assert_replays(queries, db.sql)
