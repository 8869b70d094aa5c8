"""A `lochan` command, run under a warden."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread

import msgspec

GRACE_SECONDS = 5  # from the interrupt to the kill
LINE_BYTES = 2**16
# The server's token, and what would send a job's session to some other server.
_WITHHELD = ("LOCHAN_TOKEN", "AZDATA_PASSWORD", "SPARK_CONNECT_AUTHENTICATE_TOKEN", "SPARK_REMOTE")


class Process:
    """`log` is given the lines of its output and errors, from a thread."""

    def __init__(self, arguments: Sequence[str], log: Callable[[list[str]], None]) -> None:
        env = {key: value for key, value in os.environ.items() if key not in _WITHHELD}
        # A job that is killed cannot delete its own temporary files, which may hold secrets.
        self._temporary = env["TMPDIR"] = tempfile.mkdtemp(prefix="lochan-job-")
        self._lifeline, far = socket.socketpair()
        with far:
            self._warden = subprocess.Popen(
                [sys.executable, "-P", Path(__file__).with_name("warden.py")],
                stdin=far.fileno(),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=env | {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"},
                start_new_session=True,
            )
        self._logging = Thread(target=self._copy_output, args=(log,), daemon=True)
        self._logging.start()
        order = {"arguments": arguments, "grace": GRACE_SECONDS}
        with suppress(OSError):  # it has died, and `wait` will say so
            self._lifeline.sendall(msgspec.json.encode(order) + b"\n")

    def stop(self) -> None:
        with suppress(OSError):  # it has ended
            self._lifeline.shutdown(socket.SHUT_WR)

    def wait(self) -> int:
        with self._lifeline, suppress(OSError):
            self._lifeline.recv(1)
        # In case the warden itself was killed. Until it is waited for, its id is not reused.
        with suppress(OSError):
            os.killpg(self._warden.pid, signal.SIGKILL)
        code = self._warden.wait()
        shutil.rmtree(self._temporary, ignore_errors=True)
        self._logging.join(GRACE_SECONDS)
        return code if code >= 0 else 128 - code

    def _copy_output(self, log: Callable[[list[str]], None]) -> None:
        assert self._warden.stdout
        with self._warden.stdout as output:
            for lines in split_lines(iter(lambda: os.read(output.fileno(), 2**16), b"")):
                log([line.decode(errors="replace").rstrip("\r") for line in lines])


def split_lines(chunks: Iterator[bytes]) -> Iterator[list[bytes]]:
    """Cuts a long line short, at a space, so that no part of a secret is left unrecognized."""

    def cut(line: bytes) -> bytes:
        if len(line) <= LINE_BYTES:
            return line
        return line[:LINE_BYTES].rpartition(b" ")[0] + b" [a long line was cut]"

    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        rest = rest[: LINE_BYTES + 1]
        if lines:
            yield [cut(line) for line in lines]
    if rest:
        yield [cut(rest)]
