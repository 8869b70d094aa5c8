"""A session that has not ended: a job that runs `interpreter`, and the statements sent to it."""

import shutil
import socket
import sqlite3
import tempfile
import threading
import time
from collections import deque
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from decimal import Decimal
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from lochan.core.errors import IllegalArgument, LochanError
from lochan.jobs.job import DEPLOY_MODE
from lochan.jobs.livy import messages
from lochan.jobs.livy.batch import Batch, submit_command
from lochan.jobs.livy.process import Process
from lochan.jobs.livy.records import Record, Statement, now
from lochan.jobs.livy.store import Store
from lochan.jobs.redaction import Redactor

OUTPUT_BYTES = 64 * 2**20
WAITING_STATEMENTS = 100
_COMPLETION_SECONDS = 30
_MAIN = Path(__file__).with_name("interpreter") / "main.py"
_SQL_ROWS = "livy.rsc.sql.num-rows"
_decode_exactly = msgspec.json.Decoder(float_hook=Decimal).decode
_encode = msgspec.json.Encoder(decimal_format="number").encode


class NotReady(LochanError):
    def __init__(self, state: str) -> None:
        super().__init__("SESSION_NOT_READY", f"Session is in state {state}")


class _Reply(Struct):
    """The first says that the interpreter is ready. Each of the others answers one request."""

    app_id: str | None = None
    spark_ui_url: str | None = None
    output: Raw = Raw()
    candidates: list[str] | None = None


class Session(Batch):
    def __init__(
        self,
        record: Record,
        store: Store,
        redactor: Redactor,
        conf: dict[str, str],
        request: messages.SessionRequest,
        idle_seconds: float,
    ) -> None:
        self._kind = messages.kind(request.kind or "shared")
        rows = conf.pop(_SQL_ROWS, "1000")
        if not (rows.isdecimal() and len(rows) < 10):
            raise IllegalArgument(f"{_SQL_ROWS} should be a count of rows, not '{rows}'.")
        if conf[DEPLOY_MODE] != "client":
            raise IllegalArgument("A session's driver runs beside the server: use client mode.")
        conf.setdefault("spark.app.name", "livy-session")
        command = submit_command(conf, str(_MAIN), [self._kind, rows, str(OUTPUT_BYTES)])
        super().__init__(record, store, redactor, command)
        self._heartbeat_seconds = request.heartbeat_timeout_in_second or 0
        idle, ttl = request.idle_timeout, request.ttl
        self._idle_seconds = idle_seconds if idle is None else messages.seconds(idle)
        self._ttl_seconds = None if ttl is None else messages.seconds(ttl)
        self._heard = self._used = self._born = time.monotonic()
        self._resources = ExitStack()
        self._channel: socket.socket | None = None
        self._next_id = 0
        self._waiting: deque[tuple[Statement, messages.Kind, str]] = deque()
        self._running: Statement | None = None
        self._completions: deque[Future[list[str]]] = deque()

    def _start(self) -> Process:
        classes = tempfile.mkdtemp(dir=self._store.scratch)
        self._resources.callback(shutil.rmtree, classes, ignore_errors=True)
        # Not in the state folder, whose path may be too long for a socket.
        folder = tempfile.TemporaryDirectory(prefix="lochan-")
        listener = socket.socket(socket.AF_UNIX)
        listener.bind(address := f"{folder.name}/socket")
        listener.listen(1)
        # Real Spark serves the classes that Scala statements compile to from this folder.
        submit, *rest = self._command
        process = self._spawn(
            [submit, f"--conf=spark.repl.class.outputDir={classes}", *rest, address]
        )
        threading.Thread(target=self._listen, args=(listener, folder), daemon=True).start()
        return process

    def _listen(self, listener: socket.socket, folder: tempfile.TemporaryDirectory[str]) -> None:
        channel = None
        with folder, listener:
            listener.settimeout(0.2)
            while channel is None:
                if self.record.ended:
                    return
                with suppress(TimeoutError):
                    channel = listener.accept()[0]
        with channel, channel.makefile("rb") as replies:
            self._channel = channel
            try:
                with suppress(ConnectionError):
                    while (line := replies.readline(2 * OUTPUT_BYTES)).endswith(b"\n"):
                        self._receive(msgspec.json.decode(line, type=_Reply))
            except Exception as error:
                self.stop(f"The server could not take a statement's result: {error}", "dead")

    def _receive(self, reply: _Reply) -> None:
        output = self._redacted(reply.output) if reply.output else None
        with self._lock:
            if self.record.ended:
                return
            if reply.candidates is not None:
                self._completions.popleft().set_result(reply.candidates)
                return
            if output is None:
                self.record.app_id, self.record.spark_ui_url = reply.app_id, reply.spark_ui_url
                self._born = time.monotonic()
            elif statement := self._running:
                # A statement that beat its cancellation may have committed: never hide that.
                failed = not bytes(output).startswith(b'{"status":"ok"')
                cancelled = statement.state == "cancelling" and failed
                statement.output = output
                self._complete(statement, "cancelled" if cancelled else "available")
            self._running = None
            self._used = time.monotonic()
            self._advance()

    def _redacted(self, output: Raw) -> Raw:
        text = bytes(output)
        if text.startswith(b'{"status":"ok"'):
            if not self._redactor.knows(text.decode()):
                return Raw(text)
            return Raw(_encode(self._redactor.data(_decode_exactly(text))))
        error = msgspec.json.decode(text)
        error["evalue"] = self._redactor.text(error["evalue"])
        error["traceback"] = [self._redactor.text(line) for line in error["traceback"]]
        return Raw(_encode(error))

    def _advance(self) -> None:
        if self._stopped_as:
            return
        if self._running is None and self._waiting:
            self._running, kind, code = self._waiting.popleft()
            self._running.state, self._running.started = "running", now()
            self._store.save_statement(self.record, self._running)
            self._send(action="run", id=self._running.id, kind=kind, code=code)
        state = "busy" if self._running else "idle"
        if state != self.record.state:
            self.record.state = state
            self._store.save(self.record)

    def _complete(self, statement: Statement, state: str) -> None:
        statement.state, statement.progress, statement.completed = state, 1.0, now()
        self._store.save_statement(self.record, statement)

    def _send(self, **request: object) -> None:
        assert self._channel
        with suppress(OSError):  # the interpreter has died, which `finish` will record
            self._channel.sendall(msgspec.json.encode(request) + b"\n")

    def _use(self) -> None:
        if self.record.state not in ("idle", "busy"):
            raise NotReady(self.record.state)
        self._used = time.monotonic()

    def execute(self, request: messages.StatementRequest) -> Statement:
        kind = self._kind if request.kind is None else messages.kind(request.kind)
        if kind == "shared":
            raise IllegalArgument("Code type should be specified if session kind is shared")
        code = self._redactor.text(request.code)
        with self._lock:
            self._use()
            if len(self._waiting) >= WAITING_STATEMENTS:
                raise IllegalArgument(f"Rejected, {WAITING_STATEMENTS} statements are waiting.")
            statement = Statement(self._next_id, code)
            self._next_id += 1
            if self._running:
                self._store.save_statement(self.record, statement)
            self._waiting.append((statement, kind, request.code))
            self._advance()
            return msgspec.structs.replace(statement)

    def cancel(self, id: int) -> None:
        with self._lock:
            self._use()
            if self._running and self._running.id == id:
                self._running.state = "cancelling"
                self._store.save_statement(self.record, self._running)
                self._send(action="cancel", id=id)
            for entry in [entry for entry in self._waiting if entry[0].id == id]:
                self._waiting.remove(entry)
                self._complete(entry[0], "cancelled")

    def complete(self, request: messages.CompletionRequest) -> list[str]:
        """There are no candidates while a statement runs."""
        kind = messages.kind(request.kind)
        answer: Future[list[str]] = Future()
        with self._lock:
            self._use()
            if self._running or self._completions:
                return []
            self._completions.append(answer)
            self._send(action="complete", kind=kind, code=request.code[: max(request.cursor, 0)])
        with suppress(TimeoutError):
            return answer.result(_COMPLETION_SECONDS)
        return []

    def heartbeat(self) -> None:
        self._heard = time.monotonic()

    def connect(self) -> None:
        self._used = time.monotonic()

    def expiry(self) -> str | None:
        """Why its time is up, if it is."""
        moment = time.monotonic()
        if 0 < self._heartbeat_seconds < moment - self._heard:
            return f"it had no heartbeat for {self._heartbeat_seconds} s"
        if self.record.state == "idle":
            if moment - self._used > self._idle_seconds:
                return f"it was idle for {self._idle_seconds:g} s"
            if self._ttl_seconds is not None and moment - self._born > self._ttl_seconds:
                return f"its ttl of {self._ttl_seconds:g} s has passed"
        return None

    def _interrupt(self) -> None:
        super()._interrupt()
        self.record.state = "shutting_down"
        with suppress(sqlite3.Error):  # a session must stop on a full disk too
            self._store.save(self.record)

    def finish(self) -> None:
        with self._lock, self._resources:
            while self._completions:
                self._completions.pop().set_result([])
            self._waiting.clear()
            abandon_statements(self._store, self.record)
            super().finish()

    def _final_state(self) -> str:
        return self._stopped_as or "dead"


def abandon_statements(store: Store, record: Record) -> None:
    """Those that an ended session left unfinished."""
    for id in store.statement_ids(record, only_unfinished=True):
        statement = store.statement(record, id)
        assert statement
        if statement.state == "waiting":
            statement.state = "cancelled"
        else:
            why = "Interpreter died: the session ended while this ran. Its log says why."
            error = {"execution_count": id, "ename": "Error", "evalue": why, "traceback": []}
            statement.state = "available"
            statement.output = Raw(_encode({"status": "error", **error}))
        statement.progress, statement.completed = 1.0, now()
        store.save_statement(record, statement)
