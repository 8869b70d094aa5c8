"""Table properties: Delta's spelling of each, and the values that it takes."""

import re
from collections.abc import Callable, Mapping

from lochan.core.errors import AnalysisError, suggestion
from lochan.core.settings import Options, Settings
from lochan.plan.expressions import Name
from lochan.sql.parser import parse_name
from lochan.tables.delta.features import PROTOCOL_KEYS

STATISTICS_COLUMNS = "delta.dataSkippingStatsColumns"
# These describe one table's log and files, and do not follow its properties to another.
_OWN = ("delta.incommittimestampenablement", "delta.rowtracking.")
_DEFAULTS_PREFIX = "spark.databricks.delta.properties.defaults."
_UNITS = {"microsecond": 0.001, "millisecond": 1, "second": 1000, "minute": 60_000}
_UNITS |= {"hour": 3_600_000, "day": 86_400_000, "week": 604_800_000}
_AMOUNT = rf"(\d+)\s+({'|'.join(_UNITS)})s?"


def milliseconds(text: str) -> int | None:
    """The length of an interval such as `interval 2 weeks`, or None if it is no such text."""
    words = text.strip().lower()
    if not re.fullmatch(rf"(interval\s+)?{_AMOUNT}(\s+{_AMOUNT})*", words):
        return None
    return int(sum(int(amount) * _UNITS[unit] for amount, unit in re.findall(_AMOUNT, words)))


_Rule = tuple[Callable[[str], object], str]


def _matching(pattern: str, expected: str) -> _Rule:
    return re.compile(pattern, re.IGNORECASE | re.DOTALL).fullmatch, expected


_BOOLEAN = _matching("true|false", "true or false")
_POSITIVE = _matching(r"0*[1-9][0-9]{0,8}", "a positive integer")
_TEXT = _matching(".*", "text")
_DURATION: _Rule = (
    lambda text: milliseconds(text) is not None,
    "an interval such as '2 weeks', with no months or years",
)
_KNOWN = {
    "delta.appendOnly": _BOOLEAN,
    "delta.autoOptimize": _BOOLEAN,
    "delta.autoOptimize.autoCompact": _matching("true|false|auto|legacy", "true, false or auto"),
    "delta.autoOptimize.optimizeWrite": _BOOLEAN,
    "delta.checkpoint.writeStatsAsJson": _BOOLEAN,
    "delta.checkpoint.writeStatsAsStruct": _BOOLEAN,
    "delta.checkpointInterval": _POSITIVE,
    "delta.checkpointPolicy": _matching("(?-i:classic|v2)", "classic or v2"),
    "delta.checkpointRetentionDuration": _DURATION,
    "delta.columnMapping.maxColumnId": _matching("[0-9]+", "a whole number"),
    "delta.columnMapping.mode": _matching("none|name|id", "none, name or id"),
    "delta.compatibility.symlinkFormatManifest.enabled": _BOOLEAN,
    "delta.dataSkippingNumIndexedCols": _matching("-1|[0-9]{1,9}", "-1 or more"),
    STATISTICS_COLUMNS: _TEXT,
    "delta.dataSkippingStringPrefixLength": _matching("[0-9]{1,9}", "0 or more"),
    "delta.deletedFileRetentionDuration": _DURATION,
    "delta.enableChangeDataFeed": _BOOLEAN,
    "delta.enableDeletionVectors": _BOOLEAN,
    "delta.enableExpiredLogCleanup": _BOOLEAN,
    "delta.enableIcebergCompatV1": _BOOLEAN,
    "delta.enableIcebergCompatV2": _BOOLEAN,
    "delta.enableInCommitTimestamps": _BOOLEAN,
    "delta.enableRowTracking": _BOOLEAN,
    "delta.enableTypeWidening": _BOOLEAN,
    "delta.enableVariantShredding": _BOOLEAN,
    "delta.isolationLevel": _matching("(?-i:Serializable)", "Serializable"),
    "delta.logRetentionDuration": _DURATION,
    "delta.parquet.compression.codec": _matching(
        "none|uncompressed|snappy|gzip|lz4_raw|zstd", "none, snappy, gzip, lz4_raw or zstd"
    ),
    "delta.randomPrefixLength": _POSITIVE,
    "delta.randomizeFilePrefixes": _BOOLEAN,
    "delta.setTransactionRetentionDuration": _DURATION,
    "delta.universalFormat.enabledFormats": _TEXT,
}


def with_defaults(properties: Options, settings: Settings) -> Options:
    defaults = {
        f"delta.{key.removeprefix(_DEFAULTS_PREFIX)}": value
        for key, value in settings.items()
        if key.startswith(_DEFAULTS_PREFIX)
    }
    return Options(defaults) | properties


def configuration(properties: Options, settings: Settings) -> dict[str, str]:
    """What a `metaData` action keeps of the properties, checked."""
    spellings = {key.lower(): key for key in _KNOWN}
    arbitrary = settings.boolean("spark.databricks.delta.allowArbitraryProperties.enabled")
    kept = {}
    for key, value in properties.items():
        lower = key.lower()
        if lower.startswith((*PROTOCOL_KEYS, *_OWN)):
            continue
        if lower in spellings:
            key = spellings[lower]
            is_valid, expected = _KNOWN[key]
            if not is_valid(value):
                message = f"The table property {key} needs to be {expected}, not '{value}'."
                raise AnalysisError("DELTA_INVALID_TABLE_PROPERTY_VALUE", message)
        elif lower.startswith("delta.") and not (
            arbitrary or lower.startswith("delta.constraints.")
        ):
            message = f"Unknown configuration was specified: {key}.{suggestion(key, _KNOWN)}"
            raise AnalysisError("DELTA_UNKNOWN_CONFIGURATION", message)
        kept[key] = value
    return kept


def column_names(text: str) -> list[Name]:
    """The names in a list such as `a, s.b`."""
    return [parse_name(name) for name in re.findall(r"(?:`[^`]*`|[^,`])+", text) if name.strip()]


def tombstone_retention(properties: Mapping[str, str]) -> int | None:
    """In milliseconds. None for a spelling that only another engine knows: then none expires."""
    return milliseconds(properties.get("delta.deletedFileRetentionDuration", "1 week"))
