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
