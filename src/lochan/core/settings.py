"""A session's settings, and a reader's or writer's options. Both keep Spark's names."""

import re
from collections.abc import Iterable, Iterator, Mapping

from lochan.core.errors import AnalysisError, Unsupported
from lochan.core.spelling import warn_of_slip

SPARK_VERSION = "4.1.0"  # the release whose behaviour Lochan follows

MEMORY = "spark.driver.memory"
COLUMN_CACHE = "spark.lochan.columnCache.enabled"
WAREHOUSE = "spark.sql.warehouse.dir"
TIME_ZONE = "spark.sql.session.timeZone"
TIME_PARSER_POLICY = "spark.sql.legacy.timeParserPolicy"
_DELTA = "spark.databricks.delta."

# The settings that the engine honours are these and NO_DEFAULT. docs/settings.md lists the same.
DEFAULTS = {
    "spark.connect.session.manager.defaultSessionTimeout": "60m",
    f"{_DELTA}allowArbitraryProperties.enabled": "false",
    f"{_DELTA}changeDataFeed.timestampOutOfRange.enabled": "false",
    f"{_DELTA}delete.deletionVectors.persistent": "true",
    f"{_DELTA}merge.deletionVectors.persistent": "true",
    f"{_DELTA}optimize.clustering.mergeStrategy.minCubeSize.threshold": str(100 << 30),
    f"{_DELTA}optimize.maxDeletedRowsRatio": "0.05",
    f"{_DELTA}optimize.maxFileSize": str(1 << 30),
    f"{_DELTA}optimize.minFileSize": str(1 << 30),
    f"{_DELTA}optimize.zorder.checkStatsCollection.enabled": "true",
    f"{_DELTA}retentionDurationCheck.enabled": "true",
    f"{_DELTA}schema.autoMerge.enabled": "false",
    f"{_DELTA}update.deletionVectors.persistent": "true",
    f"{_DELTA}vacuum.logging.enabled": "true",
    f"{_DELTA}vacuum.retentionWindowIgnore.enabled": "false",
    COLUMN_CACHE: "true",
    "spark.sql.ansi.enabled": "true",
    "spark.sql.caseSensitive": "false",
    "spark.sql.columnNameOfCorruptRecord": "_corrupt_record",
    "spark.sql.csv.parser.columnPruning.enabled": "true",
    "spark.sql.cteRecursionLevelLimit": "100",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "10000",
    "spark.sql.execution.pandas.convertToArrowArraySafely": "true",
    "spark.sql.files.maxRecordsPerFile": "0",
    "spark.sql.jsonGenerator.ignoreNullFields": "true",
    "spark.sql.legacy.execution.pandas.groupedMap.assignColumnsByName": "true",
    "spark.sql.legacy.sizeOfNull": "true",
    TIME_PARSER_POLICY: "CORRECTED",
    "spark.sql.mapKeyDedupPolicy": "EXCEPTION",
    "spark.sql.parquet.compression.codec": "snappy",
    "spark.sql.parquet.mergeSchema": "false",
    "spark.sql.pivotMaxValues": "10000",
    "spark.sql.shuffle.partitions": "200",
    "spark.sql.sources.default": "parquet",
    "spark.sql.sources.partitionColumnTypeInference.enabled": "true",
    "spark.sql.sources.partitionOverwriteMode": "STATIC",
    "spark.sql.storeAssignmentPolicy": "ANSI",
    "spark.sql.transposeMaxValues": "500",
    "spark.sql.variable.substitute": "true",
    WAREHOUSE: "spark-warehouse",
    "spark.ui.showConsoleProgress": "true",
}
NO_DEFAULT = (
    f"{_DELTA}commitInfo.userMetadata",
    f"{_DELTA}optimize.clustering.mergeStrategy.minCubeSize.targetCubeSize",
    f"{_DELTA}write.txnAppId",
    f"{_DELTA}write.txnVersion",
    MEMORY,
    "spark.lochan.engine",
    TIME_ZONE,
)

# Settings that change results, with the one value that Lochan implements.
FIXED = {
    f"{_DELTA}restore.protocolDowngradeAllowed": "false",
    "spark.sql.ansi.doubleQuotedIdentifiers": "false",
    "spark.sql.ansi.enforceReservedKeywords": "false",
    "spark.sql.ansi.relationPrecedence": "false",
    "spark.sql.binaryOutputStyle": "HEX_DISCRETE",
    "spark.sql.catalog.spark_catalog.defaultDatabase": "default",
    "spark.sql.charAsVarchar": "false",
    "spark.sql.chunkBase64String.enabled": "true",
    "spark.sql.decimalOperations.allowPrecisionLoss": "true",
    "spark.sql.defaultCatalog": "spark_catalog",
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreInvalidPartitionPaths": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.function.concatBinaryAsString": "false",
    "spark.sql.function.eltOutputAsString": "false",
    "spark.sql.groupByAliases": "true",
    "spark.sql.groupByOrdinal": "true",
    "spark.sql.json.enablePartialResults": "true",
    "spark.sql.legacy.ctePrecedencePolicy": "CORRECTED",
    "spark.sql.legacy.followThreeValuedLogicInArrayExists": "true",
    "spark.sql.legacy.histogramNumericPropagateInputType": "true",
    "spark.sql.legacy.literal.pickMinimumPrecision": "true",
    "spark.sql.orderByOrdinal": "true",
    "spark.sql.parquet.binaryAsString": "false",
    "spark.sql.parquet.datetimeRebaseModeInRead": "CORRECTED",
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
    "spark.sql.parquet.inferTimestampNTZ.enabled": "true",
    "spark.sql.parquet.int96RebaseModeInRead": "CORRECTED",
    "spark.sql.parquet.int96RebaseModeInWrite": "CORRECTED",
    "spark.sql.parquet.int96TimestampConversion": "false",
    "spark.sql.parquet.writeLegacyFormat": "false",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.parser.quotedRegexColumnNames": "false",
    "spark.sql.preserveCharVarcharTypeInfo": "false",
    "spark.sql.readSideCharPadding": "true",
    "spark.sql.retainGroupColumns": "true",
    "spark.sql.stableDerivedColumnAlias.enabled": "false",
    "spark.sql.timeTravelTimestampKey": "timestampAsOf",
    "spark.sql.timeTravelVersionKey": "versionAsOf",
    "spark.sql.timestampType": "TIMESTAMP_LTZ",
}
# And those of which it implements some values.
PARTIAL = {
    TIME_PARSER_POLICY: ("CORRECTED", "LEGACY"),
    "spark.sql.parquet.outputTimestampType": ("INT96", "TIMESTAMP_MICROS"),
}

CHOICES = {
    **{key: ("true", "false") for key, value in DEFAULTS.items() if value in ("true", "false")},
    "spark.sql.mapKeyDedupPolicy": ("exception", "last_win"),
    "spark.sql.sources.partitionOverwriteMode": ("static", "dynamic"),
    "spark.sql.storeAssignmentPolicy": ("ansi", "legacy", "strict"),
}
_KNOWN = (*DEFAULTS, *NO_DEFAULT, *FIXED, *PARTIAL)


class Values(Mapping[str, str]):
    """Text values with typed getters."""

    def boolean(self, key: str, default: bool = False) -> bool:
        text = self.get(key, str(default)).strip().lower()
        if text not in ("true", "false"):
            raise _invalid(key, self[key], "true or false")
        return text == "true"

    def integer(self, key: str, default: int = 0) -> int:
        try:
            return int(self.get(key, default))
        except ValueError:
            raise _invalid(key, self[key], "a whole number") from None


class Options(Values):
    """Immutable. Keys match in any case, and keep the spelling that they were given."""

    def __init__(self, entries: Mapping[str, str] | Iterable[tuple[str, str]] = ()) -> None:
        self._entries = {key.lower(): (key, value) for key, value in dict(entries).items()}

    def __getitem__(self, key: str) -> str:
        return self._entries[key.lower()][1]

    def __iter__(self) -> Iterator[str]:
        return (key for key, _ in self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __repr__(self) -> str:
        return f"Options({dict(self)})"

    def __or__(self, other: Mapping[str, str]) -> "Options":
        return Options([*self.items(), *other.items()])

    def without(self, *keys: str) -> "Options":
        dropped = {key.lower() for key in keys}
        return Options(entry for key, entry in self._entries.items() if key not in dropped)


NO_OPTIONS = Options()


class Settings(Values):
    """Iterates over what the user set; lookups fall back to Spark's defaults."""

    def __init__(self, values: Mapping[str, object] | None = None) -> None:
        self._values: dict[str, str] = {}
        for key, value in (values or {}).items():
            self.set(key, str(value).lower() if isinstance(value, bool) else str(value))
        self._initial = dict(self._values)

    def __getitem__(self, key: str) -> str:
        if key in self._values:
            return self._values[key]
        if key == TIME_ZONE:
            from tzlocal import get_localzone_name

            return get_localzone_name() or "UTC"
        return DEFAULTS[key] if key in DEFAULTS else FIXED[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def set(self, key: str, value: str) -> None:
        warn_of_slip("setting", key, _KNOWN)
        word = value.strip().lower()
        if key in CHOICES and word not in CHOICES[key]:
            raise _invalid(key, value, " or ".join(CHOICES[key]))
        if key == TIME_ZONE:
            from lochan.core.zones import parse_zone

            if parse_zone(value) is None:
                message = f"'{value}' is no time zone. Give one such as Europe/London or +02:00."
                raise AnalysisError("INVALID_CONF_VALUE.TIME_ZONE", message)
        if key == MEMORY:
            _memory_bytes(value)
        if (only := _implemented(key)) and word not in map(str.lower, only):
            raise Unsupported(f"the setting {key}={value}", f"It has only {' and '.join(only)}.")
        self._values[key] = value

    def unset(self, key: str) -> None:
        self._values.pop(key, None)

    def reset(self, key: str) -> None:
        """Back to the value that the session started with."""
        self.unset(key)
        if key in self._initial:
            self._values[key] = self._initial[key]

    @property
    def ansi(self) -> bool:
        return self.boolean("spark.sql.ansi.enabled")

    @property
    def case_sensitive(self) -> bool:
        return self.boolean("spark.sql.caseSensitive")

    @property
    def legacy_time_parser(self) -> bool:
        return self[TIME_PARSER_POLICY].strip().lower() == "legacy"

    @property
    def last_map_key_wins(self) -> bool:
        return self["spark.sql.mapKeyDedupPolicy"].strip().lower() == "last_win"

    @property
    def memory_limit(self) -> int | None:
        return _memory_bytes(self[MEMORY]) if MEMORY in self else None

    @property
    def time_zone(self) -> str:
        return self[TIME_ZONE]


def _implemented(key: str) -> tuple[str, ...]:
    """The only values that this setting may have; none if it may have any."""
    if "RebaseMode" in key:  # Spark 3.0 and 3.1 had these among the legacy settings
        key = key.replace(".legacy.", ".")
    if key in FIXED:
        return (FIXED[key],)
    is_legacy = key.startswith("spark.sql.legacy.") and key not in DEFAULTS
    return PARTIAL.get(key, ("false",) if is_legacy else ())


def _memory_bytes(text: str) -> int:
    """As Spark reads the driver's memory: units are binary, and a bare number is MiB."""
    found = re.fullmatch(r"([0-9]{1,15})(?:([kmgt])b?|(b))?", text.strip().lower())
    size = int(found[1]) << 10 * "bkmgt".index(found[2] or found[3] or "m") if found else 0
    if not 64 << 20 <= size < 1 << 60:
        raise _invalid(MEMORY, text, "a size of at least 64m, such as 512m or 4g")
    return size


def _invalid(key: str, value: str, expected: str) -> AnalysisError:
    message = f"The value '{value}' of {key} is invalid: it should be {expected}."
    return AnalysisError("INVALID_CONF_VALUE.TYPE_MISMATCH", message)
