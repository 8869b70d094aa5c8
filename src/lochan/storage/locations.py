"""Paths as users and Hadoop spell them, and the storage that serves each."""

import os
import posixpath
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from urllib.parse import quote

from lochan.core.errors import AnalysisError, Unsupported
from lochan.core.settings import WAREHOUSE, Settings
from lochan.storage import hadoop
from lochan.storage.base import Entry, Storage
from lochan.storage.local import LocalStorage

_ESCAPED = re.compile(r'[\x00-\x1f\x7f-\x9f\s"#%<>?\[\\\]^`{|}]')
_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*):(?=/)")
_URI = re.compile(r"([^:]+):(?://([^/]*))?(.*)", re.DOTALL)
# Schemes that differ only in the client that Hadoop picks for them name the same files.
_STORES = {
    **dict.fromkeys(("s3", "s3a", "s3n"), "s3"),
    **dict.fromkeys(("abfs", "abfss"), "abfs"),
    **{scheme: scheme for scheme in ("gs", "oss", "hdfs")},
}
_VARIABLES = ("AWS_", "AZURE_", "GOOGLE_", "OSS_", "ALIBABA_", "HADOOP_", "XDG_CACHE_HOME")
OWN_SETTINGS = "spark.lochan.storage."


def storage_settings(conf: Mapping[str, str]) -> Settings:
    """Those that say where files are. The rest may be for real Spark, and be refused here."""
    prefixes = (WAREHOUSE, OWN_SETTINGS, *hadoop.PREFIXES)
    return Settings({key: value for key, value in conf.items() if key.startswith(prefixes)})


def has_scheme(location: str) -> bool:
    return bool(_SCHEME.match(location))


def resolve(location: str, settings: Settings) -> str:
    """One spelling for each place: absolute, with no trailing slash, and no `file:`.

    A path with no scheme is on `fs.defaultFS`, so a resolved path needs `to_uri` to be resolved
    again.
    """
    if not location or "\0" in location:
        raise AnalysisError("INVALID_LOCATION", f"{location!r} is not a path.")
    default = hadoop.configuration(settings).get("fs.defaultFS", "")
    is_bare = not has_scheme(location)
    scheme, authority, path = split(default if is_bare else location)
    if scheme == "file":
        return os.path.abspath(re.sub(r"(?i)^file:(//localhost)?/+", "/", location))
    if is_bare:
        path = posixpath.join(f"/user/{hadoop.user_name()}", location)
    if not authority and split(default)[0] == scheme:
        authority = split(default)[1]
    _check(scheme, authority)
    return f"{scheme}://{authority}{posixpath.normpath('/' + path.lstrip('/'))}".rstrip("/")


def split(path: str) -> tuple[str, str, str]:
    """The scheme, the authority and the rest."""
    found = _URI.match(path) if has_scheme(path) else None
    return (found[1].lower(), found[2] or "", found[3]) if found else ("file", "", path)


def canonical(path: str) -> str:
    """Equal for resolved paths that spell one place with different schemes."""
    scheme, authority, rest = split(path)
    if scheme == "hdfs":
        authority = authority.removesuffix(":8020")
    return f"{_STORES[scheme]}://{authority.lower()}{rest}" if scheme in _STORES else path


def join(directory: str, path: str) -> str:
    """The path itself, unless it is relative."""
    return path if path.startswith("/") or has_scheme(path) else f"{directory}/{path}"


def to_uri(path: str) -> str:
    """The path as Spark shows it."""
    return path if has_scheme(path) else f"file:{path}"


def escape(path: str) -> str:
    """As `java.net.URI` does it, which leaves letters outside ASCII as they are."""
    return _ESCAPED.sub(lambda found: quote(found[0]), path)


def storage_for(path: str, settings: Settings) -> Storage:
    """For a resolved path, and all others with its scheme and authority."""
    scheme, authority, _ = split(path)
    if scheme == "file":
        return LocalStorage()
    _check(scheme, authority)
    conf = hadoop.configuration(settings)
    conf |= {key: settings[key] for key in settings if key.startswith(OWN_SETTINGS)}
    variables = frozenset((k, os.environ[k]) for k in os.environ if k.startswith(_VARIABLES))
    return _remote(scheme, authority, frozenset(conf.items()), variables)


def readable_names(files: Iterable[Entry], settings: Settings) -> list[str]:
    """`Storage.readable`, for files that may be in different stores."""
    storages: dict[tuple[str, str], Storage] = {}

    def name(file: Entry) -> str:
        if (root := split(file.path)[:2]) not in storages:
            storages[root] = storage_for(file.path, settings)
        return storages[root].readable(file)

    return [file.path if file.path.startswith("/") else name(file) for file in files]


def root_of(path: str) -> str:
    """The scheme and authority. A local path has none."""
    scheme, authority, _ = split(path)
    return "" if scheme == "file" else f"{scheme}://{authority}"


def _check(scheme: str, authority: str) -> None:
    if scheme not in _STORES:
        raise Unsupported(f"storage at {scheme}://", f"It has file, {', '.join(_STORES)}.")
    # A secret key may hold a slash, so what stands before one is checked without being shown.
    user = r"[\w$-]+@" if _STORES[scheme] == "abfs" else ""
    port = r"(:\d+)?" if scheme == "hdfs" else ""
    if not re.fullmatch(rf"{user}[\w.-]+{port}", authority):
        form = {"abfs": "CONTAINER@ACCOUNT.dfs.core.windows.net", "hdfs": "HOST:PORT"}
        start = f"{scheme}://{form.get(_STORES[scheme], 'BUCKET')}"
        advice = (
            "Credentials go in spark.hadoop.fs.* settings, and never in a location."
            if authority
            else "To leave that out, set spark.hadoop.fs.defaultFS, or HADOOP_CONF_DIR."
        )
        raise AnalysisError("INVALID_LOCATION", f"The location must begin with {start}. {advice}")


@lru_cache(maxsize=64)
def _remote(
    scheme: str, authority: str, conf: frozenset[tuple[str, str]], variables: object
) -> Storage:
    """Shared, for its connections and credentials. Clients read `variables` for themselves."""
    if scheme == "hdfs":
        from lochan.storage.hdfs import HdfsStorage

        return HdfsStorage(f"{scheme}://{authority}", dict(conf))
    from lochan.storage.clouds import connect

    return connect(_STORES[scheme], f"{scheme}://{authority}", dict(conf))
