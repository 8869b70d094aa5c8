"""Rows that Python reads from files, and hands to the engine a batch at a time."""

from collections.abc import Callable, Iterator
from typing import Any

from lochan.plan.operators import Operator


class StreamScan(Operator, frozen=True):
    """Each call of `read` starts afresh, and gives Arrow tables that match the output by position.

    `files` is an Arrow table, whose `path` column names what is read.
    """

    files: Any
    read: Callable[[], Iterator[Any]]
    estimated_rows: int
