"""Seeded writes and services, against a model. LOCHAN_SEEDS=100 runs more of them."""

import os

import pytest

from lochan.tables.hudi import file_system_view
from tests.hudi.random_operations import COLUMNS, Model, stored_rows

TABLES = [("mor", 6), ("mor", 9), ("cow", 8), ("mor", 8), ("cow", 6), ("cow", 9)]


@pytest.mark.parametrize("seed", range(int(os.environ.get("LOCHAN_SEEDS", "2"))))
def test_random_operations(db, seed, caplog):
    model, (kind, version) = Model(seed), TABLES[seed % len(TABLES)]
    random = model.random
    db.sql(
        f"""create table t ({COLUMNS}) using hudi partitioned by (p) tblproperties (type='{kind}',
        primaryKey='id', preCombineField='ts', 'hoodie.write.table.version'='{version}')"""
    )
    settings = {
        "clean.policy": random.choice(["KEEP_LATEST_COMMITS", "KEEP_LATEST_FILE_VERSIONS"]),
        "clean.commits.retained": random.randint(1, 2),
        "clean.fileversions.retained": random.randint(1, 2),
        "keep.min.commits": 3,
        "keep.max.commits": 4,
        "compact.inline": random.choice(["true", "true", "false"]),
        "compact.inline.max.delta.commits": random.randint(1, 4),
        "parquet.small.file.limit": random.choice([0, 10**8]),
    }
    for key, value in settings.items():
        db.sql(f"set hoodie.{key}={value}")
    services = ["run_clustering(table => 't', order => 'ts')", "run_clean('t')"]
    if kind == "mor":
        services += [f"run_compaction('{op}', 't')" for op in ("schedule", "execute")]
    db.sql(model.upsert())
    saved = None
    for _ in range(24):
        draw = random.random()
        if draw < 0.75:
            db.sql(model.statement())
        elif draw < 0.9:
            db.sql(f"call {random.choice(services)}")
        elif saved is None:
            db.sql("call create_savepoint('t')")
            saved = dict(model.state)
        else:
            db.sql("call rollback_to_savepoint('t')")
            db.sql("call delete_savepoint('t')")
            model.state, saved = saved, None
        if random.random() < 0.5:  # as another process would see it
            file_system_view._views.clear()
        assert stored_rows(db.sql("select * from t").to_arrow()) == model.rows()
    assert not caplog.records
