"""Hadoop's configuration, gathered as Spark gathers it."""

import os
import re
from collections.abc import Mapping
from functools import lru_cache

from lochan.core.errors import IllegalArgument
from lochan.core.secrets import SECRET_NAME, without_passwords
from lochan.core.settings import Settings

_PREFIX = "spark.hadoop."
_OWN_NAMES = ("fs.", "dfs.")
PREFIXES = (_PREFIX, *_OWN_NAMES)
_UMASK = "fs.permissions.umask-mode"
_MOST_REFERENCES = 20  # as in Hadoop
_REFERENCE = re.compile(r"\$\{(env\.)?([^}$ ]+?)(?::?-([^}$]*))?\}")


def configuration(settings: Settings) -> dict[str, str]:
    """The site files, then `spark.hadoop.*`, then a session's own `fs.*`."""
    found = dict(_site_files(os.environ.get("HADOOP_CONF_DIR"), "core-site.xml", "hdfs-site.xml"))
    found |= {k.removeprefix(_PREFIX): settings[k] for k in settings if k.startswith(_PREFIX)}
    found |= {key: settings[key] for key in settings if key.startswith(_OWN_NAMES)}

    def referred(reference: re.Match[str]) -> str:
        if reference[1]:
            return os.environ.get(reference[2]) or reference[3] or ""
        return found.get(reference[0][2:-1], reference[0]).strip()

    def expanded(value: str) -> str:
        for _ in range(_MOST_REFERENCES if "${" in value else 0):
            value = _REFERENCE.sub(referred, value, count=1)
        return value.strip()

    return {key: expanded(value) for key, value in found.items()}


def hive_configuration(settings: Settings) -> dict[str, str]:
    """With the first hive-site.xml on Spark's class path, which names a cluster's metastore."""
    folders = (spark_conf_directory(), os.environ.get("HADOOP_CONF_DIR"))
    site = next(filter(None, (_site_files(one, "hive-site.xml") for one in folders)), {})
    keys = (key for key in settings if key.startswith(("hive.", "spark.hive.")))
    own = {key.removeprefix("spark."): settings[key] for key in keys}
    return site | configuration(settings) | own


def spark_conf_directory() -> str | None:
    home = os.environ.get("SPARK_HOME")
    return os.environ.get("SPARK_CONF_DIR") or (home and os.path.join(home, "conf"))


def with_options(settings: Settings, options: Mapping[str, str]) -> Settings:
    """A reader's or writer's options count as Hadoop's settings too."""
    given = {key: options[key] for key in options if key.startswith(_OWN_NAMES)}
    return Settings({**settings, **given}) if given else settings


def refuse_credentials(values: Mapping[str, str]) -> None:
    """For options and properties that are about to be stored, where others can read them."""
    for key, value in values.items():
        is_hadoops = key.lower().removeprefix(_PREFIX).startswith(_OWN_NAMES)
        if (is_hadoops and SECRET_NAME.search(key)) or without_passwords(value) != value:
            raise IllegalArgument(
                f"{key} holds a credential, which Lochan does not store. Set it in the session."
            )


def allowed_permissions(conf: Mapping[str, str]) -> int:
    """The bits that the umask leaves. As an octal number it says what to take away, and as
    `u=rwx,g=rx,o=` what to keep."""
    mask = conf.get(_UMASK) or "022"
    if re.fullmatch("[0-7]{1,4}", mask):
        return 0o777 & ~int(mask, 8)
    allowed = 0
    for clause in mask.split(","):
        if not (found := re.fullmatch(r"([ugoa]*)[=+]([rwx]*)", clause.strip())):
            raise IllegalArgument(f"{_UMASK} must be like 027 or u=rwx,g=rx,o=, and not '{mask}'.")
        bits = sum({"r": 4, "w": 2, "x": 1}[letter] for letter in set(found[2]))
        for who in found[1] or "a":
            allowed |= bits * {"u": 0o100, "g": 0o010, "o": 0o001, "a": 0o111}[who]
    return allowed


def user_name() -> str:
    import getpass

    return os.environ.get("HADOOP_USER_NAME") or getpass.getuser()


@lru_cache(maxsize=8)
def _site_files(directory: str | None, *names: str) -> dict[str, str]:
    if not directory:
        return {}
    from xml.etree import ElementTree

    found = {}
    for name in names:
        path = os.path.join(directory, name)
        try:
            entries = ElementTree.parse(path).iter("property") if os.path.exists(path) else ()
        except ElementTree.ParseError as error:
            raise IllegalArgument(f"{path} is not sound XML: {error}.") from None
        for entry in entries:
            found[entry.findtext("name", "").strip()] = entry.findtext("value", "")
    return found
