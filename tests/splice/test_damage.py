"""Whatever a source holds, a load commits only what every reader of the table reads alike."""

import random
from decimal import Decimal

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lochan.core import types as t
from lochan.core.errors import LochanError
from lochan.engine import parquet_metadata as m
from lochan.engine.parquet_write import ParquetLayout
from lochan.tables.splice import hybrid
from lochan.tables.splice.copying import copy_columns

WORDS = [None, ["a"], [], ["b", "a"], ["a", None], *[["b"]] * 20]
COLUMNS = {
    "list": (pa.array(WORDS), t.ArrayType(t.STRING)),
    "decimal": (pa.array([Decimal(1)] * 20 + [None], pa.decimal128(9, 2)), t.DecimalType(9, 2)),
}
NOT_TEXT = pa.array([b"a", b"\xff"]).view(pa.string())


@pytest.fixture(autouse=True)
def copy_small_files(monkeypatch):
    monkeypatch.setattr("lochan.tables.splice.sizes.SMALL_ROWS", 1)
    monkeypatch.setattr("lochan.engine.direct_scan.LARGE_ROWS", 1)
    monkeypatch.setattr("lochan.tables.delta.data_writer.are_few", lambda *_: False)


@pytest.mark.parametrize("name", COLUMNS)
def test_a_flipped_bit_in_the_pages_or_the_schema(tmp_path, name):
    values, data_type = COLUMNS[name]
    options = {"write_statistics": False, "store_schema": False, "data_page_version": "1.0"}
    pq.write_table(pa.table({"c": values}), tmp_path / "in", compression="none", **options)
    data, field = (tmp_path / "in").read_bytes(), t.StructField("c", data_type)
    layout = ParquetLayout(t.StructType((field,)), compression="none")
    chance, copies, reader = random.Random(1), 0, duckdb.connect()
    for at in range(4, m.read_footer(memoryview(data))[1] + 60):
        for bit in (1, chance.choice([0, 2, 3, 4, 5, 6, 7])):
            source = tmp_path / f"{at}-{bit}"
            source.write_bytes(data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :])
            try:
                files = copy_columns([(str(source), [field])], str(tmp_path), layout)
            except LochanError:
                continue
            for file in files or ():
                copies += 1
                found = reader.read_parquet(file.path).to_arrow_table()[0]
                assert found.to_pylist() == pq.ParquetFile(file.path).read()[0].to_pylist()
    assert copies > 10


@pytest.mark.parametrize("width", [1, 3, 8, 9, 17])
def test_runs(width):
    numbers = np.random.default_rng(1).integers(0, 2**width, 600).repeat([1, 1, 200] * 200)
    data = hybrid.encode(numbers, width)

    def is_taken(more, count=numbers.size):
        return hybrid.is_well_formed(memoryview(data + more), width, count)

    assert is_taken(b"") and is_taken(b"\x7f" + bytes(63 * width))
    assert not is_taken(b"\x7f" + bytes(63 * width - 1))
    assert not is_taken(b"\x7f" + bytes(63 * width), count=496)
    assert not is_taken(hybrid.repeated(0, 0, width))
    assert not is_taken(b"\x80")
    assert width == 8 or not is_taken(hybrid.repeated(2**width, 9, width))


@pytest.mark.parametrize(
    "values",
    [
        NOT_TEXT,
        pa.StructArray.from_arrays([pa.DictionaryArray.from_arrays([0, 0], NOT_TEXT)], ["unused"]),
        pa.array([10**9, 1], pa.decimal128(15, 0)).view(pa.decimal128(7, 0)),
    ],
    ids=["text", "entry", "decimal"],
)
def test_values_outside_their_type(db, tmp_path, values):
    pq.write_table(pa.table({"c": values}), tmp_path / "in", store_schema=False)
    with pytest.raises(LochanError, match="FAILED_READ_FILE"):
        db.sql(f"create table t using delta as select * from parquet.`{tmp_path}/in`")
