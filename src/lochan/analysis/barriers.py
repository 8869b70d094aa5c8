"""Places in a plan where rows are cached or observed. Planning decides what is read there."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from lochan.core.types import StructField, StructType
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression

Supply = Callable[["Barrier", Sequence[Column], Sequence[Expression]], op.Operator]


class Barrier(Struct, frozen=True, eq=False):
    """An `op.Source`, whose scan has the very columns of `plan`, so all names go on working."""

    label: str
    plan: op.Operator
    columns: tuple[Column, ...]  # the visible ones, each once
    inputs: Sequence[object]  # the sources and the catalog's definitions that `plan` came from
    simplify: Callable[[op.Operator], op.Operator]
    supply: Supply
    hidden_fields: tuple[StructField, ...] = ()

    @property
    def schema(self) -> StructType:
        return self.plan.schema

    def scan(self, columns: Sequence[Column], predicates: Sequence[Expression]) -> op.Operator:
        return self.supply(self, columns, predicates)

    def computing(self, columns: Sequence[Column]) -> op.Operator:
        """A plan for these columns as if there were no barrier."""
        return self.simplify(op.project(self.plan, columns))


def barrier_of(plan: op.Operator) -> Barrier | None:
    return plan.source if isinstance(plan, op.Scan) and isinstance(plan.source, Barrier) else None
