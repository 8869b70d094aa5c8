import gc
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lochan
from lochan.engine import column_cache, file_identity, page_cache, parquet_scan
from lochan.engine import parquet_metadata as m

ROWS = 3000


@pytest.fixture(autouse=True)
def the_second_read_inflates(monkeypatch):
    monkeypatch.setattr(file_identity, "SETTLED_SECONDS", 0)
    monkeypatch.setattr(page_cache, "FEWEST_ROWS_IN_FILE", 0)
    monkeypatch.setattr(column_cache, "SMALLEST_BYTES", 0)
    monkeypatch.setattr(column_cache, "_FIXED_SECONDS", -1)
    monkeypatch.setattr(column_cache, "_FILE_BYTES", 2**20)
    monkeypatch.setattr(column_cache, "READS", 1e9)
    monkeypatch.setattr(column_cache, "READS_IF_REPEATED", 1e9)


def inflated(db):
    copies = db._session.engine.cache.pages._copies.values()
    return sorted(name.decode() for copy in copies for name in copy.names)


def links(db):
    gc.collect()
    return list(Path(db._session.engine._spill.name).glob("*.parquet"))


def random_table(rng):
    def decimals(precision):
        most = 10**precision - 1
        numbers = [most, -most, 0, -1, *(rng.randint(-most, most) for _ in range(ROWS - 4))]
        values = [None if rng.random() < 0.1 else Decimal(f"{n}e-1") for n in numbers]
        return pa.array(values, pa.decimal128(precision, 1))

    columns = {
        "id": pa.array(range(ROWS)),
        "list": pa.array([[n] * (n % 3) for n in range(ROWS)]),
        "Text": pa.array([rng.choice([None, "", "é" * 9, f"t{n}"]) for n in range(ROWS)]),
        "ratio": pa.array([rng.choice([float("nan"), -0.0, 1.5]) for _ in range(ROWS)]),
        "rising": pa.array([Decimal(n - 1000) for n in range(ROWS)], pa.decimal128(12, 0)),
        **{f"d{n}": decimals(p) for n, p in enumerate([*rng.sample(range(2, 19), 3), 30])},
    }
    fields = [pa.field(name, one.type, bool(one.null_count)) for name, one in columns.items()]
    return pa.table(columns, pa.schema(fields))


def write(path, seed=0, **options):
    pq.write_table(random_table(random.Random(seed)), path, **options)
    return f"parquet.`{path}`"


@pytest.mark.parametrize("seed", range(6))
def test_a_copy_gives_what_its_file_does(db, tmp_path, seed):
    rng = random.Random(seed)
    table = write(
        tmp_path / "a.parquet",
        seed,
        compression=["snappy", "gzip", "zstd"][seed % 3],
        use_dictionary=seed % 2 == 0,
        dictionary_pagesize_limit=rng.choice([500, 2**20]),
        write_batch_size=rng.choice([7, 100]),
        data_page_size=rng.choice([1, 2000]),
        row_group_size=rng.choice([1001, ROWS]),
        data_page_version=["1.0", "2.0"][seed // 2 % 2],
        write_page_index=seed < 4,
        write_page_checksum=seed < 2,
    )
    columns = "id, text, ratio, rising, d0, d1, d2, d3"
    tests = ["true", "id = 2500", "rising between -3 and 3", "d1 < 0", "text = 't77'", "ratio > 2"]
    queries = [f"select {columns} from {table} where {test}" for test in tests]
    queries += [f"select min(d0), max(d2) from {table}", f"select id, rand(1) from {table}"]
    db.sql("set spark.lochan.columnCache.enabled = false")
    expected = [repr(db.sql(query).rows()) for query in queries]
    db.sql("set spark.lochan.columnCache.enabled = true")
    for _ in range(2):
        db.sql(f"select sum(id) from {table}").rows()
    assert inflated(db) == ["id"]
    assert [repr(db.sql(query).rows()) for query in queries] == expected
    assert inflated(db) == sorted(columns.split(", "))


@pytest.mark.parametrize(
    "using",
    [
        "delta tblproperties ('delta.enableDeletionVectors' = 'true')",
        "hudi tblproperties (primaryKey = 'id', type = 'mor')",
    ],
)
def test_deleted_rows_stay_away(db, monkeypatch, using):
    monkeypatch.setattr(parquet_scan, "_MASK_BYTES", 5)
    rows = "select id, id * 2 as twice, id % 2 as part from range(1000)"
    db.sql(f"create table t using {using} partitioned by (part) as {rows}")
    left = range(1000)
    for step in (7, 3):
        db.sql(f"delete from t where id % {step} = 0 and id < 900")
        left = [n for n in left if n % step or n >= 900]
        for _ in range(3):
            found = db.sql("select id, twice, part from t").rows()
            assert sorted(found) == [(n, 2 * n, n % 2) for n in left]
            assert db.sql("select count(*) from (select distinct rand() from t)").rows() == [
                (len(left),)
            ]
    assert inflated(db).count("twice") == 4


def test_a_column_that_a_file_lacks_is_null(db):
    db.sql("create table t using delta as select id from range(1000)")
    db.sql("alter table t add column added int")
    for _ in range(3):
        assert db.sql("select count(*), max(added + 1) from t").rows() == [(1000, None)]
    assert inflated(db) == ["added"]


def test_another_codec_is_read_as_it_is(db, tmp_path):
    table = write(tmp_path / "a.parquet", compression="brotli")
    for _ in range(3):
        assert db.sql(f"select sum(id) from {table}").rows() == [(sum(range(ROWS)),)]
    assert not inflated(db)
    assert not links(db)


@pytest.mark.parametrize("codec", ["snappy", "gzip", "zstd"])
def test_a_page_that_is_shorter_than_it_says_is_not_copied(db, tmp_path, codec):
    table = write(path := tmp_path / "a.parquet", compression=codec, use_dictionary=False)
    data = bytearray(path.read_bytes())
    data[len(m.MAGIC) + 3] += 2  # the first page's uncompressed size
    path.write_bytes(data)
    for _ in range(2):
        db.sql(f"select sum(d0) from {table}").rows()
    assert inflated(db) == ["d0"]
    with pytest.raises(lochan.LochanError):
        db.sql(f"select sum(id) from {table}").rows()
    assert not inflated(db)


def test_an_error_names_the_original(db, tmp_path):
    texts = pa.array([b"a", b"m\xff", b"z"]).view(pa.string())
    pq.write_table(pa.table({"id": [1, 2, 3], "text": texts}), path := tmp_path / "a.parquet")
    db.sql(f"select sum(id) from parquet.`{path}`").rows()
    with pytest.raises(lochan.LochanError) as caught:
        db.sql(f"select collect_list(text) from parquet.`{path}`").rows()
    assert inflated(db) == ["text"]
    assert str(path) in str(caught.value)


def test_a_query_outlives_a_sweep_of_the_temporary_files(db, tmp_path):
    query = f"select sum(id) from {write(tmp_path / 'a.parquet')}"
    for _ in range(2):
        db.sql(query).rows()
    [link] = links(db)
    shutil.rmtree(link.parent)
    assert db.sql(query).rows() == [(sum(range(ROWS)),)]


def test_copies_make_way_only_when_idle(db, tmp_path, monkeypatch):
    monkeypatch.setattr(page_cache, "MOST_FILES", 1)
    a, b, c = (f"select sum(id) from {write(tmp_path / f'{name}.parquet')}" for name in "abc")

    def read(*queries):
        for query in queries:
            db.sql(query).rows()
        return [link.name[-9] for link in links(db)]

    assert read(a, a) == ["a"]
    assert read(b, a, b) == ["a"]
    assert read(c, c) == ["c"]
    db._session.engine.cache.clear()
    assert not links(db)


def test_threads_read_a_copy_while_it_grows_and_goes(db, tmp_path):
    table = write(tmp_path / "a.parquet", compression="gzip")
    queries = [f"select max(hash({name})) from {table}" for name in ("id", "text", "d0", "d1")]
    expected = {query: db.sql(query).rows() for query in queries}

    def work(seed):
        found = {query: db.sql(query).rows() for query in random.Random(seed).sample(queries, 4)}
        db._session.engine.cache.clear()
        return found

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(12))) == [expected] * 12
