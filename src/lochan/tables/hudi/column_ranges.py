"""The range of each column in a base file, from its footer."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow
from lochan.core.cache import Cache
from lochan.core.errors import ExecutionError
from lochan.storage.base import Entry, Storage
from lochan.storage.readable import open_readable
from lochan.tables.arrays import longs, strings

# Before 1900, a file from an old Spark may count days and hours by another calendar.
_FIRST_DAY = -25567
_MICROS = "timeUnit=microseconds"


def footer(storage: Storage, path: str, size: int) -> Any:
    import pyarrow.parquet as pq

    try:
        with open_readable(storage.readable(Entry(path, "", False, size, 0))) as file:
            return pq.read_metadata(file)
    except (pa.ArrowException, OSError) as error:
        raise ExecutionError("FAILED_READ_FILE.NO_HINT", f"Cannot read {path}: {error}") from None


def statistics(
    storage: Storage, files: Sequence[tuple[str, int]], field: tuple[str, ...], kind: t.DataType
) -> pa.Table | None:
    """As `pruning.Statistics`, for these paths and sizes."""
    if (widest := _widest(kind)) is None:
        return None
    ranges = storage.each(lambda file: _ranges(storage, *file).get(".".join(field)), files)
    known = [_as_type(found, kind, widest) for found in ranges]
    least, greatest, *flags = zip(*known, strict=True)
    if kind == t.STRING:
        bounds = [strings(least), strings(greatest)]
    else:
        width = pa.int32() if kind == t.DATE else pa.int64()
        bounds = [longs(values).cast(width).cast(to_arrow(kind)) for values in (least, greatest)]
    names = ["minimum", "maximum", "has_nulls", "has_values"]
    return pa.Table.from_arrays([*bounds, *(longs(f).cast(pa.bool_()) for f in flags)], names)


_Range = tuple[str, Any, Any, bool, bool]  # the logical type, the bounds, has NULLs, has values


def _widest(kind: t.DataType) -> tuple[Any, Any] | None:
    """Bounds that rule nothing out. A string's maximum may be a prefix of the real one."""
    if isinstance(kind, t.IntegralType):
        return -(2 ** (kind.bits - 1)), 2 ** (kind.bits - 1) - 1
    days, micros = 2**31 - 1, 2**63 - 1
    widest: dict[t.DataType, tuple[Any, Any]] = {t.STRING: ("", ""), t.DATE: (-days, days)}
    widest |= dict.fromkeys((t.TIMESTAMP, t.TIMESTAMP_NTZ), (-micros, micros))
    return widest.get(kind)


def _as_type(found: _Range | None, kind: t.DataType, widest: tuple[Any, Any]) -> tuple[Any, ...]:
    if found is None:
        return *widest, True, True
    logical, least, greatest, *flags = found
    if least is None:
        fits = False
    elif kind == t.STRING:
        if fits := logical == "String":  # a writer may cut a bound in the middle of a character
            least, greatest = (bound.decode(errors="ignore") for bound in (least, greatest))
            fits = (least.encode(), greatest.encode()) == found[1:3]
    elif isinstance(kind, t.IntegralType):
        fits = isinstance(least, int) and (logical == "None" or "isSigned=true" in logical)
    elif kind == t.DATE:
        fits = logical == "Date" and least >= _FIRST_DAY
    else:
        fits = _MICROS in logical and least >= _FIRST_DAY * 86_400_000_000
    return *((least, greatest) if fits else widest), *flags


_cached: Cache[tuple[str, int], dict[str, _Range]] = Cache(20_000)


def _ranges(storage: Storage, path: str, size: int) -> dict[str, _Range]:
    """A base file never changes."""
    if (ranges := _cached.get((path, size))) is None:
        metadata = footer(storage, path, size)
        groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
        ranges = {}
        for index, leaf in enumerate(metadata.schema):
            chunks = [group.column(index).statistics for group in groups]
            if all(chunk is not None and chunk.has_null_count for chunk in chunks):
                ranges[leaf.path] = _combined(str(leaf.logical_type), chunks)
        _cached.put((path, size), ranges)
    return ranges


def _combined(logical: str, chunks: list[Any]) -> _Range:
    filled = [chunk for chunk in chunks if chunk.num_values]
    least = greatest = None
    if filled and all(chunk.has_min_max for chunk in filled):
        least, greatest = min(c.min_raw for c in filled), max(c.max_raw for c in filled)
    return logical, least, greatest, any(chunk.null_count for chunk in chunks), bool(filled)
