"""The table of settings, and that docs/settings.md and the code that reads them agree with it."""

import re
from pathlib import Path

import pytest

from lochan.core.errors import AnalysisError, Unsupported
from lochan.core.settings import DEFAULTS, FIXED, NO_DEFAULT, PARTIAL, Settings

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "src" / "lochan"
PAGE = (ROOT / "docs" / "settings.md").read_text()

# Settings that are not the engine's: a job's, or the PySpark client's own.
OTHERS = re.compile(r"jobs/|cli/|spark_connect/(config|deployment|classic\w*)\.py")
# Variables by which Lochan speaks to its own child processes.
PRIVATE = {"LOCHAN_PYTHON", "LOCHAN_PYTHONPATH", "LOCHAN_SCRIPT", "LOCHAN_SETTINGS_FILE"}


def documented(section):
    """Each setting's second cell. A table's first heading is the prefix of its names."""
    found = {}
    for table in re.findall(
        r"(?m)(?:^\|.*\n)+", PAGE.split(f"## {section}\n")[1].split("\n## ")[0]
    ):
        heading, _, *rows = (
            [re.findall(r"`([^`]+)`", cell) for cell in line.split("|")[1:3]]
            for line in table.splitlines()
        )
        for names, values in rows:
            found |= {heading[0][0] + name: tuple(values) for name in names if name != "legacy"}
    return found


def test_the_page_has_every_honoured_setting_and_its_default():
    expected = {key: (value,) for key, value in DEFAULTS.items()} | dict.fromkeys(NO_DEFAULT, ())
    expected["spark.databricks.delta.properties.defaults.NAME"] = ()
    assert documented("Honoured") == expected


def test_the_page_has_every_refused_setting():
    assert documented("Refused") == {key: (value,) for key, value in FIXED.items()} | PARTIAL


def test_the_table_has_every_setting_that_the_engine_reads():
    known = [*documented("Honoured"), *documented("Refused")]
    known += ["spark.sql.extensions", "spark.sql.catalogImplementation"]  # only kept from changing
    for path in SOURCE.rglob("*.py"):
        if not OTHERS.match(str(path.relative_to(SOURCE))):
            names = r'"(spark\.(?:sql|databricks|driver|ui|lochan(?!\.storage))\.[\w.]*)'
            for start in re.findall(names, path.read_text()):
                assert any(key.startswith(start) for key in known), f"{start} in {path}"


def test_the_page_has_every_environment_variable():
    reads = r"""(?:environ\.(?:get|pop)\(|environ\[|envvar=)["'](\w+)["'](?!\] =)"""
    source = "".join(path.read_text() for path in SOURCE.rglob("*.py"))
    listed = "|".join(re.findall(r"`([A-Z_*]+)`", PAGE.split("## Environment")[1]))
    names = set(re.findall(reads, source)) - PRIVATE
    assert {name for name in names if not re.fullmatch(listed.replace("*", ".+"), name)} == set()


@pytest.mark.parametrize(
    ("key", "taken", "refused"),
    [
        ("defaultCatalog", "spark_catalog", "glue"),
        ("legacy.parquet.int96RebaseModeInRead", "corrected", "LEGACY"),
        ("legacy.ctePrecedencePolicy", "CORRECTED", "LEGACY"),
        ("legacy.literal.pickMinimumPrecision", "true", "false"),
        ("legacy.negativeIndexInArrayInsert", "false", "true"),
        ("legacy.timeParserPolicy", "legacy", "EXCEPTION"),
        ("parquet.outputTimestampType", "TIMESTAMP_MICROS", "TIMESTAMP_MILLIS"),
    ],
)
def test_only_what_is_implemented_is_taken(key, taken, refused):
    assert Settings({f"spark.sql.{key}": taken})[f"spark.sql.{key}"] == taken
    with pytest.raises(Unsupported, match=f"{key}={refused}"):
        Settings({f"spark.sql.{key}": refused})


def test_every_default_can_be_set():
    assert dict(Settings(DEFAULTS | FIXED)) == DEFAULTS | FIXED


def test_a_bad_boolean_is_refused_as_it_is_set():
    with pytest.raises(AnalysisError, match="true or false"):
        Settings({"spark.databricks.delta.schema.autoMerge.enabled": "yes"})
