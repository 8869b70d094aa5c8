"""UPDATE, DELETE and MERGE beyond what open-source Delta runs: subqueries in every place."""

import json

import pytest

from lochan import LochanError
from tests.delta.tables import actions, rows

MERGE = "merge into t using s on t.id = s.id"
OF_TARGET = "(select max(w) from u where u.id = t.id)"
OF_SOURCE = "(select max(w) from u where u.id = s.id)"
CASES = {
    "delete from t where id in (select id from u)": [(1, 10)],
    "delete from t where not exists (select 1 from u where u.id = t.id)": [(2, 20), (3, 30)],
    "delete from t where v < (select avg(v) from t)": [(2, 20), (3, 30)],
    f"update t set v = {OF_TARGET} where id < (select max(id) from u) - 2": [
        (1, None),
        (2, 20),
        (3, 30),
    ],
    f"update t set v = v + {OF_TARGET} where id > 1": [(1, 10), (2, 22), (3, 34)],
    f"{MERGE} when matched and {OF_TARGET} = 4 then update set v = {OF_SOURCE}"
    f" when not matched and s.id in (select id from u) then insert (id, v) values (id, {OF_SOURCE})"
    f" when not matched by source and {OF_TARGET} is null then delete": [(2, 20), (3, 4), (4, 5)],
    f"{MERGE} and t.id not in (select id from u) when matched then delete"
    " when not matched then insert *": [(1, 10), (2, 20), (3, 0), (3, 30), (4, 0), (5, 0)],
    f"{MERGE} and {OF_TARGET} > s.v when matched then update set v = 0"
    " when not matched by source then update set v = -1": [(1, -1), (2, -1), (3, 0)],
    f"{MERGE} and {OF_SOURCE} < t.v when matched then delete when not matched then insert *"
    " when not matched by source then delete": [(4, 0), (5, 0)],
}


@pytest.fixture
def tables(db):
    db.sql("create table t using delta as from values (1, 10), (2, 20), (3, 30) x(id, v)")
    db.sql("create temp view s as from values (3, 0), (4, 0), (5, 0) x(id, v)")
    db.sql("create temp view u as from values (2, 2), (3, 3), (3, 4), (4, 5) x(id, w)")
    return db


@pytest.mark.parametrize("statement", CASES)
def test_subqueries(tables, statement):
    tables.sql(statement)
    assert rows(tables, "from t") == CASES[statement]


def test_a_subquery_assigned_inside_a_struct(tables):
    tables.sql("create table n using delta as select id, named_struct('a', 0L, 'b', v) st from t")
    tables.sql("update n t set st = (select named_struct('b', 1, 'a', 2) from s where s.id = t.id)")
    tables.sql(f"update n t set st.a = {OF_TARGET} where id = 2")
    assert rows(tables, "select id, st.* from n") == [(1, None, None), (2, 2, None), (3, 2, 1)]


def test_an_ambiguous_merge_shows_its_key(tables):
    with pytest.raises(LochanError, match="with id = 3,"):
        tables.sql("merge into t using u on t.id = u.id when matched then update set v = w")


def test_history_shows_the_conditions(tables, tmp_path):
    def parameters(version):
        [info] = actions(tmp_path / "warehouse" / "t", version, "commitInfo")
        return {key: json.loads(value) for key, value in info["operationParameters"].items()}

    tables.sql("update t set v = 0 where id = 1")
    tables.sql(f"{MERGE} when matched and s.v = 0 then delete when not matched then insert *")
    assert parameters(1) == {"predicate": ["(id = 1)"]}
    assert parameters(2) == {
        "predicate": ["(id = id)"],
        "matchedPredicates": [{"predicate": '["(v = 0)"]', "actionType": "delete"}],
        "notMatchedPredicates": [{"actionType": "insert"}],
        "notMatchedBySourcePredicates": [],
    }
