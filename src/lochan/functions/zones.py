"""Between instants and wall-clock times, by Java's rules."""

from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo

from lochan.core import types as t
from lochan.core.errors import ExecutionError
from lochan.core.zones import parse_zone
from lochan.plan import dialect
from lochan.plan.typed import ArrowFunction, Call, Expression, Literal

MICROS_PER_DAY = 86_400_000_000


def from_micros(kind: t.DataType) -> str:
    """DuckDB's function that makes this kind of timestamp from microseconds."""
    return "make_timestamptz" if kind == t.TIMESTAMP else "make_timestamp"


def to_local(timestamp: Expression, zone: str) -> Expression:
    """TIMESTAMP to TIMESTAMP_NTZ."""
    template = to_local_sql("$0", zone)
    return Call(t.TIMESTAMP_NTZ, timestamp.nullable, "to_local", template, (timestamp,))


def from_local(local: Expression, zone: str) -> Expression:
    """TIMESTAMP_NTZ to TIMESTAMP. A time in a gap moves later; in an overlap it is the earlier."""
    return Call(t.TIMESTAMP, local.nullable, "from_local", from_local_sql("$0", zone), (local,))


def to_local_in(timestamp: Expression, zone: Expression) -> Expression:
    """`to_local` in a zone that may differ from row to row."""
    if isinstance(zone, Literal) and zone.value and parse_zone(zone.value):
        return to_local(timestamp, zone.value)
    return _in_region(t.TIMESTAMP_NTZ, f"timezone({_REGION_OF}, $0)", timestamp, zone)


def from_local_in(local: Expression, zone: Expression) -> Expression:
    if isinstance(zone, Literal) and zone.value and parse_zone(zone.value):
        return from_local(local, zone.value)
    return _in_region(t.TIMESTAMP, from_region_sql("$0", _REGION_OF), local, zone)


def _in_region(result: t.DataType, template: str, value: Expression, zone: Expression) -> Call:
    nullable = value.nullable or zone.nullable
    return Call(result, nullable, "in_zone", template, (value, zone), uses=(_REGION,))


def _regions(names: Any) -> Any:
    import pyarrow as pa
    import pyarrow.compute as pc

    distinct = pc.unique(names).drop_null()
    regions = pa.array([region_name(name) for name in distinct.to_pylist()], pa.string())
    return regions.take(pc.index_in(names, distinct))


_REGION = ArrowFunction("lochan_region", _regions, (t.STRING,), t.STRING)
# A bad zone is no error beside a NULL.
_REGION_OF = f"{_REGION.name}(CASE WHEN $0 IS NOT NULL THEN $1 END)"


def to_local_sql(timestamp: str, zone: str) -> str:
    rule = zone_rule(zone)
    if isinstance(rule, int):  # any cast between the two types would go through ICU, slowly
        return f"make_timestamp(epoch_us({timestamp}){f' + {rule}' if rule else ''})"
    return f"timezone({dialect.string(rule)}, {timestamp})"


def from_local_sql(local: str, zone: str) -> str:
    rule = zone_rule(zone)
    if isinstance(rule, int):
        return f"make_timestamptz(epoch_us({local}){f' + {-rule}' if rule else ''})"
    return f"invoke(lambda wall: {_earlier(dialect.string(rule))}, {local})"


def from_region_sql(local: str, region: str) -> str:
    """`region` is SQL that gives what `region_name` does."""
    return f"invoke(lambda wall, region: {_earlier('region')}, {local}, {region})"


def _earlier(region: str) -> str:
    # ICU takes the later instant of an overlap, so first try the offset of the day before.
    day_before = f"epoch_us(timezone({region}, wall - INTERVAL 24 HOUR))"
    return (
        f"invoke(lambda early: CASE WHEN timezone({region}, early) = wall"
        f" THEN early ELSE timezone({region}, wall) END,"
        f" make_timestamptz({day_before} + {MICROS_PER_DAY}))"
    )


def region_name(zone: str) -> str:
    """ICU's name for any zone."""
    rule = zone_rule(zone)
    return rule if isinstance(rule, str) else f"GMT{_offset_id(rule)}"


def java_id(zone: str) -> str:
    """As `ZoneId.getId` spells it."""
    rule = zone_rule(zone)
    if isinstance(rule, str):
        return {"EST": "-05:00", "MST": "-07:00", "HST": "-10:00"}.get(zone, rule)
    prefix = zone.rstrip("+-:0123456789")
    return prefix + _offset_id(rule) if rule else prefix or "Z"


def _offset_id(micros: int) -> str:
    minutes, seconds = divmod(abs(micros) // 1_000_000, 60)
    text = f"{'-' if micros < 0 else '+'}{minutes // 60:02}:{minutes % 60:02}"
    return f"{text}:{seconds:02}" if seconds else text


def zone_rule(zone: str) -> int | str:
    """A fixed offset in microseconds, or a region's IANA name."""
    parsed = parse_zone(zone)
    if parsed is None:
        raise ExecutionError("INVALID_TIMEZONE", f"'{zone}' is no time zone.")
    if isinstance(parsed, ZoneInfo):
        return parsed.key
    return (parsed.utcoffset(None) or timedelta()) // timedelta(microseconds=1)
