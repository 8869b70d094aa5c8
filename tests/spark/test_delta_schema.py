"""One engine defines and alters a table; then both write to it, and both enforce its rules."""

import pytest

from judge.answer import SparkError
from judge.compare import assert_same
from lochan import LochanError

CREATE = """create table {t} (
    id bigint generated always as identity (start with 10 increment by 10),
    n int not null, twice int generated always as (n * 2), note string default 'none',
    small smallint, s struct<a: int, b: int>, l array<struct<x: int>>
) using delta tblproperties ('delta.feature.allowColumnDefaults' = 'supported')"""
ALTER = [
    "insert into {t} (n, small, s, l) values (1, 1, (1, 1), array(struct(1)))",
    "alter table {t} add constraint positive check (n > 0)",
    "alter table {t} set tblproperties"
    " ('delta.columnMapping.mode' = 'name', 'delta.enableTypeWidening' = 'true')",
    "alter table {t} rename column s.a to z",
    "alter table {t} drop column s.b",
    "alter table {t} add columns (s.b string, l.element.y int)",
    "alter table {t} alter column small type int",
    "alter table {t} cluster by (s.z)",
]
EVOLVE = (
    "merge with schema evolution into {t} t"
    " using (select 1 n, named_struct('c', 2.5) s, 'e' extra) u on t.n = u.n"
    " when matched then update set s.c = u.s.c, extra = u.extra"
)
INSERT = "insert into {t} (n, small) values ({n}, 100000)"


def take_turns(db, spark, first, second, table):
    for statement in [*ALTER, EVOLVE]:
        first.sql(statement.format(t=table))
    for n, writer in enumerate([second, first, second], 2):
        writer.sql(INSERT.format(t=table, n=n))
    second.sql(f"update {table} set n = 7 where n = 1")
    with pytest.raises((SparkError, LochanError), match="positive"):
        second.sql(INSERT.format(t=table, n=0))
    assert_same(db.sql(f"select * from {table}"), spark.sql(f"select * from {table}"))
    query = f"select n, twice, note, small, s.z, s.b, l[0].x, extra from {table} order by n"
    assert list(map(tuple, spark.sql(query).rows)) == [
        *((n, 2 * n, "none", 100000, None, None, None, None) for n in (2, 3, 4)),
        (7, 14, "none", 1, 1, None, 1, "e"),
    ]
    assert db.sql(f"select count(distinct id), max(id % 10) from {table}").rows() == [(4, 0)]


def test_spark_goes_on_with_a_table_that_lochan_altered(db, delta_spark, tmp_path):
    table = f"delta.`{tmp_path}/t`"
    db.sql(CREATE.format(t=table))
    take_turns(db, delta_spark, db, delta_spark, table)
    detail = delta_spark.sql(f"describe detail {table}")
    assert list(detail.rows[0][list(detail.names).index("clusteringColumns")]) == ["s.z"]


def test_lochan_goes_on_with_a_table_that_spark_altered(db, spark4, tmp_path):
    table = f"delta.`{tmp_path}/t`"
    spark4.sql(CREATE.format(t=table))
    take_turns(db, spark4, spark4, db, table)


def test_spark_writes_after_a_feature_is_dropped(db, delta_spark, tmp_path):
    table = f"delta.`{tmp_path}/t`"
    db.sql(f"create table {table} (id int not null, seen timestamp_ntz) using delta")
    db.sql(f"alter table {table} add constraint positive check (id > 0)")
    db.sql(f"alter table {table} drop constraint positive")
    db.sql(f"alter table {table} drop feature checkConstraints")
    delta_spark.sql(f"insert into {table} values (0, timestamp_ntz '2025-02-03 04:05:06')")
    assert db.sql(f"select id, string(seen) from {table}").rows() == [(0, "2025-02-03 04:05:06")]
