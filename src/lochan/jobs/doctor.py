"""Looks at what jobs need from this machine and from storage. It installs nothing."""

import os
import platform
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from importlib import import_module, metadata
from typing import Literal

from msgspec import Struct

from lochan.catalog.session_catalog import SessionCatalog
from lochan.core.errors import LochanError
from lochan.core.secrets import without_signatures
from lochan.core.settings import Settings
from lochan.jobs import cache, compatibility, spark_home
from lochan.jobs.compatibility import Library, Target, numbers
from lochan.jobs.job import JARS, PACKAGES, uses_spark
from lochan.jobs.redaction import Redactor
from lochan.spark_connect.deployment import items
from lochan.storage import hadoop
from lochan.storage.base import TEMPORARY_PREFIX, Storage
from lochan.storage.locations import resolve, root_of, storage_for, storage_settings, to_uri

Status = Literal["ok", "note", "problem"]

# For each major release of Spark.
_JAVAS = {2: (8,), 3: (8, 11, 17), 4: (17, 21, 25)}
_JAVA_SECONDS = 60


class Result(Struct, frozen=True):
    """A note is of something missing that the chosen engine does without."""

    subject: str
    status: Status
    text: str


def examine(conf: Mapping[str, str], locations: Sequence[str], write: bool) -> Iterator[Result]:
    settings = storage_settings(conf)
    redactor = Redactor({**os.environ, **conf, **hadoop.configuration(settings)}.items())
    for result in _results(conf, settings, locations, write):
        yield Result(result.subject, result.status, without_signatures(redactor.data(result.text)))


def _results(
    conf: Mapping[str, str], settings: Settings, locations: Sequence[str], write: bool
) -> Iterator[Result]:
    python = f"{platform.python_version()} at {sys.executable}, with Lochan {_version('lochan')}"
    yield Result("Python", "ok", python)
    yield from _pyspark()
    lacking: Status = "problem" if uses_spark(conf) else "note"
    try:
        libraries = [
            *map(compatibility.package, items(conf.get(PACKAGES, ""))),
            *(compatibility.named_jar(os.path.basename(one)) for one in items(conf.get(JARS, ""))),
        ]
        target = spark_home.target_of(conf, libraries)
    except LochanError as error:
        yield Result("Spark", lacking, error.message)
    else:
        yield _java(target, lacking)
        yield from _spark(target, libraries, lacking)
    try:
        warehouse = to_uri(SessionCatalog(settings).warehouse)
    except LochanError as error:
        yield Result("Warehouse", "problem", error.message)
    else:
        yield _location("Warehouse", warehouse, settings, write)
    yield from (_location("Storage", location, settings, write) for location in locations)


def _version(distribution: str) -> str | None:
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(distribution)
    return None


def _pyspark() -> Iterator[Result]:
    full, client, delta = map(_version, ("pyspark", "pyspark-client", "delta-spark"))
    if full and client:
        yield Result(
            "PySpark",
            "problem",
            f"pyspark {full} and pyspark-client {client} have overwritten each other's files."
            " Run `pip uninstall pyspark pyspark-client`, then `pip install 'pyspark[connect]'`.",
        )
        return
    try:
        import_module("lochan.spark_connect.protocol")
    except LochanError as error:
        status: Status = "problem" if full or client else "note"
        yield Result("PySpark", status, f"SQL runs, and Python jobs do not. {error.message}")
    else:
        found = "pyspark-client" if client else "pyspark"
        yield Result("PySpark", "ok", f"{found} {sys.modules['pyspark'].__version__}")
    if delta and numbers(delta) < (4,):
        advice = "needs a JVM. For `DeltaTable` without one: pip install -U 'delta-spark>=4'"
        yield Result("DeltaTable", "note", f"delta-spark {delta} {advice}")
    elif delta:
        yield Result("DeltaTable", "ok", f"delta-spark {delta}")


def _java(target: Target, lacking: Status) -> Result:
    try:
        java = spark_home.java()
        done = subprocess.run(
            [java, "-version"], capture_output=True, errors="replace", timeout=_JAVA_SECONDS
        )
    except LochanError as error:
        return Result("Java", lacking, f"{error.message} The embedded engine needs none.")
    except (OSError, subprocess.TimeoutExpired) as error:
        return Result("Java", lacking, f"It does not start ({error}). Set JAVA_HOME to another.")
    if (found := re.search(r'version "(?:1\.)?((\d+)[^"]*)"', done.stderr)) is None:
        return Result("Java", lacking, f"{java} does not start. Set JAVA_HOME to another.")
    fitting = _JAVAS.get(numbers(target.spark)[0], ())
    if fitting and int(found[2]) not in fitting:
        needs = f"Spark {target.spark} needs Java {' or '.join(map(str, fitting))}"
        return Result("Java", lacking, f"{found[1]} at {java}, but {needs}. Set JAVA_HOME to one.")
    return Result("Java", "ok", f"{found[1]} at {java}")


def _spark(target: Target, given: Sequence[Library], lacking: Status) -> Iterator[Result]:
    cached = {title: folder for _, title, folder in cache.contents()}

    def from_cache(subject: str, title: str) -> Result:
        if title in cached:
            return Result(subject, "ok", f"{title}, in {cached[title]}")
        later = "is downloaded when a job first needs it, or by `lochan libs fetch --engine spark`."
        return Result(subject, "note", f"{title} {later}")

    libraries = list(given)
    if home := os.environ.get("SPARK_HOME"):
        yield Result("Spark", "ok", f"{target}, in {home}")
        held = (compatibility.named_jar(jar.name) for jar in spark_home.spark_for(target).jars)
        libraries += [library for library in held if library.format]
    else:
        yield from_cache("Spark", f"Spark {target.spark}")
    for library in libraries:
        try:
            library.check(target)
            yield Result("Jars", "ok", f"{library.given} fits {target}")
        except LochanError as error:
            yield Result("Jars", lacking, error.message)
    for format, package in (("delta", target.delta()), ("hudi", target.hudi())):
        if any(library.format == format for library in libraries):
            continue
        unknown = f"Lochan knows no {format.title()} for {target}. Name one in --packages."
        yield from_cache("Jars", package) if package else Result("Jars", "note", unknown)


def _location(subject: str, location: str, settings: Settings, write: bool) -> Result:
    try:
        path = resolve(location, settings)
    except LochanError as error:
        return Result(subject, "problem", f"{location}: {error.message}")
    works: list[str] = []
    try:
        storage = storage_for(path, settings)
        works += ["read" if _read(storage, path) else "nothing there yet"]
        if write:
            _write(storage, _nearest_directory(storage, path))
            works += ["write", "put-if-absent"]
    except LochanError as error:
        return Result(subject, "problem", f"{path}: {error.message}")
    except OSError as error:
        remedy = "the endpoint and credentials (docs/storage.md)" if root_of(path) else "its owner"
        verb = "write" if works else "read"
        return Result(subject, "problem", f"{path}: cannot {verb}: {error}. Check {remedy}.")
    return Result(subject, "ok", f"{path}: {', '.join(works)}")


def _read(storage: Storage, path: str) -> bool:
    """False if there is nothing to read."""
    if (found := storage.stat(path)) is None:
        storage.names(path)  # which fails if the bucket is missing too
        return False
    entries = storage.entries(path) if found.is_directory else [found]
    if file := next((one for one in entries if one.size and not one.is_directory), None):
        storage.read(file.path, 0, 1)
    return True


def _nearest_directory(storage: Storage, path: str) -> str:
    """Where a probe leaves no new directory behind."""
    while path != root_of(path):
        found = storage.stat(path)
        if found.is_directory if found else not storage.has_directories:
            break
        path = path.rpartition("/")[0]
    return path


def _write(storage: Storage, directory: str) -> None:
    probe = f"{directory}/{TEMPORARY_PREFIX}doctor-{os.urandom(12).hex()}"
    try:
        puts = storage.put_if_absent(probe, b"first"), storage.put_if_absent(probe, b"second")
        if puts != (True, False) or storage.read(probe) != b"first":
            raise OSError("a put-if-absent replaced a file, so commits are not safe here")
    except BaseException:
        with suppress(OSError, LochanError):
            storage.delete(probe)
        raise
    storage.delete(probe)
