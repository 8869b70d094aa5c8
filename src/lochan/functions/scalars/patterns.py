"""Matching text against patterns."""

import re
from collections.abc import Sequence

from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported
from lochan.functions.invocation import Invocation
from lochan.functions.registry import apply, as_call, function
from lochan.functions.templates import known
from lochan.plan.dialect import fail, string
from lochan.plan.typed import Call, Expression, literal

_BAD_ESCAPES = {
    "INVALID_FORMAT.ESC_IN_THE_MIDDLE": "The escape character may precede only %, _ or itself: ",
    "INVALID_FORMAT.ESC_AT_THE_END": "A pattern may not end with the escape character: ",
}


def _like_name(name: str, arguments: Sequence[str]) -> str:
    if name == "ilike" or len(arguments) < 2:
        return as_call(name, arguments[:2])
    escape = "".join(f" ESCAPE '{text}'" for text in arguments[2:] if text != "\\")
    return f"{arguments[0]} LIKE {arguments[1]}{escape}"


@function("like", "ilike", display=_like_name)
def _like(call: Invocation) -> Expression:
    text, pattern, *rest = call.expect(t.STRING, t.STRING, t.STRING, optional=1)
    escape = call.constant(rest[0]) if rest else "\\"
    if escape is None or len(escape) != 1:
        raise AnalysisError("INVALID_ESCAPE_CHAR", "The escape must be exactly one character.")
    written = known(call, pattern)
    if call.name == "ilike":
        text, pattern = (apply(call.context, "lower", side) for side in (text, pattern))
        written = written and written.lower()
    if written is None or escape in written:
        return call.result(t.BOOLEAN, _escaped_like(escape), text, pattern)
    if re.fullmatch("[^%_]+%", written):  # under this name, planning can prune files by it
        prefix = literal(written[:-1], t.STRING)
        return Call(t.BOOLEAN, text.nullable, "startswith", "prefix($0, $1)", (text, prefix))
    return call.result(t.BOOLEAN, "$0 LIKE $1", text, literal(written, t.STRING))


def _escaped_like(escape: str) -> str:
    """DuckDB lets anything follow an escape, and Spark does not."""
    if not escape.isascii():
        raise Unsupported("LIKE with an escape character outside ASCII")
    mark = f"\\x{ord(escape):02x}"
    valid = f"(?s)^([^{mark}]|{mark}[%_{mark}])*{mark}"
    checks = " ".join(
        f"WHEN regexp_matches($1, '{valid}{then}') THEN {fail(error_class, f'{string(why)}, $1')}"
        for then, (error_class, why) in zip(
            (f"[^%_{mark}]", "$"), _BAD_ESCAPES.items(), strict=True
        )
    )
    return f"$0 LIKE (CASE {checks} ELSE $1 END) ESCAPE {string(escape)}"
