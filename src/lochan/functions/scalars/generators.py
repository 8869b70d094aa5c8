"""Functions that give several rows for one."""

from collections.abc import Sequence

from msgspec.structs import replace

from lochan.core import types as t
from lochan.functions.invocation import Invocation
from lochan.functions.operators.extraction import get_field, make_struct
from lochan.functions.registry import Generator, apply, function
from lochan.functions.scalars.arrays import array_argument, make_array
from lochan.functions.templates import require
from lochan.plan.typed import Expression, literal


@function(
    *("explode", "explode_outer", "posexplode", "posexplode_outer"),
    kind="generator",
    parameters=("collection",),
)
def _explode(call: Invocation) -> Expression:
    (value,) = call.expect((t.ArrayType, t.MapType))
    require(call, 0, t.ArrayType, t.MapType)
    if isinstance(value.type, t.MapType):
        return _generate(call, apply(call.context, "map_entries", value), spread=True)
    return _generate(call, value, spread=False)


@function("inline", "inline_outer", kind="generator", parameters=("input",))
def _inline(call: Invocation) -> Expression:
    call.count(1, 1)
    array, array_type = array_argument(call)
    if not isinstance(array_type.element, t.StructType):
        raise call.mismatch("UNEXPECTED_INPUT_TYPE", "its argument must be an array of structs")
    return _generate(call, array, spread=True)


@function("stack", kind="generator")
def _stack(call: Invocation) -> Expression:
    first, *values = call.count(2, None)
    if first.type != t.INT:
        raise call.mismatch("UNEXPECTED_INPUT_TYPE", "the number of rows must be an INT")
    height = call.constant(first) or 0
    if height < 1:
        raise call.mismatch("VALUE_OUT_OF_RANGE", "the number of rows must be positive")
    width = -(-len(values) // height)
    columns = [_stacked_column(call, values[index::width], height) for index in range(width)]
    names = [f"col{index}" for index in range(width)]
    rows = [make_struct(list(zip(names, row, strict=True))) for row in zip(*columns, strict=True)]
    return _generate(call, make_array(call, rows), spread=True, nullable=True)


def _stacked_column(call: Invocation, values: list[Expression], height: int) -> list[Expression]:
    types = {t.as_nullable(value.type) for value in values} - {t.NULL}
    if len(types) > 1:
        raise call.mismatch("STACK_COLUMN_DIFF_TYPES", "the values of a column differ in type")
    null = literal(None, next(iter(types), t.NULL))
    return [null if v.type == t.NULL else v for v in values] + [null] * (height - len(values))


def _generate(
    call: Invocation, array: Expression, *, spread: bool, nullable: bool = False
) -> Generator:
    """A row for each element. `spread` makes a column of each of the element's fields."""
    assert isinstance(array.type, t.ArrayType)
    element_type, outer = array.type.element, call.name.endswith("_outer")
    if spread and isinstance(element_type, t.StructType):
        fields = element_type.fields
    else:
        fields = (t.StructField("col", element_type, nullable=False),)
    if nullable or outer or array.type.contains_null:
        fields = tuple(replace(field, nullable=True) for field in fields)
    position = (t.StructField("pos", t.INT, outer),) if call.name.startswith("pos") else ()

    def columns(index: Expression, element: Expression) -> Sequence[Expression]:
        values = [get_field(element, i) for i in range(len(fields))] if spread else [element]
        return [index, *values] if position else values

    return Generator(array.type, False, array, position + fields, columns, outer)
