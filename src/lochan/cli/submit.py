"""`lochan submit`: spark-submit's job."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from lochan.cli import options
from lochan.cli.sql import run_script
from lochan.core.errors import Unsupported

# A flag, the setting that it stands for, and its help. Tuning flags have none, and are not listed.
_FLAGS = [
    ("--master", "spark.master", "Where to run: local, local[N] or local[*]."),
    ("--deploy-mode", "spark.submit.deployMode", "Only client."),
    ("--name", "spark.app.name", "The job's name."),
    ("--py-files", "spark.submit.pyFiles", "The .py, .zip and .egg files that the job imports."),
    ("--packages", "spark.jars.packages", "Delta's or Hudi's, which are built in."),
    ("--jars", "spark.jars", "Delta's or Hudi's, which are built in."),
    ("--archives", "spark.archives", None),
    ("--driver-class-path", "spark.driver.extraClassPath", None),
    ("--driver-cores", "spark.driver.cores", None),
    ("--driver-java-options", "spark.driver.extraJavaOptions", None),
    ("--driver-library-path", "spark.driver.extraLibraryPath", None),
    ("--driver-memory", "spark.driver.memory", None),
    ("--exclude-packages", "spark.jars.excludes", None),
    ("--executor-cores", "spark.executor.cores", None),
    ("--executor-memory", "spark.executor.memory", None),
    ("--files", "spark.files", None),
    ("--num-executors", "spark.executor.instances", None),
    ("--queue", "spark.yarn.queue", None),
    ("--repositories", "spark.jars.repositories", None),
    ("--total-executor-cores", "spark.cores.max", None),
]


def _parameter(flag: str) -> str:
    return flag.removeprefix("--").replace("-", "_")


def _setting_flags(command: Callable[..., None]) -> Callable[..., None]:
    for flag, _, text in reversed(_FLAGS):
        command = click.option(flag, _parameter(flag), help=text, hidden=text is None)(command)
    return command


@click.command(context_settings={"allow_interspersed_args": False})
@options.conf
@click.option("--properties-file", type=Path, metavar="FILE", help="Like spark-defaults.conf.")
@_setting_flags
@click.option("--class", "main_class", hidden=True)
@click.option("--verbose", "-v", is_flag=True, hidden=True, expose_value=False)
@click.argument("location", metavar="JOB")
@click.argument("arguments", metavar="[ARGS]...", nargs=-1, type=click.UNPROCESSED)
def submit(
    conf: dict[str, str],
    properties_file: Path | None,
    main_class: str | None,
    location: str,
    arguments: tuple[str, ...],
    **flags: Any,
) -> None:
    """Run a .py or .sql job. Everything after JOB is the job's own arguments.

    spark-submit's tuning flags, such as --executor-memory, are accepted and have no effect.

    \b
    Example:
      lochan submit --conf spark.sql.ansi.enabled=false etl.py --date 2026-01-31
    """
    from lochan.jobs.embedded_runner import run_python
    from lochan.jobs.job import Job, local_file
    from lochan.jobs.properties import read_properties
    from lochan.spark_connect.deployment import check_settings

    given = {key: flags[_parameter(flag)] for flag, key, _ in _FLAGS}
    settings = read_properties(properties_file) if properties_file else {}
    settings |= conf | {key: value for key, value in given.items() if value is not None}
    check_settings(settings)
    if location.endswith(".jar") or main_class:
        raise Unsupported("a jar job", "There is no JVM to run it: submit a .py or .sql job.")
    if location.endswith(".py"):
        sys.exit(run_python(Job(location, arguments, settings)))
    if not location.endswith(".sql"):
        raise click.UsageError(f"JOB must be a .py or .sql file, not {location}.")
    if arguments:
        raise click.UsageError("A .sql job takes no arguments. Flags go before JOB.")
    try:
        text = local_file(location).read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise click.ClickException(f"Cannot read {location}: {error}.") from None
    run_script(text, settings)
