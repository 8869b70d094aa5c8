"""The table config: `.hoodie/hoodie.properties`."""

import zlib
from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct

from lochan.core.errors import ExecutionError
from lochan.core.settings import Options
from lochan.storage.base import Storage
from lochan.tables.hudi import properties

NAME = "hoodie.table.name"
DATABASE = "hoodie.database.name"
TYPE = "hoodie.table.type"
VERSION = "hoodie.table.version"
LAYOUT_VERSION = "hoodie.timeline.layout.version"
TIMELINE_PATH = "hoodie.timeline.path"
TIMELINE_ZONE = "hoodie.table.timeline.timezone"
CHECKSUM = "hoodie.table.checksum"
CREATE_SCHEMA = "hoodie.table.create.schema"
RECORD_KEY_FIELDS = "hoodie.table.recordkey.fields"
PARTITION_FIELDS = "hoodie.table.partition.fields"
PRECOMBINE_FIELD = "hoodie.table.precombine.field"
ORDERING_FIELDS = "hoodie.table.ordering.fields"
KEY_GENERATOR_CLASS = "hoodie.table.keygenerator.class"
KEY_GENERATOR_TYPE = "hoodie.table.keygenerator.type"
PAYLOAD_CLASS = "hoodie.compaction.payload.class"
MERGE_MODE = "hoodie.record.merge.mode"
MERGE_STRATEGY = "hoodie.record.merge.strategy.id"
HIVE_STYLE = "hoodie.datasource.write.hive_style_partitioning"
URL_ENCODE = "hoodie.datasource.write.partitionpath.urlencode"
POPULATE_META_FIELDS = "hoodie.populate.meta.fields"
QUERY_TYPE = "hoodie.datasource.query.type"
_FIRST_WITH_CHECKSUM = 4

COPY_ON_WRITE = "COPY_ON_WRITE"
MERGE_ON_READ = "MERGE_ON_READ"
EVENT_TIME = "EVENT_TIME_ORDERING"
COMMIT_TIME = "COMMIT_TIME_ORDERING"

PAYLOADS = {
    EVENT_TIME: "org.apache.hudi.common.model.DefaultHoodieRecordPayload",
    COMMIT_TIME: "org.apache.hudi.common.model.OverwriteWithLatestAvroPayload",
}
MERGE_STRATEGIES = {
    EVENT_TIME: "eeb8d96f-b1e4-49fd-bbf8-28ac514178e5",
    COMMIT_TIME: "ce9acb64-bde0-424c-9b91-f6ebba25356d",
}
KEY_GENERATORS = {
    "SIMPLE": "org.apache.hudi.keygen.SimpleKeyGenerator",
    "COMPLEX": "org.apache.hudi.keygen.ComplexKeyGenerator",
    "NON_PARTITION": "org.apache.hudi.keygen.NonpartitionedKeyGenerator",
    "TIMESTAMP": "org.apache.hudi.keygen.TimestampBasedKeyGenerator",
    "CUSTOM": "org.apache.hudi.keygen.CustomKeyGenerator",
}


class TableConfig(Struct, frozen=True):
    """Gives each fact one way, whichever table version spelled it."""

    values: Options

    @property
    def version(self) -> int:
        return self.values.integer(VERSION, 0)

    @property
    def layout_version(self) -> int:
        return self.values.integer(LAYOUT_VERSION, 1)

    @property
    def timeline_zone(self) -> str | None:
        """`UTC`, or `LOCAL` for each writer's own, which is also what none means."""
        return self.values.get(TIMELINE_ZONE, "").upper() or None

    @property
    def table_type(self) -> str:
        return self.values.get(TYPE, COPY_ON_WRITE)

    @property
    def record_key_fields(self) -> tuple[str, ...]:
        return field_list(self.values.get(RECORD_KEY_FIELDS, ""))

    @property
    def partition_fields(self) -> tuple[str, ...]:
        # The custom key generator's are spelled `name:TYPE`.
        fields = field_list(self.values.get(PARTITION_FIELDS, ""))
        return tuple(field.partition(":")[0] for field in fields)

    @property
    def ordering_fields(self) -> tuple[str, ...]:
        return field_list(self.values.get(ORDERING_FIELDS) or self.values.get(PRECOMBINE_FIELD, ""))

    @property
    def key_generator(self) -> str:
        """Its type, or the class of one that Hudi does not have."""
        stored = self.values.get(KEY_GENERATOR_CLASS) or self.values.get(KEY_GENERATOR_TYPE)
        if stored:
            return key_generator_type(stored)
        return inferred_key_generator(self.record_key_fields, self.partition_fields)

    @property
    def merge_mode(self) -> str | None:
        """Or the class of a custom payload. A version 6 table often stores neither."""
        payload = self.values.get(PAYLOAD_CLASS) or self.values.get(
            "hoodie.table.legacy.payload.class"
        )
        if payload and payload not in PAYLOADS.values():
            return payload
        return self.values.get(MERGE_MODE) or (merge_mode_of(payload) if payload else None)

    @property
    def has_meta_fields(self) -> bool:
        return self.values.boolean(POPULATE_META_FIELDS, True)


def field_list(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if name.strip())


def key_generator_type(name: str) -> str:
    """From a class or a type. Each generator has a twin for Avro records, with the same keys."""
    types = {class_name: kind for kind, class_name in KEY_GENERATORS.items()}
    kind = name.upper().removesuffix("_AVRO")
    return kind if kind in KEY_GENERATORS else types.get(name.replace("AvroKey", "Key"), name)


def inferred_key_generator(keys: tuple[str, ...], partitions: tuple[str, ...]) -> str:
    if not partitions:
        return "NON_PARTITION"
    return "SIMPLE" if len(partitions) == 1 and len(keys) <= 1 else "COMPLEX"


def merge_mode_of(name: str) -> str:
    """From a payload class or a mode."""
    modes = {payload: mode for mode, payload in PAYLOADS.items()}
    return name.upper() if name.upper() in PAYLOADS else modes.get(name, name)


def with_checksum(values: Mapping[str, str]) -> TableConfig:
    checksum = zlib.crc32(f"{values.get(DATABASE, '')}.{values[NAME]}".encode())
    return TableConfig(Options(values) | {CHECKSUM: str(checksum)})


def config_path(location: str) -> str:
    return f"{location}/.hoodie/hoodie.properties"


def load_config(storage: Storage, location: str) -> TableConfig | None:
    """Hudi updates the file in place, and keeps a backup only while it does."""
    path, damaged = config_path(location), False
    for candidate in (path, f"{path}.backup", path):
        try:
            config = _parse(storage.read(candidate))
        except (FileNotFoundError, NotADirectoryError):
            continue
        is_whole = CHECKSUM in config.values or 0 < config.version < _FIRST_WITH_CHECKSUM
        if NAME in config.values and VERSION in config.values and is_whole:
            return config
        damaged = True
    if damaged:
        message = f"{path} may be cut short: it lacks {NAME}, {VERSION} or {CHECKSUM}."
        raise ExecutionError("HUDI_INVALID_TABLE", message)
    return None


def store_config(storage: Storage, location: str, config: TableConfig) -> None:
    path = config_path(location)
    storage.put(path, properties.serialize(config.values))
    # The put is atomic, so it needs no backup; Hudi would restore one that was left over.
    storage.delete(f"{path}.backup")


@lru_cache(maxsize=64)
def _parse(data: bytes) -> TableConfig:
    return TableConfig(Options(properties.parse(data)))
