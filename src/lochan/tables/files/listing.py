"""Finds the data files under some paths, and the partition values that their directories give."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fnmatch import fnmatchcase

from msgspec import Struct

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.functions.casts.grammars import parse_double, parse_timestamp
from lochan.storage.base import Entry, Storage
from lochan.tables.partitions import parse_directory_name

_GLOB = re.compile(r"[*?\[{]")
_TIMES: list[tuple[str, t.DataType]] = [
    (r"\d{4}-\d\d-\d\d", t.DATE),
    (r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d)?", t.TIMESTAMP),
]
# Java reads `7d` as a double, but not the words that a cast also takes, such as `inf`.
_JAVA_DOUBLE = re.compile(r"(?s).*\d.*|\s*[+-]?(NaN|Infinity)\s*")


class DataFile(Struct, frozen=True):
    entry: Entry
    partition: dict[str, str | None]


def is_hidden(name: str) -> bool:
    is_marked = name.startswith(".") or (name.startswith("_") and "=" not in name)
    return is_marked or name.endswith("._COPYING_")


def matches(name: str, pattern: str) -> bool:
    """By Hadoop's globs."""
    return any(fnmatchcase(name, one.replace("[^", "[!")) for one in _choices(pattern) or [pattern])


def _choices(pattern: str) -> list[str]:
    """What its braces stand for, if it has any."""
    if not (choice := re.search(r"\{([^{}]*)\}", pattern)):
        return []
    head, tail = pattern[: choice.start()], pattern[choice.end() :]
    words = (head + word + tail for word in choice[1].split(","))
    return [one for word in words for one in _choices(word) or [word]]


def expand(storage: Storage, pattern: str) -> list[Entry]:
    """What a Hadoop glob matches. A path that exists as it is written is taken that way."""
    if entry := storage.stat(pattern):
        return [entry]
    if choices := _choices(pattern):
        return list(dict.fromkeys(entry for one in choices for entry in expand(storage, one)))
    if not _GLOB.search(pattern):
        return []
    parent, _, name = pattern.rpartition("/")
    return [
        entry
        for directory in expand(storage, parent or "/")
        for entry in storage.entries(directory.path)
        if matches(entry.name, name) and not is_hidden(entry.name)
    ]


def data_files(
    storage: Storage, root: Entry, base: str | None, recursive: bool, keeps_empty: bool = False
) -> list[DataFile]:
    """Partition values come from the directories below `base`, or else below `root`."""
    entries = storage.lister(root.path) if root.is_directory else storage.entries

    def below(entry: Entry) -> Iterator[Entry]:
        if not entry.is_directory:
            yield entry
            return
        for child in entries(entry.path):
            is_data = recursive or not child.is_directory or "=" in child.name
            if is_data and not is_hidden(child.name):
                yield from below(child)

    if base is not None and not f"{root.path}/".startswith(f"{base}/"):
        raise AnalysisError("INVALID_BASE_PATH", f"{root.path} is not under the basePath {base}.")
    files = []
    for entry in below(root):
        directories = (
            [] if recursive else entry.path.removeprefix(base or root.path).split("/")[:-1]
        )
        values = filter(None, map(parse_directory_name, directories))
        if entry.size or keeps_empty:
            files.append(DataFile(entry, dict(values)))
    return files


def partition_names(files: Sequence[DataFile]) -> tuple[str, ...]:
    layouts = {tuple(name.lower() for name in file.partition): file for file in files}
    if len(layouts) > 1:
        examples = " and ".join(file.entry.path for file in list(layouts.values())[:2])
        message = f"These files are partitioned by different columns: {examples}."
        raise AnalysisError("CONFLICTING_PARTITION_COLUMN_NAMES", message)
    return tuple(files[0].partition) if files else ()


def infer_partition_type(values: Sequence[str | None]) -> t.DataType:
    types = {_infer(value) for value in set(values) if value is not None}
    decimals = [found for found in types if isinstance(found, t.DecimalType)]
    if len(types) <= 1:
        return types.pop() if types else t.NULL
    if types <= {t.INT, t.LONG, *decimals}:
        digits = (
            [d.precision for d in decimals] + [10] * (t.INT in types) + [20] * (t.LONG in types)
        )
        return t.DecimalType(max(digits), 0) if decimals else t.LONG
    wider = {frozenset({t.INT, t.DOUBLE}): t.DOUBLE, frozenset({t.DATE, t.TIMESTAMP}): t.TIMESTAMP}
    return wider.get(frozenset(types), t.STRING)


def _infer(value: str) -> t.DataType:
    if re.fullmatch(r"[+-]?\d{1,38}", value, re.ASCII) and -(2**63) <= int(value) < 2**63:
        return t.INT if -(2**31) <= int(value) < 2**31 else t.LONG
    if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,9})?", value, re.ASCII):
        _, digits, exponent = Decimal(value).as_tuple()
        if 0 <= int(exponent) <= 38 - len(digits):
            return t.DecimalType(len(digits) + int(exponent), 0)
    if _JAVA_DOUBLE.fullmatch(value) and parse_double(value) is not None:
        return t.DOUBLE
    matching = (found for pattern, found in _TIMES if re.fullmatch(pattern, value, re.ASCII))
    found = next(matching, t.STRING)
    return t.STRING if found == t.STRING or parse_timestamp(value, "UTC") is None else found
