"""The warehouse's databases, tables and views, in a SQLite database that processes can share."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import msgspec
from msgspec import Struct

from lochan.catalog.database_file import LocalFile, NumberedCopies, Work
from lochan.core.errors import AnalysisError, ConflictError, ExecutionError, Unsupported, quoted
from lochan.storage.base import Storage

DEFAULT_DATABASE = "default"
FILE_NAME = "_lochan_catalog.db"
FORMAT_VERSION = 1

_TABLES = (
    "CREATE TABLE databases (name TEXT PRIMARY KEY, entry TEXT NOT NULL)",
    "CREATE TABLE tables (database TEXT, name TEXT, entry TEXT NOT NULL,"
    " PRIMARY KEY (database, name))",
)
_BY_NAME = "WHERE database = ? AND name = ?"
_TABLE = f"SELECT entry FROM tables {_BY_NAME}"
_DATABASE = "SELECT entry FROM databases WHERE name = ?"


class DatabaseEntry(Struct, frozen=True):
    name: str
    location: str | None = None  # None is its usual place in the warehouse
    comment: str = ""
    properties: dict[str, str] = {}


class TableEntry(Struct, frozen=True):
    """Delta and Hudi keep their own schema, so only plain files and views have one here.

    A relative `location` is inside the warehouse, which can therefore be moved.
    """

    database: str
    name: str
    kind: Literal["managed", "external", "view"]
    format: str = ""
    location: str = ""
    schema: Any = None  # Spark's JSON
    partition_columns: tuple[str, ...] = ()
    options: dict[str, str] = {}
    properties: dict[str, str] = {}
    comment: str | None = None
    view_text: str = ""
    view_database: str = ""
    view_settings: dict[str, str] = {}
    view_reads: tuple[str, ...] = ()  # the query's own names for the columns, or none: by position
    created: int = msgspec.field(default_factory=lambda: time.time_ns() // 1_000_000)


def plain_names(names: tuple[str, ...]) -> tuple[str, ...]:
    """For `view_reads`. Engines and their releases name an expression in different ways."""
    return names if all(map(str.isidentifier, names)) else ()


class Store:
    """Names are lower-case. The file is made by the first change, not by a lookup.

    A change that is given the entry as it was read raises `ConflictError` if it is so no longer.
    """

    def __init__(self, warehouse: str, storage: Storage) -> None:
        path = f"{warehouse}/{FILE_NAME}"
        self._file = LocalFile(path) if path.startswith("/") else NumberedCopies(storage, path)

    def databases(self) -> list[DatabaseEntry]:
        rows = self._select("SELECT entry FROM databases ORDER BY name")
        return [msgspec.json.decode(row, type=DatabaseEntry) for row in rows]

    def tables(self, database: str) -> list[TableEntry]:
        rows = self._select("SELECT entry FROM tables WHERE database = ? ORDER BY name", database)
        return [msgspec.json.decode(row, type=TableEntry) for row in rows]

    def table(self, database: str, name: str) -> TableEntry | None:
        rows = self._select(_TABLE, database, name)
        return msgspec.json.decode(rows[0], type=TableEntry) if rows else None

    def put_database(self, entry: DatabaseEntry) -> bool:
        """False if the name is taken, here and in `put_table` and `update_table`."""
        statement = "INSERT OR IGNORE INTO databases VALUES (?, ?)"
        return self._change(lambda db: _changes(db, statement, entry.name, _encode(entry)))

    def update_database(self, old: DatabaseEntry, new: DatabaseEntry) -> None:
        def update(db: sqlite3.Connection) -> bool:
            row = db.execute(_DATABASE, (old.name,)).fetchone()
            if row or old.name != DEFAULT_DATABASE:
                _check_unchanged(row, old)
            return _changes(db, "REPLACE INTO databases VALUES (?, ?)", new.name, _encode(new))

        self._change(update)

    def drop_database(self, name: str) -> bool:
        def drop(db: sqlite3.Connection) -> bool:
            if db.execute("SELECT 1 FROM tables WHERE database = ?", (name,)).fetchone():
                raise _conflict(name)
            return _changes(db, "DELETE FROM databases WHERE name = ?", name)

        return self._change(drop)

    def put_table(self, entry: TableEntry, replace: bool = False) -> bool:
        def put(db: sqlite3.Connection) -> bool:
            database = entry.database
            if database != DEFAULT_DATABASE and not db.execute(_DATABASE, (database,)).fetchone():
                message = f"The schema {quoted(database)} cannot be found."
                raise AnalysisError("SCHEMA_NOT_FOUND", message)
            verb = "REPLACE" if replace else "INSERT OR IGNORE"
            values = database, entry.name, _encode(entry)
            return _changes(db, f"{verb} INTO tables VALUES (?, ?, ?)", *values)

        return self._change(put)

    def update_table(self, old: TableEntry, new: TableEntry) -> bool:
        """`new` may have another name, in the same database."""

        def update(db: sqlite3.Connection) -> bool:
            _check_unchanged(db.execute(_TABLE, (old.database, old.name)).fetchone(), old)
            statement = f"UPDATE OR IGNORE tables SET name = ?, entry = ? {_BY_NAME}"
            return _changes(db, statement, new.name, _encode(new), old.database, old.name)

        return self._change(update)

    def drop_table(self, entry: TableEntry) -> bool:
        def drop(db: sqlite3.Connection) -> bool:
            _check_unchanged(db.execute(_TABLE, (entry.database, entry.name)).fetchone(), entry)
            return _changes(db, f"DELETE FROM tables {_BY_NAME}", entry.database, entry.name)

        return self._change(drop)

    def _select(self, query: str, *values: str) -> list[str]:
        def select(db: sqlite3.Connection) -> list[str]:
            return [row[0] for row in db.execute(query, values)] if self._version(db) else []

        with self._clear_errors():
            return self._file.read(select)

    def _change(self, work: Work[bool]) -> bool:
        def change(db: sqlite3.Connection) -> bool:
            if not self._version(db):
                for definition in (*_TABLES, f"PRAGMA user_version = {FORMAT_VERSION}"):
                    db.execute(definition)
            return work(db)

        with self._clear_errors():
            return self._file.change(change)

    def _version(self, db: sqlite3.Connection) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            feature = f"version {version} of the catalog format, which {self._file.path} has"
            raise Unsupported(feature, "Upgrade Lochan.")
        return version

    @contextmanager
    def _clear_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            message = f"Cannot use {self._file.path}: {error}."
            raise ExecutionError("CATALOG_ERROR", message) from None


def _changes(db: sqlite3.Connection, statement: str, *values: str) -> bool:
    return db.execute(statement, values).rowcount > 0


def _check_unchanged(row: tuple[str] | None, entry: DatabaseEntry | TableEntry) -> None:
    if row is None or msgspec.json.decode(row[0], type=type(entry)) != entry:
        raise _conflict(entry.name)


def _conflict(name: str) -> ConflictError:
    message = f"Another writer changed {quoted(name)} in the catalog at the same time."
    return ConflictError("CONCURRENT_CATALOG_CHANGE", message)


def _encode(entry: DatabaseEntry | TableEntry) -> str:
    return msgspec.json.encode(entry).decode()
