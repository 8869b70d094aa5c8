import pytest

import lochan


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    warehouse = str(tmp_path_factory.mktemp("warehouse"))
    conf = {"spark.sql.warehouse.dir": warehouse, "spark.sql.session.timeZone": "UTC"}
    session = lochan.spark_session(conf)
    yield session
    session.stop()
