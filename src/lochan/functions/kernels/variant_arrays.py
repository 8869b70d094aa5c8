"""Reads a whole array of variants at once, one level of nesting after another.

They come from DuckDB's writer, which lists an object's members in the order of their keys.
"""

import json
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lochan.functions.json.syntax import compact
from lochan.functions.kernels import variant_bytes as encoding
from lochan.functions.kernels.spans import Numbers, bounds_of, contents, ranges, texts_at, unaligned
from lochan.functions.kernels.variant_schemas import shape_of
from lochan.functions.kernels.variant_text import json_text

_join = pc.binary_join_element_wise  # the last argument is the separator
# A value's kind is its primitive type's id, or one of these.
_OBJECT, _ARRAY = 64, 65
_HEADERS = np.arange(256)
_KINDS = np.choose(_HEADERS & 3, [_HEADERS >> 2, encoding.STRING, _OBJECT, _ARRAY])


class _Members(NamedTuple):
    counts: Numbers  # for each container
    starts: Numbers
    ends: Numbers  # of its container
    rows: Numbers
    is_named: Numbers
    keys: pa.Array  # of those that are named


class Containers(NamedTuple):
    """The layout of some objects and arrays: where their ids, offsets and values begin."""

    counts: Numbers
    id_widths: Numbers  # zero for an array
    widths: Numbers  # of an offset
    ids: Numbers
    offsets: Numbers
    values: Numbers

    def starts(self, data: Numbers, of: Numbers, index: Numbers) -> Numbers:
        """Of the member with each index, in each container."""
        widths = self.widths[of]
        return self.values[of] + unsigned(data, self.offsets[of] + widths * index, widths)

    def ends(self, data: Numbers) -> Numbers:
        return self.values + unsigned(data, self.values - self.widths, self.widths)


def padded_contents(array: pa.Array) -> tuple[Numbers, Numbers]:
    """So that a number of any width can be read at any byte."""
    data, bounds = contents(array)
    return np.concatenate((data, np.zeros(8, np.uint8))), bounds


def unsigned(data: Numbers, at: Numbers, widths: Numbers) -> Numbers:
    return unaligned(data, "<u4")[at] & (np.int64(1) << 8 * widths) - 1


def containers_at(data: Numbers, at: Numbers) -> Containers:
    is_object, header = data[at] & 1 == 0, data[at].astype(np.intp) >> 2
    count_widths = np.where(header & np.where(is_object, 16, 4), 4, 1)
    counts, ids = unsigned(data, at + 1, count_widths), at + 1 + count_widths
    id_widths, widths = ((header >> 2 & 3) + 1) * is_object, (header & 3) + 1
    offsets = ids + id_widths * counts
    return Containers(counts, id_widths, widths, ids, offsets, offsets + widths * (counts + 1))


class _Variants:
    def __init__(self, variants: pa.Array) -> None:
        self.data, bounds = padded_contents(variants)
        self.starts, rows = bounds[:-1], np.arange(len(variants))
        self._widths = (self.data[self.starts] >> 6).astype(np.intp) + 1
        counts = unsigned(self.data, self.starts + 1, self._widths)
        self._keys = self.starts + 1 + self._widths * (counts + 2)
        self.roots = self._key_start(rows, counts)

    def signed(self, at: Numbers, width: int) -> Numbers:
        return unaligned(self.data, f"<i{width}")[at].astype(np.int64)

    def members(self, at: Numbers, rows: Numbers) -> _Members:
        """Of the containers that start at these places."""
        data, found = self.data, containers_at(self.data, at)
        of, index = np.repeat(np.arange(len(at)), found.counts), ranges(0, found.counts)
        is_named = found.id_widths[of] > 0
        named = of[is_named]
        id_widths = found.id_widths[named]
        numbers = unsigned(data, found.ids[named] + id_widths * index[is_named], id_widths)
        first, last = (self._key_start(rows[named], numbers + step) for step in (0, 1))
        starts, keys = found.starts(data, of, index), texts_at(data, first, last - first)
        return _Members(found.counts, starts, found.ends(data)[of], rows[of], is_named, keys)

    def _key_start(self, rows: Numbers, ids: Numbers) -> Numbers:
        widths = self._widths[rows]
        at = self.starts[rows] + 1 + widths * (ids + 1)
        return self._keys[rows] + unsigned(self.data, at, widths)


# The text of the primitives of one kind that start at some places.
_Leaves = Callable[[_Variants, int, Numbers], pa.Array]


def to_json(variants: pa.Array, zones: pa.Array) -> pa.Array:
    return _written(_Variants(variants), partial(_values, zones[0].as_py()))


def shape(variants: pa.Array) -> pa.Array:
    """JSON with the name of each primitive's type in its place."""
    return _written(_Variants(variants), _type_names)


def members(variants: pa.Array) -> pa.Array:
    source = _Variants(variants)
    rows = np.flatnonzero(_KINDS[source.data[source.roots]] >= _OBJECT)
    found = source.members(source.roots[rows], rows)
    ordered = np.append(np.sort(found.starts), len(source.data))
    ends = np.minimum(ordered[np.searchsorted(ordered, found.starts, "right")], found.ends)
    metadata = texts_at(source.data, source.starts, source.roots - source.starts)
    values = texts_at(source.data, found.starts, ends - found.starts)
    whole = _join(metadata.take(found.rows), values, "").view(pa.binary())
    keys = pc.replace_with_mask(pa.nulls(len(whole), pa.string()), found.is_named, found.keys)
    bounds = bounds_of(np.bincount(found.rows, minlength=len(variants)))
    pairs = pa.StructArray.from_arrays([keys, whole], ["key", "value"])
    return pa.ListArray.from_arrays(pa.array(bounds, pa.int32()), pairs)


def _written(source: _Variants, leaves: _Leaves) -> pa.Array:
    levels, at, rows = [], source.roots, np.arange(len(source.roots))
    while len(at):
        kinds = _KINDS[source.data[at]]
        found = source.members(at[kinds >= _OBJECT], rows[kinds >= _OBJECT])
        levels.append((at, kinds, found))
        encoding.check_depth(len(levels) - 1)
        at, rows = found.starts, found.rows
    texts = pa.array([], pa.string())
    for at, kinds, found in reversed(levels):
        groups = np.minimum(kinds, _OBJECT)
        parts = [
            _containers(texts, found, kinds[groups == kind] == _OBJECT)
            if kind == _OBJECT
            else leaves(source, int(kind), at[kinds == kind])
            for kind in np.flatnonzero(np.bincount(groups))
        ]
        places = np.empty(len(at), np.intp)
        places[np.argsort(groups.astype(np.uint8), kind="stable")] = np.arange(len(at))
        texts = pa.concat_arrays(parts).take(places)
    return texts


def _containers(texts: pa.Array, found: _Members, is_object: Numbers) -> pa.Array:
    coded = found.keys.dictionary_encode()
    labels = pa.concat_arrays([_join(_quoted(coded.dictionary), "", ":"), pa.array([""])])
    which = np.full(len(texts), len(labels) - 1)
    which[found.is_named] = coded.indices
    bounds = pa.array(bounds_of(found.counts), pa.int32())
    listed = pa.ListArray.from_arrays(bounds, _join(labels.take(which), texts, ""))
    opening, closing = (pa.array(pair).take(is_object.view(np.uint8)) for pair in ("[{", "]}"))
    return _join(opening, pc.binary_join(listed, ","), closing, "")


def _quoted(strings: pa.Array) -> pa.Array:
    quoted, data = _join('"', strings, '"', ""), contents(strings)[0]
    if not ((data < 32) | (data == ord('"')) | (data == ord("\\"))).any():
        return quoted
    is_odd = pc.match_substring_regex(strings, r'[\x00-\x1f"\\]')
    escaped = pa.array(map(compact, strings.filter(is_odd).to_pylist()), pa.string())
    return pc.replace_with_mask(quoted, is_odd, escaped)


def _values(zone: str, source: _Variants, kind: int, at: Numbers) -> pa.Array:
    if kind < 3:
        return pa.repeat(("null", "true", "false")[kind], len(at))
    if kind in encoding.INTEGERS:
        return pa.array(source.signed(at + 1, encoding.INTEGERS[kind])).cast(pa.string())
    if _are_short_decimals(source, kind, at):
        return _decimals(source, kind, at)
    if kind == encoding.STRING:
        header = source.data[at].astype(np.intp)
        lengths = np.where(header & 1, header >> 2, unsigned(source.data, at + 1, 4))
        return _quoted(texts_at(source.data, at + np.where(header & 1, 1, 5), lengths))
    data = source.data.tobytes()
    return pa.array([json_text(encoding.primitive_at(data, one), zone) for one in at.tolist()])


def _are_short_decimals(source: _Variants, kind: int, at: Numbers) -> bool:
    return encoding.DECIMALS.get(kind) in (4, 8) and source.data[at + 1].max() <= 18


def _decimals(source: _Variants, kind: int, at: Numbers) -> pa.Array:
    """With no zeros at the end of a fraction."""
    digits, scales = source.signed(at + 2, encoding.DECIMALS[kind]), source.data[at + 1]
    powers = 10 ** scales.astype(np.int64)
    whole, fraction = np.divmod(np.abs(digits), powers)
    padded = pc.binary_replace_slice(pa.array(fraction + powers).cast(pa.string()), 0, 1, ".")
    signs = pa.array(["", "-"]).take((digits < 0).view(np.uint8))
    return _join(signs, pa.array(whole).cast(pa.string()), pc.ascii_rtrim(padded, "0."), "")


def _type_names(source: _Variants, kind: int, at: Numbers) -> pa.Array:
    if _are_short_decimals(source, kind, at):
        digits = pc.ascii_ltrim(_decimals(source, kind, at), "-0")
        lengths, points = pc.binary_length(digits).to_numpy(), pc.find_substring(digits, ".")
        has_point = points.to_numpy() >= 0
        sizes = np.maximum(lengths - has_point, 1), (lengths - points.to_numpy() - 1) * has_point
        precisions, scales = (pa.array(size).cast(pa.string()) for size in sizes)
        return _join('"DECIMAL(', precisions, ",", scales, ')"', "")
    data = source.data.tobytes()
    if kind in encoding.DECIMALS:
        return pa.array([json.dumps(shape_of(encoding.primitive_at(data, i))) for i in at.tolist()])
    return pa.repeat(json.dumps(shape_of(encoding.primitive_at(data, int(at[0])))), len(at))
