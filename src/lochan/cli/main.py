"""The `lochan` command."""

import logging
import sys

import click

from lochan.cli.sql import sql
from lochan.cli.submit import submit
from lochan.core.errors import LochanError


@click.group(commands=[sql, submit], context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lochan")
def lochan() -> None:
    """Spark SQL and PySpark on Delta Lake and Apache Hudi tables, with no JVM."""


def main() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("Warning: %(message)s"))
    logging.getLogger("lochan").addHandler(handler)
    logging.getLogger("lochan").propagate = False
    try:
        lochan(prog_name="lochan")
    except LochanError as error:
        sys.exit("\n".join([str(error), *getattr(error, "__notes__", ())]))
