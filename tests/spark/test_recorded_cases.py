"""Spark still gives the recorded answers, in a seeded sample of them."""

import random
from dataclasses import replace

import pytest

from judge.cases import CASES, assert_replays, read_cases

FILES, QUERIES, COMMANDS = 12, 25, 10


def sample(items, count):
    return random.Random(0).sample(items, min(count, len(items)))


@pytest.mark.parametrize(
    "path",
    sample(sorted(CASES.rglob("*.sql")), FILES),
    ids=lambda path: str(path.relative_to(CASES)),
)
def test_recorded_answers_are_sparks(spark4, path):
    cases = read_cases(path)
    # Commands are slow, and none can be skipped, so a file with many is cut short.
    commands = [case for case in cases if not case.is_query]
    if len(commands) > COMMANDS:
        cases = cases[: cases.index(commands[COMMANDS])]
    queries = sample([case for case in cases if case.is_query], QUERIES)
    chosen = [replace(case, gap=None) for case in cases if case in queries or not case.is_query]
    assert_replays(chosen, spark4.sql)
