"""Functions of regular expressions. RE2 takes the patterns and rows that it is right for."""

from collections.abc import Callable
from typing import Any

from lochan.core import types as t
from lochan.functions.casts.checks import by_value
from lochan.functions.invocation import Invocation
from lochan.functions.regex import matching
from lochan.functions.regex.translation import Piece, translate
from lochan.functions.registry import function, shown
from lochan.functions.specializing import with_options
from lochan.functions.templates import known, listed
from lochan.plan.build import native
from lochan.plan.dialect import string
from lochan.plan.typed import ArrowFunction, Expression, literal

_STRINGS = t.ArrayType(t.STRING)
_LAST_GROUP = 9  # that DuckDB can name
_ZERO, _ONE = literal(0, t.INT), literal(1, t.INT)


def _exact(compute: Callable[..., Any], result: t.DataType, *rest: t.DataType) -> ArrowFunction:
    return by_value(f"regex_{compute.__name__}", compute, (t.STRING, t.STRING, *rest), result)


_IS_FOUND = _exact(matching.is_found, t.BOOLEAN)
_POSITION = _exact(matching.first_position, t.INT)
_EXTRACT = _exact(matching.extract, t.STRING, t.INT)
_EXTRACT_ALL = _exact(matching.extract_all, _STRINGS, t.INT)
_REPLACE = _exact(matching.replace_all, t.STRING, t.STRING, t.INT)
_SPLIT = _exact(matching.split, t.ArrayType(t.STRING, contains_null=False), t.INT)


def _choose(
    call: Invocation,
    exact: ArrowFunction,
    arguments: tuple[Expression, ...],
    fast: Callable[[Piece, str], str | None],
) -> Expression:
    """`fast` gives a template from the pattern and its SQL for RE2, or None if RE2 will not do."""
    template = f"{exact.name}({listed(len(arguments))})"
    uses: tuple[ArrowFunction, ...] = (exact,)
    if (pattern := known(call, arguments[1])) is not None:
        whole = translate(pattern).whole
        if whole.re2 is None:
            matching.compiled(pattern)  # so that a refusal comes before any row is read
        elif quick := fast(whole, string(whole.re2)):
            if traps := " OR ".join(f"regexp_matches($0, '{x}')" for x in sorted(whole.traps)):
                template = f"CASE WHEN {traps} THEN {template} ELSE {quick} END"
            else:
                template, uses = quick, ()
    return call.result(exact.result, template, *arguments, uses=uses)


@function("rlike", display=shown(name="RLIKE"))
@function("regexp", display=shown(name="REGEXP"))
@function("regexp_like", display=shown(name="REGEXP_LIKE"))
@with_options(1)
def _rlike(call: Invocation) -> Expression:
    arguments = call.expect(t.STRING, t.STRING)
    return _choose(call, _IS_FOUND, arguments, lambda _, re2: f"regexp_matches($0, {re2})")


@function("regexp_extract", "regexp_extract_all", display=shown(None, None, "1"))
@with_options(1, 2)
def _regexp_extract(call: Invocation) -> Expression:
    text, pattern, *index = call.expect(t.STRING, t.STRING, t.INT, optional=1)
    return _extract(call, text, pattern, index[0] if index else _ONE, call.name.endswith("all"))


def _extract(
    call: Invocation, text: Expression, pattern: Expression, index: Expression, every: bool
) -> Expression:
    def fast(whole: Piece, re2: str) -> str | None:
        group = known(call, index)
        if group not in range(min(translate(known(call, pattern)).groups, _LAST_GROUP) + 1):
            return None
        if not every:
            return f"regexp_extract($0, {re2}, {group})"
        found = f"regexp_extract_all($0, {re2}, {group})"
        if group:
            found = f"list_transform({found}, lambda part: coalesce(part, ''))"
        return None if whole.may_be_empty else found

    return _choose(call, _EXTRACT_ALL if every else _EXTRACT, (text, pattern, index), fast)


@function("regexp_count")
@with_options(1)
def _regexp_count(call: Invocation) -> Expression:
    text, pattern = call.expect(t.STRING, t.STRING)
    found = _extract(call, text, pattern, _ZERO, every=True)
    return call.result(t.INT, "length($0)::INTEGER", found)


@function("regexp_substr")
@with_options(1)
def _regexp_substr(call: Invocation) -> Expression:
    text, pattern = call.expect(t.STRING, t.STRING)
    found = _extract(call, text, pattern, _ZERO, every=False)
    return call.result(t.STRING, "nullif($0, '')", found, nullable=True)


@function("regexp_instr", display=shown(None, None, "0"))
@with_options(1)
def _regexp_instr(call: Invocation) -> Expression:
    text, pattern, *index = call.expect(t.STRING, t.STRING, t.INT, optional=1)

    def fast(whole: Piece, re2: str) -> str:
        before = string(rf"\A((?s:.*?))(?:{whole.re2})")
        position = f"length(regexp_extract($0, {before}, 1)) + 1"
        return f"(regexp_matches($0, {re2})::INTEGER * ({position}))::INTEGER"

    if index and index[0].nullable:  # Spark reads it only to see whether it is NULL
        text = native(t.STRING, "CASE WHEN $1 IS NOT NULL THEN $0 END", text, *index)
    return _choose(call, _POSITION, (text, pattern), fast)


@function("regexp_replace", display=shown(None, None, None, "1"))
@with_options(1, 2)
def _regexp_replace(call: Invocation) -> Expression:
    text, pattern, replacement, *rest = call.expect(t.STRING, t.STRING, t.STRING, t.INT, optional=1)
    position = call.constant(rest[0]) if rest else 1
    if position is not None and position < 1:
        raise call.mismatch("VALUE_OUT_OF_RANGE", "the position must be positive")

    def fast(whole: Piece, re2: str) -> str | None:
        written = known(call, replacement)
        if position != 1 or written is None:
            return None
        parts = matching.replacement_parts(written, known(call, pattern))
        if parts is None or any(isinstance(part, int) and part > _LAST_GROUP for part in parts):
            return None
        if whole.may_be_empty and parts and not whole.anchored:
            return None  # RE2 passes over an empty match that touches the one before
        texts = [part for part in parts if isinstance(part, str)]
        if whole.text and len(texts) == len(parts):
            return f"replace($0, {string(whole.text)}, {string(''.join(texts))})"
        rewrite = (p.replace("\\", r"\\") if isinstance(p, str) else f"\\{p}" for p in parts)
        return f"regexp_replace($0, {re2}, {string(''.join(rewrite))}, 'g')"

    return _choose(call, _REPLACE, (text, pattern, replacement, literal(position, t.INT)), fast)


@function("split", display=shown(None, None, "-1"))
@with_options(1, 2)
def _split(call: Invocation) -> Expression:
    text, pattern, *rest = call.expect(t.STRING, t.STRING, t.INT, optional=1)
    limit = rest[0] if rest else _ZERO

    def fast(whole: Piece, re2: str) -> str | None:
        most = known(call, limit)
        if most is None or (whole.may_be_empty and known(call, pattern)):
            return None
        if whole.text == "" and most <= 0:
            return "CASE WHEN $0 = '' THEN [''] ELSE string_split($0, '') END"
        if not whole.text:
            return None if most > 0 else f"string_split_regex($0, {re2})"
        separator = string(whole.text)
        parts = f"string_split($0, {separator})"
        if most <= 0:
            return parts
        cut = f"list_append(p[:{most - 1}], array_to_string(p[{most}:], {separator}))"
        return f"invoke(lambda p: CASE WHEN length(p) > {most} THEN {cut} ELSE p END, {parts})"

    return _choose(call, _SPLIT, (text, pattern, limit), fast)
