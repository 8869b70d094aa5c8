"""The pieces of work that are measured. A new one is an entry in WORKS."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from benchmarks import native
from judge import tpch
from judge.cases import read_cases


@dataclass(frozen=True)
class Work:
    title: str
    table_format: str
    # Spark SQL. {warehouse} is the run's folder; {lineitem} and so on are TPC-H's Parquet files.
    statements: Sequence[str]
    # TPC-H tables that exist beforehand, by name, in the warehouse. Each run gets a copy.
    given: Sequence[str] = ()
    # Tables in the warehouse that an independent reader compares afterwards.
    written: Sequence[str] = ()
    # How each peer without Spark SQL does the same work.
    natives: Mapping[str, native.Native] = field(default_factory=dict)
    warm_up: bool = False  # run once before the clock starts
    whole_process: bool = False  # time start-up and exit too

    @property
    def engines(self) -> list[str]:
        sail = ["sail"] if self.table_format == "delta" else []
        return ["lochan", "lochan-pyspark", *sail, "spark", *self.natives]


def _tpch(table_format: str) -> Work:
    return Work(
        f"The 22 TPC-H queries on {table_format.title()}, warm",
        table_format,
        [case.text for case in read_cases(tpch.QUERIES)],
        given=list(tpch.PRIMARY_KEYS),
        natives={"duckdb": native.query_with_duckdb},
        warm_up=True,
    )


WORKS = {
    "tpch-delta": _tpch("delta"),
    "guide-delta": Work(
        "Create, insert, update, delete and select on Delta, as a whole process",
        "delta",
        [
            "create table delta_tbl (id int, name string) using delta",
            'insert into delta_tbl values (1, "a1"), (2, "a2")',
            "update delta_tbl set name = 'a1_new' where id = 1",
            "delete from delta_tbl where id = 1",
            "select * from delta_tbl",
        ],
        whole_process=True,
    ),
    "load-delta": Work(
        "Load lineitem from Parquet into Delta",
        "delta",
        [
            "create table t using delta location '{warehouse}/t' "
            "as select * from parquet.`{lineitem}`"
        ],
        written=["t"],
        natives={"deltalake": native.load_with_deltalake},
    ),
    "tpch-hudi": _tpch("hudi"),
    "scan-hudi": Work(
        "Sum one column of lineitem on Hudi, warm",
        "hudi",
        ["select sum(l_quantity) from lineitem"],
        given=["lineitem"],
        natives={"hudi": native.sum_with_hudi},
        warm_up=True,
    ),
}
