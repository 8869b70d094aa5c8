import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lochan
from lochan.engine import column_cache, file_identity

ROWS = """
    select id, cast(id % 5 as int) as part, concat('a long enough text ', id % 7) as text,
      if(id % 3 = 0, null, cast(id / 8 as decimal(12, 3))) as amount,
      element_at(array(double('nan'), -0d, 0d, 1.5d), cast(id % 4 + 1 as int)) as ratio,
      date_add(date '2020-01-01', cast(id as int)) as day, timestamp_seconds(id) as moment,
      cast(string(id) as binary) as bytes, array(id) as list
    from range({}, {})
"""
QUERIES = [
    "select id, part, text, amount, ratio, day, moment, bytes from t",
    "select id, list from t where id < 9",
    "select id, rand(7) from t where part in (1, 3)",
    "select id, text from t where part = 4 and ratio > 1",
    "select part, count(*), sum(amount), max(ratio) from t group by 1 order by 1",
    "select a.id, b.text from t a join t b on a.id = b.id + 1 where b.part = 2 order by 1",
]


@pytest.fixture(autouse=True)
def any_file_counts(monkeypatch):
    monkeypatch.setattr(file_identity, "SETTLED_SECONDS", 0)
    monkeypatch.setattr(column_cache, "SMALLEST_BYTES", 0)
    monkeypatch.setattr(column_cache, "_FIXED_SECONDS", -1)  # however quick, a read is a whole one


@pytest.fixture
def eager(monkeypatch):
    """The second read copies."""
    monkeypatch.setattr(column_cache, "READS", 1e-6)
    monkeypatch.setattr(column_cache, "READS_IF_REPEATED", 1e-6)


def held(db):
    """The number of rows in each table that DuckDB has for the cache."""
    listed = "SELECT estimated_size FROM duckdb_tables() WHERE table_name LIKE 'cached%'"
    return sorted(rows for (rows,) in db._session.engine._run(listed))


def answers(db, queries=QUERIES):
    return [repr(db.sql(query).rows()) for query in queries]  # as text, for NaN and -0.0


def data_file(tmp_path):
    (path,) = tmp_path.glob("warehouse/t/*.parquet")
    return path


@pytest.mark.parametrize(
    "using",
    [
        "delta",
        "delta tblproperties ('delta.enableDeletionVectors' = 'true')",
        "hudi tblproperties (primaryKey = 'id', type = 'mor')",
    ],
)
def test_the_same_rows_come_in_the_same_order_after_every_change(db, tmp_path, eager, using):
    warehouse = str(tmp_path / "warehouse")
    conf = {"spark.sql.warehouse.dir": warehouse, "spark.lochan.columnCache.enabled": "false"}
    with lochan.connect(conf | {"spark.sql.session.timeZone": "UTC"}) as plain:
        for change in [
            f"create table t using {using} partitioned by (part) as {ROWS.format(0, 40)}",
            f"insert into t by name {ROWS.format(40, 43)}",
            "update t set text = 'changed' where id in (6, 13)",
        ]:
            db.sql(change)
            expected = answers(plain)
            assert answers(db) == expected
            assert answers(db) == expected
        assert held(db)
        assert not held(plain)


def test_positions_and_names_of_files_survive(db, eager):
    db.sql(f"create table t using delta partitioned by (part) as {ROWS.format(0, 40)}")
    query = "select id, _metadata.row_index, _metadata.file_name from t where part <> 2"
    expected = db.sql(query).rows()
    db.sql(query.replace("<> 2", "<> 9")).rows()
    db.sql(query.replace("<> 2", "<> 9")).rows()
    assert db.sql(query).rows() == expected
    assert 40 in held(db)


def test_nothing_is_copied_until_reading_has_cost_as_much(db):
    db.sql(f"create table t using delta as {ROWS.format(0, 40)}")
    for _ in range(3):
        db.sql("select sum(id) from t").rows()
        assert not held(db)
    assert db.sql("select sum(id) from t").rows() == [(780,)]
    assert held(db) == [40]


def test_more_columns_and_more_files_replace_what_was_held(db, eager):
    db.sql(f"create table t using delta as {ROWS.format(0, 40)}")
    answers(db, ["select max(id) from t"] * 2 + ["select max(text) from t"] * 2)
    assert held(db) == [40]
    for number in range(40, 50):
        db.sql(f"insert into t {ROWS.format(number, number + 1)}")
        for _ in range(2):
            assert db.sql("select count(id) from t").rows() == [(number + 1,)]
    assert sum(held(db)) == 50
    assert len(held(db)) <= 6


def test_a_file_overwritten_in_place_is_read_again(db, tmp_path, eager):
    path = tmp_path / "plain.parquet"
    pq.write_table(pa.table({"id": [1]}), path)
    query = f"select id from parquet.`{path}`"
    assert answers(db, [query] * 2) == ["[(1,)]"] * 2
    assert held(db) == [1]
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        pq.write_table(pa.table({"id": [2]}), path)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert db.sql(query).rows() == [(2,)]


def test_a_file_that_could_change_unnoticed_is_not_copied(db, monkeypatch, eager):
    monkeypatch.setattr(file_identity, "SETTLED_SECONDS", 3600)
    db.sql("create table t using delta as select 1 as id")
    answers(db, ["select id from t"] * 3)
    assert not held(db)


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"PAR1")])
def test_a_lost_file_is_still_an_error(db, tmp_path, eager, damage):
    db.sql("create table t using delta as select 1 as id")
    answers(db, ["select id from t"] * 2)
    assert held(db)
    damage(data_file(tmp_path))
    with pytest.raises(lochan.LochanError, match="FAILED_READ_FILE"):
        db.sql("select id from t").rows()


def test_a_stream_outlives_its_table(db, eager):
    db.sql("create table t using delta as select id from range(2000000)")
    answers(db, ["select max(id + 1) from t"] * 2)
    session = db._session
    batches = session.execute(session.parse("select id + 1 from t")).batches
    rows = len(next(batches))
    session.engine.cache.clear()
    assert held(db) == [2_000_000]
    assert rows + sum(map(len, batches)) == 2_000_000
    session.engine.cache.clear()
    assert not held(db)


def test_threads_fill_and_evict_under_each_other(db, eager):
    db.sql(f"create table t using delta partitioned by (part) as {ROWS.format(0, 40)}")
    expected = answers(db)

    def work(_):
        found = answers(db)
        db._session.engine.cache.clear()
        return found

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [expected] * 8


def test_it_stays_within_its_share_of_the_memory(tmp_path, eager):
    conf = {"spark.driver.memory": "100m", "spark.sql.warehouse.dir": tmp_path}
    with lochan.connect(conf) as db:
        # Small as files, whose dictionary has the text once.
        for name, rows in [("a", 15_000), ("b", 16_000), ("large", 30_000)]:
            text = "concat(repeat('x', 1000), id % 2)"
            db.sql(f"create table {name} using delta as select {text} as s from range({rows})")

        def read(*names):
            answers(db, [f"select max(reverse(s)) from {name}" for name in names])
            return held(db)

        assert read("large", "large", "large") == []
        assert read("a", "a") == [15_000]
        assert read("b", "a", "b", "a", "b") == [15_000]  # what is in use stays
        assert read("b", "b", "b") == [16_000]
