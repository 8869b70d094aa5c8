"""Functions that take a time zone."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.functions import zones
from lochan.functions.invocation import Invocation
from lochan.functions.registry import as_call, function
from lochan.plan.typed import Expression, literal


@function("current_timezone")
def _current_timezone(call: Invocation) -> Expression:
    call.count(0, 0)
    return literal(call.context.settings.time_zone, t.STRING)


@function("from_utc_timestamp")
def _from_utc(call: Invocation) -> Expression:
    instant, zone = call.expect(t.TIMESTAMP, t.STRING)
    return zones.from_local(zones.to_local_in(instant, zone), "UTC")


@function("to_utc_timestamp")
def _to_utc(call: Invocation) -> Expression:
    instant, zone = call.expect(t.TIMESTAMP, t.STRING)
    return zones.from_local_in(zones.to_local(instant, "UTC"), zone)


def _with_source(name: str, arguments: Sequence[str]) -> str:
    return as_call(name, ["current_timezone()", *arguments][-3:])


@function("convert_timezone", display=_with_source)
def _convert_timezone(call: Invocation) -> Expression:
    given = call.expect(*[t.STRING] * (len(call.count(2, 3)) - 1), t.TIMESTAMP_NTZ)
    source, target, local = (literal(call.context.settings.time_zone, t.STRING), *given)[-3:]
    return zones.to_local_in(zones.from_local_in(local, source), target)
