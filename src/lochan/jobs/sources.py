"""A job's files, wherever they are kept, as files on this machine."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec import Struct

from lochan.core.errors import AnalysisError, ExecutionError
from lochan.core.secrets import without_signatures
from lochan.jobs.cache import cached
from lochan.spark_connect.deployment import items
from lochan.storage.base import Storage
from lochan.storage.locations import has_scheme, resolve, storage_for, storage_settings
from lochan.storage.readable import download

_WEB = re.compile(r"https?://", re.IGNORECASE)


class Source(Struct, frozen=True):
    """`location` is an absolute path on this machine, or a URI."""

    location: str
    alias: str = ""  # what follows `#`
    on_every_node: bool = False  # given as `local:`, so Spark does not ship it

    @property
    def file_name(self) -> str:
        location = self.location.partition("?")[0] if _WEB.match(self.location) else self.location
        return posixpath.basename(location)

    @property
    def suffix(self) -> str:
        return posixpath.splitext(self.file_name)[1]

    @property
    def name(self) -> str:
        return self.alias or self.file_name


class Sources:
    def __init__(self, conf: Mapping[str, str]) -> None:
        self._conf = conf
        self.settings = storage_settings(conf)

    def listed(self, key: str) -> list[Source]:
        """The files of a setting such as `spark.jars`, whose entries may hold `*` and `#alias`."""
        return [source for item in items(self._conf.get(key, "")) for source in self.matching(item)]

    def matching(self, item: str) -> list[Source]:
        location, _, alias = item.partition("#")
        if "/" in alias or alias in (".", ".."):
            raise AnalysisError("INVALID_LOCATION", f"The alias in {item} must be a plain name.")
        folder, pattern = posixpath.split(location)
        if _WEB.match(location) or "*" not in pattern:
            source = self.find(location)
            return [Source(source.location, alias, source.on_every_node)]
        folder = self.find(folder or ".").location
        with storage_errors(item):
            names = [
                name for name in self.storage(folder).names(folder) if fnmatchcase(name, pattern)
            ]
        if not names:
            raise _missing(item)
        return [Source(f"{folder}/{name}", alias) for name in names]

    def find(self, location: str) -> Source:
        """A bare absolute path is looked for in `fs.defaultFS` first, then on this machine."""
        if location.startswith("local:"):
            return Source(os.path.abspath(re.sub("^local:(//)?", "", location)), on_every_node=True)
        if _WEB.match(location):
            return Source(location)
        places = [] if has_scheme(location) else [os.path.abspath(location)]
        if location.startswith("/") or not places:
            places.insert(0, resolve(location, self.settings))
        with storage_errors(location):
            for place in places:
                if self.storage(place).stat(place):
                    return Source(place)
        raise _missing(location)

    def storage(self, location: str) -> Storage:
        return storage_for(location, self.settings)

    def local(self, source: Source) -> Path:
        """A remote file is downloaded again only when its size or its time changes."""
        location = source.location
        if location.startswith("/"):
            if not os.path.exists(location):
                raise _missing(location)
            return Path(location)
        with storage_errors(location):
            version = None if _WEB.match(location) else self.storage(location).stat(location)
        folder = cached(
            "file",
            (location, version),
            lambda into: self.copy(source, into),
            location,
            is_private=True,
        )
        return folder / source.file_name

    def copy(self, source: Source, folder: Path) -> Path:
        """Downloads it, whatever the cache holds."""
        target = folder / source.file_name
        with storage_errors(location := source.location):
            if _WEB.match(location):
                _download_from_web(location, target)
            else:
                download(self.storage(location).readable_now(location), str(target))
        return target

    def job_file(self, location: str, scratch: Path) -> Path:
        """A local job runs where it is, under the path that it was given by."""
        source = self.find(location)
        if not source.location.startswith("/"):
            return self.local(source) if source.suffix == ".jar" else self.copy(source, scratch)
        path = self.local(source)
        return Path(location) if os.path.abspath(location) == source.location else path


def _download_from_web(url: str, target: Path) -> None:
    import httpx

    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=60) as response:
            if not response.is_success:
                raise OSError(f"HTTP {response.status_code}")
            with target.open("wb") as file:
                file.writelines(response.iter_bytes())
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise OSError(str(error)) from None


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise ExecutionError("STORAGE_ERROR", f"Cannot read {path}: {error}.") from None


@contextmanager
def storage_errors(location: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ExecutionError("STORAGE_ERROR", without_signatures(f"{location}: {error}")) from None


def _missing(location: str) -> AnalysisError:
    return AnalysisError("PATH_NOT_FOUND", f"Path does not exist: {location}.")
