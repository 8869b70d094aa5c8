"""Looks through a file's variants first: DuckDB loses JSON nulls, and trusts damaged bytes."""

from collections.abc import Hashable, Iterator

import pyarrow as pa

from lochan.core import types as t
from lochan.core.cache import Cache
from lochan.core.errors import Unsupported, quoted
from lochan.engine.file_identity import identity
from lochan.engine.parquet_fields import ENCODED_VARIANT
from lochan.storage.readable import open_readable

_BATCH_ROWS = 16_384
_NULL_VALUE = pa.Array.from_buffers(pa.binary(1), 1, [None, pa.py_buffer(b"\0")])
_SEEN: Cache[Hashable, pa.Array] = Cache(16 << 20)  # bytes


def holds_variant(data_type: t.DataType) -> bool:
    return any(one in (t.VARIANT, ENCODED_VARIANT) for one in t.nested_types(data_type))


def variant_nulls(path: str, field: t.StructField) -> pa.Array:
    """The rows in which a marked variant holds a JSON null, which DuckDB reads as NULL."""
    version = identity(path)
    if (found := _SEEN.get((version, field))) is None:
        found = pa.concat_arrays([pa.nulls(0, pa.int64()), *_checked_nulls(path, field)])
        if version is not None:
            _SEEN.put((version, field), found, found.nbytes + 1024)
    return found


def _checked_nulls(path: str, field: t.StructField) -> Iterator[pa.Array]:
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    from lochan.functions.kernels.variant_checks import check_metadata, check_values

    with open_readable(path) as handle, pq.ParquetFile(handle) as file:
        first = 0
        for batch in file.iter_batches(_BATCH_ROWS, columns=[field.name]):
            for kind, parts in _variants(batch.to_struct_array(), t.StructType((field,))):
                for values in _values(parts):
                    check_values(values)
                if kind == ENCODED_VARIANT and "metadata" in parts:
                    check_metadata(parts["metadata"])
                elif "value" in parts:
                    rows = pc.indices_nonzero(pc.is_in(parts["value"], _NULL_VALUE))
                    if len(rows) and field.type != t.VARIANT:
                        inside = quoted(field.name)
                        raise Unsupported(f"reading a VARIANT that is a JSON null, inside {inside}")
                    yield pc.add(rows.cast(pa.int64()), first)
            first += len(batch)


def _parts(array: pa.Array) -> dict[str, pa.Array]:
    """A struct's fields. Anything else has none."""
    is_struct = pa.types.is_struct(array.type)
    return dict(zip(array.type.names, array.flatten(), strict=True)) if is_struct else {}


def _variants(
    array: pa.Array, data_type: t.DataType
) -> Iterator[tuple[t.DataType, dict[str, pa.Array]]]:
    """The type and the stored parts of each variant inside the type."""
    match data_type:
        case _ if data_type in (t.VARIANT, ENCODED_VARIANT):
            yield data_type, _parts(array)
        case t.StructType(fields):
            parts = _parts(array)
            for field in (field for field in fields if field.name in parts):
                yield from _variants(parts[field.name], field.type)
        case t.MapType(_, value) if pa.types.is_map(array.type):
            yield from _variants(array.items, value)
        case t.ArrayType(element) if hasattr(array.type, "value_type"):
            yield from _variants(array.flatten(), element)


def _values(parts: dict[str, pa.Array]) -> Iterator[pa.Array]:
    """A variant's encoded values: its own, and those left among its shredded members."""
    if "value" in parts:
        yield parts["value"]
    if (shredded := parts.get("typed_value")) is not None:
        is_list = hasattr(shredded.type, "value_type")
        for member in [shredded.flatten()] if is_list else _parts(shredded).values():
            yield from _values(_parts(member))
