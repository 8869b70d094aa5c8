"""Lochan and real Spark carry on from each other's plans, savepoints and dead writes."""

import pytest

from tests.hudi.test_services import SHORT, Table


@pytest.fixture
def t(db, hudi_spark, tmp_path):
    table = Table(db, tmp_path / "t", "mor", 6 if hudi_spark.judge.name == "emr" else 9)
    table.set({"parquet.small.file.limit": 0, "compact.inline": "false"})
    table.upsert(1, 2)
    table.upsert(1, key=2)
    hudi_spark.sql(f"create table t using hudi location '{table.path}'")
    hudi_spark.sql("set hoodie.metadata.enable=false")  # for speed
    return table


def check(t, spark, expected):
    spark.sql("refresh table t")
    assert t.rows() == sorted(spark.sql("select id, ts from t").rows) == expected


def test_each_runs_the_others_clustering_plan(t, hudi_spark):
    spark, schedule = (
        hudi_spark,
        "call run_clustering(table => 't', op => 'schedule', order => 'ts')",
    )
    expected = [(1, 2), (2, 1)]
    for planner, runner in ((t.db, spark), (spark, t.db)):
        expected.append((len(expected) + 1, 1))
        t.upsert(1, key=len(expected))
        planner.sql(schedule)
        runner.sql("call run_clustering(table => 't', op => 'execute')")
        check(t, spark, expected)
    shown = t.call("show_clustering")
    assert [row[1:] for row in shown] == [(1, "COMPLETED", "*")] * 2
    assert spark.sql("call show_clustering('t')").rows == shown
    t.upsert(3)
    assert t.call("run_clean", "retain_commits => 1")[0][2] == 6
    check(t, spark, [(1, 3), *expected[1:]])


def test_each_restores_and_rolls_back_after_the_other(t, hudi_spark, monkeypatch):
    spark = hudi_spark
    t.call("create_savepoint")
    t.upsert(3)
    assert spark.sql("call rollback_to_savepoint('t')").rows == [(True,)]
    assert t.rows() == [(1, 2), (2, 1)]

    dead = t.kill(monkeypatch, "insert into t values (1, 9, 0), (9, 9, 9)").name
    spark.sql("insert into t values (2, 2, 0), (3, 1, 1)")
    assert not list(t.timeline.glob(f"{dead}*")) + list(t.path.glob("p=9/*.parquet"))
    assert t.rows() == [(1, 2), (2, 2), (3, 1)]

    t.call("rollback_to_savepoint")
    t.kill(monkeypatch, "insert into t values (1, 9, 0), (9, 9, 9)")
    t.upsert(4, 5)
    t.call("rollback_to_instant", f"instant_time => '{t.commits()[-1]}'")
    spark.sql("set hoodie.metadata.enable=true")
    spark.sql("refresh table t")
    spark.sql("insert into t values (4, 1, 0)")
    check(t, spark, [(1, 4), (2, 1), (4, 1)])


def test_spark_reads_and_upgrades_an_archive_of_every_record(db, hudi_spark, tmp_path, monkeypatch):
    t = Table(db, tmp_path / "t", "mor")
    t.set({**SHORT, "compact.inline.max.delta.commits": 2})
    t.upsert(1, 2)
    t.kill(monkeypatch, "insert into t values (9, 9, 9)")
    t.call("run_clustering")
    t.upsert(*range(3, 12))
    archive = b"".join(file.read_bytes() for file in t.path.glob(".hoodie/archived/.*"))
    assert all(
        f"{a}\x02\x12COMPLETED".encode() in archive for a in ("clean", "rollback", "replacecommit")
    )
    archived = t.archived()
    hudi_spark.sql(f"create table t using hudi location '{t.path}'")
    hudi_spark.sql("set hoodie.metadata.enable=false")
    hudi_spark.sql("set hoodie.write.table.version=9")  # which Hudi 0.15 passes over
    hudi_spark.sql("insert into t values (2, 1, 0)")
    shown = hudi_spark.sql("call show_archived_commits(table => 't', limit => 99, end_ts => '9')")
    assert {row[0] for row in shown.rows} >= set(archived[-1:])
    db.sql("reset")
    assert t.archived()[: len(archived)] == archived
    check(t, hudi_spark, [(1, 11), (2, 1)])
