"""`spark.conf`, and the settings that a builder sends."""

from collections.abc import Iterable

from lochan.commands.settings import STATIC, check_changeable
from lochan.core.errors import ExecutionError, LochanError
from lochan.core.settings import CHOICES, DEFAULTS, FIXED, MEMORY, TIME_ZONE, WAREHOUSE
from lochan.session.session import Session
from lochan.spark_connect.deployment import check_setting
from lochan.spark_connect.protocol import Message, optional

_MEGABYTE = 2**20

# Settings that only the client reads.
_CLIENT_DEFAULTS = {
    "spark.app.name": "lochan",
    "spark.connect.session.planCompression.defaultAlgorithm": "NONE",
    "spark.connect.session.planCompression.threshold": "-1",
    "spark.master": "local[*]",
    "spark.sql.connect.serverStacktrace.enabled": "false",
    "spark.sql.execution.arrow.pyspark.enabled": "true",
    "spark.sql.execution.arrow.pyspark.fallback.enabled": "true",
    "spark.sql.execution.arrow.pyspark.selfDestruct.enabled": "false",
    "spark.sql.execution.arrow.useLargeVarTypes": "false",
    "spark.sql.execution.pandas.inferPandasDictAsMap": "false",
    "spark.sql.execution.pandas.structHandlingMode": "legacy",
    "spark.sql.execution.pyspark.binaryAsBytes": "true",
    "spark.sql.execution.pythonUDF.arrow.enabled": "false",
    "spark.sql.execution.pythonUDTF.arrow.enabled": "false",
    "spark.sql.pyspark.inferNestedDictAsStruct.enabled": "false",
    "spark.sql.pyspark.jvmStacktrace.enabled": "false",
    "spark.sql.pyspark.legacy.inferArrayTypeFromFirstElement.enabled": "false",
    "spark.sql.pyspark.legacy.inferMapTypeFromFirstPair.enabled": "false",
    "spark.sql.repl.eagerEval.enabled": "false",
    "spark.sql.repl.eagerEval.maxNumRows": "20",
    "spark.sql.repl.eagerEval.truncate": "20",
    "spark.sql.session.localRelationBatchOfChunksSizeBytes": str(64 * _MEGABYTE),
    "spark.sql.session.localRelationCacheThreshold": str(_MEGABYTE),
    "spark.sql.session.localRelationChunkSizeBytes": str(16 * _MEGABYTE),
    "spark.sql.session.localRelationChunkSizeRows": "10000",
    "spark.sql.session.localRelationSizeLimit": str(2**40),
    "spark.sql.stackTracesInDataFrameContext": "1",
}
# The client asks for this with a default of its own, under which it walks the stack for every
# Column operation, to send a call site that Lochan does not read.
_CALL_SITES = "spark.python.sql.dataFrameDebugging.enabled"


class Config:
    def __init__(self, session: Session, in_process: bool) -> None:
        self._in_process = in_process
        self._settings = session.settings
        self._catalog = session.catalog
        self._refusals: dict[str, LochanError] = {}

    def check(self) -> None:
        """A builder hears no errors, so no plan runs until a setting that it lost is put right."""
        for refusal in self._refusals.values():
            raise refusal.with_traceback(None)

    def answer(self, operation: Message) -> Iterable[tuple[str, str | None]]:
        kind = operation.WhichOneof("op_type")
        request = getattr(operation, kind)
        match kind:
            case "set":
                for pair in request.pairs:
                    self._set(pair.key, optional(pair, "value"), request.silent)
            case "unset":
                for key in request.keys:
                    self._set(key, None, from_builder=False)
            case "get":
                return [(key, self._required(key)) for key in request.keys]
            case "get_option":
                return [(key, self._value(key)) for key in request.keys]
            case "get_with_default":
                given = {_CALL_SITES: "false", **self._settings}
                return [(p.key, given.get(p.key, optional(p, "value"))) for p in request.pairs]
            case "get_all":
                keys = (key for key in self._settings if key.startswith(request.prefix))
                return [(key.removeprefix(request.prefix), self._settings[key]) for key in keys]
            case "is_modifiable":
                known = {*DEFAULTS, *FIXED, *CHOICES, *_CLIENT_DEFAULTS, TIME_ZONE} - {*STATIC}
                return [(key, str(key in known).lower()) for key in request.keys]
        return []

    def _value(self, key: str) -> str | None:
        return self._settings.get(key, _CLIENT_DEFAULTS.get(key))

    def _required(self, key: str) -> str:
        value = self._value(key)
        if value is None:
            raise ExecutionError("SQL_CONF_NOT_FOUND", f'The SQL config "{key}" cannot be found.')
        return value

    def _set(self, key: str, value: str | None, from_builder: bool) -> None:
        try:
            moves_warehouse = key == WAREHOUSE and value != self._settings[key]
            if not from_builder or (moves_warehouse and "warehouse" in vars(self._catalog)):
                check_changeable(key)
            if value is None:
                self._settings.unset(key)
            elif key != MEMORY or self._in_process:  # a server's memory is not a client's to set
                check_setting(key, value)
                self._settings.set(key, value)
            self._refusals.pop(key, None)
        except LochanError as refusal:
            if not from_builder:
                raise
            self._refusals[key] = refusal
