"""Virtual environments for other engines, built once under the user's cache directory."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent


def cached(name: str, recipe: object, build: Callable[[Path], None]) -> Path:
    """The folder that `build` filled for this recipe. An interrupted build starts afresh."""
    root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lochan-dev"
    root.mkdir(parents=True, exist_ok=True)
    folder = root / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:10]}"
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # A marker rather than a rename, because a virtual environment cannot be moved.
        complete = folder / ".complete"
        if not complete.exists():
            print(f"Building {folder}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            complete.touch()
    return folder


def run(*command: str | Path, env: dict[str, str] | None = None, cwd: Path | None = None) -> None:
    """Run a command, showing its output only if it fails."""
    done = subprocess.run(command, env=env, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{done.stdout[-4000:]}{done.stderr[-4000:]}")


def virtual_environment(name: str, requirements: Sequence[str]) -> Path:
    """The Python of an environment that holds these packages."""

    def build(folder: Path) -> None:
        uv = (sys.executable, "-m", "uv")
        run(*uv, "venv", "--no-project", "--python", sys.executable, folder)
        run(*uv, "pip", "install", "--compile-bytecode", "--python", folder, *requirements)

    return cached(name, (sys.version, tuple(requirements)), build) / "bin" / "python"
