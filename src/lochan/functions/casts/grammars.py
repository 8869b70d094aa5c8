"""Spark's grammars for text. Each function gives a `Literal`'s value, or None for bad text."""

import math
import re
from datetime import UTC, date, datetime, timedelta, tzinfo
from decimal import Decimal

from lochan.core import types as t
from lochan.core.zones import parse_zone
from lochan.functions import decimals
from lochan.functions.zones import MICROS_PER_DAY

TRUE_WORDS = ("t", "true", "y", "yes", "1")
FALSE_WORDS = ("f", "false", "n", "no", "0")
BLANKS = "".join(map(chr, range(0x21))) + "\x7f"

NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_HEXADECIMAL = r"[+-]?0x(?:[\da-f]+\.?[\da-f]*|\.[\da-f]+)p[+-]?\d+"
_DATE = r"(?a)([+-]?\d{4,7})(?:-(\d\d?)(?:-(\d\d?)(?:[ T]((?s:.*)))?)?)?"
_TIME = r"(?a)(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.(\d*))?(\D(?s:.*))?)?)?"
_EPOCH = datetime(1970, 1, 1)
_MICROSECOND = timedelta(microseconds=1)
_DAYS_IN_400_YEARS = 146_097


def parse_double(text: str) -> float | None:
    text = text.strip(BLANKS[:-1])
    word = text.lower()
    if number := re.fullmatch(f"({NUMBER})[df]?", word, re.ASCII):
        return float(number[1])
    if number := re.fullmatch(f"({_HEXADECIMAL})[df]?", word, re.ASCII):
        try:
            return float.fromhex(number[1])
        except OverflowError:
            return -math.inf if word[0] == "-" else math.inf
    special = re.fullmatch("[+-]?inf(inity)?|nan", word) or text in ("+NaN", "-NaN")
    return float(word) if special else None


def parse_decimal(text: str, target: t.DecimalType) -> Decimal | None:
    text = text.strip(BLANKS[:-1])
    # Java refuses an exponent that is no int.
    if not re.fullmatch(NUMBER, text) or re.search(r"[eE][+-]?0*[1-9]\d{10}", text):
        return None
    return decimals.fit(Decimal(text), target)


def parse_date(text: str) -> int | None:
    found = re.fullmatch(_DATE, text.strip(BLANKS))
    days = _days(found) if found else None
    return days if days is not None and abs(days) < 2**31 - 1 else None


def parse_timestamp(text: str, zone: str | None) -> int | None:
    """Without a `zone` it is a TIMESTAMP_NTZ, which ignores any zone in the text."""
    text = text.strip(BLANKS)
    dated = re.fullmatch(_DATE, text)
    if dated:
        days, time = _days(dated), "0" if dated[4] is None else dated[4]
        if days is None or len(dated[1].lstrip("+-")) > 6:
            return None
    elif zone and (text.startswith("T") or ":" in text):
        days, time = None, text.removeprefix("T")
    else:
        return None
    clock = re.fullmatch(_TIME, time)
    if not clock:
        return None
    hour, minute, second = (int(part or 0) for part in clock.groups()[:3])
    rules = parse_zone(clock[5].strip(BLANKS) if clock[5] else zone or "UTC")
    if rules is None or hour > 23 or minute > 59 or second > 59:
        return None
    if days is None:
        days = (datetime.now(rules).date() - _EPOCH.date()).days
    fraction = int((clock[4] or "")[:6].ljust(6, "0"))
    local = days * MICROS_PER_DAY + ((hour * 60 + minute) * 60 + second) * 1_000_000 + fraction
    micros = to_instant(local, rules if zone else UTC)
    return micros if abs(micros) < 2**63 - 1 else None


def to_instant(local: int, rules: tzinfo) -> int:
    # Python's years end at 9999. The calendar, and so any zone's last rule, repeats every 400.
    cycle = _DAYS_IN_400_YEARS * MICROS_PER_DAY
    within = (
        local if abs(local) < 4 * cycle else local % cycle + (cycle if local > 0 else -2 * cycle)
    )
    offset = rules.utcoffset(_EPOCH + within * _MICROSECOND) or timedelta()
    return local - offset // _MICROSECOND


def _days(found: re.Match[str]) -> int | None:
    cycles, year = divmod(int(found[1]) - 2000, 400)
    try:
        day = date(2000 + year, int(found[2] or 1), int(found[3] or 1))
    except ValueError:
        return None
    return (day - _EPOCH.date()).days + cycles * _DAYS_IN_400_YEARS
