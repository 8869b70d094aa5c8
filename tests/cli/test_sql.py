import json
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest


@pytest.fixture
def sql(tmp_path):
    def run(*arguments, stdin=None):
        command = [sys.executable, "-m", "lochan", "sql", *arguments]
        return subprocess.run(command, cwd=tmp_path, input=stdin, capture_output=True, text=True)

    return run


def objects(done):
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("with_flags", [False, True])
@pytest.mark.parametrize(
    ("index", "table", "row"),
    [
        (0, "delta_tbl", {"id": 2, "name": "a2"}),
        (1, "hudi_tbl", {"id": 2, "name": "a2", "price": 11.0, "ts": 1000}),
    ],
)
def test_the_guides_script(sql, shared, tmp_path, with_flags, index, table, row):
    guide = (shared / "guides" / "delta-and-hudi-on-emr.txt").read_text()
    script = re.findall(r"Spark SQL\n\n(-- Create.*?)\nSpark Dataset API", guide, re.DOTALL)[index]
    flags = re.findall(r"spark-shell \\\n((?:  --conf .*\n)+)", guide)[index].replace("\\\n", "")
    [found] = objects(sql("--format", "json", "-e", script, *shlex.split(flags) * with_flags))

    assert {name: found.pop(name) for name in row} == row
    assert len(found) == 5 * index and all(name.startswith("_hoodie_") for name in found)
    assert (tmp_path / "spark-warehouse" / table).is_dir()
    if with_flags:
        assert objects(sql("--format", "json", "-e", f"select id from {table}")) == [{"id": 2}]


def test_the_readmes_example(sql):
    done = sql("-f", Path(__file__).parents[2] / "examples" / "tour.sql", "--format", "csv")
    assert done.stdout == "name,price\nkettle,19.99\ndesk lamp,39.50\nstool,\n"


def test_formats(sql):
    query = """
        select 'a,"b' s, '' e, null n, 1.10 d, double('nan') f, 0.1F g, x'61' b,
          timestamp'2020-01-02 03:04:05' t, named_struct('m', map(1, array(date'2020-01-02'))) x"""
    zone = "spark.sql.session.timeZone=Asia/Kolkata"
    assert sql("-e", query, "--format", "json", "--conf", zone).stdout == (
        '{"s":"a,\\"b","e":"","n":null,"d":1.10,"f":"NaN","g":0.1,"b":"YQ==",'
        '"t":"2020-01-02T03:04:05+05:30","x":{"m":{"1":["2020-01-02"]}}}\n'
    )
    assert sql("-e", query, "--format", "csv", "--conf", zone).stdout.splitlines()[1] == (
        '"a,""b","",,1.10,NaN,0.1,[61],2020-01-02 03:04:05,{{1 -> [2020-01-02]}}'
    )


def test_json_of_values_that_python_has_no_form_for(sql):
    query = """
        select parse_json('{"a":[1,null]}') v, cast(null as variant) n, interval 14 months y,
          array(interval 1 day) d, named_struct('a', 1, 'a', null) s;
        select date'+10000-01-01' far"""
    done = sql("-e", query, "--format", "json")
    assert done.stdout == (
        """{"v":{"a":[1,null]},"n":null,"y":"INTERVAL '14' MONTH","d":["INTERVAL '1' DAY"],"""
        """"s":{"a":1,"a":null}}\n"""
    )
    assert 'as "far" has. Cast it to a string' in done.stderr


def test_a_script_as_windows_saves_it(sql, tmp_path):
    (tmp_path / "a.sql").write_bytes("\ufeff-- é\r\nselect 'é;' as a;\r\n".encode())
    assert objects(sql("-f", "a.sql", "--format", "json")) == [{"a": "é;"}]
    (tmp_path / "b.sql").write_bytes("select 1".encode("utf-16"))
    assert "not UTF-8" in sql("-f", "b.sql").stderr


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("select 1,,2", r"PARSE_SYNTAX_ERROR.*select 1,,2\n\W*\^"),
        ("select * from nope", "TABLE_OR_VIEW_NOT_FOUND"),
        ("select idd from t", "UNRESOLVED_COLUMN.*`id`"),
        ("select nope(1)", "UNRESOLVED_ROUTINE"),
        ("insert into t values (2), (3000000000)", "CAST_OVERFLOW_IN_TABLE_INSERT"),
    ],
)
def test_bad_input_stops_the_script(sql, tmp_path, statement, expected):
    script = f"create table t using delta as select 1 as id;\n{statement};\ndelete from t;"
    done = sql(stdin=script)

    assert done.returncode == 1
    assert re.search(expected, done.stderr, re.DOTALL)
    assert "line 2" in done.stderr and "Traceback" not in done.stderr
    table = tmp_path / "spark-warehouse" / "t"
    assert len(list(table.glob("_delta_log/*.json"))) == len(list(table.rglob("*.parquet"))) == 1


def test_ctrl_c_cancels_a_write_and_leaves_nothing(tmp_path):
    script = f"create table t using delta as select max(id % 7) m from range({10**13})"
    command = [sys.executable, "-m", "lochan", "sql", "-e", script]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        table = tmp_path / "spark-warehouse" / "t"
        while not table.exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 1
    assert not table.exists()


def test_a_procedure_is_found_in_a_fresh_process(sql):
    script = "create table t using hudi as select 1 as id; call show_commits('t')"
    [commit] = objects(sql("--format", "json", "-e", script))
    assert commit["total_records_written"] == 1


@pytest.mark.parametrize(
    ("script", "place"),
    [
        ("select 1;\n\nselect 2; select 1,,2", "line 3, column 20"),
        ("select 1;\n  select\n1,,2", "line 3, column 3"),
    ],
)
def test_a_syntax_error_has_its_place_in_the_file(sql, tmp_path, script, place):
    (tmp_path / "job.sql").write_text(script)
    assert f"({place})" in sql("-f", "job.sql").stderr
