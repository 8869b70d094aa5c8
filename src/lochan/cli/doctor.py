"""`lochan doctor`: whether this machine and its storage are ready for jobs."""

import sys

import click

from lochan.cli.job_flags import job_settings

_COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}


@click.command(short_help="Report whether this machine and its storage are ready.")
@job_settings
@click.option("--read-only", is_flag=True, help="Write nothing, and so test only reading.")
@click.argument("locations", metavar="[LOCATION]...", nargs=-1)
def doctor(conf: dict[str, str], read_only: bool, locations: tuple[str, ...]) -> None:
    """Report on Python, PySpark, Java, Spark, the jars, the warehouse and each LOCATION.

    It installs nothing. In each location it writes one small hidden file, and deletes it. Give
    it the flags that you would give to `lochan submit`. The exit status is 1 if there is a problem.

    \b
    Examples:
      lochan doctor s3://lake/tables
      lochan doctor --engine spark --packages io.delta:delta-spark_2.12:3.3.2
    """
    from lochan.jobs.doctor import examine

    has_problem = False
    for result in examine(conf, locations, write=not read_only):
        status = click.style(f"{result.status:<8}", fg=_COLOURS[result.status])
        click.echo(f"{status} {result.subject:<11} {result.text}")
        has_problem |= result.status == "problem"
    sys.exit(1 if has_problem else 0)
