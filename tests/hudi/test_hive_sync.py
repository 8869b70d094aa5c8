"""A Hive sync names the table in Lochan's catalog, or is refused before anything is written."""

import pytest

from lochan.core.errors import LochanError, Unsupported
from lochan.core.settings import Options
from lochan.plan.commands import Save, TableSpec
from lochan.sql.parser import parse_query
from tests.hudi.support import options, rows, save

SYNC = "hoodie.datasource.hive_sync."


def syncing(more=(), **write):
    """`more` is named without the prefix of the sync's options."""
    given = {"enable": "true", **dict(more)}
    return options(**write) | {k if "hoodie." in k else SYNC + k: v for k, v in given.items()}


def versions(db, database="default"):
    names = [row[1] for row in rows(db, f"show tables in {database}")]
    return {name: rows(db, f"select ts from {database}.{name}")[0][0] for name in names}


def test_a_job_as_emr_has_it(db, tmp_path, caplog):
    more = {
        "database": "Lake",
        "table": "Orders",
        "mode": "hms",
        "jdbcurl": "unused in this mode",
        "partition_fields": "p",
        "partition_extractor_class": "org.apache.hudi.hive.MultiPartKeysValueExtractor",
    }
    given = syncing(more, partition="p")
    save(db, "select 1 id, 1 ts, 'a' p", tmp_path / "t", given, "overwrite")
    save(db, "select 2 id, 1 ts, 'b' p, 5 n", tmp_path / "t", given)
    assert rows(db, "select id, n, p from lake.orders") == [(1, None, "a"), (2, 5, "b")]
    assert caplog.text.count("No metastore or Glue is told") == 1
    save(db, "select 1 id, 7 ts, 'a' p", tmp_path / "moved", given)
    assert versions(db, "lake") == {"orders": 7}
    db.sql("drop table lake.orders")
    assert rows(db, f"select ts from hudi.`{tmp_path}/moved`") == [(7,)]


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({}, {"t": 2, "t_ro": 1, "t_rt": 2}),
        ({"skip_ro_suffix": "true"}, {"t": 1, "t_rt": 2}),
        ({"table.strategy": "ro"}, {"t": 1}),
        ({"hoodie.meta.sync.sync_snapshot_with_table_name": "false"}, {"t_ro": 1, "t_rt": 2}),
    ],
)
def test_the_names_of_merge_on_read(db, tmp_path, more, expected):
    save(db, "select 1 id, 1 ts", tmp_path / "t", options(table_type="MERGE_ON_READ"))
    save(db, "select 1 id, 2 ts", tmp_path / "t", syncing(more))
    assert versions(db) == expected


def test_tables_with_names_of_their_own(db):
    spec = TableSpec("hudi", options=Options(syncing({"password": "secret"})))
    db._session.execute(Save(parse_query("select 1 id, 5 ts"), spec, "append", ("a",)))
    assert "secret" not in str(db._session.catalog.find(("a",)))
    db.sql(
        "create table b using hudi tblproperties (type='mor', primaryKey='id') as select 1 id, 1 ts"
    )
    db.sql(f"set {SYNC}enable=true")
    db.sql("update b set ts = 2")
    assert versions(db) == {"a": 5, "b": 2, "b_ro": 1, "b_rt": 2}


@pytest.mark.parametrize(
    ("more", "error"),
    [
        ({"mode": "GLUE"}, "mode=GLUE"),
        ({"metastore.uris": "thrift://metastore.invalid:9083"}, "metastore.uris"),
        ({"jdbcurl": "jdbc:hive2://hive.invalid/;password=secret"}, r"jdbcurl=.*invalid/\. "),
        ({"hoodie.meta.sync.client.tool.class": "a.AwsGlueCatalogSyncTool"}, "AwsGlue"),
        ({"database": "absent", "auto_create_database": "false"}, "SCHEMA_NOT_FOUND"),
        ({"table": "../t"}, "INVALID_SCHEMA_OR_RELATION_NAME"),
        ({"table": "taken"}, "TABLE_OR_VIEW_ALREADY_EXISTS"),
    ],
)
def test_what_cannot_be_synced_is_not_written(db, tmp_path, more, error):
    db.sql("create view taken as select 1")
    with pytest.raises(LochanError, match=error):
        save(db, "select 1 id, 1 ts", tmp_path / "t", syncing(more))
    assert not (tmp_path / "t").exists()


def test_a_session_whose_metastore_is_elsewhere(db, tmp_path):
    db.sql("set spark.hadoop.hive.metastore.client.factory.class=a.AWSGlueDataCatalog")
    with pytest.raises(Unsupported, match="AWSGlue"):
        save(db, "select 1 id, 1 ts", tmp_path / "t", syncing())
    save(db, "select 1 id, 1 ts", tmp_path / "t", syncing({"enable": "false", "mode": "glue"}))
    assert versions(db) == {}


@pytest.mark.parametrize("variable", ["SPARK_CONF_DIR", "HADOOP_CONF_DIR"])
def test_a_machine_whose_metastore_is_elsewhere(db, tmp_path, monkeypatch, variable):
    entry = "<name>hive.metastore.client.factory.class</name><value>a.AWSGlue</value>"
    (tmp_path / "hive-site.xml").write_text(f"<c><property>{entry}</property></c>")
    monkeypatch.setenv(variable, str(tmp_path))
    with pytest.raises(Unsupported, match="AWSGlue"):
        save(db, "select 1 id, 1 ts", tmp_path / "t", syncing())
    assert not (tmp_path / "t").exists()
