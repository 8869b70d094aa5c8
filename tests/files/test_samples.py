"""Lochan reads and writes the samples as Spark did."""

import json
from pathlib import Path

import pytest

from tests.files.samples import CASES, observe

RECORDED = json.loads(Path(__file__).with_name("recorded.json").read_bytes())


@pytest.mark.parametrize("name", CASES)
def test_sample(spark, tmp_path, name):
    action, case = CASES[name]
    assert observe(action, spark, tmp_path / "data", case) == RECORDED[name]
