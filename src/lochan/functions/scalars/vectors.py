"""Arrays of floats as vectors. A NULL element gives NULL."""

from lochan.core import types as t
from lochan.functions.invocation import Invocation
from lochan.functions.registry import function, shown
from lochan.functions.templates import let
from lochan.plan.dialect import fail
from lochan.plan.typed import Expression, literal

_VECTOR = t.ArrayType(t.FLOAT)
_DOT = "list_inner_product({}::DOUBLE[], {}::DOUBLE[])"
_MEASURES = {
    "vector_inner_product": _DOT.format("$0", "$1"),
    "vector_l2_distance": "list_distance($0::DOUBLE[], $1::DOUBLE[])",
    "vector_cosine_similarity": (
        f"{_DOT.format('$0', '$1')}"
        f" / nullif(sqrt({_DOT.format('$0', '$0')} * {_DOT.format('$1', '$1')}), 0)"
    ),
}


def _vector(call: Invocation, index: int) -> Expression:
    given = call.arguments[index]
    if given.type != t.NULL and t.as_nullable(given.type) != _VECTOR:
        reason = f"argument {index + 1} must be {_VECTOR.sql}, and is {given.type.sql}"
        raise call.mismatch("UNEXPECTED_INPUT_TYPE", reason)
    return call.coerce(index, _VECTOR)


@function(*_MEASURES)
def _measure(call: Invocation) -> Expression:
    call.count(2, 2)
    error = fail("VECTOR_DIMENSION_MISMATCH", "'The sizes are ', len($0), ' and ', len($1), '.'")
    template = (
        f"CASE WHEN len($0) <> len($1) THEN {error} WHEN list_count($0) = len($0)"
        f" AND list_count($1) = len($1) THEN ({_MEASURES[call.name]})::FLOAT END"
    )
    return call.result(t.FLOAT, template, _vector(call, 0), _vector(call, 1), nullable=True)


@function("vector_norm", "vector_normalize", display=shown(None, "2.0"))
def _norm(call: Invocation) -> Expression:
    _, *given = call.count(1, 2)
    degree = call.coerce(1, t.FLOAT) if given else literal(2.0, t.FLOAT)
    error = fail("INVALID_VECTOR_NORM_DEGREE", "'The degree is 1, 2 or infinity, not ', $1, '.'")
    sizes = "list_transform($0, lambda x: abs(x))"
    norm = (
        "CASE WHEN $1 IS NULL OR $0 IS NULL OR list_count($0) < len($0) THEN NULL"
        f" WHEN $1 = 1 THEN coalesce(list_sum({sizes}), 0)"
        f" WHEN $1 = 2 THEN sqrt({_DOT.format('$0', '$0')})"
        f" WHEN $1 = 'inf'::FLOAT THEN coalesce(list_max({sizes}), 0) ELSE {error} END::FLOAT"
    )
    if call.name == "vector_norm":
        return call.result(t.FLOAT, norm, _vector(call, 0), degree, nullable=True)
    scaled = "CASE WHEN len(v) = 0 OR n <> 0 THEN list_transform(v, lambda x: x / n) END"
    return call.result(
        _VECTOR, let(scaled, v="$0", n=norm), _vector(call, 0), degree, nullable=True
    )
