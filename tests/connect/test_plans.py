"""EXPLAIN, and how much work a long or wide plan takes."""

import re
from collections import Counter

import pytest

from lochan.analysis import analyzer
from lochan.spark_connect.messages.reader import PlanReader


@pytest.mark.parametrize("format", ["parquet", "delta", "hudi"])
def test_explain_counts_the_files_read_and_pruned(spark, format, capsys):
    spark.sql(f"create table t (id int, p int) using {format} partitioned by (p)")
    spark.sql("insert into t values (1, 1), (2, 2), (3, 3)")
    query = "select count(*) from t where p = 2 and id in (select id from t)"
    text = spark.sql(f"explain {query}").first().plan
    counts = re.findall(rf"Scan {format} .* files read: (\d), pruned: (\d)", text)
    assert sorted(counts) == [("1", "2"), ("3", "0")]
    spark.sql(query).explain()
    assert re.sub(r"#\d+", "", capsys.readouterr().out) == re.sub(r"#\d+", "", text) + "\n"
    assert len(spark.sql(query).inputFiles()) == 3


def test_explain_runs_nothing(spark):
    spark.sql("create table t (id long) using delta")
    assert "Range (0, 3" in spark.sql("explain insert into t select * from range(3)").first().plan
    assert spark.table("t").count() == 0
    spark.sql("cache lazy table v as select raise_error('computed') from range(1)")
    assert "InMemoryTableScan" in spark.sql("explain select * from v").first().plan


def test_each_step_of_a_chain_is_read_and_analysed_once(spark, monkeypatch):
    calls = Counter()

    def counted(name, original):
        def call(*arguments):
            calls[name] += 1
            return original(*arguments)

        return call

    for kind, rule in list(analyzer._RULES.items()):
        monkeypatch.setitem(analyzer._RULES, kind, counted("analysed", rule))
    monkeypatch.setattr(PlanReader, "relation", counted("read", PlanReader.relation))
    frame, steps = spark.range(1), 100
    for index in range(steps):
        frame = frame.withColumn(f"c{index}", frame[frame.columns[-1]] + 1)
    assert max(calls.values()) < 8 * steps
    assert frame.first()[-1] == steps


def test_a_remembered_frame_can_join_itself(spark):
    left = spark.range(3).selectExpr("id", "id * 2 AS twice")
    right = left.where("id > 0").withColumnRenamed("twice", "again")
    assert (left.columns, right.columns) == (["id", "twice"], ["id", "again"])
    joined = left.join(right, "id").drop(right.again)
    assert joined.columns == ["id", "twice"]
    assert sorted(map(tuple, joined.collect())) == [(1, 2), (2, 4)]


def test_a_schema_follows_its_table_and_the_settings(spark):
    spark.sql("create table t (id int) using delta")
    frame = spark.table("t").selectExpr("*", "'1' + 1 AS sum")
    assert frame.select("*").dtypes == [("id", "int"), ("sum", "bigint")]
    spark.conf.set("spark.sql.ansi.enabled", False)
    assert frame.select("*").dtypes[-1] == ("sum", "double")
    spark.sql("alter table t add column more int")
    assert frame.select("*").columns == ["id", "more", "sum"]


def test_a_query_keeps_the_variables_that_it_was_made_with(spark):
    spark.conf.set("size", "1")
    frame = spark.sql("select ${size} as n")
    spark.conf.set("size", "2")
    assert frame.first().n == 1


def test_show_table_extended(spark):
    spark.sql("create table p (a array<int>, b string) using parquet partitioned by (b)")
    (row,) = spark.sql("show table extended like 'p*'").collect()
    assert row[:3] == ("default", "p", False)
    assert "\nType: MANAGED\nProvider: parquet\n" in row.information
    tree = spark.table("p").schema.treeString()
    assert row.information.endswith(f"Partition Columns: [`b`]\nSchema: {tree}\n")


def test_the_parts_of_a_split_do_not_depend_on_the_order_of_the_rows(spark):
    rows = spark.range(100)
    first = rows.orderBy("id").randomSplit([1.0, 1.0], 3)[0]
    second = rows.orderBy(-rows.id).randomSplit([1.0, 1.0], 3)[1]
    assert sorted(row.id for row in first.union(second).collect()) == list(range(100))
