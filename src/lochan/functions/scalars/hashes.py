"""Hashes and digests."""

import zlib
from functools import cache
from typing import Any

from lochan.core import types as t
from lochan.core.errors import ExecutionError
from lochan.functions.casts.checks import by_value
from lochan.functions.invocation import Invocation
from lochan.functions.registry import function, plain, shown
from lochan.functions.templates import known, places
from lochan.plan.dialect import struct_pack
from lochan.plan.typed import ArrowFunction, Call, Expression, literal, new_id

plain("md5", (t.BINARY,), t.STRING, "md5($0)")
plain("sha sha1", (t.BINARY,), t.STRING, "sha1($0)")


@function("hash", "xxhash64")
def _hash(call: Invocation) -> Expression:
    values = call.count(1, None)
    for nested in (nested for value in values for nested in t.nested_types(value.type)):
        if isinstance(nested, t.MapType):
            raise call.mismatch("HASH_MAP_TYPE", "equal maps may have different hashes")
        if isinstance(nested, t.VariantType):
            raise call.mismatch("HASH_VARIANT_TYPE", "equal variants may have different hashes")
    return hashed(call.name, *values)


def hashed(name: str, *values: Expression) -> Expression:
    row = t.StructType(tuple(t.StructField(f"f{i}", value.type) for i, value in enumerate(values)))
    kernel = _kernel(name, row)
    template = f"{kernel.name}({struct_pack(row, places(len(values)))})"
    return Call(kernel.result, False, name, template, values, uses=(kernel,))


@cache
def _kernel(name: str, row: t.StructType) -> ArrowFunction:
    def compute(column: Any) -> Any:
        from lochan.functions.kernels.hashing import hash_column

        return hash_column(name, column, row)

    result = t.INT if name == "hash" else t.LONG
    return ArrowFunction(f"lochan_{name}_{new_id()}", compute, (row,), result)


def _sha2_digest(data: bytes, bits: int) -> str | None:
    import hashlib

    if bits not in (0, 224, 256, 384, 512):
        return None
    return hashlib.new(f"sha{bits or 256}", data).hexdigest()


_SHA2 = by_value("sha2", _sha2_digest, (t.BINARY, t.INT), t.STRING)
_CRC32 = by_value("crc32", zlib.crc32, (t.BINARY,), t.LONG)


@function("sha2")
def _sha2(call: Invocation) -> Expression:
    data, bits = call.expect(t.BINARY, t.INT)
    if known(call, bits) in (0, 256):
        return call.result(t.STRING, "sha256($0)", data, nullable=True)
    return call.computed(_SHA2, data, bits, nullable=True)


@function("crc32")
def _crc32(call: Invocation) -> Expression:
    return call.computed(_CRC32, *call.expect(t.BINARY))


def _hmac_digest(key: bytes, message: bytes, algorithm: str) -> bytes:
    import hmac

    if algorithm.upper() not in _HMACS:
        reason = f"The algorithm of `hmac` is one of {', '.join(_HMACS)}, not {algorithm}."
        raise ExecutionError("INVALID_PARAMETER_VALUE.HMAC_ALGORITHM", reason)
    return hmac.digest(key, message, algorithm.lower().replace("-", ""))


_HMACS = ("SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA-1", "MD5")
_HMAC = by_value("hmac", _hmac_digest, (t.BINARY, t.BINARY, t.STRING), t.BINARY)


@function("hmac", display=shown(None, None, "SHA-256"))
def _hmac(call: Invocation) -> Expression:
    key, message, *named = call.expect(t.BINARY, t.BINARY, t.STRING, optional=1)
    return call.computed(_HMAC, key, message, *(named or [literal("SHA-256", t.STRING)]))
