"""Selects rows by their positions in files, as deletion vectors and merge-on-read both need."""

import base64
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from lochan.core import types as t
from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, new_column
from lochan.tables.arrays import byte_strings


def bit_string(positions: Any) -> bytes:
    """From a buffer of 64-bit positions."""
    import numpy as np

    positions = np.asarray(positions)
    bits = np.zeros(int(positions.max(initial=0)) + 1, dtype=bool)
    bits[positions] = True
    return np.packbits(bits).tobytes()


def is_unmarked(position: Column, mask: bytes) -> Expression:
    """For one file. Slower to plan than `select`, but tested inside the scan, so quicker to run."""
    bits = f"from_base64('{base64.b64encode(mask + bytes(1)).decode()}')::BIT"
    test = f"get_bit({bits}, least($0, {8 * len(mask)})::INTEGER) = 0"
    return build.native(t.BOOLEAN, test, position)


def select(
    rows: op.Operator, numbers: pa.Array, masks: Sequence[bytes], marked: bool
) -> op.Operator:
    """The rows that their file's bit string marks, or the others.

    `rows` ends in a file's number, which is one of `numbers`, and a position in that file.
    """
    file_number, position = rows.output[-2:]
    number, mask = new_column("number", t.LONG), new_column("mask", t.BINARY)
    table = pa.Table.from_arrays([numbers, byte_strings(masks)], ["number", "mask"])
    # A BIT, which Spark has no type for. Cast before the join, it is not copied for each row.
    as_bits = build.native(t.BINARY, "$0::BIT", mask)
    bits = op.project(op.ArrowScan((number, mask), table), [number, ("bits", as_bits)])
    joined = op.join(rows, bits, "left", build.compare("=", file_number, number))
    bit = "CASE WHEN $1 < bit_length($0) THEN get_bit($0, $1::INTEGER) ELSE 0 END"
    test = build.native(t.BOOLEAN, f"{bit} = {int(marked)}", bits.output[1], position)
    return op.where(joined, test)
