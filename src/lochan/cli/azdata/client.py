"""Requests to Lochan's server, or to a real Livy."""

import functools
import os
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import click

from lochan.cli.azdata.printing import note
from lochan.core.errors import ExecutionError

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_CREDENTIALS = "Set LOCHAN_TOKEN, or AZDATA_USERNAME and AZDATA_PASSWORD."


class Livy:
    def __init__(self, endpoint: str, authority: str | None) -> None:
        import ssl

        import httpx

        try:
            url = httpx.URL(endpoint)
            if url.scheme not in ("http", "https") or not url.host or url.userinfo:
                raise httpx.InvalidURL(f"Give http(s)://HOST:PORT. {_CREDENTIALS}")
            trusted = (
                ssl.create_default_context(cafile=authority) if url.scheme == "https" else None
            )
        except (httpx.InvalidURL, ssl.SSLError) as error:
            raise click.BadParameter(str(error), param_hint=["--endpoint", "--ca-file"]) from None
        user, token = os.environ.get("AZDATA_USERNAME"), os.environ.get("LOCHAN_TOKEN")
        password = os.environ.get("AZDATA_PASSWORD") or token
        self._client = httpx.Client(
            base_url=url,
            auth=(user or "lochan", password) if password else None,
            headers={"X-Requested-By": "lochan"},  # a real Livy may ask for it, against forgery
            verify=trusted or False,  # with no TLS, skip loading the certificates
            timeout=httpx.Timeout(120, connect=10),
            mounts={f"all://{host}": None for host in _LOOPBACK},  # never through a proxy
        )

    def request(self, method: str, *path: object, body: object = None, **query: object) -> Any:
        import httpx

        address = "/".join(quote(str(part), safe="").replace(".", "%2E") for part in path)
        parameters = {key: str(value) for key, value in query.items() if value is not None}
        server = self._client.base_url
        try:
            reply = self._client.request(method, address, json=body, params=parameters)
        except httpx.HTTPError as error:
            advice = "Start `lochan serve`, or give --endpoint."
            raise ExecutionError(
                "LIVY_ERROR", f"No reply from {server}: {error}. {advice}"
            ) from None
        note(f"{method} {reply.url}: {reply.status_code} {reply.reason_phrase}")
        try:
            answer = reply.json()
        except ValueError:
            if reply.is_success:
                raise ExecutionError("LIVY_ERROR", f"{server} is not a Livy server.") from None
            answer = reply.text[:500]
        if reply.is_success:
            return answer
        cause = answer.get("msg", answer) if isinstance(answer, dict) else answer
        advice = _CREDENTIALS if reply.status_code == 401 else ""
        message = f"{server} answered {reply.status_code} {reply.reason_phrase}: {cause} {advice}"
        raise ExecutionError("LIVY_ERROR", message.strip())


def connects(function: Callable[..., Any]) -> Callable[..., Any]:
    """Gives the function a `Livy` as its first argument."""

    @click.option(
        "--endpoint",
        default="http://127.0.0.1:8998",
        envvar="LOCHAN_ENDPOINT",
        show_default=True,
        show_envvar=True,
        metavar="URL",
        help="Lochan's server, or a real Livy.",
    )
    @click.option(
        "--ca-file",
        type=click.Path(exists=True, dir_okay=False),
        envvar="LOCHAN_CA_FILE",
        show_envvar=True,
        help="The certificate to trust, in place of the system's.",
    )
    @functools.wraps(function)
    def run(endpoint: str, ca_file: str | None, **arguments: Any) -> Any:
        return function(Livy(endpoint, ca_file), **arguments)

    return run
