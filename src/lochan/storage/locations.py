"""Paths as users and Hadoop spell them, and the storage that serves each."""

import os
import re
from urllib.parse import quote

from lochan.core.errors import AnalysisError, Unsupported
from lochan.core.settings import Settings
from lochan.storage.base import Storage
from lochan.storage.local import LocalStorage

_ESCAPED = re.compile(r'[\x00-\x1f\x7f-\x9f\s"#%<>?\[\\\]^`{|}]')
_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*):(?=/)")


def resolve(location: str, settings: Settings) -> str:
    """One spelling for each place: absolute, with no trailing slash, and no `file:`."""
    if not location or "\0" in location:
        raise AnalysisError("INVALID_LOCATION", f"{location!r} is not a path.")
    scheme = _SCHEME.match(location) or _SCHEME.match(
        settings.get("spark.hadoop.fs.defaultFS", "file:/")
    )
    if scheme and scheme[1].lower() != "file":
        raise Unsupported(f"storage at {scheme[1]}://")
    return os.path.abspath(re.sub(r"(?i)^file:(//localhost)?/+", "/", location))


def to_uri(path: str) -> str:
    """The path as Spark shows it."""
    return path if _SCHEME.match(path) else f"file:{path}"


def escape(path: str) -> str:
    """As `java.net.URI` does it, which leaves letters outside ASCII as they are."""
    return _ESCAPED.sub(lambda found: quote(found[0]), path)


def storage_for(path: str, settings: Settings) -> Storage:
    resolve(path, settings)
    return LocalStorage()
