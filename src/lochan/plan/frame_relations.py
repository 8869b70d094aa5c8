"""What only a DataFrame can ask for: `na`, `stat` and other steps that depend on its columns."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from lochan.core.settings import Options
from lochan.core.types import StructType
from lochan.plan import typed
from lochan.plan.expressions import Attribute, Expression
from lochan.plan.operators import Source
from lochan.plan.relations import Relation


class FillNa(Relation, frozen=True):
    """One value goes in those of `columns` (or of all) that are of its kind.

    Several values are one for each of `columns`, and are cast.
    """

    child: Relation
    columns: tuple[Attribute, ...]
    values: tuple[Expression, ...]


class DropNa(Relation, frozen=True):
    """Keeps the rows with at least `least` values among `columns`; by default, all of all."""

    child: Relation
    columns: tuple[Attribute, ...]
    least: int | None


class ReplaceValues(Relation, frozen=True):
    child: Relation
    columns: tuple[Attribute, ...]
    replacements: tuple[tuple[Expression, Expression], ...]


class ToSchema(Relation, frozen=True):
    child: Relation
    schema: StructType


class Summary(Relation, frozen=True):
    child: Relation
    statistics: tuple[str, ...]


class PairStatistic(Relation, frozen=True):
    child: Relation
    function: Literal["corr", "covar_samp"]
    columns: tuple[Attribute, Attribute]


class Quantiles(Relation, frozen=True):
    """One row, with an array that has an array for each column."""

    child: Relation
    columns: tuple[Attribute, ...]
    probabilities: tuple[float, ...]


class Transpose(Relation, frozen=True):
    child: Relation
    index: Expression | None


class Zip(Relation, frozen=True):
    left: Relation
    right: Relation


class Parse(Relation, frozen=True):
    """`spark.read.json` or `csv` of the strings in a frame's first column."""

    child: Relation
    format: str
    schema: StructType | None
    options: Options


class Observe(Relation, frozen=True):
    """`report` is given each metric's name and value, when a query over it is planned."""

    child: Relation
    metrics: tuple[Expression, ...]
    report: Callable[[Sequence[tuple[str, typed.Literal]]], None]


class Checkpointed(Relation, frozen=True):
    source: Source


class Analysed(Relation, frozen=True):
    """Lets a rule of analysis build on the `Bound` that it already has."""

    bound: Any
