"""Time zones as Java's `ZoneId` spells them."""

import re
from datetime import UTC, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

# The short ids of `java.time.ZoneId` that the IANA database lacks, or defines otherwise.
_SHORT_IDS = {
    "ACT": "Australia/Darwin",
    "AET": "Australia/Sydney",
    "AGT": "America/Argentina/Buenos_Aires",
    "ART": "Africa/Cairo",
    "AST": "America/Anchorage",
    "BET": "America/Sao_Paulo",
    "BST": "Asia/Dhaka",
    "CAT": "Africa/Harare",
    "CNT": "America/St_Johns",
    "CST": "America/Chicago",
    "CTT": "Asia/Shanghai",
    "EAT": "Africa/Addis_Ababa",
    "ECT": "Europe/Paris",
    "EST": "Etc/GMT+5",
    "HST": "Etc/GMT+10",
    "IET": "America/Indiana/Indianapolis",
    "IST": "Asia/Kolkata",
    "JST": "Asia/Tokyo",
    "MIT": "Pacific/Apia",
    "MST": "Etc/GMT+7",
    "NET": "Asia/Yerevan",
    "NST": "Pacific/Auckland",
    "PLT": "Asia/Karachi",
    "PNT": "America/Phoenix",
    "PRT": "America/Puerto_Rico",
    "PST": "America/Los_Angeles",
    "SST": "Pacific/Guadalcanal",
    "VST": "Asia/Ho_Chi_Minh",
}
_OFFSET = re.compile(
    r"(?:UTC|GMT|UT)?([+-])(?=\d\d?(?::\d\d?|:\d\d:\d\d)?\Z|(?:\d\d){2,3}\Z)"
    r"(\d\d?)(?::?([0-5]\d|\d\Z)(?::?([0-5]\d))?)?",
    re.ASCII,
)


@lru_cache(maxsize=256)
def parse_zone(name: str) -> tzinfo | None:
    """A `ZoneInfo` for a region, a `timezone` for a fixed offset, or None for neither."""
    if name in ("UTC", "Etc/UTC", "GMT", "UT", "Z"):
        return UTC
    if parts := _OFFSET.fullmatch(name):
        hours, minutes, seconds = (int(part or 0) for part in parts.groups()[1:])
        offset = timedelta(hours=hours, minutes=minutes, seconds=seconds)
        if offset > timedelta(hours=18):
            return None
        return timezone(-offset if parts[1] == "-" else offset)
    try:
        return ZoneInfo(_SHORT_IDS.get(name, name))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None
