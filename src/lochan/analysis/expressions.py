"""Resolves an expression in a scope."""

from collections.abc import Iterable

from msgspec.structs import replace

from lochan.analysis import calls, subqueries, windows
from lochan.analysis.checks import as_condition, require_plain
from lochan.analysis.naming import Item, column_item, literal_text
from lochan.analysis.resolver import Resolver
from lochan.analysis.scopes import Scope, extract, scope_of, unresolved
from lochan.analysis.stars import expand_regex, expand_star
from lochan.analysis.structs import update_field
from lochan.core import types as t
from lochan.core.errors import AnalysisError, LochanError, ParseError, Unsupported, quoted
from lochan.functions.casts.cast import cast
from lochan.functions.context import Context
from lochan.functions.registry import Generator
from lochan.plan import expressions as ex
from lochan.plan import typed
from lochan.plan.user_functions import TableArgument

# Called without brackets, unless a column has the name.
_BARE_FUNCTIONS = {
    name: name for name in ("current_date", "current_timestamp", "current_user", "session_user")
} | {"user": "current_user", "grouping__id": "grouping_id"}


def resolve(expression: ex.Expression, scope: Scope) -> Item:
    context = scope.resolver.context
    match expression:
        case ex.Attribute():
            return _attribute(expression, scope)
        case ex.Literal():
            return _literal(typed.literal(expression.value, expression.type), context)
        case ex.FunctionCall("not", (ex.InSubquery() as subquery,)):
            return subqueries.resolve_subquery(subquery, scope, negated=True)
        case ex.FunctionCall("not"):
            item = calls.resolve_call(expression, scope)
            return replace(item, expression=subqueries.under_not(item.expression))
        case ex.FunctionCall("=" | "==" | "!="):
            item = calls.resolve_call(expression, scope)
            return replace(item, expression=subqueries.beside_boolean(item.expression))
        case ex.FunctionCall():
            return calls.resolve_call(expression, scope)
        case ex.Alias():
            return _alias(expression, scope)
        case ex.Cast():
            return _cast(expression, scope)
        case ex.DatetimeLiteral():
            return _literal(datetime_literal(expression, context), context)
        case ex.ExtractValue():
            child, key = operand(expression.child, scope), operand(expression.key, scope)
            return extract(child, key, scope.resolver)
        case ex.UpdateField():
            return _update_field(expression, scope)
        case ex.Over():
            return windows.resolve_over(expression, scope)
        case ex.ScalarSubquery() | ex.Exists() | ex.InSubquery():
            return subqueries.resolve_subquery(expression, scope)
        case ex.Parameter():
            return _parameter(expression, scope.resolver)
        case ex.Resolved(typed.Column() as column):
            return column_item(column)
        case ex.Resolved(typed.Literal() as literal):
            return _literal(literal, context)
        case ex.Resolved(value):
            return Item(value, lambda: "col")
        case ex.Star() | ex.RegexColumns():
            raise AnalysisError("INVALID_USAGE_OF_STAR_OR_REGEX", "Invalid usage of '*' here.")
        case ex.Lambda():
            message = "A lambda function can only be an argument of a higher-order function."
            raise AnalysisError("INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION", message)
        case TableArgument():
            raise Unsupported("a TABLE argument anywhere but in a Python table function")
        case ex.NamedArgument():
            message = f"The named argument {quoted(expression.name)} is not allowed here."
            raise AnalysisError("NAMED_PARAMETERS_NOT_SUPPORTED", message)
    message = "A sort order can only be given to a sort or a window."
    raise AnalysisError("UNSUPPORTED_EXPR_FOR_OPERATOR", message)


def operand(expression: ex.Expression, scope: Scope) -> Item:
    """A part of a larger expression, which a generator cannot be."""
    item = resolve(expression, scope)
    if isinstance(item.expression, Generator):
        message = f"The generator {item.text()} cannot be nested in an expression."
        raise AnalysisError("UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS", message)
    if scope.loose and isinstance(item.expression, typed.Column | typed.Call):
        return replace(item, expression=replace(item.expression, nullable=True))
    return item


def expand(expression: ex.Expression, scope: Scope) -> list[Item]:
    """In a list, where a star stands for many."""
    if isinstance(expression, ex.Star):
        return expand_star(expression, scope)
    if isinstance(expression, ex.RegexColumns):
        return expand_regex(expression, scope)
    return [resolve(expression, scope)]


def expand_all(expressions: Iterable[ex.Expression], scope: Scope) -> list[Item]:
    return [item for expression in expressions for item in expand(expression, scope)]


def plain(expression: ex.Expression, scope: Scope, place: str) -> typed.Expression:
    """With no aggregate, window or generator. `place` is for the message if there is one."""
    return require_plain(resolve(expression, scope).expression, place)


def condition(expression: ex.Expression, scope: Scope, place: str) -> typed.Expression:
    return as_condition(plain(expression, scope, place), place)


def constant(expression: ex.Expression, resolver: Resolver, place: str) -> typed.Expression:
    """Reads no column, not even an outer one; the caller checks that it is foldable."""
    inner = replace(resolver, outer=None) if resolver.outer else resolver
    return plain(expression, scope_of(inner), place)


def datetime_literal(literal: ex.DatetimeLiteral, context: Context) -> typed.Literal:
    text = typed.literal(literal.text, t.STRING)
    try:
        value = context.evaluate(cast(text, literal.type, context))
    except LochanError as error:
        if error.error_class != "CAST_INVALID_INPUT":
            raise
        value = None
    if value is None:
        message = f"The value of the typed literal {literal.type.sql} is invalid: '{literal.text}'."
        raise ParseError("INVALID_TYPED_LITERAL", message)
    return typed.literal(value, literal.type)


def _literal(literal: typed.Literal, context: Context) -> Item:
    return Item(literal, lambda: literal_text(literal, context))


def _attribute(attribute: ex.Attribute, scope: Scope) -> Item:
    if item := scope.find(attribute) or scope.find_outer(attribute):
        return item
    if attribute.plan_id is not None:
        # A union or `withColumn` has since made a new column of that name.
        by_name = scope.find(ex.Attribute(attribute.parts))
        if by_name and attribute.plan_id in scope.resolver.statement.frames:
            return by_name
        message = (
            f"Cannot resolve the DataFrame column {quoted(*attribute.parts)}: it belongs to a"
            " DataFrame that this one is not made from, or has been dropped since."
        )
        raise AnalysisError("CANNOT_RESOLVE_DATAFRAME_COLUMN", message)
    if function := _BARE_FUNCTIONS.get(".".join(attribute.parts).lower()):
        item = resolve(ex.FunctionCall(function), scope)
        return replace(item, name=attribute.parts[0]) if function == "grouping_id" else item
    raise unresolved(attribute.parts, scope.input)


def _alias(alias: ex.Alias, scope: Scope) -> Item:
    child, name = resolve(alias.child, scope), alias.names[0]
    if len(alias.names) > 1 and not isinstance(child.expression, Generator):
        message = f"Only a generator takes several aliases, and {child.text()} is none."
        raise AnalysisError("MULTI_ALIAS_WITHOUT_GENERATOR", message)
    metadata = child.metadata if alias.metadata is None else alias.metadata
    return Item(
        child.expression,
        lambda: f"{child.text()} AS {t.quote_if_needed(name)}",
        name,
        metadata,
        aliases=alias.names,
    )


def _cast(node: ex.Cast, scope: Scope) -> Item:
    child = operand(node.child, scope)
    data_type = t.without_char_types(node.type)
    value = cast(child.expression, data_type, scope.resolver.context, node.is_try)
    keyword = "TRY_CAST" if node.is_try else "CAST"
    is_column = isinstance(node.child, ex.Attribute) and child.text() == child.name
    name = child.name if is_column or child.aliases else None
    if isinstance(data_type, t.ArrayType | t.MapType | t.StructType):
        return Item(value, child.text, name)
    return Item(value, lambda: f"{keyword}({child.text()} AS {data_type.sql})", name)


def _update_field(node: ex.UpdateField, scope: Scope) -> Item:
    child = operand(node.child, scope)
    new = None if node.value is None else operand(node.value, scope)
    value = update_field(
        child.expression, node.path, new.expression if new else None, scope.resolver
    )

    def text() -> str:
        change = "dropfield()" if new is None else f"WithField({new.text()})"
        return f"update_fields({child.text()}, {change})"

    return Item(value, text)


def _parameter(parameter: ex.Parameter, resolver: Resolver) -> Item:
    value = resolver.arguments.get(parameter.key)
    if value is None:
        shown = parameter.key if isinstance(parameter.key, str) else f"? number {parameter.key + 1}"
        message = f"Found the unbound parameter {shown}. Give its value in `args`."
        raise AnalysisError("UNBOUND_SQL_PARAMETER", message)
    alone = replace(resolver, arguments={}, outer=None)
    return replace(operand(value, scope_of(alone)), name=None)
