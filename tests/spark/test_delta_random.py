"""Lochan and Spark take turns at random statements on one table, and Spark runs all on another."""

from collections import Counter

import pytest

from judge.compare import assert_same
from tests.delta.model import Layout, Model, net

# Whether these find anything to rewrite depends on how each writer split its rows into files.
REWRITES = ("OPTIMIZE", "REORG")


def history(answer):
    return [row[4] for row in reversed(answer) if row[4] not in REWRITES]


@pytest.mark.parametrize(
    ("judge", "seed", "layout"),
    [
        ("spark4", 1, Layout(partitioned=True, vectors=True, mapped=False, feed=True)),
        ("spark4", 2, Layout(partitioned=False, vectors=False, mapped=False, feed=False)),
        ("emr", 3, Layout(partitioned=False, vectors=True, mapped=True, feed=True, tracked=True)),
    ],
)
def test_taking_turns_is_like_spark_alone(db, judges, tmp_path, judge, seed, layout):
    model = Model(seed, layout)
    shared, alone = f"delta.`{tmp_path}/shared`", f"delta.`{tmp_path}/alone`"
    kinds = model.random.sample(Model.KINDS[:-1], len(Model.KINDS) - 1)
    versions = {}  # the shared table's, and Spark's own after the same step

    def latest(table):
        return db.sql(f"describe history {table} limit 1").rows()[0][0]

    def feed(table, first):
        columns = ", ".join(model.columns)
        return f"select {columns}, _change_type from table_changes('{table}', {first})"

    with judges[judge].session("delta") as spark:
        db.sql(model.create().format(t=shared))
        spark.sql(model.create().format(t=alone))
        readable = 1, 1  # from where the change feed has one schema and all its files
        for step, kind in enumerate(["append", "append", *kinds, "replace_where"]):
            columns, firsts = list(model.columns), (latest(shared) + 1, latest(alone) + 1)
            for statement in model.step(kind):
                print(statement)
                (spark if step % 3 == 1 else db).sql(statement.format(t=shared))
                if statement.startswith("restore"):
                    head, _, version = statement.rpartition(" ")
                    statement = f"{head} {versions[int(version)]}"
                spark.sql(statement.format(t=alone))
            model.committed(latest(shared))
            versions[latest(shared)] = latest(alone)
            for table in (shared, alone):
                assert Counter(db.sql(f"select * from {table}").rows()) == Counter(model.rows)

            if kind in ("vacuum", "restore") or model.columns != columns:
                readable = latest(shared) + 1, latest(alone) + 1
            if layout.feed and model.columns == columns and model.changes != []:
                ours, theirs = (
                    db.sql(feed(*pair)).rows() for pair in zip((shared, alone), firsts, strict=True)
                )
                same = net if model.changes is None else Counter
                assert same(ours) == same(theirs)

        assert_same(db.sql(f"select * from {shared}"), spark.sql(f"select * from {alone}"))
        assert_same(db.sql(f"select * from {alone}"), spark.sql(f"select * from {shared}"))
        told = spark.sql(f"describe history {shared}")
        assert history(told.rows) == history(spark.sql(f"describe history {alone}").rows)
        assert history(db.sql(f"describe history {shared}").rows()) == history(told.rows)
        if layout.feed:
            expected = Counter(spark.sql(feed(alone, readable[1])).rows)
            assert Counter(spark.sql(feed(shared, readable[0])).rows) == expected
            assert Counter(db.sql(feed(shared, readable[0])).rows()) == expected
