"""`lochan check`: what the embedded engine would refuse in a job."""

import sys
from pathlib import Path

import click

from lochan.cli.job_flags import job_settings

_NOT_CHECKED = (
    "No table or file was opened, so this says nothing of names, types, data, or the features of"
    " stored tables."
)


@click.command(short_help="List what the embedded engine would refuse in a job.")
@job_settings
@click.option("--strict", is_flag=True, help="Also fail where the check cannot tell.")
@click.argument(
    "jobs",
    metavar="JOB...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
def check(conf: dict[str, str], strict: bool, jobs: tuple[Path, ...]) -> None:
    """List what the embedded engine would refuse in .sql and .py jobs, without running them.

    Give it the flags that you would give to `lochan submit`. The exit status is 1 if anything
    would be refused.

    \b
    Example:
      lochan check --conf spark.sql.ansi.enabled=false etl.py report.sql
    """
    for job in jobs:
        if job.suffix not in (".py", ".sql", ".jar", ".scala"):
            raise click.UsageError(f"{job} is not a .py, .sql, .jar or .scala file.")
    from lochan.jobs.check.job import check_job

    findings = dict.fromkeys(finding for job in jobs for finding in check_job(job, conf))
    for finding in findings:
        click.echo(finding)
    refused = sum(finding.kind == "refused" for finding in findings)
    unknown = len(findings) - refused
    click.echo(f"{refused} refused, {unknown} that cannot be told. {_NOT_CHECKED}")
    sys.exit(1 if refused or (strict and unknown) else 0)
