"""The catalog as one session sees it: with its current database and its temporary views."""

import os
import re
import zlib
from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cached_property

from msgspec import Struct

from lochan.catalog.cache import CacheEntry
from lochan.catalog.store import DEFAULT_DATABASE, DatabaseEntry, Store, TableEntry
from lochan.core.errors import AnalysisError, quoted, suggestion
from lochan.core.settings import DEFAULTS, WAREHOUSE, Settings
from lochan.core.types import StructType
from lochan.plan.expressions import Name
from lochan.plan.relations import Relation
from lochan.plan.user_functions import UserFunction
from lochan.storage.locations import canonical, join, resolve, storage_for, to_uri

CATALOG = "spark_catalog"
GLOBAL_TEMP = "global_temp"


class TemporaryView(Struct, frozen=True):
    """A DataFrame's view keeps the temporary views that it was made from, in `captured`.

    One made by SQL keeps only their names, in `reach`, and a schema as `analysis.View` describes.
    """

    name: str
    query: Relation
    database: str
    settings: Mapping[str, str]
    captured: "Mapping[Name, TemporaryView] | None" = None
    reach: frozenset[Name] | None = None
    schema: StructType | None = None
    reads: tuple[str, ...] = ()


class SessionCatalog:
    def __init__(self, settings: Settings, parent: "SessionCatalog | None" = None) -> None:
        self._settings = settings
        self.current_database = DEFAULT_DATABASE
        self.cache: dict[object, CacheEntry] = {}
        self.functions: dict[str, UserFunction] = {}  # by their names in lower case
        self.table_functions: dict[str, UserFunction] = {}
        self._local_views: dict[Name, TemporaryView] = {}
        self._global_views: dict[Name, TemporaryView] = parent._global_views if parent else {}

    @cached_property
    def warehouse(self) -> str:
        """Fixed at its first use, as a PySpark builder's settings arrive after the session."""
        given = dict(self._settings).get(WAREHOUSE)
        # As in Spark, the default is local whatever `fs.defaultFS` says.
        return resolve(given, self._settings) if given else os.path.abspath(DEFAULTS[WAREHOUSE])

    @cached_property
    def store(self) -> Store:
        return Store(self.warehouse, storage_for(self.warehouse, self._settings))

    @property
    def temporary_views(self) -> dict[Name, TemporaryView]:
        """By `view_key`."""
        return self._local_views | self._global_views

    def put_temporary_view(self, name: Name, view: TemporaryView) -> None:
        (self._local_views if len(name) == 1 else self._global_views)[view_key(name)] = view

    def drop_temporary_view(self, name: Name) -> bool:
        views = self._local_views if len(name) == 1 else self._global_views
        if view := views.pop(view_key(name), None):
            self.cache.pop(view.query, None)
        return view is not None

    def cache_key(
        self, name: Name, views: Mapping[Name, TemporaryView], database: str | None = None
    ) -> object | None:
        """None if no view or table has the name."""
        if view := views.get(view_key(name)):
            return view.query
        entry = self.find(name, database)
        return entry and (CATALOG, entry.database, entry.name)

    def release_orphans(self) -> None:
        """Forgets what was cached by a name that has since been dropped or replaced."""
        for key, entry in list(self.cache.items()):
            if entry.name and self.cache_key(entry.name, self.temporary_views) != key:
                self.cache.pop(key, None)

    def databases(self) -> dict[str, DatabaseEntry]:
        default = DatabaseEntry(DEFAULT_DATABASE, comment="default database")
        return {entry.name: entry for entry in (default, *self.store.databases())}

    def database(self, name: str) -> DatabaseEntry:
        known = self.databases()
        if name not in known:
            hint = suggestion(name, known) or " CREATE DATABASE makes one."
            message = f"The schema {quoted(name)} cannot be found.{hint}"
            raise AnalysisError("SCHEMA_NOT_FOUND", message)
        return known[name]

    def database_location(self, entry: DatabaseEntry) -> str:
        if entry.location is None and entry.name == DEFAULT_DATABASE:
            return self.warehouse
        return entry.location or f"{self.warehouse}/{entry.name}.db"

    def database_name(self, name: Name) -> str:
        parts = [part.lower() for part in name]
        if parts[:-1] not in ([], [CATALOG]):
            raise AnalysisError("SCHEMA_NOT_FOUND", f"The schema {quoted(*name)} cannot be found.")
        return parts[-1]

    def qualify(self, name: Name, database: str | None = None) -> tuple[str, str]:
        """The database and the name, as the store keeps them."""
        parts = [part.lower() for part in name]
        if len(parts) > 1 and parts[0] == CATALOG:
            del parts[0]
        if len(parts) > 2:
            message = f"The only catalog is {CATALOG}, so {quoted(*name)} names no table."
            raise AnalysisError("REQUIRES_SINGLE_PART_NAMESPACE", message)
        return parts[0] if len(parts) == 2 else database or self.current_database, parts[-1]

    def find(self, name: Name, database: str | None = None) -> TableEntry | None:
        return self.store.table(*self.qualify(name, database))

    def not_found(self, name: Name) -> AnalysisError:
        message = f"The table or view {quoted(*name)} cannot be found.{self._meant(name)}"
        return AnalysisError("TABLE_OR_VIEW_NOT_FOUND", message)

    def _meant(self, name: Name) -> str:
        database, table = self.qualify(name)
        if "/" in table:
            return " A path needs its format, as in delta.`/data/t` or parquet.`/data/t`."
        known = [entry.name for entry in self.store.tables(database)]
        if hint := suggestion(table, [*known, *(key[0] for key in self._local_views)]):
            return hint
        homes = (other for other in self.databases() if self.store.table(other, table))
        home = next(homes, None)
        return "" if home is None else f" Did you mean {quoted(home, table)}?"

    def location(self, entry: TableEntry) -> str:
        return join(self.warehouse, entry.location)

    def lock(self, database: str, directory_name: str) -> AbstractContextManager[object]:
        """Held while a table's directory is filled or emptied, and the catalog is told."""
        digest = zlib.crc32(f"{database}.{directory_name}".encode())
        storage = storage_for(self.warehouse, self._settings)
        return storage.lock(self.warehouse, f"table-{digest:08x}")

    def tables_inside(self, directory: str) -> dict[tuple[str, str], str]:
        """The names of the tables at or below a directory, and their paths from there."""
        root = _without_links(directory)
        found = {
            (entry.database, entry.name): f"{_without_links(self.location(entry))}/"
            for database in self.databases()
            for entry in self.store.tables(database)
            if entry.kind != "view"
        }
        return {
            name: path.removeprefix(root).strip("/")
            for name, path in found.items()
            if path.startswith(f"{root}/")
        }

    def under(self, directory: str, location: str) -> str:
        """Spark takes a relative LOCATION from the directory of the database or the warehouse."""
        is_relative = location and not location.startswith("/") and ":/" not in location
        return resolve(
            to_uri(f"{directory}/{location}") if is_relative else location, self._settings
        )

    def managed_location(self, database: str, name: str) -> str:
        """As `TableEntry.location` holds it."""
        location = f"{self.database_location(self.database(database))}/{name}"
        return location.removeprefix(f"{self.warehouse}/")


def _without_links(location: str) -> str:
    return os.path.realpath(location) if location.startswith("/") else canonical(location)


def view_key(name: Name) -> Name:
    return tuple(part.lower() for part in name)


def check_name(name: str) -> None:
    """A name becomes a directory, so it must not be able to lead anywhere else."""
    if not re.fullmatch(r"\w+", name, re.ASCII):
        message = f"{quoted(name)} is not a valid name: use only letters, digits and _."
        raise AnalysisError("INVALID_SCHEMA_OR_RELATION_NAME", message)
