"""Settings that say where a job runs, and with which libraries."""

import posixpath
import re
from collections.abc import Mapping

from lochan.core.errors import Unsupported

_LOCAL_MASTER = re.compile(r"local(\[\s*(\d+|\*)\s*(,\s*\d+\s*)?\])?")
# The embedded engine provides these itself. Hudi's guides add spark-avro, for Hudi's own use.
_BUILT_IN_PACKAGE = re.compile(r"(io\.delta:|org\.apache\.hudi:|org\.apache\.spark:spark-avro_).+")
_BUILT_IN_JAR = re.compile(r"(io\.delta_|org\.apache\.hudi_)?(delta-|hudi-|spark-avro).*\.jar")


def check_settings(conf: Mapping[str, object]) -> None:
    for key, value in conf.items():
        check_setting(key, str(value))


def check_setting(key: str, value: str) -> None:
    """Refuses what would need a real Spark."""
    match key:
        case "spark.master" if not _LOCAL_MASTER.fullmatch(value):
            raise Unsupported(f"the master {value}", "Jobs run in this process: use local[*].")
        case "spark.submit.deployMode" if value != "client":
            raise Unsupported(f"the deploy mode {value}")
        case "spark.jars.packages":
            for package in items(value):
                if not _BUILT_IN_PACKAGE.fullmatch(package):
                    raise Unsupported(f"the package {package}", "There is no JVM to load it.")
        case "spark.jars":
            for jar in items(value):
                if not _BUILT_IN_JAR.fullmatch(posixpath.basename(jar)):
                    raise Unsupported(f"the jar {jar}", "There is no JVM to load it.")
        case "spark.files" | "spark.archives" if value:
            raise Unsupported(f"shipping files with {key}", "The job can open them where they are.")


def items(value: str) -> list[str]:
    """The entries of a setting that is a comma-separated list."""
    return [item.strip() for item in value.split(",") if item.strip()]
