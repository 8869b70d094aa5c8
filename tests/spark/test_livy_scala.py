"""A Livy session of kind `spark`, in a JVM of its own."""

import os
import re

import pytest
from deltalake import DeltaTable

import lochan
from judge.livy import Served, eventually

# The other, 4.1, has Scala 2.13 and no Hudi.
VERSION = os.environ.get("LIVY_TEST_SPARK", "3.5")


@pytest.fixture(scope="module")
def livy(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("livy"), "--no-connect", "--impersonate") as served:
        yield served


@pytest.fixture(scope="module")
def session(livy):
    conf = {
        "spark.lochan.spark.version": VERSION,
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": 2,
        "spark.databricks.delta.snapshotPartitions": 2,
    }
    return livy.session(kind="spark", conf=conf, proxyUser="ann")


@pytest.fixture
def scala(livy, session):
    def run(code, **body):
        output = livy.run(session, code, **body)
        assert output["status"] == "ok", output["evalue"]
        return output["data"]["text/plain"]

    return run


def test_the_emr_guide(scala, shared, tmp_path):
    guide = (shared / "guides" / "delta-and-hudi-on-emr.txt").read_text()
    examples = re.findall(r"^Spark Dataset API \(Scala\)$(.*?^spark\.read.*?)$", guide, re.S | re.M)
    delta, hudi = (one.replace('"/tmp/', f'"{tmp_path}/') for one in examples)
    assert "DataFrame = [id: int, name: string]" in scala(delta.replace(", name)", ', "name")'))
    written = DeltaTable(tmp_path / "delta_tbl").to_pyarrow_dataset().to_table().sort_by("id")
    assert written.to_pydict() == {"id": [1, 2], "name": ["a1", "a2"]}
    if VERSION == "3.5":
        assert "_hoodie_commit_time" in scala(hudi)
        with lochan.connect({"spark.sql.warehouse.dir": tmp_path / "warehouse"}) as db:
            rows = db.sql(f"select id, price from hudi.`{tmp_path}/hudi_tbl` order by id").rows()
        assert rows == [(1, 10.0), (2, 11.0)]


def test_it_runs_as_its_proxy_user(livy, session, scala):
    assert scala("print(sc.sparkUser)") == livy.get(session)["proxyUser"] == "ann"


def test_three_languages_share_one_spark(livy, session, scala):
    code = """
        case class Point(
          x: Int)
        val points = Seq(Point(1), Point(2)).toDS
          // a comment in a chain
          .map(point => Point(point.x * 10))
        points.createOrReplaceTempView("points")
        println("é" + sc.parallelize(1 to 3).map(_ + 1).sum)
        // the end"""
    assert "é9.0" in scala(code)
    assert scala("spark.table('points').rdd.map(lambda r: r.x).sum()", kind="pyspark") == "30"
    rows = livy.run(session, "select max(x) from points", kind="sql")
    assert rows["data"]["application/json"]["data"] == [[20]]
    assert livy.get(session)["appId"].startswith("local-")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("absent + 1", "not found: value absent"),
        ('sys.error("on purpose")', "RuntimeException: on purpose"),
        ("val x =", "incomplete statement"),
        ("sc.", "incomplete statement"),
    ],
)
def test_errors(livy, session, code, said):
    output = livy.run(session, code)
    assert said in output["evalue"]


@pytest.mark.parametrize(
    ("kind", "code"),
    [
        ("spark", 'System.err.println("begun spark"); Thread.sleep(600000)'),
        ("pyspark", "import os; os.write(2, b'begun pyspark\\n'); spark.range(10**14).count()"),
    ],
)
def test_cancel(livy, session, scala, kind, code):
    statement = livy.create(f"{session}/statements", code=code, kind=kind)
    eventually(lambda: any(f"begun {kind}" in line for line in livy.get(f"{session}/log")["log"]))
    livy.http.post(f"{statement}/cancel")
    assert livy.wait(statement, "cancelling")["state"] == "cancelled"
    assert "2" in scala("println(spark.range(2).count)")


def test_completion(livy, session):
    body = {"code": "sc.parallel", "kind": "spark", "cursor": 11}
    reply = livy.http.post(f"{session}/completion", json=body)
    assert reply.json() == {"candidates": ["parallelize"]}
