"""Runs a Python job in this process, on the embedded engine."""

import gc
import runpy
import sys
import traceback
from pathlib import Path
from types import FrameType
from typing import Any

from lochan.core.errors import LochanError
from lochan.jobs.job import Job, local_file
from lochan.spark_connect.deployment import items

_PY_FILES = "spark.submit.pyFiles"


def run_python(job: Job) -> int:
    """Runs the job as `__main__`, and gives its exit code. `sys.exit` passes through."""
    script = local_file(job.location)
    libraries = [local_file(item).absolute() for item in items(job.conf.get(_PY_FILES, ""))]
    spark = _start({"spark.app.name": script.name, **job.conf})
    # After Lochan's own imports, which a job's modules must not shadow.
    roots = [path.parent if path.suffix == ".py" else path for path in libraries]
    sys.path[:0] = map(str, [script.resolve().parent, *roots])
    sys.argv = [str(script), *job.arguments]
    try:
        runpy.run_path(str(script), {"spark": spark}, run_name="__main__")
    except Exception as error:
        sys.stdout.flush()
        print(_report(error), end="", file=sys.stderr)
        return 1
    return 0


def _start(conf: dict[str, str]) -> Any:
    # These imports make objects that live as long as the process: collecting them is waste.
    gc.disable()
    try:
        from lochan.spark_connect.embedded import spark_session

        return spark_session(conf)
    finally:
        gc.freeze()
        gc.enable()


def _report(error: Exception) -> str:
    """Spark's errors show only the job's own lines. Others show all from the job's first."""
    from lochan.spark_connect.failures import describe

    summary = str(error) if isinstance(error, LochanError) else describe(error)
    if summary is None:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals.get("__name__") in (__name__, "runpy"):
            frames = frames.tb_next
        return "".join(traceback.format_exception(type(error), error, frames))
    own = (step for step in traceback.walk_tb(error.__traceback__) if not _is_library(step[0]))
    return "".join(traceback.StackSummary.extract(own).format()) + summary + "\n"


def _is_library(frame: FrameType) -> bool:
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    if package in ("lochan", "pyspark", *sys.stdlib_module_names):
        return True
    return package != "__main__" and "site-packages" in Path(frame.f_code.co_filename).parts
