"""URLs, read as java.net.URI and URLDecoder read them."""

import re

from lochan.core import types as t
from lochan.core.errors import ExecutionError
from lochan.functions.casts.checks import by_value
from lochan.functions.invocation import Invocation
from lochan.functions.registry import apply, function, plain
from lochan.functions.templates import known, shortcut
from lochan.plan.build import native
from lochan.plan.dialect import fail, string
from lochan.plan.typed import Expression, literal


def _character(punctuation: str) -> str:
    """RFC 2396's unreserved and escaped characters, Java's visible others, and those given."""
    return rf"(?:[\w!~*'().{punctuation}-]|%[0-9a-fA-F]{{2}}|[^\x00-\xa0\p{{Z}}])"


_ANY = _character(r";/?:@&=+$,\[\]")
_SCHEME = r"[a-zA-Z][a-zA-Z0-9+.-]*"
_USER = _character(";:&=+$,")
_IPV6 = r"\[[0-9a-fA-F.]*:[0-9a-fA-F:.]+(?:%\w+)?\]"
_AUTHORITY = rf"(?:{_character(';:@&=+$,')}+|(?:{_USER}*@)?{_IPV6}(?::\d*)?)"
_PATH = _character(";/:@&=+$,")
_SEGMENT = _character(";:@&=+$,")
_ROOTED = rf"//{_AUTHORITY}(?:/{_PATH}*)?|///{_PATH}*|/(?:{_SEGMENT}{_PATH}*)?"
_RELATIVE = rf"(?:{_character(';@&=+$,')}+(?:/{_PATH}*)?)?"
_OPAQUE = rf"{_SCHEME}:(?:{_SEGMENT}|[?\[\]]){_ANY}*"
_VALID = (
    rf"(?:(?:(?:{_SCHEME}:)?(?:{_ROOTED})|{_RELATIVE})(?:\?{_ANY}*)?|{_OPAQUE})(?:#{_ANY}*)?"
    rf"|(?:{_SCHEME}:)?//(?:\?{_ANY}*(?:#{_ANY}*)?|#{_ANY}*)"
)

# These take a valid URI apart. The first group is the part.
_BYTE = r"0*(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_LABEL = r"(?:[a-zA-Z0-9-]*[a-zA-Z0-9])?"
_NAME = rf"(?:(?:[a-zA-Z0-9]{_LABEL}\.)+[a-zA-Z]{_LABEL}|[a-zA-Z0-9]{_LABEL})\.?"
_HOST = rf"(?:\[[^\]]*\]|{_BYTE}(?:\.{_BYTE}){{3}}|{_NAME})"
_PORT = r"(?::\d{0,9})?(?:[/?#]|$)"
_SERVER = r"^(?:[^:/?#]+:)?//"
_BEFORE_PATH = r"^(?:[^:/?#]+:)?(?://[^/?#]*)?"
_PARTS = {
    "PROTOCOL": r"^([^:/?#]+):",
    "AUTHORITY": rf"{_SERVER}([^/?#]+)",
    "USERINFO": rf"{_SERVER}([^@/?#]*)@{_HOST}{_PORT}",
    "HOST": rf"{_SERVER}(?:[^@/?#]*@)?({_HOST}){_PORT}",
    "PATH": rf"{_BEFORE_PATH}([^?#]*)",
    "FILE": rf"{_BEFORE_PATH}([^#]*)",
    "QUERY": r"^[^?#]*\?([^#]*)",
    "REF": r"#(.*)",
}
# To Java it is one bad character, and to Python each byte is.
_SURROGATE = re.compile("(?i)%ed%[ab][0-9a-f](%[89ab][0-9a-f])?")

plain(
    "url_encode",
    (t.STRING,),
    t.STRING,
    "replace(replace(replace(url_encode($0), '%20', '+'), '%2A', '*'), '~', '%7E')",
    nullable=True,
)


def _decoded(text: str, is_strict: bool) -> str | None:
    from urllib.parse import unquote_plus

    signless = re.sub(r"%(?:\+|-(?=0))", "%0", text)  # Java parses the two characters as an int
    if not re.search("%(?![0-9a-fA-F]{2})", signless):
        return unquote_plus(_SURROGATE.sub("\ufffd", signless))
    if is_strict:
        message = f"In '{text}', a % is not followed by two hexadecimal digits."
        raise ExecutionError("CANNOT_DECODE_URL", message)
    return None


_DECODE = by_value("url_decode", _decoded, (t.STRING, t.BOOLEAN), t.STRING)


@function("url_decode", "try_url_decode")
def _url_decode(call: Invocation) -> Expression:
    is_strict = literal(call.name == "url_decode", t.BOOLEAN)
    exact = call.computed(_DECODE, *call.expect(t.STRING), is_strict, nullable=True)
    quick = "invoke(lambda s: TRY(url_decode(replace(s, '+', ' '))), $0)"
    is_sound = f"regexp_full_match($0, '([^%]|%[0-9a-fA-F]{{2}})*') AND {quick} IS NOT NULL"
    return shortcut(exact, is_sound, quick)


def _first_group(text: str, pattern: str) -> str:
    return f"regexp_extract_all({text}, {string(pattern)}, 1)[1]"


def _part(name: str) -> str:
    found = _first_group("$0", _PARTS[name])
    if name not in ("PATH", "FILE", "QUERY"):
        return found
    return f"CASE WHEN NOT regexp_matches($0, '^[^:/?#]+:[^/]') THEN {found} END"


@function("parse_url", "try_parse_url")
def _parse_url(call: Invocation) -> Expression:
    url, part, *key = call.expect(t.STRING, t.STRING, t.STRING, optional=1)
    wanted = known(call, part)
    names = [n for n in (["QUERY"] if key else _PARTS) if wanted in (n, None)]
    choices = " ".join(f"WHEN '{name}' THEN {_part(name)}" for name in names)
    found = f"CASE $1 {choices} END" if names else "NULL::VARCHAR"
    template = f"CASE WHEN regexp_full_match($0, {string(_VALID)}) THEN {found}"
    if call.ansi and call.name == "parse_url":
        message = "'''', $0, ''' is no URL. try_parse_url gives NULL instead.'"
        template += f" WHEN $0 IS NOT NULL AND $1 IS NOT NULL THEN {fail('INVALID_URL', message)}"
    value = call.result(t.STRING, f"{template} END", url, part, nullable=True)
    if not key:
        return value
    pattern = native(t.STRING, "'(&|^)' || $0 || '=([^&]*)'", *key)  # Spark does not quote the key
    values = apply(call.context, "regexp_extract_all", value, pattern, literal(2, t.INT))
    return call.result(t.STRING, "($0)[1]", values, nullable=True)
