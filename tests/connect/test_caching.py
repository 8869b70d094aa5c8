"""Cached rows are computed once, and again after a write to what they came from."""

import gc

import pytest

import lochan


def drawn(frame):
    """With a column that differs each time that it is computed."""
    return frame.selectExpr("*", "concat(id, ' ', now()) AS drawn")


def held_tables(spark):
    gc.collect()
    database = spark.client._builder.service._root.engine._database
    return database.execute("select count(*) from duckdb_tables()").fetchall()[0][0]


@pytest.mark.parametrize("format", ["parquet", "delta", "hudi"])
def test_rows_last_until_their_table_is_written(spark, format):
    spark.sql(f"create table t (id int, v int) using {format}")
    spark.sql("insert into t values (1, 1)")
    frame = drawn(spark.table("t").select("id")).cache()
    first = frame.collect()
    frame.write.format(format).saveAsTable("copy")
    assert frame.collect() == first == spark.table("copy").select("id", "drawn").collect()
    spark.sql("insert into t values (2, 2)")
    second = frame.orderBy("id").collect()
    assert [row.id for row in second] == [1, 2]
    assert frame.orderBy("id").collect() == second
    spark.sql("drop table t")
    spark.sql(f"create table t (id int, v int) using {format}")
    assert frame.collect() == []


def test_files_that_others_add_show_only_after_a_refresh(spark, tmp_path):
    spark.range(1).write.parquet(str(tmp_path / "landing"))
    frame = spark.read.parquet(str(tmp_path / "landing")).cache()
    assert frame.count() == 1
    (file,) = (tmp_path / "landing").glob("*.parquet")
    file.with_name("more.parquet").write_bytes(file.read_bytes())
    assert frame.count() == 1
    spark.catalog.refreshByPath(str(tmp_path / "landing"))
    assert frame.count() == 2
    frame.write.mode("overwrite").parquet(str(tmp_path / "landing"))
    assert spark.read.parquet(str(tmp_path / "landing")).count() == 2


def test_views_and_frames_made_earlier_read_the_cache(spark):
    frame = drawn(spark.range(3))
    frame.where("id > 0").createTempView("earlier")
    rows = frame.cache().where("id > 0").collect()
    assert spark.sql("select * from earlier").collect() == rows
    assert spark.sql("select * from {f} where id > 0", f=frame).collect() == rows


def test_a_merge_reads_a_cached_source_and_changes_a_cached_target(spark):
    spark.sql("create table t (id long, drawn string) using delta")
    spark.sql("cache table t")
    source = drawn(spark.range(2)).cache()
    source.createTempView("s")
    spark.sql("merge into t using s on t.id = s.id when not matched then insert *")
    assert sorted(spark.table("t").collect()) == sorted(source.collect())
    spark.sql("delete from t where id = 0")
    assert [row.id for row in spark.table("t").collect()] == [1]
    assert spark.sql("select * from t version as of 1").count() == 2


def test_held_rows_are_released(spark):
    frame = drawn(spark.range(3)).cache()
    assert held_tables(spark) == 0
    unread = frame.toLocalIterator()
    first = next(unread)
    assert held_tables(spark) == 1
    frame.unpersist()
    assert len(list(unread)) == 2
    assert held_tables(spark) == 0
    assert frame.first() != first
    spark.sql("cache table v as select 1")
    assert held_tables(spark) == 1
    spark.sql("create or replace temp view v as select 2")
    assert held_tables(spark) == 0


def test_a_checkpoint_outlasts_its_table(spark):
    spark.range(2).write.format("delta").saveAsTable("t")
    frame = spark.table("t").select("id", "id").localCheckpoint()
    spark.sql("drop table t")
    assert frame.columns == ["id", "id"]
    assert sorted(map(tuple, frame.collect())) == [(0, 0), (1, 1)]


def test_metrics_are_of_the_very_rows_that_were_written(spark):
    from pyspark.sql import Observation
    from pyspark.sql import functions as F

    seen = Observation()
    frame = drawn(spark.range(20)).observe(seen, F.max("drawn").alias("top"))
    frame.write.format("delta").saveAsTable("t")
    assert seen.get == spark.sql("select max(drawn) top from t").first().asDict()


def test_cache_table_in_sql_alone(conf):
    with lochan.connect(conf) as db:
        db.sql("cache table v as select uuid() u from range(3)")
        assert len(db.sql("select * from v union select * from v").rows()) == 3
        db.sql("clear cache")
        assert len(db.sql("select * from v union select * from v").rows()) == 6
