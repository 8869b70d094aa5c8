"""ALTER TABLE must never lose a table's rows, or bring back dropped ones."""

import pytest

from lochan import LochanError
from tests.delta.tables import rows

MAPPED = "tblproperties ('delta.columnMapping.mode' = 'name')"


@pytest.mark.parametrize("format", ["delta", "parquet", "hudi"])
def test_a_renamed_table_outlives_others_of_its_old_name(db, format):
    db.sql(f"create table t using {format} as select 1 id")
    db.sql("alter table t rename to kept")
    db.sql(f"create table t using {format} as select 2 id")
    db.sql("insert overwrite t values (3)")
    with pytest.raises(LochanError, match="TABLE_OR_VIEW_ALREADY_EXISTS"):
        db.sql("alter table t rename to kept")
    db.sql("drop table t")
    assert rows(db, "select id from kept") == [(1,)]


def test_dropping_a_table_spares_a_location_that_it_was_pointed_at(db, tmp_path):
    db.sql("create table t using delta as select 1 id")
    db.sql(f"create table delta.`{tmp_path}/other` using delta as select 2 id")
    db.sql(f"alter table t set location '{tmp_path}/other'")
    assert rows(db, "from t") == [(2,)]
    db.sql("drop table t")
    assert rows(db, f"from delta.`{tmp_path}/other`") == [(2,)]


def test_external_files_are_not_truncated(db, tmp_path):
    db.sql(f"create table f using parquet location '{tmp_path}/f' as select 1 id")
    with pytest.raises(LochanError, match="is external"):
        db.sql("truncate table f")
    assert rows(db, "from f") == [(1,)]


@pytest.mark.parametrize("format", ["parquet", "hudi"])
def test_partitions_are_dropped_and_truncated(db, format):
    db.sql(f"create table t (id int, p string) using {format} partitioned by (p)")
    db.sql("insert into t values (1, 'a'), (2, 'ab'), (3, 'b'), (4, 'c')")
    assert rows(db, "show partitions t partition (p = 'a')") == [("p=a",)]
    db.sql("alter table t drop partition (p = 'a'), partition (p = 'c')")
    db.sql("truncate table t partition (p = 'b')")
    assert rows(db, "select id from t") == [(2,)]
    db.sql("truncate table t")
    assert rows(db, "select id from t") == []


def test_a_dropped_column_stays_gone(db):
    db.sql(f"create table t (id int, draft string, label string) using delta {MAPPED}")
    db.sql("alter table t set tblproperties ('delta.dataSkippingStatsColumns' = 'draft,label')")
    db.sql("insert into t values (1, 'keep', 'gone')")
    db.sql("alter table t drop column label")
    db.sql("alter table t rename column draft to label")
    db.sql("alter table t add column draft string")
    db.sql("insert into t values (2, 'new', 'd')")
    assert rows(db, "from t") == [(1, "keep", None), (2, "new", "d")]
    assert rows(db, "select id from t where label = 'keep'") == [(1,)]


def test_column_mapping_plus_partitioning(db):
    db.sql(f"create table t (id int, depot string) using delta partitioned by (depot) {MAPPED}")
    db.sql("insert into t values (1, 'east'), (2, 'west')")
    db.sql("alter table t rename column id to parcel_no")
    assert rows(db, "select parcel_no, depot from t where depot = 'west'") == [(2, "west")]


def test_describe_extended_gives_the_location_and_provider(db, tmp_path):
    db.sql("create table t (id int) using delta comment 'mine'")
    details = {name: value for name, value, _ in db.sql("describe extended t").rows()}
    assert details["Location"] == f"file:{tmp_path}/warehouse/t"
    assert (details["Provider"], details["Type"], details["Comment"]) == (
        "delta",
        "MANAGED",
        "mine",
    )
    assert ("Namespace Name", "default") in db.sql("describe database default").rows()
