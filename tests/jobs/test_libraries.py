"""A job's files and libraries, and `lochan libs`."""

import functools
import io
import json
import subprocess
import sys
import tarfile
import threading
import uuid
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from lochan.cli.libs import libs
from lochan.core.errors import LochanError
from lochan.jobs import archives, compatibility
from lochan.jobs.cache import cached
from lochan.jobs.compatibility import Target
from lochan.jobs.properties import write_properties
from lochan.jobs.requirements import job_requirements
from lochan.jobs.sources import Sources
from tests.jobs.wheels import wheel

SPARK_2, SPARK_3, SPARK_4 = (
    Target("2.4.7", "2.11"),
    Target("3.5.1", "2.12"),
    Target("4.1.0", "2.13"),
)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOCHAN_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("UV_OFFLINE", "1")


def tar(path, *members):
    with tarfile.open(path, "w:gz") as file:
        for name, content in members:
            member = tarfile.TarInfo(name)
            if content.startswith("->"):
                member.type, member.linkname, content = tarfile.SYMTYPE, content[2:], ""
            member.size = len(content)
            file.addfile(member, io.BytesIO(content.encode()))
    return path


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


JOB = """
import os, doubling, packed
from pyspark import SparkConf, SparkContext, SparkFiles
from pyspark.sql import SparkSession, SQLContext

sc = SparkContext(conf=SparkConf().setAppName("old"))
spark = SparkSession(sc)
print(open(SparkFiles.get("renamed")).read(), open(SparkFiles.get("env/a/b")).read())
sc.install_packages(os.environ["LATE"])
sc.addPyFile("lib/extra.py")
import late, extra
print(doubling.double(1), late.double(2), extra.X, packed.X, sc.appName)
print(sc.parallelize([(1, "a")]).toDF(["n", "s"]).first(), sc.broadcast(3).value)
print(SQLContext(sc).read.json(sc.parallelize(['{"a": 1}'])).first())
spark.range(1).rdd.map(str)
"""


def test_a_job_s_libraries_are_cached_by_its_first_run(tmp_path, monkeypatch):
    (tmp_path / "job.py").write_text(JOB)
    (tmp_path / "data.txt").write_text("file")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "extra.py").write_text("X = 5")
    (tmp_path / "requirements.txt").write_text(
        str(wheel(tmp_path, "doubling", requires=["pyspark"]))
    )
    packages = "lib/python{}.{}/site-packages".format(*sys.version_info)
    tar(tmp_path / "env.tgz", ("a/b", "archive"), (f"{packages}/packed.py", "X = 6"))
    monkeypatch.setenv("LATE", str(wheel(tmp_path, "late")))
    flags = ["--files", "data.txt#renamed", "--archives", "env.tgz#env"]
    flags += ["--requirements", "requirements.txt"]
    command = [sys.executable, "-m", "lochan", "submit", *flags, "job.py"]
    first, second = (subprocess.run(command, capture_output=True, text=True) for _ in range(2))
    printed = "file archive\n2 4 5 6 old\nRow(n=1, s='a') 3\nRow(a=1)\n"
    assert (first.stdout, second.stdout) == (printed, printed)
    assert (first.stderr.count("Caching"), second.stderr.count("Caching")) == (3, 0)
    assert "DataFrame.rdd" in second.stderr and "--engine spark" in second.stderr
    listed = json.loads(CliRunner().invoke(libs, "list").stdout)
    assert [entry["kind"] for entry in listed] == ["archive", "python", "python"]


def test_requirements_follow_the_files_that_they_name(tmp_path):
    (tmp_path / "outer.txt").write_text("-r inner.txt")
    conf = {"spark.pyspark.virtualenv.requirements": "outer.txt"}
    for name in ("first", "second"):
        (tmp_path / "inner.txt").write_text(str(wheel(tmp_path, name)))
        assert [path.stem for path in job_requirements(conf, True).glob("*.py")] == [name]
    assert job_requirements(conf | {"spark.pyspark.virtualenv.enabled": "false"}, True) is None


def test_requirements_follow_a_local_projects_code(tmp_path):
    (source := tmp_path / "own" / "src" / "own" / "__init__.py").parent.mkdir(parents=True)
    (tmp_path / "own" / "pyproject.toml").write_text(
        '[project]\nname = "own"\nversion = "1"\n'
        '[build-system]\nrequires = ["uv_build"]\nbuild-backend = "uv_build"\n'
    )
    (tmp_path / "r.txt").write_text("./own")
    conf = {"spark.pyspark.virtualenv.requirements": "r.txt"}
    for code in ("X = 1", "X = 2"):
        source.write_text(code)
        folder = job_requirements(conf, False)
        assert (folder / "own" / "__init__.py").read_text() == code
    assert job_requirements(conf, False) == folder


@pytest.mark.parametrize(
    ("setting", "named"),
    [({}, "pyarrow==1.0"), ({"spark.pyspark.virtualenv.python_version": "3.5"}, "own Python")],
)
def test_requirements_that_could_not_take_effect_are_refused(tmp_path, setting, named):
    (tmp_path / "r.txt").write_text("pyarrow==1.0")
    with pytest.raises(LochanError, match=named):
        job_requirements({"spark.pyspark.virtualenv.requirements": "r.txt"} | setting, True)


def test_an_interrupted_build_starts_afresh():
    def fail(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("thing", 1, fail, "a thing")
    assert not (cached("thing", 1, lambda _: None, "a thing") / "half").exists()


@pytest.mark.parametrize("name", ["../escaped", "a/../../escaped", "{tmp_path}/escaped"])
def test_a_member_outside_its_archive_is_refused(tmp_path, name):
    name = name.format(tmp_path=tmp_path)
    for archive in (tar(tmp_path / "a.tgz", (name, "x")), zipped(tmp_path / "a.zip", {name: "x"})):
        with pytest.raises(LochanError, match="would land outside"):
            archives.unpacked(archive)
    assert not list(tmp_path.rglob("escaped"))


def test_a_link_out_of_an_archive_is_left_out(tmp_path):
    (outside := tmp_path / "outside").mkdir()
    members = [("out", f"->{outside}"), ("out/x", "x"), ("up", "->../.."), ("near", "->out/x")]
    folder = archives.unpacked(tar(tmp_path / "a.tgz", *members))
    assert (folder / "near").read_text() == "x"
    assert not list(outside.iterdir()) and not (folder / "up").is_symlink()


def test_archives_that_are_too_large_or_broken(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_BYTES", 3)
    (tmp_path / "broken.tar").write_text("no")
    large = [
        tar(tmp_path / "a.tgz", ("a", "xx"), ("b", "xx")),
        zipped(tmp_path / "a.zip", {"a": "xxxx"}),
    ]
    for archive in (*large, tmp_path / "broken.tar"):
        with pytest.raises(LochanError, match="INVALID_ARCHIVE"):
            archives.unpacked(archive)


def test_a_zip_that_is_damaged_inside(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("a", "text" * 100)
    path.write_bytes(path.read_bytes()[:31] + b"\xff" + path.read_bytes()[32:])
    with pytest.raises(LochanError, match="INVALID_ARCHIVE"):
        archives.unpacked(path)


def test_a_file_on_the_web_is_downloaded_once_and_its_password_is_not_shown(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("a")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url, sources = f"http://me:s3cret@127.0.0.1:{server.server_port}", Sources({})
        paths = {sources.local(sources.find(f"{url}/a.txt")) for _ in range(2)}
        with pytest.raises(LochanError, match=r"me:\*\*\*@.*HTTP 404"):
            sources.local(sources.find(f"{url}/b.txt"))
        server.shutdown()
    told = capsys.readouterr().err
    assert [(path.read_text(), path.parent.stat().st_mode & 0o077) for path in paths] == [("a", 0)]
    assert told.count("GET /a.txt") == 1 and "s3cret" not in told


def test_publishing_never_replaces_a_file(tmp_path):
    def publish():
        return CliRunner().invoke(libs, "publish --to shared/jars *.jar")

    for name in ("a.jar", "b.jar"):
        (tmp_path / name).write_text(name)
    shared = tmp_path / "shared" / "jars"
    assert publish().stdout == publish().stdout == f"file:{shared}/a.jar,file:{shared}/b.jar\n"
    (tmp_path / "b.jar").write_text("other")
    assert "b.jar exists, with other content" in str(publish().exception)
    listed = json.loads(CliRunner().invoke(libs, "list shared/jars").stdout)
    assert [(entry["name"], entry["bytes"]) for entry in listed] == [("a.jar", 5), ("b.jar", 5)]
    assert (shared / "b.jar").read_text() == "b.jar"


HUDI = "org.apache.hudi:hudi-spark"


@pytest.mark.parametrize(
    ("given", "target", "fitting"),
    [
        ("io.delta:delta-core_2.11:0.6.1", SPARK_2, None),
        ("io.delta:delta-core_2.11:0.6.1", SPARK_3, "io.delta:delta-spark_2.12:3.3.3"),
        ("io.delta:delta-core_2.12:0.7.0", SPARK_2, "io.delta:delta-core_2.11:0.6.1"),
        ("io.delta:delta-spark_2.13:3.2.0", SPARK_3, "io.delta:delta-spark_2.12:3.2.0"),
        ("io.delta:delta-spark_2.13:4.0.0", SPARK_4, "io.delta:delta-spark_4.1_2.13:4.4.1"),
        ("io.delta:delta-spark_4.0_2.13:4.1.0", SPARK_4, "io.delta:delta-spark_4.1_2.13:4.4.1"),
        ("io.delta:delta-spark_4.1_2.13:4.1.0", SPARK_4, None),
        (f"{HUDI}3.5-bundle_2.12:0.15.0", SPARK_3, None),
        (f"{HUDI}3.4-bundle_2.12:0.14.0", SPARK_3, f"{HUDI}3.5-bundle_2.12:1.2.0"),
        (f"{HUDI}3-bundle_2.12:0.10.0", SPARK_3, f"{HUDI}3.5-bundle_2.12:1.2.0"),
        (f"{HUDI}3.5-bundle_2.12:1.2.0", SPARK_4, f"{HUDI}4.1-bundle_2.13:1.2.0"),
        (
            "org.apache.spark:spark-avro_2.12:3.1.2",
            SPARK_3,
            "org.apache.spark:spark-avro_2.12:3.5.1",
        ),
        ("com.example:parts_2.12:1.0", SPARK_4, "com.example:parts_2.13:1.0"),
        ("org.postgresql:postgresql:42.7.3", SPARK_4, None),
        ("delta-core_2.11-0.6.1.jar", SPARK_3, "io.delta:delta-spark_2.12:3.3.3"),
        ("io.delta_delta-spark_4.1_2.13-4.4.1.jar", SPARK_3, "io.delta:delta-spark_2.12:3.3.3"),
        ("io.delta_delta-spark_4.1_2.13-4.4.1.jar", SPARK_4, None),
        ("com.example_parts_2.12-1.0-SNAPSHOT.jar", SPARK_4, "com.example:parts_2.13:1.0-SNAPSHOT"),
        ("parts_2.12-1.0.jar", SPARK_4, "parts_2.13-1.0.jar"),
    ],
)
def test_what_fits(given, target, fitting):
    library = (compatibility.package if ":" in given else compatibility.named_jar)(given)
    assert library.fits(target) == (fitting is None)
    if fitting:
        with pytest.raises(LochanError) as raised:
            library.check(target)
        assert raised.value.message == f"{given} does not fit {target}. Use {fitting}."


def test_a_renamed_jar_is_known_by_its_content(tmp_path):
    manifest = "Implementation-Title: delta-core\r\nImplementation-Version: 2.4.0\r\n"
    members = {"META-INF/MANIFEST.MF": manifest, "A.class": "scala/Serializable"}
    library = compatibility.jar(zipped(tmp_path / "lake.jar", members))
    assert (library.format, library.version, library.scala) == ("delta", "2.4.0", "2.12")
    assert compatibility.jar(zipped(tmp_path / "java.jar", {"A.class": "java"})).fits(SPARK_4)
    (tmp_path / "page.jar").write_text("<html>")
    with pytest.raises(LochanError, match="INVALID_JAR"):
        compatibility.jar(tmp_path / "page.jar")


@pytest.mark.integration
@pytest.mark.parametrize("kind", ["s3", "hdfs"])
def test_a_job_and_its_libraries_on_shared_storage(storage_server, kind, tmp_path):
    server, apps = storage_server(kind), f"/{uuid.uuid4().hex}"
    conf = server.conf | {"spark.hadoop.fs.defaultFS": server.root}
    write_properties(tmp_path / "settings", conf)

    def lochan(*arguments):
        command = [sys.executable, "-m", "lochan", *arguments]
        command.insert(5 if arguments[0] == "libs" else 4, "--properties-file=settings")
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout, done.stderr.count("Caching")

    (tmp_path / "job.py").write_text("import part, doubling\nprint(doubling.double(part.X))")
    (tmp_path / "part.py").write_text("X = 1")
    (tmp_path / "r.txt").write_text(str(wheel(tmp_path, "doubling")))
    published, _ = lochan("libs", "publish", "--to", apps, "job.py", "part.py", "r.txt")
    assert published.split(",")[0] == f"{server.root}{apps}/job.py"
    job = ("submit", "--py-files", f"{apps}/p*.py", "--requirements", f"{apps}/r.txt")
    job += (f"{server.root}{apps}/job.py",)
    assert [lochan(*job), lochan(*job)] == [("2\n", 2), ("2\n", 0)]
    Sources(conf).storage(server.root).put(f"{server.root}{apps}/part.py", b"X = 2")
    assert lochan(*job) == ("4\n", 1)
