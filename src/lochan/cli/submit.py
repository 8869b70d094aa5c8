"""`lochan submit`: spark-submit's job."""

import sys
import tempfile
from pathlib import Path

import click

from lochan.cli.job_flags import job_settings


@click.command(context_settings={"allow_interspersed_args": False})
@job_settings
@click.option("--class", "main_class", help="The main class of a jar.")
@click.argument("location", metavar="JOB")
@click.argument("arguments", metavar="[ARGS]...", nargs=-1, type=click.UNPROCESSED)
def submit(
    conf: dict[str, str], main_class: str | None, location: str, arguments: tuple[str, ...]
) -> None:
    """Run a .py, .sql, .jar or .scala job. Everything after JOB is the job's own arguments.

    The rest of spark-submit's flags, such as --executor-memory, are taken too, but for --kill,
    --status and --remote.

    \b
    Examples:
      lochan submit --conf spark.sql.ansi.enabled=false etl.py --date 2026-01-31
      lochan submit --master spark://leader:7077 --class com.example.Etl etl.jar
    """
    from lochan.jobs.job import Job, uses_spark
    from lochan.jobs.sources import Source, Sources, read_text

    kind = Source(location).suffix
    if kind not in (".py", ".sql", ".jar", ".scala"):
        raise click.UsageError("JOB must be a .py, .sql, .jar or .scala file.")
    if kind == ".sql" and arguments:
        raise click.UsageError("A .sql job takes no arguments. Flags go before JOB.")
    if main_class and kind != ".jar":
        raise click.UsageError("--class is for a .jar job.")
    job = Job(location, arguments, conf, main_class)
    if uses_spark(conf):
        from lochan.jobs.spark_runner import run_job

        sys.exit(run_job(job))

    from lochan.jobs.embedded_runner import needs_jvm, run_python, session_settings

    if kind in (".jar", ".scala"):
        raise needs_jvm(kind)
    settings = session_settings(conf)
    if kind == ".py":
        sys.exit(run_python(job))

    from lochan.cli.sql import run_script

    with tempfile.TemporaryDirectory(prefix="lochan-") as scratch:
        text = read_text(Sources(conf).job_file(location, Path(scratch)))
    run_script(text, settings)
