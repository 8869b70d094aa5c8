"""Runs a job, or a prompt, on real Spark."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

from msgspec import Struct

from lochan.core.errors import AnalysisError, Unsupported
from lochan.jobs.compatibility import manifest_of
from lochan.jobs.job import (
    ARCHIVES,
    DEPLOY_MODE,
    FILES,
    JARS,
    MASTER,
    PACKAGES,
    PROXY_USER,
    PY_FILES,
    Job,
)
from lochan.jobs.properties import write_properties
from lochan.jobs.requirements import VIRTUALENV, archive_of, job_requirements
from lochan.jobs.sources import Source, Sources, read_text, storage_errors
from lochan.jobs.spark_libraries import SPARK_SIDE, Libraries, libraries_for
from lochan.jobs.spark_settings import spark_settings
from lochan.spark_connect.deployment import is_local
from lochan.storage.locations import escape

_DRIVER = SPARK_SIDE / "lochan_driver.py"
_REQUIREMENTS = "lochan-requirements"
_S3 = re.compile(r"\bs3[an]?://|\bfs\.s3a\.")


class Launch(Struct, frozen=True):
    """Spark's own programs, ready to start. The settings are in a private file."""

    home: Path
    flags: tuple[str, ...]
    env: dict[str, str]

    def command(self, program: str, *arguments: str | Path) -> list[str]:
        return [str(self.home / "bin" / program), *self.flags, *map(str, arguments)]


def run_job(job: Job) -> int:
    with prepare_job(job) as (command, env):
        is_script = Source(job.location).suffix == ".scala"  # whose shell must not wait for more
        return _wait(command, env, subprocess.DEVNULL if is_script else None)


def run_shell(conf: Mapping[str, str], scala: bool) -> int:
    _check_client_mode(conf, "a shell")
    with tempfile.TemporaryDirectory(prefix="lochan-") as scratch:
        launch = _launch(conf, Path(scratch), is_python=not scala)
        if scala:
            return _wait(*_scala_shell(launch, launch.env), interactive=True)
        env = launch.env | {"PYTHONSTARTUP": str(_DRIVER)}
        if not sys.stdin.isatty():  # Python would skip the start-up file, which makes `spark`
            env.setdefault("PYSPARK_DRIVER_PYTHON_OPTS", "-i")
        return _wait(launch.command("pyspark"), env, interactive=True)


@contextmanager
def prepare_job(job: Job) -> Iterator[tuple[list[str], dict[str, str]]]:
    """The command and its environment, which hold until the block ends."""
    with tempfile.TemporaryDirectory(prefix="lochan-") as folder:
        scratch, sources = Path(folder), Sources(job.conf)
        source = sources.find(job.location)
        conf = {"spark.app.name": job.main_class or source.file_name} | job.conf
        in_cluster = conf.get(DEPLOY_MODE) == "cluster"
        # Such a job is in the cluster's image, and need not be here.
        at_hand = not (in_cluster and source.on_every_node)
        (scratch / "job").mkdir()
        path = sources.job_file(job.location, scratch / "job") if at_hand else Path(source.location)
        is_jar = path.suffix == ".jar"
        text = "" if is_jar or not at_hand else path.read_text(errors="replace")
        if not (is_jar or path.suffix == ".py"):
            _check_client_mode(conf, f"a {path.suffix} job")

        launch = _launch(
            *(conf, scratch, path.suffix in (".py", ".sql")),
            job_jar=path if is_jar and at_hand else None,
            text=" ".join([text, *job.arguments]),
        )
        resource = _uri(sources, source, in_cluster=True) if in_cluster else path.absolute()
        if is_jar:
            main = ("--class", job.main_class or _main_class(path))
            yield launch.command("spark-submit", *main, resource, *job.arguments), launch.env
        elif in_cluster:
            yield launch.command("spark-submit", resource, *job.arguments), launch.env
        elif path.suffix == ".scala":
            yield _scala_script(launch, read_text(path), job.arguments, scratch)
        else:
            (plan := scratch / "plan.json").write_text(json.dumps(_plan(path)))
            yield launch.command("spark-submit", _DRIVER, plan, *job.arguments), launch.env


def _plan(path: Path) -> dict[str, object]:
    if path.suffix == ".py":
        return {"script": str(path)}
    from lochan.sql.script import split_statements

    return {"statements": [(one.text, one.line) for one in split_statements(read_text(path))]}


def _scala_script(
    launch: Launch, text: str, arguments: Sequence[str], scratch: Path
) -> tuple[list[str], dict[str, str]]:
    (script := scratch / "script.scala").write_text(text, encoding="utf-8")
    given = {f"LOCHAN_ARGUMENT_{index}": value for index, value in enumerate(arguments)}
    values = ", ".join(f'sys.env("{name}")' for name in given)
    (start := scratch / "start.scala").write_text(
        f"val args = Array[String]({values})\nlochan.spark.Script.run()\nsys.exit(1)\n"
    )
    env = launch.env | given | {"LOCHAN_SCRIPT": str(script)}
    return _scala_shell(launch, env, "-I", start)


def _scala_shell(
    launch: Launch, env: dict[str, str], *arguments: str | Path
) -> tuple[list[str], dict[str, str]]:
    """As the script spark-shell starts it, which would pass on no signal."""
    options = f"{env.get('SPARK_SUBMIT_OPTS', '')} -Dscala.usejavacp=true"
    command = launch.command("spark-submit", "--class", "org.apache.spark.repl.Main", *arguments)
    return command, env | {"SPARK_SUBMIT_OPTS": options}


def _main_class(jar: Path) -> str:
    if jar.exists():
        with zipfile.ZipFile(jar) as file:
            if name := manifest_of(file).get("Main-Class"):
                return name
    raise AnalysisError("INVALID_JAR", f"{jar.name} names no main class: give one with --class.")


def _check_client_mode(conf: Mapping[str, str], what: str) -> None:
    if conf.get(DEPLOY_MODE) == "cluster":
        raise Unsupported(f"{what} in the deploy mode cluster", "Use --deploy-mode client.")


def _launch(
    conf: Mapping[str, str],
    scratch: Path,
    is_python: bool,
    job_jar: Path | None = None,
    text: str = "",
) -> Launch:
    """`text` is whatever else may tell that the job uses S3."""
    sources, in_cluster = Sources(conf), conf.get(DEPLOY_MODE) == "cluster"
    on_this_machine = is_local(conf.get(MASTER, "local"))
    listed = {key: sources.listed(key) for key in (PY_FILES, FILES, ARCHIVES)}
    if conf.get(MASTER) != "yarn":  # the only one that knows a file by its alias
        listed[FILES] = [_under_alias(sources, one, scratch) for one in listed[FILES]]
    uses_s3 = bool(_S3.search(" ".join([text, *conf, *conf.values()])))
    libraries = libraries_for(conf, job_jar, uses_s3)
    settings, env = spark_settings(conf, libraries), libraries.spark.environment()
    if uses_s3 and libraries.spark.python_path:
        settings.setdefault("spark.hadoop.fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem")
    if on_this_machine:
        env.setdefault("SPARK_LOCAL_IP", "127.0.0.1")

    # For Lochan's processes under Spark, whose libraries the job's must not shadow.
    env |= {"LOCHAN_PYTHON": sys.executable, "LOCHAN_PYTHONPATH": env.get("PYTHONPATH", "")}
    python_path = []
    if is_python:
        env |= _pythons(libraries, on_this_machine, env)
        if delta := libraries.formats.get("delta"):  # whose Python API is in its jar
            listed[PY_FILES].append(Source(str(delta.jar)))
        if packages := job_requirements(conf, embedded=False):
            python_path.append(packages)
        if packages and not on_this_machine:
            listed[ARCHIVES].append(Source(str(archive_of(packages)), _REQUIREMENTS))
            for key in ("spark.executorEnv.PYTHONPATH", "spark.yarn.appMasterEnv.PYTHONPATH"):
                settings[key] = ":".join(filter(None, [_REQUIREMENTS, settings.get(key)]))
    paths = [*python_path, env.get("PYTHONPATH"), libraries.spark.python_path]
    env["PYTHONPATH"] = os.pathsep.join(map(str, filter(None, paths)))

    # Spark would copy each jar for an executor, even in its own process.
    jars = [
        Source(str(sources.local(jar)), on_every_node=True) if on_this_machine else jar
        for jar in libraries.jars
    ]
    for key, found in (listed | {JARS: jars}).items():
        settings[key] = ",".join(_uri(sources, one, in_cluster) for one in found)
    done = (PACKAGES, VIRTUALENV)  # by Lochan, so Spark must not do them again
    settings = {k: v for k, v in settings.items() if not k.startswith(done) and (v or k in conf)}
    write_properties(path := scratch / "spark.properties", settings)
    env["LOCHAN_SETTINGS_FILE"] = str(path)
    proxy = ("--proxy-user", conf[PROXY_USER]) if PROXY_USER in conf else ()
    return Launch(libraries.spark.home, ("--properties-file", str(path), *proxy), env)


def _under_alias(sources: Sources, source: Source, scratch: Path) -> Source:
    if not source.alias:
        return source
    with storage_errors(source.location):
        copy = Path(tempfile.mkdtemp(dir=scratch), source.alias)
        return Source(str(shutil.copy(sources.local(source), copy)))


def _pythons(libraries: Libraries, on_this_machine: bool, env: Mapping[str, str]) -> dict[str, str]:
    """Lochan's own Python has the packages that the job had on the embedded engine."""
    if "PYSPARK_PYTHON" in env or not (on_this_machine or libraries.spark.python_path):
        return {}
    executors = sys.executable if on_this_machine else "python{}.{}".format(*sys.version_info)
    driver = env.get("PYSPARK_DRIVER_PYTHON", sys.executable)
    return {"PYSPARK_PYTHON": executors, "PYSPARK_DRIVER_PYTHON": driver}


def _uri(sources: Sources, source: Source, in_cluster: bool) -> str:
    """A driver in the cluster fetches a remote file itself. One here gets the cached copy."""
    if source.on_every_node:
        uri = f"local:{escape(source.location)}"
    elif in_cluster and not source.location.startswith("/"):
        uri = source.location if source.location.startswith("http") else escape(source.location)
    else:
        uri = f"file:{escape(str(sources.local(source)))}"
    return uri.replace(",", "%2C") + (f"#{escape(source.alias)}" if source.alias else "")


def _wait(
    command: Sequence[str],
    env: Mapping[str, str],
    stdin: int | None = None,
    interactive: bool = False,
) -> int:
    """A signal to this process stops Spark, and is then reported as a shell would report it."""
    process: subprocess.Popen[bytes] | None = None
    is_stopped = False

    def stop(number: int, frame: FrameType | None) -> None:
        nonlocal is_stopped
        if not (interactive and number == signal.SIGINT):  # the terminal sent that to Spark too
            is_stopped = True
            if process:
                process.terminate()

    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    before = {number: signal.signal(number, stop) for number in numbers}
    try:
        process = subprocess.Popen(command, env=env, stdin=stdin)
        if is_stopped:  # while Spark was starting
            process.terminate()
        status = process.wait()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return status if status >= 0 else 128 - status
