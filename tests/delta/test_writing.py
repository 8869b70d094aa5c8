"""What Lochan writes, as `deltalake` and the log show it."""

import json

import pytest

from lochan import LochanError
from lochan.core.errors import Unsupported
from lochan.sql.parser import parse_schema
from lochan.tables.table import Definition, Operation
from tests.delta.tables import actions, commit_path, data_files, peer_rows, put_commit, rows

ODD_VALUES = ["Port Louis", "a/b", "100%", "%41", "x=y&$:+", "é[1]*", "..", "NULL", None]


def create(db, columns="(id int)", **properties):
    listed = ", ".join(f"'delta.{key}' = '{value}'" for key, value in properties.items())
    db.sql(f"create table t {columns} using delta {f'tblproperties ({listed})' if listed else ''}")


def test_odd_partition_values_survive_a_rewrite(db, path):
    db.sql("create table t (id int, n int, p string) using delta partitioned by (p)")
    markers = ", ".join(f"({index}, 0, ?)" for index in range(len(ODD_VALUES) + 1))
    db.sql(f"insert into t values {markers}", [*ODD_VALUES, ""])
    db.sql("update t set n = id + 1")
    expected = [(i, i + 1, value) for i, value in enumerate([*ODD_VALUES, None])]
    assert rows(db, "select * from t") == peer_rows(path) == expected


def test_only_touched_files_are_rewritten(db, path):
    create(db)
    for values in ("(1), (2)", "(3), (4)", "(5), (6)"):
        db.sql(f"insert into t values {values}")
    db.sql("delete from t where id in (1, 5, 6)")
    removed = {remove["path"] for remove in actions(path, 4, "remove")}
    assert removed == {actions(path, version, "add")[0]["path"] for version in (1, 3)}
    assert peer_rows(path) == [(2,), (3,), (4,)]
    (info,) = actions(path, 4, "commitInfo")
    assert (info["operation"], info["readVersion"], info["isBlindAppend"]) == ("DELETE", 3, False)
    expected = {"numDeletedRows": "3", "numCopiedRows": "1", "numRemovedFiles": "2"}
    assert expected.items() <= info["operationMetrics"].items()
    db.sql("delete from t where id = 100")
    assert not commit_path(path, 5).exists()


@pytest.mark.parametrize(
    ("mode", "statement", "expected"),
    [
        ("static", "overwrite t values (9, 1.5)", [9]),
        ("dynamic", "overwrite t values (9, 1.5)", [3, 9]),
        ("dynamic", "overwrite t values (9, null)", [1, 2, 9]),
        ("dynamic", "overwrite t select * from t where false", [1, 2, 3]),
        ("static", "overwrite t partition (p = 1.5) values (9)", [3, 9]),
        ("static", "into t replace where id >= 2 values (9, 1.5)", [1, 9]),
        ("static", "into t replace where id > 1 and p > 0 values (9, 1.5)", [1, 3, 9]),
    ],
)
def test_overwrite(db, path, mode, statement, expected):
    db.sql("create table t (id int, p double) using delta partitioned by (p)")
    db.sql("insert into t values (1, 1.5), (2, 1.5), (3, null)")
    # Another writer's spelling of the same partition.
    commit = commit_path(path, 1)
    commit.write_text(commit.read_text().replace('"p":"1.5"', '"p":"1.50"'))
    db.sql(f"set spark.sql.sources.partitionOverwriteMode = {mode}")
    db.sql(f"insert {statement}")
    assert rows(db, "select id from t") == peer_rows(path, "id") == [(n,) for n in expected]


def test_replace_keeps_the_history_and_the_protocol(db, path):
    db.sql("create table t using delta as select 1 id, timestamp_ntz '2020-01-01' at")
    db.sql("create or replace table t using delta partitioned by (p) as select 'x' s, 2 p")
    assert rows(db, "select * from t") == peer_rows(path) == [("x", 2)]
    assert rows(db, "select id from t version as of 0") == [(1,)]
    assert actions(path, 1, "metaData")[0]["id"] == actions(path, 0, "metaData")[0]["id"]
    assert not actions(path, 1, "protocol")


def test_statistics_only_widen(db, path):
    db.sql(
        "create table t using delta as select id, repeat('é', 33) s,"
        " if(id = 0, double('nan'), 1) d,"
        " timestamp '2020-01-01 00:00:00.1234' ts, 12345678901234567890.000000000000000001 wide,"
        " if(id = 0, null, named_struct('a', date '2020-02-03')) st, array(null, 1) l from range(2)"
    )
    stats = json.loads(actions(path, 0, "add")[0]["stats"], parse_float=str)
    both = {"wide": "12345678901234567890.000000000000000001", "st": {"a": "2020-02-03"}}
    assert stats == {
        "numRecords": 2,
        "minValues": {"id": 0, "s": "é" * 32, "ts": "2020-01-01T00:00:00.123Z"} | both,
        "maxValues": {"id": 1, "s": "é" * 32 + "\U0010ffff", "ts": "2020-01-01T00:00:00.124Z"}
        | both,
        "nullCount": {"id": 0, "s": 0, "d": 0, "ts": 0, "wide": 0, "st": {"a": 1}, "l": 0},
    }


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ({"dataSkippingNumIndexedCols": 1}, {"a": 0}),
        ({"dataSkippingStatsColumns": "`B`"}, {"b": 0}),
    ],
)
def test_properties_choose_the_columns_with_statistics(db, path, properties, expected):
    create(db, "(a int, b int)", **properties)
    db.sql("insert into t values (1, 2)")
    assert json.loads(actions(path, 1, "add")[0]["stats"])["nullCount"] == expected


@pytest.mark.parametrize(
    ("columns", "properties", "expected"),
    [
        ("(id int not null)", {"appendOnly": "true"}, [1, 2]),
        ("(`a b` int)", {"columnMapping.mode": "name"}, [2, 5]),
        ("(id int)", {"minWriterVersion": "4"}, [1, 4]),
        ("(a array<timestamp_ntz>)", {}, [3, 7, "timestampNtz"]),
        ("(id int)", {"enableDeletionVectors": "true"}, [3, 7, "deletionVectors"]),
    ],
)
def test_the_protocol_is_the_lowest_that_will_do(db, path, columns, properties, expected):
    create(db, columns, **properties)
    reader, writer, *features = expected
    wanted = {"minReaderVersion": reader, "minWriterVersion": writer}
    if features:
        wanted["readerFeatures"] = features
        wanted["writerFeatures"] = sorted(["appendOnly", "invariants", *features])
    assert actions(path, 0, "protocol") == [wanted]


@pytest.mark.parametrize(
    ("columns", "properties", "cause"),
    [
        ("(a struct<`x,y`: int>)", {}, "DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES"),
        ("(a struct<x: int, X: int>)", {}, "COLUMN_ALREADY_EXISTS"),
        ("(a interval day)", {}, "DELTA_UNSUPPORTED_DATA_TYPES"),
        ("(a array<struct<x: int not null>>)", {}, "DELTA_NESTED_NOT_NULL_CONSTRAINT"),
        ("(a int)", {"apendOnly": "true"}, "DELTA_UNKNOWN_CONFIGURATION.*appendOnly"),
        ("(a int)", {"checkpointInterval": "0"}, "positive integer"),
        ("(a int)", {"logRetentionDuration": "2 months"}, "no months"),
        ("(a int)", {"dataSkippingStatsColumns": "b"}, "DELTA_COLUMN_NOT_FOUND_IN_SCHEMA"),
        ("(a int)", {"feature.future": "supported"}, "future"),
    ],
)
def test_a_bad_definition_writes_nothing(db, path, columns, properties, cause):
    with pytest.raises(LochanError, match=cause):
        create(db, columns, **properties)
    assert not path.exists()


def test_an_unknown_feature_is_refused_by_name(db, path):
    db.sql("create table t using delta as select 1 id")
    protocol = {"minReaderVersion": 1, "minWriterVersion": 7, "writerFeatures": ["future"]}
    put_commit(path, 1, {"protocol": protocol})
    assert rows(db, "select * from t") == [(1,)]
    for statement in ("insert into t values (2)", "replace table t (a int) using delta"):
        with pytest.raises(Unsupported, match="future"):
            db.sql(statement)
    assert len(data_files(path)) == 1
    put_commit(
        path, 2, {"protocol": protocol | {"minReaderVersion": 3, "readerFeatures": ["future"]}}
    )
    with pytest.raises(Unsupported, match="reader feature future"):
        db.sql("select * from t").rows()


@pytest.mark.parametrize("option", ["replaceOn", "replaceUsing"])
def test_an_option_that_is_not_implemented_is_refused(db, open_table, option):
    create(db)
    with pytest.raises(Unsupported, match=option):
        open_table(**{option.lower(): "true"}).snapshot().begin(Operation("save"))


def test_an_append_only_table_loses_no_row(db, path):
    create(db, appendOnly="true")
    db.sql("insert into t values (1)")
    for statement in (
        "delete from t",
        "insert overwrite t values (2)",
        "merge into t using (select 1 id) s on t.id = s.id when matched then delete",
        "replace table t (a int) using delta",
    ):
        with pytest.raises(LochanError, match="DELTA_CANNOT_MODIFY_APPEND_ONLY"):
            db.sql(statement)
    assert peer_rows(path) == [(1,)]
    assert len(data_files(path)) == 1


def test_a_void_column_is_not_stored(db):
    db.sql("create table t using delta as select 1 id, null nothing")
    db.sql("update t set id = 2")
    assert rows(db, "select * from t") == [(2, None)]


def test_a_timestamp_partition_means_the_same_in_every_zone(db, path):
    db.sql("set spark.sql.session.timeZone = Asia/Tokyo")
    db.sql("create table t using delta partitioned by (p) as select 1 id, timestamp '2020-01-01' p")
    assert actions(path, 0, "add")[0]["partitionValues"] == {"p": "2019-12-31T15:00:00.000000Z"}
    db.sql("set spark.sql.session.timeZone = UTC")
    assert rows(db, "select string(p) from t") == [("2019-12-31 15:00:00",)]


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [("string not null", "''", "NOT_NULL_CONSTRAINT"), ("binary", "x'ff'", "not UTF-8")],
)
def test_a_partition_value_that_the_log_cannot_hold(db, path, column, value, cause):
    db.sql(f"create table t (id int, p {column}) using delta partitioned by (p)")
    with pytest.raises(LochanError, match=cause):
        db.sql(f"insert into t values (1, {value})")
    assert [entry.name for entry in path.iterdir()] == ["_delta_log"]


def test_a_save_with_a_new_schema_keeps_the_properties(db, path, open_table):
    create(db, checkpointInterval="7")
    definition = Definition(parse_schema("other string"))
    with pytest.raises(Unsupported, match="replaceWhere"):
        open_table(replaceWhere="id = 1").create(definition, Operation("save"))
    with open_table(overwriteSchema="true").create(definition, Operation("save")) as transaction:
        transaction.commit()
    assert db.sql("select * from t").schema.names == ["other"]
    assert actions(path, 1, "metaData")[0]["configuration"] == {"delta.checkpointInterval": "7"}
