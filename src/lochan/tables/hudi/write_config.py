"""A write's options: the table config that they ask for, and how they say to write."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted, suggestion
from lochan.core.settings import Options
from lochan.tables.field_paths import fields_along
from lochan.tables.hudi import index_config as ic
from lochan.tables.hudi import refusals
from lochan.tables.hudi import table_config as tc
from lochan.tables.hudi.errors import invalid_option
from lochan.tables.hudi.index_config import IndexConfig
from lochan.tables.hudi.schema import to_avro
from lochan.tables.hudi.table_config import TableConfig
from lochan.tables.hudi.timestamp_paths import timestamp_options
from lochan.tables.table import Definition, Operation

_WRITE = "hoodie.datasource.write."
_OPERATION = f"{_WRITE}operation"
_INSERT_OPERATION = "hoodie.spark.sql.insert.into.operation"
_COMBINE_INSERTS = "hoodie.combine.before.insert"
_TIMESTAMPS_AS_TEXT = f"{_WRITE}keygenerator.consistent.logical.timestamp.enabled"
_BARE_KEYS = "hoodie.write.complex.keygen.new.encoding"
_INSERT_MODE = "hoodie.sql.insert.mode"
_SQL_BULK_INSERT = "hoodie.sql.bulk.insert.enable"
_DUPLICATES = "hoodie.datasource.insert.dup.policy"
_DROP_DUPLICATES = f"{_WRITE}insert.drop.duplicates"
_PARTITION_SPEC = f"{_WRITE}partitionpath.field"
_PARTITIONS_TO_DELETE = f"{_WRITE}partitions.to.delete"
_PAYLOAD = f"{_WRITE}payload.class"
_EMPTY_PAYLOAD = "org.apache.hudi.common.model.EmptyHoodieRecordPayload"
MISSING_AS_NULL = ("hoodie.write.set.null.for.missing.columns", f"{_WRITE}reconcile.schema")
DELETES = ("delete", "delete_partition")
_WRITE_VERSION = "hoodie.write.table.version"
OLD_LISTS = "spark.hadoop.parquet.avro.write-old-list-structure"
_TABLE_TYPES = {"COW": tc.COPY_ON_WRITE, "MOR": tc.MERGE_ON_READ}


class _Fact(Struct, frozen=True):
    """Something that a table config holds, with the options that name it."""

    keys: tuple[str, ...]
    parse: Callable[[str], Any]
    stored: Callable[[TableConfig], Any]

    def given(self, options: Options, default: Any = None) -> Any:
        return next((self.parse(options[key]) for key in self.keys if key in options), default)


def _flag(key: str) -> _Fact:
    return _Fact(
        (key,),
        lambda text: Options({key: text}).boolean(key),
        lambda config: config.values.boolean(key) if key in config.values else None,
    )


def _text(key: str) -> _Fact:
    return _Fact((key,), str.strip, lambda config: config.values.get(key))


_NAME = _Fact((tc.NAME, f"{_WRITE}table.name"), str.strip, lambda c: c.values[tc.NAME])
_TYPE = _Fact(
    ("type", f"{_WRITE}table.type", f"{_WRITE}storage.type", tc.TYPE),
    lambda text: _TABLE_TYPES.get(text.upper(), text.upper()),
    lambda config: config.table_type,
)
_KEYS = _Fact(
    ("primaryKey", f"{_WRITE}recordkey.field", tc.RECORD_KEY_FIELDS),
    tc.field_list,
    lambda config: config.record_key_fields,
)
_PARTITIONS = _Fact(
    (_PARTITION_SPEC, tc.PARTITION_FIELDS),
    lambda text: tuple(field.partition(":")[0] for field in tc.field_list(text)),
    lambda config: config.partition_fields,
)
_ORDERING = _Fact(
    (
        *("preCombineField", "orderingFields", f"{_WRITE}precombine.field"),
        *(tc.ORDERING_FIELDS, tc.PRECOMBINE_FIELD, "hoodie.payload.ordering.field"),
    ),
    tc.field_list,
    lambda config: config.ordering_fields or None,
)
_KEY_GENERATOR = _Fact(
    (
        *(f"{_WRITE}keygenerator.class", f"{_WRITE}keygenerator.type"),
        *(tc.KEY_GENERATOR_CLASS, tc.KEY_GENERATOR_TYPE),
    ),
    tc.key_generator_type,
    lambda config: config.key_generator,
)
_MERGE_MODE = _Fact(
    (
        *("payloadClass", _PAYLOAD, tc.PAYLOAD_CLASS),
        *("recordMergeMode", "hoodie.write.record.merge.mode", tc.MERGE_MODE),
    ),
    tc.merge_mode_of,
    lambda config: config.merge_mode,
)
_TIMELINE_ZONE = _Fact((tc.TIMELINE_ZONE,), str.upper, lambda config: config.timeline_zone)
_VERSION = _Fact((_WRITE_VERSION, tc.VERSION), str.strip, lambda config: str(config.version))
_HIVE_STYLE, _URL_ENCODE = _flag(tc.HIVE_STYLE), _flag(tc.URL_ENCODE)
_META_FIELDS = _Fact(
    (tc.POPULATE_META_FIELDS,), _flag(tc.POPULATE_META_FIELDS).parse, lambda c: c.has_meta_fields
)
_FACTS = (
    *(_NAME, _TYPE, _KEYS, _PARTITIONS, _ORDERING, _KEY_GENERATOR, _MERGE_MODE, _VERSION),
    *(_HIVE_STYLE, _URL_ENCODE, _META_FIELDS, _TIMELINE_ZONE),
    *(_text(key) for key in (ic.NUM_BUCKETS, ic.HASH_FIELDS)),
)
_IMPLEMENTED = frozenset(
    [key.lower() for fact in _FACTS for key in fact.keys]
    + [_OPERATION, _INSERT_OPERATION, _COMBINE_INSERTS, _TIMESTAMPS_AS_TEXT, _BARE_KEYS]
    + [_SQL_BULK_INSERT, _DROP_DUPLICATES, _PARTITIONS_TO_DELETE, *MISSING_AS_NULL]
    + [tc.DATABASE, ic.INDEX_TYPE, refusals.DROP_INDEXES, "hoodie.combine.before.delete"]
)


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
    if name == "delete" and options.get(_PAYLOAD) == _EMPTY_PAYLOAD:
        options = options.without(_PAYLOAD)
    _check_options(options)
    _check_agreement(config, options)
    ordering = config.ordering_fields or _ORDERING.given(options, ())
    merge_mode = config.merge_mode or _MERGE_MODE.given(options, tc.EVENT_TIME)
    refusals.check_writable(config, merge_mode, avro_schema)

    from_sql, keyed = operation.kind != "save", bool(config.record_key_fields)
    # Spark takes write options from the table config too.
    stored = config.values | options
    strict = from_sql and options.get(_INSERT_MODE, "").lower() == "strict"
    duplicates = "drop" if options.boolean(_DROP_DUPLICATES) else "fail" if strict else "none"
    duplicates = options.get(_DUPLICATES, duplicates).strip().lower()
    if not keyed or (name != "insert" and not options.boolean(_DROP_DUPLICATES)):
        duplicates = "none"
    elif duplicates == "drop" and name == "upsert":  # as in Hudi
        name = "insert"
    combines = name == "upsert" or options.boolean(_COMBINE_INSERTS, duplicates == "drop")
    to_delete = options.get(_PARTITIONS_TO_DELETE)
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
        timestamps_as_text=stored.boolean(_TIMESTAMPS_AS_TEXT),
        bare_keys=stored.boolean(_BARE_KEYS, config.version < 9),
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
    ordered = config.ordering_fields or _ORDERING.given(options)
    name = "upsert" if keyed and (ordered or not from_sql) else "insert"
    if kind in ("update", "delete", "merge", "truncate"):
        return name
    if from_sql:
        if options.get(_INSERT_MODE, "upsert").lower() != "upsert":
            name = "insert"
        if options.boolean(_SQL_BULK_INSERT):
            name = "bulk_insert"
        name = options.get(_INSERT_OPERATION, name)
    name = options.get(_OPERATION, name).strip().lower()
    refusals.check_operation(name)
    if name == "upsert" and options.get(_PAYLOAD) == _EMPTY_PAYLOAD:
        name = "delete"
    if name in ("upsert", "delete") and not keyed:
        raise invalid_option(f"The operation {name} needs a record key: set {_KEYS.keys[1]}.")
    if name in DELETES and from_sql:
        raise invalid_option(f"This statement adds rows, and the write operation is {name}.")
    return name


def new_table_config(
    definition: Definition, options: Options, operation: Operation, location: str
) -> TableConfig:
    schema, from_sql = definition.schema, operation.kind != "save"
    _check_options(options)
    keys = _spelled(schema, _KEYS.given(options, ()), "record key")
    ordering = _spelled(schema, _ORDERING.given(options, ()), "ordering")
    partitions = definition.partition_columns or _PARTITIONS.given(options, ())
    generator = _KEY_GENERATOR.given(options, tc.inferred_key_generator(keys, partitions))
    if generator in tc.KEY_GENERATORS:
        partitions = _spelled(schema, partitions, "partition")
        _check_generator_fits(generator, keys, partitions)
    if from_sql:
        last = {name: index for index, name in enumerate(definition.partition_columns)}
        schema = t.StructType(tuple(sorted(schema.fields, key=lambda f: last.get(f.name, -1))))

    database, name = definition.name or (options.get(tc.DATABASE), location.rpartition("/")[2])
    name = _NAME.given(options, name)
    version = options.integer(_WRITE_VERSION, options.integer(tc.VERSION, 6))
    merge_mode = _MERGE_MODE.given(options, tc.EVENT_TIME if ordering else tc.COMMIT_TIME)
    payload = tc.PAYLOADS.get(merge_mode, merge_mode)
    values = {
        tc.NAME: name,
        tc.DATABASE: database,
        tc.TYPE: _TYPE.given(options, tc.COPY_ON_WRITE),
        tc.VERSION: str(version),
        tc.LAYOUT_VERSION: "1" if version < 8 else "2",
        tc.CREATE_SCHEMA: to_avro(schema, name),
        tc.RECORD_KEY_FIELDS: ",".join(keys),
        tc.PARTITION_FIELDS: ",".join(partitions),
        tc.PRECOMBINE_FIELD if version < 9 else tc.ORDERING_FIELDS: ",".join(ordering),
        tc.HIVE_STYLE: str(_HIVE_STYLE.given(options, from_sql)).lower(),
        tc.URL_ENCODE: str(_URL_ENCODE.given(options, False)).lower(),
        tc.POPULATE_META_FIELDS: str(_META_FIELDS.given(options, True)).lower(),
        tc.TIMELINE_ZONE: _TIMELINE_ZONE.given(options),
        f"{_WRITE}drop.partition.columns": "false",
        "hoodie.archivelog.folder": "archived",
        # Later writers must spell keys the same way.
        **{key: options.get(key) for key in (_TIMESTAMPS_AS_TEXT, _BARE_KEYS)},
        **(timestamp_options(options) if generator in ("TIMESTAMP", "CUSTOM") else {}),
    }
    if generator == "CUSTOM":  # Hudi 0.x would take the types for a part of the fields' names
        spec = options.get(_PARTITION_SPEC, options.get(tc.PARTITION_FIELDS, ""))
        values[_PARTITION_SPEC if version < 8 else tc.PARTITION_FIELDS] = spec
    if generator == "COMPLEX" and len(keys) == 1 and version < 9:
        # Hudi 1.1 refuses such a table until it is told how keys are spelled, and would spell
        # them the other way after upgrading it.
        values |= {
            _BARE_KEYS: options.get(_BARE_KEYS, "true"),
            "hoodie.write.complex.keygen.validation.enable": "false",
            "hoodie.write.auto.upgrade": "false",
            _WRITE_VERSION: str(version),
        }
    if options.get(ic.INDEX_TYPE, "").strip().upper() == "BUCKET":
        values |= {k: options.get(k) for k in (ic.INDEX_TYPE, ic.NUM_BUCKETS, ic.HASH_FIELDS)}
    if keys and ordering:  # from Hudi 1.1 on, INSERT INTO would otherwise duplicate keys
        values[_INSERT_OPERATION] = "upsert"
    if version < 8:
        values[tc.KEY_GENERATOR_CLASS] = tc.KEY_GENERATORS.get(generator, generator)
        if ordering or _MERGE_MODE.given(options):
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


def _check_options(options: Options) -> None:
    timed = (key for key in options if timestamp_options(Options({key: ""})))
    refusals.check_write_options(options, _IMPLEMENTED.union(map(str.lower, timed)))


def _timestamp_fields(config: TableConfig, options: Options) -> tuple[str, ...]:
    if config.key_generator != "CUSTOM":
        return config.partition_fields if config.key_generator == "TIMESTAMP" else ()
    for key in (tc.PARTITION_FIELDS, _PARTITION_SPEC):
        kinds = [field.partition(":")[2].upper() for field in tc.field_list(options.get(key, ""))]
        if len(kinds) == len(config.partition_fields) and set(kinds) <= {"SIMPLE", "TIMESTAMP"}:
            pairs = zip(config.partition_fields, kinds, strict=True)
            return tuple(name for name, kind in pairs if kind == "TIMESTAMP")
    raise invalid_option(
        f"The custom key generator needs the type of each field in {_PARTITION_SPEC},"
        " as in `region:SIMPLE,day:TIMESTAMP`."
    )


def _check_agreement(config: TableConfig, options: Options) -> None:
    stored_times = timestamp_options(config.values)
    for key, value in timestamp_options(options).items():
        if stored_times.get(key, value) != value:
            raise _conflict(key, value, stored_times[key])
    for fact in _FACTS:
        stored = fact.stored(config)
        for key in fact.keys:
            if stored is None or key not in options:
                continue
            if fact is _VERSION and options.integer(key, 0) in range(6, config.version):
                continue  # Hudi 1.x has upgraded the table since
            if str(fact.parse(options[key])).lower() != str(stored).lower():
                shown = ",".join(stored) if isinstance(stored, tuple) else stored
                raise _conflict(key, options[key], shown)


def _conflict(key: str, given: str, stored: object) -> AnalysisError:
    message = f"The option {key} is '{given}', but the table has '{stored}'."
    return AnalysisError("HUDI_CONFIG_CONFLICT", message)


def _check_generator_fits(
    generator: str, keys: tuple[str, ...], partitions: tuple[str, ...]
) -> None:
    fits = ("COMPLEX", "CUSTOM", tc.inferred_key_generator(keys, partitions))
    if ("SIMPLE" if generator == "TIMESTAMP" else generator) not in fits:
        raise invalid_option(
            f"{tc.KEY_GENERATORS[generator]} does not fit {len(keys)} record key fields"
            f" and {len(partitions)} partition fields."
        )


def field_path(schema: t.StructType, name: str, role: str) -> tuple[t.StructField, ...]:
    """The fields that lead to a dotted name. Raises if the last cannot play that role."""
    path = fields_along(schema, name.split("."))
    if not path:
        near = suggestion(name, schema.names)
        raise invalid_option(f"The {role} field {quoted(name)} is not one of the columns.{near}")
    # Java compares bytes with their signs.
    is_unordered = role == "ordering" and path[-1].type == t.BINARY
    if is_unordered or isinstance(path[-1].type, t.StructType | t.ArrayType | t.MapType):
        raise invalid_option(f"The {role} field {quoted(name)} cannot be {path[-1].type.sql}.")
    return path


def _spelled(schema: t.StructType, names: tuple[str, ...], role: str) -> tuple[str, ...]:
    """As the schema spells them, since Hudi minds their case."""
    return tuple(".".join(f.name for f in field_path(schema, name, role)) for name in names)
