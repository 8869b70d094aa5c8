"""Soundex codes and Luhn checksums, from the bytes of a whole array."""

import string

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lochan.functions.digits import TO_ASCII
from lochan.functions.kernels.spans import Numbers, as_array, bounds_of, contents

_SILENT = 7  # H and W, which do not part two like sounds
_SOUNDS = np.zeros(256, np.uint8)
_SOUNDS[list(string.ascii_letters.encode())] = list(map(int, "01230127022455012623017202" * 2))
_DOUBLED = np.array([0, 2, 4, 6, 8, 1, 3, 5, 7, 9], np.uint8)


def soundex(texts: pa.Array) -> pa.Array:
    data, bounds = contents(pc.ascii_upper(pc.binary_join_element_wise(texts, "", " ")))
    starts, sounds = bounds[:-1], _SOUNDS[data]
    is_heard = sounds != _SILENT
    is_heard[starts] = True
    heard = np.flatnonzero(is_heard)
    is_kept = np.zeros(len(data), bool)
    is_kept[heard[1:][np.diff(sounds[heard]) != 0]] = True
    is_kept[starts] = False
    kept = np.flatnonzero(is_kept & (sounds != 0))
    edges: Numbers = np.searchsorted(kept, bounds)
    codes = np.full((len(texts), 4), ord("0"), np.uint8)
    has_letter = (data[starts] >= ord("A")) & (data[starts] <= ord("Z"))
    codes[has_letter, 0] = data[starts[has_letter]]
    for place in range(3):
        has = edges[:-1] + place < edges[1:]
        codes[has, place + 1] += sounds[kept[edges[:-1][has] + place]]
    return pc.if_else(has_letter, as_array(codes, 4 * np.arange(len(bounds)), pa.string()), texts)


def luhn_check(texts: pa.Array) -> pa.Array:
    """From the right, each second digit counts as the sum of its double's digits."""
    if not pc.all(pc.string_is_ascii(texts)).as_py():  # Java knows the digits of every script
        texts = pa.array([text.translate(TO_ASCII) for text in texts.to_pylist()])
    data, bounds = contents(texts)
    digits = np.minimum(data - ord("0"), 9)
    from_end = np.repeat(bounds[1:], np.diff(bounds)) - np.arange(len(data))
    totals = np.diff(bounds_of(np.where(from_end & 1, digits, _DOUBLED.take(digits)))[bounds])
    return pc.and_(pc.ascii_is_decimal(texts), totals % 10 == 0)
