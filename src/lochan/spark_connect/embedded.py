"""A PySpark session on an engine in this process. Nothing listens, so nothing else can reach it."""

from collections.abc import Mapping
from typing import Any

from lochan.spark_connect import protocol

# isort: split
from pyspark.sql.connect.session import SparkSession

from lochan.session.session import Session
from lochan.spark_connect import classic
from lochan.spark_connect.channel import InProcessBuilder
from lochan.spark_connect.deployment import check_settings
from lochan.spark_connect.service import Service

assert protocol


def spark_session(conf: Mapping[str, Any] | None = None) -> Any:
    """A new session, which becomes the one that `SparkSession.builder.getOrCreate()` gives."""
    settings = dict(conf or {})
    check_settings(settings)

    def new_session() -> Any:
        spark = SparkSession(connection=InProcessBuilder(Service(Session(settings))))
        # Nothing can drop this connection, and reattaching costs a pool of threads.
        spark.client.disable_reattachable_execute()
        return spark

    return classic.install(new_session)
