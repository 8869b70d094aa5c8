"""DataFrame methods whose meaning in a classic job differs from Spark Connect's."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

from pyspark.sql.connect import functions
from pyspark.sql.connect.dataframe import DataFrame


def casting_a_lone_entry(is_embedded: Callable[[Any], bool]) -> Callable[..., Any]:
    """`fillna({"a": 0})` casts 0 to the column's type, and `fillna(0, ["a"])` skips a column of
    another kind. The client sends both alike, unless the dictionary has two entries."""
    original = DataFrame.fillna

    @functools.wraps(original)
    def fillna(frame: Any, value: Any, subset: Any = None) -> Any:
        filled = original(frame, value, subset)
        if isinstance(value, dict) and len(value) == 1 and is_embedded(frame._session):
            step = filled._plan
            step.cols, step.values = step.cols * 2, step.values * 2
        return filled

    return fillna


class JsonRows:
    """What a job asks of the RDD of strings that `toJSON` gives."""

    def __init__(self, frame: Any, refusal: Callable[[str], Exception]) -> None:
        self._refusal = refusal
        self._frame = frame.select(functions.to_json(functions.struct("*")))

    def collect(self) -> list[str]:
        return [row[0] for row in self._frame.collect()]

    def toLocalIterator(self) -> Iterator[str]:
        return (row[0] for row in self._frame.toLocalIterator())

    def take(self, num: int) -> list[str]:
        return [row[0] for row in self._frame.take(num)]

    def first(self) -> str:
        for text in self.take(1):
            return text
        raise ValueError("RDD is empty")

    def count(self) -> int:
        return int(self._frame.count())

    def isEmpty(self) -> bool:
        return not self.take(1)

    def __getattr__(self, name: str) -> Any:
        raise self._refusal(f"toJSON().{name}")
