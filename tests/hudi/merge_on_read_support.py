"""Shortcuts for tests of merge-on-read tables, with and without Spark."""

import hashlib
import json
from pathlib import Path

from judge.answer import Answer
from lochan.core.settings import NO_OPTIONS
from lochan.tables.hudi.refusals import DROP_INDEXES
from lochan.tables.hudi.table import HudiTable

# What Spark reads from each of the shared tables. tests/spark checks these against Spark.
SPARK_DIGESTS = json.loads(Path(__file__).with_name("spark_digests.json").read_text())


def digest(result):
    header, *rows = Answer.of(result).lines
    text = "\n".join([header, *sorted(rows)])
    return f"{len(rows)} rows, {hashlib.sha256(text.encode()).hexdigest()[:16]}"


def mor_table(db, path, version, more="", columns="id int, ts bigint, v string"):
    """Makes the table `t`."""
    properties = f"type='mor', primaryKey='id', preCombineField='ts', {more}".rstrip(", ")
    db.sql(f"set hoodie.write.table.version={version}")
    db.sql(f"create table t ({columns}) using hudi tblproperties ({properties}) location '{path}'")
    db.sql("reset hoodie.write.table.version")
    return path


def open_table(db, path):
    session = db._session
    return HudiTable(str(path), NO_OPTIONS, session.engine, session._statement().context)


def upsert_and_delete(db, path):
    """Of the rows with a key of their own, changes the first in one column and deletes the last."""
    table, config = f"hudi.`{path}`", open_table(db, path).latest().config
    key = config.record_key_fields[0]
    order = ", ".join((key, *config.ordering_fields))
    names = [name for name in db.sql(f"select * from {table}").schema.names if name[0] != "_"]
    before = (
        db.sql(f"select {', '.join(names)} from {table} order by {order}").to_arrow().to_pylist()
    )
    db.sql(f"set {DROP_INDEXES}=true")
    db.sql("set hoodie.spark.sql.insert.into.operation=upsert")
    if not before:
        db.sql(f"insert into {table} ({key}) values (1), (2)")
        before = [dict.fromkeys(names) | {key: value} for value in (1, 2)]
    keys = [row[key] for row in before]
    single = [row for row in before if keys.count(row[key]) == 1]
    first, last = single[0], single[-1]
    fixed = (*config.record_key_fields, *config.partition_fields, *config.ordering_fields)
    free = (name for name in names if name not in fixed)
    changed = next(name for name in free if isinstance(first[name], str | bool | None))
    value = not first[changed] if isinstance(first[changed], bool) else "changed"
    values = ", ".join(repr(value) if name == changed else name for name in names)
    db.sql(f"insert into {table} select {values} from {table} where {key} = {first[key]!r}")
    db.sql(f"delete from {table} where {key} = {last[key]!r}")
    after = (
        db.sql(f"select {', '.join(names)} from {table} order by {order}").to_arrow().to_pylist()
    )
    assert after == [
        row | {changed: value} if row is first else row for row in before if row is not last
    ]
