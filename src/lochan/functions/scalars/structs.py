"""Functions of structs."""

from lochan.core import types as t
from lochan.functions.invocation import Invocation
from lochan.functions.operators.extraction import make_struct
from lochan.functions.registry import function
from lochan.functions.templates import alternating
from lochan.plan.typed import Expression, is_foldable


@function("named_struct")
def _named_struct(call: Invocation) -> Expression:
    given, values = alternating(call)
    if not all(name.type == t.STRING and is_foldable(name) for name in given):
        reason = "each name must be a constant string"
        raise call.mismatch("CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING", reason)
    names = [call.constant(name) for name in given]
    if None in names:
        raise call.mismatch("UNEXPECTED_NULL", "a name must not be NULL")
    return make_struct(list(zip(names, values, strict=True)))
