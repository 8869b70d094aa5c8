"""Large and small sets of file actions take different ways, which must agree."""

import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lochan.engine.engine import Engine
from lochan.tables.arrays import where_valid
from lochan.tables.delta import file_actions
from lochan.tables.delta.checkpoint_writer import write_checkpoint
from tests.delta.tables import actions, put_commit, rows


def lines(*pairs):
    return "\n".join(json.dumps({kind: action}) for kind, action in pairs).encode()


@pytest.mark.parametrize("share", [0, 0.02, 0.5, 1])
def test_where_valid(share):
    rng = random.Random(1)
    values = pa.array([n if rng.random() < share else None for n in range(3000)], pa.int64())[3:-5]
    assert where_valid(values, values) == values.drop_null()


@pytest.mark.parametrize(
    "uri", ["a+b%20c", "é%C3%A9", "100%", "%zz%2", "%2525", "a%3Ab", "file:///x/y", "s3://b/k%20"]
)
def test_a_path_has_one_key_among_few_files_and_among_many(uri):
    engine = Engine()
    adds = [("add", {"path": path}) for path in (uri, *map(str, range(1500)))]
    many = file_actions.reconcile(engine, [lines(*adds)], "/t")
    few = file_actions.reconcile(engine, [lines(("remove", {"path": uri}))], "/t")
    assert many.then(few).adds["file"].to_pylist() == [f"/t/{n}" for n in range(1500)]


@pytest.mark.parametrize("uri", ["a/b", "/x/y"])
@pytest.mark.parametrize("partition", ["1", 1])
def test_short_and_long_logs_give_the_same_actions(uri, partition):
    vector = {"storageType": "u", "pathOrInlineDv": "x", "sizeInBytes": 1, "cardinality": 2}
    add = {"path": uri, "partitionValues": {"p": partition, "q": None}, "dataChange": False}
    remove = {"path": "é", "deletionVector": vector, "tags": {}, "size": 2**40, "unknown": [1]}
    short = lines(("commitInfo", {"path": 1}), ("add", add), ("remove", remove))
    padding = lines(*(("add", {"path": f"{n:0200}"}) for n in range(1500)))
    engine = Engine()
    few, many = (file_actions.reconcile(engine, log, "/t") for log in ([short], [short, padding]))
    assert few.adds["partitionValues"].to_pylist() == [[("p", "1"), ("q", None)]]
    assert (few.adds, few.removes) == (many.adds[:1], many.removes)


def test_the_last_action_on_a_file_wins():
    order = ["add a", "remove b", "add c", "remove a", "add b", "add c", "remove d"]
    pairs = [(text.split()[0], {"path": text[-1], "size": n}) for n, text in enumerate(order)]
    found = file_actions.reconcile(Engine(), [lines(*pairs[:3]), lines(*pairs[3:])], "/t")
    assert found.adds["size"].to_pylist() == [4, 5]
    assert found.removes["size"].to_pylist() == [3, 6]


def test_many_files_in_a_shuffled_checkpoint_are_pruned(db, path, open_table):
    """Only the first file exists."""
    db.sql(f"create table t using delta partitioned by (p) location '{path}' as select 7 id, 3 p")
    (real,) = actions(path, 0, "add")
    absent = []
    for n in range(3000):
        own = 7 if n % 5 != 3 else 8 + n
        stats = json.dumps({"numRecords": 1, "minValues": {"id": own}, "maxValues": {"id": own}})
        add = real | {"path": f"{n}.parquet", "partitionValues": {"p": str(n % 5)}, "stats": stats}
        gone = {"path": f"gone{n}", "deletionTimestamp": 2**50, "dataChange": True}
        absent += [{"add": add}, {"remove": gone}]
    put_commit(path, 1, *absent)
    query = "select id, p from delta.`{}` where p = 3 and id = 7"
    assert rows(db, query.format(path)) == [(7, 3)]

    table = open_table()
    write_checkpoint(table, table.snapshot().state)
    (checkpoint,) = path.glob("_delta_log/*.parquet")
    stored = pq.read_table(checkpoint)
    pq.write_table(stored.take(random.Random(1).sample(range(6003), 6003)), checkpoint, 100)
    (copy := path.with_name("copy")).symlink_to(path)
    assert rows(db, query.format(copy)) == [(7, 3)]
    assert rows(db, f"select count(*) from delta.`{copy}`") == [(3001,)]
