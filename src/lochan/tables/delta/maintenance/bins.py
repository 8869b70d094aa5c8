"""Which files OPTIMIZE rewrites together, by Delta's rules and settings. Nothing here does I/O."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import msgspec
from msgspec import Struct

from lochan.core.errors import AnalysisError
from lochan.core.settings import Settings
from lochan.tables.delta.actions import AddFile
from lochan.tables.packing import packed

PROVIDER = "liquid"
CUBE_ID = "ZCUBE_ID"
CUBE_COLUMNS = "ZCUBE_ZORDER_BY"
_PREFIX = "spark.databricks.delta.optimize."


class File(Struct, frozen=True):
    """`number` is its row among the snapshot's files, and `rows` those of its rows that live."""

    number: int
    add: AddFile
    rows: int | None

    @property
    def deleted(self) -> int:
        return self.add.deletion_vector.cardinality if self.add.deletion_vector else 0

    @property
    def cube(self) -> str | None:
        return (self.add.tags or {}).get(CUBE_ID)

    @property
    def partition(self) -> frozenset[tuple[str, str | None]]:
        return frozenset((k, v or None) for k, v in self.add.partition_values.items())


Bin = Sequence[File]


def size_of(files: Iterable[File]) -> int:
    return sum(file.add.size for file in files)


def max_file_size(settings: Settings) -> int:
    return _size(settings, "maxFileSize")


def for_compaction(files: Sequence[File], settings: Settings) -> list[Bin]:
    small = _size(settings, "minFileSize")
    ratio = _setting(settings, "maxDeletedRowsRatio", r"0?\.\d+|[01](\.0*)?", "0 to 1")

    def is_sparse(file: File) -> bool:
        if file.rows is None:
            return file.add.deletion_vector is not None
        return file.deleted > float(ratio) * (file.rows + file.deleted)

    packed = by_size([f for f in files if f.add.size < small or is_sparse(f)], settings)
    return [one for one in packed if len(one) > 1 or one[0].add.deletion_vector]


def by_size(files: Sequence[File], settings: Settings) -> list[Bin]:
    return _packed(sorted(files, key=lambda file: file.add.size), max_file_size(settings))


def for_zorder(files: Sequence[File]) -> list[Bin]:
    return _packed(files, size_of(files))


def for_clustering(
    files: Sequence[File], columns: Sequence[str], full: bool, settings: Settings
) -> list[Bin]:
    """A cube is the files of one bin. Large ones, and those in another order, stay as they are."""
    least = _size(settings, "clustering.mergeStrategy.minCubeSize.threshold")
    name = "clustering.mergeStrategy.minCubeSize.targetCubeSize"
    target = _size(settings, name) if _PREFIX + name in settings else least * 3 // 2
    ours = [file for file in files if not is_clustered_otherwise(file, columns)]
    others = [file for file in files if full and is_clustered_otherwise(file, columns)]
    sizes: Counter[str | None] = Counter()
    for file in ours:
        sizes[file.cube] += file.add.size
    chosen = others + [file for file in ours if not file.cube or sizes[file.cube] < least]
    cubes = {file.cube for file in chosen}
    if not others and len(cubes) == 1 and None not in cubes:
        return []
    return _packed(sorted(chosen, key=lambda file: file.cube or ""), max(least, target))


def is_clustered_otherwise(file: File, columns: Sequence[str]) -> bool:
    tagged = (file.add.tags or {}).get(CUBE_COLUMNS)
    is_foreign = file.add.clustering_provider not in (None, PROVIDER)
    return is_foreign or bool(tagged and tagged != cube_columns(columns))


def cube_columns(columns: Sequence[str]) -> str:
    return msgspec.json.encode(columns).decode()


def _packed(files: Sequence[File], capacity: int) -> list[Bin]:
    by_partition: Mapping[object, list[File]] = defaultdict(list)
    for file in files:
        by_partition[file.partition].append(file)
    return [
        run
        for partition in by_partition.values()
        for run in packed(partition, (file.add.size for file in partition), capacity)
    ]


def _size(settings: Settings, name: str) -> int:
    return int(_setting(settings, name, r"\d+", "a number of bytes"))


def _setting(settings: Settings, name: str, pattern: str, expected: str) -> str:
    text = settings[_PREFIX + name].strip()
    if not re.fullmatch(pattern, text, re.ASCII):
        message = f"The value '{text}' of {_PREFIX}{name} is invalid: it should be {expected}."
        raise AnalysisError("INVALID_CONF_VALUE.REQUIREMENT", message)
    return text
