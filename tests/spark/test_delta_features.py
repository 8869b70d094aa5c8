"""Spark reads each table feature as Lochan wrote it and writes on, and Lochan reads that."""

import shutil

import pytest

from judge.compare import assert_same
from tests.delta.tables import actions, commit_path

EVERYTHING = {
    "enableDeletionVectors": "true",
    "enableRowTracking": "true",
    "enableInCommitTimestamps": "true",
    "checkpointPolicy": "v2",
    "checkpoint.writeStatsAsStruct": "true",
    "checkpoint.writeStatsAsJson": "false",
    "columnMapping.mode": "id",
}


def test_taking_turns_with_deletion_vectors(db, delta_spark, tmp_path):
    take_turns(db, delta_spark, tmp_path, EVERYTHING)


def test_taking_turns_with_rewrites(db, spark4, tmp_path):
    take_turns(db, spark4, tmp_path, {"enableRowTracking": "true"})


def take_turns(db, delta_spark, tmp_path, properties):
    path = tmp_path / "t"
    table = f"delta.`{path}`"
    properties = properties | {"enableChangeDataFeed": "true", "checkpointInterval": "3"}
    listed = ", ".join(f"'delta.{key}' = '{value}'" for key, value in properties.items())
    columns = "id long, p string, v long, at timestamp"
    db.sql(
        f"create table {table} ({columns}) using delta partitioned by (p) tblproperties ({listed})"
    )
    values = "id, concat('a ', id % 2) p, 0L v, timestamp '2020-01-01 01:02:03.004567' at"
    db.sql(f"insert into {table} select {values} from range(20)")
    db.sql(f"delete from {table} where id in (1, 2)")
    db.sql(f"update {table} set v = 1 where id < 5")
    db.sql(
        f"merge into {table} t using (select {values} from range(17, 22)) s on t.id = s.id"
        " when matched and s.id = 17 then delete when matched then update set v = 2"
        " when not matched then insert *"
    )
    db.sql(f"insert into {table} replace where id in (6, 7) select {values} from range(6, 7)")

    ids = "_metadata.row_id i, _metadata.row_commit_version c"
    query = f"select *, {ids} from {table} where at = '2020-01-01 01:02:03.004567'"
    assert_same(db.sql(query), delta_spark.sql(query))
    assert len(db.sql(query).rows()) == 18
    delta_spark.sql(f"update {table} set v = 3 where id in (3, 8)")
    db.sql(f"delete from {table} where id in (4, 8, 10)")
    feed = f"select * from table_changes_by_path('{path}', 0)"
    assert_same(db.sql(feed), delta_spark.sql(feed))

    # From Spark's checkpoint alone, and then from Lochan's alone.
    for name, versions in (("theirs", 6), ("ours", 9)):
        if name == "ours":
            db.sql(f"update {table} set v = 4 where id = 12")
            db.sql(f"delete from {table} where id = 14")
        copy = shutil.copytree(path, tmp_path / name)
        for version in range(versions):
            commit_path(copy, version).unlink()
        found = query.replace(str(path), str(copy))
        assert_same(db.sql(found) if name == "theirs" else delta_spark.sql(found), db.sql(query))


def test_an_idempotent_write_is_not_repeated_by_the_other(db, spark4, tmp_path):
    table = f"delta.`{tmp_path / 't'}`"
    db.sql(f"create table {table} (id int) using delta")
    for engine, version in ((db, 1), (spark4, 1), (spark4, 2), (db, 2)):
        engine.sql("set spark.databricks.delta.write.txnAppId = job")
        engine.sql(f"set spark.databricks.delta.write.txnVersion = {version}")
        engine.sql(f"insert into {table} values ({version})")
    assert db.sql(f"select * from {table} order by 1").rows() == [(1,), (2,)]


@pytest.mark.parametrize("shredded", ["false", "true"])
def test_variants_survive_a_rewrite(db, spark4, tmp_path, shredded):
    table = f"delta.`{tmp_path / 't'}`"
    values = [
        """parse_json('{"b": 1, "a": [1.50, "é", null, {"c": 1e300}, 12345678901234567890]}')""",
        """parse_json('{"b": "text"}')""",
        "parse_json('null')",
        "null",
        *(f"cast({v} as variant)" for v in ("date '2020-01-02'", "x'00ff'", "1.5F", "300")),
        *(
            f"cast({kind} '2020-01-02 03:04:05.6' as variant)"
            for kind in ("timestamp", "timestamp_ntz")
        ),
    ]
    listed = ", ".join(f"({index}, {value})" for index, value in enumerate(values))
    spark4.sql(
        f"create table {table} using delta tblproperties (delta.enableVariantShredding={shredded})"
        " as select /*+ coalesce(1) */ id, v, array(if(id = 2, null, v)) a"
        f" from values {listed} t(id, v)"
    )
    query = f"select to_json(v), schema_of_variant(v), v is null, to_json(a) from {table}"
    before = spark4.sql(query)
    db.sql(f"update {table} set id = id + 1")
    db.sql(
        f"merge into {table} t using (select * from {table}) s on t.id = s.id"
        " when matched then update set *"
    )
    assert actions(tmp_path / "t", 1, "remove")
    assert_same(spark4.sql(query), before)
