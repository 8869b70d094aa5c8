"""Where in a statement analysis stands: what is in reach there, besides a node's own input."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from lochan.analysis.bound import Bound
from lochan.analysis.environment import Environment, View
from lochan.functions.context import Context
from lochan.plan import expressions as ex
from lochan.plan import relations as rel
from lochan.plan import typed

if TYPE_CHECKING:
    from lochan.analysis.scopes import Scope


@dataclass(frozen=True)
class CommonTable:
    stored_name: str
    columns: tuple[typed.Column, ...]
    has_level: bool = False  # inside its own recursion, where a last column counts the steps


@dataclass
class Statement:
    """What all parts of one statement share."""

    dispatch: Callable[[rel.Relation, "Resolver"], Bound]
    # Each occurrence of a DataFrame, by its plan id. No two share a column id.
    frames: defaultdict[int, list[Bound]] = field(default_factory=lambda: defaultdict(list))
    references: Counter[str] = field(default_factory=Counter)  # to each CTE, by its stored name
    has_subqueries: bool = False


@dataclass(frozen=True)
class Resolver:
    statement: Statement
    environment: Environment
    arguments: Mapping[str | int, ex.Expression] = field(default_factory=dict)
    common_tables: Mapping[str, CommonTable] = field(default_factory=dict)
    outer: "Scope | None" = None
    views: tuple[View, ...] = ()  # those being expanded, outermost first

    def relation(self, relation: rel.Relation) -> Bound:
        return self.statement.dispatch(relation, self)

    @cached_property
    def context(self) -> Context:
        return self.environment.context

    @cached_property
    def fold(self) -> Callable[[str], str]:
        """Names match if they fold to the same text."""
        return str if self.context.settings.case_sensitive else str.lower

    def named(self, bound: Bound, name: str) -> list[typed.Column]:
        """The visible columns with just this name."""
        fold = self.fold
        return [c for c in bound.index.get(name.lower(), ()) if fold(c.name) == fold(name)]
