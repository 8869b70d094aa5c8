"""Refuses damaged variants before DuckDB decodes them.

DuckDB keeps inside a value's bytes, but it trusts the counts there, and lets members overlap. So a
few wrong bytes could take any amount of time and memory.
"""

from itertools import count

import numpy as np
import pyarrow as pa

from lochan.core.errors import ExecutionError
from lochan.functions.kernels import variant_bytes as encoding
from lochan.functions.kernels.spans import Numbers, ranges
from lochan.functions.kernels.variant_arrays import containers_at, padded_contents, unsigned

_SIZED = [encoding.BINARY << 2, encoding.STRING << 2]  # the headers that a length follows


def check_metadata(metadata: pa.Array) -> None:
    """Each must end with its last key, since a value will be put after it."""
    data, bounds = padded_contents(metadata.drop_null().cast(pa.binary()))
    at, ends = bounds[:-1], bounds[1:]
    widths = (data[at] >> 6).astype(np.intp) + 1
    keys = at + 1 + widths * (unsigned(data, at + 1, widths) + 2)
    _require(keys <= ends)
    _require(keys + unsigned(data, keys - widths, widths) == ends)


def check_values(values: pa.Array) -> None:
    """One level of nesting after another. A member has the room up to the next one's start."""
    data, bounds = padded_contents(values.drop_null().cast(pa.binary()))
    at, ends = bounds[:-1], bounds[1:]
    for depth in count():
        if not len(at):
            return
        encoding.check_depth(depth)
        _require(at < ends)
        headers = data[at]
        is_sized, is_container = np.isin(headers, _SIZED), headers & 2 != 0
        _require(at[is_sized] + 5 + unsigned(data, at[is_sized] + 1, 4) <= ends[is_sized])
        found = containers_at(data, at[is_container])
        _require(found.values <= ends[is_container])
        own_ends = found.ends(data)
        _require(own_ends <= ends[is_container])
        of = np.repeat(np.arange(len(own_ends)), found.counts)
        at, ends = found.starts(data, of, ranges(0, found.counts)), own_ends[of]
        _require(at < ends)
        at.sort()  # each stays among those of its own container
        ends[:-1] = np.minimum(ends[:-1], at[1:])


def _require(holds: Numbers) -> None:
    if not holds.all():
        message = "A stored VARIANT is damaged: its sizes and offsets do not fit its bytes."
        raise ExecutionError("MALFORMED_VARIANT", message)
