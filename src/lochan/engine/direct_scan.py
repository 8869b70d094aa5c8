"""Reads large files with Arrow alone, when a plan only passes their columns on.

DuckDB streams one row group at a time, on one thread, and then copies every value to Arrow.
Arrow decodes the columns side by side, and straight into the result.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

import pyarrow as pa

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow
from lochan.core.errors import ExecutionError
from lochan.engine.parquet_calendar import GREGORIAN, calendar_of
from lochan.plan import operators as op
from lochan.plan import typed
from lochan.plan.streams import StreamScan
from lochan.storage.readable import is_remote

LARGE_ROWS = 250_000  # in a file. DuckDB is quicker on small ones, which it reads side by side
_BATCH_ROWS = 65_536
_BUFFER_BYTES = 2**20
_PLAIN = (
    t.BooleanType,
    t.NumericType,
    t.StringType,
    t.BinaryType,
    t.DateType,
    t.TimestampType,
    t.TimestampNTZType,
)

# Gives the columns of each batch.
Part = Callable[[], Iterator[Sequence[pa.Array]]]


class _NeedsEngine(Exception):
    pass


def direct_parts(plan: op.Operator) -> list[Part] | None:
    """What reads the plan's rows, in order, or None if that takes DuckDB."""
    if not all(isinstance(column.type, _PLAIN) for column in plan.output):
        return None
    try:
        return [part for leaf in _large_leaves(plan, LARGE_ROWS) for part in _parts(*leaf)]
    except _NeedsEngine:
        return None


def whole_files(plan: op.Operator, least_rows: int) -> list[tuple[str, list[t.StructField]]] | None:
    """The local files of which the plan gives every row, each with its field for each column.

    None unless they have that many rows, and `LARGE_ROWS` for each file but the first.
    """
    types = (nested for column in plan.output for nested in t.nested_types(column.type))
    if not all(isinstance(one, (*_PLAIN, t.StructType, t.ArrayType, t.MapType)) for one in types):
        return None
    found = []
    try:
        for scan, wanted in _large_leaves(plan, least_rows):
            if not isinstance(scan, op.ParquetScan) or any(scan.deleted):
                return None
            fields = _fields(scan, wanted)
            found += [(path, fields) for path in scan.files["path"].to_pylist()]
    except _NeedsEngine:
        return None
    return None if any(is_remote(path) for path, _ in found) else found


_Scan = op.ParquetScan | op.ArrowScan | StreamScan
_Leaf = tuple[_Scan, Sequence[typed.Column]]


def _large_leaves(plan: op.Operator, least_rows: int) -> list[_Leaf]:
    leaves = list(_leaves(plan, plan.output)) if plan.output else []
    scans = [leaf for leaf, _ in leaves if not isinstance(leaf, op.ArrowScan)]
    # A stream's files are read side by side, however small they are.
    files = sum(len(scan.files) if isinstance(scan, op.ParquetScan) else 1 for scan in scans)
    rows = sum(scan.estimated_rows for scan in scans)
    if not files or rows < least_rows + (files - 1) * LARGE_ROWS:
        raise _NeedsEngine
    return leaves


def _leaves(plan: op.Operator, wanted: Sequence[typed.Column]) -> Iterator[_Leaf]:
    """Each scan, and the columns of it that become `wanted`."""
    while isinstance(plan, op.Project):
        wanted, plan = _sources(plan, plan.expressions, wanted), plan.child
    if isinstance(plan, _Scan):
        yield plan, wanted
    elif isinstance(plan, op.SetOperation) and plan.kind == "union" and plan.all:
        for child in plan.inputs:
            yield from _leaves(child, _sources(plan, child.output, wanted))
    else:
        raise _NeedsEngine


def _sources(
    plan: op.Operator, values: Sequence[typed.Expression], wanted: Sequence[typed.Column]
) -> list[typed.Column]:
    pairs = zip(plan.output, values, strict=True)
    passed = {column.id: value for column, value in pairs if isinstance(value, typed.Column)}
    if any(column.id not in passed for column in wanted):
        raise _NeedsEngine
    return [passed[column.id] for column in wanted]


def _parts(scan: _Scan, wanted: Sequence[typed.Column]) -> Iterator[Part]:
    if not isinstance(scan, op.ParquetScan):
        places = {column.id: index for index, column in enumerate(scan.output)}
        chosen = [places[column.id] for column in wanted]
        read = scan.read if isinstance(scan, StreamScan) else lambda: iter([scan.table])
        yield lambda: (
            b.columns for one in read() for b in one.select(chosen).to_batches(_BATCH_ROWS)
        )
        return
    fields = _fields(scan, wanted)
    for path, deleted in zip_longest(scan.files["path"].to_pylist(), scan.deleted):
        yield partial(_read, path, _places(path, fields), deleted)


def _fields(scan: op.ParquetScan, wanted: Sequence[typed.Column]) -> list[t.StructField]:
    stored = {column.id: field for column, field in scan.stored if field.type == column.type}
    if scan.by_field_id or any(column.id not in stored for column in wanted):
        raise _NeedsEngine
    return [stored[column.id] for column in wanted]


def _kept(deleted: bytes, rows: int) -> pa.Array:
    import numpy as np

    bits = np.unpackbits(np.frombuffer(deleted, np.uint8), count=rows)
    packed = np.packbits(bits == 0, bitorder="little")
    return pa.Array.from_buffers(pa.bool_(), rows, [None, pa.py_buffer(packed)])


def _places(path: str, fields: Sequence[t.StructField]) -> list[int]:
    """The index of each field among the file's leaves, if it is there in just that type."""
    import pyarrow.parquet as pq

    if is_remote(path):
        raise _NeedsEngine
    try:
        with pa.OSFile(path) as source:
            file = pq.ParquetFile(source, coerce_int96_timestamp_unit="us")
    except (OSError, pa.ArrowException):  # the engine will report it
        raise _NeedsEngine from None
    schema = file.schema_arrow
    leaves = {tuple(names): index for index, names in enumerate(file.reader.column_paths)}
    for field in fields:
        is_there = (field.name,) in leaves and schema.get_field_index(field.name) >= 0
        found = schema.field(field.name).type if is_there else None
        is_int96 = field.type == t.TIMESTAMP and found == pa.timestamp("us")
        if not is_int96 and found != to_arrow(field.type):
            raise _NeedsEngine
    if calendar_of(path) != GREGORIAN:
        raise _NeedsEngine
    return [leaves[field.name,] for field in fields]


def _read(path: str, places: Sequence[int], deleted: bytes | None) -> Iterator[Sequence[pa.Array]]:
    import pyarrow.parquet as pq

    try:
        with pa.OSFile(path) as source:
            file = pq.ParquetFile(
                source,
                buffer_size=_BUFFER_BYTES,
                pre_buffer=False,
                coerce_int96_timestamp_unit="us",
            )
            mask, start = _kept(deleted, file.metadata.num_rows) if deleted else None, 0
            for index in range(file.num_row_groups):
                constants = _constants(file.metadata.row_group(index), places)
                read = sorted({*places} - constants.keys()) or places[:1]
                for batch in file.reader.iter_batches(_BATCH_ROWS, [index], read):
                    rows, start = batch, start + len(batch)
                    if mask is not None:
                        rows = batch.filter(mask[start - len(batch) : start])
                    arrays = dict(zip(read, rows.columns, strict=True))
                    yield [arrays[i] if i in arrays else constants[i][: len(rows)] for i in places]
    except (OSError, pa.ArrowInvalid) as error:
        reason = "FILE_NOT_EXIST" if isinstance(error, FileNotFoundError) else "NO_HINT"
        raise ExecutionError(f"FAILED_READ_FILE.{reason}", f"Cannot read {path}: {error}") from None


def _constants(group: Any, places: Sequence[int]) -> dict[int, pa.Array]:
    """A batch of each column of one string, which every batch can share. Hudi has three."""
    found = {}
    for place in places:
        known = group.column(place).statistics
        if known and known.has_min_max and known.has_null_count and not known.null_count:
            text = known.min_raw
            if known.logical_type.type == "STRING" and text == known.max_raw:
                found[place] = _repeated(text, min(group.num_rows, _BATCH_ROWS))
    return found


def _repeated(text: bytes, count: int) -> pa.Array:
    offsets = pa.py_buffer(bytes(4) + len(text).to_bytes(4, "little"))
    return pa.repeat(pa.StringArray.from_buffers(1, offsets, pa.py_buffer(text))[0], count)
