"""`lochan submit`."""

import subprocess
import sys
import zipfile

import pytest
from click.testing import CliRunner

from lochan.cli.submit import submit
from lochan.jobs.properties import read_properties

CLASSIC_JOB = """
import sys
import helper, zipped
from pyspark.sql import SparkSession

if __name__ == "__main__":
    spark = (
        SparkSession.builder.master("local[*]").config("c", "job").enableHiveSupport().getOrCreate()
    )
    spark.sparkContext.setLogLevel("WARN")
    print(sys.argv[1:], spark.sparkContext.appName, [spark.conf.get(key) for key in "abc"])
    print(spark.range(helper.COUNT + zipped.COUNT).count())
    spark.stop()
    sys.exit(3)
"""


def run(tmp_path, job, *arguments):
    (tmp_path / "job.py").write_text(job)
    command = [sys.executable, "-m", "lochan", "submit", *arguments]
    return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)


def test_a_classic_job(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "helper.py").write_text("COUNT = 2")
    with zipfile.ZipFile(tmp_path / "more.zip", "w") as archive:
        archive.writestr("zipped.py", "COUNT = 3")
    (tmp_path / "defaults.conf").write_text("a file\nb file\nc file\n")
    done = run(
        tmp_path,
        CLASSIC_JOB,
        *("--properties-file", "defaults.conf", "--conf", "b=flag", "--conf", "c=flag"),
        *("--name", "nightly", "--py-files", "lib/helper.py,more.zip", "--executor-memory", "4g"),
        *("--packages", "io.delta:delta-spark_2.13:4.0.0", "--jars", "/x/hudi-spark3-bundle.jar"),
        *("job.py", "--name", "mine", "--", "--help"),
    )
    printed = "['--name', 'mine', '--', '--help'] nightly ['file', 'flag', 'job']\n5\n"
    assert (done.returncode, done.stdout, done.stderr) == (3, printed, "")


def test_a_spark_error_shows_its_class_and_only_the_job_s_lines(tmp_path):
    done = run(tmp_path, "def load():\n    spark.table('absent')\n\nload()\n", "job.py")
    assert done.returncode == 1
    assert [line for line in done.stderr.splitlines() if line.strip(" ^~")] == [
        '  File "job.py", line 4, in <module>',
        "    load()",
        '  File "job.py", line 2, in load',
        "    spark.table('absent')",
        "AnalysisException: [TABLE_OR_VIEW_NOT_FOUND] The table or view `absent` cannot be found.",
    ]


def test_a_python_error_has_its_traceback_from_the_job_on(tmp_path):
    done = run(tmp_path, "{}['key']\n", "job.py")
    lines = done.stderr.splitlines()
    assert done.returncode == 1
    assert (lines[1], lines[-1]) == ('  File "job.py", line 1, in <module>', "KeyError: 'key'")


def test_a_sql_job(tmp_path):
    (tmp_path / "job.sql").write_text("select 1 / 0 as q;")
    done = run(tmp_path, "", "--conf", "spark.sql.ansi.enabled=false", "job.sql")
    assert done.stdout == "+----+\n|q   |\n+----+\n|NULL|\n+----+\n"


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("--engine embedded --master yarn job.py", "the master yarn"),
        ("--conf spark.lochan.engine=flink job.sql", "embedded or spark"),
        ("--deploy-mode cluster job.py", "the deploy mode cluster"),
        ("--proxy-user ann job.py", "a proxy user"),
        ("--principal ann --keytab ann.keytab job.sql", "kinit"),
        ("--class Main app.jar", "a jar job"),
        ("--packages org.postgresql:postgresql:42.7.3 job.py", "the package org.postgresql"),
        ("--jars udfs.jar job.py", "the jar udfs.jar"),
        ("job.scala", "--engine spark"),
        ("--properties-file absent.conf job.py", "absent.conf"),
        ("absent.py", "Path does not exist: absent.py"),
    ],
)
def test_refusals(arguments, named):
    assert named in str(CliRunner().invoke(submit, arguments).exception)


def test_verbose_shows_the_settings_without_secrets():
    done = CliRunner().invoke(submit, "-v --name n -c spark.db.password=hunter2 absent.py")
    assert done.stderr == "spark.app.name=n\nspark.db.password=*********(redacted)\n"


def test_properties_are_read_as_java_reads_them(tmp_path):
    path = tmp_path / "spark.conf"
    text = (
        "\ufeff# no\r\n! no\n a  b c \nk=v=w\nx : y\nlong one,\\\n   two\ne\\ f=\\u00e9\\\\\nbare\n"
    )
    path.write_bytes(text.encode())
    expected = {"a": "b c", "k": "v=w", "x": "y", "long": "one,two", "e f": "é\\", "bare": ""}
    assert read_properties(path) == expected


def test_the_shell():
    typed = "raise KeyboardInterrupt\n"
    typed += "sc._jvm\nspark._jsparkSession\nsql('select 1 as a').first()\nif sc:\n    print(2)\n"
    command = [sys.executable, "-m", "lochan", "shell"]
    done = subprocess.run(command, input=typed, capture_output=True, text=True)
    assert done.stdout == "Row(a=1)\n2\n"
    assert done.stderr.count("--engine spark") == 2
    assert done.stderr.startswith("KeyboardInterrupt\n")
