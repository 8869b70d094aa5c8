"""TPC-H's data and queries. `python -m judge.tpch` records Spark's answers in tpch.sql."""

import sysconfig
from importlib.metadata import version
from pathlib import Path

from judge.cases import Sql, record
from judge.environments import cached, run
from judge.spark import Judge

QUERIES = Path(__file__).with_suffix(".sql")
RECORDED_SCALE = 0.01
PRIMARY_KEYS = {
    "customer": "c_custkey",
    "lineitem": "l_orderkey,l_linenumber",
    "nation": "n_nationkey",
    "orders": "o_orderkey",
    "part": "p_partkey",
    "partsupp": "ps_partkey,ps_suppkey",
    "region": "r_regionkey",
    "supplier": "s_suppkey",
}


def parquet_files(scale: float) -> dict[str, Path]:
    """Each table's file, generated once."""

    def generate(folder: Path) -> None:
        generator = Path(sysconfig.get_path("scripts")) / "tpchgen-cli"
        run(generator, "parquet", "--scale-factor", str(scale), "--output-dir", folder)

    folder = cached("tpch", (float(scale), version("tpchgen-cli")), generate)
    return {table: folder / f"{table}.parquet" for table in PRIMARY_KEYS}


def load_statements(scale: float, table_format: str) -> list[str]:
    statements = []
    for table, file in parquet_files(scale).items():
        keys = f"tblproperties (primaryKey = '{PRIMARY_KEYS[table]}')"
        using = f"hudi {keys}" if table_format == "hudi" else table_format
        statements.append(f"create table {table} using {using} as select * from parquet.`{file}`")
    return statements


def create_views(sql: Sql, scale: float) -> None:
    for table, file in parquet_files(scale).items():
        sql(f"create temp view {table} as select * from parquet.`{file}`")


if __name__ == "__main__":
    with Judge("spark4") as judge, judge.session() as spark:
        create_views(spark.sql, RECORDED_SCALE)
        record(QUERIES, spark.sql)
