"""Thrift's compact protocol, as far as a Parquet footer uses it. pyarrow cannot edit a footer."""

from typing import Any

# A struct maps each field's id to its type and value. A list is its items' type and its items.
Fields = dict[int, tuple[int, Any]]

I64, STRUCT = 6, 12
_TRUE, _FALSE, _BYTE, _I16, _DOUBLE, _BINARY, _LIST = 1, 2, 3, 4, 7, 8, 9
_WIDTHS = {_TRUE: 1, _FALSE: 1, _BYTE: 1, _DOUBLE: 8}


def decode(data: bytes) -> Fields:
    at = 0

    def take(count: int) -> bytes:
        nonlocal at
        at += count
        return data[at - count : at]

    def varint() -> int:
        nonlocal at
        number = shift = 0
        while True:
            byte, at = data[at], at + 1
            number, shift = number | (byte & 0x7F) << shift, shift + 7
            if byte < 0x80:
                return number

    def value(kind: int) -> Any:
        if _I16 <= kind <= I64:
            number = varint()
            return number >> 1 ^ -(number & 1)
        if kind == STRUCT:
            fields, last = {}, 0
            while header := take(1)[0]:
                last = last + (header >> 4) if header >> 4 else value(_I16)
                inner = header & 15
                fields[last] = inner, None if inner <= _FALSE else value(inner)
            return fields
        if kind == _LIST:
            count, inner = divmod(take(1)[0], 16)
            return inner, [value(inner) for _ in range(count if count < 15 else varint())]
        return take(varint() if kind == _BINARY else _WIDTHS[kind])

    fields: Fields = value(STRUCT)
    return fields


def encode(fields: Fields) -> bytes:
    data = bytearray()

    def varint(number: int) -> None:
        while number >= 0x80:
            data.append(number & 0x7F | 0x80)
            number >>= 7
        data.append(number)

    def put(kind: int, value: Any) -> None:
        if _I16 <= kind <= I64:
            varint(value << 1 ^ value >> 63)
        elif kind == STRUCT:
            last = 0
            for number, (inner, item) in sorted(value.items()):
                is_near = number - last < 16
                data.append((number - last) * is_near << 4 | inner)
                if not is_near:
                    put(_I16, number)
                if inner > _FALSE:
                    put(inner, item)
                last = number
            data.append(0)
        elif kind == _LIST:
            inner, items = value
            data.append(min(len(items), 15) << 4 | inner)
            if len(items) >= 15:
                varint(len(items))
            for item in items:
                put(inner, item)
        else:
            if kind == _BINARY:
                varint(len(value))
            data.extend(value)

    put(STRUCT, fields)
    return bytes(data)
