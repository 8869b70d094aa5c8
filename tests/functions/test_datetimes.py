"""What the recorded cases cannot hold: refusals."""

import pytest

from lochan.core.errors import LochanError

LEGACY = "set spark.sql.legacy.timeParserPolicy = LEGACY"


@pytest.mark.parametrize(
    ("setting", "expression", "named"),
    [
        (LEGACY, "date_format(now(), 'YYYY-ww')", "YYYY-ww"),
        (LEGACY, "to_date('20-01-02', 'yy-MM-dd')", "yy-MM-dd"),
        (LEGACY, "try_to_date('1500-02-29', 'yyyy-MM-dd')", "1500-02-29"),
        (LEGACY, "try_to_date('2020-01-1E1', 'yyyy-MM-dd')", "1E1"),
        (LEGACY, "try_to_date('20201 2', 'yyyyMMdd')", "20201 2"),
        (LEGACY, "date_format(date'1000-01-01', 'yyyy')", "1000-01-01"),
        ("set time zone 'UTC'", "try_to_timestamp('2020 IST', 'yyyy z')", "IST"),
        ("set time zone 'Africa/Lagos'", "date_format(now(), 'z')", "Africa/Lagos"),
    ],
)
def test_refuses_by_name(db, setting, expression, named):
    db.sql(setting)
    with pytest.raises(LochanError, match=f"UNSUPPORTED_FEATURE.*{named}"):
        db.sql(f"select {expression} from range(1)").rows()
