"""`lochan libs`: the libraries of jobs."""

import json

import click

from lochan.cli.job_flags import job_settings


@click.group()
def libs() -> None:
    """List, fetch and publish the libraries of jobs.

    \b
    Example:
      lochan libs fetch org.postgresql:postgresql:42.7.3
    """


@libs.command("list", short_help="List what the cache or a shared folder holds.")
@job_settings
@click.argument("location", required=False)
def list_(conf: dict[str, str], location: str | None) -> None:
    """List what the cache holds, or the libraries that are published at LOCATION, as JSON.

    \b
    Example:
      lochan libs list hdfs:/apps/jars
    """
    from lochan.jobs import shared_libraries

    found = shared_libraries.published(conf, location) if location else shared_libraries.in_cache()
    click.echo(json.dumps(found, indent=2))


@libs.command()
@job_settings
@click.argument("libraries", metavar="[COORDINATE]...", nargs=-1)
def fetch(conf: dict[str, str], libraries: tuple[str, ...]) -> None:
    """Download Maven packages into the cache, and print their jars.

    With no COORDINATE, download all that `lochan submit` would with the same flags.

    \b
    Examples:
      lochan libs fetch org.postgresql:postgresql:42.7.3
      lochan libs fetch --engine spark --requirements requirements.txt
    """
    from lochan.jobs import shared_libraries

    paths = (
        shared_libraries.files_of(conf, libraries)
        if libraries
        else shared_libraries.fetch_all(conf)
    )
    for path in paths:
        click.echo(path)


@libs.command(short_help="Copy files and packages to a shared folder.")
@click.option("--to", "location", required=True, help="A shared folder, such as hdfs:/apps/jars.")
@job_settings
@click.argument("libraries", metavar="(COORDINATE | FILE)...", nargs=-1, required=True)
def publish(conf: dict[str, str], location: str, libraries: tuple[str, ...]) -> None:
    """Copy files, and packages with all that they need, to a shared folder.

    It prints their locations as --jars takes them. A published file is never replaced.

    \b
    Example:
      lochan libs publish --to hdfs:/apps/jars io.delta:delta-spark_2.12:3.3.3
    """
    from lochan.jobs import shared_libraries

    click.echo(",".join(shared_libraries.publish(conf, libraries, location)))
