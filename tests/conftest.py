"""Fixtures for every test."""

from pathlib import Path

import pytest

import lochan


@pytest.fixture
def db(tmp_path):
    """A connection in UTC on an empty warehouse, `tmp_path / "warehouse"`."""
    warehouse = str(tmp_path / "warehouse")
    conf = {"spark.sql.warehouse.dir": warehouse, "spark.sql.session.timeZone": "UTC"}
    with lochan.connect(conf) as connection:
        yield connection


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test files, beside the repository."""
    path = Path(__file__).resolve().parents[2] / "shared"
    if not path.is_dir():
        pytest.skip(f"{path} is absent")
    return path
