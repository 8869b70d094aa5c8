"""Ways to look at a Delta table, and to write one, that do not go through Lochan."""

import hashlib
import json
import tarfile
from pathlib import Path

import deltalake
import pyarrow as pa

from judge.answer import Answer

GOLDEN_ANSWERS = Path(__file__).with_name("golden.json")


def commit_path(table, version):
    return table / "_delta_log" / f"{version:020}.json"


def actions(table, version, kind):
    lines = map(json.loads, commit_path(table, version).read_text().split("\n")[:-1])
    return [line[kind] for line in lines if kind in line]


def put_commit(table, version, *lines):
    commit_path(table, version).parent.mkdir(parents=True, exist_ok=True)
    commit_path(table, version).write_text("".join(json.dumps(line) + "\n" for line in lines))


def data_files(table):
    return {path for path in table.rglob("*.parquet") if path.parent.name != "_delta_log"}


def peer_rows(table, columns="*"):
    query = deltalake.QueryBuilder().register("t", deltalake.DeltaTable(table))
    rows = pa.table(query.execute(f"select {columns} from t").read_all()).to_pylist()
    return sorted((tuple(row.values()) for row in rows), key=repr)


def peer_append(table, partition_by=None, **columns):
    deltalake.write_deltalake(table, pa.table(columns), mode="append", partition_by=partition_by)


def rows(db, query):
    return sorted(db.sql(query).rows(), key=repr)


def unpack_golden(shared, directory):
    with tarfile.open(shared / "tables" / "delta-golden.tar.gz") as archive:
        archive.extractall(directory, filter="data")
    return directory


def digest(result):
    """The number of rows, and a hash of them with the columns' names and types."""
    lines = Answer.of(result).lines
    text = "\n".join(lines[:1] + sorted(lines[1:]))
    return f"{len(lines[1:])} rows {hashlib.sha256(text.encode()).hexdigest()[:12]}"
