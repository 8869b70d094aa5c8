"""Seeded functions repeat themselves. Spark's own numbers depend on its partitions."""

import uuid

import pytest

from lochan.core.errors import LochanError


def test_a_seeded_split_shares_no_row(db):
    def ids(test):
        query = f"select id from (select id, rand(7) r from range(300000)) where r {test} 0.25"
        return set(db.sql(query).to_arrow()["id"].to_pylist())

    low, high = ids("<"), ids(">=")
    assert len(low) + len(high) == len(low | high) == 300_000
    assert 74_000 < len(low) < 76_000


def test_the_seed_decides_a_filter_and_a_shuffle(db):
    query = "select id from range(100) where rand({0}) < 0.5 order by rand({0} + 10) limit 20"
    first, again, other = (db.sql(query.format(seed)).rows() for seed in (1, 1, 2))
    assert first == again != other
    assert first != sorted(first)


def test_each_element_gets_its_own_number(db):
    """With such a seed as PySpark draws for `rand()`."""
    [(numbers,)] = db.sql(f"select transform(sequence(1, 20), x -> rand({2**62}))").rows()
    assert len(set(numbers)) == 20


def test_seeded_uuids_repeat_and_are_distinct(db):
    first, again = (db.sql("select uuid(3) from range(100)").rows() for _ in range(2))
    assert first == again
    assert len(set(first)) == 100
    assert {uuid.UUID(text).version for (text,) in first} == {4}


def test_equal_values_are_encrypted_differently(db):
    query = "select count(distinct aes_encrypt('a', '0123456789abcdef')) from range(3000)"
    assert db.sql(query).rows() == [(3000,)]


@pytest.mark.parametrize(
    "call",
    ["transform(array(1), x -> rand(1))", "sum(randn(1)) over ()", "max(shuffle(a, 1)) over ()"],
)
def test_a_seed_that_would_have_no_effect_is_refused(db, call):
    with pytest.raises(LochanError, match="Select it as a column first"):
        db.sql(f"select {call} from values (array(1, 2)) t(a)").rows()
