"""DataFrames that are parsed from, or zipped with, others."""

import pytest
from pyspark.errors import PySparkException
from pyspark.sql.types import StructType


def texts(spark, *values):
    return spark.createDataFrame([(value,) for value in values], "value string")


def rows(frame):
    return [tuple(row) for row in frame.collect()]


# The rows in the next three are what Spark gives for a Dataset of the same strings.
def test_json_of_a_frame(spark):
    given = texts(spark, '{"a":1}', '[{"a":2},{"b":"x"}]', "bad", "", "  ", '{"a":\n3}')
    read = spark.read.json(given)
    assert read.dtypes == [("_corrupt_record", "string"), ("a", "bigint"), ("b", "string")]
    assert rows(read) == [
        (None, 1, None),
        (None, 2, None),
        (None, None, "x"),
        ("bad", None, None),
        (None, 3, None),
    ]
    assert (read.count(), rows(spark.read.json(given.limit(0)))) == (5, [])


def test_csv_of_a_frame_drops_every_header(spark):
    given = texts(spark, "a,b", "1,x", "", "a,b", '2,"y\nz"')
    assert rows(spark.read.csv(given, header=True, inferSchema=True)) == [(1, "x"), (2, "y\nz")]


def test_fields_that_are_not_read_are_still_parsed(spark):
    read = spark.read.csv(texts(spark, "1,2", "3,x"), "a int, b int", mode="DROPMALFORMED")
    assert rows(read.select("a")) == [(1,)]
    given = texts(spark, '{"a":1}', '{"a":2,"b":"x"}')
    read = spark.read.json(given, "a int, b int, _corrupt_record string")
    assert rows(read.select("_corrupt_record")) == [(None,), ('{"a":2,"b":"x"}',)]


def test_only_strings_are_parsed(spark):
    with pytest.raises(PySparkException, match="one column, of strings"):
        spark.read.json(spark.range(1)).collect()


def test_zip_keeps_rows_aligned(spark):
    base = spark.range(4).selectExpr("id", "rand() r").where("id > 1")
    left = base.withColumn("id", base.id * 10).withColumnRenamed("r", "s")
    zipped = left.zip(base.select("r", "id"))
    assert zipped.columns == ["id", "s", "r", "id"]
    assert [(a, s == r, b) for a, s, r, b in rows(zipped)] == [(20, True, 2), (30, True, 3)]
    for other in (base.limit(1), base.selectExpr("max(id)"), base.selectExpr("explode(array(1))")):
        with pytest.raises(PySparkException, match="`zip`"):
            left.zip(other).collect()


def test_a_created_table_can_be_read_but_not_created_again(spark):
    def create():
        return spark.catalog.createTable("made", source="csv", schema=StructType().add("a", "long"))

    made = create()
    assert rows(made) == []
    spark.sql("insert into made values (7)")
    assert rows(made) == [(7,)]
    with pytest.raises(PySparkException, match="ALREADY_EXISTS"):
        create()
