"""Writes rows as a table's data files, and describes them as `add` actions."""

import time
from collections.abc import Mapping
from contextlib import suppress
from uuid import uuid4

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.engine.parquet_write import ParquetLayout
from lochan.plan import operators as op
from lochan.tables import partitions
from lochan.tables.delta import partition_values, paths
from lochan.tables.delta.actions import AddFile
from lochan.tables.delta.schemas import TableSchema
from lochan.tables.delta.statistics import StatisticsWriter
from lochan.tables.table import Table

FILE_BYTES = 128 * 2**20
# Spark refuses dates before 1582 from a file that does not say which calendar it uses.
_FOOTER = {"org.apache.spark.version": "3.5.0"}


class DataWriter:
    def __init__(self, table: Table, schema: TableSchema, configuration: Mapping[str, str]) -> None:
        self.adds: list[AddFile] = []
        self.rows = 0
        self._table = table
        self._schema = schema
        self._statistics = StatisticsWriter(schema, configuration)
        self._paths: list[str] = []
        self._compression = (
            table.options.get("compression")
            or configuration.get("delta.parquet.compression.codec")
            or table.context.settings.get("spark.sql.parquet.compression.codec", "snappy")
        ).lower()

    def write(
        self,
        rows: op.Operator,
        data_change: bool = True,
        ordered: bool = False,
        max_file_bytes: int | None = FILE_BYTES,
    ) -> list[AddFile]:
        """The files are durable, and in their places, when it returns."""
        table, schema = self._table, self._schema
        columns = dict(zip(schema.logical.names, rows.output, strict=True))
        stored = [field.name for field in schema.logical.fields if schema.is_stored(field)]
        if not stored:
            message = "Data used in creating the Delta table doesn't have any columns."
            raise AnalysisError("DELTA_EMPTY_DATA", message)
        logical = {field.name: field for field in schema.logical.fields}
        keys = [
            (name, partition_values.serialize(columns[name], logical[name], table.context))
            for name in schema.partition_columns
        ]
        plan = op.project(rows, [*(columns[name] for name in stored), *keys])
        layout = ParquetLayout(
            t.StructType(tuple(map(schema.field, stored))),
            len(keys),
            max_file_bytes,
            ordered=ordered,
            compression=self._compression,
            footer=_FOOTER,
        )
        names = [schema.field(name).name for name in schema.partition_columns]
        codec = "" if self._compression in ("none", "uncompressed") else f".{self._compression}"
        adds, moves = [], []
        with table.storage.staging(table.location) as staging:
            written = table.engine.write_parquet(plan, staging, layout)
            now = time.time_ns() // 1_000_000
            for number, file in enumerate(file for file in written if file.rows):
                directories = map(partitions.directory_name, names, file.partition)
                path = "/".join((*directories, f"part-{number:05}-{uuid4()}.c000{codec}.parquet"))
                values = dict(zip(names, file.partition, strict=True))
                stats = self._statistics.to_json(file)
                adds.append(AddFile(paths.to_uri(path), values, file.size, now, data_change, stats))
                moves.append((file.path, f"{table.location}/{path}"))
            self._paths += [target for _, target in moves]
            table.storage.publish(moves)
        self.adds += adds
        self.rows += sum(file.rows for file in written)
        return adds

    def discard(self) -> None:
        """Leaves the directories, which another writer may be about to use."""
        for path in self._paths:
            with suppress(OSError):  # it must not hide the error that made the write fail
                self._table.storage.delete(path)
