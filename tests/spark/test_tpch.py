"""TPC-H at scale 1, loaded and queried by Lochan, against Spark on the same Parquet files."""

from dataclasses import replace

import pytest

from judge import tpch
from judge.cases import assert_replays, read_cases
from judge.compare import assert_same

SCALE = 1
CHECKSUM = """
    select count(*), sum(hash(l_orderkey, l_linenumber, l_extendedprice, l_shipdate, l_comment))
    from source
"""


@pytest.fixture(scope="module")
def on_parquet(judges):
    with judges["spark4"].session(conf={"spark.sql.shuffle.partitions": "4"}) as spark:
        tpch.create_views(spark.sql, SCALE)
        yield spark


@pytest.fixture(scope="module")
def queries(on_parquet):
    cases = read_cases(tpch.QUERIES)
    return [replace(case, recorded=on_parquet.sql(case.text).lines) for case in cases]


@pytest.mark.parametrize(("table_format", "reader"), [("delta", "spark4"), ("hudi", "emr")])
def test_all_queries(db, tmp_path, judges, on_parquet, queries, table_format, reader):
    for statement in tpch.load_statements(SCALE, table_format):
        db.sql(statement)
    assert_replays(queries, db.sql)

    with judges[reader].session(table_format) as spark:
        spark.run(
            "spark.read.format(table_format).load(path).createTempView('source')",
            table_format=table_format,
            path=str(tmp_path / "warehouse" / "lineitem"),
        )
        assert_same(spark.sql(CHECKSUM), on_parquet.sql(CHECKSUM.replace("source", "lineitem")))
