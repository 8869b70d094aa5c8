"""As Spark does, pads what is read of a CHAR(n) column: its files may have come from anywhere."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.functions.casts.assignment import declared_type
from lochan.functions.casts.nested import rebuild
from lochan.functions.casts.rules import parts
from lochan.plan import operators as op
from lochan.plan import typed
from lochan.plan.typed import Call, Column, Expression
from lochan.tables.table import Snapshot


def padded_scan(
    source: op.Source, columns: Sequence[Column], predicates: Sequence[Expression]
) -> op.Operator:
    chars = {
        column.id: (stored := typed.column_for(column.field), _padded(stored, declared))
        for column in columns
        if column.metadata and _has_chars(declared := declared_type(column.field))
    }
    if not chars or not isinstance(source, Snapshot):
        return source.scan(columns, predicates)
    stored_columns, values = zip(*(chars.get(c.id, (c, c)) for c in columns), strict=True)
    by_id = {column_id: value for column_id, (_, value) in chars.items()}
    rows = source.scan(stored_columns, [typed.substitute(one, by_id) for one in predicates])
    return op.Project(tuple(columns), rows, values)


def _has_chars(declared: t.DataType) -> bool:
    return any(isinstance(nested, t.CharType) for nested in t.nested_types(declared))


def _padded(value: Expression, declared: t.DataType) -> Expression:
    if isinstance(declared, t.CharType):  # a longer value stays whole
        template = f"$0 || repeat(' ', {declared.length} - length($0))"
        return Call(t.STRING, value.nullable, "read_side_padding", template, (value,))
    if not _has_chars(declared):
        return value
    inner = parts(declared)
    return rebuild(value, value.type, lambda part, index: _padded(part, inner[index][0]))
