"""Functions that Arrow or numpy computes for many rows at once."""

import importlib
import inspect
from collections.abc import Callable
from functools import reduce
from typing import Any

from lochan.core import types as t
from lochan.plan.typed import ArrowFunction

_MOST_BYTES = 1 << 20  # in one call, since a kernel may keep several numbers for each byte


def by_array(
    name: str, compute: Callable[..., Any], parameters: tuple[t.DataType, ...], result: t.DataType
) -> ArrowFunction:
    """`compute` is given arrays with some rows and no NULL. A NULL argument gives NULL."""

    def in_pieces(arrays: list[Any]) -> list[Any]:
        half = len(arrays[0]) // 2
        if not half or arrays[0].nbytes <= _MOST_BYTES:
            return [compute(*arrays)]
        return in_pieces([a[:half] for a in arrays]) + in_pieces([a[half:] for a in arrays])

    def over_arrays(*columns: Any) -> Any:
        import pyarrow as pa
        import pyarrow.compute as pc

        from lochan.core.arrow_types import to_arrow

        arrays = [column.combine_chunks() for column in columns]
        if len(arrays[0]) and not any(array.null_count for array in arrays):
            return pa.concat_arrays(in_pieces(arrays))
        known = reduce(pc.and_, [array.is_valid() for array in arrays])
        if not known.true_count:
            return pa.nulls(len(known), to_arrow(result))
        values = pa.concat_arrays(in_pieces([array.filter(known) for array in arrays]))
        places = pc.subtract(pc.cumulative_sum(known.cast(pa.int32())), 1)
        return values.take(pc.if_else(known, places, None))

    return arrow_function(name, over_arrays, parameters, result)


def arrow_function(
    name: str, over_arrays: Any, parameters: tuple[t.DataType, ...], result: t.DataType
) -> ArrowFunction:
    """Gives `over_arrays` a signature, since DuckDB counts its parameters."""
    only = inspect.Parameter.POSITIONAL_ONLY
    listed = [inspect.Parameter(f"p{index}", only) for index in range(len(parameters))]
    over_arrays.__signature__ = inspect.Signature(listed)
    return ArrowFunction(f"lochan_{name}", over_arrays, parameters, result)


def late(module: str, name: str) -> Callable[..., Any]:
    """A function in a module of `kernels`, which is imported by the first call."""

    def compute(*arguments: Any) -> Any:
        found = importlib.import_module(f"lochan.functions.kernels.{module}")
        return getattr(found, name)(*arguments)

    return compute
