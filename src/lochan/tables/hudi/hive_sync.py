"""The names that Hudi's sync to a Hive metastore gives a table. Lochan's catalog takes them."""

from collections.abc import Iterator

from lochan.core.errors import USE_SPARK, Unsupported
from lochan.core.settings import Options
from lochan.tables.hudi import table_config as tc
from lochan.tables.hudi import write_options as wo
from lochan.tables.hudi.errors import invalid_option

_SYNC = "hoodie.datasource.hive_sync."
CREATES_DATABASE = f"{_SYNC}auto_create_database"
ENABLING = (f"{_SYNC}enable", "hoodie.datasource.meta.sync.enable")
_HIVE_TOOL = ("", "org.apache.hudi.hive.hivesynctool")
# With the values that ask for no more than a name in the session's own catalog.
_IMPLEMENTED = {
    f"{_SYNC}mode": ("", "hms", "hiveql", "jdbc"),
    f"{_SYNC}metastore.uris": ("",),
    f"{_SYNC}create_managed_table": ("false",),
    f"{_SYNC}omit_metadata_fields": ("false",),
    f"{_SYNC}sync_as_datasource": ("true",),
    "hoodie.meta.sync.client.tool.class": _HIVE_TOOL,
    "hoodie.meta.sync.classes": _HIVE_TOOL,
    "hive.metastore.uris": ("",),
    "hive.metastore.client.factory.class": ("",),  # by which EMR puts Glue in Hive's place
}


def is_enabled(options: Options) -> bool:
    return any(map(options.boolean, ENABLING))


def refused(options: Options) -> Iterator[tuple[str, Unsupported]]:
    """Each option that asks for another catalog, or for another kind of entry."""
    usual = "jdbc" if options.get(f"{_SYNC}use_jdbc", "true").lower() == "true" else "hiveql"
    uses_jdbc = (options.get(f"{_SYNC}mode") or usual).strip().lower() == "jdbc"
    implemented = _IMPLEMENTED | ({f"{_SYNC}jdbcurl": ("",)} if uses_jdbc else {})
    for key, values in implemented.items():
        if key in options and options[key].strip().lower() not in values:
            advice = f"It syncs only to its own catalog, with that left out. {USE_SPARK}"
            yield (
                key,
                Unsupported(f"a Hive sync with {key}={options[key].partition(';')[0]}", advice),
            )


def check(options: Options) -> None:
    for _, error in refused(options) if is_enabled(options) else ():
        raise error


def names(
    options: Options, location: str, own: tuple[str, str] | None
) -> tuple[str, dict[str, bool]]:
    """The database, and whether each name in it is read-optimized. `own` is the table's name."""
    database, name = own or (
        options.get(tc.DATABASE) or "default",
        wo.NAME.given(options, location.rpartition("/")[2]),
    )
    database = (options.get(f"{_SYNC}database") or database).lower()
    name = (options.get(f"{_SYNC}table") or name).lower()
    if wo.TYPE.given(options) != tc.MERGE_ON_READ:
        return database, {name: False}
    strategy = options.get(f"{_SYNC}table.strategy", "ALL").strip().upper()
    if strategy in ("RO", "RT"):
        return database, {name: strategy == "RO"}
    if strategy != "ALL":
        raise invalid_option(f"{_SYNC}table.strategy is '{strategy}', and must be ALL, RO or RT.")
    read_optimized = name if options.boolean(f"{_SYNC}skip_ro_suffix") else f"{name}_ro"
    has_plain = options.boolean("hoodie.meta.sync.sync_snapshot_with_table_name", True)
    plain = {name: False} if has_plain else {}
    return database, plain | {read_optimized: True, f"{name}_rt": False}
