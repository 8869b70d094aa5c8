import pytest

from lochan.sql.script import Statement, is_complete, split_statements


def test_splits_outside_quotes_and_comments():
    script = "\ufeff--;\r\nselect ';', `;` /* ; /* ; */ ; */ 1;;\r\n\r\nselect\n'\\';' ; -- b\nend"
    assert split_statements(script) == [
        Statement("select ';', `;` /* ; /* ; */ ; */ 1", 2, 1),
        Statement("select\n'\\';'", 4, 1),
        Statement("end", 6, 1),
    ]


def test_an_open_quote_runs_to_the_end():
    assert split_statements("select 'a; delete from t;") == [
        Statement("select 'a; delete from t;", 1, 1)
    ]


@pytest.mark.parametrize("text", ["", "-- a", "select 1;", "select 1; -- a"])
def test_complete(text):
    assert is_complete(text)


@pytest.mark.parametrize("text", ["select 1", "select ';", "select 1; /* ;", "a; b", "a -- ;"])
def test_incomplete(text):
    assert not is_complete(text)
