"""What Hudi can do and Lochan cannot: each is refused by name, before anything is written."""

import re
from collections.abc import Mapping

from lochan.core.errors import Unsupported
from lochan.core.settings import Options
from lochan.core.spelling import meant
from lochan.storage.base import Storage
from lochan.tables.hudi import table_config as tc
from lochan.tables.hudi.schema import foreign_types
from lochan.tables.hudi.table_config import TableConfig

VERSIONS = (6, 8, 9)
DROP_INDEXES = "hoodie.lochan.drop.metadata.indexes"
SCHEMA_ON_READ = "hoodie.schema.on.read.enable"
DROP_MISSING = "hoodie.datasource.write.schema.allow.auto.evolution.column.drop"
OPERATIONS = (
    *("upsert", "insert", "bulk_insert", "delete"),
    *("insert_overwrite", "insert_overwrite_table", "delete_partition"),
)

# Options and table properties, with the values that Lochan implements.
_FOR_READS = {
    "hoodie.table.base.file.format": ("parquet",),
    "hoodie.base.file.format": ("parquet",),
    "hoodie.table.format": ("native",),
    tc.TIMELINE_ZONE: ("local", "utc"),
    "hoodie.table.multiple.base.file.formats.enable": ("false",),
    "hoodie.bootstrap.base.path": ("",),
    "hoodie.datasource.write.drop.partition.columns": ("false",),
    tc.QUERY_TYPE: ("snapshot", "read_optimized", "incremental"),
    "hoodie.datasource.read.paths": (),
    "hoodie.datasource.read.extract.partition.values.from.path": ("false",),
    "hoodie.file.index.enable": ("true",),
    "versionAsOf": (),
}
_FOR_WRITES = {
    "hoodie.table.cdc.enabled": ("false",),
    "hoodie.partition.metafile.use.base.format": ("false",),
    "hoodie.index.class": ("",),
    "hoodie.index.bucket.engine": ("simple",),
    "hoodie.bucket.index.partition.expressions": ("",),
    SCHEMA_ON_READ: ("false", "true"),
    "hoodie.sql.insert.mode": ("upsert", "strict", "non-strict"),
    DROP_MISSING: ("false", "true"),
    "hoodie.keygen.timebased.datetime.parser.class": (),
    "hoodie.payload.delete.field": (),
    "hoodie.auto.commit": ("true",),
    "hoodie.combine.before.upsert": ("true",),
    "hoodie.merge.allow.duplicate.on.inserts": ("true",),
    "hoodie.allow.operation.metadata.field": ("false",),
    "hoodie.datasource.insert.dup.policy": ("none", "drop", "fail"),
    "hoodie.datasource.write.slash.separated.date.partitioning": ("false",),
    "hoodie.metadata.record.index.enable": ("false",),
    "hoodie.record.merge.strategy.id": tuple(tc.MERGE_STRATEGIES.values()),
    "hoodie.parquet.compression.codec": ("snappy", "gzip", "zstd", "uncompressed", "none"),
}
# These decide how fast Hudi works, or when it tidies up, or whom it tells; never what the rows are.
_TUNING = re.compile(
    r"hoodie\.(.*parallelism|(clean|cleaner|keep|archive|commits\.archival|compact|compaction"
    r"|clustering|metadata|metrics|embed|filesystem|memory|parquet|logfile|copyonwrite|bloom"
    r"|simple\.index|index\.bloom|bulkinsert|consistency|enable|spark\.sql\.optimized"
    r"|meta[._]sync|client\.heartbeat|fs\.atomic_creation|write\.(lock|concurrency|num\.retries)"
    r"|write\.(markers|buffer|executor|status)|datasource\.(hive_sync|meta|meta_sync|read"
    r"|compaction|clustering|write\.row\.writer))\..*"
    r"|rollback\.using\.markers|fail\.on\.timeline\.archiving|insert\.sort|allow\.empty\.commit"
    r"|merge\.small\.file\..*|record\.size\..*|payload\.event\.time\.field"
    r"|avro\.schema\.external\.transformation|datasource\.write\.streaming\..*"
    r"|table\.services\.enabled|layout\.optimize\.strategy"
    r"|write\.(auto\.upgrade|complex\.keygen\.validation\.enable)|avro\.schema\.validate)"
)


def check_read_options(options: Options) -> None:
    _check_values(options, _FOR_READS)


def check_write_options(options: Options, implemented: frozenset[str]) -> None:
    _check_values(options, _FOR_READS | _FOR_WRITES)
    for key in options:
        name = key.lower()
        known = name in implemented or name in _FOR_READS or name in _FOR_WRITES
        if name.startswith("hoodie.") and not known and not _TUNING.fullmatch(name):
            near = meant(name, [*sorted(implemented), *_FOR_READS, *_FOR_WRITES]).strip()
            raise Unsupported(f"the Hudi option {key}", near)


def check_operation(operation: str) -> None:
    if operation not in OPERATIONS:
        raise Unsupported(
            f"the Hudi write operation '{operation}'", f"It has {', '.join(OPERATIONS)}."
        )


def check_readable(config: TableConfig) -> None:
    if config.version not in VERSIONS:
        raise Unsupported(f"Hudi table version {config.version}", "It has versions 6, 8 and 9.")
    if config.table_type not in (tc.COPY_ON_WRITE, tc.MERGE_ON_READ):
        raise Unsupported(f"Hudi tables of the type {config.table_type}", "It has cow and mor.")
    _check_values(config.values, _FOR_READS)


def check_writable(config: TableConfig, merge_mode: str, avro_schema: str) -> None:
    if config.key_generator not in tc.KEY_GENERATORS:
        raise Unsupported(f"writing with the Hudi key generator {config.key_generator}")
    if merge_mode not in tc.PAYLOADS:
        raise Unsupported(f"the Hudi payload class or merge mode {merge_mode}")
    _check_values(config.values, _FOR_WRITES)
    for name in foreign_types(avro_schema):
        raise Unsupported(f"writing to a Hudi table with the Avro type {name}")


def check_index(storage: Storage, location: str) -> None:
    if storage.stat(f"{location}/.hoodie/.bucket_index"):
        raise Unsupported("writing to a Hudi table whose number of buckets varies")


def check_metadata_table(partitions: tuple[str, ...]) -> None:
    """Spark rebuilds the other partitions by itself, once they have been dropped."""
    for name in partitions:
        if name not in ("files", "column_stats", "partition_stats", "bloom_filters"):
            raise Unsupported(
                f"writing to a Hudi table whose metadata table holds the index {name}",
                f"Drop that index with Spark first, or set {DROP_INDEXES}=true to let Lochan.",
            )


def _check_values(given: Options, implemented: Mapping[str, tuple[str, ...]]) -> None:
    for key, values in implemented.items():
        if key in given and given[key].strip().lower() not in values:
            advice = f"It has {', '.join(values)}." if any(values) else "Leave it out."
            raise Unsupported(f"{key}={given[key]} on Hudi tables", advice)
