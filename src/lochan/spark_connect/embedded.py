"""A PySpark session on an engine in this process. Nothing listens, so nothing else can reach it."""

from collections.abc import Mapping
from typing import Any

from lochan.session.start import open_session
from lochan.spark_connect import protocol  # noqa: F401  (first, to report a missing PySpark)
from lochan.spark_connect.deployment import check_settings


def spark_session(conf: Mapping[str, Any] | None = None) -> Any:
    """A new session, which becomes the one that `SparkSession.builder.getOrCreate()` gives."""
    settings = dict(conf or {})
    check_settings(settings)
    opened = [open_session(settings)]  # before these imports, some of which it does meanwhile
    from lochan.spark_connect import classic
    from lochan.spark_connect.channel import InProcessBuilder
    from lochan.spark_connect.service import Service

    def new_session() -> Any:
        session = opened.pop() if opened else open_session(settings)
        return InProcessBuilder(Service(session)).session()

    return classic.install(new_session)
