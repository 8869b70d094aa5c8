"""One entry for each Spark function. A name with no entry is refused, never passed to DuckDB."""

import importlib
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from lochan.core.types import DataType, StructField
from lochan.functions.context import Context
from lochan.functions.invocation import Invocation
from lochan.plan.typed import Expression, Lambda

Kind = Literal["scalar", "aggregate", "window", "generator"]
Builder = Callable[[Invocation], Expression]
Display = Callable[[str, Sequence[str]], str]

_FAMILIES = ("operators", "aggregates", "scalars")


class Function(Struct, frozen=True):
    """`build` checks and coerces the arguments, and gives the typed expression.

    For an aggregate or window function that expression has `AggregateCall` leaves, to which
    analysis adds DISTINCT, FILTER and OVER. For a generator it is a `Generator`.
    `display` names a result column that has no alias, from the name and the arguments' names.
    `parameters` are the names by which SQL may pass arguments, as in `name => value`.
    """

    name: str
    kind: Kind
    build: Builder
    display: Display
    parameters: tuple[str, ...] = ()


class PendingLambda(Expression, frozen=True):
    """A lambda argument. The function calls `bind` with each variable's type and nullability."""

    arity: int
    bind: Callable[[Sequence[tuple[DataType, bool]]], Lambda]


class Generator(Expression, frozen=True):
    """A row for each element of `array`; `columns` gives them from its index and itself."""

    array: Expression
    fields: tuple[StructField, ...]
    columns: Callable[[Expression, Expression], Sequence[Expression]]
    outer: bool = False


_functions: dict[str, Function] = {}


def as_call(name: str, arguments: Sequence[str]) -> str:
    return f"{name}({', '.join(arguments)})"


def function(
    *names: str, kind: Kind = "scalar", display: Display = as_call, parameters: tuple[str, ...] = ()
) -> Callable[[Builder], Builder]:
    def register(build: Builder) -> Builder:
        for name in names:
            assert name not in _functions, f"{name} has two entries"
            _functions[name] = Function(name, kind, build, display, parameters)
        return build

    return register


def lookup(name: str) -> Function | None:
    # Modules load only until the name turns up: most statements need few of them.
    modules = _load_modules()
    while name not in _functions and next(modules, None):
        pass
    return _functions.get(name)


def all_functions() -> dict[str, Function]:
    list(_load_modules())
    return dict(_functions)


def apply(context: Context, name: str, *arguments: Expression) -> Expression:
    """Calls a function that is known to exist."""
    entry = lookup(name)
    assert entry is not None, name
    return entry.build(Invocation(name, arguments, context))


def _load_modules() -> Iterator[object]:
    for family in _FAMILIES:
        package = importlib.import_module(f"lochan.functions.{family}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            yield importlib.import_module(module.name)
