"""Runs a Python job in this process, on the embedded engine."""

import gc
import runpy
import sys
import tempfile
import traceback
from collections.abc import Mapping
from pathlib import Path
from types import FrameType
from typing import Any

from lochan.core.errors import USE_SPARK, LochanError, Unsupported
from lochan.jobs.embedded_libraries import EmbeddedLibraries
from lochan.jobs.job import ARCHIVES, FILES, KEYTAB, PROXY_USER, Job
from lochan.jobs.sources import Sources
from lochan.session.start import importing
from lochan.spark_connect.deployment import check_settings

# What PySpark's Connect client raises for an RDD or the JVM.
_NEEDS_SPARK = ("JVM_ATTRIBUTE_NOT_SUPPORTED", "NOT_IMPLEMENTED", "CONTEXT_UNAVAILABLE_FOR_REMOTE")


def session_settings(conf: Mapping[str, str]) -> dict[str, str]:
    """Once none of them is refused."""
    check_user(conf)
    check_settings(settings := for_session(conf))
    return settings


def check_user(conf: Mapping[str, str]) -> None:
    """A job must not run with other rights than it asked for."""
    if conf.get(PROXY_USER):
        raise Unsupported("a proxy user on the embedded engine", USE_SPARK)
    if conf.get(KEYTAB):
        advice = f"Run `kinit -kt` with it first, and leave out --keytab and {KEYTAB}."
        raise Unsupported("a keytab on the embedded engine", advice)


def for_session(conf: Mapping[str, str]) -> dict[str, str]:
    """The settings that the runner has not dealt with."""
    return {key: value for key, value in conf.items() if key not in (FILES, ARCHIVES)}


def needs_jvm(suffix: str) -> Unsupported:
    return Unsupported(f"a {suffix[1:]} job on the embedded engine", USE_SPARK)


def run_python(job: Job) -> int:
    """Runs the job as `__main__`, and gives its exit code. `sys.exit` passes through."""
    with tempfile.TemporaryDirectory(prefix="lochan-") as scratch:
        script = Sources(job.conf).job_file(job.location, Path(scratch))
        names = start({"spark.app.name": script.name, **job.conf})
        sys.path.insert(0, str(script.resolve().parent))
        sys.argv = [str(script), *job.arguments]
        try:
            runpy.run_path(str(script), names, run_name="__main__")
        except Exception as error:
            sys.stdout.flush()
            print(report(error), end="", file=sys.stderr)
            return 1
    return 0


def start(conf: Mapping[str, str]) -> dict[str, Any]:
    """Starts this process's session, with its libraries. Gives the names that a job starts with."""
    settings = session_settings(conf)
    with importing():
        from lochan.spark_connect.embedded import spark_session

        spark = spark_session(settings)
        gc.freeze()  # the process is ours, and these objects live as long as it does
    from lochan.spark_connect.classic_context import install_for_job

    # After Lochan's own imports, which a job's modules must not shadow.
    install_for_job(libraries := EmbeddedLibraries(conf))
    libraries.add_all()
    return {"spark": spark, "sc": spark.sparkContext}


def report(error: Exception) -> str:
    text = _traceback(error)
    return text + f"{USE_SPARK}\n" if needs_spark(error) else text


def needs_spark(error: Exception) -> bool:
    if isinstance(error, ImportError):
        return (error.name or "").partition(".")[0] in ("pyspark", "py4j")
    is_pysparks = type(error).__module__.startswith("pyspark.")
    return is_pysparks and str(error).removeprefix("[").startswith(_NEEDS_SPARK)


def _traceback(error: Exception) -> str:
    """Spark's errors show only the job's own lines. Others show all from the job's first."""
    from lochan.spark_connect.failures import describe

    summary = str(error) if isinstance(error, LochanError) else describe(error)
    if summary is None:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals.get("__name__") in (__name__, "runpy", "code"):
            frames = frames.tb_next
        return "".join(traceback.format_exception(type(error), error, frames))
    own = (step for step in traceback.walk_tb(error.__traceback__) if not _is_library(step[0]))
    return "".join(traceback.StackSummary.extract(own).format()) + summary + "\n"


def _is_library(frame: FrameType) -> bool:
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    if package in ("lochan", "pyspark", *sys.stdlib_module_names):
        return True
    return package != "__main__" and "site-packages" in Path(frame.f_code.co_filename).parts
