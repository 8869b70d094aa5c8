"""Lochan splices the files that real Spark wrote, and Spark reads them and goes on writing."""

import deltalake
import duckdb
import polars
import pyarrow.parquet as pq
import pytest

from judge.compare import assert_same
from tests.splice.statements import CHANGES, FLAT_ROWS, ROWS, filtered, writers

COLUMNS = "id, ts, name, kind, flag, d, amount, wide, day, moment, pair, dict, grid, points, p"


@pytest.fixture(autouse=True)
def splice_small_files(monkeypatch):
    monkeypatch.setattr("lochan.tables.splice.sizes.SMALL_ROWS", 10)


def change(db, table, statements):
    """The twin has row tracking, so its files are never spliced."""
    tracked = "tblproperties ('delta.enableRowTracking' = 'true')"
    db.sql(f"create table if not exists twin using delta {tracked} as {ROWS}")
    for statement in statements:
        for name in (table, "twin"):
            db.sql(statement.format(t=name))


def check(db, spark, table):
    spark.sql(f"refresh table {table}")
    for query in (f"select {COLUMNS} from {{0}}", filtered("{0}")):
        assert_same(db.sql(query.format("twin")), spark.sql(query.format(table)))


def test_delta(db, delta_spark, tmp_path):
    path = tmp_path / "t"
    table = f"delta.`{path}`"
    delta_spark.sql("set parquet.page.row.count.limit = 100")
    delta_spark.sql(f"create table {table} using delta as {ROWS}")
    change(db, table, CHANGES[:-1])
    assert writers(path.glob("*.parquet")) == {"parquet-mr"}
    change(db, table, CHANGES[-1:])
    check(db, delta_spark, table)
    bounds = "select min(id), max(id), min(day), count(name) from {}"  # some come from the log
    assert_same(db.sql(bounds.format("twin")), delta_spark.sql(bounds.format(table)))


def test_dictionary_pages(db, delta_spark, tmp_path):
    """Runs, NULLs and indexes of many widths, in pages that are long or hold a single value."""
    columns = "id, id div 300 runs, id % 3000 many, string(nullif(id div 90 % 3, 1)) gaps"
    rows = f"select {columns}, if(id = 7, 1.5D, null) rare from range(0, 45001, 1, 1)"
    table = f"delta.`{tmp_path / 't'}`"
    delta_spark.sql(f"create table {table} using delta as {rows}")
    db.sql(
        f"create table twin using delta tblproperties (delta.enableRowTracking = true) as {rows}"
    )
    for name in (table, "twin"):
        db.sql(f"delete from {name} where id between 40001 and 45000")
        db.sql(f"update {name} set many = -id, gaps = null where id % 101 = 0 and id < 999")
        db.sql(f"delete from {name} where id % 3000 = 5")
    assert writers((tmp_path / "t").glob("*.parquet")) == {"parquet-mr"}
    sums = "select count(*), sum(hash(id, runs, many, gaps, rare)) from {}"
    for is_vectorized in ("false", "true"):
        delta_spark.sql(f"set spark.sql.parquet.enableVectorizedReader = {is_vectorized}")
        for query in (sums, "select * from {} where many < 0 or runs = 133 or rare > 0"):
            assert_same(db.sql(query.format("twin")), delta_spark.sql(query.format(table)))


def test_copied_loads(db, delta_spark, tmp_path, monkeypatch):
    monkeypatch.setattr("lochan.engine.direct_scan.LARGE_ROWS", 1)
    nested = f"select id, pair, dict, grid, points from ({ROWS})"
    text = f"select * from ({FLAT_ROWS}) join ({nested}) using (id)"
    rows = db.sql(text).to_arrow()
    pq.write_table(rows, tmp_path / "arrow", row_group_size=250, data_page_version="2.0")
    polars.from_arrow(rows.drop_columns("dict")).write_parquet(tmp_path / "polars")  # in zstd
    deltalake.write_deltalake(tmp_path / "rs", rows)
    four_times = duckdb.from_arrow(rows).query("r", "select r.* from r, range(4) limit 2100")
    four_times.write_parquet(str(tmp_path / "duckdb"), row_group_size=2048)  # the last is short
    script = "spark.sql(rows).coalesce(1).write.parquet(path)"
    delta_spark.run(script, rows=text, path=f"{tmp_path}/mr")
    sources = [f"parquet.`{tmp_path / name}`" for name in ("arrow", "polars", "duckdb", "mr")]
    sources.append(f"delta.`{tmp_path}/rs`")
    tests = "d > 1e9 or wide = -599 or amount = -9 or name = 'name 99' or day is null or f = 0"

    def check_loads(path, columns, more_tests, clauses=""):
        table, selects = f"delta.`{path}`", [f"select {columns} from {one}" for one in sources]
        db.sql(f"create table {table} using delta {clauses} as {selects[0]} where false")
        for select in selects:
            db.sql(f"insert into {table} {select}")
        for query in ("select * from {}", f"select * from {{}} where {tests} or {more_tests}"):
            expected = db.sql(query.format(f"({' union all '.join(selects)})"))
            assert_same(expected, delta_spark.sql(query.format(table)))
        return writers(path.rglob("*.parquet"))

    flat = ", ".join(db.sql(FLAT_ROWS).schema.names)
    mapped = "tblproperties ('delta.columnMapping.mode' = 'id')"
    assert len(check_loads(tmp_path / "flat", flat, "tiny = 7", mapped)) == 5
    assert len(check_loads(tmp_path / "nested", f"{flat}, pair, grid, points", "pair.x = 8")) == 5
    del sources[1]  # Polars has no maps
    assert len(check_loads(tmp_path / "maps", f"{flat}, dict", "dict is null")) >= 3
    monkeypatch.setattr("lochan.tables.splice.copying._WRITERS", ())
    assert "parquet-mr" not in check_loads(tmp_path / "encoded", flat, "tiny = 7", mapped)


def test_hudi(db, hudi_spark, tmp_path):
    path = tmp_path / "t"
    for setting in ("metadata.enable", "embed.timeline.server"):
        hudi_spark.sql(f"set hoodie.{setting} = false")
    hudi_spark.sql("set hoodie.parquet.page.size = 64")
    hudi_spark.sql("set hoodie.spark.sql.insert.into.operation = upsert")
    properties = "tblproperties (primaryKey = 'id', preCombineField = 'ts')"
    hudi_spark.sql("set hoodie.index.type = BLOOM")
    db.sql("set hoodie.index.type = BLOOM")
    columns = ", ".join(f"{field.name} {field.type.sql}" for field in db.sql(ROWS).schema.fields)
    hudi_spark.sql(f"create table t ({columns}) using hudi {properties} location '{path}'")
    hudi_spark.sql(f"insert into t {ROWS}")  # through Avro, so with two-level lists
    change(db, f"hudi.`{path}`", CHANGES)
    assert writers(path.glob("*.parquet")) == {"parquet-mr"}
    check(db, hudi_spark, "t")

    # Its index must find a key that was carried over, and one that was added.
    again = f"select * from ({ROWS}) where id in (77, 250)"
    hudi_spark.sql(f"insert into t {again}")
    db.sql(f"merge into twin t using ({again}) s on t.id = s.id when matched then update set *")
    everything = f"select {COLUMNS} from {{}}"
    assert_same(db.sql(everything.format("twin")), db.sql(everything.format(f"hudi.`{path}`")))
