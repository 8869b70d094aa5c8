"""The kinds of table that every guarantee is tested on, and their readers."""

import os

from lochan.tables.delta import log
from lochan.tables.hudi import file_system_view

# Every case, and longer runs, in place of a seeded sample.
IS_FULL = bool(os.environ.get("LOCHAN_FULL_SWEEP"))
SEED = int(os.environ.get("LOCHAN_SEED", "0"))

LOCKING = {
    "hoodie.write.concurrency.mode": "optimistic_concurrency_control",
    "hoodie.cleaner.policy.failed.writes": "LAZY",
    "hoodie.write.lock.provider": (
        "org.apache.hudi.client.transaction.lock.FileSystemBasedLockProvider"
    ),
}
_HUDI = {"primaryKey": "id", "preCombineField": "ts"}
FLAVOURS = {
    "delta": {},
    "delta-vectors": {"delta.enableDeletionVectors": "true", "delta.enableChangeDataFeed": "true"},
    "cow-6": _HUDI | {"type": "cow"},
    "mor-6": _HUDI | {"type": "mor"},
    "cow-9": _HUDI | {"type": "cow", "hoodie.write.table.version": "9"},
    "mor-9": _HUDI | {"type": "mor", "hoodie.write.table.version": "9"},
}


def format_of(flavour):
    return "delta" if flavour.startswith("delta") else "hudi"


def clauses(flavour, more=None):
    """What follows a table's name or columns in CREATE TABLE."""
    listed = ", ".join(f"'{k}' = '{v}'" for k, v in (FLAVOURS[flavour] | (more or {})).items())
    properties = f"tblproperties ({listed})" if listed else ""
    return f"using {format_of(flavour)} partitioned by (p) {properties}"


def forget_tables():
    """The next read finds them as a new process would."""
    file_system_view._views.clear()
    log._CACHE.clear()


def peer_rows(flavour, path):
    """`(id, n)` of each row, as `deltalake` or `hudi` reads it."""
    if format_of(flavour) == "delta":
        from tests.delta.tables import peer_rows

        return sorted(peer_rows(str(path), "id, n"))
    from tests.hudi.support import peer

    return sorted(peer(path, "id", "n"))
