import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from lochan.cli.main import lochan
from lochan.jobs.check.job import check_job

ROOT = Path(__file__).parents[2]

# A comment at the end of a line says what must be reported there.
SCRIPT = """\
SET spark.sql.files.ignoreCorruptFiles=true; -- refused: ignoreCorruptFiles
SET hoodie.index.type=HBASE; -- refused: index HBASE
SET kind=avro;
CREATE TABLE made USING delta AS SELECT 1 AS id;
CREATE TABLE a (id INT) USING ${kind}; -- refused: format avro
SELECT upper(a), window(t, '1 hour'), count(*),
       xpath_int(b, 'x'), -- refused: xpath_int
       uper(c), -- refused: Did you mean `upper`
       d RLIKE '\\\\X'
FROM orc.`/data/x`; -- refused: format orc
CREATE TABLE h (id INT) USING hudi TBLPROPERTIES (
    primaryKey = 'id',
    'hoodie.table.cdc.enabled' = 'true' -- refused: cdc.enabled=true
);
ALTER TABLE made SET TBLPROPERTIES ('delta.apendOnly' = 'true'); -- refused: appendOnly
SELECT * FROM hudi_table_changes('h', 'cdc', 'earliest'); -- refused: format=cdc
SELECT * FROM rnge(3); -- refused: `range`
CALL run_bootstrap(table => 'h'); -- refused: run_bootstrap
CALL show_commits(table => 'h', limt => 1); -- refused: `limit`
VACUUM delta.`wasb://a/b`; -- refused: wasb://
CREATE FUNCTION f AS 'x.Y'; -- refused: CREATE FUNCTION
SELECT 1,
       2 +* 3; -- refused: PARSE_SYNTAX_ERROR
""".replace("'\\\\X'", "'\\\\X' -- refused: regular expression")

JOB = '''\
import sys
import json
from py4j.protocol import Py4JJavaError  # refused: py4j.protocol
from pyspark import SparkFiles
import absent_library  # cannot tell: not installed
from pyspark.sql import SparkSession, functions as F
from pyspark.streaming import StreamingContext  # refused: pyspark.streaming
from delta.tables import DeltaTable
from steps import TABLE_FORMAT

open("ran", "w").write("it")
OPTIONS = {
    "hoodie.table.name": sys.argv[1],
    "hoodie.datasource.hive_sync.enable": "true",
    "hoodie.datasource.hive_sync.mode": "glue",  # refused: hive_sync.mode=glue
}
session = (
    SparkSession.builder.master("yarn")  # refused: master yarn
    .config("spark.sql.shuffle.partitions", 4)
    .config("spark.sql.legacy.allowUntypedScalaUDF", True)  # refused: ScalaUDF=true
    .getOrCreate()
)
QUERY = """
    SELECT mine(a),
           xpath_int(b, 'x') FROM {} -- refused: xpath_int
"""

def load(spark, df, day):
    spark.sql(QUERY.format("t"))
    spark.sql("CREATE TABLE made USING delta AS SELECT 1 AS id")
    spark.sql(json.load(day))  # cannot tell: This SQL
    spark.sql(f"SELECT 1 FROM t {day} {day}")  # cannot tell: A part of this SQL
    SparkFiles.get("lookup.csv")
    df.select(F.filter("docks", lambda dock: dock.ok))
    json.loads(day).sql("not Spark's")
    df.selectExpr("a", "java_method('a')")  # refused: java_method
    df.where("a = = 1")  # refused: PARSE_SYNTAX_ERROR
    df.select(F.expr("to_xml(a)") + F.upper("a"))  # refused: to_xml
    df.select(F.xpath_long(df.a, F.lit("b")))  # refused: xpath_long
    df.write.format("hudi").options(**OPTIONS).save("written")
    df.write.format(TABLE_FORMAT).save("written")  # refused: format orc
    df.write.format(day).save("written")  # cannot tell: computed
    df.write.options(**day).csv("written")  # cannot tell: these options
    df.write.bucketBy(3, "a").saveAsTable("t")  # refused: bucketBy
    spark.read.option("locale", "de").csv(day)  # refused: locale=de
    spark.readStream.format("delta").load(day)  # refused: readStream
    df.writeStream.foreachBatch(load).start()  # refused: writeStream
    df.rdd.map(str).collect()  # refused: `rdd`
    spark.sparkContext._jsc.hadoopConfiguration()  # refused: `_jsc`
    sc.parallelize([(1,)]).toDF().show()
    sc.parallelize([1]).map(str)  # refused: `map`
    merge = DeltaTable.forName(spark, "t").merge(df, "a = b")
    merge.whenMatchedUpdate(set={"a": "xpath_short(a, 'b')"})  # refused: xpath_short
    kind = "avro"
    if day:
        kind = "csv"
    spark.read.format(kind).load(day)  # cannot tell: computed

session.udf.register("mine", lambda x: x)
'''
STEPS = """\
TABLE_FORMAT = "orc"

def lines(sc):
    return sc.textFile("x")  # refused: textFile
"""


def assert_reports(output, **files):
    found = re.findall(r"^(\S+):(\d+): (refused|cannot tell): (.*)", output, re.M)
    expected = sorted(
        (name, number, *marked.groups())
        for name, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        if (marked := re.search(r"(?:--|#) (refused|cannot tell): (.*)", line))
    )
    assert [(Path(f).stem, int(n), kind) for f, n, kind, _ in found] == [e[:3] for e in expected]
    for (*_, message), (*_, part) in zip(found, expected, strict=True):
        assert part in message


def check(*arguments):
    return CliRunner().invoke(lochan, ["check", *map(str, arguments)], catch_exceptions=False)


def test_a_script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "job.sql").write_text(SCRIPT)
    done = check("job.sql")
    assert_reports(done.output, job=SCRIPT)
    assert done.exit_code == 1
    assert [path.name for path in tmp_path.iterdir()] == ["job.sql"]


def test_python_jobs_and_their_modules(tmp_path):
    files = {"broken": "print 'two'  # refused: Not Python 3\n", "job": JOB, "steps": STEPS}
    for name, text in files.items():
        (tmp_path / f"{name}.py").write_text(text)
    pipeline = ROOT / "examples" / "pipeline" / "pipeline.py"
    command = [sys.executable, "-m", "lochan", "check", "broken.py", "job.py", pipeline]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    ours = [line for line in done.stdout.splitlines() if not line.startswith(str(pipeline))]
    assert_reports("\n".join(ours), **files)
    assert not re.search(r"pipeline\.py:\d+: refused", done.stdout)
    assert {path.stem for path in tmp_path.iterdir()} == files.keys()


def test_the_flags_count(tmp_path):
    tour = ROOT / "examples" / "tour.sql"
    assert check("--strict", tour).exit_code == 0
    done = check("--packages", "org.postgresql:postgresql:42.7.3", tour)
    assert done.exit_code == 1
    assert "the package org.postgresql" in done.output
    (jar := tmp_path / "job.jar").touch()
    assert "a jar job" in check(jar).output
    assert check(tmp_path / "absent.py").exit_code == 2


@pytest.mark.integration
def test_nothing_is_refused_that_runs():
    """Of the recorded cases, only those that Spark fails too, and the known gaps."""
    for path in (ROOT / "tests" / "cases").rglob("*.sql"):
        text = path.read_text()
        for finding in check_job(path, {}):
            at = len("\n".join(text.split("\n")[: finding.line - 1]))
            before = text[:at].rpartition(";\n")[2]
            answer = re.match(r"(-->.*\n)*", text[at:].partition(";\n")[2])[0]
            assert "error" in answer or "-- gap" in before, finding
