"""A job, as `spark-submit` describes one."""

import re
from pathlib import Path

from msgspec import Struct

from lochan.core.errors import AnalysisError, Unsupported


class Job(Struct, frozen=True):
    """Every flag is among the settings, under Spark's name for it."""

    location: str
    arguments: tuple[str, ...]
    conf: dict[str, str]


def local_file(location: str) -> Path:
    """A path, or a `file:` or `local:` URI, that must exist."""
    path = re.sub(r"^(file|local):(//)?", "", location)
    if re.match(r"[A-Za-z][\w+.-]+:/", path):
        raise Unsupported(f"a job's file on remote storage ({location})")
    if not Path(path).exists():
        raise AnalysisError("PATH_NOT_FOUND", f"Path does not exist: {location}.")
    return Path(path)
