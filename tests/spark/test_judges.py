"""Each judge has its format's real library, and its sessions share nothing."""

import pytest

from judge.answer import SparkError


def test_sessions_share_nothing(judges, spark4):
    spark4.sql("create table t (id int) using delta")
    spark4.sql("set spark.sql.ansi.enabled=false")
    assert (spark4.warehouse / "t" / "_delta_log").is_dir()
    with judges["spark4"].session() as other:
        assert other.sql("show tables").rows == []
        with pytest.raises(SparkError) as raised:
            other.sql("select 1 / id from range(1)")
        assert raised.value.error_class == "DIVIDE_BY_ZERO"
    assert spark4.run("spark.range(n).selectExpr('1 / id')", n=1).rows == [(None,)]


def test_one_judge_serves_both_formats(judges):
    with judges["emr"].session("hudi") as hudi, judges["emr"].session("delta") as delta:
        hudi.sql("create table t (id int) using hudi")
        delta.sql("create table t (id int) using delta")
        assert (hudi.warehouse / "t" / ".hoodie").is_dir()
        assert (delta.warehouse / "t" / "_delta_log").is_dir()
