"""Arrow arrays on their way into Arrow's Parquet writer."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lochan.tables.arrays import strings

_BITS = {pa.float32(): pa.int32(), pa.float64(): pa.int64()}


def as_stored(array: pa.Array, target: pa.DataType, required: bool = False) -> pa.Array:
    """A cast in which struct fields match by position.

    A required field of a NULL struct comes as NULL, which Arrow's writer would refuse.
    """
    drops_nulls = required and array.null_count > 0
    if array.type == target and not drops_nulls:
        return array
    if not pa.types.is_nested(target):
        array = array.cast(target)
        if not drops_nulls:
            return array
        buffers = [None, *array.buffers()[1:]]
        return pa.Array.from_buffers(target, len(array), buffers, 0, array.offset)
    mask = array.is_null() if array.null_count and not required else None
    if pa.types.is_struct(target):
        fields = [as_stored(array.field(i), f.type, not f.nullable) for i, f in enumerate(target)]
        return pa.StructArray.from_arrays(fields, fields=list(target), mask=mask)
    array = pa.concat_arrays([array])  # a slice's offsets cannot go with a mask
    if pa.types.is_map(target):
        keys = as_stored(array.keys, target.key_type)
        items = as_stored(array.items, target.item_type)
        return pa.MapArray.from_arrays(array.offsets, keys, items, target, mask=mask)
    values = as_stored(array.values, target.value_type, not target.value_field.nullable)
    return pa.ListArray.from_arrays(array.offsets, values, target, mask=mask)


def holds(stored: pa.Field, wanted: pa.Field) -> bool:
    """Whether the field that Arrow reads from a file has the other's type and members' names."""
    ours, theirs = stored.type, wanted.type
    if ours.id != theirs.id or ours.num_fields != theirs.num_fields:
        return False
    if pa.types.is_map(ours):
        return holds(ours.key_field, theirs.key_field) and holds(ours.item_field, theirs.item_field)
    if pa.types.is_struct(ours) and ours.names != theirs.names:
        return False
    if pa.types.is_nested(ours):
        return all(holds(ours.field(i), theirs.field(i)) for i in range(ours.num_fields))
    # An INT96 has no zone.
    return bool(ours.unit == theirs.unit if pa.types.is_timestamp(ours) else ours == theirs)


def takes_nulls_of(stored: pa.Field, array: pa.Array) -> bool:
    """Writers mark a field as required where their own rows had no NULL."""
    if array.null_count and not stored.nullable:
        return False
    if not pa.types.is_nested(array.type):
        return True
    members = _members(array.drop_null())
    return all(takes_nulls_of(stored.type.field(i), one) for i, one in enumerate(members))


def as_bits(array: pa.Array) -> pa.Array:
    """Floats as integers, which are equal only if they are identical."""
    return array.view(_BITS[array.type]) if array.type in _BITS else array


def are_identical(old: pa.Array, new: pa.Array) -> bool:
    """Arrow alone would take -0.0 for 0.0, and no NaN for another."""
    if old.type in _BITS:
        return bool(as_bits(old).equals(as_bits(new)))
    if not old.equals(new):
        return False
    return all(are_identical(*pair) for pair in zip(_floats(old), _floats(new), strict=True))


def has_nan(array: pa.Array) -> bool:
    return any(pc.any(pc.is_nan(floats)).as_py() for floats in _floats(array))


def _floats(array: pa.Array) -> Iterator[pa.Array]:
    if array.type in _BITS:
        yield array
    elif pa.types.is_nested(array.type):
        for member in _members(array):
            yield from _floats(member)


def _members(array: pa.Array) -> list[pa.Array]:
    """The values of each field of a nested type. Those of a map are its entries."""
    if pa.types.is_struct(array.type):
        return list(array.flatten())
    if pa.types.is_map(array.type):
        array = pa.concat_arrays([array]).view(pa.list_(array.type.field(0)))
    return [array.flatten()]


def without_unused(array: pa.DictionaryArray) -> pa.DictionaryArray:
    """The writer stores a dictionary whole, and a value that was deleted must not stay in it."""
    indices = array.indices
    used = np.zeros(len(array.dictionary), np.bool_)
    used[np.from_dlpack(indices.drop_null()).view(np.int32)] = True
    if used.all():
        return array
    moved = from_numpy(np.cumsum(used, dtype=np.int32) - 1).take(indices)
    kept = array.dictionary.take(from_numpy(np.flatnonzero(used)))
    return pa.DictionaryArray.from_arrays(moved, kept, safe=False)


def from_numpy(numbers: np.ndarray) -> pa.Array:
    """`pa.array` would import pandas."""
    buffers = [None, pa.py_buffer(np.ascontiguousarray(numbers))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def all_but(positions: np.ndarray, count: int) -> pa.Array:
    """A mask, which takes far less memory than the positions that it keeps."""
    kept = np.ones(count, np.bool_)
    kept[positions] = False
    bits = pa.py_buffer(np.packbits(kept, bitorder="little"))
    return pa.Array.from_buffers(pa.bool_(), count, [None, bits])


def to_numpy(longs: pa.ChunkedArray) -> np.ndarray:
    return np.concatenate([np.zeros(0, np.int64), *map(np.from_dlpack, filter(len, longs.chunks))])


def repeated(text: str | None, count: int) -> pa.Array:
    if text is None:
        return pa.nulls(count, pa.string())
    zeros = from_numpy(np.zeros(count, np.int32))
    return pa.DictionaryArray.from_arrays(zeros, strings([text]), safe=False)
