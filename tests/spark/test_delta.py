"""Lochan and real Spark take turns on one Delta table."""

import json

import pytest

from judge.answer import SparkError
from judge.compare import assert_same
from lochan import LochanError
from tests.delta.tables import GOLDEN_ANSWERS, commit_path, digest, unpack_golden

COLUMNS = {
    "b": "true",
    "y": "-128Y",
    "h": "32767S",
    "l": "-9223372036854775807L",
    "f": "1.1F",
    "d": "1e10D",
    "small": "0.05",
    "wide": "1234567890123456789.0000000001",
    "s": "'a b/%41+é:='",
    "bin": "x'41c3a9'",
    "day": "date '1000-01-01'",
    "ts": "timestamp '1969-12-31 23:59:59.123456'",
    "ntz": "timestamp_ntz '2020-01-01 01:02:03'",
}
NESTED = "array(named_struct('x', id), null) a, map('k', array(id)) m, named_struct('z', id) st"
ROWS = (
    f"select id, {', '.join(f'if(id % 3 = 0, null, {v}) {name}' for name, v in COLUMNS.items())},"
    f" {NESTED} from range({{}}, {{}})"
)


@pytest.mark.parametrize(
    "clauses",
    [
        "tblproperties (",
        f"partitioned by ({', '.join(COLUMNS)}) tblproperties (",
        "partitioned by (s) tblproperties ('delta.columnMapping.mode' = 'id',"
        " 'delta.enableDeletionVectors' = 'true',",
    ],
    ids=["plain", "partitioned", "mapped"],
)
def test_taking_turns(db, delta_spark, tmp_path, clauses):
    path = tmp_path / "a table"
    table = f"delta.`{path}`"
    properties = f"{clauses} 'delta.checkpointInterval' = '2')"
    db.sql(f"create table {table} using delta {properties} as {ROWS.format(0, 6)}")
    db.sql(f"insert into {table} {ROWS.format(6, 13)}")
    db.sql(f"delete from {table} where id = 12")
    for version in (0, 1):  # so that Spark depends on Lochan's checkpoint
        commit_path(path, version).unlink()
    # Spark skips files by these, and so tests the statistics and the partition values.
    equal = " and ".join(f"{name} = {value}" for name, value in COLUMNS.items())
    query = f"select * from {table} where {equal} or id % 3 = 0 and s is null"
    assert_same(delta_spark.sql(query), db.sql(ROWS.format(0, 12)))

    delta_spark.sql("set spark.sql.parquet.datetimeRebaseModeInWrite = CORRECTED")
    delta_spark.sql(f"delete from {table} where id in (1, 3)")
    delta_spark.sql(f"insert into {table} {ROWS.format(12, 15)}")
    db.sql(f"delete from {table} where id in (2, 13)")
    expected = db.sql(f"{ROWS.format(0, 15)} where id not in (1, 2, 3, 13)")
    assert_same(db.sql(query), expected)
    assert_same(delta_spark.sql(query), expected)

    (tmp_path / "copy").symlink_to(path)  # read anew, from Spark's checkpoint
    assert_same(db.sql(f"select * from delta.`{tmp_path / 'copy'}`"), expected)
    history = delta_spark.sql(f"describe history {table} limit 3").table
    assert history["operation"].to_pylist() == ["DELETE", "WRITE", "DELETE"]


def test_a_short_last_row_group_and_nan(db, delta_spark, tmp_path):
    table = f"delta.`{tmp_path / 't'}`"
    db.sql(
        f"create table {table} using delta as select id, nullif(id % 3, 0) n,"
        " if(id = 122890, double('nan'), 1) d from range(122900)"
    )
    query = f"select count(*), sum(n), (select id from {table} where d > 2) nan from {table}"
    assert delta_spark.sql(query).rows == db.sql(query).rows() == [(122900, 122899, 122890)]


def test_columns_that_spark_renamed_dropped_and_widened(db, spark4, tmp_path):
    table = f"delta.`{tmp_path / 't'}`"
    db.sql(
        f"create table {table} using delta tblproperties ('delta.columnMapping.mode' = 'name',"
        " 'delta.enableTypeWidening' = 'true') as select 1.1F f, 1 gone, named_struct('x', 1) s,"
        " array(named_struct('x', 1, 'y', 2)) a"
    )
    for change in (
        "alter column f type double",
        "rename column a.element.x to z",
        "drop column gone",
        "add columns (gone int, s.y string)",
        "drop column s.x",
    ):
        spark4.sql(f"alter table {table} {change}")
    db.sql(f"insert into {table} select f + 1, struct('new'), a, 5 from {table}")
    answer = db.sql(f"select * from {table} where f >= double(1.1F)")
    assert len(answer.rows()) == 2
    assert_same(answer, spark4.sql(f"select * from {table}"))


def test_old_dates_in_sparks_legacy_calendar(db, spark4, tmp_path):
    table = f"delta.`{tmp_path / 't'}`"
    rows = (
        "select d, array(named_struct('at', timestamp(d) + interval 1 hour)) a, {} p from"
        " (select date '0001-01-01' + int(id * 59) d from range(12000))"
        " where d not between '1582-10-05' and '1582-10-14'"
    )
    db.sql(f"create table {table} using delta partitioned by (p) as {rows.format(0)}")
    for kind in ("datetime", "int96"):
        spark4.sql(f"set spark.sql.parquet.{kind}RebaseModeInWrite = LEGACY")
    spark4.sql(f"insert into {table} {rows.format(1)}")
    differing = f"select d, a from {table} group by d, a having sum(p) <> 1 or count(*) <> 2"
    assert db.sql(differing).rows() == []
    assert db.sql(f"select p from {table} where d = '0001-01-01' order by p").rows() == [(0,), (1,)]

    spark4.sql("set time zone 'Europe/Paris'")
    spark4.sql(f"insert into {table} {rows.format(2)}")
    with pytest.raises(LochanError, match="timestamps before 1900"):
        db.sql(differing).rows()


def test_a_sample_of_the_recorded_golden_answers(spark4, shared, tmp_path):
    unpack_golden(shared, tmp_path)
    for name, recorded in list(json.loads(GOLDEN_ANSWERS.read_text()).items())[::20]:
        try:
            answer = digest(spark4.sql(f"select * from delta.`{tmp_path / name}`"))
        except SparkError:
            answer = "error"
        assert answer == recorded, name
