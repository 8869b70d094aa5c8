"""What a partition path says of its rows, and which paths a table can hold."""

from collections.abc import Collection, Sequence
from urllib.parse import unquote

import pyarrow as pa

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow
from lochan.core.errors import ExecutionError
from lochan.tables.arrays import strings
from lochan.tables.hudi.table_config import HIVE_STYLE, URL_ENCODE, TableConfig
from lochan.tables.partitions import DEFAULT_PARTITION

# A timestamp's path depends on its writer's zone, and may have lost the fraction.
_EXACT_IN_PATHS = t.StringType | t.IntegralType | t.DateType | t.DecimalType | t.BooleanType
_PLAIN_GENERATORS = ("SIMPLE", "COMPLEX")


def partition_values(
    config: TableConfig, paths: Sequence[str], field: t.StructField
) -> pa.Array | None:
    """The field's value in each partition, or None if some path does not settle it."""
    names = config.partition_fields
    if config.key_generator not in _PLAIN_GENERATORS or not isinstance(field.type, _EXACT_IN_PATHS):
        return None
    index, prefix = names.index(field.name), f"{field.name}="
    hive_style, encoded = config.values.boolean(HIVE_STYLE), config.values.boolean(URL_ENCODE)
    texts = []
    for path in paths:
        segments = path.split("/") if len(names) > 1 else [path]
        if len(segments) != len(names) or segments[index].startswith(prefix) != hive_style:
            return None
        text = segments[index].removeprefix(prefix)
        if "%" in text and URL_ENCODE not in config.values:
            return None
        texts.append(unquote(text, "latin-1") if encoded else text)

    import pyarrow.compute as pc

    values = strings(texts)
    is_null = pc.is_in(values, strings([DEFAULT_PARTITION]))
    try:
        return pc.if_else(is_null, pa.nulls(len(values), values.type), values).cast(
            to_arrow(field.type)
        )
    except pa.ArrowInvalid:
        return None


def check_partition_paths(written: Collection[str], stored: Collection[str]) -> None:
    """A path comes from the data, and must name a directory of its own inside the table."""
    new = {path for path in written if path and path not in stored}
    for path in new:
        segments = path.split("/")
        # Hadoop takes the text before an early colon for a scheme.
        if "\0" in path or ":" in segments[0] or {"", ".", "..", ".hoodie"} & set(segments):
            raise _invalid(f"Hudi cannot keep rows in a partition named {path!r}.")
    every = {*new, *stored}
    for path in every if new else ():
        parent = path
        while parent := parent.rpartition("/")[0]:
            if parent in every and (parent in new or path in new):
                raise _invalid(f"Spark would not find the partition {path!r} inside {parent!r}.")


def _invalid(message: str) -> ExecutionError:
    advice = f"A table that is created with {URL_ENCODE}=true escapes slashes and colons."
    return ExecutionError("HUDI_INVALID_PARTITION_PATH", f"{message} {advice}")
