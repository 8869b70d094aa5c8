"""The `delta-spark` package's API. tests/spark runs each of these tests on classic Spark too."""

from delta.tables import DeltaTable, IdentityGenerator
from pyspark.errors import AnalysisException
from pyspark.sql import functions as F
from pyspark.sql.types import IntegerType, LongType, StructField, StructType


def rows(table):
    frame = table.toDF() if hasattr(type(table), "history") else table
    return sorted(map(tuple, frame.select("*").collect()))  # Spark would reuse its last plan


def operations(table):
    return [row.operation for row in table.history().orderBy("version").collect()]


def refusal(action):
    try:
        action()
    except AnalysisException as error:
        return error.getCondition()
    raise AssertionError("It was not refused.")


def people(spark, tmp_path):
    path = str(tmp_path / "it's")
    frame = spark.sql("select * from values (1, 'a'), (2, 'b'), (3, 'c') t(id, name)")
    frame.coalesce(1).write.format("delta").save(path)
    return DeltaTable.forPath(spark, path)


def test_finding_a_table(spark, tmp_path):
    path = str(tmp_path / "t")
    assert DeltaTable.isDeltaTable(spark, path) is False
    assert refusal(lambda: DeltaTable.forPath(spark, path)) == "DELTA_MISSING_DELTA_TABLE"
    assert refusal(lambda: DeltaTable.forName(spark, "absent")) == "DELTA_MISSING_DELTA_TABLE"
    spark.sql("create table plain (id int) using parquet")
    assert refusal(lambda: DeltaTable.forName(spark, "plain")) == "DELTA_MISSING_DELTA_TABLE"
    spark.range(2).write.format("delta").save(path)
    assert DeltaTable.isDeltaTable(sparkSession=spark, identifier=path) is True
    assert rows(DeltaTable.forName(spark, f"delta.`{path}`")) == [(0,), (1,)]


def test_update_and_delete(spark, tmp_path):
    table = people(spark, tmp_path)
    frame, before = table.toDF(), table.history()
    table.update("id = 1", {"name": "concat(name, 'x')"})
    table.alias("p").update(F.col("p.id") == 2, {"p.name": F.lit("it's")})
    table.update(set={"id": frame["id"] + 10})
    table.delete(frame["id"] == 13)
    assert rows(table) == rows(frame) == [(11, "ax"), (12, "it's")]
    table.delete()
    assert rows(table) == []
    assert operations(table) == ["WRITE", "UPDATE", "UPDATE", "UPDATE", "DELETE", "DELETE"]
    assert before.count() == 1
    assert [row.version for row in table.history(2).collect()] == [5, 4]


def test_merge_runs_once(spark, tmp_path):
    table = people(spark, tmp_path)
    source = spark.sql("select * from values (1, 'x'), (2, 'y'), (4, 'z'), (5, 'w') s(id, name)")
    result = (
        table.alias("t")
        .merge(source.alias("s"), "t.id = s.id")
        .whenMatchedDelete("s.id = 1")
        .whenMatchedUpdate(set={"name": "concat(t.name, s.name)"})
        .whenNotMatchedInsert(F.col("s.id") == 4, {"id": "s.id", "name": F.lit("new")})
        .whenNotMatchedInsertAll()
        .whenNotMatchedBySourceDelete("t.id > 100")
        .whenNotMatchedBySourceUpdate(set={"name": "upper(t.name)"})
        .execute()
    )
    assert result.columns[0] == "num_affected_rows"
    assert rows(result) == rows(result) == [(5, 2, 1, 2)]
    assert rows(table) == [(2, "by"), (3, "C"), (4, "new"), (5, "w")]
    assert operations(table) == ["WRITE", "MERGE"]


def test_merge_by_frames_with_schema_evolution(spark, tmp_path):
    table = people(spark, tmp_path)
    source = spark.sql("select * from values (3, 'x', 30), (4, 'y', 40) s(id, name, age)")
    merge = table.merge(source, table.toDF()["id"] == source["id"])
    assert refusal(merge.execute) == "DELTA_MERGE_MISSING_WHEN"
    merge.withSchemaEvolution().whenMatchedUpdateAll().whenNotMatchedInsertAll().execute()
    evolved = spark.read.format("delta").load(table.detail().first().location)
    assert rows(evolved) == [(1, "a", None), (2, "b", None), (3, "x", 30), (4, "y", 40)]


def test_merge_from_itself(spark, tmp_path):
    table = people(spark, tmp_path)
    merge = table.alias("t").merge(table.toDF().where("id < 3").alias("s"), "t.id = s.id + 1")
    merge.whenMatchedUpdate(set={"name": "s.name"}).execute()
    assert rows(table) == [(1, "a"), (2, "a"), (3, "b")]
    unreachable = table.alias("t").merge(spark.range(1).alias("s"), "t.id = s.id")
    unreachable = unreachable.whenMatchedDelete().whenMatchedUpdate(set={"id": "0"})
    assert refusal(unreachable.execute) == "DELTA_NON_LAST_MATCHED_CLAUSE_OMIT_CONDITION"


def test_builders(spark, tmp_path):
    twice = StructField("twice", IntegerType(), metadata={"delta.generationExpression": "n * 2"})
    table = (
        DeltaTable.create()
        .tableName("built")
        .addColumn("id", LongType(), generatedAlwaysAs=IdentityGenerator(10, 5))
        .addColumn("n", "int", nullable=False, comment="a number")
        .addColumn("next", "int", generatedAlwaysAs="n + 1")
        .addColumns(StructType([twice]))
        .partitionedBy("next")
        .comment("counted")
        .property("team", "data")
        .execute()
    )
    spark.sql("insert into built (n) values (4)")
    assert rows(table) == [(10, 4, 5, 8)]
    field, detail = table.toDF().schema["n"], table.detail().first()
    assert (field.nullable, field.metadata["comment"]) == (False, "a number")
    assert (detail.description, detail.partitionColumns) == ("counted", ["next"])
    assert detail.properties == {"team": "data"}

    def build(start, column):
        return start(spark).location(str(tmp_path / "t")).addColumn(column, "string").execute()

    assert refusal(lambda: build(DeltaTable.replace, "a"))
    assert build(DeltaTable.createIfNotExists, "a").toDF().columns == ["a"]
    assert build(DeltaTable.createIfNotExists, "b").toDF().columns == ["a"]
    assert refusal(lambda: build(DeltaTable.create, "b"))
    assert build(DeltaTable.replace, "c").toDF().columns == ["c"]
    # Without a name in the catalog, this only checks the table that is there.
    spark.sql(f"insert into delta.`{tmp_path}/t` values ('kept')")
    assert rows(build(DeltaTable.createOrReplace, "c")) == [("kept",)]
    assert refusal(lambda: build(DeltaTable.createOrReplace, "d"))
    again = DeltaTable.createOrReplace(spark).tableName("built").addColumn("e", "int").execute()
    assert (again.toDF().columns, rows(again)) == (["e"], [])
    clustered = DeltaTable.create(spark).tableName("c").addColumn("k", "int").clusterBy("k")
    assert clustered.execute().detail().first().clusteringColumns == ["k"]


def test_optimize_and_vacuum(spark, tmp_path):
    spark.sql(
        f"create table o (id int, p int) using delta partitioned by (p) location '{tmp_path}/o'"
    )
    for number in range(2):
        spark.sql(f"insert into o values ({number}, 1), ({number}, 2)")
    table = DeltaTable.forName(spark, "o")
    result = table.optimize().where("p = 1").executeCompaction()
    metrics = result.select("metrics.numFilesAdded", "metrics.numFilesRemoved").first()
    assert tuple(metrics) == (1, 2)
    assert table.optimize().executeZOrderBy("id").first().metrics.zOrderStats is not None
    table.vacuum()
    assert len(list(tmp_path.glob("o/p=*/*.parquet"))) > 2
    spark.conf.set("spark.databricks.delta.retentionDurationCheck.enabled", "false")
    table.vacuum(0)
    assert len(list(tmp_path.glob("o/p=*/*.parquet"))) == 2
    assert rows(table) == [(0, 1), (0, 2), (1, 1), (1, 2)]
    table.generate("symlink_format_manifest")
    assert (tmp_path / "o/_symlink_format_manifest/p=1/manifest").exists()


def test_restore_and_clone(spark, tmp_path):
    table = people(spark, tmp_path)
    table.delete("id > 1")
    moment = table.history(1).selectExpr("string(timestamp)").first()[0]
    assert table.restoreToVersion(0).first().num_restored_files == 1
    assert len(rows(table)) == 3
    table = DeltaTable.forPath(spark, table.detail().first().location)  # Spark clones a stale one
    table.clone(str(tmp_path / "copy"), isShallow=True)
    assert len(rows(DeltaTable.forPath(spark, str(tmp_path / "copy")))) == 3
    table.cloneAtVersion(1, "named", True, properties={"k": "v"})
    named = DeltaTable.forName(spark, "named")
    assert (rows(named), named.detail().first().properties) == ([(1, "a")], {"k": "v"})
    assert refusal(lambda: table.clone("named", True))
    named.delete()
    table.clone("named", True, replace=True)
    assert len(rows(named)) == 3
    table.restoreToTimestamp(moment)
    assert rows(table) == [(1, "a")]


def test_convert(spark, tmp_path):
    frame = spark.sql("select 1 as id, 2 as p")
    for name, schema in ("a", "p int"), ("b", StructType([StructField("p", IntegerType())])):
        frame.write.partitionBy("p").parquet(str(tmp_path / name))
        table = DeltaTable.convertToDelta(spark, f"parquet.`{tmp_path / name}`", schema)
        assert (rows(table), operations(table)) == ([(1, 2)], ["CONVERT"])
    frame.write.format("parquet").saveAsTable("files")
    assert rows(DeltaTable.convertToDelta(spark, "files")) == [(1, 2)]


def test_protocol(spark, tmp_path):
    table = people(spark, tmp_path)

    def protocol():
        detail = table.detail().first()
        return detail.minReaderVersion, detail.minWriterVersion, detail.properties

    table.upgradeTableProtocol(1, 3)
    assert protocol() == (1, 3, {})
    table.dropFeatureSupport("checkConstraints")
    assert protocol() == (1, 2, {})
    table.addFeatureSupport("deletionVectors")
    assert protocol() == (3, 7, {})
    assert "deletionVectors" in table.detail().first().tableFeatures
