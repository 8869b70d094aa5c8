"""The table config that a statement asks for, when it makes a table."""

from lochan.core import types as t
from lochan.core.settings import Options
from lochan.tables.hudi import index_config as ic
from lochan.tables.hudi import refusals
from lochan.tables.hudi import table_config as tc
from lochan.tables.hudi import write_options as wo
from lochan.tables.hudi.errors import invalid_option
from lochan.tables.hudi.schema import to_avro
from lochan.tables.hudi.table_config import TableConfig
from lochan.tables.hudi.timestamp_paths import timestamp_options
from lochan.tables.table import Definition, Operation


def new_table_config(
    definition: Definition, options: Options, operation: Operation, location: str
) -> TableConfig:
    schema, from_sql = definition.schema, operation.kind != "save"
    wo.check_options(options)
    keys = _spelled(schema, wo.KEYS.given(options, ()), "record key")
    ordering = _spelled(schema, wo.ORDERING.given(options, ()), "ordering")
    partitions = definition.partition_columns or wo.PARTITIONS.given(options, ())
    generator = wo.KEY_GENERATOR.given(options, tc.inferred_key_generator(keys, partitions))
    if generator in tc.KEY_GENERATORS:
        partitions = _spelled(schema, partitions, "partition")
        _check_generator_fits(generator, keys, partitions)
    if from_sql:
        last = {name: index for index, name in enumerate(definition.partition_columns)}
        schema = t.StructType(tuple(sorted(schema.fields, key=lambda f: last.get(f.name, -1))))

    database, name = definition.name or (options.get(tc.DATABASE), location.rpartition("/")[2])
    name = wo.NAME.given(options, name)
    version = options.integer(wo.WRITE_VERSION, options.integer(tc.VERSION, 6))
    merge_mode = wo.MERGE_MODE.given(options, tc.EVENT_TIME if ordering else tc.COMMIT_TIME)
    payload = tc.PAYLOADS.get(merge_mode, merge_mode)
    values = {
        tc.NAME: name,
        tc.DATABASE: database,
        tc.TYPE: wo.TYPE.given(options, tc.COPY_ON_WRITE),
        tc.VERSION: str(version),
        tc.LAYOUT_VERSION: "1" if version < 8 else "2",
        tc.CREATE_SCHEMA: to_avro(schema, name),
        tc.RECORD_KEY_FIELDS: ",".join(keys),
        tc.PARTITION_FIELDS: ",".join(partitions),
        tc.PRECOMBINE_FIELD if version < 9 else tc.ORDERING_FIELDS: ",".join(ordering),
        tc.HIVE_STYLE: str(wo.HIVE_STYLE.given(options, from_sql)).lower(),
        tc.URL_ENCODE: str(wo.URL_ENCODE.given(options, False)).lower(),
        tc.POPULATE_META_FIELDS: str(wo.META_FIELDS.given(options, True)).lower(),
        tc.TIMELINE_ZONE: wo.TIMELINE_ZONE.given(options),
        f"{wo.WRITE}drop.partition.columns": "false",
        "hoodie.archivelog.folder": "archived",
        # Later writers must spell keys the same way.
        **{key: options.get(key) for key in (wo.TIMESTAMPS_AS_TEXT, wo.BARE_KEYS)},
        **(timestamp_options(options) if generator in ("TIMESTAMP", "CUSTOM") else {}),
    }
    if generator == "CUSTOM":  # Hudi 0.x would take the types for a part of the fields' names
        spec = options.get(wo.PARTITION_SPEC, options.get(tc.PARTITION_FIELDS, ""))
        values[wo.PARTITION_SPEC if version < 8 else tc.PARTITION_FIELDS] = spec
    if generator == "COMPLEX" and len(keys) == 1 and version < 9:
        # Hudi 1.1 refuses such a table until it is told how keys are spelled, and would spell
        # them the other way after upgrading it.
        values |= {
            wo.BARE_KEYS: options.get(wo.BARE_KEYS, "true"),
            "hoodie.write.complex.keygen.validation.enable": "false",
            "hoodie.write.auto.upgrade": "false",
            wo.WRITE_VERSION: str(version),
        }
    if options.get(ic.INDEX_TYPE, "").strip().upper() == "BUCKET":
        values |= {k: options.get(k) for k in (ic.INDEX_TYPE, ic.NUM_BUCKETS, ic.HASH_FIELDS)}
    if keys and ordering:  # from Hudi 1.1 on, INSERT INTO would otherwise duplicate keys
        values[wo.INSERT_OPERATION] = "upsert"
    if version < 8:
        values[tc.KEY_GENERATOR_CLASS] = tc.KEY_GENERATORS.get(generator, generator)
        if ordering or wo.MERGE_MODE.given(options):
            # Left to itself, Hudi 0.x lets the later write win, whatever its ordering value.
            # Its SQL reads only the write option, but with that stored here it refuses MERGE.
            values[tc.PAYLOAD_CLASS] = payload
    else:
        values |= {
            "hoodie.table.initial.version": str(version),
            tc.TIMELINE_PATH: "timeline",
            "hoodie.timeline.history.path": "history",
            tc.KEY_GENERATOR_TYPE: generator,
            tc.MERGE_MODE: merge_mode,
        }
    if version == 8:
        values |= {
            tc.PAYLOAD_CLASS: payload,
            tc.MERGE_STRATEGY: tc.MERGE_STRATEGIES.get(merge_mode),
        }
    config = tc.with_checksum({key: value for key, value in values.items() if value})
    refusals.check_readable(config)
    return config


def _check_generator_fits(
    generator: str, keys: tuple[str, ...], partitions: tuple[str, ...]
) -> None:
    fits = ("COMPLEX", "CUSTOM", tc.inferred_key_generator(keys, partitions))
    if ("SIMPLE" if generator == "TIMESTAMP" else generator) not in fits:
        raise invalid_option(
            f"{tc.KEY_GENERATORS[generator]} does not fit {len(keys)} record key fields"
            f" and {len(partitions)} partition fields."
        )


def _spelled(schema: t.StructType, names: tuple[str, ...], role: str) -> tuple[str, ...]:
    """As the schema spells them, since Hudi minds their case."""
    return tuple(".".join(f.name for f in wo.field_path(schema, name, role)) for name in names)
