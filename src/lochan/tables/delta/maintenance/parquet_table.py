"""Parquet files that are to become a Delta table."""

from collections.abc import Sequence

from msgspec import Struct

from lochan.storage.base import Entry
from lochan.tables.table import Definition


class ParquetFile(Struct, frozen=True):
    entry: Entry
    partition: tuple[str | None, ...]  # as its directories spell the values


class ParquetTable(Struct, frozen=True):
    location: str
    definition: Definition
    files: Sequence[ParquetFile]
