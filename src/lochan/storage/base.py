"""The operations that a table format needs from a place to keep bytes."""

import errno
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TypeVar

from msgspec import Struct

from lochan.core.errors import Unsupported

# Readers of every format pass over names that begin with a dot.
TEMPORARY_PREFIX = ".lochan-"

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Entry(Struct, frozen=True):
    path: str
    name: str
    is_directory: bool
    size: int
    modified: int  # milliseconds since 1970
    version: str = ""  # changes with the content, where the store has such a thing: an ETag


def empty_directories(tree: Sequence[Entry]) -> list[Entry]:
    """Those that a copy must make itself. The others come with what they hold."""
    parents = {entry.path.rpartition("/")[0] for entry in tree}
    return [entry for entry in tree if entry.is_directory and entry.path not in parents]


class LeaseLost(OSError):
    """A lock ran out while it was held, and another writer may have it now."""


class Lease:
    """A hold that lasts as long as its process does."""

    def check(self) -> None:
        """Raises `LeaseLost` unless the hold has been unbroken."""


class Storage(ABC):
    """Paths are as `locations.resolve` gives them, joined with `/`, and never URL-encoded.

    A write is atomic and durable when it returns, and makes any missing directories. Failures
    are `OSError`s; a missing file is a `FileNotFoundError`.
    """

    is_local = False  # then a process's death frees its locks at once
    has_directories = True  # whether one stays when it is empty
    has_versions = False  # whether there are `read_version` and `put_if_version`

    @abstractmethod
    def read(self, path: str, start: int = 0, length: int | None = None) -> bytes: ...

    @abstractmethod
    def stat(self, path: str) -> Entry | None: ...

    @abstractmethod
    def names(self, directory: str) -> list[str]:
        """Sorted, and cheaper than `entries`. A missing directory has none."""

    @abstractmethod
    def entries(self, directory: str) -> list[Entry]:
        """Sorted by name. A missing directory has none."""

    @abstractmethod
    def put(self, path: str, data: bytes) -> None: ...

    @abstractmethod
    def put_if_absent(self, path: str, data: bytes) -> bool:
        """False, with nothing changed, if the path exists. Of several racers exactly one wins."""

    @abstractmethod
    def delete(self, path: str) -> None:
        """Deletes a file or an empty directory, if it is there."""

    @abstractmethod
    def delete_tree(self, directory: str) -> None: ...

    @abstractmethod
    def readable(self, file: Entry) -> str:
        """The name by which the engine, and `open_readable`, read this state of the file."""

    def readable_now(self, path: str) -> str:
        """`readable`, at the cost of a request."""
        if (entry := self.stat(path)) is None:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        return self.readable(entry)

    @abstractmethod
    def staging(self, directory: str) -> AbstractContextManager[str]:
        """A local, empty directory for files that `publish` will move under `directory`."""

    @abstractmethod
    def publish(self, moves: Sequence[tuple[str, str]]) -> None:
        """Moves each staged file to its path."""

    @abstractmethod
    def move(self, moves: Sequence[tuple[str, str]]) -> None:
        """Each file replaces what is at its new path, before it leaves its old one."""

    @abstractmethod
    def move_tree(self, source: Entry, target: str) -> None:
        """Moves a file or a directory to a free path: in one step, where there are directories."""

    @abstractmethod
    def make_directory(self, directory: str) -> None:
        """For readers that fail to list a directory that is not there."""

    @abstractmethod
    def lock(self, directory: str, name: str = "lock") -> AbstractContextManager[Lease]:
        """Waits until no other Lochan writer holds this name. Its holder's death frees it.

        A thread that has lost its lease gets `LeaseLost` from any change below the directory.
        """

    @abstractmethod
    def writing(self, directory: str) -> AbstractContextManager[Lease]:
        """Tells `oldest_write` of a write to this directory. The writer's death ends it."""

    @abstractmethod
    def oldest_write(self, directory: str) -> int | None:
        """When the oldest running write began. None of its files has an earlier `modified`."""

    @abstractmethod
    def identity(self, path: str) -> Hashable:
        """The same for every path that leads to one file. It takes no request.

        On a local disk it is None for a path that leads to none.
        """

    def remove_directory(self, directory: str) -> None:
        """Undoes `make_directory`, for a directory that is empty."""
        self.delete(directory)

    def walk(self, directory: str) -> Iterator[Entry]:
        """Everything below, each directory after what it holds."""
        for entry in self.entries(directory):
            if entry.is_directory:
                yield from self.walk(entry.path)
            yield entry

    def files_from(self, directory: str, first: str) -> list[Entry]:
        """The files whose names do not sort before `first`. An object store skips the others."""
        return [e for e in self.entries(directory) if e.name >= first and not e.is_directory]

    def lister(self, directory: str) -> Callable[[str], list[Entry]]:
        """`entries`, for a caller that is about to list most of the directories below this one."""
        return self.entries

    def delete_all(self, paths: Iterable[str]) -> None:
        """Deletes files, in any order."""
        for path in paths:
            self.delete(path)

    def each(self, request: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
        """The results in order. Where requests have to wait, several run at once."""
        return [request(item) for item in items]

    def read_version(self, path: str) -> tuple[bytes, str]:
        raise Unsupported(f"a conditional replace of {path}", "It takes an object store.")

    def put_if_version(self, path: str, data: bytes, version: str | None) -> str | None:
        """The new version, or None if the file was not at `version`, which None gives as absent.

        It is for files that are never deleted: MinIO lets any version match an absent one.
        """
        raise Unsupported(f"a conditional replace of {path}", "It takes an object store.")
