"""The sets of Spark, Delta and Hudi releases that act as judges, and how to launch each."""

import os
from dataclasses import dataclass
from pathlib import Path

from judge.environments import REPOSITORY, cached, run, virtual_environment

# What each format's documentation tells its users to set.
FORMAT_SETTINGS = {
    "delta": {
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    },
    "hudi": {
        "spark.sql.extensions": "org.apache.spark.sql.hudi.HoodieSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.hudi.catalog.HoodieCatalog",
    },
}

LOCAL_SETTINGS = {
    "spark.master": "local[2]",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.memory": "4g",
    "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
    "spark.sql.session.timeZone": "UTC",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}


@dataclass(frozen=True)
class Release:
    spark: str
    delta: str
    hudi: str | None = None

    @property
    def packages(self) -> list[str]:
        """Maven coordinates."""
        line = self.spark.rpartition(".")[0]
        delta = "delta-spark_2.12" if line == "3.5" else f"delta-spark_{line}_2.13"
        hudi = [f"org.apache.hudi:hudi-spark{line}-bundle_2.12:{self.hudi}"] if self.hudi else []
        return [f"io.delta:{delta}:{self.delta}", *hudi]

    def install(self) -> tuple[Path, dict[str, str]]:
        """A Python that has this Spark, and the environment variables to start it with."""
        requirements = [f"pyspark=={self.spark}", f"delta-spark=={self.delta}"]
        # Spark 3.5 imports distutils, which newer Pythons get from setuptools.
        python = virtual_environment("spark", [*requirements, "pyarrow", "pandas<3", "setuptools"])
        env = {key: value for key, value in os.environ.items() if "SPARK" not in key} | {
            "HUDI_CONF_DIR": str(REPOSITORY / "judge" / "conf"),
            "PYSPARK_PYTHON": str(python),
            "PYTHONPATH": str(REPOSITORY),
            "SPARK_LOCAL_IP": "127.0.0.1",
            "TZ": "UTC",
        }

        def resolve(folder: Path) -> None:
            job = folder / "empty.py"
            job.touch()
            flags = ["--packages", ",".join(self.packages), "--conf", f"spark.jars.ivy={folder}"]
            run(python.with_name("spark-submit"), *flags, job, env=env)

        jars = cached("jars", self.packages, resolve) / "jars"
        return python, env | {"SPARK_DIST_CLASSPATH": str(jars / "*")}


# Hudi runs on Spark 3.5 only: no Hudi bundle for Spark 4 could be resolved.
RELEASES = {
    "spark4": Release(spark="4.1.4", delta="4.4.1"),
    "emr": Release(spark="3.5.10", delta="3.3.2", hudi="0.15.0"),
    "hudi1": Release(spark="3.5.10", delta="3.3.2", hudi="1.2.0"),
}
