"""Random edits of random files, against the same edits of Python lists.

LOCHAN_SPLICE_SEEDS asks for more seeds.
"""

import os
import random
import struct
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lochan.core.errors import ExecutionError
from lochan.engine import parquet_metadata as m
from lochan.tables.splice import dictionaries, patches
from lochan.tables.splice.chunks import FileWriter, from_pages
from lochan.tables.splice.edits import Edit
from lochan.tables.splice.encoding import Encoder, encoded
from lochan.tables.splice.source import open_source

NAN = float("nan")
POINT = pa.struct([("x", pa.float64()), pa.field("y", pa.int32(), False), ("s", pa.string())])
# For each column: its type, and its value for a number.
KINDS = {
    "long": (pa.int64(), lambda n: n * 10**12),
    "short": (pa.int16(), lambda n: n),
    "flag": (pa.bool_(), lambda n: n % 3 == 0),
    "double": (pa.float64(), lambda n: {0: 0.0, 1: -0.0, 2: NAN}.get(n, n / 4)),
    "float": (pa.float32(), lambda n: n / 4),
    "text": (pa.string(), lambda n: f"{'é' * (n % 3)}text {n}"),
    "bytes": (pa.binary(), lambda n: struct.pack("<i", n)),
    "narrow": (pa.decimal128(9, 2), lambda n: Decimal(n) / 4),
    "wide": (pa.decimal128(30, 2), lambda n: Decimal(n) * 10**20),
    "day": (pa.date32(), lambda n: date(1970, 1, 1) + timedelta(n)),
    "time": (pa.timestamp("us", "UTC"), lambda n: n * 10**12 + 1),
    "list": (pa.list_(pa.int32()), lambda n: [n, None, 1][: n % 4]),
    "point": (POINT, lambda n: {"x": {0: 0.0, 1: -0.0, 2: NAN}.get(n), "y": 1, "s": str(n // 2)}),
    "map": (pa.map_(pa.string(), pa.list_(POINT)), lambda n: [(str(n), [None, {"y": n}])][: n % 2]),
}
CODECS = list(m.CODECS)


def random_values(rng, name, count):
    kind, value = KINDS[name]
    spread, nulls = rng.choice([1, 3, 40, 9000]), rng.choice([0, 0, 0.2, 1])
    numbers = (rng.randint(-spread, spread) for _ in range(count))
    return pa.array([None if rng.random() < nulls else value(n) for n in numbers], kind)


def write(rng, table, path):
    if rng.random() < 0.2:
        with duckdb.connect() as connection:
            connection.from_arrow(table).write_parquet(path)
        return
    delta = rng.random() < 0.15
    encodings = {"long": "DELTA_BINARY_PACKED", "text": "DELTA_BYTE_ARRAY"}
    pq.write_table(
        table,
        path,
        row_group_size=rng.choice([150, 1000]),
        compression=rng.choice(CODECS),
        data_page_version=rng.choice(["1.0", "1.0", "2.0"]),
        max_rows_per_page=rng.choice([7, 40]),
        use_dictionary=not delta and rng.random() < 0.6,
        column_encoding=encodings if delta else None,
        write_batch_size=7,
        dictionary_pagesize_limit=rng.choice([200, 2**20]),
        write_statistics=rng.random() < 0.9,
        write_page_index=rng.random() < 0.5,
        write_page_checksum=rng.random() < 0.5,
        use_deprecated_int96_timestamps=rng.random() < 0.5,
        store_decimal_as_integer=rng.random() < 0.5,
        store_schema=False,
    )


def random_edit(rng, table, names):
    count = len(table)
    touched = rng.sample(range(count), rng.choice([1, 3, count // 8, count * 3 // 4]))
    cut = rng.choice([0, 0, 1, len(touched) // 2])
    deleted, updated = sorted(touched[:cut]), sorted(touched[cut:])
    if rng.random() < 0.1 and count > 200:  # a whole row group
        deleted, updated = list(range(150)), [row for row in updated if row >= 150]
    values = {
        name: table[name].take(updated)
        if rng.random() < 0.3
        else pa.chunked_array([random_values(rng, name, len(updated))])
        for name in (names if updated else ())
    }
    return Edit(np.array(deleted, np.int64), np.array(updated, np.int64), values)


def plainly_edited(table, edit):
    columns = []
    for name in table.column_names:
        values = list(table[name])
        for row, value in zip(edit.updated, edit.values.get(name, ()), strict=False):
            values[row] = value
        for row in edit.deleted[::-1]:
            del values[row]
        columns.append(pa.array([value.as_py() for value in values], KINDS[name][0]))
    return pa.table(columns, table.column_names)


def shown(table):
    """As text, in which NaN equals NaN and -0.0 is not 0.0."""
    columns = {name: table[name] for name in table.column_names}
    if "time" in columns:
        columns["time"] = columns["time"].cast(pa.int64())
    return {name: repr(column.to_pylist()) for name, column in columns.items()}


def check_footer(path):
    """Against the statistics that Arrow finds for the same rows, and against the pages."""
    file, source = pq.ParquetFile(path, coerce_int96_timestamp_unit="us"), open_source(path)
    for index, group in enumerate(source.groups):
        pq.write_table(file.read_row_group(index), sink := pa.BufferOutputStream())
        plain = pq.read_metadata(pa.BufferReader(sink.getvalue())).row_group(0)
        for leaf, chunk in enumerate(group.chunks):
            ours = file.metadata.row_group(index).column(leaf).statistics
            right = plain.column(leaf).statistics
            if ours and ours.has_null_count:
                assert ours.null_count == right.null_count
            if ours and ours.has_min_max:
                assert (ours.min, ours.max) == (right.min, right.max)
            pages = chunk.pages()
            # Arrow counts either version of a data page as the first.
            stated = {(s.page_type % 3, s.encoding): s.count for s in chunk.meta.encoding_stats}
            found = Counter((page.type % 3, page.encoding) for page in pages)
            assert stated == found
            assert sum(p.uncompressed_size for p in pages) == chunk.meta.total_uncompressed_size
            coded = [page.uses_dictionary for page in pages if page.type != m.DICTIONARY_PAGE]
            assert coded == sorted(coded, reverse=True)


@pytest.mark.parametrize("seed", range(int(os.environ.get("LOCHAN_SPLICE_SEEDS", 12))))
def test_a_splice_agrees_with_a_plain_rewrite(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(patches, "RUN_ROWS", 64)
    rng = random.Random(seed)
    names = ["long", "text", *rng.sample(sorted(KINDS.keys() - {"long", "text"}), 5)]
    table = pa.table({name: random_values(rng, name, 400) for name in names})
    path = str(tmp_path / "0")
    write(rng, table, path)
    for turn in "12":
        source, edit = open_source(path), random_edit(rng, table, rng.sample(names, 4))
        assert source.holds(table.schema)
        if not source.allows(edit):
            assert source.footer.created_by.startswith(b"DuckDB")  # it has types of its own
            continue
        path, table = str(tmp_path / turn), plainly_edited(table, edit)
        assert source.splice(path, edit, rng.choice(CODECS)) == os.path.getsize(path)

        options = {"coerce_int96_timestamp_unit": "us", "page_checksum_verification": True}
        assert shown(pq.ParquetFile(path, **options).read()) == shown(table)
        check_footer(path)
        with duckdb.connect(config={"threads": 1}) as connection:
            rows = connection.read_parquet(path)
            assert shown(rows.to_arrow_table()) == shown(table)
            for name in {"long", "text"} & edit.values.keys():
                value = edit.values[name][0].as_py()
                query = f"select count(*) from read_parquet(?) where {name} is not distinct from ?"
                found = connection.execute(query, [path, value]).fetchone()[0]
                assert found == table[name].to_pylist().count(value)


@pytest.mark.parametrize("codec", CODECS)
def test_bounds_from_short_dictionaries_are_those_of_arrow(codec):
    """The second table's values are too many for the choice that the first has made."""
    schema = pa.schema([(name, KINDS[name][0]) for name in ("text", "list", "narrow", "bytes")])
    encoder = Encoder(schema, codec, ())
    for spread, count in ((9, 8192), (2000, 1500), (0, 3)):
        numbers = pa.array([n % spread if spread and n % 5 else None for n in range(count)])
        distinct = ([KINDS[name][1](n - 4) for n in range(spread or 1)] for name in schema.names)
        columns = [
            pa.array(v, f.type).take(numbers.cast("int64"))
            for v, f in zip(distinct, schema, strict=True)
        ]
        table = pa.table(columns, schema)
        for ours, right in zip(encoder.encode(table), encoded(table, codec)[1], strict=True):
            found, known = ours.meta.statistics, right.meta.statistics
            assert (found.min_value, found.max_value) == (known.min_value, known.max_value)
            assert found.null_count == known.null_count


def spliced(tmp_path, table, edit, **options):
    old, new = str(tmp_path / "old"), str(tmp_path / "new")
    pq.write_table(
        table, old, compression="none", max_rows_per_page=10, data_page_version="1.0", **options
    )
    open_source(old).splice(new, edit, "none")
    return open_source(old), open_source(new)


def update(row, **values):
    arrays = {name: pa.chunked_array([[value]]) for name, value in values.items()}
    return Edit(updated=np.array([row]), values=arrays)


@pytest.mark.parametrize("dictionary", [False, True])
def test_only_the_page_that_changes_is_encoded(tmp_path, dictionary):
    table = pa.table({"a": range(100), "b": list("xwxyz" * 20)})
    old, new = spliced(tmp_path, table, update(55, a=55, b="v"), use_dictionary=dictionary)

    def pages(source, leaf):
        return [bytes(page.data) for page in source.groups[0].chunks[leaf].pages()]

    assert pages(new, 0) == pages(old, 0)
    changed = [i for i, page in enumerate(pages(new, 1)) if page != pages(old, 1)[i]]
    assert changed == ([0, 6] if dictionary else [5])


@pytest.mark.parametrize("dictionary", [True, False])
@pytest.mark.parametrize("secret", ["a secret", "m secret", "z secret"])
@pytest.mark.parametrize("edit", [Edit(deleted=np.array([55])), update(55, s="n")])
def test_a_value_that_goes_leaves_no_trace(tmp_path, dictionary, secret, edit):
    table = pa.table({"s": [secret if row == 55 else "ln"[row % 2] for row in range(100)]})
    spliced(tmp_path, table, edit, use_dictionary=dictionary, write_page_index=True)
    assert b"secret" not in (tmp_path / "new").read_bytes()


@pytest.mark.parametrize("entries", [1, 2, 200, 3000, 70_000])
def test_indexes_of_every_width_with_runs_and_nulls(tmp_path, entries):
    rng = np.random.default_rng(entries)
    runs = np.repeat(rng.integers(-1, entries, 300), rng.choice([1, 7, 8, 70, 200], 300))
    numbers = np.concatenate([runs, np.arange(entries)])
    table = pa.table({"a": pa.array(numbers, mask=numbers < 0)})
    old, new = str(tmp_path / "old"), str(tmp_path / "new")
    pq.write_table(table, old, data_page_version="1.0")
    deleted = np.unique(rng.integers(0, len(table), 50))
    open_source(old).splice(new, Edit(deleted), "snappy")
    expected = table.take(np.delete(np.arange(len(table)), deleted))
    assert pq.read_table(new) == expected
    with duckdb.connect() as connection:
        assert connection.read_parquet(new).to_arrow_table() == expected
    assert open_source(new).groups[0].chunks[0].pages()[-1].uses_dictionary
    check_footer(new)


def test_a_dictionary_that_would_grow_too_large_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(dictionaries, "_MOST_BYTES", 100)
    long = "x" * 2**21
    _, new = spliced(tmp_path, pa.table({"s": ["a", "b"] * 2000}), update(5, s=long))
    assert pq.read_table(new.path)["s"].to_pylist() == [*"ababa", long, *"ab" * 1997]
    assert not new.groups[0].chunks[0].pages()[-1].uses_dictionary


def test_a_plain_page_among_those_of_a_dictionary(tmp_path):
    """No known writer does that, but the format allows it."""
    table, path = pa.table({"a": pa.array([7, 8, 9], pa.int32())}), str(tmp_path / "old")
    footer, [coded] = encoded(table, "none")
    dictionary, page = coded.pages()
    [plain] = encoded(table, "none", use_dictionary=False)[1][0].pages()
    with open(path, "wb") as file:
        writer = FileWriter(file)
        writer.add_group(6, [from_pages(coded.meta, [dictionary, plain, page])])
        writer.finish(footer, {})
    open_source(path).splice(path + "2", Edit(np.array([1])), "none")
    assert pq.read_table(path + "2")["a"].to_pylist() == [7, 9, 7, 8, 9]


def test_a_new_nan_drops_the_bounds(tmp_path):
    """Spark holds NaN to be above every number, and skips a row group by its maximum."""
    table = pa.table({"d": [float(row) for row in range(100)]})
    spliced(tmp_path, table, update(55, d=NAN), use_dictionary=False)
    assert not pq.read_metadata(tmp_path / "new").row_group(0).column(0).statistics.has_min_max


def test_files_that_do_not_allow_it(tmp_path):
    path = str(tmp_path / "file")
    required = pa.schema([pa.field("a", pa.int64(), False)])
    pq.write_table(pa.table({"a": [1]}, required), path)
    source = open_source(path)
    assert source.holds(pa.schema([("a", pa.int64())]))
    assert not source.holds(pa.schema([("a", pa.int32())]))
    assert not source.holds(pa.schema([("a", pa.int64()), ("b", pa.int64())]))
    assert source.allows(update(0, a=2))
    assert not source.allows(update(0, a=None))
    pq.write_table(pa.table({"a": pa.array([None], pa.list_(POINT))}), path)
    for y, fits in ((1, True), (None, False)):
        points = [None, {"x": 1.0, "y": 1, "s": ""}, {"x": None, "y": y, "s": None}]
        assert open_source(path).allows(update(0, a=points)) == fits

    julian = {"org.apache.spark.version": "2.4.8"}
    pq.write_table(pa.table({"a": [1]}).replace_schema_metadata(julian), path)
    assert open_source(path) is None
    pq.write_table(pa.table({"a": pa.array([b"0" * 16], pa.uuid())}), path)
    assert open_source(path) is None
    for damaged in (b"", b"PAR1", b"PAR1" + b"\xff" * 30 + b"\x10\0\0\0PAR1"):
        (tmp_path / "file").write_bytes(damaged)
        assert open_source(path) is None


def test_damaged_pages_are_reported(tmp_path):
    path = tmp_path / "file"
    pq.write_table(pa.table({"a": range(1000)}), path)
    data = path.read_bytes()
    for start in (4, 30):
        path.write_bytes(data[:start] + b"\xff" * 50 + data[start + 50 :])
        with pytest.raises(ExecutionError, match=r"FAILED_READ_FILE.*file"):
            open_source(str(path)).splice(f"{path}{start}", update(5, a=0), "snappy")
