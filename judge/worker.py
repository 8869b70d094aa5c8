"""Runs inside a judge's environment: answers pickled requests on standard input with Spark."""

import ast
import contextlib
import io
import json
import os
import pickle
import sys
import traceback
from typing import Any

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import _deduplicate_field_names

from judge.answer import Answer, SparkError
from judge.releases import FORMAT_SETTINGS, LOCAL_SETTINGS

# These suit many tiny jobs, and change no answer.
SPEED_SETTINGS = {
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.driver.extraJavaOptions": (
        "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=400m -XX:+UseSerialGC -Xss8m"
    ),
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "2",
    "spark.sql.ui.retainedExecutions": "5",
    "spark.ui.retainedJobs": "5",
    "spark.ui.retainedStages": "5",
}


class Worker:
    """One JVM with any number of sessions, each known by its warehouse."""

    def __init__(self) -> None:
        conf = SparkConf().setAll(list((LOCAL_SETTINGS | SPEED_SETTINGS).items()))
        self.context = SparkContext(appName="judge", conf=conf)
        self.context.setLogLevel("OFF")
        self.sessions: dict[str, SparkSession] = {}
        self.globals: dict[str, dict[str, Any]] = {}

    def open(self, warehouse: str, table_format: str, conf: dict[str, str]) -> None:
        # Unlike newSession(), the constructor gives a catalog and a warehouse of their own.
        # It takes the extensions from the context, and reuses the default session if there is one.
        settings = FORMAT_SETTINGS[table_format] | {"spark.sql.warehouse.dir": warehouse} | conf
        self.context._jsc.sc().conf().set("spark.sql.extensions", settings["spark.sql.extensions"])
        self.context._jvm.SparkSession.clearDefaultSession()
        self.context._jvm.SparkSession.clearActiveSession()
        self.sessions[warehouse] = SparkSession(self.context, options=settings)
        self.sessions[warehouse]._jsparkSession.sharedState()

    def close(self, warehouse: str) -> None:
        self.globals.pop(warehouse, None)
        state = self.sessions.pop(warehouse)._jsparkSession.sharedState()
        state.cacheManager().clearCache()
        self.context._jsc.sc().removeSparkListener(state.statusStore().listener().get())

    def sql(self, warehouse: str, text: str) -> Answer:
        return _answer(self._activate(warehouse).sql(text))

    def run(self, warehouse: str, source: str, variables: dict[str, Any]) -> Any:
        names = self.globals.setdefault(warehouse, {"__name__": "__main__"})
        names.update(spark=self._activate(warehouse), **variables)
        module = ast.parse(source)
        last = module.body.pop().value if isinstance(module.body[-1], ast.Expr) else None
        exec(compile(module, "<job>", "exec"), names)
        value = last and eval(compile(ast.Expression(last), "<job>", "eval"), names)
        return _answer(value) if isinstance(value, DataFrame) else value

    def _activate(self, warehouse: str) -> SparkSession:
        """Delta, Hudi and getOrCreate() all look for the current session in globals."""
        spark = self.sessions[warehouse]
        SparkSession._instantiatedSession = SparkSession._activeSession = spark
        self.context._jvm.SparkSession.setDefaultSession(spark._jsparkSession)
        self.context._jvm.SparkSession.setActiveSession(spark._jsparkSession)
        return spark


def _answer(frame: DataFrame) -> Answer:
    schema = frame._jdf.schema()
    fields = json.loads(schema.json())["fields"]
    names = [field["name"] for field in fields]
    batches = _with_distinct_field_names(frame)._collect_as_arrow() if fields else []
    return Answer(
        names=names,
        # catalogString is simpleString without the cut after 25 fields.
        types=[field.dataType().catalogString() for field in schema.fields()],
        nullable=[field["nullable"] for field in fields],
        table=pa.Table.from_batches(batches) if batches else pa.table([[]] * len(names), names),
    )


def outcome_of(spark: SparkSession, text: str) -> Answer | SparkError:
    try:
        return _answer(spark.sql(text))
    except (PySparkException, Py4JJavaError) as error:
        return _spark_error(error)


def _with_distinct_field_names(frame: DataFrame) -> DataFrame:
    """Spark allows a struct to repeat a name, but will not convert it to Arrow."""
    types = [field.dataType for field in frame.schema]
    distinct = [_deduplicate_field_names(data_type) for data_type in types]
    if distinct == types:
        return frame
    frame = frame.toDF(*(f"c{position}" for position in range(len(types))))
    return frame.select(*(frame[position].cast(to) for position, to in enumerate(distinct)))


def _spark_error(error: Exception) -> SparkError:
    """The outermost error class in the chain of causes: a failed task hides it some way down."""
    thrown = getattr(error, "_origin", None) or getattr(error, "java_exception", None)
    if thrown is None:
        error_class = error.getErrorClass() if hasattr(error, "getErrorClass") else None
        return SparkError(error_class, "".join(traceback.format_exception(error, limit=-3)))
    messages = []
    while thrown is not None:
        if "getErrorClass" in dir(thrown) and thrown.getErrorClass():
            return SparkError(thrown.getErrorClass(), thrown.getMessage())
        messages.append(thrown.toString().partition("\n\tat ")[0])
        thrown = thrown.getCause()
    return SparkError(None, "\nCaused by: ".join(messages))


def main() -> None:
    # The JVM inherits standard output, so replies go through a copy of it.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    worker = Worker()
    while sys.stdin.buffer.peek(1):
        method, *arguments = pickle.load(sys.stdin.buffer)
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            try:
                outcome = pickle.dumps(getattr(worker, method)(*arguments))
            except Exception as error:
                # A fault of the worker, or a dead JVM, must not pass for Spark's answer.
                is_sparks = method == "run" or isinstance(error, PySparkException | Py4JJavaError)
                failure = _spark_error(error) if is_sparks else RuntimeError(traceback.format_exc())
                outcome = pickle.dumps(failure)
        pickle.dump((outcome, printed.getvalue()), replies)
        replies.flush()


if __name__ == "__main__":
    main()
