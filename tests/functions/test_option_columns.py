"""An option from a column gives the same answers in the forms that its sample picks."""

import random

import pyarrow as pa
import pytest

from lochan.core.errors import LochanError
from lochan.functions import specializing

TEXTS = ["2020-01-02", "3/4/2021", "zz", "1012", "", "-7", "e\u0301 b", '{"a":[1,2.50]}', None]
CALLS = {
    "try_to_timestamp(s, p)": ["yyyy-MM-dd", "d/M/yyyy", "yyyy"],
    "from_unixtime(id * 99999, p)": ["y", "HH:mm", "EEE"],
    "printf(p, id, s, id / 8)": ["%d%s", "%05x %-4s|%.2f", ""],
    "conv(s, p, id % 3 + 9)": [2, 3, 10, 36, 37],
    "format_number(id / 8 - 3, p)": [-1, 0, 2, 20],
    "regexp_extract_all(s, '(\\\\d)(\\\\d)?', p)": [0, 1, 2],
    "regexp_replace(s, p, '<$0>')": [r"\b", "0+", "(?=1)", "$"],
    "split(s, p, id % 3)": ["-", "[0/]", ""],
    "get_json_object(s, p)": ["$.a", "$.a[1]", "$.a[*]", "a"],
    "variant_get(try_parse_json(s), p, 'string')": ["$", "$.a[1]"],
    "substring_index(s, p, 2)": ["-", "0", ""],
}


@pytest.fixture
def samples(monkeypatch):
    """Each sample's values. Any number of rows is now worth one."""
    found, commonest = [], specializing._commonest
    monkeypatch.setattr(specializing, "FEWEST_ROWS", 0)
    monkeypatch.setattr(
        specializing, "_commonest", lambda *given: found.append(commonest(*given)) or found[-1]
    )
    return found


@pytest.mark.parametrize("call", CALLS)
def test_the_constant_forms_agree_with_the_general_one(db, samples, monkeypatch, call):
    draw = random.Random(call)
    texts, options = draw.choices(TEXTS, k=90), draw.choices([*CALLS[call], None], k=90)
    kind = pa.string() if isinstance(CALLS[call][0], str) else pa.int32()
    db.register("v", pa.table({"id": range(90), "s": texts, "p": pa.array(options, kind)}))
    quick = db.sql(f"select {call} from v").rows()
    monkeypatch.setattr(specializing, "FEWEST_ROWS", 1000)
    assert db.sql(f"select {call} from v").rows() == quick
    assert len(samples) == 1 and samples[0]


def test_an_option_is_traced_through_joins_and_groups(db, samples):
    rules = "select k, concat(p, '+') p from values (0, '1'), (1, '2') t(k, p)"
    query = f"select '122' rlike p, count(*) from range(4) join ({rules}) on id % 2 = k"
    assert db.sql(f"{query} group by '122' rlike p").rows() == [(True, 4)]
    assert sorted(samples[0]) == [("1+",), ("2+",)]


def test_a_bad_option_fails_only_on_a_row_that_has_it(db, samples):
    query = "select 'a' rlike p from values (1, 'a'), (2, '(') t(k, p) where k = {}"
    assert db.sql(query.format(1)).rows() == [(True,)]
    with pytest.raises(LochanError, match="no regular expression"):
        db.sql(query.format(2)).rows()


def test_a_sample_that_fails_does_not_fail_the_query(db, samples):
    query = "select '1' rlike string(1 div id) from range(2) where id > 0"
    assert db.sql(query).rows() == [(True,)]
    assert samples == [[]]
