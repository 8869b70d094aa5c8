"""The manual's examples run as they are printed, page by page, and its links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import lochan
from judge import servers
from judge.livy import Served
from lochan.cli import main
from lochan.jobs.properties import write_properties
from lochan.sql.script import split_statements

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path
    for path in (ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md")))
}

# The reader's own files, which the examples name.
JOB = "from pyspark.sql import SparkSession\nSparkSession.builder.getOrCreate().range(7, 8).show()"
FILES = {
    **dict.fromkeys(("etl.py", "job.py"), JOB),
    **dict.fromkeys(("report.sql", "script.sql"), "SELECT try_divide(1, 0) AS ratio"),
}

NOT_RUN = {
    r"\bpytest\b": "it runs the tests",
    r"-m benchmarks": "it takes minutes, and times things",
    r"--master (yarn|spark:|k8s:)": "it needs a cluster; tests/spark/test_runner.py starts one",
    r"--engine spark|--scala": "it starts a JVM, as tests/spark/test_runner.py does",
    r"libs publish": "it downloads from Maven",
    r"^lochan serve$": "it runs until it is stopped; the example of server.md starts one",
}
NEEDS_SERVERS = r"\bs3a?://|\bhdfs:/\w|^lochan (serve|batch|session|statement)|LOCHAN_TOKEN"

# Some of what each page's examples print.
PRINTED = {
    ("README.md", "sh"): ["|desk lamp|39.50|", "|7|"],
    ("README.md", "servers"): ["|41|"],
    ("azdata.md", "servers"): ['"name": "nightly"', '"log": ['],
    ("dataframes.md", "python"): ["files read: 1, pruned: 2"],
    ("delta.md", "sql"): ["|1|2025-01-01|9.90|", "|1|update_postimage|15.00|"],
    ("files.md", "python"): ["|1|9.90|NULL|", "|2|NULL|2,nine|"],
    ("hudi.md", "sql"): ["|1|11.0|"],
    ("jobs.md", "sh"): ["|7|"],
    ("moving.md", "sh"): ["|7|"],
    ("moving.md", "servers"): ["s3://lake/tables"],
    ("running.md", "python"): ["|2|", "[('b',)]"],
    ("running.md", "sh"): ['{"ratio":null}'],
    ("server.md", "servers"): ['"state":', '"log":'],
    ("settings.md", "sh"): ["|NULL|"],
    ("sql.md", "sql"): ["|2026-02-01|"],
    ("storage.md", "servers"): ["|1|"],
}


def blocks(page, language):
    text = PAGES[page].read_text()
    found = re.findall(rf"^( *)```{language}\n(.*?)^ *```", text, re.S | re.M)
    return [re.sub(rf"(?m)^{indent}", "", block) for indent, block in found]


def commands(page, kind):
    """`kind` is "sh" for those that need nothing, "servers" or "not run"."""

    def kind_of(command):
        if any(re.search(pattern, command) for pattern in NOT_RUN):
            return "not run"
        return "servers" if re.search(NEEDS_SERVERS, command) else "sh"

    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    bare = (re.sub(r"(^|\s+)# .*", "", line) for line in lines)
    return [command for command in bare if command and kind_of(command) == kind]


def pages_with(find, kind):
    return [page for page in PAGES if find(page, kind)]


def check_printed(page, kind, output):
    unpadded = re.sub(r" *\| *", "|", output)
    assert [text for text in PRINTED.get((page, kind), ()) if text not in unpadded] == [], output


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    write_properties(tmp_path / "spark-defaults.conf", servers.s3_conf("http://127.0.0.1:1"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def shell(lines, **variables):
    """Nothing of the user's is inherited, and no address but loopback's can be named."""
    for line in lines:
        assert re.match(r"(uv run )?lochan |export |curl .* localhost:", line), "not in NOT_RUN"
        assert set(re.findall(r"(\w+)://", line)) <= {"s3", "s3a"}, f"{line} is not in NOT_RUN"
    here = os.getcwd()
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    env = {"PATH": path, "HOME": here, "SPARK_CONF_DIR": here, **variables}
    stop = "trap 'for job in $(jobs -p); do kill $job; done; wait' EXIT"
    script = "\n".join([stop, *(line.removeprefix("uv run ") for line in lines)])
    done = subprocess.run(
        ["bash", "-exc", script], env=env, input="", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("page", pages_with(blocks, "sql"))
def test_sql(folder, page):
    text = "".join(blocks(page, "sql"))
    assert "://" not in text
    with lochan.connect() as db:
        shown = [repr(db.sql(statement.text)) for statement in split_statements(text)]
    check_printed(page, "sql", "\n".join(shown))


@pytest.mark.parametrize("page", sorted({*pages_with(blocks, "python")} - {"CONTRIBUTING.md"}))
def test_python(folder, capsys, page):
    for block in blocks(page, "python"):
        assert "://" not in block
        names = {}
        try:
            exec(block, names)
        finally:
            if "spark" in names:
                names["spark"].stop()
    check_printed(page, "python", capsys.readouterr().out)


def test_the_recipes_quote_the_source():
    """They are parts of modules, which cannot run alone."""
    source = "".join(path.read_text() for path in ROOT.glob("src/lochan/**/*.py"))
    quoted = [block.strip().removesuffix(" ...") for block in blocks("CONTRIBUTING.md", "python")]
    assert quoted and [text for text in quoted if text not in source] == []


@pytest.mark.parametrize("page", pages_with(commands, "sh"))
def test_commands(folder, page):
    check_printed(page, "sh", shell(commands(page, "sh")))


@pytest.mark.integration
@pytest.mark.parametrize("page", pages_with(commands, "servers"))
def test_commands_that_need_servers(folder, storage_server, page):
    """Only the server's ports are changed, since tests share none."""
    port = servers.free_port()
    serve = f"lochan serve --livy-port {port} --connect-port 0"
    lines = [
        line.replace("lochan serve", serve).replace(":8998", f":{port}")
        for line in commands(page, "servers")
    ]
    text, conf = "\n".join(lines), dict(storage_server("s3").conf)
    if "/orders" in text:
        with lochan.connect(conf) as db:
            db.sql("CREATE OR REPLACE TABLE delta.`s3a://lake/orders` USING delta AS SELECT 41 id")
    if "hdfs:" in text:
        hdfs = storage_server("hdfs")
        conf |= hdfs.conf | {"spark.hadoop.fs.defaultFS": hdfs.root}
    (folder / "spark-defaults.conf").unlink()
    write_properties(folder / "spark-defaults.conf", conf)
    if "lochan batch" in text:
        with Served(folder, "--no-connect", env={"SPARK_CONF_DIR": str(folder)}) as served:
            output = shell(lines, LOCHAN_ENDPOINT=served.url, LOCHAN_TOKEN=served.token)
            assert served.ended("/batches/0")["state"] == "success"
    else:
        output = shell(lines)
    check_printed(page, "servers", output)


@pytest.mark.parametrize("page", pages_with(commands, "not run"))
def test_commands_that_are_not_run_have_real_flags(page):
    for words in re.findall(r"\blochan ([^)\n]+)", "\n".join(commands(page, "not run"))):
        command, arguments = main.lochan, shlex.split(words)
        while hasattr(command, "get_command"):
            command = command.get_command(None, arguments.pop(0))
        command.make_context("lochan", arguments)


def test_every_expected_output_has_its_example():
    for page, kind in PRINTED:
        assert (blocks if kind in ("sql", "python") else commands)(page, kind), (page, kind)


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", PAGES[page].read_text()):
        name, _, anchor = target.partition("#")
        path = PAGES[page].parent / name if name else PAGES[page]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", path.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], target
