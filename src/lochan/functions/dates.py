"""Dates from fields that may be wrong."""

TIMESTAMP_YEARS = (-290_307, 294_246)  # the first and last that a timestamp holds whole


def checked_date(year: str, month: str, day: str, years: tuple[int, int] = TIMESTAMP_YEARS) -> str:
    """SQL that is NULL for a day that does not exist. TRY would take microseconds for each."""
    days = f"day(last_day(make_date({year}, {month}, 1)))"
    return (
        f"CASE WHEN {month} BETWEEN 1 AND 12 AND {year} BETWEEN {years[0]} AND {years[1]}"
        f" THEN CASE WHEN {day} BETWEEN 1 AND {days} THEN make_date({year}, {month}, {day}) END END"
    )
