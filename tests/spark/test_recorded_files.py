"""tests/files/recorded.json is what real Spark makes of the samples."""

import inspect
import json
from pathlib import Path

from tests.files import samples


def test_spark_reads_and_writes_what_was_recorded(spark4, tmp_path):
    program = inspect.getsource(samples) + "observe_all(spark, folder)"
    recorded = json.loads(Path(samples.__file__).with_name("recorded.json").read_bytes())
    assert spark4.run(program, folder=str(tmp_path)) == recorded
