"""Merge-on-read: log files, their merging, incremental queries and compaction."""

import random
import shutil
from pathlib import Path

import pytest
from hudi import HudiTableBuilder

from lochan.core.errors import LochanError, Unsupported
from lochan.tables.hudi import log_format
from lochan.tables.hudi.merge_on_read import MergeOnReadWriter
from lochan.tables.hudi.services import compaction
from tests.hudi.merge_on_read_support import (
    SPARK_DIGESTS,
    digest,
    mor_table,
    open_table,
    upsert_and_delete,
)
from tests.hudi.support import load, rows, unpack

INCREMENTAL = "hudi_table_changes('{}', 'latest_state', {})"


def state(db, path):
    return sorted(db.sql(f"select id, ts, v from hudi.`{path}`").rows())


def peer_state(path):
    batches = HudiTableBuilder.from_base_uri(str(path)).build().read()
    return sorted((r["id"], r["ts"], r["v"]) for batch in batches for r in batch.to_pylist())


def logs(path):
    return sorted(path.rglob(".*.log.*"))


def commits(path):
    found = [*path.glob(".hoodie/*commit"), *path.glob(".hoodie/timeline/*commit")]
    return sorted(found)


def moved(path):
    """Where no cache has seen it."""
    return path.rename(path.with_name(f"{path.name}_"))


@pytest.fixture(params=[6, 9])
def path(request, db, tmp_path):
    """A base file of the keys 1 to 3, a log that updates 1, and a log that deletes 2."""
    path = mor_table(db, tmp_path / "t", request.param)
    db.sql("insert into t values (1, 5, 'a'), (2, 5, 'a'), (3, 5, 'a')")
    db.sql("insert into t values (1, 6, 'b'), (3, 4, 'stale')")
    db.sql("delete from t where id = 2")
    return path


LATEST = [(1, 6, "b"), (3, 5, "a")]


@pytest.mark.parametrize("name", SPARK_DIGESTS)
def test_tables_that_spark_wrote(db, shared, tmp_path, name):
    path = unpack(shared, name, tmp_path / "t")
    assert digest(db.sql(f"select * from hudi.`{path}`")) == SPARK_DIGESTS[name]
    upsert_and_delete(db, path)


def test_changes_go_to_logs(db, path):
    assert (len(logs(path)), len(list(path.glob("*.parquet")))) == (2, 1)
    assert state(db, path) == peer_state(path) == LATEST
    assert rows(db, "select count(*) from t") == [(2,)]
    assert rows(db, "select id from t where v = 'a'") == [(3,)]


def test_read_optimized_and_time_travel(db, path):
    first = [(key, "a") for key in (1, 2, 3)]
    assert rows(db, "select id, v from hudi_query('t', 'read_optimized')") == first
    times = [commit.name[:17] for commit in commits(path)]
    assert rows(db, f"select id, v from t timestamp as of '{times[0]}'") == first
    assert rows(db, f"select id, v from t timestamp as of '{times[1]}'") == [(1, "b"), *first[1:]]
    db.sql("set hoodie.datasource.query.type=read_optimized")
    with pytest.raises(LochanError, match="without its logs"):
        db.sql("update t set v = 'x'")


def test_incremental(db, path):
    def changed(*bounds):
        source = INCREMENTAL.format(path, ", ".join(map(repr, bounds)))
        return rows(db, f"select id, v from {source}")

    times = [commit.stem[-17:] for commit in commits(path)]
    assert changed("earliest") == [(1, "b"), (3, "a")]
    assert changed("earliest", times[0]) == [(1, "a"), (2, "a"), (3, "a")]
    assert changed(times[0]) == changed(times[0], times[1]) == [(1, "b")]
    assert changed(times[1]) == changed(times[2]) == []
    with pytest.raises(Unsupported, match="cdc"):
        db.sql("select * from hudi_table_changes('t', 'cdc', 'earliest')").rows()
    with pytest.raises(LochanError, match="instanttime"):
        load(db, path, {"hoodie.datasource.query.type": "incremental"}).rows()


def test_the_log_of_a_pending_commit_does_not_count(db, path):
    commits(path)[2].unlink()
    assert state(db, path) == [(1, 6, "b"), (2, 5, "a"), (3, 5, "a")]
    db.sql("update t set v = 'c' where id = 3")
    assert state(db, path) == [(1, 6, "b"), (2, 5, "a"), (3, 5, "c")]


def archive(path, count):
    for commit in commits(path)[:count]:
        for file in commit.parent.glob(f"{commit.name[:17]}*"):
            file.unlink()
    return moved(path)


def test_logs_older_than_the_active_timeline(db, path):
    path = archive(path, 2)
    assert state(db, path) == LATEST
    [log, _] = logs(path)
    [block] = log_format.parse(log.read_bytes())
    log.write_bytes(log.read_bytes()[:-20])
    path = moved(path)
    with pytest.raises(LochanError, match=log.name):
        state(db, path)

    # The same damage does no harm once it is known to be that of a write that was rolled back.
    header = {log_format.INSTANT: "1", log_format.TARGET_INSTANT: block.header[log_format.INSTANT]}
    rollback = log_format.serialize(log_format.COMMAND_BLOCK, header, b"")
    (path / log.name.replace(".log.1", ".log.9")).write_bytes(rollback)
    assert state(db, moved(path)) == [(1, 5, "a"), (3, 5, "a")]


def test_a_listed_log_that_is_then_rolled_back(db, path):
    db.sql("update t set v = 'c' where id = 3")
    failed = commits(path)[-1]
    failed.unlink()
    path = archive(path, 2)
    assert state(db, path) == LATEST
    for file in [logs(path)[-1], *path.glob(f".hoodie/**/{failed.name[:17]}*")]:
        file.unlink()
    db.sql(f"update hudi.`{path}` set v = 'b' where id = 1")
    assert state(db, path) == LATEST


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        # This one has the overwrite payload, under which only log records are compared.
        ("deletes_v6", {1: "stale", 2: "new", 4: "back", 5: "new", 6: "base"}),
        ("deletes_v9", {1: "base", 2: "new", 3: "base", 5: "new", 6: "base"}),
        ("partial_v9", {0: "part log", 1: "log log", 2: "part base", 3: "base base"}),
    ],
)
def test_logs_that_spark_wrote(db, tmp_path, name, expected):
    """tests/spark/test_hudi_merge_on_read.py makes these tables, and has Spark read them."""
    shutil.unpack_archive(Path(__file__).with_name("spark_tables") / f"{name}.zip", tmp_path / "t")
    value = "v || ' ' || w" if "partial" in name else "v"
    assert dict(rows(db, f"select id, {value} from hudi.`{tmp_path}/t` where id < 7")) == expected


def test_merging_by_position_agrees_with_merging_by_key(db, tmp_path, monkeypatch):
    archive = Path(__file__).with_name("spark_tables") / "deletes_v9.zip"
    shutil.unpack_archive(archive, path := tmp_path / "t")
    blocks = [block for log in logs(path) for block in log_format.parse(log.read_bytes())]
    assert all(log_format.POSITIONS in block.header for block in blocks)
    by_position = db.sql(f"select * from hudi.`{path}`").rows()
    monkeypatch.setattr(log_format, "POSITIONS", -1)
    assert db.sql(f"select * from hudi.`{moved(path)}`").rows() == by_position


@pytest.mark.parametrize("writes_log", [False, True])
def test_rows_with_one_key_that_spark_logged_by_position(db, tmp_path, monkeypatch, writes_log):
    """Spark updated both rows of the key 1, and deleted both of 2. The answers are Hudi 1.2's."""
    archive = Path(__file__).with_name("spark_tables") / "repeated_keys_v9.zip"
    shutil.unpack_archive(archive, path := tmp_path / "t")
    query = f"select id, v from hudi.`{path}`"
    assert sorted(rows(db, query)) == [(1, "new"), (1, "new"), (3, "a")]
    if writes_log:  # as a writer that gives no positions would
        monkeypatch.setattr(MergeOnReadWriter, "_ambiguous", lambda *_: set())
    db.sql(f"update hudi.`{path}` set v = 'z' where id = 3")
    second = [(1, "b"), (2, "b")] if writes_log else [(1, "new")]
    assert sorted(rows(db, query)) == sorted([(1, "new"), (3, "z"), *second])
    assert len(logs(path)) == 2 + writes_log


def test_a_key_that_comes_back_stays_in_one_base_file(db, path):
    db.sql("insert into t values (2, 1, 'back')")
    expected = [(1, 6, "b"), (2, 1, "back"), (3, 5, "a")]
    assert state(db, path) == peer_state(path) == expected
    assert rows(db, "select id, ts, v from hudi_query('t', 'read_optimized')") == expected


@pytest.mark.parametrize("statement", ["update t set v = 'x'", "delete from t"])
def test_one_of_two_rows_with_one_key(db, tmp_path, statement):
    path = mor_table(db, tmp_path / "t", 6)
    db.sql("set hoodie.spark.sql.insert.into.operation=insert")
    db.sql("insert into t values (1, 1, 'a'), (1, 2, 'b')")
    db.sql(f"{statement} where ts = 2")
    assert state(db, path) == [(1, 1, "a"), (1, 2, "x")][: 2 if "update" in statement else 1]


def test_compaction_leaves_later_logs_in_force(db, path):
    db.sql("set hoodie.compact.inline=false")
    table = open_table(db, path)
    assert not compaction.is_due(table)
    time = compaction.schedule(table)
    assert compaction.schedule(table) is None
    db.sql("update t set v = 'c' where id = 3")
    expected = [(1, 6, "b"), (3, 5, "c")]
    assert state(db, path) == expected
    compaction.run(table, time)
    assert state(db, path) == peer_state(path) == expected
    assert rows(db, "select id, ts, v from hudi_query('t', 'read_optimized')") == LATEST
    compaction.run(table, compaction.schedule(table))
    assert rows(db, "select id, ts, v from hudi_query('t', 'read_optimized')") == expected


def test_the_fifth_delta_commit_compacts(db, path):
    db.sql("update t set v = 'c' where id = 3")
    assert [commit.suffix for commit in commits(path)] == [".deltacommit"] * 4
    db.sql("update t set v = 'd' where id = 3")
    assert commits(path)[-1].suffix == ".commit"
    assert rows(db, "select v from hudi_query('t', 'read_optimized')") == [("b",), ("d",)]


@pytest.mark.parametrize(
    ("version", "more"),
    [
        (6, "'hoodie.populate.meta.fields'='false'"),
        (6, "recordMergeMode='COMMIT_TIME_ORDERING'"),
        (8, "recordMergeMode='EVENT_TIME_ORDERING'"),
    ],
)
def test_random_changes_agree_with_a_model(db, tmp_path, version, more):
    path, chance, model = mor_table(db, tmp_path / "t", version, more), random.Random(version), {}
    for step in range(9):
        keys = chance.sample(range(8), 8 if step == 0 else 2)
        if step % 3 == 2:
            db.sql(f"delete from t where id = {keys[0]}")
            model.pop(keys[0], None)
        else:
            batch = [(key, chance.randrange(4), str(step)) for key in keys]
            db.sql(f"insert into t values {', '.join(map(repr, batch))}")
            wins = (r for r in batch if "COMMIT" in more or r[1] >= model.get(r[0], r)[1])
            model |= {row[0]: row for row in wins}
        assert state(db, path) == sorted(model.values())
    assert logs(path)


@pytest.mark.parametrize("source", ["lochan", "mor_v6_trips_8i1u"])
def test_damage_is_an_error_or_loses_no_row(db, request, tmp_path, source):
    if source == "lochan":
        path = mor_table(db, tmp_path / "t", 6)
        db.sql("insert into t values (1, 5, 'a'), (2, 5, 'a'), (3, 5, 'a')")
        db.sql(
            "merge into t using (select id from range(1, 3)) s on t.id = s.id"
            " when matched and s.id = 1 then delete when matched then update set v = 'b'"
        )
    else:
        path = unpack(request.getfixturevalue("shared"), source, tmp_path / "t")
    [log], count, chance = logs(path), state_size(db, path), random.Random(4)
    name, whole = log.relative_to(path), log.read_bytes()
    for attempt in range(40):
        data, at = bytearray(whole), chance.randrange(len(whole) if attempt % 2 else 60)
        if is_cut := attempt % 3 == 0:
            del data[at:]
        else:
            data[at : at + 4] = chance.choice([b"\x7f\xff\xff\xff", chance.randbytes(4)])
        path = path.rename(tmp_path / str(attempt))
        (path / name).write_bytes(data)
        try:
            outcome = state_size(db, path)
        except LochanError as error:
            outcome = log.name in str(error) and "named"
        # Blocks have no checksum, so a value may change unseen.
        assert outcome == "named" or (not is_cut and outcome >= count), attempt
    (path / name).unlink()
    with pytest.raises(LochanError, match="is missing"):
        state_size(db, moved(path))


def state_size(db, path):
    return db.sql(f"select * from hudi.`{path}`").to_arrow().num_rows


@pytest.mark.parametrize("kind", ["cow", "mor"])
def test_files_are_pruned_by_column_range(db, tmp_path, kind):
    path = tmp_path / "t"
    db.sql(
        f"create table t using hudi partitioned by (p) location '{path}'"
        f" tblproperties (type='{kind}', primaryKey='id') as select id, string(id) s,"
        " date_add(date'2020-01-01', int(id)) d, nullif(id, 4) n, id p from range(10)"
    )
    db.sql("update t set s = 'moved' where id = 5")
    tests = ["id = 3", "s = 'moved'", "d > date'2020-01-09'", "n is null"]
    expected = [[(3,)], [(5,)], [(9,)], [(4,)]]
    assert [rows(db, f"select id from t where {test}") for test in tests] == expected
    shutil.rmtree(path / "p=0")
    assert [rows(db, f"select id from t where {test}") for test in tests] == expected
    with pytest.raises(LochanError, match="p=0"):
        rows(db, "select id from t where id < 3")


def test_a_merge_that_sets_some_columns_under_a_global_index(db, tmp_path):
    db.sql("set hoodie.index.type=GLOBAL_BLOOM")
    db.sql("set hoodie.bloom.index.update.partition.path=false")
    db.sql(
        "create table cards (id int, holder string, bal int, ts bigint, region string)"
        " using hudi partitioned by (region)"
        " tblproperties (type='mor', primaryKey='id', preCombineField='ts')"
    )
    db.sql("insert into cards values (1, 'h1', 10, 1, 's')")
    db.sql(
        "merge into cards t using (select 1 id, 25 bal, 2L ts) s on t.id = s.id"
        " when matched then update set t.bal = s.bal, t.ts = s.ts"
    )
    assert rows(db, "select id, holder, bal, ts, region from cards") == [(1, "h1", 25, 2, "s")]


def test_logs_from_before_a_column_was_added(db, path):
    db.sql("alter table t add columns (extra struct<a: int>)")
    db.sql("update t set extra = named_struct('a', 7) where id = 3")
    assert rows(db, "select id, v, extra.a from t") == [(1, "b", None), (3, "a", 7)]


def test_a_group_that_has_only_logs(db, path):
    commit = commits(path)[0]
    for file in [*commit.parent.glob(f"{commit.name[:17]}*"), *path.glob("*.parquet")]:
        file.unlink()
    path = moved(path)
    compacted = f"select id, v from hudi_query('{path}', 'read_optimized')"
    assert state(db, path) == [(1, 6, "b")]
    assert rows(db, compacted) == []
    db.sql(f"update hudi.`{path}` set v = 'c'")
    table = open_table(db, path)
    compaction.run(table, compaction.schedule(table))
    assert rows(db, compacted) == [(1, "c")]
