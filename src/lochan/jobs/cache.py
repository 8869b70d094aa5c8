"""What is downloaded or built once, and then kept in the user's cache directory."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from lochan.core.errors import ExecutionError
from lochan.core.secrets import without_signatures

# A marker rather than a rename, because a virtual environment cannot be moved. It holds the title.
_COMPLETE = ".complete"


def cache_directory() -> Path:
    if given := os.environ.get("LOCHAN_CACHE_DIR"):
        return Path(given).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lochan"


def cached(
    kind: str,
    recipe: object,
    build: Callable[[Path], object],
    title: str,
    root: Path | None = None,
    is_private: bool = False,
) -> Path:
    """The folder that `build` filled for this recipe. An interrupted build starts afresh.

    A cluster's workers may read the cache, but not a private folder: a job's files can hold keys.
    """
    digest = hashlib.sha256(repr(recipe).encode()).hexdigest()[:10]
    folder = (root or cache_directory()) / f"{kind}-{digest}"
    complete = folder / _COMPLETE
    if complete.exists():
        return folder
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not complete.exists():
            print(f"Caching {without_signatures(title)}", file=sys.stderr, flush=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(0o700 if is_private else 0o777)
            try:
                build(folder)
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise
            complete.write_text(without_signatures(title))
    return folder


def contents() -> Iterator[tuple[str, str, Path]]:
    """The kind, title and folder of everything in the cache."""
    for marker in sorted(cache_directory().glob(f"*/{_COMPLETE}")):
        yield marker.parent.name.rpartition("-")[0], marker.read_text(), marker.parent


def run_tool(
    failure: str,
    *command: str | Path,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
) -> None:
    """Shows the tool's output, less its stack traces, only if it fails."""
    done = subprocess.run(
        command,
        env=env,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )
    if done.returncode:
        lines = [line for line in done.stdout.splitlines() if line.strip()]
        told = "\n".join([line for line in lines if not line.startswith("\tat ")][-30:])
        raise ExecutionError("LIBRARY_ERROR", without_signatures(f"{failure}:\n{told}"))
