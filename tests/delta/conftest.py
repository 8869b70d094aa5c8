import pytest

from lochan.core.settings import Options, Settings
from lochan.engine.engine import Engine
from lochan.functions.context import Context
from lochan.tables.delta.table import DeltaTable


@pytest.fixture
def path(tmp_path):
    """Where the table `t` lives."""
    return tmp_path / "warehouse" / "t"


@pytest.fixture
def open_table(path):
    """Opens `t` below the SQL layer, so that a test can hold a transaction open."""
    engine = Engine()
    context = Context(Settings({"spark.sql.session.timeZone": "UTC"}), engine.evaluate)
    yield lambda **options: DeltaTable(str(path), Options(options), engine, context)
    engine.close()
