"""Puts each option to its format's own checks, on a table that is never made."""

from collections.abc import Iterator

from lochan.core import types as t
from lochan.core.settings import Options
from lochan.functions.csv.options import CsvOptions
from lochan.functions.text_options import TextOptions
from lochan.jobs.check.findings import Refusal, attempt, unsupported
from lochan.planning.statement import Statement
from lochan.tables.delta import creation, features
from lochan.tables.files.table import FilesTable
from lochan.tables.hudi import hive_sync, incremental, refusals, write_config
from lochan.tables.hudi.lock_config import lock_config
from lochan.tables.hudi.new_config import new_table_config
from lochan.tables.hudi.schema import to_avro
from lochan.tables.hudi.services.config import service_config
from lochan.tables.table import Definition, Operation

_TABLE = Definition(t.StructType((t.StructField("id", t.STRING),)))
_SAVE = Operation("save")


def check_options(
    statement: Statement, format: str | None, options: Options, writing: bool
) -> Iterator[Refusal]:
    """One at a time, since a format stops at the first that it refuses.

    `format` is None for a table that is only named, and then an option's own name tells.
    """
    if writing and any(options.get(key, "").lower() == "true" for key in hive_sync.ENABLING):
        yield from (Refusal(error, key) for key, error in hive_sync.refused(options))
    for key, value in options.items():
        one = Options({key: value})
        owner = format or {"hoodie": "hudi", "delta": "delta"}.get(key.lower().partition(".")[0])
        if owner == "hudi" and writing:
            yield from unsupported(key, _hudi_write, one)
            yield from _hudi_lock(key, one)
        elif owner == "hudi":
            yield from unsupported(key, _hudi_read, one)
        elif owner == "delta" and writing:
            yield from attempt(key, _delta_write, statement, one)
        elif owner not in (None, "delta"):
            yield from unsupported(key, _files, statement, owner, one, writing)


def _hudi_read(options: Options) -> None:
    refusals.check_read_options(options)
    incremental.check_options(options)


def _hudi_write(options: Options) -> None:
    config = new_table_config(_TABLE, options, _SAVE, "table")
    write_config.write_config(config, to_avro(_TABLE.schema, "table"), options, _SAVE)
    service_config(options)


def _hudi_lock(key: str, options: Options) -> list[Refusal]:
    """Only what no kind of storage takes."""
    on_disk, in_store = (list(unsupported(key, lock_config, options, it)) for it in (False, True))
    return on_disk if in_store else []


def _delta_write(statement: Statement, options: Options) -> None:
    features.check_options(options)
    if not any(key.lower().startswith("delta.") and "column" in key.lower() for key in options):
        features.check_write(*creation.new_table(_TABLE, _SAVE, options, statement.context, None))


def _files(statement: Statement, format: str, options: Options, writing: bool) -> None:
    table = FilesTable(format, ["/"], options, statement.engine, statement.context, _TABLE)
    table.file_format.check(_TABLE.schema)
    if writing:
        assert table.file_format.suffix  # which names the codec
    if format == "csv":
        CsvOptions(options, statement.context, writing)
    elif format == "json":
        TextOptions(options, statement.context)
