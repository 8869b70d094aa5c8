"""Reads: tables that Spark wrote, the timeline, pruning and time travel."""

import pytest
from hudi import HudiTableBuilder

from lochan.core.errors import LochanError, Unsupported
from lochan.tables.hudi import properties
from tests.hudi.support import files, load, options, rows, save, unpack


def peer_rows(path, names):
    batches = HudiTableBuilder.from_base_uri(str(path)).build().read()
    return sorted((row for b in batches for row in b.select(names).to_pylist()), key=repr)


def assert_peer_agrees(db, path):
    ours = db.sql(f"select * from hudi.`{path}`").to_arrow()
    names = [name for name in ours.column_names if name != "ts_millis"]  # Spark shows it as text
    theirs = peer_rows(path, names)
    assert theirs
    assert len(theirs) == ours.num_rows
    assert all(row in theirs for row in ours.select(names).to_pylist())


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        ("cow_v6_complexkeygen_hivestyle", None),
        ("cow_v6_nonpartitioned", None),
        ("cow_v6_simplekeygen_hivestyle_no_metafields", None),
        ("cow_v6_timebasedkeygen_nonhivestyle", None),
        ("cow_v8_nonpartitioned", None),
        ("cow_v8_simplekeygen_nonhivestyle", None),
        ("cow_v9_timebasedkeygen_epochmillis", "record_index"),
        ("cow_v9_txns_complex_nometa", None),
        ("cow_v9_txns_simple_meta", "record_index"),
        ("cow_v9_txns_simple_overwrite", "record_index"),
    ],
)
def test_tables_that_spark_wrote(db, shared, tmp_path, name, refusal):
    path = unpack(shared, name, tmp_path / name)
    assert_peer_agrees(db, path)
    table, before = f"hudi.`{path}`", files(path)
    columns = ", ".join(n for n in db.sql(f"from {table} select *").schema.names if n[0] != "_")
    stored = rows(db, f"select {columns} from {table}")
    upsert = f"insert into {table} select {columns} from {table}".replace(
        "ts_millis", "cast(ts_millis as long)"
    )
    if refusal:
        with pytest.raises(Unsupported, match=refusal):
            db.sql(upsert)
        assert files(path) == before
        db.sql("set hoodie.lochan.drop.metadata.indexes=true")
    if "epochmillis" in name:
        db.sql("set hoodie.keygen.timebased.timezone=UTC")
        stored[0] = stored[1]  # it holds one key twice, and one row wins for both
    db.sql(upsert)
    assert files(path) != before
    assert rows(db, f"select {columns} from {table}") == stored
    assert_peer_agrees(db, path)


def test_an_empty_table_has_its_create_schema(db, shared, tmp_path):
    result = db.sql(f"select * from hudi.`{unpack(shared, 'cow_v6_empty', tmp_path)}`")
    assert result.schema.names[4:7] == ["_hoodie_file_name", "id", "name"]
    assert result.rows() == []


@pytest.fixture
def path(db, tmp_path):
    """Three commits: to the partitions 1 and 2, to 1, and to 1 again."""
    path = tmp_path / "t"
    save(db, "select id, 1 ts, id p from values (1), (2) v(id)", path, options(partition="p"))
    for ts in (2, 3):
        save(db, f"select 1 id, {ts} ts, 1 p", path, {})
    return path


def commits(path):
    return sorted(path.glob(".hoodie/*.commit"))


def versions(db, path):
    return rows(db, f"select id, ts from hudi.`{path}`")


def test_slices_older_than_the_active_timeline(db, path):
    first = commits(path)[0].stem
    for file in path.glob(f".hoodie/{first}.*"):
        file.unlink()
    assert versions(db, path) == [(1, 3), (2, 1)]
    with pytest.raises(LochanError, match="cleaned or archived"):
        load(db, path, {"as.of.instant": first}).rows()


def test_files_of_pending_instants_do_not_show(db, path):
    commits(path)[2].unlink()
    assert versions(db, path) == [(1, 2), (2, 1)]
    commits(path)[0].unlink()
    assert versions(db, path) == [(1, 2)]


def test_time_travel(db, path):
    time = commits(path)[1].stem
    spelled = "{}-{}-{} {}:{}:{}.{}".format(
        time[:4], *(time[i : i + 2] for i in range(4, 14, 2)), time[14:]
    )
    for moment in (time, spelled):
        query = f"select id, ts from hudi.`{path}` timestamp as of '{moment}'"
        assert rows(db, query) == [(1, 2), (2, 1)]
    assert load(db, path, {"as.of.instant": "2001-01-01"}).rows() == []
    with pytest.raises(LochanError, match="no instant time"):
        load(db, path, {"as.of.instant": "yesterday"}).rows()


def test_a_lost_file_is_an_error_unless_its_partition_is_pruned(db, path):
    lost = max(path.glob("1/*.parquet"))
    lost.unlink()
    assert rows(db, f"select id from hudi.`{path}` where p + 1 > 2") == [(2,)]
    with pytest.raises(LochanError, match=lost.name):
        versions(db, path)


def test_a_damaged_commit_is_named(db, path):
    commit = commits(path)[2]
    commit.write_bytes(commit.read_bytes()[:50])
    moved = path.rename(path.with_name("moved"))
    with pytest.raises(LochanError, match=commit.name):
        versions(db, moved)


def test_the_backup_stands_in_for_the_table_config(db, path):
    config = path / ".hoodie" / "hoodie.properties"
    config.rename(f"{config}.backup")
    assert versions(db, path) == [(1, 3), (2, 1)]


@pytest.mark.parametrize("encoded", ["true", "false"])
def test_pruning_by_awkward_values(db, tmp_path, encoded):
    path, values = tmp_path / "t", ["a/b", "x%41", "é [1]", "it''s", "q=r", ""]
    listed = ", ".join(f'({key}, "{value}")' for key, value in enumerate(values))
    given = options(ordering=None, partition="p", partitionpath_urlencode=encoded)
    save(db, f"select * from values {listed} v(id, p)", path, given)
    for key, test in enumerate([*(f'= "{value}"' for value in values[:-1]), "is null"]):
        assert rows(db, f"select id from hudi.`{path}` where p {test}") == [(key,)]


def test_java_properties():
    text = b"#c\n ! c\na\\:b = x\\=y\\\n   z\r\nempty=\nwide:\\u00e9\\uD83D\\uDE00\\t\\\\\n"
    entries = {"a:b": "x=yz", "empty": "", "wide": "é😀\t\\"}
    assert properties.parse(text) == entries
    assert properties.parse(properties.serialize(entries)) == entries
