"""Storage on HDFS. A file is written under a temporary name, and a rename publishes it."""

import errno
import io
import os
import re
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import BinaryIO, TypeVar

from hdfs_native import Client, FileReader, FileStatus, WriteOptions

from lochan.core.settings import Options
from lochan.storage import hadoop
from lochan.storage.base import TEMPORARY_PREFIX, Entry
from lochan.storage.remote import RemoteStorage, changed

_Result = TypeVar("_Result")
_PAUSES = (0.1, 0.5, 2.0)
_MISSING = ("FileNotFoundException", "ParentNotDirectoryException", "is not a directory")
_PASSING = ("ioerror", "connection", "datatransfer", "retriable", "standby", "timed out")


class HdfsStorage(RemoteStorage):
    def __init__(self, root: str, conf: dict[str, str]) -> None:
        super().__init__(root, conf, "")
        authority = root.removeprefix("hdfs://")
        if f"dfs.ha.namenodes.{authority}" not in conf:
            root += "" if ":" in authority else ":8020"
            # With no name node to fail over to, the client would still try for minutes.
            conf = {"dfs.client.failover.max.attempts": "1"} | conf
        with _failures(root):
            self._client = Client(root, conf)
        self._allowed = hadoop.allowed_permissions(conf)
        self._replication = Options(conf).integer("dfs.replication", 0) or None
        self._reader = lru_cache(maxsize=256)(self._open)

    def read(self, path: str, start: int = 0, length: int | None = None) -> bytes:
        def request() -> bytes:
            file = self._client.read(self._name(path))
            count = len(file) - start if length is None else min(length, len(file) - start)
            return file.read_range(start, count) if count > 0 else b""

        return _retried(path, request)

    def read_range(self, file: Entry, start: int, end: int) -> bytes:
        def request() -> bytes:
            try:
                return self._reader(file).read_range(start, end - start)
            except Exception:
                self._reader.cache_clear()  # blocks move
                raise

        return _retried(file.path, request)

    def _open(self, file: Entry) -> FileReader:
        reader = self._client.read(self._name(file.path))
        now = self.stat(file.path) if file.version else file
        if len(reader) != file.size or now is None or now.version != file.version:
            raise changed(file)
        return reader

    def stat(self, path: str) -> Entry | None:
        with suppress(FileNotFoundError):
            status = _retried(path, lambda: self._client.get_file_info(self._name(path)))
            return _entry(path, status)
        return None

    def entries(self, directory: str) -> list[Entry]:
        name = self._name(directory)
        try:
            found = _retried(directory, lambda: list(self._client.list_status(name)))
        except FileNotFoundError:
            return []
        below = ((s.path.rpartition("/")[2], s) for s in found if s.path.rstrip("/") != name)
        entries = (_entry(f"{directory}/{n}", s) for n, s in below)
        return sorted(entries, key=lambda entry: entry.name)

    def put(self, path: str, data: bytes) -> None:
        self._write(path, lambda: io.BytesIO(data), overwrite=True)

    def put_lease(self, path: str, data: bytes) -> None:
        self._write(path, lambda: io.BytesIO(data), overwrite=True, is_lease=True)

    def put_if_absent(self, path: str, data: bytes) -> bool:
        return self._write(path, lambda: io.BytesIO(data), overwrite=False)

    def _upload(self, staged: str, path: str) -> None:
        self._write(path, lambda: open(staged, "rb"), overwrite=True)  # noqa: SIM115

    def delete(self, path: str) -> None:
        self._before_change(path)
        self._delete(path)

    def drop_lease(self, path: str) -> None:
        self._delete(path)
        with suppress(OSError), _failures(path):  # unless it holds others
            self._client.delete(self._name(path.rpartition("/")[0]))

    def delete_all(self, paths: Iterable[str]) -> None:
        paths = list(paths)
        for start in range(0, len(paths), 1000):
            self._before_change(paths[start])
            self.each(self._delete, paths[start : start + 1000])

    def delete_tree(self, directory: str) -> None:
        self._before_change(directory)
        self._delete(directory, recursive=True)

    def move(self, moves: Sequence[tuple[str, str]]) -> None:
        for source, target in moves:
            self._rename(source, target, overwrite=True)

    def move_tree(self, source: Entry, target: str) -> None:
        self._rename(source.path, target, overwrite=False)

    def _rename(self, source: str, target: str, overwrite: bool) -> None:
        self._before_change(target)
        self.make_directory(target.rpartition("/")[0])
        with _failures(source):
            self._client.rename(self._name(source), self._name(target), overwrite)

    def make_directory(self, directory: str) -> None:
        name = self._name(directory)
        _retried(directory, lambda: self._client.mkdirs(name, 0o777 & self._allowed, True))

    def _write(
        self, path: str, content: Callable[[], BinaryIO], overwrite: bool, is_lease: bool = False
    ) -> bool:
        temporary = f"{path.rpartition('/')[0]}/{TEMPORARY_PREFIX}{os.urandom(12).hex()}"
        options = WriteOptions(None, self._replication, 0o666 & self._allowed, True, True)

        def write() -> None:
            with content() as source, self._client.create(self._name(temporary), options) as file:
                shutil.copyfileobj(source, file, 4 << 20)
                if source.tell() and not is_lease:
                    with suppress(NotImplementedError):  # erasure-coded files have no sync
                        file.hsync()

        def rename() -> bool:
            try:
                self._client.rename(self._name(temporary), self._name(path), overwrite)
            except Exception as error:
                # Only this call knows the temporary name, so if that is gone it was renamed.
                if self.stat(temporary) is None and self._holds(path, content):
                    return True
                if overwrite or not isinstance(error, FileExistsError):
                    raise
                return False
            return True

        is_renamed = False
        try:
            if not is_lease:
                self._before_change(path)
            _retried(path, write)
            if not is_lease:
                self._before_change(path)
            is_renamed = _retried(path, rename)
        finally:
            if not is_renamed:
                with suppress(OSError):
                    self._delete(temporary)
        return is_renamed

    def _holds(self, path: str, content: Callable[[], BinaryIO]) -> bool:
        with content() as source:
            size, entry = source.seek(0, os.SEEK_END), self.stat(path)
            source.seek(0)
            head = source.read(1 << 20)
        return entry is not None and entry.size == size and self.read(path, 0, len(head)) == head

    def _delete(self, path: str, recursive: bool = False) -> None:
        with suppress(FileNotFoundError):
            _retried(path, lambda: self._client.delete(self._name(path), recursive))

    def _name(self, path: str) -> str:
        return f"/{self._key(path)}"


def _entry(path: str, status: FileStatus) -> Entry:
    modified = status.modification_time
    name = path.rpartition("/")[2]
    return Entry(path, name, status.isdir, status.length, modified, str(modified))


def _retried(path: str, request: Callable[[], _Result]) -> _Result:
    deadline = time.monotonic() + 30  # beyond it, the client has been retrying by itself
    for pause in _PAUSES:
        try:
            with _failures(path):
                return request()
        except ConnectionError:
            if time.monotonic() > deadline:
                raise
        time.sleep(pause)
    with _failures(path):
        return request()


@contextmanager
def _failures(path: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        reason = re.split(r"\n|\\n", str(error))[0]  # a Java stack trace follows
        if isinstance(error, FileNotFoundError) or any(word in reason for word in _MISSING):
            raise FileNotFoundError(errno.ENOENT, "No such file or directory", path) from None
        if "AccessControlException" in reason or "Permission denied" in reason:
            raise PermissionError(errno.EACCES, reason, path) from None
        is_passing = isinstance(error, ConnectionError | TimeoutError) or any(
            word in reason.lower() for word in _PASSING
        )
        raise (ConnectionError if is_passing else OSError)(f"{path}: {reason}") from None
