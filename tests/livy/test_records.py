"""The state folder's bounds, and redaction."""

import sqlite3
from contextlib import closing

import pytest

from lochan.core.errors import LochanError
from lochan.core.secrets import REDACTED
from lochan.jobs.livy import store as stores
from lochan.jobs.livy.process import LINE_BYTES, split_lines
from lochan.jobs.livy.records import Record, Statement
from lochan.jobs.redaction import Redactor


@pytest.fixture
def store(tmp_path):
    with closing(stores.Store(tmp_path)) as store:
        yield store


def added(store, ended=None):
    store.add(record := Record("batches", -1, None, None, {}, 0, ended=ended))
    store.save(record)
    return record


@pytest.mark.parametrize(
    ("start", "size", "page"),
    [
        (-1, 2, (3, "de")),
        (1, 2, (1, "bc")),
        (4, 9, (4, "e")),
        (9, 2, (9, "")),
        (-1, -1, (0, "abcde")),
    ],
)
def test_log_pages(store, start, size, page):
    record = added(store)
    store.append_log(record, list("ab"))
    store.append_log(record, list("cde"))
    assert store.log(record, start, size) == (page[0], 5, list(page[1]))


def test_a_log_keeps_its_end(store, monkeypatch):
    monkeypatch.setattr(stores, "LOG_BYTES", 100)
    record = added(store)
    for number in range(1000, 1100):
        store.append_log(record, [str(number)])
    assert store.log(record, 0) == (0, 3, ["[98 earlier lines were dropped]", "1098", "1099"])


def test_a_long_line_is_cut():
    chunks = [b"a\nb ", *[b"x" * LINE_BYTES] * 3, b"\nc"]
    lines = [line for lines in split_lines(iter(chunks)) for line in lines]
    assert lines == [b"a", b"b [a long line was cut]", b"c"]


def test_only_ended_jobs_and_statements_are_dropped(store, monkeypatch):
    monkeypatch.setattr(stores, "STATEMENTS", 2)
    running, *_ = (added(store, ended) for ended in (None, 5, 3, 4))
    store.keep_newest("batches", 2)
    assert [record.id for record in store.page("batches")] == [0, 1, 3]
    for id in range(5):
        store.save_statement(running, Statement(id, "", completed=id))
    assert store.statement_ids(running) == [0, 3, 4]


def test_a_record_of_the_first_release_opens(store, tmp_path):
    stored = (
        '{"collection":"batches","id":0,"name":null,"owner":"ann","request":{"proxyUser":"bo"},'
        '"created":1,"state":"success","started":2,"ended":3,"exit_code":0,"app_id":null,'
        '"spark_ui_url":null}'
    )
    added(store)
    with closing(sqlite3.connect(tmp_path / "jobs.db")) as db, db:
        db.execute("UPDATE jobs SET record = ?", (stored.encode(),))
    record = store.find("batches", 0)
    assert (record.owner, record.state, record.proxy_user) == ("ann", "success", None)


def test_a_newer_format_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "jobs.db")) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(LochanError, match="from a newer Lochan"):
        stores.Store(tmp_path)


def test_a_folder_of_the_users_is_not_emptied(tmp_path):
    (tmp_path / "scratch").mkdir()
    (tmp_path / "scratch" / "mine").touch()
    with pytest.raises(LochanError, match="scratch"):
        stores.Store(tmp_path)
    assert (tmp_path / "scratch" / "mine").exists()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("it is known-value.", "it is #."),
        ("key line two", "#"),
        ("fs.s3a.secret.key=abc/d, x=1", "fs.s3a.secret.key=#, x=1"),
        ('{"password": "a b", "user": "u"}', '{"password": "#", "user": "u"}'),
        ("set('fs.azure.account.key.x', 'abc')", "set('fs.azure.account.key.x', '#')"),
        (
            "jdbc:mysql://user:pw@host/db?password=pw&a=1",
            "jdbc:mysql://user:***@host/db?password=#&a=1",
        ),
        ("Authorization: Bearer abc", "Authorization: Bearer #"),
        ("https://a/b?sv=1&sig=abc", "https://a/b?sv=1&sig=#"),
        (
            "https://a/b?X-Goog-Signature=ab&Signature=cd",
            "https://a/b?X-Goog-Signature=#&Signature=#",
        ),
        ("select('token', 'name') is true", "select('token', 'name') is true"),
    ],
)
def test_redaction(text, shown):
    named = {"a.secret": "known-value", "private.key": "one\nkey line two", "token.on": "true"}
    redactor = Redactor(named.items())
    assert redactor.text(text) == shown.replace("#", REDACTED)
    assert redactor.text(redactor.text(text)) == redactor.text(text)
