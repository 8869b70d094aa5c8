"""The protocols of Hudi's two locks that need no server.

The caller has its turn at the table, so a lock that bears Lochan's name is that of a dead writer.
"""

import os
import time
from collections.abc import Callable

import msgspec
from msgspec import Struct

from lochan.storage.base import Storage
from lochan.tables.hudi.errors import damaged

_OWNER = "lochan-"
_VALIDITY_MS = 60_000
_CLOCK_DRIFT_MS = 500


class FileLock:
    """FileSystemBasedLockProvider's: whoever creates the file holds it."""

    def __init__(
        self, storage: Storage, directory: str, location: str, is_abandoned: Callable[[float], bool]
    ) -> None:
        """`is_abandoned` judges another engine's lock by its age in seconds."""
        self._is_abandoned = is_abandoned
        self.path = f"{directory}/lock"
        self._storage = storage
        self._signature = f"lochan {location}\n".encode()  # tables may share a lock
        self._content = self._signature + os.urandom(12).hex().encode()

    def try_acquire(self) -> bool:
        storage = self._storage
        if storage.put_if_absent(self.path, self._content):
            return True
        entry, holder = storage.stat(self.path), self._holder()
        if entry is None or holder is None or holder == self._content:
            return holder == self._content
        if holder.startswith(self._signature) or (
            self._is_abandoned(time.time() - entry.modified / 1000)
            and storage.stat(self.path) == entry
        ):
            storage.delete(self.path)
            return storage.put_if_absent(self.path, self._content)
        return False

    def is_ours(self) -> bool:
        """Hudi deletes the file whenever one of its clients closes, whoever holds it."""
        return self._holder() == self._content

    def release(self) -> None:
        if self.is_ours():
            self._storage.delete(self.path)

    def _holder(self) -> bytes | None:
        try:
            return self._storage.read(self.path)
        except FileNotFoundError:
            return None


class _LockData(Struct, rename="camel"):
    expired: bool
    valid_until: int
    owner: str


class StorageLock:
    """StorageBasedLockProvider's: a lease in a file that is only ever replaced conditionally."""

    def __init__(self, storage: Storage, location: str) -> None:
        self.path = f"{location}/.hoodie/.locks/table_lock.json"
        self._storage = storage
        self._owner = _OWNER + os.urandom(12).hex()
        self._version: str | None = None

    def try_acquire(self) -> bool:
        try:
            content, version = self._storage.read_version(self.path)
            holder = msgspec.json.decode(content, type=_LockData)
        except FileNotFoundError:
            return self._put(None)
        except msgspec.DecodeError as error:
            raise damaged(self.path, error) from None
        is_over = holder.expired or _now() > holder.valid_until + _CLOCK_DRIFT_MS
        return (is_over or holder.owner.startswith(_OWNER)) and self._put(version)

    def is_ours(self) -> bool:
        """It renews the lease, which succeeds unless another writer has taken it."""
        return self._version is not None and self._put(self._version)

    def release(self) -> None:
        if self._version is not None:
            self._put(self._version, expired=True)

    def _put(self, version: str | None, expired: bool = False) -> bool:
        content = msgspec.json.encode(_LockData(expired, _now() + _VALIDITY_MS, self._owner))
        self._version = self._storage.put_if_version(self.path, content, version)
        return self._version is not None


def _now() -> int:
    return time.time_ns() // 1_000_000
