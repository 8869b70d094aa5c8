"""What a base file's footer says of its record keys, for Hudi's bloom index."""

import base64
import struct

import numpy as np
import pyarrow as pa

from lochan.tables.hudi.key_bytes import java_bounds, java_order, murmur_hashes
from lochan.tables.hudi.row_groups import Unchanged

_MIN, _MAX = "hoodie_min_record_key", "hoodie_max_record_key"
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
        self._filters = [] if has_filter else [_header(8) + b"\xff"]

    def add(self, keys: pa.Array) -> None:
        keys = keys.drop_null() if keys.null_count else keys
        if not len(keys):
            return
        self._bounds += java_bounds(keys)
        if self._has_filter:
            size = max(_FEWEST_BITS, _BITS_PER_KEY * len(keys))
            hashes = murmur_hashes(keys, _HASHES).view(np.int32)
            bits = np.zeros(size, np.bool_)
            bits[np.abs(np.fmod(hashes, np.int32(size)))] = True
            self._filters.append(_header(size) + np.packbits(bits, bitorder="little").tobytes())

    def add_copied(self, groups: Unchanged) -> None:
        """The old file's range holds the keys, though it may no longer be tight."""
        entries = groups.entries()
        bounds = [entries[name.encode()] for name in (_MIN, _MAX) if name.encode() in entries]
        if bounds and not self._has_filter:
            self._bounds += map(bytes.decode, bounds)
        else:
            for keys in groups.record_keys():
                self.add(keys)

    def entries(self) -> dict[str, str]:
        # A dynamic filter is a list of plain ones. Its own sizes matter only for adding keys.
        counts = struct.pack(">iii", 1, 0, len(self._filters))
        dynamic = b"".join([_header(_FEWEST_BITS), counts, *self._filters])
        entries = {
            "hoodie_bloom_filter_type_code": "DYNAMIC_V0",
            "org.apache.hudi.bloomfilter": base64.b64encode(dynamic).decode(),
        }
        if self._bounds:
            entries[_MIN] = min(self._bounds, key=java_order)
            entries[_MAX] = max(self._bounds, key=java_order)
        return entries


def _header(bits: int) -> bytes:
    """The version, the number of hashes, their kind (Murmur), and the number of bits."""
    return struct.pack(">iibi", -1, _HASHES, 1, bits)
