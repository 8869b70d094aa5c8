"""One entry for each Spark function. A name with no entry is refused, never passed to DuckDB."""

import importlib
from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

from lochan.core.errors import AnalysisError
from lochan.core.loading import load_until_found, modules_in
from lochan.core.types import DataType, StructField
from lochan.functions.context import Context
from lochan.functions.invocation import Expected, Invocation
from lochan.plan.typed import Expression, Lambda

Kind = Literal["scalar", "aggregate", "window", "generator"]
Builder = Callable[[Invocation], Expression]
Display = Callable[[str, Sequence[str]], str]
# For a name that depends on the arguments' types. None leaves it to `display`.
TypedDisplay = Callable[[Invocation, Sequence[str]], str | None]

_FAMILIES = [f"lochan.functions.{name}" for name in ("operators", "aggregates", "scalars")]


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
    typed_display: TypedDisplay | None = None
    defaults: tuple[tuple[str, str], ...] = ()  # for the parameters that a call may skip

    def show(self, call: Invocation, arguments: Sequence[str]) -> str:
        special = self.typed_display and self.typed_display(call, arguments)
        return special or self.display(call.name, arguments)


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


def first_only(name: str, arguments: Sequence[str]) -> str:
    return as_call(name, arguments[:1])


def shown(*defaults: str | None, name: str | None = None) -> Display:
    """A call under Spark's own `name` for it, with `defaults` where arguments are missing."""

    def display(written: str, arguments: Sequence[str]) -> str:
        missing = [text for text in defaults[len(arguments) :] if text is not None]
        return as_call(name or written, [*arguments, *missing])

    return display


def function(
    *names: str,
    kind: Kind = "scalar",
    display: Display = as_call,
    parameters: tuple[str, ...] = (),
    ignore_nulls: bool = False,
    within_group: bool = False,
    typed_display: TypedDisplay | None = None,
    defaults: tuple[tuple[str, str], ...] = (),
) -> Callable[[Builder], Builder]:
    """Registers a builder. It sees IGNORE NULLS or WITHIN GROUP only if it says it takes them."""

    def register(build: Builder) -> Builder:
        def checked(call: Invocation) -> Expression:
            if call.ignore_nulls and not ignore_nulls:
                raise refuse_syntax(call, "IGNORE NULLS")
            if call.within_group and not within_group:
                raise refuse_syntax(call, "WITHIN GROUP (ORDER BY ...)")
            return build(call)

        for name in names:
            assert name not in _functions, f"{name} has two entries"
            _functions[name] = Function(
                name, kind, checked, display, parameters, typed_display, defaults
            )
        return build

    return register


def plain(
    names: str,
    types: Sequence[Expected],
    result: DataType,
    template: str,
    *,
    nullable: bool | None = None,
    display: Display = as_call,
) -> None:
    """Registers a function that is one template. Spaces separate its names."""

    @function(*names.split(), display=display)
    def build(call: Invocation) -> Expression:
        return call.result(result, template, *call.expect(*types), nullable=nullable)


def refuse_syntax(call: Invocation, syntax: str) -> AnalysisError:
    message = f"The function `{call.name}` does not support {syntax}."
    return AnalysisError("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", message)


def lookup(name: str) -> Function | None:
    return load_until_found(_functions, name, modules_in(*_FAMILIES))


def all_functions() -> dict[str, Function]:
    for name in modules_in(*_FAMILIES):
        importlib.import_module(name)
    return dict(_functions)


def apply(context: Context, name: str, *arguments: Expression) -> Expression:
    """Calls a function that is known to exist."""
    entry = lookup(name)
    assert entry is not None, name
    return entry.build(Invocation(name, arguments, context))
