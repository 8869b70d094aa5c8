"""The `deltalake` package."""

from typing import Any

from benchmarks.job import Job, Results
from benchmarks.sessions import arrow_rows

# Every engine gets these, in its SQL or its calls.
ONE_PERCENT = "l_orderkey % 100 = 0"
SAME_KEY = "t.l_orderkey = s.l_orderkey and t.l_linenumber = s.l_linenumber"
SUMS = "sum(l_quantity), sum(length(l_comment))"
POSITIVE = "l_quantity > 0"
Z_COLUMNS = ("l_partkey", "l_suppkey")


def _table(job: Job, version: int | None = None) -> Any:
    from deltalake import DeltaTable

    return DeltaTable(job.warehouse / job.given[0], version)


def _rows(job: Job, name: str) -> Any:
    """A stream without read-ahead is the way that takes deltalake the least memory."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    source = ParquetFile(job.parquet[name])
    return pa.RecordBatchReader.from_batches(source.schema_arrow, source.iter_batches())


def _query(table: Any, text: str) -> Results:
    import pyarrow as pa
    from deltalake import QueryBuilder

    return [arrow_rows(pa.table(QueryBuilder().register("t", table).execute(text)))]


def load(job: Job) -> Results:
    from deltalake import write_deltalake

    write_deltalake(job.warehouse / "lineitem", _rows(job, "lineitem"))
    return []


def load_csv(job: Job) -> Results:
    from deltalake import write_deltalake
    from pyarrow import csv, parquet

    schema = parquet.read_metadata(job.parquet["lineitem"]).schema.to_arrow_schema()
    types = csv.ConvertOptions(
        column_types={f.name: f.type for f in schema if f.type != "string_view"}
    )
    write_deltalake(job.warehouse / "lineitem", csv.open_csv(job.parquet["csv"], None, None, types))
    return []


def load_source(partition_by: list[str] | None, job: Job) -> Results:
    from deltalake import write_deltalake

    write_deltalake(job.warehouse / "t", _rows(job, "source"), partition_by=partition_by)
    return []


def load_events(kind: str, job: Job) -> Results:
    import pyarrow as pa
    from deltalake import write_deltalake
    from pyarrow import csv, json

    types = {"id": "int64", "account": "int32", "seen": "timestamp[us]", "score": "double"}
    schema = pa.schema(types | {"paid": "bool", "place": "string", "request": "string"})
    if kind == "csv":
        options = csv.ConvertOptions(column_types=schema, strings_can_be_null=True)
        rows = csv.open_csv(job.parquet["source"], convert_options=options)
    else:
        rows = json.open_json(job.parquet["source"], parse_options=json.ParseOptions(schema))
    zoned = schema.set(2, pa.field("seen", pa.timestamp("us", "UTC")))
    write_deltalake(job.warehouse / "t", rows.cast(zoned))
    return []


def append(job: Job) -> Results:
    from deltalake import write_deltalake

    write_deltalake(_table(job), _rows(job, "changes"), mode="append")
    return []


def overwrite(job: Job) -> Results:
    from deltalake import write_deltalake

    write_deltalake(_table(job), _rows(job, "changes"), mode="overwrite")
    return []


def truncate(job: Job) -> Results:
    _table(job).delete()
    return []


def add_constraint(job: Job) -> Results:
    _table(job).alter.add_constraint({"positive": POSITIVE})
    return []


def commit_rows(count: int, job: Job) -> Results:
    import pyarrow as pa
    from deltalake import DeltaTable, write_deltalake

    table = DeltaTable.create(job.warehouse / "t", pa.schema({"id": pa.int64()}))
    for number in range(count):
        write_deltalake(table, pa.table({"id": [number]}), mode="append")
    return []


def update(job: Job) -> Results:
    _table(job).update({"l_comment": "'changed'"}, predicate=ONE_PERCENT)
    return []


def delete(job: Job) -> Results:
    _table(job).delete(ONE_PERCENT)
    return []


def merge(job: Job) -> Results:
    return _merge(_table(job), job)


def _merge(table: Any, job: Job) -> Results:
    merger = table.merge(_rows(job, "changes"), SAME_KEY, "s", "t")
    merger.when_matched_update_all().when_not_matched_insert_all().execute()
    return []


def merge_table(job: Job) -> Results:
    from deltalake import DeltaTable, QueryBuilder

    source = (
        QueryBuilder().register("s", DeltaTable(job.warehouse / "s")).execute("select * from s")
    )
    merger = _table(job).merge(source.read_all(), "t.id = s.id", "s", "t")
    merger.when_matched_update_all().when_not_matched_insert_all().execute()
    return []


def merge_recent(keys: range, job: Job) -> Results:
    import pyarrow as pa

    merger = _table(job).merge(pa.table({"id": keys}), "t.l_orderkey = s.id", "s", "t")
    merger.when_matched_update({"l_comment": "'changed'"}).execute()
    return []


def compact(job: Job) -> Results:
    _table(job).optimize.compact(target_size=1 << 30)  # Spark's size
    return []


def z_order(job: Job) -> Results:
    _table(job).optimize.z_order(Z_COLUMNS, target_size=1 << 30)
    return []


def vacuum(job: Job) -> Results:
    _table(job).vacuum(0, dry_run=False, enforce_retention_duration=False, full=True)
    return []


def restore(version: int, job: Job) -> Results:
    _table(job).restore(version)
    return []


def history(job: Job) -> Results:
    names = ("version", "timestamp", "userId", "userName", "operation")  # as Spark's begin
    return [[tuple(map(commit.get, names)) for commit in _table(job).history()]]


def change_feed(job: Job) -> Results:
    import pyarrow as pa
    import pyarrow.compute as pc

    kind = "_change_type"
    rows = pa.table(_table(job).load_cdf(2, columns=[kind, "l_quantity", "l_comment"]))
    lengths = pc.utf8_length(rows["l_comment"].cast(pa.string()))
    groups = rows.append_column("length", lengths).group_by(kind)
    sums = groups.aggregate([([], "count_all"), ("l_quantity", "sum"), ("length", "sum")])
    return [sorted(arrow_rows(sums))]


def time_travel(job: Job) -> Results:
    return _query(_table(job, version=0), f"select {SUMS} from t")


def prune(job: Job) -> Results:
    return _query(_table(job), "select id from t where id = 7")


def queries(job: Job) -> Results:
    return queries_at({name: str(job.warehouse / name) for name in job.given}, job)


def queries_at(locations: dict[str, str], job: Job) -> Results:
    import pyarrow as pa
    from deltalake import DeltaTable, QueryBuilder

    builder = QueryBuilder()
    for name, location in locations.items():
        builder = builder.register(name, DeltaTable(location))
    return [arrow_rows(pa.table(builder.execute(text))) for text in job.statements]


def merge_at(location: str, job: Job) -> Results:
    from deltalake import DeltaTable

    return _merge(DeltaTable(location), job)


def sums_at(location: str) -> Results:
    from deltalake import DeltaTable

    return _query(DeltaTable(location), f"select count(*), {SUMS} from t")
