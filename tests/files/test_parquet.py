"""Parquet files that differ from each other, and what an overwrite may delete."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.errors import PySparkException


def write(folder, *tables):
    for index, columns in enumerate(tables):
        pq.write_table(pa.table(columns), folder / f"{index}.parquet")
    return str(folder)


@pytest.mark.parametrize(
    ("first", "second"), [([1], [1.5]), ([1], ["2"]), ([{"x": [1]}], [{"x": [1.5]}])]
)
def test_a_lossy_reading_is_an_error(spark, tmp_path, first, second):
    path = write(tmp_path, {"a": first, "b": [1]}, {"a": second, "b": [2]})
    assert spark.read.parquet(path).groupBy().sum("b").first()[0] == 3
    with pytest.raises(PySparkException, match=r"DATA_TYPE_MISMATCH.*1\.parquet"):
        spark.read.parquet(path).collect()
    with pytest.raises(PySparkException, match="CANNOT_MERGE_SCHEMAS"):
        spark.read.parquet(path, mergeSchema=True).collect()


def test_widening_and_merging(spark, tmp_path):
    path = write(tmp_path, {"a": [2**40]}, {"a": pa.array([1], pa.int32())}, {"b": ["x"]})
    found = spark.read.parquet(path).selectExpr("a", "_metadata.file_name", "_metadata.row_index")
    assert [tuple(row) for row in found.orderBy("file_name").collect()] == [
        (2**40, "0.parquet", 0),
        (1, "1.parquet", 0),
        (None, "2.parquet", 0),
    ]
    name = spark.read.parquet(f"{path}/0.parquet").selectExpr("input_file_name()").first()[0]
    assert name == f"file://{path}/0.parquet"
    merged = spark.read.option("mergeSchema", True).parquet(f"{path}/{{0,2}}.parquet")
    assert merged.dtypes == [("a", "bigint"), ("b", "string")]


def test_partitions_keep_their_order(spark, tmp_path):
    frame = spark.range(300_000).selectExpr("hash(id) as a", "id % 2 as p")
    frame.sortWithinPartitions("a").write.partitionBy("p").parquet(str(tmp_path / "t"))
    (values,) = (pq.read_table(path)["a"] for path in tmp_path.glob("t/p=0/part-*"))
    assert len(values) == 150_000
    assert values.combine_chunks() == values.sort().combine_chunks()


@pytest.mark.parametrize(
    ("other", "target"),
    [
        ("notes.docx", ""),
        ("sales/part-00000.parquet", ""),
        ("_delta_log/0.json", "p=1"),
        ("2020/.hoodie_partition_metadata", "2020"),
    ],
)
def test_an_overwrite_spares_what_is_not_its_data(spark, tmp_path, other, target):
    (tmp_path / other).parent.mkdir(exist_ok=True)
    (tmp_path / other).write_text("precious")
    with pytest.raises(PySparkException, match=r"would (delete|harm)"):
        spark.range(1).write.mode("overwrite").parquet(str(tmp_path / target))
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [tmp_path / other]


def test_an_overwrite_replaces_its_own_input_in_any_format(spark, tmp_path):
    path = str(tmp_path / "t")
    spark.range(2).write.json(path)
    spark.read.json(path).where("id > 0").write.mode("overwrite").parquet(path)
    assert [row.id for row in spark.read.parquet(path).collect()] == [1]
