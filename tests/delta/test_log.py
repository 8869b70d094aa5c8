"""Replaying the log, keeping its state, and travelling in it."""

import json
import os
import shutil

import deltalake
import pytest

from lochan import LochanError
from tests.delta.tables import (
    actions,
    commit_path,
    data_files,
    peer_append,
    peer_rows,
    put_commit,
    rows,
)


def ids(db, table, clause=""):
    return sorted(row[0] for row in db.sql(f"select id from delta.`{table}` {clause}").rows())


def fresh_copy(path, name="copy"):
    """The same table where this process has not seen it."""
    return shutil.copytree(path, path.parent / name)


@pytest.fixture
def three(db, path):
    """Versions 0 to 2, each of which adds its own number."""
    db.sql("create table t using delta as select 0L id")
    db.sql("insert into t values (1)")
    db.sql("insert into t values (2)")
    return path


def test_takes_turns_with_another_writer(db, three):
    peer_append(three, id=[3])
    assert ids(db, three) == [0, 1, 2, 3]
    deltalake.DeltaTable(three).delete("id = 1")
    deltalake.DeltaTable(three).create_checkpoint()
    db.sql("insert into t values (4)")
    assert ids(db, three) == ids(db, fresh_copy(three)) == [0, 2, 3, 4]
    assert peer_rows(three) == [(0,), (2,), (3,), (4,)]


def test_notices_a_table_made_again_at_the_same_version(db, three):
    assert ids(db, three) == [0, 1, 2]
    shutil.rmtree(three)
    with pytest.raises(LochanError, match="PATH_NOT_FOUND"):
        ids(db, three)
    for value in (7, 8, 9):
        peer_append(three, id=[value])
    assert ids(db, three) == [7, 8, 9]


def test_a_checkpoint_holds_the_whole_state(db, path):
    db.sql(
        "create table t (id int, p string) using delta partitioned by (p)"
        " tblproperties ('delta.checkpointInterval' = '4')"
    )
    db.sql("insert into t values (1, 'a'), (2, null), (3, 'c')")
    put_commit(path, 2, {"txn": {"appId": "stream", "version": 5}})
    db.sql("delete from t where id = 1")
    db.sql("insert into t values (4, 'a')")
    copy = fresh_copy(path)
    for version in range(4):
        commit_path(copy, version).unlink()
    assert peer_rows(copy) == rows(db, f"select * from delta.`{copy}`")
    assert peer_rows(copy) == [(2, None), (3, "c"), (4, "a")]
    assert deltalake.DeltaTable(copy).transaction_version("stream") == 5
    summary = json.loads((copy / "_delta_log" / "_last_checkpoint").read_text())
    # Three files, a tombstone, and one each of protocol, metaData and txn.
    assert (summary["version"], summary["size"]) == (4, 7)
    with pytest.raises(LochanError, match=r"Available versions: \[4, 4\]"):
        ids(db, copy, "version as of 2")


def test_an_incomplete_checkpoint_and_its_pointer_are_passed_over(db, three):
    copy = fresh_copy(three)
    (copy / "_delta_log" / f"{2:020}.checkpoint.{1:010}.{2:010}.parquet").write_bytes(b"")
    (copy / "_delta_log" / "_last_checkpoint").write_text('{"version": 2, "parts": 2}')
    assert ids(db, copy) == [0, 1, 2]


def test_a_log_compaction_file_stands_for_its_commits(db, three):
    db.sql("insert into t values (3)")
    copy = fresh_copy(three)
    compacted = "".join(commit_path(copy, version).read_text() for version in (1, 2))
    (copy / "_delta_log" / f"{1:020}.{2:020}.compacted.json").write_text(compacted)
    commit_path(copy, 2).unlink()
    assert ids(db, copy) == [0, 1, 2, 3]
    assert ids(db, copy, "version as of 1") == [0, 1]


@pytest.mark.parametrize("kept", [None, 0, -20])
def test_a_missing_or_truncated_commit_is_named(db, three, kept):
    damaged = commit_path(fresh_copy(three), 1)
    data = damaged.read_bytes()
    damaged.unlink() if kept is None else damaged.write_bytes(data[:kept])
    with pytest.raises(LochanError, match=damaged.name):
        ids(db, damaged.parents[1])


def test_a_truncated_checkpoint_is_named(db, three):
    deltalake.DeltaTable(three).create_checkpoint()
    (checkpoint,) = fresh_copy(three).glob("_delta_log/*.parquet")
    checkpoint.write_bytes(checkpoint.read_bytes()[:-100])
    with pytest.raises(LochanError, match=checkpoint.name):
        ids(db, checkpoint.parents[1])


def test_a_missing_data_file_is_named(db, three):
    missing = min(data_files(three))
    missing.unlink()
    with pytest.raises(LochanError, match=missing.name):
        db.sql("select * from t").rows()


def test_absolute_and_escaped_paths(db, three, tmp_path):
    (add,) = actions(three, 1, "add")
    moved = tmp_path / "a b+[1]%é.parquet"
    (three / add["path"]).rename(moved)
    by_scheme = {"path": f"file://{three}/{add['path']}", "dataChange": True}
    put_commit(three, 3, {"remove": by_scheme}, {"add": add | {"path": moved.as_uri()}})
    assert ids(db, three) == [0, 1, 2]
    db.sql("delete from t where id = 1")
    assert actions(three, 4, "remove")[0]["path"] == moved.as_uri()
    assert ids(db, three) == [0, 2]


def test_an_inline_deletion_vector(db, path):
    db.sql("create table t using delta as select id from range(30)")
    (add,) = actions(path, 0, "add")
    features = ["deletionVectors"]
    protocol = {"minReaderVersion": 3, "minWriterVersion": 7}
    protocol |= {"readerFeatures": features, "writerFeatures": features}
    vector = {"storageType": "i", "sizeInBytes": 44, "cardinality": 6}
    vector["pathOrInlineDv"] = "^Bg9^0rr910000000000iXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L"
    put_commit(
        path, 1, {"protocol": protocol}, {"add": add | {"deletionVector": vector}}, {"remove": add}
    )
    assert set(range(30)) - set(ids(db, path)) == {3, 4, 7, 11, 18, 29}
    assert sorted(row[0] for row in peer_rows(path)) == ids(db, path)


def test_time_travel_by_the_times_of_files(db, three):
    for version, second in enumerate((100, 200, 150)):
        os.utime(commit_path(three, version), (second, second))
    as_of = "timestamp as of '1970-01-01 00:{}'".format
    assert ids(db, three, "version as of 1") == [0, 1]
    assert ids(db, three, as_of("03:19")) == [0]
    assert ids(db, three, as_of("03:20")) == [0, 1]
    assert ids(db, three, as_of("03:20.001")) == [0, 1, 2]
    with pytest.raises(LochanError, match="EARLIER_THAN_COMMIT_RETENTION"):
        ids(db, three, as_of("01:39"))
    with pytest.raises(LochanError, match="GREATER_THAN_COMMIT"):
        ids(db, three, as_of("04:00"))
    with pytest.raises(LochanError, match="DELTA_VERSION_NOT_FOUND"):
        ids(db, three, "version as of 3")
    assert ids(db, three) == [0, 1, 2]


def test_time_travel_by_in_commit_timestamps(db, three):
    (metadata,) = actions(three, 0, "metaData")
    metadata["configuration"] = {
        "delta.enableInCommitTimestamps": "true",
        "delta.inCommitTimestampEnablementVersion": "3",
    }
    protocol = {"minReaderVersion": 1, "minWriterVersion": 7}
    protocol["writerFeatures"] = ["inCommitTimestamp"]
    enabling = ({"metaData": metadata}, {"protocol": protocol})
    put_commit(three, 3, {"commitInfo": {"inCommitTimestamp": 1000}}, *enabling)
    remove = {"remove": actions(three, 0, "add")[0]}
    put_commit(three, 4, {"commitInfo": {"inCommitTimestamp": 3000}}, remove)
    assert ids(db, three, "timestamp as of '1970-01-01 00:00:02'") == [0, 1, 2]
    assert ids(db, three, "timestamp as of '1970-01-01 00:00:03'") == [1, 2]


def test_id_mode_matches_fields_by_id_alone(db, path):
    db.sql(
        "create table t using delta tblproperties ('delta.columnMapping.mode' = 'id')"
        " as select 1 a, named_struct('x', 2, 'y', 'z') s"
    )
    (metadata,) = actions(path, 0, "metaData")
    metadata["schemaString"] = metadata["schemaString"].replace('"col-', '"other-')
    put_commit(path, 1, {"metaData": metadata})
    assert rows(db, "select * from t") == [(1, {"x": 2, "y": "z"})]
