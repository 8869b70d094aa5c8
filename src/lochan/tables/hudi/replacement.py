"""Puts a new table in the place of one with another config, so that a crash loses neither.

The new table is first written whole inside the old one's `.hoodie`, where nothing lists it.
Deleting the old config is the commit. Whoever next finds no config finishes the move.
"""

import re

from lochan.storage.base import Storage
from lochan.storage.local import TEMPORARY_PREFIX
from lochan.tables.hudi.file_system_view import join_path, list_partitions
from lochan.tables.hudi.instant_writer import delete_empty_directories
from lochan.tables.hudi.table_config import TableConfig, config_path, load_config

_DIRECTORY = ".replacement"
# Base files, log files and partition metadata.
_TABLE_FILE = re.compile(r".+_\d+-\d+-\d+(_\d+\.\w+|\.cdc)?|\.hoodie_partition_metadata.*")


def waiting_room(location: str) -> str:
    return f"{location}/.hoodie/{_DIRECTORY}"


def recover(storage: Storage, location: str) -> TableConfig | None:
    """For a location that seems to have no table."""
    if storage.stat(config_path(waiting_room(location))):
        with storage.lock(location):
            finish(storage, location)
    return load_config(storage, location)


def commit(storage: Storage, location: str) -> None:
    storage.delete(f"{config_path(location)}.backup")
    storage.delete(config_path(location))
    finish(storage, location)


def abort(storage: Storage, location: str) -> None:
    if load_config(storage, location) is not None:  # or else it is committed
        storage.delete_tree(waiting_room(location))


def finish(storage: Storage, location: str) -> None:
    """Does whatever is left of a committed replacement. The caller holds the table's lock."""
    room = waiting_room(location)
    config, cleared = config_path(room), f"{room}/.cleared"
    if storage.stat(config) is None or load_config(storage, location) is not None:
        return
    if storage.stat(cleared) is None:
        _delete_old_table(storage, location)
        storage.put(cleared, b"")
    entries = [
        entry
        for entry in storage.walk(room)
        if entry.path not in (config, cleared) and TEMPORARY_PREFIX not in entry.path[len(room) :]
    ]
    for entry in entries:
        if entry.is_directory:
            storage.make_directory(location + entry.path.removeprefix(room))
    for paths in ([entry.path for entry in entries if not entry.is_directory], [config]):
        targets = (location + path.removeprefix(room) for path in paths)
        storage.publish(list(zip(storage.local_paths(paths), targets, strict=True)))
    storage.delete_tree(room)


def _delete_old_table(storage: Storage, location: str) -> None:
    """Only Hudi's own files. A partition's metadata goes last, since a retry finds it by that."""
    for partition, names in list(list_partitions(storage, location)):
        directory = join_path(location, partition)
        for name in sorted(filter(_TABLE_FILE.fullmatch, names), key=lambda n: "metadata" in n):
            storage.delete(f"{directory}/{name}")
        delete_empty_directories(storage, location, partition)
    for entry in storage.entries(f"{location}/.hoodie"):
        if entry.name != _DIRECTORY:
            (storage.delete_tree if entry.is_directory else storage.delete)(entry.path)
