"""Small random changes to a valid input."""

import io
import re
import struct

import fastavro
import msgspec

_EXTREMES = [0, 1, -1, 255, 2**16, 2**27, 2**31 - 1, -(2**31), 2**40, 2**63 - 1, -(2**63)]
_WORDS = ["", "\0", "é", "😀", "٣", "²", "-1", "9" * 20, "9" * 5000, "1e999999999", "2147483648"]
_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)


def varint(number):
    """As Avro and Thrift write a signed number."""
    rest, digits = (number << 1) ^ (number >> 63), []
    while rest > 0x7F:
        digits.append(rest & 0x7F | 0x80)
        rest >>= 7
    return bytes([*digits, rest])


def extreme(rng):
    return rng.choice(_EXTREMES)


def mutated_bytes(rng, data):
    for _ in range(rng.choice([1, 1, 2])):
        at, number = rng.randrange(len(data) or 1), extreme(rng)
        wide = struct.pack(">q", number)[rng.choice([0, 4]) :][:: rng.choice([1, -1])]
        flipped = bytes(byte ^ 1 << rng.randrange(8) for byte in data[at : at + 1])
        new, lost = rng.choice(
            [
                *[(flipped, 1)] * 4,
                (rng.randbytes(1), 1),
                (wide, len(wide)),
                (varint(number), len(varint(number))),
                (varint(number), 1),
                (data[at : at + rng.randint(1, 3)] * rng.choice([2, 50_000]), 0),
                (b"", rng.choice([1, 8, len(data)])),
            ]
        )
        data = data[:at] + new + data[at + lost :]
    return data


def mutated_record(rng, data):
    """An Avro file: with other bytes, or as JSON in which one value is missing or wrong."""
    if rng.random() < 0.4:
        # Most of the file is its schema.
        kept = rng.choice([0, data.rindex(b"}")])
        return data[:kept] + mutated_bytes(rng, data[kept:])
    record = next(fastavro.reader(io.BytesIO(data)))
    holder, key = rng.choice(list(_places(record)))
    value = holder.pop(key)
    new = rng.choice([None, [], {}, extreme(rng), "../..", rng.choice(_WORDS)])
    if isinstance(holder, list):
        holder.insert(key, new)
    else:
        holder |= rng.choice([{}, {key: new}, {key: new}, {rng.choice([*_WORDS, ".."]): value}])
    return msgspec.json.encode(record)


def _places(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key
        yield from _places(node[key])


def mutated_text(rng, texts):
    """Of one of them, with words of another."""
    tokens, others = (_TOKEN.findall(rng.choice(texts)) for _ in range(2))
    for _ in range(rng.choice([1, 1, 2, 3])):
        at = rng.randrange(len(tokens) or 1)
        new, lost = rng.choice(
            [
                *[([rng.choice(others)], rng.randrange(2))] * 5,
                *[([rng.choice(_WORDS)], 1)] * 4,
                ([], rng.choice([1, 1, 3, len(tokens)])),
                ([token[:30] for token in tokens[at : at + rng.randint(1, 4)]] * 300, 0),
            ]
        )
        tokens[at : at + lost] = new
    return "".join(tokens)
