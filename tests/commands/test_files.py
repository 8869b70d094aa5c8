import datetime as dt

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lochan import LochanError


def write(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path)


def test_partition_discovery(db, tmp_path):
    write(tmp_path / "t/n=1/d=2020-01-02/s=a%2Fb/x.parquet", id=[1])
    write(tmp_path / "t/n=3000000000/d=__HIVE_DEFAULT_PARTITION__/s=7/x.parquet", id=[2])
    (tmp_path / "t/_SUCCESS").write_text("not data")
    result = db.sql(f"select * from parquet.`{tmp_path}/t` order by id")
    assert str(result.schema) == "struct<id:bigint,n:bigint,d:date,s:string>"
    assert result.rows() == [(1, 1, dt.date(2020, 1, 2), "a/b"), (2, 3000000000, None, "7")]


def test_a_filter_skips_partitions_through_joins_and_unions(db, tmp_path):
    write(tmp_path / "t/p=1/x.parquet", id=[1])
    write(tmp_path / "t/p=2/x.parquet", id=[2])
    (tmp_path / "t/p=2/x.parquet").write_text("broken")
    db.sql(f"create temp view t as select id, p as q from parquet.`{tmp_path}/t`")
    query = "select id from (select a.* from t a join t b on a.q = b.q union all select * from t)"
    assert db.sql(f"{query} where q = 1").rows() == [(1,), (1,)]
    with pytest.raises(LochanError, match=r"FAILED_READ_FILE.*p=2/x\.parquet"):
        db.sql(query).rows()


def test_a_filter_above_an_outer_join_skips_nothing_on_the_optional_side(db, tmp_path):
    write(tmp_path / "t/p=1/x.parquet", id=[1])
    query = f"select r.id from range(2) r left join parquet.`{tmp_path}/t` t using (id)"
    assert db.sql(f"{query} where p is null").rows() == [(0,)]


def test_globs_and_names_that_look_like_them(db, tmp_path):
    for number, name in enumerate(["a1", "a[1]", "b1"]):
        write(tmp_path / name / "x.parquet", id=[number])
    assert db.sql(f"select * from parquet.`{tmp_path}/a[1]`").rows() == [(1,)]
    assert sorted(db.sql(f"select * from parquet.`{tmp_path}/{{a,b}}?`").rows()) == [(0,), (2,)]
    with pytest.raises(LochanError, match="PATH_NOT_FOUND"):
        db.sql(f"select * from parquet.`{tmp_path}/c*`")


def test_an_overwrite_spares_a_table_inside_its_folder(db, tmp_path):
    db.sql(f"create table f using parquet location '{tmp_path}/f' as select 1 as id")
    db.sql(f"create table d using delta location '{tmp_path}/f/d' as select 2 as id")
    with pytest.raises(LochanError, match="holds Delta tables"):
        db.sql("insert overwrite f values (3)")
    assert db.sql("select * from f, d").rows() == [(1, 2)]
