"""The `lochan` command."""

import logging
import sys
from importlib import import_module

import click

from lochan.core.errors import ExecutionError, LochanError
from lochan.core.spelling import meant

# Each command and its module in `lochan.cli`, which defines it under the same name.
_COMMANDS = {
    "batch": "azdata.spark",
    "check": "check",
    "doctor": "doctor",
    "fs": "azdata.fs",
    "session": "azdata.spark",
    "statement": "azdata.spark",
    "serve": "serve",
    "libs": "libs",
    "shell": "shell",
    "sql": "sql",
    "submit": "submit",
}


class _Commands(click.Group):
    """Imports only the command that runs, so that none slows another's start."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(
            import_module(f"lochan.cli.{_COMMANDS[cmd_name]}"), cmd_name
        )
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not (args[0].startswith("-") or ctx.resilient_parsing):
            known = f" The commands are {', '.join(sorted(_COMMANDS))}."
            ctx.fail(f"No such command {args[0]!r}.{meant(args[0], _COMMANDS) or known}")
        return super().resolve_command(ctx, args)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lochan")
def lochan() -> None:
    """Spark SQL and PySpark on Delta Lake and Apache Hudi tables, with no JVM.

    \b
    Examples:
      lochan sql -e 'SELECT * FROM delta.`/data/orders` LIMIT 5'
      lochan check etl.py
      lochan submit etl.py
    """


def main() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("Warning: %(message)s"))
    logging.getLogger("lochan").addHandler(handler)
    logging.getLogger("lochan").propagate = False
    try:
        lochan(prog_name="lochan")
    except LochanError as error:
        sys.exit("\n".join([str(error), *getattr(error, "__notes__", ())]))
    except OSError as error:  # such as a full disk, or a cache that cannot be written
        sys.exit(str(ExecutionError("STORAGE_ERROR", str(error))))
