"""Queries, each set timed on tables that the engine has not read, and once it has."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from benchmarks.natives import deltalake, duckdb
from benchmarks.works.work import Table, Work
from judge import tpcds, tpch
from judge.cases import read_cases

WARM_UPS = 3
_LOOKUPS = 100
# Of these, only the number of rows is compared: some rows tie in their order, or Sail cuts
# their quotients short. `judge.tpcds` compares all values with Spark's.
_COUNTED = ("q24a", "q24b", "q56", "q58", "q65", "q66", "q71", "q77", "q79", "q83")
_NEED_ROWS = ("q90",)  # at a small scale, these divide by zero

_WIDE = ", ".join(f"pmod(xxhash64(id, {n}), {10 ** (n % 6 + 1)}) as c{n}" for n in range(300))
_TEXT = """
    concat('https://example.com/', substr(md5(string(id % 50000)), 1, 6), '/item?id=', id) as url,
    concat('client ', pmod(xxhash64(id), 300), ' (compatible; build 2024.', id % 12, ')') as agent,
    concat(if(id % 97 = 0, 'ERROR ', 'info '), sha2(string(id), 256), ' took ', id % 900) as message
"""
_NESTED = """
    named_struct('id', id % 90000, 'home', named_struct('city', concat('city ', id % 500))) as who,
    transform(sequence(0, int(id % 5)), n -> named_struct('sku', (id + n) % 7000, 'n', n)) as items,
    map('channel', concat('c', id % 9), 'size', string(id % 100)) as tags
"""
_DAILY = """
    pmod(xxhash64(id), 1000) as shop, cast(id % 9999 / 100 as decimal(12, 2)) as amount,
    date_add(date '2022-01-01', int(id * 1000 div {rows})) as day
"""
# The title, the rows at scale 1, the columns, the partitioning and the queries.
SHAPES = {
    "wide": (
        "300 columns",
        300_000,
        _WIDE,
        "",
        [
            "select c0, sum(c17), max(c299) from t group by c0 order by c0",
            f"select {', '.join(f'sum(c{n})' for n in range(0, 300, 3))} from t where c1 < 50",
            "select * from t where c5 < 100 order by id",
        ],
    ),
    "text": (
        "long strings",
        2_000_000,
        _TEXT,
        "",
        [
            "select agent, count(*) from t where message like 'ERROR%' group by 1 order by 1",
            "select count(distinct regexp_extract(url, 'com/([0-9a-f]+)/', 1)) from t",
            "select max(upper(message)), sum(length(url)) from t where agent like '%.7)'",
        ],
    ),
    "nested": (
        "structs, arrays and maps",
        2_000_000,
        _NESTED,
        "",
        [
            "select who.home.city, count(distinct who.id) from t group by 1 order by 1",
            "select i.sku, sum(i.n) from (select explode(items) i from t) group by 1 order by 1",
            "select tags['channel'], sum(size(items)) from t group by 1 order by 1",
        ],
    ),
    "partitions": (
        "1,000 partitions",
        5_000_000,
        _DAILY,
        "partitioned by (day)",
        [
            "select max(day), count(*) from t",
            "select shop, sum(amount) from t where day >= date '2024-09-01' group by 1 order by 1",
            "select day, sum(amount) from t where shop = 7 group by day order by day",
        ],
    ),
}


def first_and_warm(name: str, work: Work) -> dict[str, Work]:
    return {
        f"{name}-first": replace(work, title=f"{work.title}, first run"),
        name: replace(work, title=f"{work.title}, warm", warm_ups=WARM_UPS),
    }


def tpch_works(
    table_format: str, clean: Sequence[Table], changed: Table, change: str, also: Sequence[str]
) -> dict[str, Work]:
    """`changed` is lineitem after the `change`."""
    texts = [case.text for case in read_cases(tpch.QUERIES)]
    work = Work("The 22 TPC-H queries", table_format, changed.scale, texts, clean)
    work = replace(work, also=["lochan-pyspark", *also], natives={"duckdb": duckdb.query})
    given = [changed if table.name == changed.name else table for table in clean]
    after = replace(work, title=f"TPC-H after {change}", given=given, natives={})
    return {
        **first_and_warm("tpch", work),
        "tpch-second": replace(work, title=f"{work.title}, second run", warm_ups=1),
        **first_and_warm("tpch-changed", after),
    }


def tpcds_works(table_format: str, scale: float, also: Sequence[str]) -> dict[str, Work]:
    scale = max(scale, tpcds.SCALE)
    names = [name for name in tpcds.QUERIES if scale >= 1 or name not in _NEED_ROWS]

    def table(name: str) -> Table:
        create = f"create table {name} using {table_format} location '{{warehouse}}/{name}'"
        recipe = f"{create} as select * from parquet.`{{tpcds_{name}}}`"
        return Table(name, scale, (recipe,), names=_tpcds_names)

    work = Work(
        f"TPC-DS's {len(names)} statements",
        table_format,
        scale,
        [f"{{{name}}}" for name in names],
        list(map(table, tpcds.TABLES)),
        also=["lochan-pyspark", *also],
        names=_tpcds_names,
        counted=list(map(names.index, _COUNTED)),
    )
    return first_and_warm("tpcds", work)


def lookups(orders: Table) -> Work:
    step = int(6_000_000 * orders.scale) // _LOOKUPS // 32 * 32  # a quarter of the keys exist
    texts = [f"select * from orders where o_orderkey = {n * step + 1}" for n in range(_LOOKUPS)]
    work = Work(f"{_LOOKUPS} lookups of one order", "delta", orders.scale, texts, [orders])
    return replace(work, also=["lochan-pyspark", "sail"], natives={"deltalake": deltalake.queries})


def shape_works(scale: float) -> dict[str, Work]:
    found = {}
    for name, (title, most, columns, partitioning, texts) in SHAPES.items():
        rows = int(most * scale)
        create = f"create table t using delta {partitioning} location '{{warehouse}}/t'"
        recipe = f"{create} as select id, {columns.format(rows=rows)} from range({rows})"
        given, also = [Table("t", scale, (recipe,))], ["lochan-pyspark", "sail"]
        work = Work(f"Three queries on {title}", "delta", scale, texts, given, also=also)
        found |= first_and_warm(f"query-{name}", work)
    return found


@cache
def _tpcds_names(scale: float) -> dict[str, object]:
    files = {f"tpcds_{name}": path for name, path in tpcds.parquet_files(scale).items()}
    return {**files, **{name: tpcds.text(name) for name in tpcds.QUERIES}}
