"""Fields of structs, elements of arrays and values of maps."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted, suggestion
from lochan.functions.casts.cast import cast
from lochan.functions.casts.coercion import implicit_cast
from lochan.functions.casts.nested import get_field, over
from lochan.functions.context import Context
from lochan.plan import dialect
from lochan.plan.typed import Call, Expression, Literal

__all__ = ["extract_value", "get_field", "make_struct"]


def extract_value(child: Expression, key: Expression, context: Context) -> Expression:
    name = key.value if isinstance(key, Literal) and key.type == t.STRING else None
    match child.type:
        case t.StructType() as struct if name is not None:
            return get_field(child, _field_index(struct, name, context))
        case t.ArrayType(t.StructType() as struct, contains_null) if name is not None:
            index = _field_index(struct, name, context)
            field = over(struct, contains_null, lambda element: get_field(element, index))
            result = t.ArrayType(field.type, field.nullable)
            return Call(
                result, child.nullable, "getfields", "list_transform($0, $1)", (child, field)
            )
        case t.ArrayType(element):
            return _element(child, element, key, context)
        case t.MapType(key_type, value_type):
            arguments = (child, _coerced(key, key_type, context))
            return Call(value_type, True, "getvalue", "map_extract_value($0, $1)", arguments)
        case t.StructType():
            message = "The name of a struct's field must be a string literal."
            raise AnalysisError("INVALID_EXTRACT_FIELD_TYPE", message)
    raise AnalysisError(
        "INVALID_EXTRACT_BASE_FIELD_TYPE",
        f"Cannot extract a value from {child.type.sql}: it is no struct, array or map.",
    )


def make_struct(named: Sequence[tuple[str, Expression]]) -> Expression:
    struct = t.StructType(tuple(t.StructField(name, e.type, e.nullable) for name, e in named))
    template = dialect.struct_pack(struct, [f"${index}" for index in range(len(named))])
    return Call(struct, False, "named_struct", template, tuple(value for _, value in named))


def _field_index(struct: t.StructType, name: str, context: Context) -> int:
    fold = str if context.settings.case_sensitive else str.lower
    found = [index for index, field in enumerate(struct.names) if fold(field) == fold(name)]
    if not found:
        message = f"{struct.sql} has no field {quoted(name)}.{suggestion(name, struct.names)}"
        raise AnalysisError("FIELD_NOT_FOUND", message)
    if len(found) > 1:
        message = f"{struct.sql} has {len(found)} fields named {quoted(name)}."
        raise AnalysisError("AMBIGUOUS_REFERENCE_TO_FIELDS", message)
    return found[0]


def _element(array: Expression, element: t.DataType, key: Expression, context: Context) -> Call:
    index = cast(_coerced(key, t.IntegralType, context), t.INT, context)
    template = "CASE WHEN $1 >= 0 THEN list_extract($0, $1::BIGINT + 1) END"
    if context.settings.ansi:
        error = dialect.fail(
            "INVALID_ARRAY_INDEX",
            "'The index ', $1, ' is outside an array of ', len($0), '. get() gives NULL instead.'",
        )
        template = (
            f"CASE WHEN $1 >= len($0) OR $1 < 0 AND $0 IS NOT NULL THEN {error}"
            " ELSE list_extract($0, $1::BIGINT + 1) END"
        )
    assert isinstance(array.type, t.ArrayType)
    nullable = not context.settings.ansi or array.type.contains_null
    return Call(
        element, nullable or array.nullable or index.nullable, "getitem", template, (array, index)
    )


def _coerced(
    key: Expression, wanted: t.DataType | type[t.DataType], context: Context
) -> Expression:
    coerced = implicit_cast(key, (wanted,), context)
    if coerced is None:
        name = wanted.sql if isinstance(wanted, t.DataType) else "an integer"
        raise AnalysisError(
            "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
            f"The subscript must be {name}, and is {key.type.sql}.",
        )
    return coerced
