"""Concurrent writers, failures, and what a commit leaves behind."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count, groupby

import pytest

from lochan.core.errors import ConflictError
from lochan.storage.local import LocalStorage
from lochan.tables.hudi import records
from lochan.tables.hudi.instant_files import serialize
from lochan.tables.hudi.instant_writer import InstantWriter
from lochan.tables.hudi.transaction import HudiTransaction
from tests.hudi.support import files, options, rows, save

OPTIONS = options(partition="p")


@pytest.fixture(autouse=True)
def few_attempts(monkeypatch):
    monkeypatch.setattr("lochan.session.session.ATTEMPTS", 2)


@pytest.fixture
def path(db, tmp_path):
    save(db, "select id, 1 ts, id p from values (1), (2) v(id)", tmp_path / "t", OPTIONS)
    return tmp_path / "t"


def versions(db, path):
    return rows(db, f"select id, ts from hudi.`{path}`")


def before(monkeypatch, owner, name, action):
    """Runs the action once, just before the method's next call."""
    method = getattr(owner, name)

    def interposed(*arguments):
        monkeypatch.setattr(owner, name, method)
        action()
        return method(*arguments)

    monkeypatch.setattr(owner, name, interposed)


def test_racing_upserts_lose_no_row_and_duplicate_no_key(db, tmp_path):
    def write(number):
        query = f"select id, {number} ts, 1 p from values (0), ({number}) v(id)"
        save(db, query, tmp_path / "t", OPTIONS)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(1, 7)))
    assert versions(db, tmp_path / "t") == [(0, 6), *((n, n) for n in range(1, 7))]


def test_an_update_never_undoes_a_concurrent_commit(db, path, monkeypatch):
    def race():
        save(db, "select 1 id, 5 ts, 1 p union all select 3, 1, 1", path, {})

    before(monkeypatch, HudiTransaction, "apply", race)
    update = f"update hudi.`{path}` set ts = ts + 1 where p = 1"
    try:
        db.sql(update)
    except ConflictError:
        db.sql(update)
    assert versions(db, path) == [(1, 6), (2, 1), (3, 2)]


def test_writes_to_other_partitions_do_not_conflict(db, path, monkeypatch):
    before(
        monkeypatch, HudiTransaction, "apply", lambda: save(db, "select 2 id, 5 ts, 2 p", path, {})
    )
    db.sql(f"delete from hudi.`{path}` where p = 1")
    assert versions(db, path) == [(2, 5)]


def test_a_write_that_spark_rolled_back_is_not_committed(db, path, monkeypatch):
    def always_rolled_back(self, staged):
        publish(self, staged)
        (path / ".hoodie" / f"{self.time}.inflight").unlink()

    listing, publish = files(path), InstantWriter.publish
    monkeypatch.setattr(InstantWriter, "publish", always_rolled_back)
    with pytest.raises(ConflictError, match="rolled back"):
        save(db, "select 1 id, 2 ts, 1 p union all select 3, 1, 3", path, {})
    assert files(path) == listing


class Killed(BaseException):
    pass


@pytest.mark.parametrize("cleans_up", [True, False])
def test_replacing_a_table_leaves_the_old_one_or_the_new(db, path, monkeypatch, cleans_up):
    def failing(method):
        def call(self, target, *arguments):
            calls.append(target)
            if len(calls) == step or (len(calls) > step and not cleans_up):
                if method.__name__ == "publish":
                    method(self, target[: len(target) // 2])
                raise Killed
            return method(self, target, *arguments)

        return call

    outcomes = []
    for step in count(1):
        copy, calls = shutil.copytree(path, path.with_name(f"t{step}")), []
        with monkeypatch.context() as patch, suppress(Killed):
            for name in ("publish", "delete_tree", "delete"):
                patch.setattr(LocalStorage, name, failing(getattr(LocalStorage, name)))
            save(db, "select 7 id, 1 ts, '1/a' q", copy, options(partition="q"), "overwrite")
        outcomes.append(rows(db, f"select id from hudi.`{copy}`"))
        if len(calls) < step:
            break
    assert [found for found, _ in groupby(outcomes)] == [[(1,), (2,)], [(7,)]]
    assert len(list(copy.rglob("*.parquet"))) == 1


def test_a_killed_writer_neither_shows_nor_blocks(db, path):
    script = f"""
import os, lochan
from lochan.tables.hudi.instant_writer import InstantWriter
InstantWriter.complete = lambda *_: os._exit(9)
lochan.connect().sql("insert into hudi.`{path}` values (1, 9, 1), (3, 9, 3)")
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=path.parent).returncode == 9
    save(db, "select 1 id, 2 ts, 1 p", path, {})
    assert versions(db, path) == [(1, 2), (2, 1)]


def test_an_instant_follows_one_from_a_clock_that_is_ahead(db, path):
    (path / ".hoodie" / "29991231235959999.commit.requested").touch()
    save(db, "select 1 id, 2 ts, 1 p", path, {})
    assert max(path.glob(".hoodie/*.commit")).stem == "30000101000000000"


def test_the_metadata_table_is_dropped_only_by_a_commit(db, path, caplog):
    config, metadata = path / ".hoodie" / "hoodie.properties", path / ".hoodie" / "metadata"
    config.write_text(config.read_text() + "hoodie.table.metadata.partitions=files\n")
    (metadata / "files").mkdir(parents=True)
    db.sql(f"delete from hudi.`{path}` where id = 9")
    assert metadata.exists()
    db.sql(f"delete from hudi.`{path}` where id = 1")
    assert not metadata.exists()
    assert "hoodie.table.metadata.partitions=\n" in config.read_text()
    assert [(r.name, r.levelname) for r in caplog.records] == [("lochan", "WARNING")]


def test_a_file_group_that_waits_for_clustering_is_left_alone(db, path):
    [file] = path.glob("1/*.parquet")
    planned = records.SliceInfo("1", file.name.partition("_")[0], str(file), [])
    plan = records.ClusteringPlan([records.ClusteringGroup([planned])], None)
    request = serialize(records.RequestedReplaceMetadata("CLUSTER", plan))
    (path / ".hoodie" / "20990101000000000.replacecommit.requested").write_bytes(request)

    with pytest.raises(ConflictError, match="clustered"):
        save(db, "select 1 id, 2 ts, 1 p", path, {})
    save(db, "select 3 id, 1 ts, 1 p", path, {})
    assert list(path.glob(f"1/{planned.file_id}*")) == [file]
    assert versions(db, path) == [(1, 1), (2, 1), (3, 1)]
