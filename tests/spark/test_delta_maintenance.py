"""Spark reads and goes on writing what Lochan maintains, and Lochan maintains what Spark wrote."""

import pyarrow as pa

from judge.answer import Answer
from judge.compare import assert_same
from tests.delta.model import UNGUARDED


def described(result):
    """With maps as dictionaries, since their order means nothing."""
    answer = Answer.of(result)
    return answer.names, answer.types, answer.table.to_pylist(maps_as_pydicts="strict")


def test_maintaining_a_table_of_sparks(db, delta_spark, tmp_path):
    spark = delta_spark
    table, clone = f"delta.`{tmp_path}/a table`", f"delta.`{tmp_path}/clone`"
    tracked = f"select id, _metadata.row_id from {table}"
    spark.sql(
        f"create table {table} using delta partitioned by (p) tblproperties"
        " ('delta.enableDeletionVectors' = 'true', 'delta.enableRowTracking' = 'true',"
        " 'delta.enableInCommitTimestamps' = 'true', 'delta.columnMapping.mode' = 'name')"
        " as select id, -id n, if(id < 6, 'a/b %', null) p from range(0, 12, 1, 3)"
    )
    spark.sql(f"delete from {table} where id in (1, 10)")
    expected, row_ids = spark.sql(f"select * from {table}"), spark.sql(tracked)

    db.sql(f"create table {clone} shallow clone {table}")
    db.sql(f"optimize {table} zorder by (id, n)")
    assert_same(spark.sql(tracked), row_ids)
    spark.sql(f"delete from {table} where id = 2")
    db.sql(f"reorg table {table} apply (purge)")
    db.sql(f"restore {table} to version as of 1")
    db.sql(UNGUARDED)
    spark.sql(UNGUARDED)
    dry_run = f"vacuum {table} retain 0 hours dry run"
    assert_same(db.sql(dry_run), spark.sql(dry_run))
    db.sql(f"vacuum {table} retain 0 hours")
    assert_same(spark.sql(tracked), row_ids)
    for statement in (f"describe history {table}", f"describe detail {table}"):
        assert described(db.sql(statement)) == described(spark.sql(statement))

    spark.sql(f"update {clone} set n = -id where id = 3")
    assert_same(spark.sql(f"select * from {clone}"), expected)
    assert_same(db.sql(f"select * from {clone}"), expected)


def test_spark_takes_lochans_clustering_as_its_own(db, spark4, tmp_path):
    table = f"delta.`{tmp_path}/t`"
    spark4.sql(
        f"create table {table} using delta cluster by (a, b) as select id a, -id b from range(9)"
    )
    db.sql(f"optimize {table}")
    theirs = spark4.sql(f"optimize {table}")
    assert theirs.rows[0][1]["numFilesRemoved"] == 0
    assert Answer.of(db.sql(f"optimize {table}")).types == theirs.types


def test_converting_sparks_parquet(db, spark4, tmp_path):
    path = tmp_path / "files"
    table = f"delta.`{path}`"
    query = (
        "select id, timestamp '2020-01-01 00:00:00.000999' + make_dt_interval(id) ts, id / 3 d,"
        " cast(id as decimal(20, 2)) w, named_struct('s', repeat(string(id), 40)) st, array(id) a,"
        " if(id < 2, 'x: y', null) p, timestamp '2020-01-01 01:02:03' q from range(0, 4, 1, 2)"
    )
    spark4.run(
        "spark.sql(query).write.partitionBy('p', 'q').parquet(path)", query=query, path=str(path)
    )
    db.sql(f"convert to delta parquet.`{path}` partitioned by (p string, q timestamp)")
    # Spark skips files by each of these, so a bound that is too narrow loses the row.
    last = "ts > '2020-01-04 00:00:00.0005' and d = 1 and w = 3 and st.s = repeat('3', 40)"
    assert spark4.sql(f"select id from {table} where {last}").rows == [(3,)]
    spark4.sql(f"insert into {table} {query}")
    assert_same(db.sql(f"select * from {table}"), spark4.sql(f"{query} union all {query}"))

    def manifests():
        found = (path / "_symlink_format_manifest").rglob("manifest")
        return {file: sorted(file.read_text().splitlines()) for file in found}

    db.sql(f"generate symlink_format_manifest for table {table}")
    ours = manifests()
    spark4.sql(f"generate symlink_format_manifest for table {table}")
    assert ours and ours == manifests()


def test_sparks_vacuum_keeps_every_live_file_of_lochans(db, delta_spark, tmp_path):
    table = f"delta.`{tmp_path}/é (1)`"
    codes = [*range(1, 48), *range(58, 65), *range(91, 97), *range(123, 128)]
    codes += [0x85, 0xA0, 0xE9, 0x301, 0x2003, 0x200B, 0x2028, 0x3000, 0x4E2D, 0x1F600]
    db.register("odd", pa.table({"id": codes, "p": [f"a{chr(code)}b" for code in codes]}))
    db.sql(
        f"create table {table} using delta partitioned by (p)"
        " tblproperties ('delta.enableDeletionVectors' = 'true')"
        " as select * from odd union all select -id, p from odd"
    )
    db.sql(f"delete from {table} where id < 0")
    delta_spark.sql(UNGUARDED)
    assert delta_spark.sql(f"vacuum {table} retain 0 hours dry run").rows == []
