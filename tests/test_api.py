import datetime as dt
import subprocess
import sys
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest

import lochan


def test_arguments_stay_values(db):
    values = ["'; drop table t; --", 1, 2**40, Decimal("1.50"), dt.date(2020, 1, 2), None, [1.5]]
    assert db.sql("select ?, ?, ?, ?, ?, ?, ?", values).rows() == [tuple(values)]
    db.sql("create table t (at timestamp) using delta")
    db.sql("insert into t values (:at)", {"at": dt.datetime(2020, 1, 2, 3)})
    assert db.sql("select string(at) from t").rows() == [("2020-01-02 03:00:00",)]


def test_arguments_as_names(db):
    db.sql("create table identifier(:t) (a int) using delta", {"t": "x"})
    db.sql("insert into identifier(?) values (?)", ["x", 4])
    query = "select identifier(:c) + :n from identifier(:d || '.' || :t)"
    names = {"c": "a", "n": 1, "d": "default"}
    assert db.sql(query, names | {"t": "x"}).rows() == [(5,)]
    for table, error in [
        ({}, "UNBOUND_SQL_PARAMETER"),
        ({"t": 1}, "NOT_A_CONSTANT_STRING"),
        ({"t": None}, "NOT_A_CONSTANT_STRING"),
        ({"t": "x union select 1"}, "PARSE_SYNTAX_ERROR"),
    ]:
        with pytest.raises(lochan.LochanError, match=error):
            db.sql(query, names | table)


@pytest.mark.parametrize("wrap", [pa.table, pd.DataFrame, lambda data: pa.table(data).to_reader()])
def test_register(db, wrap):
    db.register("v", wrap({"id": [1, 2], "tags": [["a"], None]}))
    result = db.sql("select id, size(tags) as n from v order by id")
    assert pa.table(result).to_pydict() == {"id": [1, 2], "n": [1, None]}
    assert list(result.to_pandas()["id"]) == [1, 2]


def test_register_refuses_what_is_no_table(db):
    with pytest.raises(lochan.LochanError, match="cannot be read as an Arrow table"):
        db.register("v", 5)


def test_a_query_reads_the_version_that_it_began_with(db):
    db.sql("create table t using delta as select 1 as id")
    before = db.sql("select * from t")
    db.sql("update t set id = 2")
    assert before.rows() == [(1,)]


def test_a_setting_that_would_change_results_is_refused():
    with pytest.raises(
        lochan.LochanError, match=r"spark\.sql\.legacy\.negativeIndexInArrayInsert=true"
    ):
        lochan.connect({"spark.sql.legacy.negativeIndexInArrayInsert": True})


def test_connect_imports_neither_pyspark_nor_pandas(tmp_path):
    code = """
import sys, lochan
db = lochan.connect()
db.sql("create table t using delta as select 1 as id")
db.sql("insert into t select * from values " + ", ".join(["(1)"] * 60) + " where ? = 'b'", ["a"])
db.sql("vacuum t")
print(db.sql("update t set id = 2").rows(), {"pyspark", "pandas"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert done.stdout == b"[(1,)] set()\n"


def test_a_result_shows_its_first_rows(db):
    result = db.sql("select id, '<b>' as tag from range(1000000000000)")
    assert repr(result).splitlines()[1:4] == ["| id|tag|", "+---+---+", "|  0|<b>|"]
    assert repr(result).endswith("only showing top 20 rows")
    assert "<tr><td>19</td><td>&lt;b&gt;</td></tr>" in result._repr_html_()
    assert db.sql("create database d")._repr_html_() is None


def test_a_result_goes_to_polars_and_duckdb(db):
    import duckdb
    import polars

    result = db.sql("select id, array(id) as ids from range(3)")
    assert polars.DataFrame(result).rows() == [(0, [0]), (1, [1]), (2, [2])]
    assert duckdb.sql("select sum(ids[1]) from result").fetchall() == [(3,)]


def test_duckdbs_slow_package_waits_for_a_query_of_arrow_data(tmp_path):
    code = """
import sys, lochan, pyarrow
db = lochan.connect()
print(db.sql("select sum(id) from range(3)").rows(), "duckdb" in sys.modules)
db.register("t", pyarrow.Table.from_arrays([pyarrow.arange(0, 4)], ["id"]))
print(db.sql("select sum(id) from t").rows(), "duckdb" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert done.stdout == b"[(3,)] False\n[(6,)] True\n"
