"""Runs one job in an engine's environment: `python -m benchmarks.worker JOB MEASUREMENT`."""

import os
import pickle
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.job import Job, Measurement, Rows, Timed

Sql = Callable[[str], Rows]


@contextmanager
def _lochan(conf: dict[str, str]) -> Iterator[Sql]:
    import lochan

    def sql(text: str) -> Rows:
        columns = db.sql(text).to_arrow().columns
        return list(zip(*(column.to_pylist() for column in columns), strict=True))

    with lochan.connect(conf) as db:
        yield sql


@contextmanager
def _lochan_pyspark(conf: dict[str, str]) -> Iterator[Sql]:
    import lochan

    yield from _through_pyspark(lochan.spark_session(conf))


@contextmanager
def _sail(conf: dict[str, str]) -> Iterator[Sql]:
    from pysail.spark import SparkConnectServer
    from pyspark.sql import SparkSession

    server = SparkConnectServer(ip="127.0.0.1")
    server.start()
    builder = SparkSession.builder.remote(f"sc://127.0.0.1:{server.listening_address[1]}")
    yield from _through_pyspark(builder.config(map=conf).getOrCreate())
    server.stop()


@contextmanager
def _spark(conf: dict[str, str]) -> Iterator[Sql]:
    from pyspark.sql import SparkSession

    yield from _through_pyspark(SparkSession.builder.config(map=conf).getOrCreate())


def _through_pyspark(spark: Any) -> Iterator[Sql]:
    yield lambda text: [tuple(row) for row in spark.sql(text).collect()]
    spark.stop()


_SESSIONS = {"lochan": _lochan, "lochan-pyspark": _lochan_pyspark, "sail": _sail, "spark": _spark}


def _prepare(job: Job, stack: ExitStack) -> Timed:
    if job.native:
        return job.native(job)
    sql = stack.enter_context(_SESSIONS[job.engine](job.conf))
    for text in job.set_up:
        sql(text)

    def timed() -> list[Rows]:
        answers = [(text, sql(text)) for text in job.statements]
        return [rows for text, rows in answers if text in job.queries]

    return timed


def _peak_bytes(pid: str) -> int:
    """The peak resident sizes of a process and its children, such as a JVM, added up."""
    process = Path("/proc", pid)
    peak = re.findall(r"VmHWM:\s*(\d+) kB", (process / "status").read_text())
    children = (process / "task" / pid / "children").read_text().split()
    return sum(map(int, peak)) * 1024 + sum(map(_peak_bytes, children))


def main() -> None:
    job = pickle.loads(Path(sys.argv[1]).read_bytes())
    with ExitStack() as stack:
        timed = _prepare(job, stack)
        if job.warm_up:
            timed()
        start = time.perf_counter()
        results = timed()
        seconds = time.perf_counter() - start
        measurement = Measurement(seconds, _peak_bytes(str(os.getpid())), results)
    Path(sys.argv[2]).write_bytes(pickle.dumps(measurement))


if __name__ == "__main__":
    main()
