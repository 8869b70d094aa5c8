"""Parquet files."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import pyarrow as pa

from lochan.core import types as t
from lochan.core.arrow_types import from_arrow_schema
from lochan.core.errors import AnalysisError, ExecutionError, Unsupported, quoted
from lochan.core.json_types import schema_from_json, to_json
from lochan.engine.parquet_write import ParquetLayout
from lochan.functions.text_options import refuse_other_than
from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.expressions import Name
from lochan.plan.typed import AggregateCall, SortKey
from lochan.storage.base import Entry
from lochan.storage.readable import each_readable, open_readable
from lochan.tables.evolution import merge_schemas
from lochan.tables.files.format import FileFormat, Reading, StagedFile
from lochan.tables.files.parquet_types import check_readable

SPARK_SCHEMA = "org.apache.spark.sql.parquet.row.metadata"


class Parquet(FileFormat):
    extension = ".parquet"
    has_positions = True

    def infer(self, files: Sequence[Entry]) -> t.StructType:
        table = self.table
        merges = table.context.settings.boolean("spark.sql.parquet.mergeSchema")
        files = sorted((file for file in files if file.size), key=lambda file: file.path)
        if not files:
            message = f"The files in {table.location} are empty, and give no schema."
            raise AnalysisError("UNABLE_TO_INFER_SCHEMA", message)
        files = files if table.options.boolean("mergeSchema", merges) else files[:1]
        paths = table.readable(files)
        footers = _footers(paths, ((file.size, file.modified) for file in files))
        merged, *others = dict.fromkeys(schema for schema, _ in footers)
        for schema in others:
            merged = merge_schemas(merged, schema, _merged_type)
        return merged

    def scan(self, reading: Reading) -> op.Operator:
        modes = dict.fromkeys(("datetimeRebaseMode", "int96RebaseMode"), ("corrected",))
        refuse_other_than(self.table.options, modes)
        wanted = t.StructType(tuple(column.field for column in reading.stored))
        paths, *states = (reading.files[name].to_pylist() for name in ("path", "size", "modified"))
        footers = _footers(paths, zip(*states, strict=True))
        examples = {schema: path for path, (schema, _) in zip(paths, footers, strict=True)}
        for schema, path in examples.items():
            check_readable(t.without_char_types(schema), wanted, path)
        return op.ParquetScan(
            reading.output,
            reading.files,
            tuple((column, column.field) for column in reading.stored),
            sum(rows for _, rows in footers),
            reading.per_file,
            reading.position,
        )

    @property
    def suffix(self) -> str:
        return ("" if self._codec in ("none", "uncompressed") else f".{self._codec}") + ".parquet"

    @property
    def _codec(self) -> str:
        default = self.table.context.settings["spark.sql.parquet.compression.codec"]
        options = self.table.options
        return options.get("compression", options.get("parquet.compression", default)).lower()

    def write(
        self, rows: op.Operator, schema: t.StructType, directory: str, max_rows: int | None
    ) -> list[StagedFile]:
        engine, key_count = self.table.engine, len(rows.output) - len(schema.fields)
        footer = {SPARK_SCHEMA: json.dumps(to_json(schema))}
        one_file = ParquetLayout(schema, 0, None, self._codec, footer, ordered=True)
        if max_rows or (key_count and _is_sorted(rows)):
            return [
                StagedFile(engine.write_parquet(piece, directory, one_file)[0].path, partition)
                for partition, piece in self._pieces(rows, len(schema.fields), max_rows)
            ]
        many = ParquetLayout(schema, key_count, compression=self._codec, footer=footer)
        written = engine.write_parquet(rows, directory, many if key_count else one_file)
        return [StagedFile(file.path, file.partition) for file in written]

    def _pieces(
        self, rows: op.Operator, width: int, max_rows: int | None
    ) -> Iterator[tuple[tuple[str | None, ...], op.Operator]]:
        """The rows of each file. DuckDB's own partitioning keeps no order and counts no rows."""
        engine, data, keys = self.table.engine, rows.output[:width], rows.output[width:]
        if keys:
            rows = op.window(rows, build.numbering())
            rows = op.Sort(rows.output, rows, tuple(map(SortKey, rows.output[width:])))
        with engine.materialize(op.window(rows, build.numbering())) as held:
            number = held.output[-1]
            ends = [(name, AggregateCall(t.LONG, True, name, (number,))) for name in ("min", "max")]
            groups = op.aggregate(held, [("key", key) for key in keys], ends)
            for *partition, first, last in engine.rows(groups):
                first, last = first or 0, last or 0
                step = max_rows or last + 1
                for start in range(first, last + 1, step):
                    tests = build.between(number, start, min(start + step - 1, last))
                    yield tuple(partition), op.project(op.where(held, build.all_of(tests)), data)


def _is_sorted(rows: op.Operator) -> bool:
    while isinstance(rows, op.Project | op.Filter | op.Limit | op.With | op.Unnest):
        rows = rows.child
    return isinstance(rows, op.Sort)


def _merged_type(ours: t.DataType, theirs: t.DataType, path: Name) -> t.DataType:
    match ours, theirs:
        case t.DecimalType(precision, scale), t.DecimalType() if scale == theirs.scale:
            return t.DecimalType(max(precision, theirs.precision), scale)
    message = f"{quoted(*path)} is {ours.sql} in one file, and {theirs.sql} in another."
    raise AnalysisError("CANNOT_MERGE_SCHEMAS", message)


def _footers(
    paths: Sequence[str], states: Iterable[tuple[int, int]]
) -> list[tuple[t.StructType, int]]:
    by_path = dict(zip(paths, states, strict=True))
    return each_readable(lambda path: _footer(path, *by_path[path]), paths)


@lru_cache(maxsize=65_536)
def _footer(path: str, size: int, modified: int) -> tuple[t.StructType, int]:
    return read_footer(path)


@lru_cache(maxsize=64)
def _spark_schema(text: bytes) -> t.StructType:
    return schema_from_json(json.loads(text))


@lru_cache(maxsize=64)
def _plain_schema(schema: pa.Schema) -> t.StructType:
    return from_arrow_schema(pa.schema([f.with_type(_as_spark_reads(f.type)) for f in schema]))


def read_footer(path: str) -> tuple[t.StructType, int]:
    """The file's schema and its number of rows."""
    import pyarrow.parquet as pq

    try:
        # Parquet has no unit of seconds, so that one marks INT96.
        with open_readable(path) as handle:
            file = pq.ParquetFile(handle, coerce_int96_timestamp_unit="s")
    except pa.ArrowException as error:
        message = f"{path} is not a sound Parquet file: {error}"
        raise ExecutionError("FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER", message) from None
    if written_by_spark := (file.metadata.metadata or {}).get(SPARK_SCHEMA.encode()):
        return _spark_schema(written_by_spark), file.metadata.num_rows
    return _plain_schema(file.schema_arrow), file.metadata.num_rows


def _as_spark_reads(arrow: pa.DataType) -> pa.DataType:
    if pa.types.is_timestamp(arrow) and arrow.unit == "ns":
        raise Unsupported("Parquet timestamps in nanoseconds, which Spark refuses too")
    if pa.types.is_timestamp(arrow) and arrow.unit == "s":
        return pa.timestamp("us", "UTC")
    if pa.types.is_duration(arrow):
        return pa.int64()
    if pa.types.is_struct(arrow):
        return pa.struct([field.with_type(_as_spark_reads(field.type)) for field in arrow])
    if pa.types.is_map(arrow):
        return pa.map_(_as_spark_reads(arrow.key_type), _as_spark_reads(arrow.item_type))
    if isinstance(arrow, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        return pa.list_(_as_spark_reads(arrow.value_type))
    return pa.int32() if pa.types.is_null(arrow) else arrow
