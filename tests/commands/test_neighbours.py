"""A statement reaches the table that it names, and harms no other."""

import pytest

from lochan import LochanError

FORMATS = ["delta", "hudi"]


def ids(db, table):
    return sorted(id for (id,) in db.sql(f"select id from {table}").rows())


@pytest.mark.parametrize("inside", ["m", "m/a/b"])
def test_drop_spares_an_external_table_in_the_directory(db, tmp_path, inside):
    db.sql("create table m using delta as select 1 id")
    (tmp_path / "link").symlink_to(tmp_path / "warehouse")
    query = "" if inside == "m" else "as select 1 id"
    db.sql(f"create table e using delta location '{tmp_path}/link/{inside}' {query}")
    db.sql("drop table m")
    assert (tmp_path / "warehouse/m/_delta_log").exists() == (inside == "m")
    db.sql("create table m using delta as select 2 id")
    assert (ids(db, "e"), ids(db, "m")) == ([1], [2])


@pytest.mark.parametrize("format", FORMATS)
def test_a_temporary_view_of_a_whole_table_takes_changes(db, tmp_path, format):
    db.sql(f"create table t using {format} tblproperties (primaryKey = 'k') as select 1 k, 1 id")
    db.sql(f"create temp view direct using {format} options (path '{tmp_path}/warehouse/t')")
    db.sql("create temp view star as select * from t")
    db.sql("insert into direct values (2, 2), (3, 3)")
    db.sql("update star set star.id = id * 10 where star.k = 2")
    db.sql("merge into star v using (select 3 k) s on v.k = s.k when matched then delete")
    assert ids(db, "t") == [1, 20]


@pytest.mark.parametrize(
    "view",
    [
        "view v as select * from t",
        "temp view v as select * from t where id = 1",
        "temp view v as select id from t",
        "temp view v as select id k, k id from t",
        "temp view v (id, k) as select * from t",
    ],
)
def test_other_views_take_none(db, view):
    db.sql("create table t (k int, id int) using delta")
    db.sql(f"create {view}")
    for statement in ("delete from v", "insert into v values (1, 1)"):
        with pytest.raises(LochanError, match="EXPECT_TABLE_NOT_VIEW"):
            db.sql(statement)


def test_hudis_meta_columns_are_not_copied(db):
    db.sql("create table a using hudi as select 1 id")
    db.sql("create table b using hudi as select * from a")
    db.sql("insert into b select * from a")
    db.sql("insert into b by name select * from a")
    assert db.sql("select * from b").schema.names == db.sql("select * from a").schema.names
    assert ids(db, "b") == [1, 1, 1]
