"""What a session has asked to cache."""

import threading

from msgspec import Struct, field

from lochan.plan.expressions import Name
from lochan.plan.operators import Stored


class StorageLevel(Struct, frozen=True):
    """Only reported back: the engine holds rows in memory, and on disk if that is short."""

    use_disk: bool = True
    use_memory: bool = True
    use_off_heap: bool = False
    deserialized: bool = True
    replication: int = 1


class CacheEntry(Struct):
    """Its key is a DataFrame's node, a temporary view's query, or the full name of a table."""

    level: StorageLevel = field(default_factory=StorageLevel)
    name: Name | None = None  # if it was cached by name, it lasts while the name means its key
    rows: Stored | None = None  # computed at first use
    revisions: list[object] = []  # of what those rows came from
    lock: threading.RLock = field(default_factory=threading.RLock)
