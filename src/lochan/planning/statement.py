"""What the names in one statement mean. Each table is read at one version throughout it."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from lochan.analysis.analyzer import Analyzer
from lochan.analysis.barriers import Supply
from lochan.analysis.environment import NamedSource, View
from lochan.catalog.session_catalog import CATALOG, SessionCatalog, TemporaryView, view_key
from lochan.catalog.store import TableEntry
from lochan.core.errors import AnalysisError, Unsupported, quoted
from lochan.core.json_types import schema_from_json
from lochan.core.settings import NO_OPTIONS, Options, Settings
from lochan.engine.engine import Engine
from lochan.functions.context import Context
from lochan.plan import typed
from lochan.plan.expressions import Arguments, Name
from lochan.plan.frame_relations import Parse
from lochan.plan.operators import Operator, Source
from lochan.plan.relations import DataSource, Pinned, Relation
from lochan.plan.user_functions import UserFunction
from lochan.planning import formats, holding, table_functions
from lochan.planning.path_suffixes import for_reading
from lochan.planning.scans import plan_scans
from lochan.sql.parser import parse_query
from lochan.storage.locations import resolve
from lochan.tables.table import Definition, Snapshot, Table

# A view means what it meant when it was made, so it keeps these.
VIEW_SETTINGS = ("spark.sql.ansi.enabled", "spark.sql.caseSensitive", "spark.sql.session.timeZone")


class Statement:
    """An `analysis.Environment`. A view's query gets one of its own, with the same snapshots."""

    def __init__(self, catalog: SessionCatalog, engine: Engine, settings: Settings) -> None:
        self.catalog = catalog
        self.engine = engine
        self.settings = settings
        self.context = Context(settings, engine.evaluate, catalog.current_database)
        self.views: Mapping[Name, TemporaryView] = catalog.temporary_views
        self.functions: Mapping[str, UserFunction] = catalog.functions
        self.table_functions: Mapping[str, UserFunction] = catalog.table_functions
        self.reach: frozenset[Name] | None = None  # if only some of `views` hide a table
        self.views_read: set[Name] = set()
        self.arguments: Arguments = ()
        self._extent: Any = None  # see `Pinned`
        self._snapshots: dict[tuple[str, str, Options], Snapshot] = {}
        self._feeds: dict[int, tuple[Source, Table]] = {}

    @cached_property
    def analyzer(self) -> Analyzer:
        return Analyzer(self, self.arguments)

    def query(self, relation: Relation) -> Operator:
        """A plan that the engine can run."""
        return plan_scans(self.analyzer.query(relation))

    def collect(self, plan: Operator) -> list[tuple[object, ...]]:
        return self.engine.rows(plan_scans(plan))

    def table(self, name: Name, options: Options) -> NamedSource | View:
        key = view_key(name)
        if (self.reach is None or key in self.reach) and (temporary := self.views.get(key)):
            self.views_read.add(key)
            views = self.views if temporary.captured is None else temporary.captured
            inside = self.inside_view(temporary.database, temporary.settings, views)
            inside.reach, query = temporary.reach, temporary.query
            view = View(name, query, inside, temporary.schema, temporary.reads, query, query)
            return _current(view, options)
        entry = self.catalog.find(name, self.context.database)
        if entry is None:
            return NamedSource(name, self.source(for_reading(self._table_by_path(name, options))))
        qualifier = (CATALOG, entry.database, entry.name)
        if entry.kind != "view":
            source = self.source(self.table_for(entry, options))
            return NamedSource(qualifier, source, entry, qualifier)
        inside = self.inside_stored_view(entry.view_database, entry.view_settings)
        schema, query = schema_from_json(entry.schema), parse_query(entry.view_text)
        view = View(qualifier, query, inside, schema, entry.view_reads, entry, qualifier)
        return _current(view, options)

    def runnable(self, plan: Operator) -> Operator:
        return plan_scans(plan)

    def hold(self, plan: Operator) -> Operator:
        return holding.hold(self.engine, plan)

    def cache(self, key: object) -> Supply | None:
        if (entry := self.catalog.cache.get(key)) is None:
            return None
        return partial(holding.read_cache, self.engine, entry, self.revision)

    def cache_key(self, name: Name) -> object:
        if (key := self.catalog.cache_key(name, self.views)) is None:
            if self.is_path(name):
                raise Unsupported("caching a path by name", "Cache a view or a DataFrame of it.")
            raise self.catalog.not_found(name)
        return key

    def full_name(self, name: Name) -> Name:
        return name if view_key(name) in self.views else self.catalog.qualify(name)

    def revision(self, input: object) -> object:
        """Differs once a write has changed what analysis read there."""
        if feed := self._feeds.get(id(input)):
            input = self.snapshot(feed[1])
        return (input.table.location, input.revision) if isinstance(input, Snapshot) else input

    def locations(self, relation: Relation) -> list[str]:
        """Of the tables that a query reads."""
        analyzer = Analyzer(self)
        analyzer.query(relation)
        return [one.table.location for one in analyzer.inputs if isinstance(one, Snapshot)]

    def pinned(self, node: Pinned) -> "Statement":
        inner = self.inside_view(node.database, {}, node.views)
        inner._extent = node.extent
        return inner

    def data_source(self, read: DataSource) -> Source:
        format = self.format_name(read.format)
        paths = [*read.paths, *([read.options["path"]] if "path" in read.options else [])]
        if not paths:
            raise AnalysisError("UNABLE_TO_INFER_SCHEMA", f"Reading {format} needs a path.")
        options = read.options.without("path")
        if format not in formats.TRANSACTIONAL:
            from lochan.tables.files.table import FilesTable

            locations = [resolve(path, self.settings) for path in paths]
            declared = None if read.schema is None else Definition(read.schema)
            files = FilesTable(format, locations, options, self.engine, self.context, declared)
            return files.snapshot_within(self._extent) if self._extent else files.snapshot()
        if len(paths) > 1 or read.schema is not None:
            raise Unsupported(f"reading {format} from several paths, or with a given schema")
        table = for_reading(self.table_at(format, paths[0], options))
        return table.snapshot_within(self._extent) if self._extent else self.source(table)

    def parsed(self, read: Parse, texts: Operator) -> Source:
        from lochan.tables.files.frame_texts import FrameTexts

        rows = plan_scans(texts)
        return FrameTexts(read.format, rows, read.schema, read.options, self.engine, self.context)

    def table_function(self, name: str, arguments: Sequence[typed.Expression]) -> Source | None:
        read = table_functions.as_read(name, arguments, self.context)
        if read is None:
            return None
        table = self.writable(read.name, read.options)
        if table.format != read.format:
            message = f"`{name}` needs a {read.format} table, and {quoted(*read.name)} is not one."
            raise AnalysisError("INVALID_PARAMETER_VALUE", message)
        return self.source(table)

    def source(self, table: Table) -> Source:
        if feed := table.changes():
            self._feeds[id(feed)] = feed, table
        return feed or self.snapshot(table)

    def snapshot(self, table: Table) -> Snapshot:
        key = (table.format, table.location, table.options)
        if table.format not in formats.TRANSACTIONAL:
            return table.snapshot()
        if key not in self._snapshots:
            self._snapshots[key] = table.snapshot()
        return self._snapshots[key]

    def writable(self, name: Name, options: Options = NO_OPTIONS) -> Table:
        """The table that a command names."""
        entry = self.catalog.find(name)
        if view_key(name) in self.views or (entry and entry.kind == "view"):
            message = f"{quoted(*name)} is a view, and this statement needs a table."
            raise AnalysisError("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", message)
        return self.table_for(entry, options) if entry else self._table_by_path(name, options)

    def table_for(self, entry: TableEntry, options: Options = NO_OPTIONS) -> Table:
        declared = None
        if entry.schema is not None:
            declared = Definition(schema_from_json(entry.schema), entry.partition_columns)
        location = self.catalog.location(entry)
        options = Options(entry.options) | options
        table = formats.table_at(
            entry.format, location, options, self.engine, self.context, declared
        )
        table.name = entry.database, entry.name
        return table

    def table_at(self, format: str, path: str, options: Options = NO_OPTIONS) -> Table:
        location = resolve(path, self.settings)
        return formats.table_at(format, location, options, self.engine, self.context)

    def format_name(self, given: str | None) -> str:
        return formats.format_name(given or self.settings["spark.sql.sources.default"])

    def is_path(self, name: Name) -> bool:
        """Whether it is like delta.`/path`. A database of the format's name comes first."""
        if len(name) != 2 or not formats.is_format(name[0]):
            return False
        return name[0].lower() not in self.catalog.databases() or "/" in name[1]

    def inside_view(
        self, database: str, settings: Mapping[str, str], views: Mapping[Name, TemporaryView]
    ) -> "Statement":
        inner = Statement(self.catalog, self.engine, Settings({**self.settings, **settings}))
        inner.context = Context(inner.settings, self.engine.evaluate, database, self.context.now)
        inner.views = views
        inner.views_read = self.views_read
        inner._snapshots = self._snapshots
        inner._feeds = self._feeds
        return inner

    def inside_stored_view(self, database: str, settings: Mapping[str, str]) -> "Statement":
        """Where nothing temporary is in reach."""
        inner = self.inside_view(database, settings, {})
        inner.functions = inner.table_functions = {}
        return inner

    def _table_by_path(self, name: Name, options: Options) -> Table:
        if not self.is_path(name):
            raise self.catalog.not_found(name)
        return self.table_at(formats.format_name(name[0]), name[1], options)


def _current(view: View, options: Options) -> View:
    if "versionAsOf" in options or "timestampAsOf" in options:
        message = f"{quoted(*view.qualifier)} is a view, which has no earlier versions."
        raise AnalysisError("UNSUPPORTED_FEATURE.TIME_TRAVEL", message)
    return view
