"""Storage on this machine's file system."""

import fcntl
import os
import shutil
import stat
from collections.abc import Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress

from lochan.storage.base import TEMPORARY_PREFIX as TEMPORARY_PREFIX
from lochan.storage.base import Entry, Lease, Storage
from lochan.storage.parallel import in_parallel

LOCK_NAME = f"{TEMPORARY_PREFIX}lock"
WRITING_PREFIX = f"{TEMPORARY_PREFIX}writing-"


class LocalStorage(Storage):
    is_local = True

    def read(self, path: str, start: int = 0, length: int | None = None) -> bytes:
        with open(path, "rb") as file:
            file.seek(start)
            return file.read(length)

    def stat(self, path: str) -> Entry | None:
        try:
            status = os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        return _entry(path, os.path.basename(path), status)

    def names(self, directory: str) -> list[str]:
        try:
            return sorted(os.listdir(directory))
        except (FileNotFoundError, NotADirectoryError):
            return []

    def entries(self, directory: str) -> list[Entry]:
        return _entries(directory, follows_links=True)

    def walk(self, directory: str) -> Iterator[Entry]:
        # Callers delete what they find, so a link must not lead them out of the directory.
        for entry in _entries(directory, follows_links=False):
            if entry.is_directory:
                yield from self.walk(entry.path)
            yield entry

    def put(self, path: str, data: bytes) -> None:
        with _written_beside(path, data) as temporary:
            _forget_checksum(path)
            os.replace(temporary, path)

    def put_if_absent(self, path: str, data: bytes) -> bool:
        with _written_beside(path, data) as temporary:
            try:
                os.link(temporary, path)
            except FileExistsError:
                return False
        return True

    def delete(self, path: str) -> None:
        with suppress(FileNotFoundError):
            if os.path.isdir(path):
                os.rmdir(path)
            else:
                os.unlink(path)
                _forget_checksum(path)

    def delete_tree(self, directory: str) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(directory)

    def readable(self, file: Entry) -> str:
        return file.path

    @contextmanager
    def staging(self, directory: str) -> Iterator[str]:
        _make_directories(directory)
        path = _temporary_path(directory)
        os.mkdir(path)
        try:
            yield path
        finally:
            shutil.rmtree(path, ignore_errors=True)

    def publish(self, moves: Sequence[tuple[str, str]]) -> None:
        directories = {os.path.dirname(target) for _, target in moves}
        # Syncs that wait together share one write of the journal.
        in_parallel(_make_directories, directories)
        in_parallel(_sync, (staged for staged, _ in moves))
        for staged, target in moves:
            os.replace(staged, target)
        in_parallel(_sync, directories)

    def move(self, moves: Sequence[tuple[str, str]]) -> None:
        self.publish(moves)
        for source, _ in moves:
            _forget_checksum(source)

    def move_tree(self, source: Entry, target: str) -> None:
        self.move([(source.path, target)])

    def make_directory(self, directory: str) -> None:
        _make_directories(directory)

    def lock(self, directory: str, name: str = "lock") -> AbstractContextManager[Lease]:
        return _held(os.path.join(directory, TEMPORARY_PREFIX + name))

    def writing(self, directory: str) -> AbstractContextManager[Lease]:
        return _held(os.path.join(directory, WRITING_PREFIX + os.urandom(12).hex()))

    def oldest_write(self, directory: str) -> int | None:
        starts = []
        for name in self.names(directory):
            if name.startswith(WRITING_PREFIX):
                path = os.path.join(directory, name)
                with suppress(FileNotFoundError), open(path, "rb") as file:
                    try:
                        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    except BlockingIOError:
                        starts.append(os.fstat(file.fileno()).st_mtime_ns // 1_000_000)
                    else:  # its writer died, or has yet to take the lock and will make it again
                        os.unlink(path)
        return min(starts, default=None)

    def identity(self, path: str) -> Hashable:
        try:
            status = os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        return status.st_dev, status.st_ino


def _entry(path: str, name: str, status: os.stat_result) -> Entry:
    modified = status.st_mtime_ns // 1_000_000
    return Entry(path, name, stat.S_ISDIR(status.st_mode), status.st_size, modified)


def _entries(directory: str, follows_links: bool) -> list[Entry]:
    try:
        children = sorted(os.scandir(directory), key=lambda child: child.name)
    except (FileNotFoundError, NotADirectoryError):
        return []
    found = []
    for child in children:
        try:
            if follows_links or not child.is_symlink():
                found.append(_entry(child.path, child.name, child.stat()))
        except (FileNotFoundError, NotADirectoryError):  # deleted meanwhile, or a broken link
            continue
    return found


@contextmanager
def _held(path: str) -> Iterator[Lease]:
    while True:
        _make_directories(os.path.dirname(path))
        with open(path, "ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            # Each holder deletes the file, so a waiter may wake holding one that is gone.
            if os.fstat(file.fileno()).st_nlink:
                try:
                    yield Lease()
                finally:
                    # If its directory was dropped, the path may be another holder's by now.
                    with suppress(FileNotFoundError):
                        if os.fstat(file.fileno()).st_nlink:
                            os.unlink(path)
                return


@contextmanager
def _written_beside(path: str, data: bytes) -> Iterator[str]:
    directory = os.path.dirname(path)
    _make_directories(directory)
    temporary = _temporary_path(directory)
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield temporary
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
    _sync(directory)


def _temporary_path(directory: str) -> str:
    return os.path.join(directory, TEMPORARY_PREFIX + os.urandom(12).hex())


def _forget_checksum(path: str) -> None:
    """Hadoop keeps a checksum beside each local file, and fails on one that no longer fits."""
    directory, name = os.path.split(path)
    with suppress(FileNotFoundError):
        os.unlink(os.path.join(directory, f".{name}.crc"))


def _make_directories(directory: str) -> None:
    """Like `os.makedirs`, but each new directory survives a crash."""
    if not os.path.isdir(directory):
        parent = os.path.dirname(directory)
        _make_directories(parent)
        os.makedirs(directory, exist_ok=True)
        _sync(parent)


def _sync(path: str) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
