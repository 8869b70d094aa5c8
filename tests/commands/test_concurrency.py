from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.mark.parametrize("format", ["delta", "hudi"])
def test_colliding_updates_all_take_effect(db, format):
    properties = "tblproperties (primaryKey = 'id')"
    db.sql(f"create table t using {format} {properties} as select 1 as id, 0 as n")
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(db.sql, ["update t set n = n + 1"] * 9))
    assert db.sql("select n from t").rows() == [(9,)]
