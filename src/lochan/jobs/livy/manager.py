"""All of a server's jobs: their queue, their ends and their recovery."""

import logging
import os
import sqlite3
import threading
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from lochan.core.errors import IllegalArgument, Unsupported
from lochan.jobs.job import DEPLOY_MODE, PROXY_USER, uses_spark, with_defaults
from lochan.jobs.livy import messages
from lochan.jobs.livy.batch import Batch, submit_command
from lochan.jobs.livy.records import COLLECTIONS, Collection, Record, now
from lochan.jobs.livy.session import NotReady, Session, abandon_statements
from lochan.jobs.livy.store import Store
from lochan.jobs.redaction import Redactor
from lochan.spark_connect.deployment import ENGINE

_log = logging.getLogger(__name__)
_NAME_LENGTH = 1_000


class Limits(Struct, frozen=True):
    batches: int = max(4, os.cpu_count() or 1)  # that run at once
    sessions: int = 16
    queued: int = 100  # of each
    retained: int = 1_000  # ended jobs, of each
    idle_seconds: float = 3_600


class Manager:
    """`conf` and the properties file hold the settings that every job starts from.

    As in Livy, a request's `proxyUser` counts only on a server that `impersonates`.
    """

    def __init__(
        self,
        folder: Path,
        conf: Mapping[str, str],
        token: str,
        limits: Limits,
        properties_file: Path | None = None,
        impersonates: bool = False,
    ) -> None:
        self._given, self._properties_file = dict(conf), properties_file
        self.conf = self._settings({})
        self.store = Store(folder)
        self.redactor = Redactor([("token", token), *os.environ.items(), *self.conf.items()])
        self._limits = limits
        self._impersonates = impersonates
        self._lock = threading.RLock()
        self._jobs: dict[Collection, dict[int, Batch]] = {name: {} for name in COLLECTIONS}
        self._queues: dict[Collection, list[Batch]] = {name: [] for name in COLLECTIONS}
        self._closing = threading.Event()
        self._recover()
        threading.Thread(target=self._expire_sessions, daemon=True).start()

    def _settings(self, requested: dict[str, str]) -> dict[str, str]:
        return with_defaults(self._given | requested, self._properties_file)

    def _recover(self) -> None:
        """Nothing runs again by itself: a job may have committed before the server died."""
        for record in self.store.unfinished():
            when = "while this job ran" if record.started else "before this job started"
            self.store.append_log(record, [f"The server died {when}."])
            abandon_statements(self.store, record)
            record.state, record.ended = "dead", now()
            self.store.save(record)

    def create(self, request: messages.JobRequest, owner: str | None) -> Record:
        if isinstance(request, messages.BatchRequest):
            return self._admit(self._batch(request, owner))
        return self._admit(self._session(request, owner))

    def _batch(self, request: messages.BatchRequest, owner: str | None) -> Batch:
        conf = self._as_user(self._settings(request.settings()), request.proxy_user)
        file, arguments = messages.absolute(request.file), request.arguments()
        command = submit_command(conf, file, arguments, request.class_name)
        redactor = self.redactor.for_job(conf, arguments)
        record = _record("batches", request, owner, conf, redactor)
        record.request["args"] = redactor.arguments(arguments)
        return Batch(record, self.store, redactor, command)

    def _session(self, request: messages.SessionRequest, owner: str | None) -> Session:
        kind = messages.kind(request.kind or "shared")
        conf = self._settings({DEPLOY_MODE: "client"} | request.settings())
        conf |= {ENGINE: "spark"} if kind == "spark" else {}
        conf = self._as_user(conf, request.proxy_user)
        redactor = self.redactor.for_job(conf, ())
        record = _record("sessions", request, owner, conf, redactor)
        record.request["kind"] = kind
        return Session(record, self.store, redactor, conf, request, self._limits.idle_seconds)

    def _as_user(self, conf: dict[str, str], user: str | None) -> dict[str, str]:
        if not (user and self._impersonates):
            return conf
        if not uses_spark(conf):
            advice = f"Leave it out, or run the job on real Spark, with {ENGINE}=spark."
            raise Unsupported("proxyUser on the embedded engine", advice)
        return conf | {PROXY_USER: user}

    def _admit(self, job: Batch) -> Record:
        record = job.record
        with self._lock:
            jobs, queue = self._jobs[record.collection], self._queues[record.collection]
            if self._closing.is_set():
                raise IllegalArgument("Rejected, the server is stopping.")
            if record.name and any(
                other.record.name == record.name and not other.record.ended
                for other in jobs.values()
            ):
                raise IllegalArgument(f"Duplicate session name: {record.name}")
            places = getattr(self._limits, record.collection)
            if len(jobs) >= places + self._limits.queued:
                raise IllegalArgument(
                    "Rejected, too many sessions are being created! "
                    f"{places} {record.collection} are running, and {len(queue)} are waiting."
                )
            self.store.add(record)
            if record.request["proxyUser"] and not self._impersonates:
                job.log("proxyUser is not used: the server was started without --impersonate.")
            if len(jobs) >= places:
                job.log(f"Waiting in the queue: at most {places} {record.collection} run at once.")
            jobs[record.id] = job
            queue.append(job)
            admitted = msgspec.structs.replace(record)
            self._start_next(record.collection)
        return admitted

    def _start_next(self, collection: Collection) -> None:
        jobs, queue = self._jobs[collection], self._queues[collection]
        has_room = len(jobs) - len(queue) < getattr(self._limits, collection)
        if queue and has_room and not self._closing.is_set():
            threading.Thread(target=self._run, args=(queue.pop(0),), daemon=True).start()

    def _run(self, job: Batch) -> None:
        collection = job.record.collection
        try:
            job.run()
            job.finish()
            self.store.keep_newest(collection, self._limits.retained)
        finally:
            with self._lock:
                del self._jobs[collection][job.record.id]
                self._start_next(collection)
            job.ended.set()

    def find(self, collection: Collection, id_or_name: int | str) -> Record | None:
        """Any call about a session is its heartbeat."""
        record = self.store.find(collection, id_or_name)
        if record and isinstance(job := self._jobs[collection].get(record.id), Session):
            job.heartbeat()
        return record

    def session(self, record: Record) -> Session:
        if not isinstance(job := self._jobs["sessions"].get(record.id), Session):
            raise NotReady(record.state if record.ended else "dead")
        return job

    def stop(self, record: Record, reason: str) -> None:
        """Returns when its processes have ended."""
        if job := self._jobs[record.collection].get(record.id):
            self._signal(job, reason)
            job.ended.wait()

    def _signal(self, job: Batch, reason: str) -> None:
        job.stop(reason)
        with self._lock:
            if job in (queue := self._queues[job.record.collection]):
                queue.remove(job)
                self._run(job)  # only records its end

    def delete(self, record: Record) -> None:
        self.stop(record, "The job was deleted.")
        self.store.delete(record)

    def _expire_sessions(self) -> None:
        while not self._closing.wait(0.5):
            for job in list(self._jobs["sessions"].values()):
                if isinstance(job, Session) and (reason := job.expiry()):
                    _log.warning("Deleting session %d: %s.", job.record.id, reason)
                    try:
                        self.delete(job.record)
                    except sqlite3.Error as error:  # the other sessions must still expire
                        _log.warning("Its record stays: %s.", error)

    def close(self) -> None:
        with self._lock:
            self._closing.set()
            jobs = [job for collection in self._jobs.values() for job in collection.values()]
        for job in jobs:
            self._signal(job, "The server was stopped.")
        for job in jobs:
            job.ended.wait()
        self.store.close()


def _record(
    collection: Collection,
    request: messages.JobRequest,
    owner: str | None,
    conf: Mapping[str, str],
    redactor: Redactor,
) -> Record:
    if len(request.name or "") > _NAME_LENGTH:
        raise IllegalArgument(f"A name has at most {_NAME_LENGTH} characters.")
    fields = {
        key: redactor.text(value) if isinstance(value, str) else value
        for key, value in msgspec.to_builtins(request).items()
    }
    for key in ("jars", "pyFiles", "files", "archives"):
        fields[key] = [redactor.text(path) for path in fields[key] or ()]
    fields["conf"] = redactor.conf(request.given_conf())
    name, owner, user = redactor.data([request.name, owner, conf.get(PROXY_USER)])
    return Record(collection, -1, name, owner, fields, now(), proxy_user=user)
