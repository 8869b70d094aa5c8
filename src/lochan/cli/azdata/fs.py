"""`lochan fs`: the file commands of `azdata bdc hdfs`, on any storage."""

import functools
import os
import sys
from collections.abc import Callable
from typing import Any

import click

from lochan.cli import options
from lochan.cli.azdata.printing import note, prints, verbose
from lochan.core.errors import AnalysisError, ExecutionError
from lochan.core.settings import Settings
from lochan.jobs.job import with_defaults
from lochan.storage import transfer
from lochan.storage.base import Entry, Storage
from lochan.storage.locations import (
    has_scheme,
    resolve,
    split,
    storage_for,
    storage_settings,
    to_uri,
)
from lochan.storage.readable import open_readable

_CHUNK = 1 << 20
_path = click.option("--path", "-p", required=True, help="Such as hdfs:/data or s3://lake/raw.")
_INTO = "With a final /, a directory to put it in."


def _with_settings(function: Callable[..., Any]) -> Callable[..., Any]:
    @options.conf
    @functools.wraps(function)
    def run(conf: dict[str, str], **arguments: Any) -> Any:
        try:
            return function(storage_settings(with_defaults(conf, None)), **arguments)
        except BrokenPipeError:  # click ends quietly
            raise
        except OSError as error:
            raise ExecutionError("STORAGE_ERROR", str(error)) from None

    return run


def _resolved(path: str, settings: Settings) -> str:
    resolved = resolve(path, settings)
    note(f"{path} is {to_uri(resolved)}")
    return resolved


def _existing(path: str, settings: Settings) -> tuple[Entry, Storage]:
    entry = transfer.existing(_resolved(path, settings), settings)
    return entry, storage_for(entry.path, settings)


@click.group()
def fs() -> None:
    """Work on files on HDFS and other stores.

    These are the commands of `azdata bdc hdfs`. A path with no scheme is on fs.defaultFS, except
    in `cp`, where it is local.

    \b
    Example:
      lochan fs cp --from-path etl.py --to-path hdfs:/apps/etl.py
    """


@fs.command()
@prints
@_with_settings
@click.option("--from-path", "-f", required=True, help="With no scheme, it is on this machine.")
@click.option("--to-path", "-t", required=True, help=_INTO)
def cp(settings: Settings, from_path: str, to_path: str) -> Any:
    """Copy a file or a directory. It never overwrites.

    \b
    Example:
      lochan fs cp -f etl.py -t hdfs:/apps/
    """
    source, target = (
        path if not path or has_scheme(path) else to_uri(os.path.abspath(path))
        for path in (from_path, to_path)
    )
    entry, _ = _existing(source, settings)
    path = transfer.free_target(entry, _resolved(target, settings), settings, to_path.endswith("/"))
    transfer.copy(entry, path, settings)
    return {"path": to_uri(path)}


@fs.command()
@prints
@_with_settings
@click.option("--source-path", "-s", required=True, help="A file or a directory.")
@click.option("--target-path", "-t", required=True, help=_INTO)
def mv(settings: Settings, source_path: str, target_path: str) -> Any:
    """Move a file or a directory within one store. It never overwrites.

    \b
    Example:
      lochan fs mv -s hdfs:/apps/etl.py -t hdfs:/apps/old.py
    """
    (entry, _), target = _existing(source_path, settings), _resolved(target_path, settings)
    path = transfer.free_target(entry, target, settings, target_path.endswith("/"))
    transfer.move(entry, path, settings)
    return {"path": to_uri(path)}


@fs.command()
@prints
@_with_settings
@_path
def ls(settings: Settings, path: str) -> Any:
    """List a directory, or one file.

    \b
    Example:
      lochan fs ls -p hdfs:/apps
    """
    entry, storage = _existing(path, settings)
    return list(map(_status, storage.entries(entry.path) if entry.is_directory else [entry]))


def _status(entry: Entry) -> dict[str, object]:
    """Under WebHDFS's names."""
    return {
        "pathSuffix": entry.name,
        "type": "DIRECTORY" if entry.is_directory else "FILE",
        "length": 0 if entry.is_directory else entry.size,
        "modificationTime": entry.modified,
    }


@fs.command()
@prints
@_with_settings
@_path
def exists(settings: Settings, path: str) -> Any:
    """Print whether a path exists: true or false.

    \b
    Example:
      lochan fs exists -p hdfs:/apps/etl.py
    """
    path = _resolved(path, settings)
    return storage_for(path, settings).stat(path) is not None


@fs.command()
@verbose
@_with_settings
@_path
@click.option("--offset", type=click.IntRange(0), default=0, help="The first byte.")
@click.option("--length", "-l", type=click.IntRange(0), help="How many bytes.")
def cat(settings: Settings, path: str, offset: int, length: int | None) -> None:
    """Print a file's bytes.

    \b
    Example:
      lochan fs cat -p hdfs:/data/orders.csv -l 1000
    """
    entry, storage = _existing(path, settings)
    if entry.is_directory:
        message = f"{entry.path} is a directory. `lochan fs ls` lists its files."
        raise AnalysisError("INVALID_LOCATION", message)
    left = entry.size if length is None else length
    with open_readable(storage.readable(entry)) as file:
        file.seek(min(offset, entry.size))
        while chunk := file.read(min(left, _CHUNK)):
            sys.stdout.buffer.write(chunk)
            left -= len(chunk)


@fs.command()
@prints
@_with_settings
@_path
@click.option("--data", "-d", required=True, help="Its text.")
def create(settings: Settings, path: str, data: str) -> Any:
    """Make a new text file.

    \b
    Example:
      lochan fs create -p hdfs:/data/note.txt -d 'Loaded on Monday'
    """
    path = _resolved(path, settings)
    if not storage_for(path, settings).put_if_absent(path, os.fsencode(data)):
        raise AnalysisError("PATH_ALREADY_EXISTS", f"{path} already exists. Delete it first.")
    return {"path": to_uri(path)}


@fs.command()
@prints
@_with_settings
@_path
def mkdir(settings: Settings, path: str) -> Any:
    """Make a directory, and those above it.

    \b
    Example:
      lochan fs mkdir -p hdfs:/data/raw
    """
    path = _resolved(path, settings)
    storage_for(path, settings).make_directory(path)
    return {"path": to_uri(path)}


@fs.command()
@prints
@_with_settings
@_path
def rm(settings: Settings, path: str) -> Any:
    """Delete a file or an empty directory.

    \b
    Example:
      lochan fs rm -p hdfs:/data/note.txt
    """
    entry, storage = _existing(path, settings)
    if entry.is_directory and storage.names(entry.path):
        message = f"{entry.path} is not empty. `lochan fs rmr` deletes it with all that it holds."
        raise AnalysisError("INVALID_LOCATION", message)
    (storage.remove_directory if entry.is_directory else storage.delete)(entry.path)
    return {"path": to_uri(entry.path)}


@fs.command()
@prints
@_with_settings
@_path
def rmr(settings: Settings, path: str) -> Any:
    """Delete a directory with all that it holds.

    \b
    Example:
      lochan fs rmr -p hdfs:/data/scratch
    """
    entry, storage = _existing(path, settings)
    if not split(entry.path)[2].strip("/"):
        raise AnalysisError("INVALID_LOCATION", f"{entry.path} is the root of its store.")
    # A script that was written for HDFS must not empty this machine's /tmp or /data.
    if storage.is_local and not has_scheme(path):
        message = (
            f"fs.defaultFS names no store. To delete from this machine, give file:{entry.path}"
        )
        raise AnalysisError("INVALID_LOCATION", message)
    (storage.delete_tree if entry.is_directory else storage.delete)(entry.path)
    return {"path": to_uri(entry.path)}
