"""DataFrame code prints what it printed on real Spark."""

import pytest

import lochan
from tests.connect.frames import outputs, recorded

CASES = recorded()


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    warehouse = str(tmp_path_factory.mktemp("warehouse"))
    conf = {"spark.sql.warehouse.dir": warehouse, "spark.sql.session.timeZone": "UTC"}
    with lochan.spark_session(conf) as spark:
        return outputs(spark, [code for code, _ in CASES])


@pytest.mark.parametrize("index", range(len(CASES)), ids=[code[:50] for code, _ in CASES])
def test_same_output(printed, index):
    assert printed[index] == CASES[index][1]
