"""Writes again, with pyarrow, the files whose pages Spark 3.5.10 would reject.

DuckDB pads every bit-packed run to 256 values, and that Spark fails on a run that is longer than
its page. Such pages are in small row groups, and at the end of very large column chunks.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from lochan.core import types as t
from lochan.engine.parquet_scan import file_literal
from lochan.engine.parquet_write import ParquetLayout, WrittenFile, arrow_codec

RUN_VALUES = 256
_PAGE_BYTES = 100 * 2**20  # DuckDB starts another page after this many
_SNAPPY_RATIO = 22  # at most: three bytes repeat up to 64


def without_short_pages(
    files: list[WrittenFile], layout: ParquetLayout, run: Callable[[str], list[tuple[Any, ...]]]
) -> list[WrittenFile]:
    """`run` asks DuckDB, which saves most writes the import of pyarrow.parquet."""
    types = list(t.nested_types(layout.schema))
    repeated = any(isinstance(nested, t.ArrayType | t.MapType) for nested in types)
    # One value is never bit-packed, and no Spark that has the fault reads a variant.
    suspects = (f for f in files if f.rows > (0 if repeated else 1) and not _is_safe(f, layout))
    listed = ", ".join(file_literal(file.path) for file in suspects)
    if not listed or t.VARIANT in types:
        return files
    # What is bit-packed is a dictionary's indexes, and levels that are not all the same.
    has_levels = f"({repeated} OR stats_null_count IS DISTINCT FROM 0)"
    found = run(
        f"SELECT DISTINCT file_name FROM parquet_metadata([{listed}])"
        f" WHERE row_group_num_rows < {RUN_VALUES}"
        f" AND ({has_levels} OR contains(encodings, 'DICTIONARY'))"
        f" OR total_uncompressed_size > {_PAGE_BYTES} AND {has_levels}"
    )
    short = {path for (path,) in found}
    return [_rewritten(file, layout) if file.path in short else file for file in files]


def _is_safe(file: WrittenFile, layout: ParquetLayout) -> bool:
    """Whether each column is known to be one long page, which saves reading the footer."""
    is_small = layout.compression == "snappy" and file.size * _SNAPPY_RATIO < _PAGE_BYTES
    return is_small and file.row_groups == 1 and file.rows >= RUN_VALUES


def _rewritten(file: WrittenFile, layout: ParquetLayout) -> WrittenFile:
    import pyarrow.parquet as pq

    with open(file.path, "rb") as original, pq.ParquetFile(original) as source:
        # Spark skips row groups by bounds, so a column with a NaN, which they leave out, has none.
        has_nan = any(column.has_nan for column in file.statistics.values())
        leaves = [source.schema.column(index) for index in range(len(source.schema))]
        exact = [leaf.path for leaf in leaves if leaf.physical_type not in ("FLOAT", "DOUBLE")]
        os.unlink(file.path)  # the open file stays readable
        with (
            open(file.path, "xb") as target,
            arrow_writer(target, source.schema_arrow, layout, exact if has_nan else True) as writer,
        ):
            for index in range(source.num_row_groups):
                writer.write_table(source.read_row_group(index))
    return replace(file, size=os.path.getsize(file.path))


@contextmanager
def arrow_writer(
    sink: Any, schema: Any, layout: ParquetLayout, statistics: bool | list[str]
) -> Iterator[Any]:
    import pyarrow.parquet as pq

    with pq.ParquetWriter(
        sink,
        schema,
        compression=arrow_codec(layout.compression),
        write_statistics=statistics,
        store_decimal_as_integer=True,
        data_page_version="1.0",
        store_schema=False,
    ) as writer:
        yield writer
        writer.add_key_value_metadata(dict(layout.footer))
