"""Columns' default values, and the DEFAULT keyword."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.functions.casts import rules
from lochan.functions.casts.cast import cast, convert
from lochan.plan import expressions as ex
from lochan.plan import relations as rel
from lochan.plan import typed
from lochan.planning.statement import Statement
from lochan.sql.parser import parse_expression

CURRENT_DEFAULT = "CURRENT_DEFAULT"


def default_value(statement: Statement, field: t.StructField) -> typed.Expression:
    if CURRENT_DEFAULT not in field.metadata:
        return typed.literal(None, t.NULL)
    value = statement.analyzer.expression(parse_expression(field.metadata[CURRENT_DEFAULT]))
    return cast(value, t.as_nullable(field.type), statement.context)


def with_default(statement: Statement, field: t.StructField, text: str) -> t.StructField:
    def invalid(subclass: str, reason: str) -> AnalysisError:
        message = f"The DEFAULT of {quoted(field.name)}, {text}, {reason}"
        return AnalysisError(f"INVALID_DEFAULT_VALUE.{subclass}", message)

    try:
        value = statement.analyzer.expression(parse_expression(text))
    except AnalysisError as error:
        raise invalid("UNRESOLVED_EXPRESSION", f"is not valid. {error.message}") from None
    if typed.has_subquery(value):
        raise invalid("SUBQUERY_EXPRESSION", "holds a subquery.")
    if not typed.is_foldable(value):
        raise invalid("NOT_CONSTANT", "is not constant.")
    wanted = t.as_nullable(field.type)
    if not rules.can_store(value.type, wanted):
        raise invalid("DATA_TYPE", f"is {value.type.sql}, not {wanted.sql}.")
    statement.engine.evaluate(convert(value, wanted, "ansi", statement.context))
    return field.with_metadata({CURRENT_DEFAULT: text})


def is_default(value: ex.Expression, visible: Iterable[typed.Column] = ()) -> bool:
    """A column of that name comes before the keyword."""
    is_word = isinstance(value, ex.Attribute) and ".".join(value.parts).lower() == "default"
    return is_word and not any(column.name.lower() == "default" for column in visible)


def with_defaults(
    statement: Statement, query: rel.Relation, fields: Sequence[t.StructField]
) -> tuple[rel.Relation, list[set[bool]]]:
    """Resolves DEFAULT in an INSERT's VALUES or select list, whose columns go to `fields`.

    Also tells, for each column, whether its rows had the keyword.
    """
    seen: list[set[bool]] = [set() for _ in fields]

    def filled(row: tuple[ex.Expression, ...]) -> tuple[ex.Expression, ...]:
        cells = list(row)
        for index, (cell, field) in enumerate(zip(row, fields, strict=False)):
            if isinstance(cell, ex.Star):
                break
            seen[index].add(is_default(cell))
            if is_default(cell):
                cells[index] = ex.Resolved(default_value(statement, field))
        return tuple(cells)

    def visit(node: rel.Relation) -> rel.Relation:
        if isinstance(node, rel.Values):
            return rel.Values(tuple(map(filled, node.rows)))
        if isinstance(node, rel.SubqueryAlias | rel.Limit | rel.Sort):
            return replace(node, child=visit(node.child))
        if isinstance(node, rel.Project) and any(map(is_default, node.expressions)):
            visible = statement.analyzer.relation(node.child).columns
            if is_default(ex.Attribute(("default",)), visible):
                return replace(node, expressions=filled(node.expressions))
        return node

    return visit(query), seen
