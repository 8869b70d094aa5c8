"""Random sequences of statements, checked after each against an in-memory model.

LOCHAN_SEEDS=1000 runs more of them.
"""

import os
from collections import Counter

import pytest

from tests.delta.model import Layout, Model, net
from tests.delta.tables import peer_rows, rows

STEPS = 14
# A seed's low bits give the layout: these have each feature both on and off.
SEEDS = range(int(os.environ.get("LOCHAN_SEEDS", 0))) or (0, 7, 11, 29, 30)


def contents(db, query):
    result = db.sql(query)
    return result.schema.names, Counter(result.rows())


@pytest.mark.parametrize("seed", SEEDS)
def test_every_statement_does_what_the_model_does(db, path, seed):
    model, version, clones = Model(seed, Layout.numbered(seed)), 0, {}
    db.sql(model.create().format(t="t"))
    for step in range(STEPS):
        before = Counter(model.rows), list(model.columns)
        for statement in model.step(None if step > 1 else "append"):
            print(statement)
            db.sql(statement.format(t="t"))
        assert contents(db, "select * from t") == (model.columns, Counter(model.rows))

        first, version = version + 1, db.sql("describe history t limit 1").rows()[0][0]
        model.committed(version)
        # Across a RESTORE of another schema, Delta has no feed.
        is_readable = model.columns == before[1] or model.changes
        if model.layout.feed and first <= version and is_readable:
            columns = ", ".join(model.columns)
            feed = rows(db, f"select {columns}, _change_type from table_changes('t', {first})")
            if model.changes is None:
                before[0].update(net(feed))
                assert before[0] == Counter(model.rows)
            else:
                assert Counter(feed) == Counter(model.changes)
        if model.random.random() < 0.1:
            db.sql(f"create table clone{step} shallow clone t")
            clones[f"clone{step}"] = model.versions[version]

    expected = {f"t version as of {v}": state for v, state in model.versions.items()} | clones
    for table, (columns, held) in expected.items():
        assert contents(db, f"select * from {table}") == (columns, Counter(held)), table
    assert Counter(peer_rows(path, ", ".join(model.columns))) == Counter(model.rows)
