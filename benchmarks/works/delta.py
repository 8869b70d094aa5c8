"""Work on Delta tables."""

from dataclasses import replace
from functools import partial
from typing import Any

from benchmarks.natives import deltalake as peer
from benchmarks.works import delta_tables, loads, merges, queries
from benchmarks.works.data import with_csv
from benchmarks.works.work import Table, Work, load
from judge import tpch

_GUIDE = (
    "create table delta_tbl (id int, name string) using delta",
    'insert into delta_tbl values (1, "a1"), (2, "a2")',
    "update delta_tbl set name = 'a1_new' where id = 1",
    "delete from delta_tbl where id = 1",
    "select * from delta_tbl",
)
_UPDATE = f"update lineitem set l_comment = 'changed' where {peer.ONE_PERCENT}"
_DELETE = f"delete from lineitem where {peer.ONE_PERCENT}"
_MERGE = (
    f"merge into lineitem t using (select * from parquet.`{{changes}}`) s on {peer.SAME_KEY} "
    "when matched then update set * when not matched then insert *"
)
_FROM_CSV = (
    """create or replace temporary view lines (
        l_orderkey bigint, l_partkey bigint, l_suppkey bigint, l_linenumber int,
        l_quantity decimal(15, 2), l_extendedprice decimal(15, 2), l_discount decimal(15, 2),
        l_tax decimal(15, 2), l_returnflag string, l_linestatus string, l_shipdate date,
        l_commitdate date, l_receiptdate date, l_shipinstruct string, l_shipmode string,
        l_comment string
    ) using csv options (path '{csv}', header 'true')""",
    "create table lineitem using delta location '{warehouse}/lineitem' as select * from lines",
)
_ENABLE = "alter table lineitem set tblproperties ('delta.enable{}' = 'true')"
_SAIL = ["sail"]


def works(scale: float) -> dict[str, Work]:
    tables = {name: Table(name, scale, (load(name, "delta"),)) for name in tpch.PRIMARY_KEYS}
    lineitem = tables["lineitem"]
    vectors = Table("lineitem", scale, (_ENABLE.format("DeletionVectors"),), lineitem)
    deleted = Table("lineitem", scale, (_DELETE,), vectors)
    changed = Table("lineitem", scale, (_ENABLE.format("ChangeDataFeed"), _UPDATE), lineitem)
    fragments = Table("lineitem", scale, delta_tables.in_fragments)
    compacted = Table("lineitem", scale, delta_tables.compacted, fragments)
    commits, files = delta_tables.commit_count(scale), delta_tables.file_count(scale)

    def read(title: str, table: Table, text: str, native: Any, **more: Any) -> Work:
        return Work(title, "delta", scale, [text], [table], natives={"deltalake": native}, **more)

    def write(title: str, table: Table, text: str, native: Any, **more: Any) -> Work:
        return read(title, table, text, native, written="lineitem", **more)

    changes = {
        "update": write("UPDATE 1%", lineitem, _UPDATE, peer.update, also=_SAIL),
        "delete": write("DELETE 1%", lineitem, _DELETE, peer.delete, also=_SAIL),
        "merge": write("MERGE 1%", lineitem, _MERGE, peer.merge, also=_SAIL),
    }
    by_vectors = {
        f"{name}-dv": replace(
            work, title=f"{work.title}, deletion vectors", given=[vectors], natives={}
        )
        for name, work in changes.items()
    }
    prune = read(
        f"Open {files:,} files and prune to one",
        Table("t", scale, delta_tables.many_files),
        "select id from delta.`{warehouse}/t` where id = 7",
        peer.prune,
        also=_SAIL,
        by_path=True,
    )
    inserts = delta_tables.insert_count(scale)
    recent = range(int(1_490_000 * scale), int(1_500_000 * scale))  # the end of `fragments`
    return {
        "first-row": Work(
            "From the start of a process to the first row of a table",
            "delta",
            scale,
            ["select r_name from delta.`{warehouse}/region` where r_regionkey = 1"],
            [tables["region"]],
            also=["lochan-pyspark", "sail"],
            by_path=True,
            whole_process=True,
            to_first_row=True,
        ),
        "start": Work(
            "Create, insert, update, delete, select: a whole process",
            "delta",
            scale,
            _GUIDE,
            also=["lochan-pyspark", "sail"],
            whole_process=True,
        ),
        **queries.tpch_works("delta", [*tables.values()], deleted, "1% deletion vectors", _SAIL),
        **queries.tpcds_works("delta", scale, _SAIL),
        **queries.shape_works(scale),
        "lookup": queries.lookups(tables["orders"]),
        "load": replace(
            write("Load lineitem", lineitem, load("lineitem", "delta"), peer.load, also=_SAIL),
            given=[],
        ),
        "load-csv": Work(
            "Load lineitem from CSV",
            "delta",
            scale,
            _FROM_CSV,
            written="lineitem",
            also=_SAIL,
            natives={"deltalake": peer.load_csv},
            names=with_csv,
        ),
        **loads.works(scale),
        "append": write(
            "Append 1%",
            lineitem,
            "insert into lineitem select * from parquet.`{changes}`",
            peer.append,
            also=_SAIL,
        ),
        "overwrite": write(
            "Overwrite with 1%",
            lineitem,
            "insert overwrite lineitem select * from parquet.`{changes}`",
            peer.overwrite,
            also=_SAIL,
        ),
        "truncate": write("TRUNCATE", lineitem, "truncate table lineitem", peer.truncate),
        "alter": write(
            "ADD CONSTRAINT",
            lineitem,
            f"alter table lineitem add constraint positive check ({peer.POSITIVE})",
            peer.add_constraint,
        ),
        "clone": Work(
            f"SHALLOW CLONE of {commits} files, and sum two columns",
            "delta",
            scale,
            [
                "create table delta.`{warehouse}/copy` shallow clone lineitem",
                f"select {peer.SUMS} from delta.`{{warehouse}}/copy`",
            ],
            [fragments],
        ),
        "convert": Work(
            "Write 1% as Parquet, and CONVERT TO DELTA",
            "delta",
            scale,
            [
                "create table t using parquet location '{warehouse}/t' "
                "as select * from parquet.`{changes}`",
                "convert to delta parquet.`{warehouse}/t`",
            ],
            written="t",
        ),
        "reorg": Work(
            "DELETE 1% by deletion vectors, and REORG PURGE",
            "delta",
            scale,
            [_DELETE, "reorg table lineitem apply (purge)"],
            [vectors],
            written="lineitem",
        ),
        "commits": Work(
            f"{inserts:,} one-row commits",
            "delta",
            scale,
            [
                "create table t (id bigint) using delta location '{warehouse}/t'",
                *(f"insert into t values ({number})" for number in range(inserts)),
            ],
            written="t",
            also=_SAIL,
            natives={"deltalake": partial(peer.commit_rows, inserts)},
            remark=delta_tables.first_and_last_tenth,
        ),
        **changes,
        **by_vectors,
        **merges.works(scale),
        "merge-recent": write(
            f"MERGE of recent keys into {commits} files",
            fragments,
            f"merge into lineitem t using (select id from range({recent.start}, {recent.stop})) s "
            "on t.l_orderkey = s.id when matched then update set l_comment = 'changed'",
            partial(peer.merge_recent, recent),
            also=_SAIL,
        ),
        "optimize": write(
            f"OPTIMIZE {commits} files (a quarter of lineitem)",
            fragments,
            "optimize lineitem",
            peer.compact,
            counts_files=True,
        ),
        "zorder": write(
            "The same with ZORDER BY two columns",
            fragments,
            f"optimize lineitem zorder by ({', '.join(peer.Z_COLUMNS)})",
            peer.z_order,
        ),
        "vacuum": write(
            f"VACUUM {commits} files",
            compacted,
            "vacuum lineitem retain 0 hours",
            peer.vacuum,
            counts_files=True,
        ),
        "restore": write(
            f"RESTORE {commits - 1} files",
            compacted,
            f"restore table lineitem to version as of {commits - 2}",
            partial(peer.restore, commits - 2),
        ),
        "history": read(
            f"History of {commits} commits",
            fragments,
            "describe history delta.`{warehouse}/lineitem`",
            peer.history,
            by_path=True,
            columns=(0, 4),
        ),
        "feed": read(
            "Change feed of a 1% update",
            changed,
            f"select _change_type, count(*), {peer.SUMS} "
            "from table_changes('lineitem', 2) group by 1 order by 1",
            peer.change_feed,
        ),
        "travel": read(
            "Time travel, and sum two columns",
            changed,
            f"select {peer.SUMS} from lineitem version as of 0",
            peer.time_travel,
            also=_SAIL,
        ),
        "prune": prune,
        "prune-json": replace(
            prune,
            title="The same with no checkpoint",
            given=[Table("t", scale, delta_tables.without_checkpoint, prune.given[0])],
        ),
    }
