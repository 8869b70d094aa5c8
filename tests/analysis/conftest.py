import pytest

from lochan.planning.statement import Statement
from lochan.session.session import Session


@pytest.fixture
def statement(tmp_path):
    session = Session({"spark.sql.warehouse.dir": str(tmp_path)})
    yield Statement(session.catalog, session.engine, session.settings)
    session.close()
