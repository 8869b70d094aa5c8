"""`lochan submit` and `lochan shell` on real Spark. Each start of a JVM checks many things."""

import json
import os
import re
import shlex
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import lochan
from judge.cluster import QUICK_JVM, standalone
from judge.environments import REPOSITORY, cached, run
from judge.releases import RELEASES
from lochan.jobs.properties import write_properties
from lochan.jobs.spark_home import installed_spark, java
from tests.jobs.wheels import wheel

PIPELINE = Path(__file__).parent / "jobs" / "pipeline.py"
QUICK_HUDI = ("--conf", "hoodie.metadata.enable=false")
SETTINGS = {
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.driver.extraJavaOptions": QUICK_JVM,
    "spark.driver.host": "127.0.0.1",
    "spark.executor.extraJavaOptions": QUICK_JVM,
    "spark.sql.shuffle.partitions": "1",
    "spark.test.password": "s3cret, with = and \\ and é",
    "spark.ui.enabled": "false",
}


@pytest.fixture
def command(tmp_path):
    write_properties(tmp_path / "settings", SETTINGS)
    env = {key: value for key, value in os.environ.items() if "SPARK" not in key}
    env |= {"HUDI_CONF_DIR": str(REPOSITORY / "judge" / "conf"), "SPARK_LOCAL_IP": "127.0.0.1"}

    def start(name, *arguments, input="", status=0, **variables):
        done = subprocess.run(
            [
                sys.executable,
                "-m",
                "lochan",
                *name.split(),
                "--properties-file=settings",
                *arguments,
            ],
            cwd=tmp_path,
            env=env | variables,
            input=input,
            capture_output=True,
            text=True,
        )
        errors = "\n".join(line for line in done.stderr.splitlines() if line[:4] != "\tat ")
        assert done.returncode == status, done.stdout[-3000:] + errors[-5000:]
        return done

    return start


@pytest.fixture
def warehouse(tmp_path):
    with lochan.connect({"spark.sql.warehouse.dir": tmp_path / "spark-warehouse"}) as db:
        yield db


def contents(db, database):
    def table(name):
        result = db.sql(f"SELECT * FROM {database}.{name}")
        kept = [n for n, column in enumerate(result.schema.names) if column[0] != "_"]
        columns = [(result.schema.names[n], str(result.schema.fields[n].type)) for n in kept]
        return columns, sorted(tuple(row[n] for n in kept) for row in result.rows())

    return {name: table(name) for _, name, _ in db.sql(f"SHOW TABLES IN {database}").rows()}


def test_each_engine_carries_on_from_the_other_on_a_cluster(command, warehouse, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "labels.py").write_text("label = lambda n: ['even', 'odd'][n % 2]")
    (tmp_path / "five.txt").write_text("5")
    (tmp_path / "requirements.txt").write_text(f"--no-index\n{wheel(tmp_path, 'doubling')}")
    job = ("--py-files", "lib/labels.py", "--files", "five.txt#factor")
    job += ("--requirements", "requirements.txt", PIPELINE)
    zone = {"TZ": "Asia/Tokyo"}

    command("submit", *job, "load:here", "change:here", "load:begun_here", **zone)
    with standalone(installed_spark(RELEASES["hudi1"].spark)) as master:
        steps = ("load:begun_there", "change:begun_here", "probe")
        late = str(wheel(tmp_path, "late"))
        done = command("submit", "--master", master, *job, *steps, LATE_WHEEL=late, **zone)
    command("submit", *job, "change:begun_there", **zone)

    assert json.loads(done.stdout.splitlines()[-1]) == {
        "meanwhile": 42,
        "late": 4,
        "executors": 2,
        "secret": [SETTINGS["spark.test.password"], False],
        "division": "DIVIDE_BY_ZERO",
        "hudi travel": 7,
    }
    expected = contents(warehouse, "here")
    assert list(expected) == ["notes", "old_notes", "orders", "prices", "swapped"]
    assert expected["notes"][1] == [(210, 197, "first")]
    assert expected["orders"][1][:2] == [(1, 10, "odd", 9), (2, 7, "even", 9)]
    assert expected["prices"][1][:2] == [(1, 10, 10, "odd"), (2, 7, 20, "even")]
    for database in ("begun_here", "begun_there"):
        assert contents(warehouse, database) == expected
        folder = tmp_path / "spark-warehouse" / f"{database}.db"
        assert "hoodie.table.version=6" in (folder / "prices/.hoodie/hoodie.properties").read_text()
        assert not (folder / "scratch").exists()
    assert warehouse.sql("SELECT * FROM meanwhile").rows() == [(42,)]
    assert not (tmp_path / "metastore_db").exists()


def test_stopping_a_python_job_leaves_no_process_and_no_settings(tmp_path):
    (tmp_path / "job.py").write_text("import time\nprint('up', flush=True)\ntime.sleep(600)")
    (scratch := tmp_path / "scratch").mkdir()
    submit = [sys.executable, "-m", "lochan", "submit", "--engine", "spark", "job.py"]
    env = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(submit, cwd=tmp_path, env=env, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"up\n"
        started = psutil.Process(process.pid).children(recursive=True)
        process.terminate()
    assert len(started) >= 2  # the JVM and Python, and any shell that Hadoop runs just then
    assert process.returncode == 143
    deadline = time.monotonic() + 30
    while any(map(is_running, started)):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert not list(scratch.glob("lochan-*"))


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@pytest.fixture
def guide(shared, tmp_path):
    """The Scala examples, with their one slip mended and their /tmp moved, and the flags."""
    text = (shared / "guides" / "delta-and-hudi-on-emr.txt").read_text()
    found = re.findall(r"API \(Scala\)\n(.*?)\n(?:Spark Dataset|Write options)", text, re.DOTALL)
    examples = [one.replace('"id", name)', '"id", "name")') for one in found]
    commands = re.findall(r"spark-shell \\\n((?:  --conf .*\n)+)", text)
    flags = [[*shlex.split(one.replace("\\\n", "")), *QUICK_HUDI] for one in commands]
    return [one.replace('"/tmp/', 'sys.env("PLACE") + "/') for one in examples], flags


def assert_written(db, folder):
    delta = db.sql(f"SELECT * FROM delta.`{folder}/delta_tbl` ORDER BY id")
    hudi = db.sql(f"SELECT id, name, price, ts FROM hudi.`{folder}/hudi_tbl` ORDER BY id")
    assert delta.rows() == [(1, "a1"), (2, "a2")]
    assert hudi.rows() == [(1, "a1", 10.0, 1000), (2, "a2", 11.0, 1000)]
    assert not (folder / "hudi_tbl" / ".hoodie" / "metadata").exists()  # so the setting arrived


def test_the_guide_as_a_jar_with_hudi_0(command, guide, warehouse, tmp_path):
    (delta, hudi), flags = guide
    emr = RELEASES["emr"]
    source = f"""object Guide {{ def main(args: Array[String]): Unit = {{
        val spark = org.apache.spark.sql.SparkSession.builder().getOrCreate()
        import spark.implicits._
        locally {{ {delta} }}
        locally {{ {hudi} }}
        spark.sql(s"CREATE TABLE adopted USING hudi LOCATION '${{args(0)}}'")
        spark.sql("INSERT INTO adopted VALUES (1, 5), (2, 20)")
    }} }}"""

    def build(folder):
        (folder / "Guide.scala").write_text(source)
        jars = os.pathsep.join(map(str, [installed_spark(emr.spark).home / "jars/*", *emr.jars()]))
        compiler = (java(), *QUICK_JVM.split(), "-cp", jars, "scala.tools.nsc.Main", "-usejavacp")
        run(*compiler, "-d", "guide.jar", "Guide.scala", cwd=folder)

    jar = cached("guide", (emr, source), build) / "guide.jar"
    warehouse.sql(
        f"CREATE TABLE t USING hudi LOCATION '{tmp_path}/t' TBLPROPERTIES (primaryKey = 'id',"
        " preCombineField = 'ts') AS SELECT explode(array(1, 2)) AS id, 10 AS ts"
    )
    packages = ("--packages", f"org.apache.hudi:hudi-spark3.5-bundle_2.12:{emr.hudi}")
    job = (*packages, *flags[1], "--class", "Guide", jar, tmp_path / "t")
    command("submit", "--engine", "spark", *job, PLACE=str(tmp_path))
    assert_written(warehouse, tmp_path)
    assert warehouse.sql("SELECT id, ts FROM adopted ORDER BY id").rows() == [(1, 10), (2, 20)]

    misfit = command("submit", "--engine", "spark", "--spark-version", "4", jar, status=1)
    assert "guide.jar does not fit Spark 4.1.4 with Scala 2.13" in misfit.stderr


def test_the_guide_as_a_script_which_stops_at_an_error(command, guide, warehouse, tmp_path):
    examples, flags = guide
    ending = 'Seq(args(0))\n\n  .foreach(println)\nspark.table("absent")\nprintln("went" + " on")\n'
    (tmp_path / "guide.scala").write_text("\n".join([*examples, ending]))
    job = (*flags[0], "guide.scala", 'a "quoted" \\u argument')
    done = command("submit", "--engine", "spark", *job, status=1, PLACE=str(tmp_path))
    assert_written(warehouse, tmp_path)
    assert 'a "quoted" \\u argument' in done.stdout.splitlines()
    assert "TABLE_OR_VIEW_NOT_FOUND" in done.stdout and "went on" not in done.stdout


def test_the_guide_in_the_scala_shell(command, guide, warehouse, tmp_path):
    done = command("shell", "--scala", *QUICK_HUDI, input="\n".join(guide[0]), PLACE=str(tmp_path))
    assert_written(warehouse, tmp_path)
    assert "[_hoodie_commit_time: string" in done.stdout
    assert "Caching" not in command("libs fetch", "--engine", "spark").stderr


def test_a_sql_job_on_the_spark_4_of_spark_home(command, warehouse, tmp_path):
    warehouse.sql("CREATE TABLE t USING delta AS SELECT 1 AS id")
    (tmp_path / "job.sql").write_text(
        "CREATE VIEW v AS SELECT id, ';' AS s FROM t;\nCREATE TABLE f (x INT) USING parquet;\n"
        "ALTER TABLE f ADD COLUMNS (y INT);\nSELECT * FROM v;\nSELECT * FROM absent;\nDROP TABLE t"
    )
    home = str(installed_spark(RELEASES["spark4"].spark).home)
    done = command("submit", "--engine", "spark", "job.sql", status=1, SPARK_HOME=home)
    assert done.stdout.startswith(
        "+---+---+\n|id |s  |\n+---+---+\n|1  |;  |\n+---+---+\n[TABLE_OR"
    )
    assert done.stdout.endswith("In the statement that begins on line 5.\n")
    assert warehouse.sql("SELECT * FROM v").rows() == [(1, ";")]
    assert warehouse.sql("SELECT * FROM f").schema.names == ["x", "y"]
