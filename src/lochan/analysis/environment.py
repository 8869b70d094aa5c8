"""What analysis is handed: everything that a name in a query can mean."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from lochan.core.settings import Options
from lochan.functions.context import Context
from lochan.plan import typed
from lochan.plan.expressions import Name
from lochan.plan.operators import Operator, Source
from lochan.plan.relations import DataSource, Pinned, Relation


class NamedSource(Struct, frozen=True):
    """`qualifier` is the full name, by any tail of which a query may qualify a column."""

    qualifier: Name
    source: Source


class View(Struct, frozen=True):
    """`query` is resolved in its own `environment`, and its columns renamed to `columns`."""

    qualifier: Name
    query: Relation
    environment: "Environment"
    columns: tuple[str, ...] = ()


class Environment(Protocol):
    @property
    def context(self) -> Context: ...

    def table(self, name: Name, options: Options) -> NamedSource | View:
        """Raises TABLE_OR_VIEW_NOT_FOUND. AS OF arrives as `versionAsOf` or `timestampAsOf`."""

    def pinned(self, node: Pinned) -> "Environment": ...

    def data_source(self, read: DataSource) -> Source: ...

    def table_function(self, name: str, arguments: Sequence[typed.Expression]) -> Source | None:
        """A function that a table format provides, or None if there is none of that name."""

    def collect(self, plan: Operator) -> list[tuple[object, ...]]:
        """Runs a small query, for a pivot's values. Values are as a `Literal` holds them."""
