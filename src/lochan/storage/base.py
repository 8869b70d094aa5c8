"""The operations that a table format needs from a place to keep bytes."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from contextlib import AbstractContextManager

from msgspec import Struct


class Entry(Struct, frozen=True):
    path: str
    name: str
    is_directory: bool
    size: int
    modified: int  # milliseconds since 1970


class Storage(ABC):
    """Paths are as `locations.resolve` gives them, joined with `/`, and never URL-encoded.

    A write is atomic and durable when it returns, and makes any missing directories. Failures
    are `OSError`s; a missing file is a `FileNotFoundError`.
    """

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
    def local_paths(self, paths: Sequence[str]) -> Sequence[str]:
        """Where the engine can read these files, which never change, on this machine."""

    @abstractmethod
    def staging(self, directory: str) -> AbstractContextManager[str]:
        """A local, empty directory for files that `publish` will move under `directory`."""

    @abstractmethod
    def publish(self, moves: Sequence[tuple[str, str]]) -> None:
        """Moves each staged file to its path."""

    @abstractmethod
    def make_directory(self, directory: str) -> None:
        """For readers that fail to list a directory that is not there."""

    @abstractmethod
    def lock(self, directory: str) -> AbstractContextManager[None]:
        """Waits until no other Lochan writer holds this directory. Its holder's death frees it."""

    @abstractmethod
    def writing(self, directory: str) -> AbstractContextManager[None]:
        """Tells `oldest_write` of a write to this directory. The writer's death ends it."""

    @abstractmethod
    def oldest_write(self, directory: str) -> int | None:
        """When the oldest running write began. None of its files has an earlier `modified`."""

    @abstractmethod
    def identity(self, path: str) -> Hashable:
        """The same for every path that leads to one file, and None if it leads to none."""

    def walk(self, directory: str) -> Iterator[Entry]:
        """Everything below, each directory after what it holds."""
        for entry in self.entries(directory):
            if entry.is_directory:
                yield from self.walk(entry.path)
            yield entry
