"""Literals, precedence and keywords as names, against the answers recorded from Spark."""

from pathlib import Path

from judge.cases import assert_replays, read_cases


def test_recorded_answers(db):
    assert_replays(read_cases(Path(__file__).with_name("syntax.sql")), db.sql)
