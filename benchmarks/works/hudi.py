"""Work on Hudi tables."""

from benchmarks.natives import hudi as peer
from benchmarks.works import queries
from benchmarks.works.work import Table, Work, load
from judge import tpch

_TYPES = {"cow": "copy-on-write", "mor": "merge-on-read"}
_FIVE_UPDATES = (
    "set hoodie.compact.inline = false",  # or Spark would compact the logs after the fourth
    *(
        f"update lineitem set l_comment = 'changed' where l_orderkey % 500 = {100 * number}"
        for number in range(5)
    ),
    "reset hoodie.compact.inline",
)
_COMPACT = [
    "call run_compaction(op => 'run', table => 'lineitem',"
    " options => 'hoodie.compact.inline.max.delta.commits=1')"
]


def _load(name: str, table_type: str) -> str:
    properties = f"type = '{table_type}', primaryKey = '{tpch.PRIMARY_KEYS[name]}'"
    if name == "lineitem":  # no change alters this column, so the later row wins
        properties += ", preCombineField = 'l_suppkey'"
    return load(name, f"hudi tblproperties ({properties})")


def _upsert(file: str) -> tuple[str, ...]:
    return (
        "set hoodie.spark.sql.insert.into.operation = upsert",
        f"insert into lineitem select * from parquet.`{{{file}}}`",
        "reset hoodie.spark.sql.insert.into.operation",
    )


def works(scale: float) -> dict[str, Work]:
    tables = [Table(name, scale, (_load(name, "cow"),)) for name in tpch.PRIMARY_KEYS]
    logged = Table("lineitem", scale, (_load("lineitem", "mor"),))
    logged = Table("lineitem", scale, _FIVE_UPDATES, logged)
    found = queries.tpch_works("hudi", tables, logged, "5 log commits that change 1%", [])
    found |= queries.tpcds_works("hudi", scale, [])
    for short, table_type in _TYPES.items():
        loaded = Table("lineitem", scale, (_load("lineitem", short),))
        with_logs = Table("lineitem", scale, _upsert("changes"), loaded)
        for name, title, statements, given in [
            ("load", "Load lineitem", loaded.recipe, []),
            ("upsert", "Upsert 1%", _upsert("changes"), [loaded]),
            ("row", "Upsert one row", _upsert("one_row"), [loaded]),
        ]:
            found[f"{name}-{short}"] = Work(
                f"{title}, {table_type}", "hudi", scale, statements, given, written="lineitem"
            )
        found[f"read-{short}"] = Work(
            f"Read all columns, {table_type}" + " with 1% in logs" * (short == "mor"),
            "hudi",
            scale,
            ["select * from lineitem"],
            [with_logs if short == "mor" else loaded],
            natives={"hudi": peer.read},
            whole_table=True,
        )
        if short == "mor":
            title = "Compact 1% in logs"
            found["compact"] = Work(title, "hudi", scale, _COMPACT, [with_logs], written="lineitem")
    return found
