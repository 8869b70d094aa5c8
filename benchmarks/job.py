"""What passes between the benchmark and the process that it measures."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Rows = list[tuple[Any, ...]]
# Does the work once, and gives the rows of each query in it.
Timed = Callable[[], list[Rows]]


@dataclass(frozen=True)
class Job:
    engine: str
    native: Callable[["Job"], Timed] | None
    conf: dict[str, str]
    warehouse: Path
    parquet: dict[str, Path]
    given: list[str]
    set_up: list[str]
    statements: list[str]
    queries: list[str]  # those of the statements whose rows are compared
    warm_up: bool


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int
    results: list[Rows]
