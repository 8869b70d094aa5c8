"""Pruning keeps every file that has a matching row, and drops those that it plainly can."""

import random

import deltalake
import pytest

from lochan.tables.delta.file_index import FileIndex
from tests.delta.tables import actions, put_commit, rows

LONG = "x" * 32
VALUES = {
    "i": ["-1", "0", "7", "2147483647"],
    "d": ["double('nan')", "double('inf')", "-0.0D", "0.1D", "5D"],
    "f": ["0.1F", "1.1F", "float('nan')"],
    "w": [f"1234567890123456789.{digits}" for digits in ("0000000001", "0000000002", "5000000000")],
    "s": ["''", "'a'", "'ab'", f"'{LONG}'", f"'{LONG}a'", f"'{LONG}😀'", f"'{'é' * 200}'"],
    "ts": [f"timestamp '{year}-01-01 00:00:00.000{n}'" for year in (1960, 2020) for n in (1, 9)],
    "n.a": ["1", "2"],
    "p": ["1", "2"],
}
TYPES = "i int, d double, f float, w decimal(38, 10), s string, ts timestamp, n struct<a: int>"


@pytest.fixture
def scanned(monkeypatch):
    """The number of files in each scan."""
    counts, scan = [], FileIndex.scan

    def counting(self, files, columns):
        counts.append(files.num_rows)
        return scan(self, files, columns)

    monkeypatch.setattr(FileIndex, "scan", counting)
    return counts


def random_condition(rng, depth=0):
    if depth < 2 and rng.random() < 0.3:
        left, right = random_condition(rng, depth + 1), random_condition(rng, depth + 1)
        return rng.choice([f"({left} and {right})", f"({left} or {right})", f"not ({left})"])
    column = rng.choice(list(VALUES))
    one, other = rng.choices([*VALUES[column], "null"], k=2)
    operator = rng.choice(["=", "<=>", "<", "<=", ">", ">=", "!="])
    forms = [f"{column} {operator} {one}", f"{one} {operator} {column}"] * 2
    return rng.choice([*forms, f"{column} in ({one}, {other})", f"{column} is null"])


@pytest.mark.parametrize("writer", ["lochan", "deltalake"])
def test_no_matching_row_is_lost(db, path, scanned, writer):
    rng = random.Random(writer)
    db.sql(f"create table t (id int, {TYPES}, p int) using delta partitioned by (p)")
    for batch in range(6):
        values = []
        for index in range(3):
            *plain, nested, p = (rng.choice([*choices, "null"]) for choices in VALUES.values())
            values.append(f"({batch * 3 + index}, {', '.join(plain)}, struct({nested}), {p})")
        db.sql(f"insert into t values {', '.join(values)}")
    if writer == "deltalake":
        stored = db.sql("select * from t").to_arrow()
        for start in range(0, 18, 3):
            deltalake.write_deltalake(
                path, stored[start:][:3], mode="append" if start else "overwrite"
            )
    conditions = [random_condition(rng) for _ in range(50)]
    truth = db.sql(f"select id, {', '.join(conditions)} from t").rows()
    for index, condition in enumerate(conditions, 1):
        found = db.sql(f"select id from t where {condition}").rows()
        assert sorted(found) == sorted(row[:1] for row in truth if row[index]), condition
    assert sum(count < scanned[-51] for count in scanned[-50:]) > 20


def test_files_are_left_out(db, scanned):
    db.sql(
        "create table t (i int, s string, n struct<a: date>, ts timestamp, p string) using delta"
        " partitioned by (p) tblproperties ('delta.columnMapping.mode' = 'name')"
    )
    db.sql(
        "insert into t values (1, 'ant', struct(date '2020-01-01'), null, 'a'),"
        " (2, null, null, timestamp '2020-01-01 00:00:02', 'b'),"
        " (3, 'cat', struct(date '2020-03-01'), timestamp '2020-01-01 00:00:03', 'c')"
    )
    many = ", ".join(map(str, range(3, 100)))
    expected = {
        "upper(p) = 'B'": 1,
        "i = 2 or p = 'c'": 2,
        "not (i < 3)": 1,
        "i > 2L": 1,
        "i < 1.5": 1,
        "i between 2 and 3": 2,
        f"i in ({many})": 1,
        "s is null": 1,
        "startswith(s, 'c')": 1,
        "n.a > date '2020-02-01'": 1,
        "i = 4": 0,
        "ts > timestamp '2020-01-01 00:00:02.002'": 1,
    }
    for condition, count in expected.items():
        assert len(rows(db, f"select * from t where {condition}")) == count
        assert scanned[-1] == count, condition


def test_values_stay_with_their_files_across_batches(db, path):
    db.sql("create table t using delta partitioned by (p) as select 17000 id, 17000 p")
    (real,) = actions(path, 0, "add")
    stats = '{{"numRecords":1,"minValues":{{"id":{0}}},"maxValues":{{"id":{0}}}}}'.format
    adds = [
        real | {"path": f"absent-{n}", "partitionValues": {"p": str(n)}, "stats": stats(n)}
        for n in range(20_000)
    ]
    adds[17_000] = real
    put_commit(path, 1, *({"add": add} for add in adds))
    for column in ("id", "p"):
        assert rows(db, f"select * from t where {column} = 17000") == [(17000, 17000)]


@pytest.mark.parametrize(
    "query",
    [
        "select *, monotonically_increasing_id(), rand(1) from t",
        "select * from t where rand(1) < 0.5",
        "select * from t tablesample (50 percent) repeatable (1)",
    ],
)
def test_a_later_filter_leaves_ids_and_seeded_values_as_they_were(db, query):
    db.sql("create table t using delta partitioned by (p) as select id, id % 3 p from range(30)")
    every = rows(db, query)
    for p in range(3):
        assert rows(db, f"select * from ({query}) where p = {p}") == [r for r in every if r[1] == p]


def test_a_filter_prunes_below_distinct(db, scanned):
    db.sql("create table t using delta partitioned by (p) as select 1 a, id % 3 p from range(9)")
    assert rows(db, "select * from (select distinct * from t) where p = 1") == [(1, 1)]
    assert scanned[-1] == 1
