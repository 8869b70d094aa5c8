"""Row changes open only the files that can match, and compute no more than they need."""

import json
import random

import pytest

from tests.delta.tables import actions, rows

UPSERT = "when matched then update set v = 'new'"
UPSERT += " when not matched then insert (k, v) values (s.k, 'added')"


@pytest.mark.parametrize(
    ("key_type", "source_type", "condition"),
    [
        ("bigint", "bigint", "t.k = s.k"),
        ("bigint", "int", "s.k = t.k"),
        ("int", "bigint", "t.k = s.k"),
        ("string", "string", "t.k <=> s.k"),
        ("bigint", "bigint", "t.n = s.n and t.k = s.k"),
    ],
)
def test_older_files_are_not_opened(db, path, key_type, source_type, condition):
    db.sql(f"create table t (k {key_type}, n int, v string) using delta")
    for start in (100, 200, 300):
        db.sql(f"insert into t select id, 0, 'old' from range({start}, {start + 100})")
    for version in (1, 2):
        (add,) = actions(path, version, "add")
        assert json.loads(add["stats"])["numRecords"] == 100
        (path / add["path"]).unlink()
    source = f"select cast(id as {source_type}) k, 0 n from range(330, 420)"
    assert rows(db, f"merge into t using ({source}) s on {condition} {UPSERT}") == [(90, 70, 0, 20)]


def test_a_few_old_keys_open_only_their_own_files(db, path):
    db.sql("create table t (k bigint, v string) using delta")
    for start in range(-2000, 2000, 1000):
        db.sql(f"insert into t select id, 'old' from range({start}, {start + 1000})")
    for version in (2, 3):
        (path / actions(path, version, "add")[0]["path"]).unlink()
    source = "select id k from range(1900, 2050) union all values (-2000), (-1001), (null)"
    assert rows(db, f"merge into t using ({source}) s on t.k = s.k {UPSERT}") == [(153, 102, 0, 51)]


def test_keys_at_the_ends_of_their_type(db):
    db.sql("create table t (k bigint, v string) using delta")
    ends = "values (-9223372036854775808), (9223372036854775807), (5)"
    db.sql(f"insert into t select col1, 'old' from {ends}")
    source = f"select col1 k from {ends}"
    assert rows(db, f"merge into t using ({source}) s on t.k = s.k {UPSERT}") == [(3, 3, 0, 0)]


def test_a_null_key_still_matches_under_null_safe_equality(db):
    db.sql("create table t (k bigint, n int, v string) using delta")
    db.sql("insert into t values (null, 0, 'old')")
    db.sql("insert into t select id, 0, 'old' from range(200)")
    source = "select nullif(id, 100) k, 0 n from range(100, 200)"
    merge = f"merge into t using ({source}) s on t.k <=> s.k and t.n = s.n {UPSERT}"
    assert rows(db, merge) == [(100, 100, 0, 0)]
    assert rows(db, "select v from t where k is null") == [("new",)]


@pytest.mark.parametrize("seed", range(2))
def test_sparse_changes_take_each_row_from_its_own_file(db, seed):
    """Positions alone narrow the scan, and every file has rows at the same ones."""
    features = "delta.enableDeletionVectors = true, delta.enableChangeDataFeed = true"
    db.sql(f"create table t (k bigint, n bigint, v string) using delta tblproperties ({features})")
    for start in (0, 500, 1000):
        db.sql(f"insert into t select id, id * 3, 'old' from range({start}, {start + 500})")
    gone, *keys = random.Random(seed).sample(range(1500), 30)
    db.sql(f"delete from t where k = {gone}")
    db.sql(f"update t set v = 'new' where k in ({gone}, {', '.join(map(str, keys))})")
    expected = [(k, k * 3, "new" if k in keys else "old") for k in range(1500) if k != gone]
    assert sorted(rows(db, "select * from t")) == expected
    before = "select k, n, v from table_changes('t', 5) where _change_type = 'update_preimage'"
    assert sorted(rows(db, before)) == [(k, k * 3, "old") for k in sorted(keys)]


def test_rows_that_are_not_written_break_no_constraint(db):
    db.sql("create table t (k bigint, v string not null) using delta")
    db.sql("insert into t values (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')")
    db.sql("create temp view s(k, v) as values (1L, null), (2L, 'x'), (3L, null), (5L, 'y')")
    db.sql(
        """merge into t using s on t.k = s.k
        when matched and s.k = 1 then delete when matched and s.k = 2 then update set *
        when not matched then insert * when not matched by source then delete"""
    )
    assert sorted(rows(db, "select * from t")) == [(2, "x"), (3, "c"), (5, "y")]
