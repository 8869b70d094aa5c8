import pytest

import lochan


@pytest.fixture
def conf(tmp_path):
    warehouse = str(tmp_path / "warehouse")
    return {"spark.sql.warehouse.dir": warehouse, "spark.sql.session.timeZone": "UTC"}


@pytest.fixture
def spark(conf):
    session = lochan.spark_session(conf)
    yield session
    session.stop()
