"""Casts that are written as functions."""

from lochan.core import types as t
from lochan.functions.casts.cast import cast, pretty_string
from lochan.functions.invocation import Invocation
from lochan.functions.operators.display import pattern
from lochan.functions.registry import function
from lochan.plan.typed import Expression

_PLAIN = (t.BOOLEAN, t.BYTE, t.SHORT, t.INT, t.LONG, t.FLOAT, t.DOUBLE, t.STRING, t.BINARY)
_TYPES: dict[str, t.DataType] = {
    "decimal": t.DecimalType(10, 0),
    **{str(data_type): data_type for data_type in (*_PLAIN, t.DATE, t.TIMESTAMP)},
}


@function(*_TYPES, display=pattern("{}"))
def _cast(call: Invocation) -> Expression:
    (value,) = call.count(1, 1)
    return cast(value, _TYPES[call.name], call.context)


@function("toprettystring")
def _pretty(call: Invocation) -> Expression:
    return pretty_string(call.count(1, 1)[0], call.context)
