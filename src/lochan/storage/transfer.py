"""Copying and moving files and directories, to a `free_target`. Paths are resolved."""

import os
from collections.abc import Iterator

from lochan.core.errors import AnalysisError
from lochan.core.settings import Settings
from lochan.storage.base import Entry, Storage, empty_directories
from lochan.storage.locations import canonical, root_of, storage_for
from lochan.storage.readable import download


def existing(path: str, settings: Settings) -> Entry:
    if entry := storage_for(path, settings).stat(path):
        return entry
    raise AnalysisError("PATH_NOT_FOUND", f"Path does not exist: {path}.")


def copy(source: Entry, target: str, settings: Settings) -> None:
    reading, writing = storage_for(source.path, settings), storage_for(target, settings)

    def copy_one(entry: Entry) -> None:
        path = target + entry.path.removeprefix(source.path)
        if entry.is_directory:
            writing.make_directory(path)
            return
        with writing.staging(path.rpartition("/")[0] or "/") as directory:
            download(reading.readable(entry), staged := os.path.join(directory, "file"))
            writing.publish([(staged, path)])

    tree = list(_tree(reading, source))
    files = [entry for entry in tree if not entry.is_directory]
    (writing if reading.is_local else reading).each(copy_one, files + empty_directories(tree))


def move(source: Entry, target: str, settings: Settings) -> None:
    if root_of(canonical(source.path)) != root_of(canonical(target)):
        message = f"{source.path} and {target} are on different stores. Copy it, and delete it."
        raise AnalysisError("INVALID_LOCATION", message)
    storage_for(source.path, settings).move_tree(source, target)


def free_target(source: Entry, target: str, settings: Settings, is_directory: bool) -> str:
    """As `cp -r` does, it puts the source inside a directory, which `is_directory` may promise."""
    storage = storage_for(target, settings)
    found = storage.stat(target)
    if found.is_directory if found else is_directory:
        target = f"{target.rstrip('/')}/{source.name}"
    if storage.stat(target):
        raise AnalysisError("PATH_ALREADY_EXISTS", f"{target} already exists. Delete it first.")
    if canonical(target).startswith(f"{canonical(source.path).rstrip('/')}/"):
        raise AnalysisError("INVALID_LOCATION", f"{target} is inside {source.path}.")
    return target


def _tree(storage: Storage, entry: Entry) -> Iterator[Entry]:
    """Unlike `Storage.walk`, it follows links: leaving them out would lose files unseen."""
    yield entry
    if entry.is_directory:
        for child in storage.entries(entry.path):
            yield from _tree(storage, child)
