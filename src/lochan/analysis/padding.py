"""CHAR(n) columns compare as if the shorter side were padded with spaces."""

import re
from collections.abc import Sequence

from lochan.analysis.naming import Item
from lochan.core import types as t
from lochan.functions.context import Context
from lochan.plan import typed

_COMPARISONS = {"=", "==", "<=>", "<", "<=", ">", ">=", "!=", "in", "equal_null"}


def pad_chars(name: str, items: Sequence[Item], context: Context) -> tuple[typed.Expression, ...]:
    arguments = tuple([item.expression for item in items])
    if name not in _COMPARISONS or not any(item.metadata for item in items):
        return arguments
    lengths = [_char_length(item) for item in items]
    if not any(lengths) or (name == "in" and lengths[0] is None):
        return arguments
    values: dict[int, str | None] = {}
    for index, argument in enumerate(arguments):
        if lengths[index] is None:
            if argument.type not in (t.STRING, t.NULL) or not typed.is_foldable(argument):
                return arguments
            values[index] = context.evaluate(argument)
    longest = max(*filter(None, lengths), *(len(value or "") for value in values.values()), 0)

    def padded(index: int, argument: typed.Expression) -> typed.Expression:
        if index in values:
            value = values[index]
            return argument if value is None else typed.literal(value.ljust(longest), t.STRING)
        # Also at its own length: another writer may have stored it without the padding.
        return typed.Call(
            t.STRING, argument.nullable, "rpad", f"rpad($0, {longest}, ' ')", (argument,)
        )

    return tuple(padded(index, argument) for index, argument in enumerate(arguments))


def _char_length(item: Item) -> int | None:
    declared = re.fullmatch(r"char\((\d+)\)", item.metadata.get(t.CHAR_VARCHAR_KEY, ""))
    return int(declared[1]) if declared and isinstance(item.expression, typed.Column) else None
