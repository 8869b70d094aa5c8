"""How a job reaches `DeltaTable`, and what is refused."""

import subprocess
import sys

import pytest
from delta.connect.plan import DeleteFromTable
from delta.tables import DeltaTable
from pyspark.errors import PySparkException
from pyspark.sql.connect.dataframe import DataFrame

from lochan.core.errors import Unsupported

JOB = """
import pyspark
from delta import *

builder = (
    pyspark.sql.SparkSession.builder.appName("job")
    .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
    .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
)
spark = configure_spark_with_delta_pip(builder).getOrCreate()
spark.range(3).write.format("delta").save("relative")
table = DeltaTable.forPath(spark, "relative")
table.delete("id = 1")
print(sorted(row.id for row in table.toDF().collect()))
"""


def submit(folder):
    (folder / "job.py").write_text(JOB)
    command = [sys.executable, "-m", "lochan", "submit", "job.py"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_a_job_runs_unchanged(tmp_path):
    done = submit(tmp_path)
    assert (done.stdout, done.stderr) == ("[0, 2]\n", "")


def test_a_release_without_a_connect_client_is_named(tmp_path):
    package = tmp_path / "delta"
    package.mkdir()
    (package / "__init__.py").write_text("from delta.tables import DeltaTable")
    (package / "tables.py").touch()
    (package / "pip_utils.py").touch()
    done = submit(tmp_path)
    assert done.returncode == 1
    assert "delta-spark before 4.0" in done.stderr


def test_refusals_change_nothing(spark, tmp_path):
    path = str(tmp_path / "t")
    spark.range(3).write.format("delta").save(path)
    table = DeltaTable.forPath(spark, path)
    with pytest.raises(Unsupported, match="hadoopConf"):
        DeltaTable.forPath(spark, path, {"fs.defaultFS": "file:///"})
    with pytest.raises(PySparkException, match="deep clones"):
        table.clone(str(tmp_path / "copy"))
    delete = DataFrame(DeleteFromTable(table._plan, None), spark)
    for use in delete.printSchema, delete.count:
        with pytest.raises(PySparkException, match="cannot be part of a query"):
            use()
    assert table.history().count() == 1
