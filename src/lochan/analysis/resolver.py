"""Where in a statement analysis stands: what is in reach there, besides a node's own input."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, MutableMapping
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct, field

from lochan.analysis.bound import Bound
from lochan.analysis.environment import Environment, View
from lochan.functions.context import Context
from lochan.plan import expressions as ex
from lochan.plan import relations as rel
from lochan.plan import typed

if TYPE_CHECKING:
    from lochan.analysis.scopes import Scope


class CommonTable(Struct, frozen=True):
    stored_name: str
    columns: tuple[typed.Column, ...]
    has_level: bool = False  # inside its own recursion, where a last column counts the steps


class Analysis(Struct, frozen=True):
    """A DataFrame is the last of `frames[start:end]`, and is made from the others."""

    frames: list[Bound]
    start: int
    end: int


# It holds while no table, view, function or setting changes, and serves only to give schemas.
Memo = MutableMapping[rel.DataFrame, Analysis]


class StatementState(Struct):
    """What all parts of one statement share."""

    dispatch: Callable[[rel.Relation, "Resolver"], Bound]
    # Each occurrence of a DataFrame, by its plan id. No two share a column id.
    frames: defaultdict[int, list[Bound]] = field(default_factory=lambda: defaultdict(list))
    references: Counter[str] = field(default_factory=Counter)  # to each CTE, by its stored name
    has_subqueries: bool = False
    caches: int = 0  # how many cached plans enclose what is being analysed
    in_order: list[Bound] = []  # all of `frames`, as they were met
    seen: set[Bound] = set()
    inputs: list[object] = []  # each source and definition that was read
    memo: Memo | None = None
    outermost: "Resolver | None" = None

    def add_frame(self, frame: Bound) -> None:
        assert frame.plan_id is not None
        self.frames[frame.plan_id].append(frame)
        self.in_order.append(frame)
        self.seen.add(frame)


class Resolver(Struct, frozen=True, dict=True):
    statement: StatementState
    environment: Environment
    arguments: Mapping[str | int, ex.Expression] = {}
    common_tables: Mapping[str, CommonTable] = {}
    outer: "Scope | None" = None
    views: tuple[View, ...] = ()  # those being expanded, outermost first

    def relation(self, relation: rel.Relation) -> Bound:
        return self.statement.dispatch(relation, self)

    @property
    def is_outermost(self) -> bool:
        return self is self.statement.outermost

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
