"""Records that decode, but would have a service delete what the table needs."""

import msgspec
import pytest

from lochan.core.errors import LochanError
from lochan.tables.hudi import records as r
from lochan.tables.hudi.instant_files import serialize
from tests.hudi.support import files
from tests.hudi.test_services import SHORT, Table

LATER = "29990101000000000"


def undoing(time):
    return r.RollbackPlan(r.InstantInfo(time, "commit"))


def cleaning(partition, name):
    return r.CleanerPlan(None, "KEEP_LATEST_COMMITS", {partition: [r.CleanFileInfo(name)]})


def saving(name):
    return r.SavepointMetadata("", 0, "", {"p=0": r.SavepointPartitionMetadata("p=0", [name])})


def test_nothing_is_deleted(db, tmp_path):
    t = Table(db, tmp_path / "t")
    t.upsert(1, 2, 3)
    first, (old, _, live) = t.commits()[0], (file.name for file in t.base_files())
    before = files(t.path)
    for name, record in [
        (f"{LATER}.rollback.requested", undoing("../..")),
        (f"{LATER}.rollback.requested", undoing(first)),
        (f"{LATER}.restore.requested", r.RestorePlan([r.InstantInfo("", "commit")])),
        (f"{LATER}.clean.requested", cleaning("p=0", live)),
        (f"{LATER}.clean.requested", cleaning("../t/p=0", live)),
        (f"{first}.savepoint", saving(old.upper())),
    ]:
        (t.timeline / name).write_bytes(serialize(record))
        with pytest.raises(LochanError, match=f"{name} is damaged"):
            t.call("run_clean", "file_versions_retained => 1")
        (t.timeline / name).unlink()
        assert files(t.path) == before


def test_a_manifest_that_names_another_file(db, tmp_path):
    t = Table(db, tmp_path / "t", "cow", 9)
    t.set(SHORT)
    t.upsert(*range(4))
    t.set({"archive.automatic": "false"})
    t.upsert(4, 5)
    manifest = t.timeline / "history" / "manifest_1"
    manifest.write_bytes(msgspec.json.encode({"files": [{"fileName": "1.parquet", "fileLen": 1}]}))
    before = files(t.path)
    with pytest.raises(LochanError, match="manifest_1 is damaged"):
        t.call("archive_commits")
    assert files(t.path) == before
