"""Deletion Vectors: reads them, and takes their rows out of a scan."""

import struct
import zlib
from typing import TYPE_CHECKING

import msgspec
import pyarrow as pa

from lochan.core import types as t
from lochan.core.errors import ExecutionError
from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.typed import Column, new_column
from lochan.storage.base import Storage
from lochan.tables.arrays import byte_strings
from lochan.tables.delta import paths
from lochan.tables.delta.actions import DeletionVector

if TYPE_CHECKING:
    from pyroaring import BitMap64

_MAGIC_NUMBER = struct.pack("<I", 1681511377)
_MOST_ROWS = 2**31  # in one file: DuckDB indexes a bit string by INTEGER
_Z85_TO_BASE85 = bytes.maketrans(
    b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#",
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~",
)


def read(vector: DeletionVector, file: str, storage: Storage, location: str) -> "BitMap64":
    """The positions of the deleted rows in the data file `file`."""
    from pyroaring import BitMap64

    source = "in the log"
    try:
        if vector.storage_type == "i":
            data = _z85_decode(vector.path_or_inline_dv)[: vector.size_in_bytes]
        else:
            source = _path(vector, location)
            stored = storage.read(source, vector.offset or 0, vector.size_in_bytes + 8)
            data = stored[4:-4]
            frame = struct.pack(">II", vector.size_in_bytes, zlib.crc32(data))
            if stored[:4] + stored[-4:] != frame:
                raise ValueError("its size or checksum is wrong")
        if not data.startswith(_MAGIC_NUMBER):
            raise ValueError("its magic number is wrong")
        positions = BitMap64.deserialize(data[4:])
        if len(positions) != vector.cardinality or (positions and positions.max() >= _MOST_ROWS):
            raise ValueError("it does not hold the rows that the log says")
    except (ValueError, FileNotFoundError) as error:
        message = f"Cannot read the deletion vector ({source}) of {file}: {error}."
        raise ExecutionError("DELTA_DELETION_VECTOR_CHECKSUM_MISMATCH", message) from None
    return positions


def without_deleted_rows(
    rows: op.Operator,
    file_number: Column,
    position: Column,
    files: pa.Table,
    storage: Storage,
    location: str,
) -> op.Operator:
    """`rows` come from `files`, each of which has a deletion vector."""
    vectors = msgspec.convert(files["deletionVector"].to_pylist(), list[DeletionVector])
    masks = [
        _bit_string(read(vector, file, storage, location))
        for vector, file in zip(vectors, files["file"].to_pylist(), strict=True)
    ]
    number, mask = new_column("number", t.LONG), new_column("mask", t.BINARY)
    table = pa.Table.from_arrays([files["number"], byte_strings(masks)], ["number", "mask"])
    # A BIT, which Spark has no type for. Cast before the join, it is not copied for each row.
    as_bits = build.native(t.BINARY, "$0::BIT", mask)
    bits = op.project(op.ArrowScan((number, mask), table), [number, ("bits", as_bits)])
    joined = op.join(rows, bits, "left", build.compare("=", file_number, number))
    live = "CASE WHEN $1 < bit_length($0) THEN get_bit($0, $1::INTEGER) = 0 ELSE TRUE END"
    return op.where(joined, build.native(t.BOOLEAN, live, bits.output[1], position))


def _bit_string(positions: "BitMap64") -> bytes:
    import numpy as np

    deleted = np.zeros(positions.max() + 1 if positions else 1, dtype=bool)
    deleted[np.asarray(positions.to_array())] = True
    return np.packbits(deleted).tobytes()


def _path(vector: DeletionVector, location: str) -> str:
    from uuid import UUID

    text = vector.path_or_inline_dv
    if vector.storage_type == "p":
        return paths.absolute(text, location)
    if vector.storage_type != "u":
        raise ValueError(f"its storage type is {vector.storage_type}")
    name = f"deletion_vector_{UUID(bytes=_z85_decode(text[-20:]))}.bin"
    return "/".join(filter(None, (location, text[:-20], name)))


def _z85_decode(text: str) -> bytes:
    from base64 import b85decode

    return b85decode(text.encode().translate(_Z85_TO_BASE85))
