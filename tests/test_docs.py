"""The manual's examples run as they are printed."""

import re
from pathlib import Path

import pytest

from lochan.sql.script import split_statements

DOCS = Path(__file__).parents[1] / "docs"


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(), re.S | re.M)


@pytest.mark.parametrize(
    ("page", "shown"), [("delta.md", "(1, 2025-01-01, 9.90)"), ("hudi.md", "(1, 11.0)")]
)
def test_the_opening_sql(db, page, shown):
    *_, last = (db.sql(one.text) for one in split_statements(examples(page, "sql")[0]))
    assert [f"({', '.join(map(str, row))})" for row in last.rows()] == [shown]


@pytest.mark.parametrize(
    ("marker", "printed"), [("saveAsTable", "|  2|"), ("db.register", "[('b',)]")]
)
def test_the_python(tmp_path, monkeypatch, capsys, marker, printed):
    monkeypatch.chdir(tmp_path)
    [example] = (text for text in examples("running.md", "python") if marker in text)
    names = {}
    try:
        exec(example, names)
    finally:
        if "spark" in names:
            names["spark"].stop()
    assert printed in capsys.readouterr().out
