"""VACUUM deletes what nothing needs, and only that."""

import os
import subprocess
import sys
import time

import pytest

import lochan
from lochan import LochanError
from lochan.core import types as t
from lochan.plan import operators as op
from lochan.plan.typed import literal, new_column
from lochan.tables.table import Operation
from tests.delta.model import UNGUARDED
from tests.delta.tables import actions, commit_path, data_files, peer_rows, put_commit, rows

DAY = 86_400


def vacuum(db, table="t", more=""):
    db.sql(UNGUARDED)
    time.sleep(0.002)  # times are in milliseconds, and only what is older than now may go
    return [path for (path,) in db.sql(f"vacuum {table} retain 0 hours {more}").rows()]


def age(days, *paths):
    for path in paths:
        os.utime(path, (time.time() - days * DAY,) * 2)


def stray(path, days=30):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("x")
    age(days, path)
    return path


@pytest.fixture
def dead(db, path):
    """The table `t`, which has one live file, and the file that an overwrite removed."""
    db.sql("create table t using delta as select 1 a")
    [file] = data_files(path)
    db.sql("insert overwrite t values (2)")
    return file


def test_a_dry_run_lists_what_a_real_one_deletes(db, path, dead):
    (path / "empty").mkdir()
    size = dead.stat().st_size
    assert vacuum(db, more="dry run") == [f"file:{dead}", f"file:{path}/empty"]
    assert dead.exists()
    assert vacuum(db) == [f"file:{path}"]
    assert not dead.exists() and not (path / "empty").exists()
    assert peer_rows(path) == [(2,)]
    end, start = db.sql("describe history t limit 2").to_arrow().to_pylist()
    assert (start["version"], start["operation"], end["operation"]) == (
        2,
        "VACUUM START",
        "VACUUM END",
    )
    assert dict(start["operationMetrics"]) == {
        "numFilesToDelete": "2",
        "sizeOfDataToDelete": str(size),
    }
    assert dict(end["operationMetrics"]) == {"numDeletedFiles": "2", "numVacuumedDirectories": "2"}


@pytest.mark.parametrize("hours", [0, 167])
def test_a_short_retention_is_refused(db, dead, hours):
    with pytest.raises(LochanError, match="at least 168 hours"):
        db.sql(f"vacuum t retain {hours} hours")
    assert dead.exists()


def test_age_counts_from_a_files_removal(db, path, dead):
    age(30, *data_files(path))
    old, new = stray(path / "old.parquet"), stray(path / "new.parquet", days=6)
    hidden = [stray(path / name) for name in ("_keep", ".keep", "_checkpoints/0", "metadata/v1")]
    half_written = stray(path / "_delta_log" / ".lochan-0")
    db.sql("vacuum t")
    assert not old.exists() and not half_written.exists()
    assert all(file.exists() for file in (dead, new, *hidden))


def test_a_long_retention_outlasts_the_tombstones_of_a_checkpoint(db, path):
    db.sql(
        "create table t using delta tblproperties ('delta.checkpointInterval' = '1',"
        " 'delta.deletedFileRetentionDuration' = '0 hours') as select 1 a"
    )
    age(30, *data_files(path))
    db.sql("insert overwrite t values (2)")
    db.sql("insert into t values (3)")
    moved = path.rename(path.with_name("moved"))  # so that its state is read from the checkpoint
    db.sql(f"vacuum delta.`{moved}` retain 48 hours")
    assert rows(db, f"select * from delta.`{moved}` version as of 0") == [(1,)]


def test_deletion_vectors_and_change_data_live_as_long_as_their_versions(db, path):
    db.sql(
        "create table t using delta tblproperties ('delta.enableDeletionVectors' = 'true',"
        " 'delta.enableChangeDataFeed' = 'true') as select id from range(4)"
    )
    db.sql("delete from t where id = 0")
    db.sql("update t set id = 9 where id = 1")
    age(30, *data_files(path), *path.rglob("*.bin"))
    assert db.sql("vacuum t dry run").rows() == []
    assert len(list(path.rglob("*.bin"))) == 2 and list(path.glob("_change_data/*.parquet"))
    vacuum(db)
    assert len(list(path.rglob("*.bin"))) == 1 and not list(path.glob("_change_data/*.parquet"))
    assert peer_rows(path) == [(2,), (3,), (9,)]


@pytest.mark.parametrize("column", ["p", "_p"])
def test_odd_partition_values_through_merge(db, tmp_path, column):
    path = tmp_path / "50%25 of a+b"
    table, values = f"delta.`{path}`", ["a/b", "%41", "&$", "1:2", "a b", "+", "..", "é", None]
    source = ", ".join(f"({i}, {'null' if v is None else repr(v)})" for i, v in enumerate(values))
    source = f"select * from values {source} v(a, {column})"
    db.sql(f"create table {table} using delta partitioned by ({column}) as {source}")
    db.sql(
        f"merge into {table} t using ({source}) s on t.a = s.a"
        " when matched then update set a = -s.a"
    )
    vacuum(db, table)
    assert len(data_files(path)) == len(values)
    assert set(rows(db, f"select * from {table}")) == {(-i, v) for i, v in enumerate(values)}


def test_paths_are_spelled_as_sparks_vacuum_expects(db, path):
    db.sql("create table t using delta partitioned by (p) as select 1 a, '!$&()+,;@é中 |:\u00a0' p")
    assert actions(path, 0, "add")[0]["path"].startswith("p=!$&()+,;@é中%20%7C%253A%C2%A0/")


def test_a_live_file_is_known_however_the_log_spells_it(db, path, dead, tmp_path):
    [add] = actions(path, 1, "add")
    (tmp_path / "alias").symlink_to(path)
    (path / "sub").mkdir()
    (path / "link").symlink_to("d")
    spellings = ["sub/../a", f"file://{path}//%62", f"file:{tmp_path}/alias/c", "link"]
    for name in "abcd":
        (path / name).write_bytes((path / add["path"]).read_bytes())
    put_commit(path, 2, *({"add": add | {"path": spelling}} for spelling in spellings))
    vacuum(db)
    assert not dead.exists()
    assert rows(db, "select * from t") == [(2,)] * 5


@pytest.mark.parametrize("kind", ["full", "lite"])
def test_it_never_leaves_the_folder(db, path, dead, tmp_path, kind):
    outside = [stray(tmp_path / "outside" / name) for name in "abc"]
    (path / "door").symlink_to(tmp_path / "outside")
    removed = [f"file:{outside[0]}", "../../outside/b", "door/c", "door", "_delta_log/../.."]
    tombstone = {"deletionTimestamp": 1, "dataChange": True}
    put_commit(path, 2, *({"remove": tombstone | {"path": name}} for name in removed))
    untracked = stray(path / "untracked")
    vacuum(db, more=kind)
    assert all(file.exists() for file in outside) and not dead.exists()
    assert untracked.exists() == (kind == "lite")


@pytest.mark.parametrize("format", ["delta", "hudi", "parquet"])
def test_a_table_inside_the_folder_is_left_alone(db, path, dead, format):
    db.sql(f"create table inner using {format} location '{path}/in/side' as select 5 id")
    if format != "parquet":  # the others are known by their logs
        db.sql("drop table inner")
    vacuum(db)
    assert rows(db, f"select id from {format}.`{path}/in/side`") == [(5,)]
    assert not dead.exists()


def test_clones_keep_their_files_until_they_are_gone(db, path, dead, tmp_path):
    db.sql("create table c shallow clone t version as of 0")
    with lochan.connect({"spark.sql.warehouse.dir": str(tmp_path / "other")}) as other:
        other.sql(f"create table second shallow clone delta.`{path.with_name('c')}`")
        db.sql("drop table c")
        vacuum(db)
        assert rows(other, "select * from second") == [(1,)]
        other.sql("drop table second")
    vacuum(db)
    assert not dead.exists()


def test_a_clone_that_another_engine_made_is_found_in_the_catalog(db, path, dead, tmp_path):
    first = [{kind: actions(path, 0, kind)[0]} for kind in ("protocol", "metaData")]
    add = actions(path, 0, "add")[0] | {"path": f"file:{dead}"}
    put_commit(tmp_path / "c", 0, *first, {"add": add})
    db.sql(f"create table c using delta location '{tmp_path}/c'")
    vacuum(db)
    assert rows(db, "select * from c") == [(1,)]


def test_a_running_write_keeps_its_files(db, path, dead, open_table):
    time.sleep(0.02)  # the clock of files is coarse
    with open_table().snapshot().begin(Operation("insert")) as transaction:
        transaction.append(op.Values((new_column("a", t.INT),), ((literal(3, t.INT),),)))
        with open_table().storage.staging(str(path)) as staging:
            time.sleep(0.02)
            vacuum(db)
            assert os.path.isdir(staging)
        transaction.commit()
    assert peer_rows(path) == [(2,), (3,)]
    assert not dead.exists()


def test_a_writer_is_waited_for_until_it_dies(db, path, dead):
    script = (
        "import sys; from lochan.storage.local import LocalStorage as S\n"
        "with S().writing(sys.argv[1]), S().staging(sys.argv[1]) as staging:\n"
        "    open(staging + '/staged', 'w'); open(sys.argv[1] + '/published', 'w')\n"
        "    print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, path], **pipes) as writer:
        writer.stdout.readline()
        vacuum(db)
        assert list(path.glob(".lochan-*/staged")) and (path / "published").exists()
        writer.kill()
    vacuum(db)
    assert not list(path.glob(".lochan-*")) and not (path / "published").exists()


@pytest.mark.parametrize("readers", [[], ["vacuumProtocolCheck"]])
def test_an_unknown_writer_feature_stops_it(db, path, dead, readers):
    protocol = {"minReaderVersion": 3, "minWriterVersion": 7, "readerFeatures": readers}
    put_commit(path, 2, {"protocol": protocol | {"writerFeatures": [*readers, "sideFiles"]}})
    with pytest.raises(LochanError, match="sideFiles"):
        vacuum(db)
    assert dead.exists() and not commit_path(path, 3).exists()


def test_a_put_that_died_in_a_partition_is_cleared_away(db, path):
    db.sql("create table t using delta partitioned by (p) as select 1 a, 2 p")
    (half_written := path / "p=2" / ".lochan-0123").write_bytes(b"PAR1")
    time.sleep(0.02)
    vacuum(db)
    assert not half_written.exists() and rows(db, "select * from t") == [(1, 2)]
