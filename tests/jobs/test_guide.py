"""The EMR guide's PySpark examples, read from the guide. Only their /tmp is moved."""

import re
import shlex
import subprocess
import sys

import pytest
from deltalake import DeltaTable
from hudi import HudiTableBuilder

import lochan

HEADING = "Spark Dataset API (PySpark)"
ROWS = {
    "delta": [{"id": 1, "name": "a1"}, {"id": 2, "name": "a2"}],
    "hudi": [
        {"id": 1, "name": "a1", "price": 10.0, "ts": 1000},
        {"id": 2, "name": "a2", "price": 11.0, "ts": 1000},
    ],
}


@pytest.fixture(params=["delta", "hudi"])
def example(request, shared, tmp_path):
    """The format, its code, and its --conf flags."""
    guide = (shared / "guides" / "delta-and-hudi-on-emr.txt").read_text()
    index = ["delta", "hudi"].index(request.param)
    code = guide.split(HEADING)[index + 1].split("Read and write Apache Hudi tables")[0]
    command = re.findall(r"spark-shell \\\n((?:  --conf .*\n)+)", guide)[index]
    flags = shlex.split(command.replace("\\\n", ""))
    return request.param, code.replace('"/tmp/', f'"{tmp_path}/'), flags


def read_elsewhere(format, tmp_path):
    path = str(tmp_path / f"{format}_tbl")
    if format == "delta":
        batches = DeltaTable(path).to_pyarrow_table(engine="datafusion").to_batches()
    else:
        batches = HudiTableBuilder.from_base_uri(path).build().read()
    rows = [row for batch in batches for row in batch.select(list(ROWS[format][0])).to_pylist()]
    return sorted(rows, key=lambda row: row["id"])


@pytest.mark.parametrize("with_flags", [False, True])
def test_submit(example, tmp_path, with_flags):
    format, code, flags = example
    (tmp_path / "job.py").write_text(code)
    command = [sys.executable, "-m", "lochan", "submit", *(flags if with_flags else []), "job.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert read_elsewhere(format, tmp_path) == ROWS[format]


@pytest.mark.parametrize("with_flags", [False, True])
def test_spark_session(example, tmp_path, with_flags):
    format, code, flags = example
    conf = dict(flag.split("=") for flag in flags[1::2]) if with_flags else None
    with lochan.spark_session(conf) as spark:
        exec(code, {"spark": spark})
        frame = eval(code.strip().splitlines()[-1], {"spark": spark})
        rows = frame.select(*ROWS[format][0]).orderBy("id").collect()
    assert [row.asDict() for row in rows] == ROWS[format] == read_elsewhere(format, tmp_path)
