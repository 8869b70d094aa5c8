"""A typed plan together with the names by which a query can reach its columns."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from lochan.plan import operators as op
from lochan.plan.expressions import Name
from lochan.plan.typed import Column

if TYPE_CHECKING:
    from lochan.analysis.grouping import Grouping

FILE_METADATA = "_metadata"
Index = dict[str, tuple[Column, ...]]


class Bound(Struct, frozen=True, eq=False, dict=True):
    """`plan` outputs `columns` and `hidden`, and maybe more, in any order."""

    plan: op.Operator
    columns: tuple[Column, ...]
    qualifiers: Mapping[int, Name] = {}
    hidden: tuple[Column, ...] = ()  # `*` leaves these out
    qualified_only: frozenset[int] = frozenset()  # of the hidden ones, such as the keys of USING
    # What a projection read, where a filter or sort finds the columns that it left out.
    below: "Bound | None" = None
    grouping: "Grouping | None" = None  # set if the projection is an aggregate's select list
    plan_id: int | None = None

    @cached_property
    def index(self) -> Index:
        """The visible columns by their names in lower case."""
        return index_of(self.columns)

    def over(self, plan: op.Operator, plan_id: int | None = None) -> "Bound":
        """The same names, on a plan that keeps the columns."""
        return replace(self, plan=plan, plan_id=plan_id).indexed(self.__dict__.get("index"))

    def indexed(self, index: Index | None) -> "Bound":
        """Spares a long chain of steps from indexing every column at each of them."""
        if index is not None:
            self.__dict__["index"] = index
        return self

    def qualified(self, qualifier: Name) -> "Bound":
        """Under an alias, which hides all that is below it but a table's own hidden columns."""
        if isinstance(self.plan, op.Scan):
            return bind(self.plan, qualifier, self.columns, self.hidden)
        return self.enclosed(qualifier)

    def enclosed(self, qualifier: Name) -> "Bound":
        """No name reaches a hidden column any more, but `input_file_name()` still needs its own."""
        files = tuple(column for column in self.hidden if column.name == FILE_METADATA)
        named = bind(self.plan, qualifier, self.columns)
        return replace(named, hidden=files, qualified_only=frozenset(c.id for c in files))

    def visible(self) -> op.Operator:
        """A plan whose output is exactly `columns`."""
        if self.plan.output == self.columns:
            return self.plan
        return op.Project(self.columns, self.plan, self.columns)

    def full_name(self, column: Column) -> Name:
        return (*self.qualifiers.get(column.id, ()), column.name)


def bind(
    plan: op.Operator,
    qualifier: Name = (),
    columns: Sequence[Column] | None = None,
    hidden: tuple[Column, ...] = (),
) -> Bound:
    visible = plan.output if columns is None else tuple(columns)
    qualifiers = {column.id: qualifier for column in (*visible, *hidden)} if qualifier else {}
    return Bound(plan, visible, qualifiers, hidden)


def side_by_side(inputs: Sequence[Bound]) -> Bound:
    """The names of all the inputs, as a join's condition sees them. Its plan means nothing."""
    if len(inputs) == 1:
        return inputs[0]
    qualifiers: dict[int, Name] = {}
    for one in inputs:
        qualifiers.update(one.qualifiers)
    return Bound(
        op.ONE_ROW,
        sum((one.columns for one in inputs), ()),
        qualifiers,
        sum((one.hidden for one in inputs), ()),
        frozenset().union(*(one.qualified_only for one in inputs)),
    )


def index_of(columns: Iterable[Column]) -> Index:
    index: Index = {}
    for column in columns:
        key = column.name.lower()
        index[key] = (*index.get(key, ()), column)
    return index
