"""Schema evolution on write, ALTER TABLE and TRUNCATE."""

from decimal import Decimal

import pytest

from lochan.core.errors import LochanError
from tests.hudi.support import files, options, peer, rows, save

OLD = """select id, 1 ts, 5 n, 1e10 d, 0.1f f, array(named_struct('x', 0.1f)) list, 1.5 amount,
    id p from values (1), (2) v(id)"""
NEW = """select 2L id, 2 ts, 6L n, 'x' d, 1d f, array(named_struct('x', 'y', 'z', 3)) list,
    10.25 amount, 2 p, true added union all select 3, 2, 6, 'x', 1, null, 1, 1, false"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "warehouse" / "t"


@pytest.fixture
def table(db, path):
    db.sql(
        "create table t using hudi partitioned by (p) tblproperties (primaryKey='id',"
        " preCombineField='ts') as select id, 5 ts, id p from values (1), (2) v(id)"
    )
    return path


@pytest.mark.parametrize(
    ("table_type", "small_files"), [("COPY_ON_WRITE", "1000000"), ("MERGE_ON_READ", "0")]
)
def test_a_save_adds_and_widens_columns(db, path, small_files, table_type):
    """The promoted values are those that Hudi 1.2 shows."""
    given = options(partition="p", table_type=table_type) | {"hoodie.write.table.version": "9"}
    save(db, OLD, path, given)
    save(db, OLD, path, given)
    save(db, NEW, path, {"hoodie.parquet.small.file.limit": small_files})
    result = db.sql(f"select * from hudi.`{path}` order by id")
    assert result.schema.names[-3:] == ["amount", "added", "p"]
    query = f"select id, n, d, f, list[0].x, list[0].z, amount, added from hudi.`{path}`"
    assert rows(db, query) == [
        (1, 5, "1.0E10", 0.1, "0.1", None, Decimal("1.50"), None),
        (2, 6, "x", 1.0, "y", 3, Decimal("10.25"), True),
        (3, 6, "x", 1.0, None, None, Decimal("1.00"), False),
    ]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("1 id, 1 ts", "lacks `amount`"),
        ("1 id, 1 ts, date'2020-01-01' amount", "CANNOT_MERGE"),
        ("1 id, 1 ts, 10.25 amount", "CANNOT_MERGE"),
        ("1d id, 1 ts, 1.5 amount", "CANNOT_MERGE.*`id`"),
    ],
)
def test_what_hudi_would_not_take_is_refused(db, path, columns, message):
    save(db, "select 1 id, 1 ts, 1.5 amount", path, options())
    before = files(path)
    with pytest.raises(LochanError, match=message):
        save(db, f"select {columns}", path, {})
    assert files(path) == before


def test_missing_columns_may_be_null(db, path):
    save(db, "select 1 id, 1 ts, 'x' v", path, options())
    save(db, "select 1 id, 2 ts", path, {"hoodie.write.set.null.for.missing.columns": "true"})
    assert peer(path, "ts", "v") == [(2, None)]


def test_alter_and_truncate(db, table):
    db.sql("alter table t add columns (v string comment 'new')")
    db.sql("insert into t values (3, 1, 'x', 2)")
    db.sql("alter table t set tblproperties ('hoodie.index.type'='GLOBAL_SIMPLE')")
    db.sql("insert into t values (2, 6, 'moved', 3)")
    assert rows(db, "select id, v, p from t") == [(1, None, 1), (2, "moved", 3), (3, "x", 2)]
    db.sql("alter table t unset tblproperties ('hoodie.index.type')")
    db.sql("insert into t values (2, 7, 'twin', 4)")
    db.sql("truncate table t partition (p = 2)")
    assert rows(db, "select id, p from t") == [(1, 1), (2, 3), (2, 4)]
    db.sql("truncate table t")
    assert rows(db, "select v from t") == []


def test_alterations_that_are_refused(db, table):
    before = files(table)
    for change in ("drop column ts", "rename column ts to at", "add columns (v int first)"):
        with pytest.raises(LochanError, match=r"needs hoodie\.schema\.on\.read"):
            db.sql(f"alter table t {change}")
    with pytest.raises(LochanError, match="HUDI_CONFIG_CONFLICT"):
        db.sql("alter table t set tblproperties (primaryKey='ts')")
    assert files(table) == before
    db.sql("alter table t change column ts ts int comment 'only a comment'")
    db.sql("insert into t values (1, 6, 1)")
    assert rows(db, "select id, ts from t") == [(1, 6), (2, 5)]


def test_a_named_table_has_its_partition_columns_last(db, tmp_path):
    """As in Spark's catalog, for SELECT * and for the values of an INSERT."""
    path = tmp_path / "t"
    save(db, "select 'a' p, 1 id, 1 ts", path, options(partition="p"))
    db.sql(f"create table t using hudi location '{path}'")
    db.sql("insert into t values (2, 3, '4')")
    db.sql("insert into t select * from t where id = 1")
    assert sorted(row[5:] for row in db.sql("select * from t").rows()) == [(1, 1, "a"), (2, 3, "4")]
    assert rows(db, f"select p, id, ts from hudi.`{path}`") == [("4", 2, 3), ("a", 1, 1)]


def test_insert_matches_by_name_where_it_can_and_changes_by_position(db):
    """The answers are those of Hudi 0.15 and 1.2."""
    db.sql(
        "create table t (id int, s struct<a: int, b: int>, ts long) using hudi"
        " tblproperties (primaryKey = 'id', preCombineField = 'ts')"
    )
    turned = "named_struct('b', 1, 'a', 2)"
    db.sql(f"insert into t select 4L ts, {turned} s, 9 id")
    db.sql(f"insert into t select 2, {turned}, 1")
    db.sql("insert into t select 5 id, named_struct('x', 1, 'y', 2) s, 1 ts")
    db.sql("insert into t select 7, null, 1")
    db.sql(f"update t set s = {turned} where id = 7")
    db.sql(
        f"merge into t using (select explode(array(5, 6)) id, {turned} s, 2L ts) u on t.id = u.id"
        " when matched then update set * when not matched then insert *"
    )
    expected = [(2, 1, 1), (5, 1, 2), (6, 1, 2), (7, 1, 1), (9, 2, 4)]
    assert rows(db, "select id, s.a, ts from t") == expected
