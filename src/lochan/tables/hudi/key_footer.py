"""What a base file's footer says of its record keys, for Hudi's bloom index."""

import base64
import struct
from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pyarrow as pa

from lochan.engine.parquet_metadata import Statistics
from lochan.tables.hudi.key_bytes import java_bounds, java_order, murmur_hashes

_MIN, _MAX = b"hoodie_min_record_key", b"hoodie_max_record_key"
_FILTER, _FILTER_TYPE = b"org.apache.hudi.bloomfilter", b"hoodie_bloom_filter_type_code"
_DYNAMIC = b"DYNAMIC_V0"
_HEADER = struct.Struct(">iibi")  # the version, the hashes' number and kind (Murmur), the bits
_COUNTS = struct.Struct(">13xiii")  # after a header: two numbers for adding keys, then the filters'
_MOST_FILTERS = 64  # a key is tested against each
# A filter names its own sizes. These give a false positive for one key in 1,700, at a third of
# the bytes and a quarter of the work of Hudi's, which stops growing at 100,000 keys.
_HASHES = 8
_BITS_PER_KEY = 16
_FEWEST_BITS = 2**13


class KeyFooter:
    """Without `has_filter`, the filter passes every key: Hudi fails on a file that has none."""

    def __init__(self, has_filter: bool) -> None:
        self._has_filter = has_filter
        self._bounds: list[str] = []
        self._filters: list[bytes] = []
        self._count = 0

    def add(self, keys: pa.Array, statistics: Statistics | None = None) -> None:
        """`statistics` are those of the chunk that holds just these keys."""
        keys = keys.drop_null() if keys.null_count else keys
        if not len(keys):
            return
        ends = (statistics.min_value, statistics.max_value) if statistics else ()
        self._bounds += java_bounds(keys, [end.decode() for end in ends if end is not None])
        if self._has_filter:
            size = max(_FEWEST_BITS, _BITS_PER_KEY * len(keys))
            hashes = murmur_hashes(keys, _HASHES).view(np.int32)
            bits = np.zeros(size, np.bool_)
            bits[np.abs(np.fmod(hashes, np.int32(size)))] = True
            self._filters.append(_header(size) + np.packbits(bits, bitorder="little").tobytes())
            self._count += 1

    def merge(self, other: "KeyFooter") -> None:
        self._bounds += other._bounds
        self._filters += other._filters
        self._count += other._count

    def add_stored(
        self, entries: Mapping[bytes, bytes | None], keys: Callable[[], Iterable[pa.Array]]
    ) -> None:
        """The keys of an earlier file. They are read only if its footer will not do."""
        try:
            bounds = [(entries[name] or b"").decode() for name in (_MIN, _MAX)]
            filters, count = _stored_filters(entries) if self._has_filter else (b"", 0)
        except (KeyError, ValueError, struct.error):
            for some in keys():
                self.add(some)
            return
        self._bounds += bounds
        self._filters.append(filters)
        self._count += count

    def entries(self) -> dict[bytes, bytes]:
        # A dynamic filter is a list of plain ones. Its own sizes matter only for adding keys.
        filters, count = (self._filters, self._count) if self._has_filter else ([_PASSES_ALL], 1)
        dynamic = b"".join([_header(_FEWEST_BITS), struct.pack(">iii", 1, 0, count), *filters])
        entries = {_FILTER_TYPE: _DYNAMIC, _FILTER: base64.b64encode(dynamic)}
        if self._bounds:
            entries[_MIN] = min(self._bounds, key=java_order).encode()
            entries[_MAX] = max(self._bounds, key=java_order).encode()
        return entries


def _stored_filters(entries: Mapping[bytes, bytes | None]) -> tuple[bytes, int]:
    """With their number. Ours will follow them, so each must end just where it says."""
    stored = base64.b64decode(entries[_FILTER] or b"")
    count, end = _COUNTS.unpack_from(stored)[2], _COUNTS.size
    filters = stored[end:]
    if entries[_FILTER_TYPE] != _DYNAMIC or filters == _PASSES_ALL or not 0 < count < _MOST_FILTERS:
        raise ValueError
    for _ in range(count):
        version, hashes, _, bits = _HEADER.unpack_from(stored, end)
        if version != -1 or hashes < 1 or bits < 1:
            raise ValueError
        end += _HEADER.size + (bits + 7) // 8
    if end != len(stored):
        raise ValueError
    return filters, count


def _header(bits: int) -> bytes:
    return _HEADER.pack(-1, _HASHES, 1, bits)


_PASSES_ALL = _header(8) + b"\xff"
