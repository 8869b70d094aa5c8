"""Where Hudi has two spellings of a key or a path, the one that a table already has decides."""

from msgspec.structs import replace

from lochan.core import types as t
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.tables.hudi.errors import invalid_option
from lochan.tables.hudi.key_generator import KeyGenerator
from lochan.tables.hudi.reader import Reader
from lochan.tables.hudi.schema import RECORD_KEY
from lochan.tables.hudi.timestamp_paths import PREFIX
from lochan.tables.hudi.write_config import WriteConfig

_SAMPLE_ROWS = 100


def with_stored_paths(config: WriteConfig, reader: Reader) -> WriteConfig:
    """SQL and DataFrames differ on a timestamp's path."""
    fields = (reader.data_schema.find(name) for name in reader.config.partition_fields)
    for index, field in enumerate(fields):
        for path in reader.view.partitions if field and field.type == t.TIMESTAMP else ():
            text = "".join(path.split("/")[index : index + 1]).rpartition("=")[2]
            if text.lstrip("-")[:1].isdigit():
                return replace(config, from_sql="%3A" in text and "." not in text)
    return config


def check_time_zone(keys: KeyGenerator, reader: Reader) -> None:
    """With no zone in the options, a time's path depends on the machine that writes it."""
    write, slices = keys.write, reader.view.slices
    names = (f"{PREFIX}timezone", f"{PREFIX}output.timezone")
    has_zone = any(map(write.timestamp_options.get, names))
    if not write.timestamp_fields or write.index.pins_rows or has_zone:
        return
    for number in sorted(range(len(slices)), key=lambda number: slices[number].instant_time)[-1:]:
        row = {field.name: typed.column_for(field) for field in keys.schema.fields}
        rows = reader.read([number], list(row.values()))
        sample = op.Limit(rows.output, rows, _SAMPLE_ROWS)
        for (path,) in reader.table.engine.rows(
            op.project(sample, [("path", keys.partition_path(row))])
        ):
            if path != slices[number].partition:
                raise invalid_option(
                    f"A row that is stored in {slices[number].partition} would now go to {path}."
                    f" Set {names[0]} to the time zone of the table's other writers."
                )


def with_stored_keys(keys: KeyGenerator, reader: Reader) -> KeyGenerator:
    """Releases differ on a complex key of one field."""
    config = keys.config
    is_ambiguous = config.key_generator == "COMPLEX" and len(config.record_key_fields) == 1
    for number in range(len(reader.view.slices) if is_ambiguous and config.has_meta_fields else 0):
        key = typed.new_column(RECORD_KEY, t.STRING)
        row = {field.name: typed.column_for(field) for field in keys.schema.fields}
        is_bare = build.compare("<=>", key, keys.record_key(row, bare=True))
        rows = op.project(reader.read([number], [key, *row.values()]), [("bare", is_bare)])
        for (bare,) in reader.table.engine.rows(op.Limit(rows.output, rows, 1)):
            return replace(keys, write=replace(keys.write, bare_keys=bare))
    return keys
