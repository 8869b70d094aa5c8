"""Where a DataFrame's rows may go, and where they are read from."""

import pytest
from pyspark.errors import PySparkException


def writer(spark, format, id):
    rows = spark.sql(f"select {id} id, 'x/y' p")
    return rows.write.format(format).option("hoodie.table.name", "t").mode("overwrite")


def ids(frame):
    return [row.id for row in frame.collect()]


@pytest.mark.parametrize(("ours", "other"), [("delta", "hudi"), ("hudi", "delta")])
def test_a_new_table_does_not_share_anothers_files(spark, tmp_path, ours, other):
    path = tmp_path / "t"
    writer(spark, ours, 1).partitionBy("p").save(str(path))
    before = sorted(path.rglob("*"))
    partition = next(path.rglob("*.parquet")).parent
    for format, place in [(other, path), (other, partition), (ours, partition)]:
        with pytest.raises(PySparkException, match="LOCATION_ALREADY_EXISTS"):
            writer(spark, format, 2).save(str(place))
    assert sorted(path.rglob("*")) == before


@pytest.mark.parametrize(("format", "mode"), [("delta", "overwrite"), ("hudi", "append")])
def test_a_name_and_a_path_must_agree(spark, tmp_path, format, mode):
    writer(spark, format, 1).saveAsTable("t", path=str(tmp_path / "a"))
    with pytest.raises(PySparkException, match="LOCATION_MISMATCH"):
        writer(spark, format, 2).saveAsTable("t", mode=mode, path=str(tmp_path / "b"))
    assert ids(spark.table("t")) == [1]
    writer(spark, format, 3).saveAsTable("t", path=f"file://{tmp_path}/a/")
    assert ids(spark.table("t")) == [3]


def test_a_delta_path_may_end_in_a_version_or_time(spark, tmp_path):
    path = str(tmp_path / "t")
    for id in (1, 2):
        writer(spark, "delta", id).save(path)
    assert ids(spark.read.load(f"{path}@v0", "delta")) == [1]
    with pytest.raises(PySparkException, match=r"\(2001-02-03 04:05:06\.007\) is before"):
        ids(spark.sql(f"select id from delta.`{path}@20010203040506007`"))
    writer(spark, "delta", 3).save(f"{path}@v0")
    assert ids(spark.read.load(f"{path}@v0", "delta")) == [3]


def test_a_hudi_path_may_end_in_stars(spark, tmp_path):
    path = str(tmp_path / "t")
    writer(spark, "hudi", 1).partitionBy("p").save(path)
    with pytest.raises(PySparkException, match="replaceWhere"):
        writer(spark, "hudi", 2).option("replaceWhere", "id = 2").save(path)
    for stars in ("/*/*", "/*/*/*"):
        assert ids(spark.read.load(path + stars, "hudi")) == [1]
    with pytest.raises(PySparkException, match="glob"):
        ids(spark.read.load(f"{path}/*", "hudi"))


def upsert(spark, path, rows, kind="COPY_ON_WRITE"):
    options = {"primaryKey": "id", "preCombineField": "ts", "hoodie.table.name": "t"}
    options["hoodie.datasource.write.table.type"] = kind
    frame = spark.sql(f"select * from values {rows} t(id, ts, _hoodie_is_deleted)")
    frame.write.format("hudi").options(**options).mode("append").save(path)


def versions(frame):
    return sorted((row.id, row.ts) for row in frame.collect())


@pytest.mark.parametrize("kind", ["COPY_ON_WRITE", "MERGE_ON_READ"])
def test_a_loaded_hudi_path_keeps_to_its_commits(spark, tmp_path, kind):
    path = str(tmp_path / "t")
    upsert(spark, path, "(1, 5, false)", kind)
    before, cached = spark.read.load(path, "hudi"), spark.read.load(path, "hudi").cache()
    before.createOrReplaceTempView("v")
    upsert(spark, path, "(1, 6, false), (2, 1, false)", kind)
    assert versions(before) == versions(cached) == versions(spark.table("v")) == [(1, 5)]
    spark.sql("update v set ts = ts + 1")  # a write must start from the newest rows
    spark.sql("insert into v values (2, 9, false)")
    assert versions(spark.read.load(path, "hudi")) == [(1, 7), (2, 9)]


@pytest.mark.parametrize("kind", ["COPY_ON_WRITE", "MERGE_ON_READ"])
@pytest.mark.parametrize(("suffix", "left"), [("", [(2, 5)]), ("L", [(1, 5), (2, 5)])])
def test_a_hudi_delete_with_the_int_zero_always_wins(spark, tmp_path, kind, suffix, left):
    path = str(tmp_path / "t")
    upsert(spark, path, f"(1, 5{suffix}, false), (2, 5, false)", kind)
    upsert(spark, path, f"(1, 0{suffix}, true), (2, 1, true)", kind)
    assert versions(spark.read.load(path, "hudi")) == left


@pytest.mark.parametrize("format", ["json", "parquet"])
def test_partitions_are_named_in_the_zone_of_the_option(spark, tmp_path, format):
    rows = spark.sql("select 1 id, timestamp'2021-01-02 03:00:00Z' t")
    path = tmp_path / "t"
    rows.write.option("timeZone", "Asia/Tokyo").partitionBy("t").save(str(path), format)
    assert (path / "t=2021-01-02 12%3A00%3A00").is_dir()
    assert spark.read.load(str(path), format, timeZone="Asia/Tokyo").collect() == rows.collect()
