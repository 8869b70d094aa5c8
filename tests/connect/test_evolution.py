"""Schema evolution through a DataFrame writer."""

import pytest
from pyspark.errors import PySparkException


@pytest.fixture
def save(spark, tmp_path):
    """Saves a query's rows, and gives those of the table."""

    def save(query, mode="append", partition_by=(), **options):
        writer = spark.sql(query).write.format("delta").partitionBy(*partition_by)
        writer.mode(mode).options(**options).save(str(tmp_path / "t"))
        return sorted(map(tuple, spark.read.format("delta").load(str(tmp_path / "t")).collect()))

    return save


def test_new_fields_need_merge_schema_and_missing_ones_are_null(save):
    save("select 1 id, array(named_struct('a', 1, 'b', 2)) l, null nothing")
    wider = "select 2 id, array(named_struct('c', 3, 'B', 4)) l, 'x' nothing, true extra"
    with pytest.raises(PySparkException, match="DELTA_METADATA_MISMATCH"):
        save(wider)
    save(wider, mergeSchema="true")
    assert save("select array(named_struct('a', 5)) l, 3Y id") == [
        (1, [(1, 2, None)], None, None),
        (2, [(None, 4, 3)], "x", True),
        (3, [(5, None, None)], None, None),
    ]


@pytest.mark.parametrize(
    ("stored", "given"), [("1L", "1"), ("1", "1L"), ("1D", "1F"), ("10.25", "1.5"), ("'a'", "1")]
)
def test_other_types_are_refused(save, stored, given):
    save(f"select {stored} c")
    with pytest.raises(PySparkException, match="DELTA_FAILED_TO_MERGE_FIELDS"):
        save(f"select {given} c", mergeSchema="true")


def test_overwrite_schema_never_removes_rows_that_the_write_keeps(save):
    save("select id, id % 2 p from range(4)", partition_by=["p"])
    new = "select 5L id, 1L p, 'x' extra"
    with pytest.raises(PySparkException, match="DYNAMIC_PARTITION_OVERWRITE"):
        save(new, "overwrite", overwriteSchema="true", partitionOverwriteMode="dynamic")
    with pytest.raises(PySparkException, match="DELTA_METADATA_MISMATCH"):
        save(new, "overwrite", overwriteSchema="true", replaceWhere="id > 2")
    assert save(new, "overwrite", mergeSchema="true", replaceWhere="id > 2") == [
        *((n, n % 2, None) for n in range(3)),
        (5, 1, "x"),
    ]
    assert save("select 'only' id", "overwrite", overwriteSchema="true") == [("only",)]


def test_rules_apply_to_saved_rows(spark, save, tmp_path):
    table = f"delta.`{tmp_path}/t`"
    columns = "id bigint generated always as identity, n int, twice int generated always as (n * 2)"
    spark.sql(f"create table {table} ({columns}) using delta")
    spark.sql(f"alter table {table} add constraint positive check (n > 0)")
    assert save("select 4 n, 'x' extra", mergeSchema="true") == [(1, 4, 8, "x")]
    for mode in ("append", "overwrite"):
        with pytest.raises(PySparkException, match="positive"):
            save("select 0 n", mode, overwriteSchema="true")


def test_overwriting_a_named_table_keeps_its_properties(spark):
    spark.sql("create table t (n int) using delta tblproperties ('team' = 'a')")
    rows = spark.sql("select 'x' s").write.format("delta")
    rows.mode("overwrite").option("overwriteSchema", "true").saveAsTable("t")
    assert spark.table("t").columns == ["s"]
    assert spark.sql("show tblproperties t ('team')").first().value == "a"


def test_appending_to_a_named_table_casts_and_pads(spark):
    spark.sql("create table t (n int, s struct<x: int, y: int>) using delta")
    rows = spark.sql("select 1L n, named_struct('y', 2) s")
    rows.write.format("delta").mode("append").saveAsTable("t")
    rows.writeTo("t").append()
    assert spark.table("t").collect() == [(1, (None, 2))] * 2
