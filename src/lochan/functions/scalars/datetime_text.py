"""Dates and timestamps to and from text."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.functions.casts.cast import cast
from lochan.functions.datetime_patterns.formatting import format_datetime
from lochan.functions.datetime_patterns.legacy import format_legacy, parse_legacy
from lochan.functions.datetime_patterns.parsing import parse_datetime
from lochan.functions.datetime_patterns.varying import Convert, by_row
from lochan.functions.invocation import Invocation
from lochan.functions.registry import function, shown
from lochan.functions.specializing import with_options
from lochan.functions.zones import from_micros
from lochan.plan.typed import Expression, is_foldable, literal

_DEFAULT = "yyyy-MM-dd HH:mm:ss"
_SOURCES = (t.STRING, t.DATE, t.TIMESTAMP, t.TIMESTAMP_NTZ)
_CONVERSIONS = {
    "to_date": t.DATE,
    "to_timestamp": t.TIMESTAMP,
    "to_timestamp_ltz": t.TIMESTAMP,
    "to_timestamp_ntz": t.TIMESTAMP_NTZ,
}


@function("date_format")
@with_options(1)
def _date_format(call: Invocation) -> Expression:
    instant, *pattern = call.expect(t.TIMESTAMP, t.STRING)
    return _formatted(call, instant, pattern)


@function("from_unixtime", display=shown(None, _DEFAULT))
@with_options(1)
def _from_unixtime(call: Invocation) -> Expression:
    seconds, *pattern = call.expect(t.LONG, t.STRING, optional=1)
    instant = call.result(t.TIMESTAMP, "make_timestamptz($0 * 1000000)", seconds, nullable=True)
    return _formatted(call, instant, pattern)


@function(*_CONVERSIONS, "try_to_date", "try_to_timestamp")
@with_options(1)
def _convert(call: Invocation) -> Expression:
    value, *pattern = call.count(1, 2)
    name = call.name.removeprefix("try_")
    target, is_try = _CONVERSIONS[name], name != call.name
    if pattern:
        value, *pattern = call.expect(_SOURCES, t.STRING)
        kind = t.TIMESTAMP if target == t.DATE else target
        return cast(_parsed(call, value, pattern, kind, is_try), target, call.context)
    is_number = isinstance(value.type, t.NumericType)
    if value.type == t.BOOLEAN or (is_number and target != t.TIMESTAMP):
        value = call.coerce(0, t.STRING)
    return cast(value, target, call.context, is_try)


@function("unix_timestamp", display=shown("current_timestamp()", _DEFAULT))
@function("to_unix_timestamp", display=shown(None, _DEFAULT))
@with_options(1)
def _unix_timestamp(call: Invocation) -> Expression:
    given = call.expect(_SOURCES, t.STRING, optional=2 if call.name == "unix_timestamp" else 1)
    value, *pattern = given or (literal(call.context.now, t.TIMESTAMP),)
    instant = _parsed(call, value, pattern, t.TIMESTAMP, is_try=False)
    nullable = instant.nullable or not call.ansi
    return call.result(t.LONG, "epoch_us($0) // 1000000", instant, nullable=nullable)


def _by_pattern(
    call: Invocation,
    value: Expression,
    given: Sequence[Expression],
    result: t.DataType,
    convert: Convert,
) -> Expression:
    if given and not is_foldable(given[0]):
        return by_row(call, value, given[0], result, convert)
    pattern = call.constant(given[0]) if given else _DEFAULT
    return literal(None, result) if pattern is None else convert(value, pattern)


def _formatted(call: Invocation, instant: Expression, given: Sequence[Expression]) -> Expression:
    settings = call.context.settings

    def convert(value: Expression, pattern: str) -> Expression:
        if settings.legacy_time_parser:
            return format_legacy(value, pattern, settings.time_zone)
        return format_datetime(value, pattern, call.context)

    return _by_pattern(call, instant, given, t.STRING, convert)


def _parsed(
    call: Invocation, value: Expression, given: Sequence[Expression], kind: t.DataType, is_try: bool
) -> Expression:
    settings, on_error_null = call.context.settings, is_try or not call.ansi
    if value.type != t.STRING:
        # Spark ignores the pattern, and takes one kind of timestamp for the other unconverted.
        moment = cast(value, t.TIMESTAMP, call.context) if value.type == t.DATE else value
        nullable = on_error_null or value.nullable
        return call.result(kind, f"{from_micros(kind)}(epoch_us($0))", moment, nullable=nullable)

    def convert(text: Expression, pattern: str) -> Expression:
        if settings.legacy_time_parser and kind == t.TIMESTAMP:
            return parse_legacy(text, pattern, settings.time_zone, on_error_null)
        return parse_datetime(text, pattern, kind, call.context, on_error_null)

    return _by_pattern(call, value, given, kind, convert)
