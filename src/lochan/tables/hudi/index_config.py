"""The index that a write's options ask for."""

from msgspec import Struct

from lochan.core.errors import Unsupported, quoted
from lochan.core.settings import Options
from lochan.tables.hudi.errors import invalid_option
from lochan.tables.hudi.table_config import TableConfig, field_list

INDEX_TYPE = "hoodie.index.type"
NUM_BUCKETS = "hoodie.bucket.index.num.buckets"
HASH_FIELDS = "hoodie.bucket.index.hash.field"

_TYPES = ("SIMPLE", "BLOOM", "GLOBAL_SIMPLE", "GLOBAL_BLOOM", "BUCKET")
_MOST_BUCKETS = 10**8 - 1  # a file id has eight digits for its bucket


class IndexConfig(Struct, frozen=True):
    is_global: bool = False  # a key is unique in the table, and not just in its partition
    moves_rows: bool = False  # to the partition of the row that updates them
    has_bloom_filters: bool = False
    num_buckets: int = 0
    hash_fields: tuple[str, ...] = ()

    @property
    def pins_rows(self) -> bool:
        """Whether a row stays in its partition, whatever values an update gives it."""
        return self.is_global and not self.moves_rows


def index_config(config: TableConfig, options: Options) -> IndexConfig:
    kind = options.get(INDEX_TYPE, "SIMPLE").strip().upper()
    if kind not in _TYPES:
        raise Unsupported(f"the Hudi index {kind}", f"It has {', '.join(_TYPES)}.")
    if kind == "BUCKET":
        return _bucket_config(config.record_key_fields, options)
    family = kind.removeprefix("GLOBAL_").lower()
    is_global = kind.startswith("GLOBAL_") and bool(config.record_key_fields)
    moves = options.boolean(f"hoodie.{family}.index.update.partition.path", True)
    return IndexConfig(is_global, is_global and moves, family == "bloom")


def _bucket_config(keys: tuple[str, ...], options: Options) -> IndexConfig:
    count, given = options.integer(NUM_BUCKETS, 256), field_list(options.get(HASH_FIELDS, ""))
    if not keys:
        raise invalid_option("The bucket index needs a record key.")
    if not 0 < count <= _MOST_BUCKETS:
        raise invalid_option(f"{NUM_BUCKETS} is {count}, and must be from 1 to {_MOST_BUCKETS}.")
    for name in given:
        if name not in keys:
            raise invalid_option(f"{HASH_FIELDS} has {quoted(name)}, which is no record key field.")
    # Hudi hashes them in the key's order.
    hashed = tuple(name for name in keys if name in (given or keys))
    return IndexConfig(num_buckets=count, hash_fields=hashed)
