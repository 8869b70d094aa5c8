import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

import lochan
from lochan import LochanError

FORMATS = ["delta", "hudi", "parquet"]


def connect(warehouse):
    return lochan.connect({"spark.sql.warehouse.dir": warehouse})


@pytest.mark.parametrize("format", FORMATS)
def test_a_warehouse_can_be_moved(db, tmp_path, format):
    db.sql("create database d")
    db.sql(f"create table d.t using {format} as select 1 as id")
    shutil.move(tmp_path / "warehouse", tmp_path / "moved")
    with connect(tmp_path / "moved") as moved:
        assert moved.sql("select id from d.t").rows() == [(1,)]


@pytest.mark.parametrize("format", FORMATS)
def test_drop_deletes_only_a_managed_tables_files(db, tmp_path, format):
    db.sql(f"create table m using {format} as select 1 as id")
    db.sql(f"create table e using {format} location '{tmp_path}/e' as select 2 as id")
    db.sql("drop table m")
    db.sql("drop table e")
    assert not (tmp_path / "warehouse" / "m").exists()
    db.sql(f"create table again using {format} location '{tmp_path}/e'")
    assert db.sql("select id from again").rows() == [(2,)]


@pytest.mark.parametrize("format", FORMATS)
def test_a_failed_ctas_leaves_nothing(db, tmp_path, format):
    with pytest.raises(LochanError, match="DIVIDE_BY_ZERO"):
        db.sql(f"create table t using {format} as select id, 1 / (id - 5) as x from range(9)")
    assert db.sql("show tables").rows() == []
    assert not (tmp_path / "warehouse" / "t").exists()


@pytest.mark.parametrize("format", FORMATS)
def test_a_new_table_does_not_take_over_files(db, tmp_path, format):
    notes = tmp_path / "warehouse" / "t" / "notes.txt"
    notes.parent.mkdir(parents=True)
    notes.write_text("mine")
    with pytest.raises(LochanError, match="LOCATION_ALREADY_EXISTS"):
        db.sql(f"create table t (id int) using {format}")
    assert list(notes.parent.iterdir()) == [notes]


def test_an_external_table_must_be_declared_as_it_is(db, tmp_path):
    db.sql(f"create table delta.`{tmp_path}/t` (id int) using delta")
    with pytest.raises(LochanError, match="DELTA_CREATE_TABLE_SCHEME_MISMATCH"):
        db.sql(f"create table t (id string) using delta location '{tmp_path}/t'")


@pytest.mark.parametrize("format", ["delta", "hudi"])
def test_one_of_several_creators_wins(tmp_path, format):
    def create(number):
        with connect(tmp_path) as db:
            try:
                db.sql(f"create table t using {format} as select {number} as id")
            except LochanError:
                return None
        return (number,)

    with ThreadPoolExecutor(4) as pool:
        winners = list(filter(None, pool.map(create, range(4))))
    with connect(tmp_path) as db:
        assert db.sql("select id from t").rows() == winners and len(winners) == 1


def test_version_1_of_the_catalog_opens(tmp_path):
    with connect(tmp_path) as db:
        db.sql(f"create table delta.`{tmp_path}/t` using delta as select 1 as id")
    with sqlite3.connect(tmp_path / "_lochan_catalog.db") as catalog:
        catalog.executescript("""
            PRAGMA user_version = 1;
            CREATE TABLE databases (name TEXT PRIMARY KEY, entry TEXT NOT NULL);
            CREATE TABLE tables (database TEXT, name TEXT, entry TEXT NOT NULL,
                PRIMARY KEY (database, name));
            INSERT INTO tables VALUES ('default', 't', '{"database": "default", "name": "t",
                "kind": "managed", "format": "delta", "location": "t", "created": 0}');
        """)
    with connect(tmp_path) as db:
        assert db.sql("select id from t").rows() == [(1,)]
        catalog.execute("PRAGMA user_version = 99")
        with pytest.raises(LochanError, match="version 99 of the catalog"):
            db.sql("select id from t")
