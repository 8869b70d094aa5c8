"""RE2 stands in for the slower engine only where the two agree."""

import random

import pyarrow as pa
import pytest

from lochan.core.errors import LochanError, Unsupported
from lochan.functions.regex.matching import compiled

ATOMS = ["a", "b", ",", ".", r"\d", r"\s", r"\W", "[ab]", "[^a]", "é", r"\n", r"\R"]
EDGES = ["^", "$", r"\b", r"\B", r"\z", r"\Z"]
TEXTS = ["", "a", "ab a1,b.", "aab\n", "A1 é,\r\nb\n\na", "éa\x85", "aaa11  bb"]
CALLS = "rlike(s, {0}), regexp_replace(s, {0}, '<$0>'), regexp_replace(s, {0}, ''), split(s, {0}),"
CALLS += " regexp_extract_all(s, {0}, 0), regexp_extract(s, {0}, 0), regexp_instr(s, {0})"


def make_pattern(draw, depth=0):
    def piece():
        if draw.random() < 0.2:
            return draw.choice(EDGES)
        is_group = depth < 2 and draw.random() < 0.25
        atom = f"({make_pattern(draw, depth + 1)})" if is_group else draw.choice(ATOMS)
        if is_group and r"\R" in atom:  # refused if it repeats
            return atom
        return atom + draw.choice(["", "", "", "*", "+", "?", "*?", "{1,2}"])

    branches = range(draw.choice([1, 1, 2]))
    return "|".join("".join(piece() for _ in range(draw.randint(1, 3))) for _ in branches)


def test_a_constant_pattern_acts_as_the_same_one_in_a_column(db):
    draw = random.Random(1)
    for _ in range(30):
        pattern = draw.choice(["", "", "(?m)", "(?i)", "(?s)"]) + make_pattern(draw)
        db.register("v", pa.table({"s": TEXTS, "p": [pattern] * len(TEXTS)}))
        constant, column = CALLS.format(f"r'{pattern}'"), CALLS.format("p")
        for left, right in db.sql(f"select struct({constant}), struct({column}) from v").rows():
            assert left == right, pattern


@pytest.mark.parametrize("pattern", [r"\Ga", "(?<=a{1,3})b", r"\p{InThai}", "(" * 200, r"(\R){2}"])
def test_what_no_engine_can_match_is_refused(db, pattern):
    with pytest.raises(Unsupported, match="regular expression"):
        db.sql(f"select 'a' rlike r'{pattern}'").rows()


@pytest.mark.parametrize(
    ("call", "named"),
    [
        ("regexp_replace(s, '', '_')", "an empty match"),
        ("regexp_count(s, 'a*')", "an empty match"),
        ("split(s, '(?!^)')", "an empty match"),
        ("regexp_extract(s, '(?=(a))b|a')", "reading group 1"),
    ],
)
def test_a_row_on_which_java_would_differ_is_refused(db, call, named):
    with pytest.raises(LochanError, match=f"Lochan does not support {named}"):
        db.sql(f"select {call} from values ('a😀b') v(s)").rows()


def test_boundaries_do_not_list_every_letter():
    """Python takes seconds to compile a hundred of those."""
    assert len(compiled(r"\ba" * 100, "né ²e\u0301").pattern) < 100_000
    with pytest.raises(Unsupported, match="over 30 combining marks"):
        compiled(r"\b", "e" + "\u0301" * 31)
