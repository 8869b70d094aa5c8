"""DataFrame methods whose meaning in a classic job differs from Spark Connect's."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

from pyspark.sql.connect import functions
from pyspark.sql.connect.dataframe import DataFrame

_SHORT_NAMES = {"mean": "avg", "average": "avg", "std": "stddev", "size": "count"}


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


def taking_short_names(owner: Any, is_embedded: Callable[[Any], bool]) -> Callable[..., Any]:
    """`agg({"a": "mean"})` names its column `avg(a)`. `owner` is DataFrame or GroupedData."""
    original = owner.agg

    @functools.wraps(original)
    def agg(rows: Any, *measures: Any) -> Any:
        frame = rows if isinstance(rows, DataFrame) else rows._df
        if len(measures) == 1 and isinstance(measures[0], dict) and is_embedded(frame._session):
            named = _in_java_order(measures[0])
            measures = ({column: _SHORT_NAMES.get(name.lower(), name) for column, name in named},)
        return original(rows, *measures)

    return agg


def _in_java_order(entries: dict[str, str]) -> list[tuple[str, str]]:
    """Up to four come as a HashMap has them. The order of more depends on Spark's Scala."""

    def bucket(entry: tuple[str, str]) -> int:
        units = memoryview(entry[0].encode("utf-16"))[2:].cast("H")
        code = functools.reduce(lambda code, unit: (31 * code + unit) % 2**32, units, 0)
        return (code ^ code >> 16) % 16

    return sorted(entries.items(), key=bucket) if len(entries) <= 4 else list(entries.items())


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
