"""Functions that look into JSON text.

DuckDB reads the texts that its parser and Spark's agree on, and Python reads the others.
"""

import json
import re
from collections.abc import Sequence

from lochan.core import types as t
from lochan.functions.array_functions import late
from lochan.functions.casts.checks import by_value
from lochan.functions.invocation import Invocation
from lochan.functions.registry import Generator, function
from lochan.functions.specializing import with_options
from lochan.functions.templates import known, let, shortcut
from lochan.plan.dialect import string
from lochan.plan.typed import Call, Expression, literal

# DuckDB also takes a trailing comma, NaN and infinity.
_LAX = r",\s*[\]}]|(^|[:,\[])\s*-?(?i:nan|inf|infinity)\s*($|[,\]}])"
_IS_STANDARD = f"json_valid($0) AND NOT regexp_matches($0, {string(_LAX)})"
# Spark has its own way to write a very large or small double, and a supplementary character.
_RESPELLED = r"(^|[:,\[])-?(\d{8,}\.|0\.000|[\d.]+[eE])|[\x{10000}-\x{10FFFF}]"
_ESCAPED_KEY = r'\\[u/][^"]*"\s*:'  # which may be another spelling of any name


def _exact(call: Invocation, name: str, result: t.DataType, *arguments: Expression) -> Call:
    """A function of `kernels.json_paths`."""
    types = (t.STRING,) * len(arguments)
    over_texts = by_value(f"json_{name}", late("json_paths", name), types, result)
    return call.computed(over_texts, *arguments, nullable=True)


def _native_path(path: Sequence[str | int | None]) -> tuple[str, str] | None:
    """DuckDB's spelling of it, and a test of whether the text `given` repeats one of its names."""
    names = [step for step in path if isinstance(step, str)]
    if not all(re.fullmatch(r"[^\"\\*\x00-\x1f]+", name) for name in names):
        return None
    steps = (f'."{s}"' if isinstance(s, str) else f"[{'*' if s is None else s}]" for s in path)
    # DuckDB looks only at the first of two equal keys.
    quoted = [
        re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", json.dumps(n, ensure_ascii=False)) for n in names
    ]
    twice = "|".join([_ESCAPED_KEY, *(rf"(?s:{name}\s*:.*{name}\s*:)" for name in quoted)])
    repeats = f"regexp_matches(given, {string(twice)})" if names else "FALSE"
    return string("$" + "".join(steps)), repeats


def _at_each(exact: Call, path: Sequence[str | int | None]) -> Call:
    """As `_at`, for a path with one `[*]`. It serves where every element gives a value."""
    at = path.index(None)
    whole, array = _native_path(path), _native_path(path[:at])
    if not whole or not array or path.count(None) > 1 or (at and isinstance(path[at - 1], int)):
        return exact
    slow = exact.template.replace("$0", "given")
    is_whole = f"len(found) > 0 AND len(found) = json_array_length(given, {array[0]})"
    joined = "array_to_string(found, ',')"
    body = (
        f"CASE WHEN list_contains(found, 'null') OR list_count(found) < len(found)"
        f" OR regexp_matches({joined}, {string(_RESPELLED)})"
        f" OR CASE WHEN {is_whole} THEN FALSE ELSE {whole[1]} END THEN {slow}"
        f" WHEN len(found) > 1 THEN '[' || {joined} || ']' ELSE found[1] END"
    )
    quick = let(body, given="$0", found=f"json_extract($0, {whole[0]})::VARCHAR[]")
    return shortcut(exact, f"$0 IS NULL OR {_IS_STANDARD}", quick)


def _at(exact: Call, path: Sequence[str | int], first_wins: bool) -> Call:
    """`exact`, which finds what is at `path` in the text `$0`, with a native way round."""
    if (found := _native_path(path)) is None:
        return exact
    steps, repeats = found
    names = [step for step in path if isinstance(step, str)]
    if not first_wins:
        keys = f"list_filter(json_keys(given), lambda k: k = {string(names[0])})"
        repeats = f"CASE WHEN {repeats} THEN len({keys}) > 1 END"
    null = "NULL" if path and isinstance(path[-1], str) else "found"
    doubted = "(found IS NULL OR found = 'null')" if first_wins else "TRUE"
    slow = exact.template.replace("$0", "given")
    body = (
        f"CASE WHEN CASE WHEN {doubted} THEN {repeats} END THEN {slow}"
        f" WHEN found = 'null' THEN {null} WHEN prefix(found, '\"') THEN (found ->> '$')"
        f" WHEN regexp_matches(found, {string(_RESPELLED)}) THEN {slow} ELSE found END"
    )
    quick = let(body, given="$0", found=f"json_extract($0, {steps})::VARCHAR")
    return shortcut(exact, f"$0 IS NULL OR {_IS_STANDARD}", quick)


@function("get_json_object")
@with_options(1)
def _get_json_object(call: Invocation) -> Expression:
    from lochan.functions.kernels.json_paths import parse_path

    text, path = call.expect(t.STRING, t.STRING)
    exact = _exact(call, "extract", t.STRING, text, path)
    steps = parse_path(known(call, path) or "")
    if steps is None:
        return exact
    if None in steps:
        return _at_each(exact, steps)
    return _at(exact, [step for step in steps if step is not None], first_wins=True)


@function("json_tuple", kind="generator")
def _json_tuple(call: Invocation) -> Expression:
    text, *names = call.count(2, None)
    if any(argument.type != t.STRING for argument in call.arguments):
        raise call.mismatch("NON_STRING_TYPE", "every argument must be a string")

    every = literal(json.dumps([known(call, name) for name in names]), t.STRING)

    def member(name: Expression) -> Expression:
        exact = _exact(call, "last_member", t.STRING, text, name, every)
        key = known(call, name)
        return exact if key is None else _at(exact, [key], first_wins=False)

    fields = tuple(t.StructField(f"c{index}", t.STRING) for index in range(len(names)))
    row = t.ArrayType(t.ArrayType(t.STRING), contains_null=False)
    listed = ", ".join(f"${index}" for index in range(len(names)))
    array = call.result(row, f"[[{listed}]]", *map(member, names), nullable=False)

    def columns(_: Expression, values: Expression) -> Sequence[Expression]:
        indexes = (literal(index + 1, t.INT) for index in range(len(names)))
        return [call.result(t.STRING, "($0)[$1]", values, i, nullable=True) for i in indexes]

    return Generator(row, False, array, fields, columns)


@function("json_array_length")
def _json_array_length(call: Invocation) -> Expression:
    exact = _exact(call, "array_length", t.INT, *call.expect(t.STRING))
    quick = r"CASE WHEN regexp_matches($0, '^\s*\[') THEN json_array_length($0)::INTEGER END"
    return shortcut(exact, _IS_STANDARD, quick)


@function("json_object_keys")
def _json_object_keys(call: Invocation) -> Expression:
    exact = _exact(call, "object_keys", t.ArrayType(t.STRING), *call.expect(t.STRING))
    quick = r"CASE WHEN regexp_matches($0, '^\s*\{') THEN json_keys($0) END"
    return shortcut(exact, _IS_STANDARD, quick)
