"""Loads that copy a Parquet file's chunks, against the same loads written the plain way."""

import json

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lochan.core.errors import LochanError
from lochan.engine import parquet_metadata as m
from lochan.tables.splice.source import open_source
from tests.delta.tables import actions
from tests.splice.statements import FLAT_ROWS, ROWS, writers

ARROW = {"parquet-cpp-arrow"}


@pytest.fixture(autouse=True)
def copy_small_files(monkeypatch):
    monkeypatch.setattr("lochan.tables.splice.sizes.SMALL_ROWS", 10)
    monkeypatch.setattr("lochan.engine.direct_scan.LARGE_ROWS", 1)
    monkeypatch.setattr("lochan.engine.engine.are_few", lambda *_: False)


@pytest.fixture
def source(db, tmp_path):
    def write(table=None, **options):
        table = db.sql(FLAT_ROWS).to_arrow() if table is None else table
        options = {"row_group_size": 300, "data_page_version": "1.0", **options}
        pq.write_table(table, tmp_path / "in.parquet", **options)
        return f"parquet.`{tmp_path}/in.parquet`"

    return write


def load(db, path, query, clauses=""):
    db.sql(f"create table delta.`{path}` using delta {clauses} as {query}")
    return writers(path.rglob("*.parquet"))


def shown(db, table):
    return repr(db.sql(f"select * from {table} order by id").to_arrow().to_pylist())


def statistics(path):
    return [json.loads(add["stats"]) for add in actions(path, 0, "add")]


@pytest.mark.parametrize(
    "options",
    [
        {"write_statistics": False, "store_decimal_as_integer": True},
        {"use_dictionary": False, "write_page_index": True, "max_rows_per_page": 70},
        {"data_page_version": "2.0", "max_rows_per_page": 70, "write_page_checksum": True},
        {"compression": "zstd", "use_deprecated_int96_timestamps": True},
        {"compression": "none", "data_page_version": "2.0"},
        {"use_dictionary": False, "column_encoding": {"id": "DELTA_BINARY_PACKED"}},
    ],
)
@pytest.mark.parametrize("rows", [FLAT_ROWS, ROWS], ids=["flat", "nested"])
def test_rows_and_statistics(db, tmp_path, source, options, rows):
    table = source(db.sql(rows).to_arrow(), **options)
    assert load(db, tmp_path / "t", f"select * from {table}") == ARROW
    assert load(db, tmp_path / "twin", f"select * from {table} where id + 1 > 0") != ARROW
    assert shown(db, f"delta.`{tmp_path}/t`") == shown(db, table)
    [expected] = statistics(tmp_path / "twin")
    for name in ("dict", "grid", "points"):  # only the engine counts those that are NULL
        expected["nullCount"].pop(name, None)
    assert statistics(tmp_path / "t") == [expected]
    [file] = (tmp_path / "t").glob("*.parquet")
    groups = open_source(str(file)).groups
    assert [group.rows for group in groups] == [300, 300]
    chunks = [chunk for group in groups for chunk in group.chunks]
    assert {chunk.meta.codec for chunk in chunks} == {m.CODECS["snappy"]}
    pages = [page for chunk in chunks for page in chunk.pages() if page.type != m.DICTIONARY_PAGE]
    assert {(p.type, p.encoding) for p in pages} <= {(m.DATA_PAGE, 0), (m.DATA_PAGE, 8)}


def test_wrong_bounds_are_not_passed_on(db, tmp_path, source):
    table = source(pa.table({"id": range(600), "d": [1.0, float("nan")] * 300}))
    data = (tmp_path / "in.parquet").read_bytes()
    footer, start = m.read_footer(memoryview(data))
    footer.row_groups[1].columns[0].meta_data.statistics.max_value = (301).to_bytes(8, "little")
    (tmp_path / "in.parquet").write_bytes(data[:start] + m.file_ending(footer))
    assert load(db, tmp_path / "t", f"select * from {table}") == ARROW
    assert statistics(tmp_path / "t")[0]["maxValues"] == {"id": 599}
    group = pq.read_metadata(*(tmp_path / "t").glob("*.parquet")).row_group(1)
    assert group.column(0).statistics.max == 599
    assert not group.column(1).statistics.has_min_max


def test_columns_are_picked_renamed_and_mapped(db, tmp_path, source):
    query = f"select name as kind, id, kind as name, id again from {source()}"
    mapped = "tblproperties ('delta.columnMapping.mode' = 'id')"
    assert load(db, tmp_path / "t", query, mapped) == ARROW
    assert shown(db, f"delta.`{tmp_path}/t`") == shown(db, f"({query})")


def test_files_keep_to_their_size(db, tmp_path, source, monkeypatch):
    table = source(pa.table({"id": range(900)}), compression="none", use_dictionary=False)
    db.sql("set spark.sql.parquet.compression.codec = none")
    defaults = (True, False, 5000, None, None, None)
    monkeypatch.setattr(
        "lochan.tables.delta.transaction.DeltaTransaction.write.__defaults__", defaults
    )
    assert load(db, tmp_path / "t", f"select * from {table}") == ARROW
    found = [(s["numRecords"], s["maxValues"]["id"]) for s in statistics(tmp_path / "t")]
    assert found == [(600, 599), (300, 899)]


@pytest.mark.parametrize(
    ("options", "rows", "clauses"),
    [
        (
            {"use_deprecated_int96_timestamps": True},
            f"select id, array(moment) m from ({ROWS})",
            "",
        ),
        ({"use_compliant_nested_type": False}, "select id, array(id) a from range(600)", ""),
        ({}, ROWS, "tblproperties ('delta.columnMapping.mode' = 'id')"),
        ({}, FLAT_ROWS, "partitioned by (flag)"),
    ],
)
def test_encoded_again(db, tmp_path, source, monkeypatch, options, rows, clauses):
    table = db.sql(rows).to_arrow()
    if "a" in table.column_names:  # its elements are then called `item`
        table = pa.table(table.to_pydict())
    table = source(table, **options)
    monkeypatch.setattr("lochan.tables.splice.copying.verified", None)
    load(db, tmp_path / "t", f"select * from {table}", clauses)
    columns = ", ".join(db.sql(f"select * from {table}").schema.names)
    assert shown(db, f"(select {columns} from delta.`{tmp_path}/t`)") == shown(db, table)


def test_arrow_encodes_as_the_engine_does(db, tmp_path, source, monkeypatch):
    table = (
        f"(select * except (amount), cast(amount as decimal(9, 2)) a, amount from ({FLAT_ROWS}))"
    )
    table = source(db.sql(table).to_arrow())
    monkeypatch.setattr("lochan.tables.splice.copying._WRITERS", ())
    monkeypatch.setattr("lochan.tables.splice.loading._GROUP_ROWS", 200)
    monkeypatch.setattr("lochan.engine.direct_scan._BATCH_ROWS", 70)
    assert load(db, tmp_path / "t", f"select * from {table}") == ARROW
    assert load(db, tmp_path / "twin", f"select * from {table} where id + 1 > 0") != ARROW
    assert pq.read_metadata(*(tmp_path / "t").glob("*.parquet")).num_row_groups == 3
    assert shown(db, f"delta.`{tmp_path}/t`") == shown(db, table)
    assert statistics(tmp_path / "t") == statistics(tmp_path / "twin")


def test_optimize_copies_unless_rows_are_deleted(db, tmp_path, source):
    table, rows = f"delta.`{tmp_path}/t`", source(pa.table({"id": range(600)}))
    vectors = "tblproperties ('delta.enableDeletionVectors' = 'true')"
    load(db, tmp_path / "t", f"select * from {rows}", vectors)
    db.sql(f"insert into {table} select * from {rows}")
    db.sql(f"optimize {table}")
    [add] = actions(tmp_path / "t", 2, "add")
    assert pq.read_metadata(tmp_path / "t" / add["path"]).num_row_groups == 4
    db.sql(f"delete from {table} where id = 7")
    db.sql(f"reorg table {table} apply (purge)")
    ids = db.sql(f"select id from {table} order by id").to_arrow()[0].to_pylist()
    assert ids == sorted([*range(7), *range(8, 600)] * 2)


def test_short_pages_of_duckdb_are_encoded_again(db, tmp_path):
    rows = "select if(range % 3 = 0, null, range) k, range id from range(2100)"
    duckdb.execute(f"copy ({rows}) to ? (row_group_size 2048)", [str(tmp_path / "in.parquet")])
    load(db, tmp_path / "t", f"select * from parquet.`{tmp_path}/in.parquet`")
    footer = pq.read_metadata(*(tmp_path / "t").glob("*.parquet"))
    assert ["RLE_DICTIONARY" in footer.row_group(i).column(0).encodings for i in (0, 1)] == [0, 1]
    assert shown(db, f"delta.`{tmp_path}/t`") == shown(db, f"parquet.`{tmp_path}/in.parquet`")


@pytest.mark.parametrize(
    ("columns", "error"),
    [("id long, day date not null", "NOT_NULL"), ("id long, day date", "CHECK")],
)
def test_constraints_hold(db, source, columns, error):
    db.sql(f"create table t ({columns}) using delta")
    if error == "CHECK":
        db.sql("alter table t add constraint c check (id < 599)")
    with pytest.raises(LochanError, match=error):
        db.sql(f"insert into t select id, day from {source()}")


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize("checksums", [True, False])
def test_damage_is_not_committed(db, tmp_path, source, checksums, version):
    options = {"write_page_checksum": checksums, "use_dictionary": False}
    table = source(pa.table({"id": range(600)}), data_page_version=version, **options)
    data = bytearray((tmp_path / "in.parquet").read_bytes())
    end = m.read_footer(memoryview(bytes(data)))[1]
    if checksums:
        data[end - 7] ^= 1
    else:
        data[end - 200 : end] = b"\xff" * 200
    (tmp_path / "in.parquet").write_bytes(data)
    db.sql(f"create table t (id long) using delta location '{tmp_path}/t'")
    with pytest.raises(LochanError, match=r"Cannot read .*in\.parquet"):
        db.sql(f"insert into t select * from {table}")
    assert [path.name for path in (tmp_path / "t").iterdir()] == ["_delta_log"]


def test_partition_values_are_spelled_as_by_spark(db, tmp_path):
    days = ["-0044-03-15", "0000-12-31", "0001-01-01", "2024-02-29", "+10000-01-01", None]
    listed = ", ".join(f"date'{day}'" if day else "null" for day in days)
    query = f"select id, explode(array({listed})) day, -7Y n from range(300)"
    load(db, tmp_path / "t", query, "partitioned by (day, n)")
    found = [add["partitionValues"] for add in actions(tmp_path / "t", 0, "add")]
    assert sorted(found, key=lambda one: days.index(one["day"])) == [
        {"day": day, "n": "-7"} for day in days
    ]
