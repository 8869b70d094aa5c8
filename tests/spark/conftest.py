"""Real Spark for the tests in this folder: one JVM per judge, and a fresh session per test."""

from contextlib import ExitStack
from pathlib import Path

import pytest

from judge.releases import RELEASES
from judge.spark import Judge


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.spark)


@pytest.fixture(scope="session")
def judges():
    """Every judge by name. Each starts when it is first asked something."""
    with ExitStack() as stack:
        yield {name: stack.enter_context(Judge(name)) for name in RELEASES}


@pytest.fixture
def spark4(judges):
    with judges["spark4"].session("delta") as spark:
        yield spark


@pytest.fixture(params=["spark4", "emr"])
def delta_spark(request, judges):
    with judges[request.param].session("delta") as spark:
        yield spark


@pytest.fixture(params=["emr", "hudi1"])
def hudi_spark(request, judges):
    with judges[request.param].session("hudi") as spark:
        yield spark
