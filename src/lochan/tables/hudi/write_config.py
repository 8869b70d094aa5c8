"""How a write goes, by its options and its table's config."""

from msgspec import Struct

from lochan.core.settings import Options
from lochan.tables.hudi import hive_sync, refusals
from lochan.tables.hudi import index_config as ic
from lochan.tables.hudi import table_config as tc
from lochan.tables.hudi import write_options as wo
from lochan.tables.hudi.errors import invalid_option
from lochan.tables.hudi.index_config import IndexConfig
from lochan.tables.hudi.table_config import TableConfig
from lochan.tables.hudi.timestamp_paths import timestamp_options
from lochan.tables.table import Operation

DELETES = ("delete", "delete_partition")
OLD_LISTS = "spark.hadoop.parquet.avro.write-old-list-structure"


class WriteConfig(Struct, frozen=True):
    operation: str
    combines: bool  # whether a batch is first cut down to one row for each key
    ordering_fields: tuple[str, ...]
    merge_mode: str
    hive_style: bool
    url_encode: bool
    from_sql: bool
    timestamps_as_text: bool
    bare_keys: bool  # `1`, not `id:1`, for the one key field of a complex key generator
    max_file_bytes: int
    small_file_bytes: int
    compression: str
    allows_null_elements: bool  # in arrays
    index: IndexConfig
    duplicates: str  # what an insert does with a stored key: `none`, `drop` or `fail`
    timestamp_fields: tuple[str, ...]  # the partition fields whose paths are formatted times
    timestamp_options: dict[str, str]
    partitions_to_delete: tuple[str, ...] | None


def write_config(
    config: TableConfig, avro_schema: str, options: Options, operation: Operation
) -> WriteConfig:
    name = operation_name(config, options, operation.kind)
    if name == "delete" and options.get(wo.PAYLOAD) == wo.EMPTY_PAYLOAD:
        options = options.without(wo.PAYLOAD)
    wo.check_options(options)
    wo.check_agreement(config, options)
    ordering = config.ordering_fields or wo.ORDERING.given(options, ())
    merge_mode = config.merge_mode or wo.MERGE_MODE.given(options, tc.EVENT_TIME)
    refusals.check_writable(config, merge_mode, avro_schema)

    from_sql, keyed = operation.kind != "save", bool(config.record_key_fields)
    # Spark takes write options from the table config too.
    stored = config.values | options
    hive_sync.check(stored)
    strict = from_sql and options.get(wo.INSERT_MODE, "").lower() == "strict"
    duplicates = "drop" if options.boolean(wo.DROP_DUPLICATES) else "fail" if strict else "none"
    duplicates = options.get(wo.DUPLICATES, duplicates).strip().lower()
    if not keyed or (name != "insert" and not options.boolean(wo.DROP_DUPLICATES)):
        duplicates = "none"
    elif duplicates == "drop" and name == "upsert":  # as in Hudi
        name = "insert"
    combines = name == "upsert" or options.boolean(wo.COMBINE_INSERTS, duplicates == "drop")
    to_delete = options.get(wo.PARTITIONS_TO_DELETE)
    codec = options.get("hoodie.parquet.compression.codec", "snappy").strip().lower()
    is_bulk = name == "bulk_insert" or operation.kind in ("create", "replace")
    old_lists = options.boolean(OLD_LISTS.removeprefix("spark.hadoop."), True)
    return WriteConfig(
        operation=name,
        combines=keyed and combines and name not in DELETES,
        ordering_fields=ordering,
        merge_mode=merge_mode,
        hive_style=stored.boolean(tc.HIVE_STYLE),
        url_encode=stored.boolean(tc.URL_ENCODE),
        from_sql=from_sql,
        timestamps_as_text=stored.boolean(wo.TIMESTAMPS_AS_TEXT),
        bare_keys=stored.boolean(wo.BARE_KEYS, config.version < 9),
        max_file_bytes=options.integer("hoodie.parquet.max.file.size", 120 * 2**20),
        small_file_bytes=options.integer("hoodie.parquet.small.file.limit", 100 * 2**20),
        compression="none" if codec == "uncompressed" else codec,
        allows_null_elements=is_bulk or not old_lists,
        index=ic.index_config(config, stored),
        duplicates=duplicates,
        timestamp_fields=_timestamp_fields(config, stored),
        timestamp_options=timestamp_options(config.values) | timestamp_options(options),
        partitions_to_delete=None if to_delete is None else tc.field_list(to_delete),
    )


def operation_name(config: TableConfig, options: Options, kind: str) -> str:
    # A statement upserts only where the table says which of two rows wins.
    from_sql, keyed = kind != "save", bool(config.record_key_fields)
    ordered = config.ordering_fields or wo.ORDERING.given(options)
    name = "upsert" if keyed and (ordered or not from_sql) else "insert"
    if kind in ("update", "delete", "merge", "truncate"):
        return name
    if from_sql:
        if options.get(wo.INSERT_MODE, "upsert").lower() != "upsert":
            name = "insert"
        if options.boolean(wo.SQL_BULK_INSERT):
            name = "bulk_insert"
        name = options.get(wo.INSERT_OPERATION, name)
    name = options.get(wo.OPERATION, name).strip().lower()
    refusals.check_operation(name)
    if name == "upsert" and options.get(wo.PAYLOAD) == wo.EMPTY_PAYLOAD:
        name = "delete"
    if name in ("upsert", "delete") and not keyed:
        raise invalid_option(f"The operation {name} needs a record key: set {wo.KEYS.keys[1]}.")
    if name in DELETES and from_sql:
        raise invalid_option(f"This statement adds rows, and the write operation is {name}.")
    return name


def _timestamp_fields(config: TableConfig, options: Options) -> tuple[str, ...]:
    if config.key_generator != "CUSTOM":
        return config.partition_fields if config.key_generator == "TIMESTAMP" else ()
    for key in (tc.PARTITION_FIELDS, wo.PARTITION_SPEC):
        kinds = [field.partition(":")[2].upper() for field in tc.field_list(options.get(key, ""))]
        if len(kinds) == len(config.partition_fields) and set(kinds) <= {"SIMPLE", "TIMESTAMP"}:
            pairs = zip(config.partition_fields, kinds, strict=True)
            return tuple(name for name, kind in pairs if kind == "TIMESTAMP")
    raise invalid_option(
        f"The custom key generator needs the type of each field in {wo.PARTITION_SPEC},"
        " as in `region:SIMPLE,day:TIMESTAMP`."
    )
