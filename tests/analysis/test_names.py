"""Messages, and names whose meaning recorded cases cannot show."""

import pytest

from lochan.analysis.routines import unknown_function
from lochan.core.errors import AnalysisError, Unsupported


def test_near_misses_come_first(db):
    with pytest.raises(AnalysisError, match=r"one of the following\? \[`amount`, `id`\]"):
        db.sql("select amont from values (1, 2) t(id, amount)")
    with pytest.raises(AnalysisError, match=r"UNRESOLVED_ROUTINE.*Did you mean `coalesce`"):
        db.sql("select coalese(1)")


def test_a_function_of_sparks_is_refused_by_name():
    error = unknown_function("java_method")
    assert isinstance(error, Unsupported)
    assert "`java_method`" in error.message


def test_a_parameter_is_a_value(db):
    assert db.sql("select :a, (select :b) limit :b", {"a": "x'; --", "b": 1}).rows() == [
        ("x'; --", 1)
    ]


def test_a_rows_file_is_known_through_views_and_subqueries(db):
    db.sql("create table t using parquet as select 1 as a")
    db.sql("create temp view v as select a + 1 as b from t")
    [(path,)] = db.sql("select _metadata.file_path from t").rows()
    assert path.endswith(".parquet")
    assert db.sql("select input_file_name(), * from (select * from v)").rows() == [(path, 2)]
    with pytest.raises(AnalysisError, match="UNRESOLVED_COLUMN"):
        db.sql("select _metadata from v")
    with pytest.raises(Unsupported, match="input_file_name"):
        db.sql("select input_file_name() from (select * from t union all select * from t)")
