"""Unpacks a job's archives, none of whose members may land outside its own folder."""

import logging
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from lochan.core.errors import AnalysisError
from lochan.jobs.cache import cached

MAX_BYTES = 32 * 2**30
MAX_MEMBERS = 1_000_000
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError)


def unpacked(archive: Path) -> Path:
    def build(folder: Path) -> None:
        (folder / "content").mkdir()
        unpack = _unzip if archive.suffix in (".zip", ".jar", ".whl") else _untar
        try:
            unpack(archive, folder / "content")
        except (*_DAMAGE, OSError, RuntimeError) as error:
            raise _invalid(archive, str(error).partition("\n")[0].rstrip(":")) from None

    status = archive.stat()
    recipe = (str(archive.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return (
        cached("archive", recipe, build, f"the content of {archive.name}", is_private=True)
        / "content"
    )


def _unzip(archive: Path, folder: Path) -> None:
    with zipfile.ZipFile(archive) as file:
        members = file.infolist()
        _check(archive, [(member.filename, member.file_size) for member in members])
        for member in members:
            path = Path(file.extract(member, folder))
            if member.external_attr >> 16 & 0o100:
                path.chmod(0o755)


def _untar(archive: Path, folder: Path) -> None:
    def safe(member: tarfile.TarInfo, destination: str) -> tarfile.TarInfo | None:
        try:
            return tarfile.data_filter(member, destination)
        except (tarfile.AbsoluteLinkError, tarfile.LinkOutsideDestinationError):
            # A packed virtual environment links to its interpreter.
            message = "%s in %s is left out: it links to a file outside the archive."
            logging.getLogger("lochan").warning(message, member.name, archive.name)
            return None

    if not hasattr(tarfile, "data_filter"):  # as in Debian 12
        raise _invalid(archive, "Python before 3.11.4 cannot unpack a tar safely. Give a zip")
    with tarfile.open(archive) as file:
        members, size = [], 0
        for member in file:
            members.append((member.name, member.size))
            size += member.size
            if size > MAX_BYTES or len(members) > MAX_MEMBERS:
                break
        _check(archive, members)
        file.extractall(folder, filter=safe)


def _check(archive: Path, members: Sequence[tuple[str, int]]) -> None:
    if len(members) > MAX_MEMBERS or sum(size for _, size in members) > MAX_BYTES:
        raise _invalid(archive, f"it holds over {MAX_MEMBERS:,} files or {MAX_BYTES >> 30} GiB")
    for name, _ in members:
        if name.startswith("/") or ".." in PurePosixPath(name).parts:
            raise _invalid(archive, f"its member {name} would land outside it")


def _invalid(archive: Path, reason: str) -> AnalysisError:
    return AnalysisError("INVALID_ARCHIVE", f"Cannot unpack {archive}: {reason}.")
