"""A job, as `spark-submit` describes one."""

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from lochan.core.errors import AnalysisError
from lochan.jobs.properties import read_properties
from lochan.spark_connect.deployment import ENGINE, is_local
from lochan.storage.hadoop import spark_conf_directory

MASTER = "spark.master"
DEPLOY_MODE = "spark.submit.deployMode"
PACKAGES = "spark.jars.packages"
JARS = "spark.jars"
PY_FILES = "spark.submit.pyFiles"
FILES = "spark.files"
ARCHIVES = "spark.archives"
KEYTAB = "spark.kerberos.keytab"
PROXY_USER = "spark.lochan.proxyUser"


class Job(Struct, frozen=True):
    """Every flag is among the settings, under Spark's name for it."""

    location: str
    arguments: tuple[str, ...]
    conf: dict[str, str]
    main_class: str | None = None


def uses_spark(conf: Mapping[str, str]) -> bool:
    engine = conf.get(ENGINE)
    if engine not in (None, "embedded", "spark"):
        message = f"{ENGINE} should be embedded or spark, not '{engine}'."
        raise AnalysisError("INVALID_CONF_VALUE.TYPE_MISMATCH", message)
    return engine == "spark" if engine else not is_local(conf.get(MASTER, "local"))


def with_defaults(
    given: Mapping[str, str], properties_file: Path | None, load_defaults: bool = False
) -> dict[str, str]:
    """As in spark-submit, a properties file takes the place of spark-defaults.conf."""
    defaults = {MASTER: master} if (master := os.environ.get("MASTER")) else {}
    folder = spark_conf_directory()
    if folder and (load_defaults or not properties_file):
        path = Path(folder, "spark-defaults.conf")
        defaults |= read_properties(path) if path.exists() else {}
    if properties_file:
        defaults |= read_properties(properties_file)
    if given.get(ENGINE) == "embedded":  # which overrules the cluster of the defaults
        for key in (MASTER, DEPLOY_MODE, KEYTAB):
            defaults.pop(key, None)
    elif MASTER in given and not is_local(given[MASTER]):
        defaults.pop(ENGINE, None)
    return defaults | dict(given)
