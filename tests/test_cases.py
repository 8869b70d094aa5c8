"""Lochan gives the answers recorded from Spark in tests/cases (see `judge.cases`)."""

import pytest

from judge.cases import CASES, assert_replays, read_cases


@pytest.mark.parametrize(
    "path", sorted(CASES.rglob("*.sql")), ids=lambda path: str(path.relative_to(CASES))
)
def test_cases(db, path):
    assert_replays(read_cases(path), db.sql)
