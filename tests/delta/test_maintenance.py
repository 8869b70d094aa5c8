"""History, OPTIMIZE, RESTORE, CLONE, CONVERT and manifests, with `deltalake` as the reader."""

import json
from datetime import date

import deltalake
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lochan import LochanError
from lochan.core.errors import ConflictError
from lochan.tables.delta.maintenance.optimize import optimize
from tests.delta.tables import actions, commit_path, data_files, peer_rows, put_commit, rows

KEEP_MANIFESTS = "'delta.compatibility.symlinkFormatManifest.enabled' = 'true'"
VECTORS = "tblproperties ('delta.enableDeletionVectors' = 'true')"
MAX_SIZE = "set spark.databricks.delta.optimize.maxFileSize = {}"


def run(db, script):
    """The last statement's rows, as dictionaries."""
    for statement in script.split(";"):
        result = db.sql(statement)
    return result.to_arrow().to_pylist()


def metrics(db, script):
    return run(db, script)[0]["metrics"]


def test_history_and_detail_agree_with_deltalake(db, path):
    run(db, "create table t (a int, p int) using delta partitioned by (p) comment 'mine'")
    run(db, "insert into t values (1, 1), (2, 2); delete from t where a = 1")
    peer = deltalake.DeltaTable(path)
    for ours, theirs in zip(run(db, "describe history t"), peer.history(), strict=True):
        for key in ("version", "operation", "readVersion", "isBlindAppend"):
            assert ours[key] == theirs.get(key)
        assert dict(ours["operationParameters"]) == theirs["operationParameters"]
        assert rows(db, f"select * from t timestamp as of '{ours['timestamp']}'") == rows(
            db, f"select * from t version as of {ours['version']}"
        )
    [detail] = run(db, "describe detail t")
    expected = {
        "id": peer.metadata().id,
        "name": "spark_catalog.default.t",
        "description": "mine",
        "partitionColumns": ["p"],
        "numFiles": 1,
        "sizeInBytes": actions(path, 1, "add")[0]["size"],
        "tableFeatures": ["appendOnly", "invariants"],
    }
    assert {key: detail[key] for key in expected} == expected


def test_history_takes_any_commit_info(db, path):
    db.sql("create table t (a int) using delta")
    put_commit(path, 1, {"txn": {"appId": "a", "version": 1}})
    odd = {"operationMetrics": {"n": 1}, "readVersion": "x", "job": {"runId": 7}, "notebook": []}
    put_commit(path, 2, {"commitInfo": odd})
    second, first = run(db, "describe history t limit 2")
    assert (first["version"], first["operation"]) == (1, None)
    assert (second["operationMetrics"], second["job"]["runId"]) == ([("n", "1")], "7")


def test_optimize_names_the_deletion_vector_that_it_purges(db, path):
    run(db, f"create table t (n int) using delta {VECTORS}; insert into t values (10), (20), (30)")
    run(db, "insert into t values (40); delete from t where n = 20")
    assert metrics(db, "optimize t")["deletionVectorStats"]["numDeletionVectorRowsRemoved"] == 1
    removes, [add] = actions(path, 4, "remove"), actions(path, 4, "add")
    vector = actions(path, 3, "add")[0]["deletionVector"]
    assert [one["deletionVector"] for one in removes if "deletionVector" in one] == [vector]
    assert not any(action["dataChange"] for action in (*removes, add))
    assert peer_rows(path) == [(10,), (30,), (40,)]
    assert metrics(db, "optimize t")["numFilesRemoved"] == 0
    assert not commit_path(path, 5).exists()


def test_optimize_packs_the_chosen_partitions_by_size(db, path):
    db.sql(
        "create table t (a int, p string) using delta partitioned by (p)"
        " tblproperties ('delta.appendOnly' = 'true')"
    )
    for a in range(5):
        db.sql(f"insert into t values ({a}, 'x/y'), ({a}, null), ({a}, 'z')")
    before, size = peer_rows(path), actions(path, 1, "add")[0]["size"]
    small = "spark.databricks.delta.optimize.minFileSize"
    assert metrics(db, f"set {small} = {size - 20}; optimize t")["numFilesRemoved"] == 0
    db.sql(f"reset {small}")
    done = metrics(
        db, f"{MAX_SIZE.format(size * 5 // 2)}; optimize t where upper(p) is distinct from 'Z'"
    )
    assert (done["numFilesRemoved"], done["numFilesAdded"], done["partitionsOptimized"]) == (
        8,
        4,
        2,
    )
    assert peer_rows(path) == before


@pytest.mark.parametrize("other", ["insert into t values (3)", "delete from t where a = 1"])
def test_optimize_conflicts_only_with_a_change_to_its_files(db, path, open_table, other):
    run(
        db,
        f"create table t using delta {VECTORS} as values (0), (1) v(a); insert into t values (2)",
    )
    stale = open_table().snapshot()
    db.sql(other)
    expected = peer_rows(path)
    if other.startswith("insert"):
        assert len(optimize(stale, stale.index.files, [], (), False).added) == 1
    else:
        with pytest.raises(ConflictError):
            optimize(stale, stale.index.files, [], (), False)
    assert peer_rows(path) == expected


GRID = (
    "select int(n % 128) x, named_struct('y', lpad(string(n div 128), 3, '0')) s,"
    " n * n % 99991 noise, 1 p from (select id * 7919 % 16384 n from range(16384))"
)


@pytest.mark.parametrize(
    ("clause", "order"), [("partitioned by (p)", "zorder by (x, s.y)"), ("cluster by (x, s.y)", "")]
)
def test_a_point_in_either_column_skips_most_files(db, path, clause, order):
    db.sql(f"create table t using delta {clause} as {GRID}")
    size = sum(file.stat().st_size for file in data_files(path))
    assert metrics(db, f"{MAX_SIZE.format(size // 16)}; optimize t {order}")["numFilesAdded"] == 16
    stats = [json.loads(add["stats"]) for add in actions(path, 1, "add")]
    for x in (5, 70, 120):
        y = f"{x:03}"
        assert sum(s["minValues"]["x"] <= x <= s["maxValues"]["x"] for s in stats) == 4
        assert sum(s["minValues"]["s"]["y"] <= y <= s["maxValues"]["s"]["y"] for s in stats) == 4
    assert rows(db, "select * from t") == rows(db, GRID)


def test_zorder_orders_the_rows_inside_a_partitions_file(db, path):
    db.sql(f"create table t using delta partitioned by (p) as {GRID}")
    db.sql("optimize t zorder by (x)")
    [add] = actions(path, 1, "add")
    stored = pq.ParquetFile(path / add["path"]).read()["x"].to_pylist()
    assert stored == sorted(stored)


def test_zorder_takes_every_orderable_type(db):
    columns = (
        "id % 2 = 0 b, if(id = 1, double('nan'), id / 3) d, cast(id as decimal(30, 2)) w,"
        " date_add(date '2020-01-01', int(id)) day, cast(id as timestamp) ts, array(id) a,"
        " cast(string(id) as binary) bin, named_struct('k', id) st, cast(null as int) nothing"
    )
    db.sql(f"create table t using delta as select {columns} from range(9)")
    before = repr(rows(db, "select * from t"))
    run(db, f"{MAX_SIZE.format(1)}; optimize t zorder by (b, d, w, day, ts, a, bin, st, nothing)")
    assert repr(rows(db, "select * from t")) == before


def test_clustering_leaves_settled_files_until_full(db, path):
    db.sql("create table t using delta cluster by (a) as select id a, -id b from range(9)")
    steps = ["optimize t", "optimize t", "insert into t values (9, 9); optimize t"]
    steps += ["alter table t cluster by (b); optimize t", "optimize t full", "optimize t full"]
    assert [metrics(db, step)["numFilesRemoved"] for step in steps] == [1, 0, 2, 0, 1, 0]
    [add] = actions(path, 5, "add")
    assert (add["clusteringProvider"], add["tags"]["ZCUBE_ZORDER_BY"]) == ("liquid", '["b"]')
    run(db, "restore t to version as of 0")
    assert run(db, "describe detail t")[0]["clusteringColumns"] == ["a"]


def test_purge_rewrites_files_with_deleted_rows_or_dropped_columns(db, path):
    db.sql(
        "create table t (a int, s array<struct<x int, y int>>) using delta tblproperties"
        " ('delta.enableDeletionVectors' = 'true', 'delta.columnMapping.mode' = 'name')"
    )
    run(db, "insert into t values (1, null), (2, null); insert into t values (3, null)")
    steps = ["select 1", "delete from t where a = 1", "alter table t drop column s.element.y"]
    purged = [metrics(db, f"{step}; reorg table t apply (purge)") for step in (*steps, "select 1")]
    assert [one["numFilesRemoved"] for one in purged] == [0, 1, 2, 0]
    assert peer_rows(path, "a") == [(2,), (3,)]


def test_restore_brings_back_rows_and_schema_but_not_the_protocol(db, path):
    db.sql("create table t using delta as select id from range(4)")
    run(db, f"alter table t set {VECTORS}; delete from t where id = 0; delete from t where id = 1")
    run(db, "alter table t add column b int; insert into t values (7, 7)")
    [result] = run(db, "restore t to version as of 2")
    assert (result["num_removed_files"], result["num_restored_files"]) == (2, 1)
    assert peer_rows(path) == [(1,), (2,), (3,)]
    first = run(db, "describe history t")[-1]["timestamp"]
    db.sql(f"restore t to timestamp as of '{first}'")
    assert peer_rows(path) == [(0,), (1,), (2,), (3,)]
    assert deltalake.DeltaTable(path).protocol().reader_features == ["deletionVectors"]


@pytest.mark.parametrize("lost", ["*.parquet", "*.bin"])
@pytest.mark.parametrize("statement", ["restore t to", "create table c shallow clone t"])
def test_a_version_that_lacks_a_file_is_refused(db, path, lost, statement):
    db.sql(f"create table t using delta {VECTORS} as select id from range(3)")
    run(db, "delete from t where id = 0; delete from t")
    next(path.glob(lost)).unlink()
    with pytest.raises(LochanError, match="Not all files from version 1"):
        db.sql(f"{statement} version as of 1")
    assert not commit_path(path, 3).exists() and not path.with_name("c").exists()


def test_restore_does_not_give_out_identity_values_again(db):
    db.sql("create table t (id bigint generated always as identity, a int) using delta")
    run(db, "insert into t (a) values (1); insert into t (a) values (2)")
    run(db, "restore t to version as of 1; insert into t (a) values (3)")
    assert rows(db, "select * from t") == [(1, 1), (3, 3)]


def test_a_clone_and_its_source_go_their_own_ways(db, tmp_path):
    source = f"delta.`{tmp_path}/a b%20c`"
    db.sql(
        f"create table {source} using delta partitioned by (p) {VECTORS}"
        " as values (1, '%/'), (2, '%/'), (3, null) v(a, p)"
    )
    db.sql(f"delete from {source} where a = 1")
    [result] = run(db, f"create table t shallow clone {source} tblproperties ('mine' = 'yes')")
    assert (result["source_num_of_files"], result["num_copied_files"]) == (2, 0)
    run(db, f"update t set a = 9 where a = 3; insert into {source} values (4, 'x')")
    assert rows(db, "select * from t") == [(2, "%/"), (9, None)]
    assert rows(db, f"select a from {source}") == [(2,), (3,), (4,)]
    with pytest.raises(LochanError, match="DELTA_UNSUPPORTED_NON_EMPTY_CLONE"):
        db.sql(f"create or replace table t shallow clone {source}")
    [before] = run(db, "delete from t; describe detail t")
    db.sql(f"replace table t shallow clone {source} version as of 0")
    assert rows(db, "select a from t") == [(1,), (2,), (3,)]
    assert ("mine", "yes") in before["properties"]
    assert run(db, "describe detail t")[0]["id"] == before["id"]
    db.sql("drop table t")
    assert rows(db, f"select count(*) from {source}") == [(3,)]


def put_parquet(file, **columns):
    file.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), file)


@pytest.fixture
def folder(tmp_path):
    """Parquet files of several schemas, partitioned by `p` and `q`."""
    root = tmp_path / "files"
    put_parquet(root / "p=01/q=a%2Fb c/1.parquet", a=[1, 5], d=[float("nan"), 1.0])
    put_parquet(root / "p=2/q=__HIVE_DEFAULT_PARTITION__/2", a=[7], s=[{"day": date(2020, 1, 2)}])
    put_parquet(root / "p=2/q=x/empty.parquet", a=pa.array([], pa.int64()))
    (root / "_SUCCESS").touch()
    return root


def test_convert_merges_schemas_and_takes_statistics(db, folder):
    db.sql(f"convert to delta parquet.`{folder}` partitioned by (p int, q string)")
    assert peer_rows(folder, "a, p, q") == [(1, 1, "a/b c"), (5, 1, "a/b c"), (7, 2, None)]
    adds = actions(folder, 0, "add")
    assert adds[0]["partitionValues"] == {"p": "1", "q": "a/b c"}
    first, second, empty = (json.loads(add["stats"]) for add in adds)
    assert first["maxValues"] == {"a": 5}
    assert first["nullCount"] == {"a": 0, "d": 0, "s": {"day": 2}}
    assert second["minValues"] == {"a": 7, "s": {"day": "2020-01-02"}}
    assert empty == {"numRecords": 0}


def test_a_clone_of_parquet_files(db, folder):
    db.sql(f"create table t shallow clone parquet.`{folder}`")
    db.sql("delete from t where a = 1")
    assert rows(db, "select a, p, q from t") == [(5, 1, "a/b c"), (7, 2, None)]
    assert len(rows(db, f"select a from parquet.`{folder}`")) == 3


@pytest.mark.parametrize(
    ("extra", "partitions", "error"),
    [
        (None, "p int", "NUM_PARTITION_COLUMNS"),
        (None, "p int, z int", "UNEXPECTED_PARTITION_COLUMN"),
        (None, "p int, q int", "CAST_FAILED"),
        ("p=2/q=x/deeper/3.parquet", "p int, q string", "NUM_PARTITION_COLUMNS"),
        ("p=2/q=x/3.parquet", "p int, q string", "FAILED_MERGE_SCHEMA"),
        (".hoodie/3.parquet", "p int, q string", "Hudi"),
    ],
)
def test_convert_refuses_files_that_do_not_fit(db, folder, extra, partitions, error):
    if extra:
        put_parquet(folder / extra, a=["text" if "MERGE" in error else 1])
    with pytest.raises(LochanError, match=error):
        db.sql(f"convert to delta parquet.`{folder}` partitioned by ({partitions})")
    assert not (folder / "_delta_log").exists()


def manifests(path):
    root = path / "_symlink_format_manifest"
    return {str(file.parent.relative_to(root)): file.read_text() for file in root.rglob("manifest")}


def test_manifests_follow_the_table(db, path):
    db.sql("create table t using delta partitioned by (p) as values (1, 'a/b'), (2, null) v(a, p)")
    db.sql("generate symlink_format_manifest for table t")
    assert manifests(path) == {file.parent.name: f"file:{file}\n" for file in data_files(path)}
    run(db, "delete from t where a = 1; generate symlink_format_manifest for table t")
    assert list(manifests(path)) == ["p=__HIVE_DEFAULT_PARTITION__"]
    db.sql(f"alter table t set tblproperties ({KEEP_MANIFESTS})")
    db.sql("insert overwrite t values (3, 'c')")
    assert manifests(path) == {"p=c": f"file:{next(path.glob('p=c/*'))}\n"}


@pytest.mark.parametrize("key", ["enableDeletionVectors' = 'true", "columnMapping.mode' = 'name"])
def test_no_manifest_is_written_that_would_mislead(db, path, key):
    db.sql(f"create table t using delta tblproperties ('delta.{key}') as select id from range(3)")
    with pytest.raises(LochanError, match="DELTA_UNSUPPORTED"):
        run(db, "delete from t where id = 1; generate symlink_format_manifest for table t")
    assert manifests(path) == {}
    with pytest.raises(LochanError, match="MANIFEST_GENERATION"):
        db.sql(f"alter table t set tblproperties ({KEEP_MANIFESTS})")
