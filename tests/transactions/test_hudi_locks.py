"""What a Hudi write does about another engine's lock, heartbeat and pending instants."""

import json
import os
import time
from datetime import UTC, datetime, timedelta

import pytest

import lochan
from lochan.core.errors import ConflictError, LochanError, Unsupported
from lochan.storage.locations import storage_for
from lochan.tables.commit_point import CommitPoint
from lochan.tables.hudi import locks
from lochan.tables.hudi.instant_files import serialize
from lochan.tables.hudi.instant_writer import InstantWriter
from lochan.tables.hudi.lock_config import STORAGE_BASED
from lochan.tables.hudi.records import InstantInfo, RollbackPlan
from lochan.tables.hudi.services import rollback
from lochan.tables.hudi.timeline import format_time
from lochan.tables.table import Transaction
from tests.hudi.test_transactions import before
from tests.transactions.support import LOCKING, clauses, forget_tables

IMPATIENT = {"hoodie.write.lock.wait_time_ms": "1"}


class Table:
    def __init__(self, db, path, flavour="cow-6"):
        self.db, self.hoodie = db, path / ".hoodie"
        db.sql(f"create table t {clauses(flavour)} location '{path}' as select 1 id, 1 ts, 0 p")

    def set(self, settings):
        for key, value in settings.items():
            self.db.sql(f"set {key}={value}")

    def write(self):
        self.db.sql("insert into t values (1, 2, 0)")

    def version(self):
        forget_tables()
        return self.db.sql("select ts from t").rows()[0][0]

    def foreign(self, *states):
        """A write of another engine's, which began a moment ago."""
        instant = format_time(datetime.now(UTC))
        for name in (f".heartbeat/{instant}", *(f"{instant}.{state}" for state in states)):
            (self.hoodie / name).touch()
        return instant


@pytest.fixture
def t(db, tmp_path, monkeypatch, unsynced):
    monkeypatch.setattr("lochan.session.session.ATTEMPTS", 1)
    return Table(db, tmp_path / "t")


def age(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


@pytest.mark.parametrize(
    "provider",
    [
        "org.apache.hudi.client.transaction.lock.ZookeeperBasedLockProvider",
        "org.apache.hudi.aws.transaction.lock.DynamoDBBasedLockProvider",
        "org.apache.hudi.hive.transaction.lock.HiveMetastoreBasedLockProvider",
        STORAGE_BASED,
    ],
)
def test_a_lock_that_cannot_be_joined_is_refused(t, provider):
    config = t.hoodie / "hoodie.properties"
    stored = config.read_text()
    config.write_text(f"{stored}hoodie.write.lock.provider={provider}\n")
    with pytest.raises(Unsupported, match=provider):
        t.write()
    config.write_text(stored)
    t.set({"hoodie.write.lock.provider": provider})
    for statement in ("delete from t", "call run_clean('t')"):
        with pytest.raises(Unsupported, match=provider):
            t.db.sql(statement)
    assert t.version() == 1


@pytest.mark.parametrize("name", ["lock", ".aux/lock", "../../elsewhere/lock"])
def test_a_lock_is_respected_until_its_holder_is_dead(t, name):
    lock = (t.hoodie / name).resolve()
    t.set(LOCKING | IMPATIENT)
    t.set({"hoodie.write.lock.filesystem.path": lock.parent} if "elsewhere" in name else {})
    lock.parent.mkdir(exist_ok=True)
    lock.write_text("{}")
    with pytest.raises(LochanError, match=f"HUDI_LOCK_TIMEOUT.*{lock}"):
        t.write()
    age(lock, 130)
    beat = t.hoodie / ".heartbeat" / t.foreign()
    with pytest.raises(LochanError, match="HUDI_LOCK_TIMEOUT"):
        t.write()
    age(beat, 130)
    t.write()
    assert (t.version(), lock.exists()) == (2, False)


def test_a_heartbeat_shows_that_the_lock_is_needed(t, monkeypatch):
    held = []
    t.foreign("commit.requested", "inflight")
    before(monkeypatch, CommitPoint, "put", lambda: held.append((t.hoodie / "lock").exists()))
    t.write()
    assert (held, t.version()) == ([True], 2)


def test_a_writer_whose_lock_is_taken_does_not_commit(t, monkeypatch):
    t.set(LOCKING)
    before(monkeypatch, InstantWriter, "complete", lambda: (t.hoodie / "lock").write_text("{}"))
    with pytest.raises(ConflictError, match="took the lock"):
        t.write()
    assert (t.version(), (t.hoodie / "lock").read_text()) == (1, "{}")


@pytest.mark.parametrize(
    ("owner", "method", "error"),
    [(InstantWriter, "publish", "in the rollback 2999"), (CommitPoint, "put", "STATE_UNKNOWN")],
)
def test_a_write_whose_rollback_is_planned_does_not_stand(t, monkeypatch, owner, method, error):
    def plan():
        target = InstantInfo(max(t.hoodie.glob("*.inflight")).stem, "commit")
        content = serialize(RollbackPlan(target))
        (t.hoodie / "29990101000000000.rollback.requested").write_bytes(content)

    before(monkeypatch, owner, method, plan)
    with pytest.raises(LochanError, match=error):
        t.write()
    assert t.version() == 1


def test_a_commit_waits_for_an_earlier_write_to_look_at_the_table(t):
    t.set(IMPATIENT)
    instant = t.foreign("commit.requested")
    with pytest.raises(LochanError, match=f"the write {instant} to begin"):
        t.write()
    (t.hoodie / f"{instant}.inflight").touch()
    t.write()
    assert t.version() == 2


def test_the_metadata_table_is_not_dropped_under_a_running_write(t):
    config = t.hoodie / "hoodie.properties"
    config.write_text(config.read_text() + "hoodie.table.metadata.partitions=files\n")
    t.set(IMPATIENT)
    t.foreign("commit.requested", "inflight")
    with pytest.raises(LochanError, match="reads the metadata table"):
        t.write()
    assert "partitions=files" in config.read_text()


def test_shared_times_stay_behind_one_that_spark_has_yet_to_show(t):
    t.set(LOCKING)
    time.sleep(0.01)
    taken = format_time(datetime.now(UTC) - timedelta(milliseconds=1))
    t.write()
    assert len([file for file in t.hoodie.glob("*.commit") if file.stem < taken]) == 2


def test_a_write_that_commits_while_it_is_judged_is_not_rolled_back(t, monkeypatch):
    t.write()
    completed = max(t.hoodie.glob("*.commit"))
    content = completed.read_bytes()
    completed.unlink()
    t.set({"hoodie.clean.failed.writes.policy": "EAGER"})
    before(monkeypatch, rollback, "is_dead", lambda: completed.write_bytes(content))
    t.db.sql("call run_clean('t')")
    assert t.version() == 2


@pytest.mark.parametrize(("operation", "conflicts"), [("bulk_insert", False), ("upsert", True)])
def test_only_an_append_goes_past_a_commit_to_its_partition(t, monkeypatch, operation, conflicts):
    t.db.sql("set hoodie.spark.sql.insert.into.operation=bulk_insert")
    t.db.sql("insert into t values (2, 1, 0)")
    theirs = max(t.hoodie.glob("*.commit"))
    content = theirs.read_bytes()
    theirs.unlink()
    t.db.sql(f"set hoodie.spark.sql.insert.into.operation={operation}")
    before(monkeypatch, InstantWriter, "publish", lambda: theirs.write_bytes(content))
    if conflicts:
        with pytest.raises(ConflictError, match=f"concurrent commit {theirs.stem}"):
            t.db.sql("insert into t values (2, 1, 0)")
    else:
        t.db.sql("insert into t values (2, 1, 0)")
    assert t.db.sql("select count(*) from t").rows() == [(2 if conflicts else 3,)]


def test_a_compaction_that_is_planned_meanwhile_is_a_conflict(db, tmp_path, monkeypatch):
    t = Table(db, tmp_path / "t", "mor-6")
    t.write()
    t.set({"hoodie.compact.inline": "false", "hoodie.compact.inline.max.delta.commits": "1"})
    db.sql("call run_compaction('schedule', 't')")
    [plan] = t.hoodie.glob("*.compaction.requested")
    hidden = plan.rename(tmp_path / "plan")
    before(monkeypatch, InstantWriter, "publish", lambda: hidden.rename(plan))
    db.sql("insert into t values (1, 3, 0)")
    assert len(list(tmp_path.glob(f"t/p=0/.*_{plan.name[:17]}.log.*"))) == 1
    db.sql("call run_compaction('execute', 't')")
    assert t.version() == 3


@pytest.mark.integration
@pytest.mark.parametrize("place", ["s3"], indirect=True)
def test_the_storage_based_lock(place):
    root, conf = place
    with lochan.connect(conf | IMPATIENT | {"hoodie.write.lock.provider": STORAGE_BASED}) as db:
        db.sql(f"create table t {clauses('cow-9')} location '{root}' as select 1 id, 1 ts, 0 p")
        storage, path = (
            storage_for(root, db._session.settings),
            f"{root}/.hoodie/.locks/table_lock.json",
        )

        def hold(seconds):
            lease = {
                "expired": False,
                "validUntil": int(time.time() + seconds) * 1000,
                "owner": "x",
            }
            storage.put(path, json.dumps(lease).encode())

        hold(300)
        with pytest.raises(LochanError, match=r"HUDI_LOCK_TIMEOUT.*table_lock\.json"):
            db.sql("insert into t values (2, 1, 0)")
        hold(-2)
        db.sql("insert into t values (3, 1, 0)")
        assert json.loads(storage.read(path))["expired"] is True
        with locks.turn(storage, root) as turn:
            turn.is_shared = True
            with turn.commit_lock(), pytest.raises(ConflictError, match="took the lock"):
                hold(300)
                turn.check()
        assert json.loads(storage.read(path))["expired"] is False
        assert sorted(db.sql("select id from t").rows()) == [(1,), (3,)]


def test_an_update_whose_snapshot_is_cleaned_runs_again(db, tmp_path, monkeypatch, unsynced):
    t = Table(db, tmp_path / "t")
    t.set({"hoodie.cleaner.fileversions.retained": "1"})
    before(monkeypatch, Transaction, "__enter__", t.write)
    db.sql("update t set ts = ts + 10 where ts > 0")
    assert t.version() == 12
