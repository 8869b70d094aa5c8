"""Random values. With a seed, the numbers are those that Spark draws for a single partition."""

from typing import Any

from lochan.core import types as t
from lochan.core.errors import ExecutionError
from lochan.functions.casts.cast import cast
from lochan.functions.invocation import Invocation
from lochan.functions.registry import function, shown
from lochan.functions.templates import require, seed_and_position
from lochan.plan.typed import ArrowFunction, Expression, literal


def _numbers(seeds: Any, positions: Any, gaussian: Any) -> Any:
    import pyarrow as pa

    from lochan.functions.kernels.random_sequences import numbers

    return pa.array(numbers(seeds[0].as_py(), positions.to_numpy() - 1, gaussian[0].as_py()))


def _strings(seeds: Any, positions: Any, lengths: Any) -> Any:
    import pyarrow as pa

    from lochan.functions.kernels.random_sequences import alphanumerics

    drawn = alphanumerics(seeds[0].as_py(), positions.to_numpy() - 1, lengths[0].as_py())
    return pa.array(drawn, pa.string())


def _uuids(seeds: Any, positions: Any) -> Any:
    import pyarrow as pa

    from lochan.functions.kernels.random_sequences import uuids

    drawn = pa.py_buffer(uuids(seeds[0].as_py(), positions.to_numpy() - 1))
    return pa.Array.from_buffers(pa.binary(16), len(positions), [None, drawn]).cast(pa.binary())


_UUIDS = ArrowFunction("lochan_uuid", _uuids, (t.LONG, t.LONG), t.BINARY)
_NUMBERS = ArrowFunction("lochan_random", _numbers, (t.LONG, t.LONG, t.BOOLEAN), t.DOUBLE)
_STRINGS = ArrowFunction("lochan_randstr", _strings, (t.LONG, t.LONG, t.INT), t.STRING)


def _draw(call: Invocation, kernel: ArrowFunction, index: int, *options: Expression) -> Expression:
    """The seed is argument `index`, if there is one."""
    return call.computed(kernel, *seed_and_position(call, index), *options)


@function("rand", "random", display=shown(name="rand"))
@function("randn")
def _rand(call: Invocation) -> Expression:
    is_gaussian = call.name == "randn"
    if not call.count(0, 1) and not is_gaussian:
        return call.result(t.DOUBLE, "random()", deterministic=False)
    return _draw(call, _NUMBERS, 0, literal(is_gaussian, t.BOOLEAN))


@function("uniform")
def _uniform(call: Invocation) -> Expression:
    ends = call.count(2, 3)[:2]
    for index, end in enumerate(ends):
        call.constant(end)
        require(call, index, t.NumericType, t.NullType)
    types = [end.type for end in ends]
    if t.NULL in types:
        return literal(None, t.DOUBLE)
    result = max(types, key=_breadth)
    low, high = (cast(end, t.DOUBLE, call.context) for end in ends)
    fraction = _draw(call, _NUMBERS, 2, literal(False, t.BOOLEAN))
    drawn = call.result(t.DOUBLE, "$0 + ($1 - $0) * $2", low, high, fraction)
    return call.result(result, "$0", cast(drawn, result, call.context), nullable=drawn.nullable)


def _breadth(number: t.DataType) -> tuple[int, int]:
    if isinstance(number, t.IntegralType):
        return 0, number.bits
    if isinstance(number, t.DecimalType):
        return 1, number.precision
    return 2, number == t.DOUBLE


@function("randstr")
def _randstr(call: Invocation) -> Expression:
    call.count(1, 2)
    length = call.constant(call.coerce(0, t.INT)) or 0
    if length < 0:
        message = f"The length for `randstr` must not be negative, and is {length}."
        raise ExecutionError("INVALID_PARAMETER_VALUE.LENGTH", message)
    return _draw(call, _STRINGS, 1, literal(length, t.INT)) if length else literal("", t.STRING)


@function("uuid", display=lambda name, arguments: "uuid()")
def _uuid(call: Invocation) -> Expression:
    if call.count(0, 1):
        return call.result(t.STRING, "$0::UUID::VARCHAR", _draw(call, _UUIDS, 0))
    return call.result(t.STRING, "uuid()::VARCHAR", deterministic=False)
