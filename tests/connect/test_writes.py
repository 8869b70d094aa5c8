"""The DataFrame writers. `deltalake` reads what they wrote."""

import pytest
from deltalake import DeltaTable
from pyspark.errors import AnalysisException, UnsupportedOperationException
from pyspark.sql import functions as F


def frame(spark, *rows):
    return spark.createDataFrame(list(rows), "id int, part string")


def stored(path):
    rows = DeltaTable(path).to_pyarrow_table(engine="datafusion").to_pylist()
    return sorted((row["id"], row["part"]) for row in rows)


@pytest.fixture
def table(spark, tmp_path):
    """The path of the Delta table `t`, which has two partitions."""
    writer = frame(spark, (1, "a"), (2, "b")).write.format("delta").partitionBy("part")
    writer.saveAsTable("t")
    return tmp_path / "warehouse" / "t"


@pytest.mark.parametrize("format", ["delta", "hudi", "parquet"])
def test_save_modes(spark, tmp_path, format):
    path = str(tmp_path / "out")
    options = {"hoodie.table.name": "out", "hoodie.datasource.write.recordkey.field": "id"}

    def save(id, mode):
        frame(spark, (id, "a")).write.save(path, format, mode, **options)
        return sorted(row.id for row in spark.read.load(path, format).collect())

    assert save(1, None) == [1]
    with pytest.raises(AnalysisException, match="already exists"):
        save(2, "errorifexists")
    assert save(3, "ignore") == [1]
    assert save(4, "append") == [1, 4]
    assert save(5, "overwrite") == [5]


def test_save_as_table_matches_by_name_and_insert_into_by_position(spark, table):
    frame(spark, (3, "c")).select("part", "id").write.saveAsTable("t", "delta", "append")
    frame(spark, (4, "d")).toDF("part", "id").write.insertInto("t")
    assert stored(table) == [(1, "a"), (2, "b"), (3, "c"), (4, "d")]
    assert DeltaTable(table).metadata().partition_columns == ["part"]
    frame(spark, (5, "e")).write.insertInto("t", overwrite=True)
    assert stored(table) == [(5, "e")]


def test_write_to(spark, table):
    frame(spark, (3, "a")).select("part", "id").writeTo("t").append()
    assert stored(table) == [(1, "a"), (2, "b"), (3, "a")]
    frame(spark, (4, "a")).writeTo("t").overwritePartitions()
    assert stored(table) == [(2, "b"), (4, "a")]
    frame(spark, (5, "b")).writeTo("t").overwrite(F.col("part") == "b")
    assert stored(table) == [(4, "a"), (5, "b")]
    writer = frame(spark, (6, "c")).writeTo("t").using("delta").tableProperty("k", "v")
    with pytest.raises(AnalysisException, match="TABLE_OR_VIEW_ALREADY_EXISTS"):
        writer.create()
    writer.createOrReplace()
    assert stored(table) == [(6, "c")]
    assert DeltaTable(table).metadata().configuration["k"] == "v"


def test_merge_into(spark, table):
    source = frame(spark, (2, "x"), (3, "y")).alias("s")
    (
        source.mergeInto("t", F.expr("t.id = s.id"))
        .whenMatched()
        .update({"part": source.part})
        .whenNotMatched()
        .insertAll()
        .whenNotMatchedBySource(F.col("t.id") == 1)
        .delete()
        .merge()
    )
    assert stored(table) == [(2, "x"), (3, "y")]


def test_sql_runs_a_command_once_and_at_once(spark, table):
    result = spark.sql(
        "insert into t select * from {new} where id = :id",
        {"id": 3},
        new=frame(spark, (3, "c"), (4, "d")),
    )
    assert stored(table) == [(1, "a"), (2, "b"), (3, "c")]
    result.collect(), result.show(), result.count()
    assert DeltaTable(table).version() == 1


def test_sql_leaves_a_query_lazy(spark, table):
    query = spark.sql("select * from t")
    deleted = spark.sql("delete from t where id = 1")
    assert deleted.first().num_affected_rows == 1
    assert query.collect() == [(2, "b")]


@pytest.mark.parametrize(
    ("write", "error", "named"),
    [
        (
            lambda df: df.write.bucketBy(2, "id").saveAsTable("u"),
            UnsupportedOperationException,
            "bucketBy",
        ),
        (
            lambda df: df.writeTo("u").partitionedBy(F.partitioning.days("id")).create(),
            UnsupportedOperationException,
            "days",
        ),
        (lambda df: df.write.partitionBy("id").insertInto("u"), AnalysisException, "partitionBy"),
        (lambda df: df.write.option("path", "a").save("b"), AnalysisException, "'path' option"),
    ],
)
def test_refusals_write_nothing(spark, tmp_path, monkeypatch, write, error, named):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error, match=named):
        write(frame(spark, (1, "a")))
    assert not list(tmp_path.iterdir())
