"""AES, by the optional `cryptography` package."""

import importlib.util
import os
from typing import Any

from lochan.core import types as t
from lochan.core.errors import ExecutionError, Unsupported
from lochan.functions.casts.checks import by_value
from lochan.functions.invocation import Invocation
from lochan.functions.registry import function, shown
from lochan.plan.build import native
from lochan.plan.typed import Expression, literal

# Each mode's padding, and the size of the vector that its output begins with.
_MODES = {"ECB": ("PKCS", 0), "CBC": ("PKCS", 16), "GCM": ("NONE", 12)}
_BLOCK_BITS = 128


def _checked_mode(key: bytes, mode: str, padding: str, aad: bytes) -> str:
    if len(key) not in (16, 24, 32):
        message = f"An AES key has 16, 24 or 32 bytes, and this one has {len(key)}."
        raise ExecutionError("INVALID_PARAMETER_VALUE.AES_KEY_LENGTH", message)
    mode = mode.upper()
    if mode not in _MODES or padding.upper() not in ("DEFAULT", _MODES[mode][0]):
        message = f"There is no AES-{mode} with the padding {padding}."
        raise ExecutionError("UNSUPPORTED_FEATURE.AES_MODE", message)
    if aad and mode != "GCM":
        message = f"AES-{mode} takes no additional authenticated data."
        raise ExecutionError("UNSUPPORTED_FEATURE.AES_MODE_AAD", message)
    return mode


def _run(data: bytes, key: bytes, mode: str, vector: bytes, aad: bytes, forwards: bool) -> bytes:
    from cryptography.hazmat.primitives.ciphers import Cipher, aead, algorithms, modes
    from cryptography.hazmat.primitives.padding import PKCS7

    if mode == "GCM":
        sealed = aead.AESGCM(key)
        return (sealed.encrypt if forwards else sealed.decrypt)(vector, data, aad)
    cipher = Cipher(algorithms.AES(key), modes.CBC(vector) if mode == "CBC" else modes.ECB())
    stages: list[Any] = [cipher.decryptor(), PKCS7(_BLOCK_BITS).unpadder()]
    if forwards:
        stages = [PKCS7(_BLOCK_BITS).padder(), cipher.encryptor()]
    for stage in stages:
        data = stage.update(data) + stage.finalize()
    return data


def _encrypt(
    data: bytes, key: bytes, mode: str, padding: str, vector: bytes, aad: bytes, _row: str
) -> bytes:
    mode = _checked_mode(key, mode, padding, aad)
    size = _MODES[mode][1]
    if vector and not size:
        raise ExecutionError("UNSUPPORTED_FEATURE.AES_MODE_IV", f"AES-{mode} takes no vector.")
    if vector and len(vector) != size:
        message = f"AES-{mode} takes a vector of {size} bytes, not {len(vector)}."
        raise ExecutionError("INVALID_PARAMETER_VALUE.AES_IV_LENGTH", message)
    vector = vector or os.urandom(size)
    return vector + _run(data, key, mode, vector, aad, forwards=True)


def _decrypt(data: bytes, key: bytes, mode: str, padding: str, aad: bytes) -> bytes:
    from cryptography.exceptions import InvalidTag

    mode = _checked_mode(key, mode, padding, aad)
    size = _MODES[mode][1]
    try:
        return _run(data[size:], key, mode, data[:size], aad, forwards=False)
    except (InvalidTag, ValueError):
        message = f"The value was not encrypted by AES-{mode} with this key."
        raise ExecutionError("INVALID_PARAMETER_VALUE.AES_CRYPTO_ERROR", message) from None


def _try_decrypt(*arguments: Any) -> bytes | None:
    try:
        return _decrypt(*arguments)
    except ExecutionError:
        return None


_TYPES = (t.BINARY, t.BINARY, t.STRING, t.STRING, t.BINARY)
_KERNELS = {
    "aes_encrypt": by_value("aes_encrypt", _encrypt, (*_TYPES, t.BINARY, t.STRING), t.BINARY),
    "aes_decrypt": by_value("aes_decrypt", _decrypt, _TYPES, t.BINARY),
    "try_aes_decrypt": by_value("try_aes_decrypt", _try_decrypt, _TYPES, t.BINARY),
}


@function("aes_encrypt", display=shown(None, None, "GCM", "DEFAULT", "", ""))
@function("aes_decrypt", "try_aes_decrypt", display=shown(None, None, "GCM", "DEFAULT", ""))
def _aes(call: Invocation) -> Expression:
    if importlib.util.find_spec("cryptography") is None:
        raise Unsupported(f"`{call.name}` without `cryptography`", "Install lochan[aes].")
    kernel = _KERNELS[call.name]
    types = kernel.parameters[:6]
    given = call.expect(*types, optional=len(types) - 2)
    defaults = (None, None, "GCM", "DEFAULT", b"", b"")
    arguments = [*given, *map(literal, defaults[len(given) :], types[len(given) :])]
    if call.name == "aes_encrypt":  # equal values must not share a vector, so each row differs
        arguments.append(native(t.STRING, "uuid()::VARCHAR"))
    return call.computed(kernel, *arguments, nullable=True)
