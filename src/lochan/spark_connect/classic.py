"""Lets a job that was written for classic PySpark run on the embedded engine.

Every change to the behaviour of PySpark's classes is made here or in `classic_*`, and those
to Delta's in `delta.classic`. A session that is connected to a server keeps PySpark's own.
"""

import functools
import os
from collections.abc import Callable
from typing import Any

from pyspark.errors import PySparkNotImplementedError
from pyspark.sql import SparkSession as ClassicSession
from pyspark.sql.connect.dataframe import DataFrame
from pyspark.sql.connect.group import GroupedData
from pyspark.sql.connect.plan import CachedRelation
from pyspark.sql.connect.readwriter import DataFrameReader, DataFrameWriter
from pyspark.sql.connect.session import SparkSession
from pyspark.util import is_remote_only

from lochan.spark_connect import classic_context, classic_data, classic_frames
from lochan.spark_connect.channel import InProcessBuilder
from lochan.spark_connect.delta import classic as delta
from lochan.spark_connect.protocol import pb

_new_session: Callable[[], Any]


def install(new_session: Callable[[], Any]) -> Any:
    """Gives a new session, made active. Builders get that one, or another after it stops."""
    global _new_session
    _new_session = new_session
    _patch()
    spark = SparkSession._default_session = SparkSession._active_session.session = new_session()
    return spark


@functools.cache
def _patch() -> None:
    if not is_remote_only():  # else the full package's functions would look for a JVM
        os.environ["SPARK_CONNECT_MODE_ENABLED"] = "1"
    # Jobs test for a column with `hasattr`, or by catching the error of `df[name]`.
    os.environ.setdefault("PYSPARK_VALIDATE_COLUMN_NAME_LEGACY", "1")
    delta.install(_is_embedded)
    builder = ClassicSession.Builder
    builder.getOrCreate = _building(builder.getOrCreate, reuse=True)
    builder.create = _building(builder.create, reuse=False)
    SparkSession.sparkContext = _for_embedded(
        SparkSession, "sparkContext", classic_context.context_of
    )
    classic_context.install()
    classic_data.install(_is_embedded)
    DataFrameReader._df = _reading_at_once(DataFrameReader._df)
    DataFrameWriter.mode = _taking_every_mode(DataFrameWriter.mode)
    DataFrame.fillna = classic_frames.casting_a_lone_entry(_is_embedded)
    for owner in (DataFrame, GroupedData):
        owner.agg = classic_frames.taking_short_names(owner, _is_embedded)
    DataFrame.toJSON = _for_embedded(DataFrame, "toJSON", _to_json)
    DataFrame.rdd = _for_embedded(DataFrame, "rdd", _no_rdd)
    SparkSession.newSession = _for_embedded(SparkSession, "newSession", _sibling)
    # Older clients lack these two.
    SparkSession.__enter__ = lambda spark: spark
    SparkSession.__exit__ = lambda spark, *exception: spark.stop()


def _is_embedded(spark: Any) -> bool:
    return spark is not None and isinstance(spark.client._builder, InProcessBuilder)


def _building(original: Callable[[Any], Any], reuse: bool) -> Callable[[Any], Any]:
    @functools.wraps(original)
    def build(builder: Any) -> Any:
        if "spark.remote" in builder._options:
            return original(builder)
        with SparkSession._lock:
            spark = SparkSession.getActiveSession() or SparkSession._get_default_session()
            if not (reuse and _is_embedded(spark)):
                spark = _new_session()
            SparkSession._set_default_and_active_session(spark)
        spark.conf._set_all(builder._options, silent=True)
        return spark

    return build


def _reading_at_once(original: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Jobs test for a table by catching the error of `spark.table` or `load`."""

    def read(reader: Any, plan: Any) -> Any:
        spark = reader._client
        if not _is_embedded(spark):
            return original(reader, plan)
        command = pb.Command(sql_command=pb.SqlCommand(input=plan.plan(spark.client)))
        properties = spark.client.execute_command(command)[1]
        return DataFrame(CachedRelation(properties["sql_command_result"]), spark)

    return read


def _taking_every_mode(original: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    @functools.wraps(original)
    def mode(writer: Any, saveMode: str | None) -> Any:
        is_alias = str(saveMode).lower() in ("errorifexists", "default")
        return original(writer, "error" if is_alias and _is_embedded(writer._spark) else saveMode)

    return mode


def _for_embedded(owner: type, name: str, value: Callable[[Any], Any]) -> property:
    """An attribute that only some clients have: `value` gives it, for an embedded session."""
    original = getattr(owner, name, None)

    def get(instance: Any) -> Any:
        if _is_embedded(instance._session if isinstance(instance, DataFrame) else instance):
            return value(instance)
        if original is None:
            raise AttributeError(name)  # PySpark's `__getattr__` then explains
        return original.__get__(instance)

    return property(get)


def _sibling(spark: Any) -> Any:
    return spark.client._builder.session


def _to_json(frame: Any) -> Callable[..., Any]:
    """A job expects an RDD of strings, where newer clients would give it a DataFrame of rows."""
    return lambda use_unicode=True: classic_frames.JsonRows(frame, classic_context.no_rdds)


def _no_rdd(frame: Any) -> Any:
    # Not an AttributeError, after which PySpark would look for a column of this name.
    raise classic_context.no_rdds("DataFrame.rdd", PySparkNotImplementedError)
