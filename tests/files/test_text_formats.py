"""CSV, JSON and text beyond single small files."""

import csv
import gzip
import random

import pyarrow as pa
import pytest
from pyspark.errors import PySparkException

from lochan.functions.json.records import RecordReader
from lochan.functions.json.syntax import Syntax
from lochan.sql.parser import parse_schema
from lochan.tables.files import lines


def rows(frame):
    return [tuple(row) for row in frame.collect()]


def test_records_span_blocks(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "_BLOCK", 50)
    draw = random.Random(1)
    texts = ["x" + "".join(draw.choices('aé,"\n\\ ', k=draw.randrange(40))) for _ in range(200)]
    expected = [(str(index), text) for index, text in enumerate(texts)]
    with open(tmp_path / "f.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(expected)
    assert rows(spark.read.csv(str(tmp_path), multiLine=True, escape='"')) == expected


def test_inference_sees_the_last_record(spark, tmp_path):
    (tmp_path / "f.csv").write_text("1,1\n" * 3000 + "1.5,x\n")
    (tmp_path / "f.json").write_text('{"a":1}\n' * 3000 + '{"a":1.5,"b":true}\n')
    found = spark.read.csv(str(tmp_path / "f.csv"), inferSchema=True)
    assert found.dtypes == [("_c0", "double"), ("_c1", "string")]
    assert spark.read.json(str(tmp_path / "f.json")).dtypes == [("a", "double"), ("b", "boolean")]


@pytest.mark.parametrize(
    "kind", ["tinyint", "bigint", "float", "decimal(3,1)", "boolean", "string", "array<int>"]
)
def test_arrow_reads_json_as_python_does(kind):
    values = '1 300 -0 1.0 1.25 1e2 123.4 1e40 1e400 NaN Inf -Infinity true null "1" "" "NaN" 01'
    values += r' [1,null] [1,] {} "\ud800" "\u00e9" 9223372036854775808 1,"a":2 1}{"a":2'
    reader = RecordReader(parse_schema(f"a {kind}"), Syntax(), in_file=True)
    for value in values.split():
        # Only Python reads a text that starts with a space.
        both = (reader.read(pa.array([f'{pad}{{"a":{value}}}'])) for pad in ("", " "))
        quick, exact = (repr((one.values.to_pylist(), one.is_bad.to_pylist())) for one in both)
        assert quick == exact, value


@pytest.mark.parametrize(
    ("format", "codec"), [("csv", "gzip"), ("json", "bzip2"), ("parquet", "zstd")]
)
def test_sorted_rows_stay_sorted_in_limited_files(spark, tmp_path, format, codec):
    frame = spark.range(10).selectExpr("id", "id % 2 as p").orderBy("id", ascending=False)
    writer = frame.write.format(format).partitionBy("p").mode("overwrite")
    writer.save(str(tmp_path), maxRecordsPerFile=3, compression=codec)
    reader = spark.read.format(format).schema("id long")
    found = [rows(reader.load(str(path))) for path in sorted(tmp_path.glob("p=1/part-*"))]
    assert found == [[(9,), (7,), (5,)], [(3,), (1,)]]


@pytest.mark.parametrize("codec", ["gzip", "bzip2", "deflate", "zstd"])
def test_catalog_table(db, codec):
    options = f"header true, compression '{codec}'"
    db.sql(f"create table t (a int, p string) using csv options ({options}) partitioned by (p)")
    db.sql("insert into t values (1, 'x/y'), (2, null), (3, 'z')")
    db.sql("insert overwrite t partition (p = 'z') values (4)")
    found = db.sql("select a, x.p from t x join t y using (a) order by a").to_arrow()
    assert found.to_pydict() == {"a": [1, 2, 4], "p": ["x/y", None, "z"]}


def test_a_cut_file_is_an_error(spark, tmp_path):
    (tmp_path / "f.csv.gz").write_bytes(gzip.compress(b"1\n" * 1000)[:-12])
    with pytest.raises(PySparkException, match=r"FAILED_READ_FILE.*f\.csv\.gz"):
        spark.read.csv(str(tmp_path), "a int").collect()


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"a;b\n1;2,5\n", "`sep`"),
        (b'a,"b ""c"""\n', "`escape`"),
        (b'a,"b\nc"\n', "`multiLine`"),
        (b"Sales\na,b\n1,2\n", "title"),
        ("a,b\n".encode("utf-16"), "`encoding`"),
    ],
)
def test_a_likely_misreading_is_named(spark, tmp_path, monkeypatch, content, advice):
    causes = []
    monkeypatch.setattr(lines, "warn", lambda path, cause: causes.append(cause))
    (tmp_path / "f.csv").write_bytes(content)
    spark.read.csv(str(tmp_path)).collect()
    assert advice in causes[0]


def test_an_unimplemented_option_is_refused(spark, tmp_path):
    (tmp_path / "f.csv").write_text("1\n")
    with pytest.raises(PySparkException, match="locale=de-DE"):
        spark.read.csv(str(tmp_path), locale="de-DE").collect()
