"""Annotated classes as Thrift structs, in the compact protocol, through Apache Thrift's C codec."""

import io
from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

from msgspec import Struct
from thrift.protocol.TCompactProtocol import TCompactProtocolAccelerated
from thrift.Thrift import TType
from thrift.transport.TTransport import CReadableTransport

I8 = Annotated[int, TType.BYTE]
I16 = Annotated[int, TType.I16]
I32 = Annotated[int, TType.I32]
I64 = Annotated[int, TType.I64]

_Message = TypeVar("_Message", bound=Struct)
_FIRST_BYTES = 128  # enough for most page headers


class Decoder:
    """Reads structs from anywhere in a large buffer, and copies little more than their bytes."""

    def __init__(self, data: memoryview) -> None:
        self._window = _Window(data)
        # The codec makes room for a list before it reads any of it.
        self._protocol = TCompactProtocolAccelerated(
            self._window, container_length_limit=len(data), fallback=False
        )

    def read(self, kind: type[_Message], start: int = 0) -> tuple[_Message, int]:
        """With the offset of its end."""
        window, message = self._window, kind()
        window.move(start, _FIRST_BYTES)
        self._protocol._fast_decode(message, self._protocol, _spec(kind))
        return message, window.start + window.cstringio_buf.tell()


class _Window(CReadableTransport):  # type: ignore[misc]
    """Apart from its decoder, since a cycle would keep a file mapped until the next collection."""

    cstringio_buf = io.BytesIO()

    def __init__(self, data: memoryview) -> None:
        self._data = data
        self.start = 0

    def move(self, start: int, length: int) -> None:
        self.start, self.cstringio_buf = start, io.BytesIO(self._data[start : start + length])

    def cstringio_refill(self, partial: bytes, length: int) -> io.BytesIO:
        held = len(self.cstringio_buf.getvalue())
        start = self.start + held - len(partial)
        if start + length > len(self._data):
            raise EOFError("A Thrift struct runs past the end of its data.")
        self.move(start, max(length, 4 * held))
        return self.cstringio_buf


def encode(message: Struct) -> bytes:
    data: bytes = _ENCODE(message, _spec(type(message)))
    return data


_ENCODE = TCompactProtocolAccelerated(None, fallback=False)._fast_encode


@cache
def _spec(kind: type[Struct]) -> list[Any]:
    """A field's id is its place in the class, from 1. One of the type None only holds a place."""
    hints = get_type_hints(kind, include_extras=True)
    fields: list[Any] = [None]
    for number, name in enumerate(kind.__struct_fields__, 1):
        if hints[name] is type(None):
            fields.append(None)
        else:
            code, arguments = _type(hints[name])
            fields.append((number, code, name, arguments, None))
    return [kind, tuple(fields)]


def _type(hint: Any) -> tuple[int, Any]:
    if get_origin(hint) is Annotated:
        return get_args(hint)[1], None
    if get_origin(hint) is list:
        return TType.LIST, (*_type(get_args(hint)[0]), False)
    if get_origin(hint):  # an optional field
        return _type(get_args(hint)[0])
    if hint is bytes:
        return TType.STRING, "BINARY"
    return (TType.BOOL, None) if hint is bool else (TType.STRUCT, _spec(hint))
