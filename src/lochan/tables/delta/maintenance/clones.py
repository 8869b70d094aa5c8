"""Notes in a table's folder of the shallow clones that read its files, for VACUUM to find."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from hashlib import sha256

from lochan.storage.base import Storage

# Every engine's readers and VACUUM pass over names that begin with an underscore.
DIRECTORY = "_lochan_clones"


def known(storage: Storage, location: str) -> list[str]:
    """Their locations. Some may have been dropped since."""
    notes = storage.entries(f"{location}/{DIRECTORY}")
    return [storage.read(note.path).decode() for note in notes if note.name.isalnum()]


@contextmanager
def borrowing(storage: Storage, source: str, files: Iterable[str], clone: str) -> Iterator[None]:
    """Notes `clone` in each table that holds any of the files, and keeps VACUUM out of those."""
    name = sha256(clone.encode()).hexdigest()[:32]
    holders = {storage.identity(path): path for path in (source, *_holders(storage, files))}
    with ExitStack() as locks:
        # In one order, so that two clones cannot wait for each other.
        for _, holder in sorted(holders.items(), key=str):
            try:
                locks.enter_context(storage.lock(holder))
                storage.put(f"{holder}/{DIRECTORY}/{name}", clone.encode())
            except OSError as error:
                # Cloning a table that one may only read is the usual way to experiment on it.
                if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                    raise
        yield


def _holders(storage: Storage, files: Iterable[str]) -> Iterator[str]:
    """The nearest table above each file: a clone of a clone reads the files of a third."""
    seen = set()
    for directory in files:
        while (directory := directory.rpartition("/")[0]) and directory not in seen:
            seen.add(directory)
            if any(storage.stat(f"{directory}/{name}") for name in ("_delta_log", DIRECTORY)):
                yield directory
                break
