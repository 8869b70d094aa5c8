"""The settings under which a job means on real Spark what it means on the embedded engine."""

import logging
import sys
from collections.abc import Mapping
from pathlib import Path

from lochan.core.settings import DEFAULTS, FIXED, TIME_ZONE, Settings
from lochan.jobs.compatibility import numbers
from lochan.jobs.job import DEPLOY_MODE, MASTER
from lochan.jobs.spark_libraries import Libraries
from lochan.spark_connect.deployment import is_local, items
from lochan.storage.hadoop import spark_conf_directory

_EXTENSIONS = "spark.sql.extensions"
_SESSION_CATALOG = "spark.sql.catalog.spark_catalog"
_LISTENERS = "spark.extraListeners"
# Each format's extension and catalog.
_CLASSES = {
    "hudi": (
        "org.apache.spark.sql.hudi.HoodieSparkSessionExtension",
        "org.apache.spark.sql.hudi.catalog.HoodieCatalog",
    ),
    "delta": (
        "io.delta.sql.DeltaSparkSessionExtension",
        "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    ),
}
# Spark 4's defaults, which are the embedded engine's, where Spark 3 has others.
_AS_IN_SPARK_4 = {
    **{
        key: DEFAULTS[key]
        for key in ("spark.sql.ansi.enabled", "spark.sql.legacy.timeParserPolicy")
    },
    **{key: value for key, value in FIXED.items() if value == "CORRECTED"},
    "spark.sql.legacy.createHiveTableByDefault": "false",
}
_ON_THIS_MACHINE = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}


def format_settings(format: str) -> dict[str, str]:
    """What the format's documentation tells its users to set."""
    return dict(zip((_EXTENSIONS, _SESSION_CATALOG), _CLASSES[format], strict=True))


def spark_settings(conf: Mapping[str, str], libraries: Libraries) -> dict[str, str]:
    """The job's own settings win, but for those that would shut out one of the formats."""
    settings = {MASTER: "local[*]", TIME_ZONE: Settings().time_zone}
    if libraries.has_extension:
        settings |= _AS_IN_SPARK_4
    if libraries.spark.python_path and not spark_conf_directory():  # which has no log4j2.properties
        settings["spark.log.level"] = "WARN"
    if is_local(conf.get(MASTER, "local")):
        settings |= _ON_THIS_MACHINE
    if "hudi" in libraries.formats:
        settings |= _for_hudi(conf, libraries.formats["hudi"].version)
    if libraries.has_extension and _shares_catalog(conf):
        settings |= {
            "spark.lochan.catalog.python": sys.executable,
            # As on the embedded engine, each statement sees what other writers have done.
            "spark.sql.filesourceTableRelationCacheSize": "0",
            "spark.sql.hive.manageFilesourcePartitions": "false",
        }
    # spark-submit drops any setting that does not begin with `spark.`.
    prefixed = {
        k if k.startswith("spark.") else f"spark.lochan.session.{k}": v for k, v in conf.items()
    }
    return settings | prefixed | _extensions(conf, libraries)


def _for_hudi(conf: Mapping[str, str], version: str) -> dict[str, str]:
    # As in Lochan, a new table is one that old clusters can read, and none is upgraded.
    defaults = {"hoodie.write.table.version": "6", "hoodie.write.auto.upgrade": "false"}
    if numbers(version) < (1,):  # which would let the later write win
        payload = "org.apache.hudi.common.model.DefaultHoodieRecordPayload"
        defaults = {"hoodie.datasource.write.payload.class": payload}
    if is_local(conf.get(MASTER, "local")):  # it only helps a cluster, and listens on every address
        defaults["hoodie.embed.timeline.server"] = "false"
    defaults |= {key: value for key, value in conf.items() if key.startswith("hoodie.")}
    settings = {f"spark.lochan.hudi.{key}": value for key, value in defaults.items()}
    return settings | {"spark.serializer": "org.apache.spark.serializer.KryoSerializer"}


def _shares_catalog(conf: Mapping[str, str]) -> bool:
    """A cluster's own metastore stays in charge."""
    folder = spark_conf_directory()
    has_metastore = "spark.hadoop.hive.metastore.uris" in conf or bool(
        folder and Path(folder, "hive-site.xml").exists()
    )
    implementation = conf.get("spark.sql.catalogImplementation", "hive" if has_metastore else "")
    if implementation == "hive":
        return False
    if conf.get(DEPLOY_MODE) == "cluster":
        message = "In the deploy mode cluster, Lochan's tables are visible only by their paths."
        logging.getLogger("lochan").warning(message)
        return False
    return True


def _extensions(conf: Mapping[str, str], libraries: Libraries) -> dict[str, str]:
    formats = [name for name in _CLASSES if name in libraries.formats]
    if not libraries.has_extension:
        message = (
            "Before Spark 3.5, Lochan's tables are not visible by name, and SQL serves one format."
        )
        logging.getLogger("lochan").warning(message)
        return format_settings(formats[-1]) if formats and _EXTENSIONS not in conf else {}
    ours = [*(_CLASSES[name][0] for name in formats), "lochan.spark.Extension"]
    catalog = _CLASSES[formats[0]][1] if formats else ""
    if len(formats) == 2:
        ours.insert(1, "lochan.spark.HudiBesideDelta")
        catalog = "lochan.spark.DeltaAndHudiCatalog"
    settings = {
        _EXTENSIONS: ",".join(dict.fromkeys([*ours, *items(conf.get(_EXTENSIONS, ""))])),
        "spark.lochan.extensions": ",".join(ours),
        "spark.lochan.sessionCatalog": catalog,
        _LISTENERS: ",".join([*items(conf.get(_LISTENERS, "")), "lochan.spark.Setup"]),
    }
    return settings | ({_SESSION_CATALOG: conf.get(_SESSION_CATALOG, catalog)} if catalog else {})
