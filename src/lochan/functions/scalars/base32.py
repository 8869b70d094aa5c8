"""RFC 4648's Base32."""

import base64

from lochan.core import types as t
from lochan.core.errors import ExecutionError
from lochan.functions.casts.checks import by_value
from lochan.functions.invocation import Invocation
from lochan.functions.registry import function
from lochan.plan.typed import Expression


def _decoded(text: str) -> bytes:
    try:
        return base64.b32decode(text + "=" * (-len(text) % 8), casefold=True)
    except ValueError:
        raise ExecutionError("CONVERSION_INVALID_INPUT", f"'{text}' is not Base32.") from None


_ENCODE = by_value("to_base32", lambda data: base64.b32encode(data).decode(), (t.BINARY,), t.STRING)
_DECODE = by_value("from_base32", _decoded, (t.STRING,), t.BINARY)


@function("to_base32", "from_base32")
def _base32(call: Invocation) -> Expression:
    convert = _ENCODE if call.name == "to_base32" else _DECODE
    return call.computed(convert, *call.expect(*convert.parameters))
