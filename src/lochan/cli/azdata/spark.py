"""`lochan batch`, `lochan session` and `lochan statement`: azdata's flags as Livy's requests."""

import time
from collections.abc import Callable
from typing import Any

import click

from lochan.cli.azdata.arguments import LIST, SETTINGS
from lochan.cli.azdata.client import Livy, connects
from lochan.cli.azdata.printing import prints

_PAGE = 100
_QUICK_SECONDS = 2  # for which `statement create` waits for the output
_session_id = click.option("--session-id", "-i", required=True, help="Its number or name.")
_statement_id = click.option("--statement-id", "-s", type=int, required=True, help="Its number.")
_FILES = "Files for SparkFiles.get."
_ARCHIVES = "Archives to unpack."
_CONF = "Spark's, Delta's and Hudi's settings."


def _job_flags(function: Callable[..., Any]) -> Callable[..., Any]:
    """What batches and sessions share. Each flag's value goes by Livy's name for it."""
    for flag in (
        click.option("--executor-count", "numExecutors", type=int, help="On a cluster."),
        click.option("--executor-cores", "executorCores", type=int, help="On a cluster."),
        click.option("--executor-memory", "executorMemory", metavar="SIZE", help="Such as 4g."),
        click.option("--driver-cores", "driverCores", type=int, help="On a cluster."),
        click.option("--driver-memory", "driverMemory", metavar="SIZE", help="Such as 4g."),
        click.option("--queue", "-q", help="The cluster's queue."),
        click.option("--name", "-n", help="A name to find it by."),
        click.option("--py-files", "-p", "pyFiles", type=LIST, help="Python files to import."),
        click.option("--jar-files", "-j", "jars", type=LIST, help="Jars, on any storage."),
    ):
        function = flag(function)
    return function


def _given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


@click.group()
def batch() -> None:
    """Run jobs on a Livy server.

    These are the commands of `azdata bdc spark batch`.

    \b
    Example:
      lochan batch create -f /jobs/etl.py -a '["--day", "2026-01-01"]'
      lochan batch log -i 0
    """


@batch.command("create")
@prints
@connects
@click.option("--file", "-f", required=True, help="The job, where the server can read it.")
@click.option("--class-name", "-c", "className", help="A jar's main class.")
@click.option("--arguments", "-a", "args", type=LIST, help="The job's own.")
@click.option("--files", type=LIST, help=_FILES)
@click.option("--archives", type=LIST, help=_ARCHIVES)
@click.option("--config", "conf", type=SETTINGS, help=_CONF)
@_job_flags
def create_batch(livy: Livy, **flags: Any) -> Any:
    """Submit a job, and do not wait for it.

    \b
    Example:
      lochan batch create -f /jobs/etl.py -a '["--day", "2026-01-01"]'
    """
    return livy.request("POST", "batches", body=_given(flags))


@click.group()
def session() -> None:
    """Keep sessions on a Livy server.

    These are the commands of `azdata bdc spark session`.

    \b
    Example:
      lochan session create -k pyspark
      lochan session state -i 0
    """


@session.command("create")
@prints
@connects
@click.option(
    "--session-kind",
    "-k",
    "kind",
    type=click.Choice(["spark", "pyspark", "sparkr", "sql"]),
    help="Its language: spark is Scala. With none, each statement names its own.",
)
@click.option("--files", "-f", type=LIST, help=_FILES)
@click.option("--archives", "-a", type=LIST, help=_ARCHIVES)
@click.option("--config", "-c", "conf", type=SETTINGS, help=_CONF)
@click.option(
    "--timeout-seconds",
    "-t",
    "heartbeatTimeoutInSecond",
    type=int,
    help="End the session after this long with no request.",
)
@_job_flags
def create_session(livy: Livy, **flags: Any) -> Any:
    """Start a session.

    \b
    Example:
      lochan session create -k pyspark -n notebook
    """
    return livy.request("POST", "sessions", body=_given(flags))


def _add_shared_commands(group: click.Group, collection: str) -> None:
    identifier = click.option(
        f"--{group.name}-id", "-i", "job", required=True, help="Its number or name."
    )

    example = f"\n\n\b\nExample:\n  lochan {group.name}"

    @group.command("list", help=f"Show them all.{example} list")
    @prints
    @connects
    def list_all(livy: Livy) -> Any:
        found: list[Any] = []
        while True:
            page = livy.request("GET", collection, size=_PAGE, **{"from": len(found)})
            found += page["sessions"]
            if not page["sessions"] or len(found) >= page["total"]:
                return {"from": 0, "total": len(found), "sessions": found}

    def add(name: str, method: str, help: str, *rest: str, **query: object) -> None:
        @group.command(name, help=f"{help}{example} {name} -i 0")
        @prints
        @connects
        @identifier
        def ask(livy: Livy, job: str) -> Any:
            return livy.request(method, collection, job, *rest, **query)

    add("info", "GET", "Show one, with the end of its log.")
    add("log", "GET", "Show its whole log.", "log", size=-1, **{"from": 0})
    add("state", "GET", "Show its state.", "state")
    add("delete", "DELETE", "End it, and forget it.")


_add_shared_commands(batch, "batches")
_add_shared_commands(session, "sessions")


@click.group()
def statement() -> None:
    """Run code in a Livy session.

    These are the commands of `azdata bdc spark statement`.

    \b
    Example:
      lochan statement create -i 0 -c 'spark.range(3).count()'
    """


@statement.command("create")
@prints
@connects
@_session_id
@click.option("--code", "-c", required=True, help="What to run.")
@click.option("--kind", "-k", help="The language, in a session of no kind.")
def create_statement(livy: Livy, session_id: str, **flags: Any) -> Any:
    """Run code. Unless that is quick, `statement info` has the output later.

    \b
    Example:
      lochan statement create -i 0 -c 'spark.range(3).count()'
    """
    path = "sessions", session_id, "statements"
    answer = livy.request("POST", *path, body=_given(flags))
    deadline = time.monotonic() + _QUICK_SECONDS
    while answer["state"] in ("waiting", "running") and time.monotonic() < deadline:
        time.sleep(0.02)
        answer = livy.request("GET", *path, answer["id"])
    return answer


@statement.command("list")
@prints
@connects
@_session_id
def list_statements(livy: Livy, session_id: str) -> Any:
    """Show a session's statements.

    \b
    Example:
      lochan statement list -i 0
    """
    return livy.request("GET", "sessions", session_id, "statements")


@statement.command()
@prints
@connects
@_session_id
@_statement_id
def info(livy: Livy, session_id: str, statement_id: int) -> Any:
    """Show a statement's state and output.

    \b
    Example:
      lochan statement info -i 0 -s 2
    """
    return livy.request("GET", "sessions", session_id, "statements", statement_id)


@statement.command()
@prints
@connects
@_session_id
@_statement_id
def cancel(livy: Livy, session_id: str, statement_id: int) -> Any:
    """Stop a statement.

    \b
    Example:
      lochan statement cancel -i 0 -s 2
    """
    return livy.request("POST", "sessions", session_id, "statements", statement_id, "cancel")
