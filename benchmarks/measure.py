"""One run of one piece of work on one engine, in a process and a folder of its own."""

import os
import pickle
import shutil
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from benchmarks.agreement import checksum
from benchmarks.job import Job, Measurement
from benchmarks.works import Work
from judge import tpch
from judge.cases import is_query
from judge.environments import REPOSITORY, cached, run, virtual_environment
from judge.releases import FORMAT_SETTINGS, LOCAL_SETTINGS, RELEASES

_SPARK = {"delta": RELEASES["spark4"], "hudi": RELEASES["hudi1"]}
_PEERS = {
    "sail": ["pysail==0.7.2", "pyspark-client==4.2.0", "pandas<3"],
    "deltalake": [f"deltalake=={version('deltalake')}", "pyarrow"],
    "hudi": [f"hudi=={version('hudi')}", "pyarrow"],
    "duckdb": [f"duckdb=={version('duckdb')}"],
}
# Spark's default of 200 partitions suits a cluster, and would slow it here.
_SPARK_TUNING = {
    "spark.master": "local[*]",
    "spark.sql.shuffle.partitions": str(os.cpu_count()),
    "spark.databricks.delta.snapshotPartitions": str(os.cpu_count()),
}


@dataclass(frozen=True)
class Bench:
    scale: float
    writer: str  # the engine that makes the tables that every engine is given
    scratch: Path

    def measure(self, work: Work, engine: str) -> Measurement:
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            warehouse = Path(folder) / "spark-warehouse"
            warehouse.mkdir()
            if work.given:
                tables = self._tables(work.table_format)
                for name in work.given:
                    shutil.copytree(tables / name, warehouse / name)
            measurement = self._run(work, engine, warehouse)
            sums = [checksum(warehouse / name, work.table_format) for name in work.written]
            return replace(measurement, results=measurement.results + sums)

    def _tables(self, table_format: str) -> Path:
        statements = tpch.load_statements(self.scale, table_format)

        def write(folder: Path) -> None:
            self._run(Work("Load", table_format, statements), self.writer, folder / "tables")

        if self.writer == "spark":
            return cached("tables", (_SPARK[table_format], statements), write) / "tables"
        # What Lochan writes changes with its source, so it is not kept.
        folder = self.scratch / table_format
        if not folder.exists():
            folder.mkdir()
            write(folder)
        return folder / "tables"

    def _run(self, work: Work, engine: str, warehouse: Path) -> Measurement:
        python, env = _environment(engine, work.table_format)
        job, output = warehouse.with_name("job"), warehouse.with_name("measurement")
        job.write_bytes(pickle.dumps(self._job(work, engine, warehouse)))
        os.sync()  # so that no run pays for writing out the files of the one before
        start = time.perf_counter()
        run(python, "-m", "benchmarks.worker", job, output, env=env, cwd=warehouse.parent)
        seconds = time.perf_counter() - start
        measurement: Measurement = pickle.loads(output.read_bytes())
        return replace(measurement, seconds=seconds) if work.whole_process else measurement

    def _job(self, work: Work, engine: str, warehouse: Path) -> Job:
        conf = {"spark.sql.warehouse.dir": str(warehouse), "spark.sql.session.timeZone": "UTC"}
        if engine == "spark":
            conf |= LOCAL_SETTINGS | _SPARK_TUNING | FORMAT_SETTINGS[work.table_format]
        parquet = tpch.parquet_files(self.scale)
        statements = [text.format(warehouse=warehouse, **parquet) for text in work.statements]
        set_up = [
            f"create table {name} using {work.table_format} location '{warehouse / name}'"
            for name in work.given
        ]
        return Job(
            engine=engine,
            native=work.natives.get(engine),
            conf=conf,
            warehouse=warehouse,
            parquet=parquet,
            given=list(work.given),
            # The first statement finishes an engine's start-up.
            set_up=set_up if work.whole_process else ["select 1", *set_up],
            statements=statements,
            queries=list(filter(is_query, statements)),
            warm_up=work.warm_up,
        )


def _environment(engine: str, table_format: str) -> tuple[Path, dict[str, str]]:
    if engine == "spark":
        return _SPARK[table_format].install()
    own = engine.startswith("lochan")
    python = Path(sys.executable) if own else virtual_environment(engine, _PEERS[engine])
    return python, os.environ | {"PYTHONPATH": str(REPOSITORY)}
