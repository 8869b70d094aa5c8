"""Stated limits, and damage that random changes seldom make."""

import struct

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.errors import UnsupportedOperationException

import lochan
from lochan.core.errors import ParseError, Unsupported
from lochan.engine import parquet_metadata as m
from lochan.sql import cursor
from lochan.sql.parser import parse_statement
from lochan.tables.splice.source import open_source
from tests.fuzzing.targets import variant_table


def test_endless_brackets_are_not_read_to_their_end(monkeypatch):
    tokens = iter([("(", 0, 1)] * 100_000)
    monkeypatch.setattr(cursor, "scan", lambda _: tokens)
    with pytest.raises(ParseError, match="nests more than 256"):
        parse_statement("(")
    assert len(list(tokens)) > 90_000


def test_a_long_datetime_pattern(db):
    query = "select date_format(date '2020-01-02', :p)"
    assert db.sql(query, {"p": "d-" * 250}).rows() == [("2-" * 250,)]
    with pytest.raises(Unsupported, match="more than 500 characters"):
        db.sql(query, {"p": "d-" * 251}).rows()


def test_a_deep_variant(db, tmp_path):
    arrays = (b"\x0f\1" + struct.pack("<II", 0, 10 * n + 1) for n in reversed(range(1_002)))
    table = variant_table(tmp_path, {"value": b"".join(arrays) + b"\0", "metadata": b"\1\0\0"})
    with pytest.raises(lochan.LochanError, match="nested more than 1,000"):
        db.sql(f"select to_json(v) from {table}").rows()


def test_grouping_sets_of_a_dataframe(tmp_path):
    with lochan.spark_session({"spark.sql.warehouse.dir": str(tmp_path)}) as spark:
        frame = spark.range(1)
        sets = frame.groupingSets([[]] * 4_097, "id")
        for grouped in (sets, frame.rollup(*["id"] * 4_096), frame.cube(*["id"] * 13)):
            with pytest.raises(UnsupportedOperationException, match="4,096 grouping sets"):
                grouped.count().collect()


@pytest.mark.parametrize(
    ("part", "name", "change"),
    [
        (lambda footer: footer, "num_rows", 1),
        (lambda footer: footer.row_groups[0], "num_rows", -1),
        (lambda footer: footer.schema[0], "num_children", -1),
        *(
            (lambda footer, at=at: footer.row_groups[0].columns[at].meta_data, name, change)
            for at in (0, 1)
            for name in ("type", "num_values", "total_compressed_size", "data_page_offset")
            for change in (-1, 1)
        ),
    ],
)
def test_a_footer_that_is_off_by_one_is_not_spliced(tmp_path, part, name, change):
    path = tmp_path / "file"
    pq.write_table(pa.table({"a": range(9), "b": range(9)}), path, use_dictionary=False)
    assert open_source(str(path))
    footer, start = m.read_footer(memoryview(data := path.read_bytes()))
    setattr(part(footer), name, getattr(part(footer), name) + change)
    path.write_bytes(data[:start] + m.file_ending(footer))
    assert open_source(str(path)) is None
