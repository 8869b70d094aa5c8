"""Messages, and names whose meaning recorded cases cannot show."""

import pytest

from lochan.analysis.environment import NamedSource
from lochan.analysis.routines import unknown_function
from lochan.core.errors import AnalysisError, Unsupported
from lochan.plan.operators import Values
from lochan.plan.typed import literal
from lochan.sql.parser import parse_query, parse_schema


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


class OneFile:
    """A source of one row, which knows its file."""

    schema = parse_schema("a int")
    hidden_fields = parse_schema("_metadata struct<file_path: string>").fields

    def scan(self, columns, predicates):
        row = {"a": 1, "_metadata": ("/data/one",)}
        return Values(tuple(columns), (tuple(literal(row[c.name], c.type) for c in columns),))


def test_a_rows_file_is_known_through_subqueries(statement):
    statement.table = lambda name, options: NamedSource(name, OneFile())

    def rows(query):
        return statement.engine.rows(statement.query(parse_query(query)))

    assert rows("select *, x._metadata.file_path from t x") == [(1, "/data/one")]
    assert rows("select input_file_name(), * from (select a + 1 from t)") == [("/data/one", 2)]
    with pytest.raises(AnalysisError, match="UNRESOLVED_COLUMN"):
        rows("select _metadata from (select a from t)")
    with pytest.raises(Unsupported, match="input_file_name"):
        rows("select input_file_name() from (select * from t union all select * from t)")
