"""A job that has not ended: one `lochan submit`, from the queue to its exit."""

import logging
import os
import sqlite3
import threading
from collections.abc import Mapping, Sequence

from lochan.core.errors import IllegalArgument
from lochan.jobs.livy.process import Process
from lochan.jobs.livy.records import Record, now
from lochan.jobs.livy.store import Store
from lochan.jobs.redaction import Redactor

_log = logging.getLogger(__name__)


def submit_command(
    conf: Mapping[str, str], file: str, arguments: Sequence[str], main_class: str | None = None
) -> list[str]:
    """Each value is joined to its flag, and `--` ends the flags, so no text can become one."""
    flags = [f"--properties-file={os.devnull}"]  # `conf` already has the defaults
    flags += [f"--conf={key}={value}" for key, value in conf.items()]
    flags += [f"--class={main_class}"] if main_class else []
    command = ["submit", *flags, "--", file, *arguments]
    if any("\0" in word for word in command):
        raise IllegalArgument("A job's file, arguments and settings cannot hold a NUL character.")
    return command


class Batch:
    def __init__(
        self, record: Record, store: Store, redactor: Redactor, command: list[str]
    ) -> None:
        self.record = record
        self.ended = threading.Event()
        self._store = store
        self._redactor = redactor
        self._command = command
        self._lock = threading.RLock()
        self._process: Process | None = None
        self._stopped_as: str | None = None  # the state to end in, once it has been told to stop

    def log(self, *lines: str) -> None:
        try:
            self._store.append_log(self.record, self._redactor.text("\n".join(lines)).split("\n"))
        except sqlite3.Error as error:  # a full disk must not block the job on its output
            _log.warning("Lines of a job's log were lost: %s.", error)

    def run(self) -> None:
        """Returns when its last process has ended."""
        try:
            with self._lock:
                if self._stopped_as:
                    return
                self.record.started = now()
                self._process = self._start()
                self._store.save(self.record)
            self.record.exit_code = self._process.wait()
        except (OSError, sqlite3.Error) as error:
            self.log(f"The job could not be started: {error}.")
            if self._process:
                self._process.stop()
                self._process.wait()

    def _start(self) -> Process:
        self.record.state = "running"
        return self._spawn(self._command)

    def _spawn(self, command: list[str]) -> Process:
        return Process(command, lambda lines: self.log(*lines))

    def stop(self, reason: str, state: str = "killed") -> None:
        with self._lock:
            if self._stopped_as is None and self.record.ended is None:
                self._stopped_as = state
                self.log(reason)
                self._interrupt()

    def _interrupt(self) -> None:
        if self._process:
            self._process.stop()

    def finish(self) -> None:
        with self._lock:
            if self.record.exit_code and not self._stopped_as:
                self.log(f"The job ended with exit code {self.record.exit_code}.")
            self.record.state = self._final_state()
            self.record.ended = now()
            self._store.save(self.record)

    def _final_state(self) -> str:
        return self._stopped_as or ("success" if self.record.exit_code == 0 else "dead")
