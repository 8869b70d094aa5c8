"""Where Hudi has two spellings of a key or a path, the one that a table already has decides."""

from msgspec.structs import replace

from lochan.core import types as t
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.tables.hudi.key_generator import KeyGenerator
from lochan.tables.hudi.reader import Reader
from lochan.tables.hudi.schema import RECORD_KEY
from lochan.tables.hudi.write_config import WriteConfig


def with_stored_paths(config: WriteConfig, reader: Reader) -> WriteConfig:
    """SQL and DataFrames differ on a timestamp's path."""
    fields = (reader.data_schema.find(name) for name in reader.config.partition_fields)
    for index, field in enumerate(fields):
        for path in reader.view.partitions if field and field.type == t.TIMESTAMP else ():
            text = "".join(path.split("/")[index : index + 1]).rpartition("=")[2]
            if text.lstrip("-")[:1].isdigit():
                return replace(config, from_sql="%3A" in text and "." not in text)
    return config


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
