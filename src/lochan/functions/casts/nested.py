"""Rebuilds an array, map or struct from its converted parts."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from lochan.core import types as t
from lochan.functions.casts.rules import parts
from lochan.plan import dialect
from lochan.plan.build import ROW_POSITION
from lochan.plan.typed import (
    Call,
    Column,
    Expression,
    Lambda,
    Literal,
    has_subquery,
    is_deterministic,
    literal,
    new_column,
    walk,
)

Convert = Callable[[Expression, int], Expression]


def get_field(child: Expression, index: int) -> Expression:
    struct = child.type
    assert isinstance(struct, t.StructType)
    field = struct.fields[index]
    template = dialect.struct_field("$0", struct, index)
    nullable = child.nullable or field.nullable
    return Call(field.type, nullable, "getfield", template, (child, literal(index, t.INT)))


def over(data_type: t.DataType, nullable: bool, body: Callable[[Expression], Expression]) -> Lambda:
    variable = new_column("element", data_type, nullable)
    result = body(variable)
    return Lambda(result.type, result.nullable, (variable,), result)


def once(value: Expression, body: Callable[[Expression], Expression]) -> Expression:
    """`body` may use its argument many times, and `value` is still computed once."""
    if _is_cheap(value):
        return body(value)
    function = over(value.type, value.nullable, body)
    if has_subquery(function):  # DuckDB takes none inside a lambda
        return body(value)
    if any(node is ROW_POSITION for node in walk(function)) and is_deterministic(value):
        return body(value)  # nor does a row have a position there
    return Call(function.type, function.nullable, "once", "invoke($0, $1)", (function, value))


def _is_cheap(value: Expression) -> bool:
    if isinstance(value, Call) and value.name == "getfield":
        return _is_cheap(value.arguments[0])
    return isinstance(value, Column | Literal)


def rebuild(value: Expression, target: t.DataType, convert: Convert) -> Expression:
    """`convert` gets each part with its index: a map's key is 0, and its value 1."""
    if isinstance(target, t.StructType):
        return repack(value, target, range(len(target.fields)), convert)
    lambdas = [
        over(*part, lambda element: convert(element, index))  # noqa: B023
        for index, part in enumerate(parts(value.type))
    ]
    template = "list_transform($0, $1)"
    if isinstance(target, t.MapType):
        template = "map(list_transform(map_keys($0), $1), list_transform(map_values($0), $2))"
    return Call(target, value.nullable, "cast", template, (value, *lambdas))


def repack(
    value: Expression, target: t.StructType, indexes: Sequence[int], convert: Convert
) -> Expression:
    """A struct whose fields come from those of `value` at `indexes`."""
    source = parts(value.type)
    packed = dialect.struct_pack(target, [f"${i + 1}" for i in range(len(indexes))])
    template = f"CASE WHEN $0 IS NOT NULL THEN {packed} END"

    def pack(struct: Expression) -> Expression:
        # A field is read only where the struct itself is not NULL.
        fields = [replace(get_field(struct, i), nullable=source[i][1]) for i in indexes]
        converted = [convert(field, position) for position, field in enumerate(fields)]
        return Call(target, struct.nullable, "repack", template, (struct, *converted))

    return once(value, pack)
