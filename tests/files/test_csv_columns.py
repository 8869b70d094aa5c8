"""What Arrow makes of large CSV files, against what SQL makes of small ones."""

import os
import random
import subprocess
import sys

import pyarrow as pa
import pytest

from lochan.core.errors import LochanError
from lochan.core.settings import Options, Settings
from lochan.functions.context import Context
from lochan.functions.csv.options import CsvOptions
from lochan.functions.csv.tokens import split
from lochan.tables.files import csv_columns
from lochan.tables.files.csv_records import records_of
from lochan.tables.files.csv_splitting import split_strictly

USUAL = {
    "tinyint": "7",
    "bigint": "-12",
    "decimal(5, 2)": "1.5",
    "decimal(38, 20)": "-0.25",
    "decimal(20, 3)": "12.125",
    "float": "1e-3",
    "double": "0.1",
    "date": "2024-02-29",
    "timestamp": "2024-03-31 02:30:00",
    "timestamp_ntz": "2024-03-31T02:30:00",
    "boolean": "true",
    "string": "a b",
}
WORDS = r"""- . -. 1. .5 -.5 -0 -0.0 007 +1 --1 1-1 1.2.3 0x1F 0X1 1e2 1E+2 1d NaN nan Inf inf
    infinity 1e999 1e-999 1e39 128 -129 999.99 999.995 1000 1.005 1.00499999999999999999 1.500 0 1
    0.999999999999999999999 999999999999.999 9007199254740.993 9223372036854775808 TRUE fAlse t
    0000-01-01 2023-02-29 2024-13-01 2024-1-1 20240101 -024-01-01 1582-10-10 2024-01-01T01
    2024-01-01T01Z 2024-01-01T01:02 2024-01-01T01:02+01:00 2024-01-01T01:02:03Z 1850-01-01T00:00:00
    2024-01-01T01:02:03.5-03:30 2024-01-01T01:02:03+19:00 2024-01-01T01:02:03.1234567
    2024-01-01T24:00:00 2024-01-01T23:59:60 2024-10-27T02:30:00.123 9999-12-31T23:59:59
    "" "1" "1,000" "a,b" "a""b" "a\"b" "a\\" "a\b\"" a\b a\\b a\"b a"b "a"b "a NA "NA" , é #"""
ODD = [
    *WORDS.split(),
    *("", " ", " 1", "1 ", ' "a"', '"a" ', '" a"', "\0", '"\0"', "\ufeff1", '"a\nb"', "a\rb"),
    *("9" * 18, "9" * 19, "9" * 37, "9" * 60),
]
OPTIONS = [
    "",
    ", escape '\"', nullValue 'NA', timeZone 'Europe/Paris', comment '#'",
    ", quote '', mode 'DROPMALFORMED', sep '\t', ignoreLeadingWhiteSpace 'true'",
    ", multiLine 'true', dateFormat 'yyyy-MM-dd', timestampFormat 'yyyy-MM-dd HH:mm:ss'",
]
SEED = int(os.environ.get("LOCHAN_TEST_SEED", "0"))
SHARE = 1 if SEED else 0.12  # of the odd texts


@pytest.fixture
def as_large(monkeypatch):
    """Has each block be a piece for Arrow. Gives what it could split, and what it could not."""

    def change(blocks):
        results = []
        monkeypatch.setattr(
            csv_columns,
            "split_strictly",
            lambda *a: results.append(split_strictly(*a)) or results[-1],
        )
        monkeypatch.setattr("lochan.tables.files.textual._LARGE_BYTES", 0)
        monkeypatch.setattr("lochan.tables.files.lines.blocks", lambda *_: iter(blocks))
        return results

    return change


@pytest.mark.parametrize("options", OPTIONS)
def test_agrees_with_sql(db, tmp_path, as_large, options):
    rng, usual = random.Random(f"{SEED}{options}"), list(USUAL.values())
    rows = [usual, usual, [" "] * len(usual), usual[1:], [*usual, "1"], []]
    for odd in rng.sample(ODD, int(len(ODD) * SHARE)):
        place = rng.randrange(len(usual))
        rows += [[odd] * len(usual), [*usual[:place], odd, *usual[place + 1 :]]]
    separator = "\t" if "sep" in options else ","
    blocks = [(separator.join(row) + rng.choice(["\n", "\r\n"])).encode() for row in rows]
    (tmp_path / "in.csv").write_bytes(b"".join(blocks))
    columns = ", ".join(f"c{index} {kind}" for index, kind in enumerate(USUAL))
    source = f"using csv options (path '{tmp_path}/in.csv'{options})"
    db.sql(f"create table t ({columns}, _corrupt_record string) {source}")
    shown = ", ".join(f"string(c{index})" for index in range(len(usual)))
    queries = [f"select {shown}, _corrupt_record from t"]
    queries += ["select c6, c1 from t"] * ("DROP" in options or SEED > 0)

    def answers():
        return [[repr(c.to_pylist()) for c in db.sql(query).to_arrow()] for query in queries]

    expected, results = answers(), as_large(blocks)
    assert answers() == expected
    assert None in results and sum(map(bool, results)) > len(results) / 3
    blocks[1:] = [b"".join(blocks[1:])]  # so that regular records are picked from among the others
    results.clear()
    assert answers() == expected
    assert "sep" in options or max(len(texts[0]) for texts in results if texts) > len(rows) / 3


def test_inference_agrees_with_sql(db, tmp_path, as_large, monkeypatch):
    rng = random.Random(SEED)
    texts = [*USUAL.values(), "", "3000000000", "+1", "9" * 20, "1e5", "2024-01-01T01:02:03Z"]
    columns = [[a] * 3 + [b, a] for a in texts[:-4] for b in rng.sample(texts, 4 + 14 * bool(SEED))]
    header = ",".join(f"c{index}" for index in range(len(columns)))
    records = [f"{line}\n" for line in (header, *map(",".join, zip(*columns, strict=True)), header)]
    blocks = ["".join(part).encode() for part in (records[:2], records[2:3], records[3:])]
    for name in "ab":
        (tmp_path / f"{name}.csv").write_bytes(b"".join(blocks))
    monkeypatch.setattr("lochan.tables.files.csv._SAMPLE", 2)

    def schema(name):
        options = f"path '{tmp_path}/{name}.csv', header 'true', inferSchema 'true'"
        db.sql(f"create temp view {name} using csv options ({options})")
        return db.sql(f"select * from {name}").schema

    expected, results = schema("a"), as_large(blocks)
    assert schema("b") == expected
    assert len({field.type for field in expected.fields}) >= 7 and all(results)


def test_load_and_failure(db, tmp_path, as_large, monkeypatch):
    (tmp_path / "in.csv").write_text("1,a\n")
    as_large([b"1,a\n", b"2,b\n3,\n", b"x,c\n"])
    monkeypatch.setattr("lochan.engine.direct_scan.LARGE_ROWS", 1)
    monkeypatch.setattr("lochan.tables.files.textual._LINE_BYTES", 1)
    for mode in ("permissive", "failfast"):
        options = f"path '{tmp_path}/in.csv', mode '{mode}'"
        db.sql(f"create temp view {mode} (n int, s string) using csv options ({options})")
    db.sql("create table t using delta as select s, n from permissive")
    expected = {"s": ["a", "b", None, "c"], "n": [1, 2, 3, None]}
    assert db.sql("select * from t").to_arrow().to_pydict() == expected
    with pytest.raises(LochanError, match="malformed: x,c"):
        db.sql("insert into t select s, n from failfast")


@pytest.mark.parametrize("options", ["", ", timeZone 'Asia/Tokyo', dateFormat 'yyyy-dd-MM'"])
def test_times_in_json(db, tmp_path, as_large, options):
    texts = ['"2024-02-03"', '"2024-02-03T04:05:06Z"', '"2024-02-03 04:05"', '"soon"', "7", "null"]
    blocks = [f'{{"d": {x}, "t": {x}, "n": {x}, "s": {{"t": {x}}}}}\n'.encode() for x in texts]
    (tmp_path / "in.json").write_bytes(b"".join(blocks))
    columns = "d date, t timestamp, n timestamp_ntz, s struct<t: timestamp>, _corrupt_record string"
    db.sql(f"create table t ({columns}) using json options (path '{tmp_path}/in.json'{options})")
    expected = db.sql("select * from t").to_arrow().to_pylist()
    as_large(blocks)
    assert db.sql("select * from t").to_arrow().to_pylist() == expected
    assert [row["t"] is None for row in expected] == [False, False, False, True, False, True]


def test_exit_waits_for_work_that_was_left():
    script = """if True:
        import time
        from lochan.tables.side_by_side import side_by_side
        results = side_by_side(lambda n: (time.sleep(n / 10), print(n)), [0, 1])
        next(results)
    """
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"0", b"1"]


def test_what_arrow_splits_is_as_spark_would():
    rng, taken = random.Random(SEED), 0
    choices = [{}, {"escape": '"'}, {"quote": ""}, {"sep": "\t"}, {"nullValue": "a"}]
    choices += [{"comment": "a"}, {"ignoreTrailingWhiteSpace": "true"}, {"multiLine": "true"}]
    dialects = [CsvOptions(Options(given), Context(Settings({}), None)) for given in choices]
    parts = ["a", "a", "b", '"', '""', "\\", '\\"', "\\\\", " ", ",", "\t", "\n", "\r", "\0", "é"]

    def token():
        text = "".join(rng.choices(parts, k=rng.randrange(4)))
        return f'"{text}"' if rng.random() < 0.6 else text

    for _ in range(rounds := 300_000 if SEED else 3000):
        options, width = rng.choice(dialects), rng.choice([1, 2])
        texts = [options.dialect.separator.join(token() for _ in range(width)) for _ in "ab"]
        raw = rng.choice(["\n", "\r\n", "\r"]).join(texts).encode()
        piece = pa.array(texts) if options.multi_line else raw
        if found := split_strictly(piece, options, width, range(width)):
            rows = [split(r, options.dialect) for r in records_of(piece, options).to_pylist()]
            expected = [[None if x in ("", options.null_value) else x for x in r] for r in rows]
            assert [
                list(row) for row in zip(*(c.to_pylist() for c in found), strict=True)
            ] == expected
            taken += 1
    assert taken > rounds / 10
    # The quotes of these two pair up only across them.
    assert not split_strictly(pa.array(['"a"\n"', 'b"']), dialects[-1], 1, [0])
