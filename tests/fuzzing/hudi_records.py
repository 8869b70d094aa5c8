"""Damage to the plans and results of Hudi's table services."""

import shutil
from contextlib import suppress
from unittest import mock

from lochan.core.errors import LochanError, Unsupported
from lochan.tables.hudi.services.state import TableState
from tests.fuzzing.mutations import mutated_record
from tests.hudi.support import files
from tests.transactions.support import forget_tables

_CLEAN = "call run_clean(table => 't', file_versions_retained => 1)"
_RESTORE = "call rollback_to_savepoint('t')"
_RECOVER = "call archive_commits('t')"
_ARCHIVE = "call archive_commits('t', null, 1, 2, 1)"


class Killed(BaseException):
    pass


def states(db, table):
    """Yields a record's name and the statements that read it, each time the table is ready."""

    def update():
        db.sql("update t set v = v + 1")

    def killed(statement):
        with mock.patch.object(TableState, "carry_out", side_effect=Killed), suppress(Killed):
            db.sql(statement)

    db.sql(
        f"""create table t using hudi partitioned by (p) location '{table}' tblproperties (
        type='mor', primaryKey='id', 'hoodie.table.services.enabled'='false',
        'hoodie.compact.inline.max.delta.commits'='1') as select id, 0 v, id p from range(2)"""
    )
    update()
    db.sql("call run_compaction('schedule', 't')")
    yield "*.compaction.requested", ["call run_compaction('execute', 't')", _CLEAN]
    db.sql("call run_compaction('execute', 't')")
    killed(_CLEAN)
    yield "*.clean.requested", [_CLEAN]
    db.sql(_CLEAN)
    yield "*.clean", ["select * from t timestamp as of '2999-01-01'"]
    update()
    [(last, *_)] = db.sql("call show_commits('t', 1)").rows()
    killed(f"call rollback_to_instant('t', '{last}')")
    yield "*.rollback.requested", [_RECOVER]
    db.sql("call create_savepoint('t')")
    update()
    yield "*.savepoint", [_RESTORE, _CLEAN]
    killed(_RESTORE)
    yield "*.restore.requested", [_RECOVER]
    db.sql("call delete_savepoint('t')")
    db.sql("call run_clustering(table => 't', op => 'schedule')")
    yield "*.replacecommit.requested", ["call run_clustering(table => 't', op => 'execute')"]
    db.sql("call run_clustering(table => 't', op => 'execute')")
    db.sql(_CLEAN)
    for _ in range(3):
        update()
    yield "*.rollback", [_ARCHIVE]


def target(db, directory):
    """A record is refused by name before any file changes, or else no row is lost."""
    table, uses = directory / "t", []
    for pattern, statements in states(db, table):
        copy = shutil.copytree(table, directory / str(len(uses)))
        uses += [(copy, max(table.glob(f".hoodie/{pattern}")), one) for one in statements]

    def case(rng):
        copy, file, statement = rng.choice(uses)
        shutil.rmtree(table)
        shutil.copytree(copy, table)
        file.write_bytes(mutated_record(rng, file.read_bytes()))
        before = files(table)
        forget_tables()
        try:
            db.sql(statement).rows()
        except LochanError as error:
            assert file.name in str(error) or isinstance(error, Unsupported), error
            assert files(table) == before, f"{file.name} was refused after a change"
            raise
        forget_tables()
        assert sorted(db.sql("select id from t").rows()) == [(0,), (1,)], file.name

    return case, ""
