"""One call of a function, with the checks and coercions that entries share."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.functions.casts.coercion import implicit_cast
from lochan.functions.context import Context
from lochan.plan.typed import (
    AggregateCall,
    ArrowFunction,
    Call,
    Expression,
    Literal,
    SortKey,
    is_foldable,
)

# A type, a class of types such as `NumericType` or `ArrayType`, or several, the likeliest first.
Expected = t.DataType | type[t.DataType] | tuple[t.DataType | type[t.DataType], ...]


class Invocation(Struct, frozen=True):
    """`distinct`, `ignore_nulls` and `within_group` are given to the entries that take them."""

    name: str
    arguments: tuple[Expression, ...]
    context: Context
    distinct: bool = False
    ignore_nulls: bool | None = None
    within_group: tuple[SortKey, ...] = ()
    over: Callable[[AggregateCall], Expression] | None = None  # what a window makes of a leaf
    names: tuple[str | None, ...] = ()  # of the arguments that are columns or fields

    @property
    def ansi(self) -> bool:
        return self.context.settings.ansi

    def count(self, least: int, most: int | None) -> tuple[Expression, ...]:
        """The arguments as they are, if there are that many."""
        given = len(self.arguments)
        if given < least or (most is not None and given > most):
            wanted = f"at least {least}" if most is None else f"{least} to {most}"
            raise AnalysisError(
                "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                f"`{self.name}` takes {least if least == most else wanted} arguments, not {given}.",
            )
        return self.arguments

    def expect(self, *types: Expected, optional: int = 0) -> tuple[Expression, ...]:
        """The arguments, each coerced to its type. The last `optional` may be missing."""
        given = self.count(len(types) - optional, len(types))
        return tuple(self.coerce(index, types[index]) for index in range(len(given)))

    def coerce(self, index: int, expected: Expected) -> Expression:
        argument = self.arguments[index]
        choices = expected if isinstance(expected, tuple) else (expected,)
        coerced = implicit_cast(argument, choices, self.context)
        if coerced is None:
            wanted = " or ".join(
                c.sql if isinstance(c, t.DataType) else c.__name__.removesuffix("Type").upper()
                for c in choices
            )
            raise self.mismatch(
                "UNEXPECTED_INPUT_TYPE",
                f"argument {index + 1} must be {wanted}, and is {argument.type.sql}",
            )
        return coerced

    def constant(self, argument: Expression) -> Any:
        """The value of an argument that Spark requires to be constant."""
        if isinstance(argument, Literal):
            return argument.value
        if not is_foldable(argument):
            raise self.mismatch("NON_FOLDABLE_INPUT", "an argument must be a constant")
        return self.context.evaluate(argument)

    def mismatch(self, subclass: str, reason: str) -> AnalysisError:
        message = f"Cannot resolve `{self.name}`: {reason}."
        return AnalysisError(f"DATATYPE_MISMATCH.{subclass}", message)

    def result(
        self,
        data_type: t.DataType,
        template: str,
        *arguments: Expression,
        nullable: bool | None = None,
        deterministic: bool = True,
        uses: tuple[ArrowFunction, ...] = (),
    ) -> Call:
        """Unless `nullable` says otherwise, the result can be NULL only if an argument can."""
        if nullable is None:
            nullable = any(argument.nullable for argument in arguments)
        return Call(data_type, nullable, self.name, template, arguments, deterministic, uses)

    def computed(
        self, function: ArrowFunction, *arguments: Expression, nullable: bool | None = None
    ) -> Call:
        """A result that is all the work of one Arrow function."""
        template = f"{function.name}({', '.join(f'${i}' for i in range(len(arguments)))})"
        return self.result(
            function.result, template, *arguments, nullable=nullable, uses=(function,)
        )
