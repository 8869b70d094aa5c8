"""Parquet's hybrid of run lengths and bit-packing, for levels and for a dictionary's indexes.

Arrow writes it only from values, which it has to hash. That takes five times as long.
"""

import re
from functools import cache

import numpy as np

_GROUP = 8  # values that are packed together
_SHORTEST_RUN = 8  # in groups. A compressor does as well with shorter ones
_SHORT_GROUPS = 63  # at most, in a packed run whose header is one byte
_NARROW = 4  # bits. Wider numbers seldom repeat, so their runs have a writer's full length


def encode(numbers: np.ndarray, width: int) -> bytes:
    """Each number takes at most `width` bits, from 1 to 32."""
    count = len(numbers)
    padded = np.zeros(count + -count % _GROUP, np.uint64)
    padded[:count] = numbers
    groups = padded.reshape(-1, _GROUP)
    packed, done = _packed(groups, width), 0
    parts: list[bytes] = []
    for start, end in [*_runs(numbers), (len(groups), len(groups))]:
        if done < start:
            parts += varint((start - done) << 1 | 1), packed[done * width : start * width]
        if start < end:
            parts.append(repeated(int(groups[start, 0]), (end - start) * _GROUP, width))
        done = end
    return b"".join(parts)


def repeated(number: int, count: int, width: int) -> bytes:
    return varint(count << 1) + number.to_bytes(-(-width // 8), "little")


def is_well_formed(data: memoryview, width: int, count: int) -> bool:
    """Whether it is whole runs, of numbers that fit the width, for a page of `count` values.

    Spark 3.5.10 fails on a packed run that is longer than its page.
    """
    most_groups, size, at = -(-count // _GROUP), -(-width // 8), 0
    has_many = width and most_groups >= _SHORT_GROUPS and len(data) > 64
    try:
        while at < len(data):
            if has_many and (found := _short_runs(width).match(data, at)):
                at = found.end()
                continue
            header, shift = data[at] & 0x7F, 7
            while data[at] > 0x7F and shift < 35:
                at += 1
                header, shift = header | (data[at] & 0x7F) << shift, shift + 7
            length, start = header >> 1, at + 1
            if header & 1:
                at, fits = start + length * width, length <= most_groups
            else:
                at = start + size
                fits = not int.from_bytes(data[start:at], "little") >> width
            if not (length and fits):
                return False
    except IndexError:
        return False
    return at == len(data)


@cache
def _short_runs(width: int) -> re.Pattern[bytes]:
    """Passes over the usual runs ten times as fast as a loop."""
    whole, bits = divmod(width - 1, 8)
    number = b"." * whole + rb"[\0-\x%02x]" % (2 ** (bits + 1) - 1)
    short, long = (re.escape(bytes(range(*ends, 2))) for ends in ((2, 128), (128, 256)))
    repeats = [b"[%b]%b" % (short, number), rb"[%b][\1-\x7f]%b" % (long, number)]
    lengths = range(1, _SHORT_GROUPS + 1) if width <= _NARROW else (32, _SHORT_GROUPS)
    packed = [re.escape(varint(n << 1 | 1)) + b".{%d}" % (n * width) for n in lengths]
    return re.compile(b"(?:%b){1,1000}" % b"|".join(repeats + packed), re.DOTALL)


def _runs(numbers: np.ndarray) -> list[tuple[int, int]]:
    """The long ranges of whole groups in which the number does not change."""
    count = len(numbers) // _GROUP
    changes = np.zeros(count * _GROUP, np.bool_)
    whole = numbers[: len(changes)]
    np.not_equal(whole[1:], whole[:-1], out=changes[1:])
    steady = np.zeros(count + 2, np.bool_)
    steady[1:-1] = changes.view(np.uint64) == 0
    edges = np.flatnonzero(steady[1:] != steady[:-1]).reshape(-1, 2)
    return list(map(tuple, edges[edges[:, 1] - edges[:, 0] >= _SHORTEST_RUN].tolist()))


def _packed(groups: np.ndarray, width: int) -> bytes:
    """`width` bytes for each group. Multiplying shifts each number to its place in a word."""
    words = np.zeros((len(groups), -(-width // 8)), "<u8")
    weights = np.zeros((_GROUP, words.shape[1]), np.uint64)
    places = [divmod(index * width, 64) for index in range(_GROUP)]
    for index, (word, bit) in enumerate(places):
        weights[index, word] = 1 << bit
    np.matmul(groups, weights, out=words)
    for index, (word, bit) in enumerate(places):
        if bit + width > 64:
            words[:, word + 1] |= groups[:, index] >> np.uint64(64 - bit)
    return np.ndarray(len(groups), f"V{width}", words, strides=words.strides[:1]).tobytes()


def varint(number: int) -> bytes:
    data = bytearray()
    while number > 0x7F:
        data.append(number & 0x7F | 0x80)
        number >>= 7
    data.append(number)
    return bytes(data)
