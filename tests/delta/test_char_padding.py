"""The answers are those of Spark 4.1, on the same file."""

import pytest


@pytest.mark.parametrize("format", ["parquet", "delta"])
def test_chars_that_another_writer_left_short_are_padded(db, path, format):
    db.sql(
        f"create table raw using parquet location '{path}' as select 'a' c, 'abcdefg' d,"
        " named_struct('x', 'a') s, array('a', null) l, map('k', 'v') m"
    )
    db.sql(
        "create table q (c char(5), d char(3), s struct<x: char(2)>, l array<char(2)>,"
        f" m map<char(2), char(3)>) using parquet location '{path}'"
    )
    if format == "delta":
        db.sql("convert to delta q")
    padded = [("a    ", "abcdefg", {"x": "a "}, ["a ", None], [("k ", "v  ")])]
    assert db.sql("select * from q where startswith(c, 'a ')").rows() == padded
    db.sql("cache table q")
    assert db.sql("select * from q where c like 'a %'").rows() == padded


@pytest.mark.parametrize("mode", ["static", "dynamic"])
def test_an_overwrite_replaces_a_partition_that_was_left_short(db, path, mode):
    """Spark's inserts leave it so."""
    stored = f"using parquet partitioned by (p) location '{path}'"
    db.sql(f"create table raw {stored} as select 1 a, 'x' p")
    db.sql(f"create table t (a int, p char(3)) {stored}")
    db.sql("convert to delta t")
    db.sql(f"set spark.sql.sources.partitionOverwriteMode = {mode}")
    db.sql("insert overwrite t partition (p = 'x') select 2")
    assert db.sql("select * from t").rows() == [(2, "x  ")]
