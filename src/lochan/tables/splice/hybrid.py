"""Parquet's hybrid of run lengths and bit-packing, for levels and for a dictionary's indexes.

Arrow writes it only from values, which it has to hash. That takes five times as long.
"""

import numpy as np

_GROUP = 8  # values that are packed together
_SHORTEST_RUN = 8  # in groups. A compressor does as well with shorter ones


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
            parts += _varint((start - done) << 1 | 1), packed[done * width : start * width]
        if start < end:
            parts.append(repeated(int(groups[start, 0]), (end - start) * _GROUP, width))
        done = end
    return b"".join(parts)


def repeated(number: int, count: int, width: int) -> bytes:
    return _varint(count << 1) + number.to_bytes(-(-width // 8), "little")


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


def _varint(number: int) -> bytes:
    data = bytearray()
    while number > 0x7F:
        data.append(number & 0x7F | 0x80)
        number >>= 7
    data.append(number)
    return bytes(data)
