"""`lochan serve`: Spark Connect, and Livy's REST API."""

import ipaddress
import os
import re
import secrets
import signal
import socket
from contextlib import ExitStack
from pathlib import Path

import click

from lochan.cli import options

_PORT = click.IntRange(0, 65_535)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_COUNT = click.IntRange(1)


@click.command(context_settings={"show_default": True})
@click.option("--connect-port", type=_PORT, default=15002, help="Spark Connect's; 0 takes any.")
@click.option("--livy-port", type=_PORT, default=8998, help="Livy's; 0 takes any.")
@click.option("--no-connect", is_flag=True, help="Serve Livy alone.")
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="A name that clients use.")
@click.option("--tls-cert", type=_FILE, help="A certificate chain, as PEM, for both ports.")
@click.option("--tls-key", type=_FILE, help="Its private key, as PEM.")
@click.option("--allow-plain-text", is_flag=True, help="Listen beyond loopback without TLS.")
@click.option("--impersonate", is_flag=True, help="Run a Livy job as its proxyUser, on real Spark.")
@click.option("--state-dir", type=Path, default="lochan-state", help="For records and logs.")
@options.conf
@click.option("--properties-file", type=Path, metavar="FILE", help="Like spark-defaults.conf.")
@click.option("--max-batches", "batches", type=_COUNT, help="At once.  [default: cores, or 4]")
@click.option("--max-sessions", "sessions", type=_COUNT, help="At once.  [default: 16]")
@click.option("--max-queued", "queued", type=click.IntRange(0), help="Of each.  [default: 100]")
@click.option("--max-retained", "retained", type=_COUNT, help="Ended jobs.  [default: 1000]")
@click.option("--session-timeout", default="1h", help="How long a Livy session may lie idle.")
def serve(
    connect_port: int,
    livy_port: int,
    no_connect: bool,
    host: str,
    allow_host: tuple[str, ...],
    tls_cert: Path | None,
    tls_key: Path | None,
    allow_plain_text: bool,
    impersonate: bool,
    state_dir: Path,
    conf: dict[str, str],
    properties_file: Path | None,
    session_timeout: str,
    **counts: int | None,
) -> None:
    """Serve Spark Connect and Livy's REST API. Settings given here apply to every job.

    Both ports need the token in LOCHAN_TOKEN. Without that variable, one is made and printed.

    \b
    Example:
      lochan serve --conf spark.sql.warehouse.dir=/data/warehouse
    """
    from lochan.jobs.livy import server
    from lochan.jobs.livy.manager import Limits, Manager
    from lochan.jobs.livy.messages import seconds

    if (tls_cert is None) != (tls_key is None):
        raise click.UsageError("Give --tls-cert and --tls-key together.")
    if session_timeout.strip().isdecimal():  # which Livy would take for milliseconds
        raise click.UsageError("Give --session-timeout with its unit, like 90s, 30m or 2h.")
    tls = (tls_cert, tls_key) if tls_cert and tls_key else None
    names = list(allow_host)
    if not _is_loopback(host):
        if not (tls or allow_plain_text):
            raise click.UsageError(
                f"On {host}, the token would cross the network unencrypted. "
                "Give --tls-cert and --tls-key, or --allow-plain-text."
            )
        names.append(socket.gethostname())
    # Out of the environment, where users' functions on the Connect port would find it.
    given = os.environ.pop("LOCHAN_TOKEN", "")
    if not re.fullmatch(r"[!-~]*", given):
        raise click.UsageError("LOCHAN_TOKEN must be printable ASCII, with no spaces.")
    token = given or secrets.token_hex(24)
    chosen = {name: count for name, count in counts.items() if count is not None}
    limits = Limits(**chosen, idle_seconds=seconds(session_timeout))

    with ExitStack() as stack:
        manager = Manager(state_dir, conf, token, limits, properties_file, impersonate)
        stack.callback(manager.close)
        livy = server.Server(server.create_app(manager), token, host, livy_port, names, tls)
        lines = [f"Livy: {livy.url}"]
        if not no_connect:
            from lochan.spark_connect.server import Server

            connect = Server(manager.conf, connect_port, token, host, tls)
            stack.callback(connect.stop)
            lines.append(f"Spark Connect: {connect.address};token=<token>")
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: livy.stop())
        click.echo("\n".join([*lines, f"Token: {'in LOCHAN_TOKEN' if given else token}"]))
        livy.run()


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
