"""The quick tests of `DeltaTable` expect what classic Spark does."""

import re
from pathlib import Path

import pytest

SOURCE = (Path(__file__).parents[1] / "connect" / "test_delta_table.py").read_text()
RUN = """
import pathlib
tests = {}
exec(text, tests)
tests[name](spark, pathlib.Path(folder))
"""


@pytest.mark.parametrize("name", re.findall(r"^def (test_\w+)", SOURCE, re.MULTILINE))
def test_holds_on_spark(spark4, tmp_path, name):
    spark4.run(RUN, text=SOURCE, name=name, folder=str(tmp_path))
