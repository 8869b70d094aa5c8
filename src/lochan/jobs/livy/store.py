"""The state folder: jobs, their logs and their statements, in one SQLite file."""

import fcntl
import os
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import accumulate, count
from pathlib import Path

import msgspec

from lochan.core.errors import ExecutionError
from lochan.jobs.livy.records import Collection, Record, Statement

FORMAT_VERSION = 1
LOG_BYTES = 4 * 2**20  # of each job, the last ones
STATEMENTS = 100  # of each session, the last ones, as in Livy
STATEMENT_BYTES = 256 * 2**20
_LINE_OVERHEAD = 32
_SCHEMA = f"""
BEGIN;
CREATE TABLE jobs (
    key INTEGER PRIMARY KEY, collection TEXT, id INTEGER, name TEXT, ended INTEGER,
    record BLOB, UNIQUE (collection, id)
);
CREATE TABLE next_ids (collection TEXT PRIMARY KEY, id INTEGER);
INSERT INTO next_ids VALUES ('batches', 0), ('sessions', 0);
CREATE TABLE lines (
    job INTEGER REFERENCES jobs ON DELETE CASCADE, number INTEGER, bytes_so_far INTEGER, line TEXT,
    PRIMARY KEY (job, number)
) WITHOUT ROWID;
CREATE TABLE statements (
    job INTEGER REFERENCES jobs ON DELETE CASCADE, id INTEGER, unfinished INTEGER, statement BLOB,
    PRIMARY KEY (job, id)
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Store:
    """Any thread may call it. A call about a deleted job finds nothing and changes nothing."""

    def __init__(self, folder: Path) -> None:
        self._lock = threading.Lock()
        self.scratch = folder.absolute() / "scratch"
        with ExitStack() as stack:
            try:
                self._open(folder, stack)
            except BlockingIOError:
                message = f"Another server is using {folder}. Give this one its own --state-dir."
                raise ExecutionError("STATE_IN_USE", message) from None
            except (OSError, sqlite3.Error) as error:
                message = f"Cannot keep the server's state in {folder}: {error}."
                raise ExecutionError("STATE_UNUSABLE", message) from None
            self._opened = stack.pop_all()

    def _open(self, folder: Path, stack: ExitStack) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = os.open(folder / "lock", os.O_RDWR | os.O_CREAT, 0o600)
        stack.callback(os.close, lock)
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        (folder / "jobs.db").touch(mode=0o600)  # SQLite gives its other files the same mode
        self._db = sqlite3.connect(folder / "jobs.db", check_same_thread=False)
        stack.callback(self._db.close)
        [version] = self._db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            message = f"{folder} has format {version}, from a newer Lochan. Upgrade to use it."
            raise ExecutionError("STATE_TOO_NEW", message)
        self._db.executescript(
            "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "PRAGMA foreign_keys = ON;"
        )
        if version == 0:
            # This fails if the folder is someone's own, which must not be emptied.
            self.scratch.mkdir(mode=0o700)
            self._db.executescript(_SCHEMA)
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(mode=0o700, exist_ok=True)

    def close(self) -> None:
        with self._lock:
            self._opened.close()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._db:
            yield self._db

    def add(self, record: Record) -> None:
        """Gives the record its id."""
        with self._transaction() as db:
            [(record.id,)] = db.execute(
                "UPDATE next_ids SET id = id + 1 WHERE collection = ? RETURNING id - 1",
                (record.collection,),
            )
            db.execute(
                "INSERT INTO jobs (collection, id, name, record) VALUES (?, ?, ?, ?)",
                (record.collection, record.id, record.name, msgspec.json.encode(record)),
            )

    def save(self, record: Record) -> None:
        with self._transaction() as db:
            values = (record.ended, msgspec.json.encode(record), _key(db, record))
            db.execute("UPDATE jobs SET ended = ?, record = ? WHERE key = ?", values)

    def delete(self, record: Record) -> None:
        with self._transaction() as db:
            db.execute("DELETE FROM jobs WHERE key = ?", (_key(db, record),))

    def keep_newest(self, collection: Collection, ended_jobs: int) -> None:
        with self._transaction() as db:
            db.execute(
                "DELETE FROM jobs WHERE key IN (SELECT key FROM jobs WHERE collection = ? "
                "AND ended IS NOT NULL ORDER BY ended DESC LIMIT -1 OFFSET ?)",
                (collection, ended_jobs),
            )

    def find(self, collection: Collection, id_or_name: int | str) -> Record | None:
        """The newest, if several have had the name."""
        column = "id" if isinstance(id_or_name, int) else "name"
        condition = f"collection = ? AND {column} = ? ORDER BY id DESC LIMIT 1"
        return next(iter(self._records(condition, collection, id_or_name)), None)

    def page(self, collection: Collection, start: int = 0, size: int = -1) -> list[Record]:
        return self._records("collection = ? ORDER BY id LIMIT ? OFFSET ?", collection, size, start)

    def total(self, collection: Collection) -> int:
        with self._transaction() as db:
            [(total,)] = db.execute("SELECT count(*) FROM jobs WHERE collection = ?", (collection,))
        return int(total)

    def unfinished(self) -> list[Record]:
        return self._records("ended IS NULL")

    def _records(self, condition: str, *values: object) -> list[Record]:
        with self._transaction() as db:
            rows = db.execute(f"SELECT record FROM jobs WHERE {condition}", values).fetchall()
        return [msgspec.json.decode(text, type=Record) for (text,) in rows]

    def append_log(self, record: Record, lines: list[str]) -> None:
        with self._transaction() as db:
            if (job := _key(db, record)) is None:
                return
            last = "SELECT number, bytes_so_far FROM lines WHERE job = ? ORDER BY 1 DESC LIMIT 1"
            number, so_far = db.execute(last, (job,)).fetchone() or (-1, 0)
            sizes = (len(line.encode()) + _LINE_OVERHEAD for line in lines)
            _, *ends = accumulate(sizes, initial=so_far)
            rows = zip(count(number + 1), ends, lines)
            db.executemany(f"INSERT INTO lines VALUES ({job}, ?, ?, ?)", rows)
            if ends[-1] > LOG_BYTES:
                db.execute(
                    "DELETE FROM lines WHERE job = :job AND number < (SELECT number FROM lines "
                    "WHERE job = :job AND bytes_so_far > :start ORDER BY number LIMIT 1)",
                    {"job": job, "start": ends[-1] - LOG_BYTES},
                )

    def log(self, record: Record, start: int = -1, size: int = 100) -> tuple[int, int, list[str]]:
        """Livy's `from`, `total` and lines. A negative start is the tail; a negative size, all."""
        with self._transaction() as db:
            job = _key(db, record)
            [(first, last)] = db.execute(
                "SELECT (SELECT min(number) FROM lines WHERE job = :job), "
                "(SELECT max(number) FROM lines WHERE job = :job)",
                {"job": job},
            )
            if first is None:
                return max(start, 0), 0, []
            total = last - first + 1
            size = total if size < 0 else size
            start = max(0, total - size) if start < 0 else start
            query = "SELECT line FROM lines WHERE job = ? AND number >= ? ORDER BY number LIMIT ?"
            lines = [line for (line,) in db.execute(query, (job, first + start, size))]
        if first and lines and start == 0:
            lines[0] = f"[{first + 1} earlier lines were dropped]"
        return start, total, lines

    def save_statement(self, record: Record, statement: Statement) -> None:
        with self._transaction() as db:
            if (job := _key(db, record)) is None:
                return
            row = (job, statement.id, not statement.completed, msgspec.json.encode(statement))
            db.execute("REPLACE INTO statements VALUES (?, ?, ?, ?)", row)
            if statement.completed:
                db.execute(
                    "DELETE FROM statements WHERE job = :job AND id != :id AND id IN (SELECT id "
                    "FROM (SELECT id, count(*) OVER newer AS place, sum(size) OVER newer AS size "
                    "FROM (SELECT id, length(statement) AS size FROM statements WHERE job = :job "
                    "AND NOT unfinished) WINDOW newer AS (ORDER BY id DESC)) "
                    "WHERE place > :places OR size > :size)",
                    {"job": job, "id": statement.id, "places": STATEMENTS, "size": STATEMENT_BYTES},
                )

    def statement_ids(self, record: Record, only_unfinished: bool = False) -> list[int]:
        with self._transaction() as db:
            query = "SELECT id FROM statements WHERE job = ? AND unfinished >= ? ORDER BY id"
            return [id for (id,) in db.execute(query, (_key(db, record), only_unfinished))]

    def statement(self, record: Record, id: int) -> Statement | None:
        with self._transaction() as db:
            query = "SELECT statement FROM statements WHERE job = ? AND id = ?"
            row = db.execute(query, (_key(db, record), id)).fetchone()
        return msgspec.json.decode(row[0], type=Statement) if row else None


def _key(db: sqlite3.Connection, record: Record) -> int | None:
    query = "SELECT key FROM jobs WHERE collection = ? AND id = ?"
    row = db.execute(query, (record.collection, record.id)).fetchone()
    return int(row[0]) if row else None
