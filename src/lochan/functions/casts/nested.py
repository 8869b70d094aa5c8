"""Rebuilds an array, map or struct from its converted parts."""

from collections.abc import Callable, Sequence

from lochan.core import types as t
from lochan.functions.casts.rules import parts
from lochan.plan import dialect
from lochan.plan.typed import Call, Expression, Lambda, literal, new_column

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


def rebuild(value: Expression, target: t.DataType, convert: Convert) -> Call:
    """`convert` gets each part with its index: a map's key is 0, and its value 1."""
    if isinstance(target, t.StructType):
        fields = [convert(get_field(value, i), i) for i in range(len(target.fields))]
        return repack(value, target, fields)
    lambdas = [
        over(*part, lambda element: convert(element, index))  # noqa: B023
        for index, part in enumerate(parts(value.type))
    ]
    template = "list_transform($0, $1)"
    if isinstance(target, t.MapType):
        template = "map(list_transform(map_keys($0), $1), list_transform(map_values($0), $2))"
    return Call(target, value.nullable, "cast", template, (value, *lambdas))


def repack(struct: Expression, target: t.StructType, fields: Sequence[Expression]) -> Call:
    """A struct of `fields`, which is NULL where `struct` is."""
    packed = dialect.struct_pack(target, [f"${i + 1}" for i in range(len(fields))])
    template = f"CASE WHEN $0 IS NOT NULL THEN {packed} END"
    return Call(target, struct.nullable, "repack", template, (struct, *fields))
