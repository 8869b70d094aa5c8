"""Java's words in the US locale."""

from msgspec import Struct

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
SHORT_MONTHS = tuple(month[:3] for month in MONTHS)
# Each in the order of its field's values.
ERAS = ("BC", "AD")
FULL_ERAS = ("Before Christ", "Anno Domini")
HALVES = ("AM", "PM")


class ZoneNames(Struct, frozen=True):
    """Java has names for every region; these regions have kept one standard offset."""

    regions: str
    minutes: int
    short: tuple[str, str]
    full: tuple[str, str]


def _seasonal(regions: str, hours: int, short: str, full: str, summer: str) -> ZoneNames:
    standard, daylight = short.split()
    names = (f"{full} Standard Time", f"{full} {summer} Time")
    return ZoneNames(regions, hours * 60, (standard, daylight), names)


# The first region of each is what its short names mean in parsed text.
ZONES = (
    _seasonal("America/Los_Angeles US/Pacific", -8, "PST PDT", "Pacific", "Daylight"),
    _seasonal("America/Denver US/Mountain", -7, "MST MDT", "Mountain", "Daylight"),
    _seasonal("America/Chicago US/Central", -6, "CST CDT", "Central", "Daylight"),
    _seasonal("America/New_York US/Eastern America/Toronto", -5, "EST EDT", "Eastern", "Daylight"),
    _seasonal(
        "Europe/Paris Europe/Berlin Europe/Amsterdam Europe/Madrid Europe/Rome Europe/Zurich",
        1,
        "CET CEST",
        "Central European",
        "Summer",
    ),
    _seasonal("Asia/Tokyo", 9, "JST JDT", "Japan", "Daylight"),
)
