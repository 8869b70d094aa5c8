"""The options that Lochan takes for a write, under each of their names."""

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
from lochan.tables.hudi.table_config import TableConfig
from lochan.tables.hudi.timestamp_paths import timestamp_options

WRITE = "hoodie.datasource.write."
OPERATION = f"{WRITE}operation"
INSERT_OPERATION = "hoodie.spark.sql.insert.into.operation"
COMBINE_INSERTS = "hoodie.combine.before.insert"
TIMESTAMPS_AS_TEXT = f"{WRITE}keygenerator.consistent.logical.timestamp.enabled"
BARE_KEYS = "hoodie.write.complex.keygen.new.encoding"
INSERT_MODE = "hoodie.sql.insert.mode"
SQL_BULK_INSERT = "hoodie.sql.bulk.insert.enable"
DUPLICATES = "hoodie.datasource.insert.dup.policy"
DROP_DUPLICATES = f"{WRITE}insert.drop.duplicates"
PARTITION_SPEC = f"{WRITE}partitionpath.field"
PARTITIONS_TO_DELETE = f"{WRITE}partitions.to.delete"
PAYLOAD = f"{WRITE}payload.class"
EMPTY_PAYLOAD = "org.apache.hudi.common.model.EmptyHoodieRecordPayload"
MISSING_AS_NULL = ("hoodie.write.set.null.for.missing.columns", f"{WRITE}reconcile.schema")
WRITE_VERSION = "hoodie.write.table.version"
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


NAME = _Fact((tc.NAME, f"{WRITE}table.name"), str.strip, lambda c: c.values[tc.NAME])
TYPE = _Fact(
    ("type", f"{WRITE}table.type", f"{WRITE}storage.type", tc.TYPE),
    lambda text: _TABLE_TYPES.get(text.upper(), text.upper()),
    lambda config: config.table_type,
)
KEYS = _Fact(
    ("primaryKey", f"{WRITE}recordkey.field", tc.RECORD_KEY_FIELDS),
    tc.field_list,
    lambda config: config.record_key_fields,
)
PARTITIONS = _Fact(
    (PARTITION_SPEC, tc.PARTITION_FIELDS),
    lambda text: tuple(field.partition(":")[0] for field in tc.field_list(text)),
    lambda config: config.partition_fields,
)
ORDERING = _Fact(
    (
        *("preCombineField", "orderingFields", f"{WRITE}precombine.field"),
        *(tc.ORDERING_FIELDS, tc.PRECOMBINE_FIELD, "hoodie.payload.ordering.field"),
    ),
    tc.field_list,
    lambda config: config.ordering_fields or None,
)
KEY_GENERATOR = _Fact(
    (
        *(f"{WRITE}keygenerator.class", f"{WRITE}keygenerator.type"),
        *(tc.KEY_GENERATOR_CLASS, tc.KEY_GENERATOR_TYPE),
    ),
    tc.key_generator_type,
    lambda config: config.key_generator,
)
MERGE_MODE = _Fact(
    (
        *("payloadClass", PAYLOAD, tc.PAYLOAD_CLASS),
        *("recordMergeMode", "hoodie.write.record.merge.mode", tc.MERGE_MODE),
    ),
    tc.merge_mode_of,
    lambda config: config.merge_mode,
)
TIMELINE_ZONE = _Fact((tc.TIMELINE_ZONE,), str.upper, lambda config: config.timeline_zone)
_VERSION = _Fact((WRITE_VERSION, tc.VERSION), str.strip, lambda config: str(config.version))
HIVE_STYLE, URL_ENCODE = _flag(tc.HIVE_STYLE), _flag(tc.URL_ENCODE)
META_FIELDS = _Fact(
    (tc.POPULATE_META_FIELDS,), _flag(tc.POPULATE_META_FIELDS).parse, lambda c: c.has_meta_fields
)
_FACTS = (
    *(NAME, TYPE, KEYS, PARTITIONS, ORDERING, KEY_GENERATOR, MERGE_MODE, _VERSION),
    *(HIVE_STYLE, URL_ENCODE, META_FIELDS, TIMELINE_ZONE),
    *(_text(key) for key in (ic.NUM_BUCKETS, ic.HASH_FIELDS)),
)
_IMPLEMENTED = frozenset(
    [key.lower() for fact in _FACTS for key in fact.keys]
    + [OPERATION, INSERT_OPERATION, COMBINE_INSERTS, TIMESTAMPS_AS_TEXT, BARE_KEYS]
    + [SQL_BULK_INSERT, DROP_DUPLICATES, PARTITIONS_TO_DELETE, *MISSING_AS_NULL]
    + [tc.DATABASE, ic.INDEX_TYPE, refusals.DROP_INDEXES, "hoodie.combine.before.delete"]
)


def check_options(options: Options) -> None:
    timed = (key for key in options if timestamp_options(Options({key: ""})))
    refusals.check_write_options(options, _IMPLEMENTED.union(map(str.lower, timed)))


def check_agreement(config: TableConfig, options: Options) -> None:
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
