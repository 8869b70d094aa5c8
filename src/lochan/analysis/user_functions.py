"""Calls of users' own functions in expressions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from lochan.analysis import expressions
from lochan.analysis.checks import require_plain
from lochan.analysis.naming import Item
from lochan.analysis.resolver import Resolver
from lochan.analysis.scopes import Scope
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.core.settings import TIME_ZONE
from lochan.plan import dialect, typed
from lochan.plan import expressions as ex
from lochan.plan.user_functions import (
    Binding,
    GroupRows,
    InlineCall,
    UserAggregate,
    UserCall,
    UserFunction,
)

if TYPE_CHECKING:
    from lochan.analysis.calls import Leaf


def find(call: ex.FunctionCall, resolver: Resolver) -> UserFunction | None:
    if isinstance(call, InlineCall):
        return call.function
    return resolver.environment.functions.get(call.name)


def bind_function(
    function: UserFunction,
    resolver: Resolver,
    inputs: Sequence[t.StructType],
    keywords: Sequence[str] = (),
) -> Binding:
    settings = resolver.context.settings
    rows = settings.integer("spark.sql.execution.arrow.maxRecordsPerBatch")
    safe = settings.boolean("spark.sql.execution.pandas.convertToArrowArraySafely")
    by_name = "spark.sql.legacy.execution.pandas.groupedMap.assignColumnsByName"
    zone, rows = settings[TIME_ZONE], rows if rows > 0 else 2**31
    flags = safe, settings.boolean(by_name)
    return Binding(function, tuple(inputs), tuple(keywords), zone, rows, *flags)


def schema_of(values: Sequence[typed.Expression]) -> t.StructType:
    return t.StructType(tuple(t.StructField(f"_{i}", value.type) for i, value in enumerate(values)))


def resolve_arguments(
    name: str, arguments: Sequence[ex.Expression], scope: Scope
) -> tuple[list[Item], list[str]]:
    """Their values, and the names of the last ones."""
    items: list[Item] = []
    keywords: list[str] = []
    for argument in arguments:
        if isinstance(argument, ex.NamedArgument):
            if argument.name in keywords:
                raise AnalysisError(
                    "DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.DOUBLE_NAMED_ARGUMENT_REFERENCE",
                    f"{quoted(name)} is given {quoted(argument.name)} twice.",
                )
            keywords.append(argument.name)
            items.append(_named(argument.name, expressions.operand(argument.value, scope)))
        elif keywords:
            message = f"In the call of {quoted(name)}, a positional argument follows a named one."
            raise AnalysisError("UNEXPECTED_POSITIONAL_ARGUMENT", message)
        elif isinstance(argument, ex.Star | ex.RegexColumns):
            items += expressions.expand(argument, scope)
        else:
            items.append(expressions.operand(argument, scope))
    return items, keywords


def _named(name: str, item: Item) -> Item:
    return replace(item, text=lambda: f"{name} => {item.text()}")


def resolve_call(
    function: UserFunction, call: ex.FunctionCall, scope: Scope, over: "Leaf | None"
) -> Item:
    name, aggregates = function.name, function.kind == "aggregate"
    if over is not None and not aggregates:
        raise AnalysisError("UNSUPPORTED_EXPR_FOR_WINDOW", f"{quoted(name)} is no window function.")
    if call.distinct or call.filter or call.ignore_nulls or call.within_group:
        message = f"{quoted(name)} takes no DISTINCT, FILTER, IGNORE NULLS or WITHIN GROUP."
        raise AnalysisError("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", message)
    if aggregates and over is None:
        scope = scope.aggregated or scope
    items, keywords = resolve_arguments(name, call.arguments, scope)
    values = tuple(item.expression for item in items)
    binding = bind_function(function, scope.resolver, [schema_of(values)], keywords)
    if over is not None:
        value = over(UserAggregate(function.result, True, name, values, binding=binding))
    else:
        if aggregates:
            values = (_rows_of_group([require_plain(v, "an aggregate function") for v in values]),)
        value = UserCall(function.result, True, name, "", values, False, binding=binding)
    return Item(value, lambda: f"{name}({', '.join(item.text() for item in items)})")


def _rows_of_group(values: Sequence[typed.Expression]) -> typed.AggregateCall:
    values = values or [typed.TRUE]  # a struct needs a field
    row = as_struct(values, schema_of(values).names)
    return GroupRows(t.ArrayType(row.type), True, "list", (row,))


def as_struct(values: Sequence[typed.Expression], names: Sequence[str]) -> typed.Call:
    fields = (t.StructField(n, v.type, v.nullable) for n, v in zip(names, values, strict=True))
    row_type = t.StructType(tuple(fields))
    template = dialect.struct_pack(row_type, [f"${index}" for index in range(len(values))])
    return typed.Call(row_type, False, "struct", template, tuple(values))
