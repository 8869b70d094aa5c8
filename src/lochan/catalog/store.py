"""The warehouse's databases, tables and views, in a SQLite file that processes can share."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, Literal

import msgspec
from msgspec import Struct

from lochan.core.errors import ExecutionError, Unsupported

FILE_NAME = "_lochan_catalog.db"
FORMAT_VERSION = 1

_TABLES = (
    "CREATE TABLE databases (name TEXT PRIMARY KEY, entry TEXT NOT NULL)",
    "CREATE TABLE tables (database TEXT, name TEXT, entry TEXT NOT NULL,"
    " PRIMARY KEY (database, name))",
)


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
    created: int = msgspec.field(default_factory=lambda: time.time_ns() // 1_000_000)


class Store:
    """Names are lower-case. The file is made by the first change, not by a lookup."""

    def __init__(self, warehouse: str) -> None:
        self._path = os.path.join(warehouse, FILE_NAME)

    def databases(self) -> list[DatabaseEntry]:
        rows = self._select("SELECT entry FROM databases ORDER BY name")
        return [msgspec.json.decode(row, type=DatabaseEntry) for row in rows]

    def tables(self, database: str) -> list[TableEntry]:
        rows = self._select("SELECT entry FROM tables WHERE database = ? ORDER BY name", database)
        return [msgspec.json.decode(row, type=TableEntry) for row in rows]

    def table(self, database: str, name: str) -> TableEntry | None:
        query = "SELECT entry FROM tables WHERE database = ? AND name = ?"
        rows = self._select(query, database, name)
        return msgspec.json.decode(rows[0], type=TableEntry) if rows else None

    def put_database(self, entry: DatabaseEntry, replace: bool = False) -> bool:
        """False if the name is taken, here and in `put_table` and `rename_table`."""
        statement = f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO databases VALUES (?, ?)"
        return self._change(statement, entry.name, _encode(entry))

    def put_table(self, entry: TableEntry, replace: bool = False) -> bool:
        statement = f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO tables VALUES (?, ?, ?)"
        return self._change(statement, entry.database, entry.name, _encode(entry))

    def rename_table(self, old: TableEntry, new: TableEntry) -> bool:
        return self._change(
            "UPDATE OR IGNORE tables SET database = ?, name = ?, entry = ?"
            " WHERE database = ? AND name = ?",
            *(new.database, new.name, _encode(new), old.database, old.name),
        )

    def drop_database(self, name: str) -> bool:
        return self._change("DELETE FROM databases WHERE name = ?", name)

    def drop_table(self, entry: TableEntry) -> bool:
        """False if another process dropped it first."""
        statement = "DELETE FROM tables WHERE database = ? AND name = ?"
        return self._change(statement, entry.database, entry.name)

    def _select(self, query: str, *values: str) -> list[str]:
        if not os.path.exists(self._path):
            return []
        with self._connect() as db:
            return [row[0] for row in db.execute(query, values)] if self._version(db) else []

    def _change(self, statement: str, *values: str) -> bool:
        os.makedirs(os.path.dirname(self._path), exist_ok=True)
        with self._connect() as db, db:
            db.execute("BEGIN IMMEDIATE")
            if not self._version(db):
                for definition in (*_TABLES, f"PRAGMA user_version = {FORMAT_VERSION}"):
                    db.execute(definition)
            return db.execute(statement, values).rowcount > 0

    def _version(self, db: sqlite3.Connection) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            feature = f"version {version} of the catalog format, which {self._path} has"
            raise Unsupported(feature, "Upgrade Lochan.")
        return version

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=60, isolation_level=None)) as db:
                yield db
        except sqlite3.Error as error:
            raise ExecutionError("CATALOG_ERROR", f"Cannot use {self._path}: {error}.") from None


def _encode(entry: DatabaseEntry | TableEntry) -> str:
    return msgspec.json.encode(entry).decode()
