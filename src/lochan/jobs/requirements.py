"""Python packages for a job, which uv installs once into a folder of the cache."""

import os
import platform
import re
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.metadata import distributions
from itertools import islice
from pathlib import Path

from lochan.core.errors import LochanError, Unsupported
from lochan.core.settings import Options
from lochan.jobs.cache import cached, run_tool
from lochan.jobs.sources import Sources, read_text

VIRTUALENV = "spark.pyspark.virtualenv."
# The engine has these loaded before a job starts, so another version could not take effect.
_LOADED = ("duckdb", "grpcio", "msgspec", "numpy", "pandas", "protobuf", "pyarrow")
# The engine provides these, in the version that suits it.
_PROVIDED = ("pyspark", "pyspark-client")
_NOT_SOURCE = re.compile(r"\..*|build|dist|venv|spark-warehouse")


def job_requirements(conf: Mapping[str, str], embedded: bool) -> Path | None:
    """The folder of the packages that `spark.pyspark.virtualenv.requirements` lists, if any."""
    location = conf.get(f"{VIRTUALENV}requirements")
    if not Options(conf).boolean(f"{VIRTUALENV}enabled", default=bool(location)):
        return None
    running = platform.python_version_tuple()[:2]
    wanted = conf.get(f"{VIRTUALENV}python_version", "3")
    if any(part != own for part, own in zip(wanted.split("."), running, strict=False)):
        advice = f"Jobs run on Lochan's own Python, {'.'.join(running)}: remove the setting."
        raise Unsupported(f"{VIRTUALENV}python_version={wanted}", advice)
    if not location:
        return None
    with tempfile.TemporaryDirectory() as scratch:
        path = Sources(conf).job_file(location, Path(scratch)).absolute()
        return _install(path, f"the requirements in {location}", embedded)


def install_packages(requirements: Sequence[str], embedded: bool) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "requirements.txt"  # since an address may hold a password
        path.write_text("\n".join(requirements))
        return _install(path, ", ".join(requirements), embedded)


def _install(requirements: Path, title: str, embedded: bool) -> Path:
    pinned = _loaded_versions() if embedded else []

    def build(folder: Path) -> None:
        (constraints := folder / "versions-that-lochan-has-loaded").write_text("\n".join(pinned))
        (excludes := folder / "provided").write_text("\n".join(_PROVIDED))
        flags = ("-r", requirements, "--constraints", constraints, "--excludes", excludes)
        # Or else uv would take its earlier build of a local project whose code has changed.
        pip_install(folder / "packages", title, *flags, "--reinstall")

    recipe = (
        list(_inputs(requirements, set())),
        pinned,
        sys.implementation.cache_tag,
        sysconfig.get_platform(),
    )
    return cached("python", recipe, build, title) / "packages"


@cache
def _loaded_versions() -> list[str]:
    found = (one for name in _LOADED for one in islice(distributions(name=name), 1))
    return [f"{one.name}=={one.version}" for one in found]


def _inputs(path: Path, seen: set[Path]) -> Iterator[object]:
    """The file's text, and the state of the files that it names: lists, wheels and projects."""
    seen.add(path.resolve())
    text = read_text(path)
    yield text
    for flag, word in re.findall(r"(?:(-[rc]|--requirement|--constraint)[\s=]+)?(\S{1,250})", text):
        named = path.parent / word if flag else Path(word.removeprefix("file://"))
        if flag and named.is_file() and named.resolve() not in seen:
            yield from _inputs(named, seen)
        elif named.suffix in (".whl", ".gz", ".zip") and named.is_file():
            yield str(named.resolve()), named.stat().st_mtime_ns
        elif re.match(r"[./]|[\w-]+/", word.removeprefix("file://")):
            yield from _project(Path(str(named).partition("[")[0]).resolve())


def _project(folder: Path) -> Iterator[object]:
    """Its sources, but not what building it leaves among them, or an environment."""
    if not any((folder / name).is_file() for name in ("pyproject.toml", "setup.py")):
        return
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _NOT_SOURCE.fullmatch(name))
        for path in (Path(parent, name) for name in sorted(files)):
            if path.suffix in (".py", ".toml", ".cfg"):
                yield str(path), path.lstat().st_mtime_ns


def pip_install(target: Path, title: str, *arguments: str | Path) -> None:
    target.mkdir()
    # The system's certificates, as pip has them, so that a company's package mirror works.
    uv = (sys.executable, "-m", "uv", "pip", "install", "--system-certs", "--compile-bytecode")
    run_tool(
        f"Cannot install {title}", *uv, "--python", sys.executable, "--target", target, *arguments
    )


def archive_of(packages: Path) -> Path:
    """For Spark to ship to its executors."""

    def build(folder: Path) -> None:
        shutil.make_archive(str(folder / packages.parent.name), "zip", packages)

    folder = cached("shipment", str(packages), build, "Python packages for Spark's executors")
    return folder / f"{packages.parent.name}.zip"


if __name__ == "__main__":  # for `sc.install_packages` on real Spark
    try:
        installed = install_packages(sys.stdin.read().splitlines(), embedded=False)
    except LochanError as error:
        print(error)
        sys.exit(1)
    print(installed, archive_of(installed), sep="\n")
