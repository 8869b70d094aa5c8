"""Dates from fields that may be wrong."""


def checked_date(year: str, month: str, day: str, widest_year: int = 290_000) -> str:
    """SQL that is NULL for a day that does not exist. TRY would take microseconds for each."""
    days = f"day(last_day(make_date({year}, {month}, 1)))"
    return (
        f"CASE WHEN {month} BETWEEN 1 AND 12 AND {year} BETWEEN -{widest_year} AND {widest_year}"
        f" THEN CASE WHEN {day} BETWEEN 1 AND {days} THEN make_date({year}, {month}, {day}) END END"
    )
