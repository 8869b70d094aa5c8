"""Functions of strings, and of binary values where Spark takes both."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.core.errors import ExecutionError
from lochan.functions.casts.checks import by_value
from lochan.functions.invocation import Invocation
from lochan.functions.registry import as_call, function, plain, shown
from lochan.functions.scalars.arrays import concat_arrays
from lochan.functions.templates import is_at_least, places, strict
from lochan.plan.build import native
from lochan.plan.dialect import sql_type, string
from lochan.plan.typed import Expression, literal

_TEXT = (t.STRING, t.BINARY)
_TO_THE_END = 2**31 - 1
_SIDES = {"trim": "BOTH", "ltrim": "LEADING", "rtrim": "TRAILING"}
_SEARCHES = {"startswith": "prefix", "endswith": "suffix", "contains": "contains"}

plain("repeat", (t.STRING, t.INT), t.STRING, "repeat($0, $1)")


@function("length", "len", "char_length", "character_length")
def _length(call: Invocation) -> Expression:
    (value,) = call.expect(_TEXT)
    return call.result(t.INT, f"{_length_of(value)}::INTEGER", value)


def _length_of(value: Expression) -> str:
    return "length($0)" if value.type == t.STRING else "octet_length($0)"


# DuckDB maps each character to one character. These need Unicode's full, contextual mappings.
_CASES = {
    "upper": ("upper(replace($0, 'ß', 'SS'))", "ŉǰΐΰևẖ-ẚὐ-ὖᾀ-ῼﬀ-ﬗ"),
    "lower": ("lower($0)", "İΣ"),
}
_FULL_CASE = {name: by_value(name, getattr(str, name), (t.STRING,), t.STRING) for name in _CASES}


@function("upper", "ucase", "lower", "lcase")
def _change_case(call: Invocation) -> Expression:
    name = "upper" if call.name.startswith("u") else "lower"
    (simple, special), full = _CASES[name], _FULL_CASE[name]
    template = (
        f"CASE WHEN strlen($0) = length($0) THEN {name}($0)"
        f" WHEN regexp_matches($0, '[{special}]') THEN {full.name}($0) ELSE {simple} END"
    )
    return call.result(t.STRING, template, *call.expect(t.STRING), uses=(full,))


@function("substring", "substr", display=shown(None, None, str(_TO_THE_END)))
def _substring(call: Invocation) -> Expression:
    return _slice(call, *call.expect(_TEXT, t.INT, t.INT, optional=1))


@function("left")
def _left(call: Invocation) -> Expression:
    value, length = call.expect(_TEXT, t.INT)
    return _slice(call, value, literal(1, t.INT), length)


@function("right")
def _right(call: Invocation) -> Expression:
    arguments = call.expect(t.STRING, t.INT)
    template = "right($0, CASE WHEN $1 < 0 THEN 0 ELSE $1 END)"
    return call.result(t.STRING, template, *arguments, nullable=True)


def _slice(
    call: Invocation, value: Expression, position: Expression, length: Expression | None = None
) -> Expression:
    arguments = (value, position, length or literal(_TO_THE_END, t.INT))
    if value.type == t.STRING and is_at_least(position, 1) and is_at_least(arguments[2], 0):
        return call.result(t.STRING, "substring($0, $1, $2)", *arguments)
    # A negative position counts from the end, and may lie before the start.
    start = f"(CASE WHEN $1 < 0 THEN {_length_of(value)} + $1 ELSE greatest($1 - 1, 0) END)"
    template = f"array_slice($0, greatest({start}, 0) + 1, greatest({start} + $2, 0))"
    return call.result(value.type, strict(template, *arguments), *arguments)


@function("concat")
def _concat(call: Invocation) -> Expression:
    types = [argument.type for argument in call.arguments]
    if any(isinstance(data_type, t.ArrayType) for data_type in types):
        return concat_arrays(call)
    result = t.BINARY if set(types) == {t.BINARY} else t.STRING
    parts = call.expect(*[result] * len(types))
    template = " || ".join(places(len(parts)))
    return call.result(result, f"({template or string('')})::{sql_type(result)}", *parts)


@function("concat_ws")
def _concat_ws(call: Invocation) -> Expression:
    rest = call.count(1, None)[1:]
    types = (t.ArrayType(t.STRING) if isinstance(a.type, t.ArrayType) else t.STRING for a in rest)
    arguments = call.expect(t.STRING, *types)
    parts = ", ".join(places(len(arguments))[1:]) or "''"
    return call.result(
        t.STRING, f"concat_ws($0, {parts})", *arguments, nullable=arguments[0].nullable
    )


def _trim_name(name: str, arguments: Sequence[str]) -> str:
    if len(arguments) == 2:
        return f"TRIM({_SIDES[name]} {arguments[0]} FROM {arguments[1]})"
    return as_call(name, arguments)


@function(*_SIDES, display=_trim_name)
@function("btrim")
def _trim(call: Invocation) -> Expression:
    arguments = call.expect(t.STRING, t.STRING, optional=1)
    # By default DuckDB would trim every Unicode space.
    order = "$0, ' '" if len(arguments) == 1 else "$0, $1" if call.name == "btrim" else "$1, $0"
    return call.result(t.STRING, f"{call.name.removeprefix('b')}({order})", *arguments)


def _pad_name(call: Invocation, arguments: Sequence[str]) -> str:
    padding = "X'00'" if call.arguments[0].type == t.BINARY else " "
    return as_call(call.name, [*arguments, padding][:3])


@function("lpad", "rpad", typed_display=_pad_name)
def _pad(call: Invocation) -> Expression:
    if all(argument.type == t.BINARY for argument in call.count(2, 3)[::2]):
        return _pad_bytes(call)
    value, length, *given = call.expect(t.STRING, t.INT, t.STRING, optional=1)
    padding = given[0] if given else literal(" ", t.STRING)
    size = "CASE WHEN $2 = '' AND length($0) < $1 THEN length($0) ELSE $1 END"
    return call.result(t.STRING, f"{call.name}($0, ({size})::INTEGER, $2)", value, length, padding)


def _pad_bytes(call: Invocation) -> Expression:
    value, length, *given = call.expect(t.BINARY, t.INT, t.BINARY, optional=1)
    arguments = (value, length, given[0] if given else literal(b"\0", t.BINARY))
    filler = "repeat($2, $1 // greatest(octet_length($2), 1) + 1)[:$1 - octet_length($0)]"
    padded = f"{filler} || $0" if call.name == "lpad" else f"$0 || {filler}"
    template = f"CASE WHEN $1 > octet_length($0) THEN {padded} ELSE ($0)[:greatest($1, 0)] END"
    return call.result(t.BINARY, strict(template, *arguments), *arguments)


@function("overlay", display=shown(None, None, None, "-1"))
def _overlay(call: Invocation) -> Expression:
    text, patch, position, *rest = call.expect(_TEXT, _TEXT, t.INT, t.INT, optional=1)
    if text.type != patch.type:
        raise call.mismatch("DATA_DIFF_TYPES", "a string and a binary value do not mix")
    before = call.result(t.INT, "$0 - 1", position)
    skipped = f"CASE WHEN $2 < 0 THEN {_length_of(patch)} ELSE $2 END"
    length = rest[0] if rest else literal(-1, t.INT)
    after = call.result(t.INT, f"($1 + {skipped})::INTEGER", patch, position, length)
    parts = _slice(call, text, literal(1, t.INT), before), patch, _slice(call, text, after)
    return call.result(text.type, "$0 || $1 || $2", *parts)


@function("replace", display=shown(None, None, ""))
def _replace(call: Invocation) -> Expression:
    arguments = call.expect(t.STRING, t.STRING, t.STRING, optional=1)
    template = "replace($0, $1, $2)" if arguments[2:] else "replace($0, $1, '')"
    return call.result(t.STRING, template, *arguments)


@function(*_SEARCHES)
def _search(call: Invocation) -> Expression:
    arguments = call.count(2, 2)
    if all(argument.type == t.BINARY for argument in arguments):
        # Each byte as two digits and a space, so that a match cannot begin inside one.
        spaced = r"regexp_replace(hex($0), '..', '\0 ', 'g')"
        arguments = tuple(native(t.STRING, spaced, argument) for argument in arguments)
    else:
        arguments = call.expect(t.STRING, t.STRING)
    return call.result(t.BOOLEAN, f"{_SEARCHES[call.name]}($0, $1)", *arguments)


def _occurrence(text: str, sought: str, start: int, count: int) -> int:
    """A negative start counts from the end, and searches backwards."""
    if count < 1:
        message = f"The occurrence in `instr` must be positive, and is {count}."
        raise ExecutionError("INVALID_PARAMETER_VALUE.OCCURRENCE", message)
    at = start - 2 if start > 0 else len(text) + start + 1
    for _ in range(count if start else 0):
        if start > 0:
            at = text.find(sought, at + 1)
        else:
            at = text.rfind(sought, 0, at - 1 + len(sought)) if at > 0 else -1
        if at < 0:
            break
    return at + 1 if start else 0


_OCCURRENCE = by_value("instr", _occurrence, (t.STRING, t.STRING, t.INT, t.INT), t.INT)


@function("instr", display=lambda name, given: as_call(name, [*given, *["1"] * (len(given) == 3)]))
def _instr(call: Invocation) -> Expression:
    given = call.expect(*_OCCURRENCE.parameters, optional=2)
    if len(given) == 2:
        return call.result(t.INT, "instr($0, $1)::INTEGER", *given)
    return call.computed(_OCCURRENCE, *(*given, literal(1, t.INT))[:4])


@function("locate", "position", display=shown(None, None, "1"))
def _locate(call: Invocation) -> Expression:
    sought, text, *start = call.expect(t.STRING, t.STRING, t.INT, optional=1)
    if not start:
        return call.result(t.INT, "instr($1, $0)::INTEGER", sought, text)
    found = "coalesce(nullif(instr(substring($1, $2), $0), 0) + $2 - 1, 0)"
    template = (
        "CASE WHEN $2 IS NULL THEN 0 WHEN $0 IS NULL OR $1 IS NULL THEN NULL"
        f" WHEN $2 < 1 THEN 0 WHEN $0 = '' THEN 1 ELSE {found}::INTEGER END"
    )
    nullable = sought.nullable or text.nullable
    return call.result(t.INT, template, sought, text, *start, nullable=nullable)
