"""The resident memory of a process and its children, such as a JVM."""

import re
from collections.abc import Iterator
from pathlib import Path


def _family(pid: int) -> Iterator[Path]:
    process = Path(f"/proc/{pid}")
    yield process
    for child in (process / f"task/{pid}/children").read_text().split():
        yield from _family(int(child))


def reset_peak(pid: int) -> None:
    for process in _family(pid):
        (process / "clear_refs").write_text("5")


def peak_bytes(pid: int) -> int:
    status = "".join((process / "status").read_text() for process in _family(pid))
    return sum(map(int, re.findall(r"VmHWM:\s*(\d+) kB", status))) * 1024
