"""Resolved expressions with the names that Spark gives their columns."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from lochan.core import types as t
from lochan.functions.casts.cast import cast
from lochan.functions.context import Context
from lochan.plan import typed


class Item(Struct, frozen=True):
    """`text` is how it reads inside an automatic name; few are ever needed, so it is lazy."""

    expression: typed.Expression
    text: Callable[[], str]
    name: str | None = None
    metadata: t.Metadata = t.NO_METADATA
    passes: bool = False  # a column of the input, which keeps its identity when selected
    aliases: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.text() if self.name is None else self.name

    def column(self) -> typed.Column:
        """What a select list outputs for it."""
        value = self.expression
        if not (self.passes and isinstance(value, typed.Column)):
            return typed.new_column(self.label, value.type, value.nullable, self.metadata)
        if value.name == self.name:
            return value
        return typed.Column(value.type, value.nullable, self.label, value.id, value.metadata)


def column_item(column: typed.Column, name: str | None = None) -> Item:
    """`name` is the query's own spelling, which Spark keeps."""
    spelled = column.name if name is None else name
    return Item(column, lambda: spelled, spelled, column.metadata, passes=True)


def listed(items: Iterable[Item]) -> str:
    return ", ".join([item.text() for item in items])


def literal_text(literal: typed.Literal, context: Context) -> str:
    value = literal.value
    if value is None:
        return "NULL"
    match literal.type:
        case t.StringType() | t.IntegralType() | t.DecimalType():
            return str(value)
        case t.BooleanType():
            return str(value).lower()
        case t.BinaryType():
            return f"X'{value.hex().upper()}'"
        case t.ArrayType(element):
            parts = (literal_text(typed.literal(item, element), context) for item in value)
            return f"ARRAY({', '.join(parts)})"
    text = str(context.evaluate(cast(literal, t.STRING, context)))
    dated = (t.DATE, t.TIMESTAMP, t.TIMESTAMP_NTZ, t.CALENDAR_INTERVAL)
    return f"{literal.type.sql} '{text}'" if literal.type in dated else text


def order_text(item: Item, key: typed.SortKey) -> str:
    direction = "ASC" if key.ascending else "DESC"
    return f"{item.text()} {direction} NULLS {'FIRST' if key.nulls_first else 'LAST'}"
