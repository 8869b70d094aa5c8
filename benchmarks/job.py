"""What passes between the benchmark and the process that it measures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Rows = list[tuple[Any, ...]]
# The rows of each query. A function stands for rows that are worked out after the clock stops.
Results = Sequence[Rows | Callable[[], Rows]]
Native = Callable[["Job"], Results]


@dataclass(frozen=True)
class Job:
    native: Native | None
    warehouse: Path
    parquet: dict[str, Path]
    given: list[str]
    set_up: list[str]
    statements: list[str]
    tear_down: list[str]
    queries: list[str]  # those of the statements whose rows are compared
    whole_table: bool
    twice: bool


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int
    results: list[Rows]
