"""What analysis is handed: everything that a name in a query can mean."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from lochan.analysis.barriers import Supply
from lochan.core.settings import Options
from lochan.core.types import StructType
from lochan.functions.context import Context
from lochan.plan import typed
from lochan.plan.expressions import Name
from lochan.plan.frame_relations import Parse
from lochan.plan.operators import Operator, Source
from lochan.plan.relations import DataSource, Pinned, Relation
from lochan.plan.user_functions import UserFunction


class NamedSource(Struct, frozen=True):
    """`qualifier` is the full name, by any tail of which a query may qualify a column."""

    qualifier: Name
    source: Source
    definition: object = None  # as the catalog has it
    cache_key: object = None


class View(Struct, frozen=True):
    """`query` is resolved in its own `environment`.

    A view made by SQL keeps its `schema` whatever becomes of the tables: each field is the
    query's column of the name in `reads`, cast if need be.
    """

    qualifier: Name
    query: Relation
    environment: "Environment"
    schema: StructType | None
    reads: tuple[str, ...]
    definition: object
    cache_key: object


class Environment(Protocol):
    @property
    def context(self) -> Context: ...

    @property
    def functions(self) -> Mapping[str, UserFunction]: ...

    @property
    def table_functions(self) -> Mapping[str, UserFunction]: ...

    def table(self, name: Name, options: Options) -> NamedSource | View:
        """Raises TABLE_OR_VIEW_NOT_FOUND. AS OF arrives as `versionAsOf` or `timestampAsOf`."""

    def pinned(self, node: Pinned) -> "Environment": ...

    def data_source(self, read: DataSource) -> Source: ...

    def parsed(self, read: Parse, texts: Operator) -> Source: ...

    def table_function(self, name: str, arguments: Sequence[typed.Expression]) -> Source | None:
        """A function that a table format provides, or None if there is none of that name."""

    def cache(self, key: object) -> Supply | None:
        """How to read what the session has cached under this key, if it has."""

    def runnable(self, plan: Operator) -> Operator:
        """With no `Scan` left."""

    def hold(self, plan: Operator) -> Operator:
        """Computes the rows now, and gives a plan that reads them."""

    def collect(self, plan: Operator) -> list[tuple[object, ...]]:
        """Runs a small query, for a pivot's values. Values are as a `Literal` holds them."""
