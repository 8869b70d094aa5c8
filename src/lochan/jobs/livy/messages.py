"""The bodies of Livy's requests, and the settings that they stand for."""

import re
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from lochan.core.errors import IllegalArgument, Unsupported
from lochan.storage.locations import has_scheme

Kind = Literal["spark", "pyspark", "sql", "shared"]
_Body = TypeVar("_Body")

_KINDS: dict[str, Kind] = {
    "spark": "spark",
    "scala": "spark",
    "pyspark": "pyspark",
    "python": "pyspark",
    "sql": "sql",
    "shared": "shared",
}
_FILE_SETTINGS = {
    "jars": "spark.jars",
    "py_files": "spark.submit.pyFiles",
    "files": "spark.files",
    "archives": "spark.archives",
}
_SETTINGS = {
    "name": "spark.app.name",
    "queue": "spark.yarn.queue",
    "driver_memory": "spark.driver.memory",
    "driver_cores": "spark.driver.cores",
    "executor_memory": "spark.executor.memory",
    "executor_cores": "spark.executor.cores",
    "num_executors": "spark.executor.instances",
}
_SECONDS = {"us": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "min": 60, "h": 3_600, "d": 86_400}
Scalar = str | bool | int | float  # Livy takes a number or a Boolean where it wants text


class _JobRequest(Struct, rename="camel", forbid_unknown_fields=True, kw_only=True):
    name: str | None = None
    proxy_user: str | None = None
    conf: dict[str, Scalar] | None = None
    jars: list[str] | None = None
    py_files: list[str] | None = None
    files: list[str] | None = None
    archives: list[str] | None = None
    queue: str | None = None
    driver_memory: str | None = None
    driver_cores: int | None = None
    executor_memory: str | None = None
    executor_cores: int | None = None
    num_executors: int | None = None

    def given_conf(self) -> dict[str, str]:
        return {key: _text(value) for key, value in (self.conf or {}).items()}

    def settings(self) -> dict[str, str]:
        settings = self.given_conf()
        for key in settings:
            if not key.strip() or "=" in key:
                raise IllegalArgument(f"'{key}' is not the name of a setting.")
        for field, key in _FILE_SETTINGS.items():
            if paths := getattr(self, field):
                if listed := next((path for path in paths if "," in path), None):
                    raise IllegalArgument(f"Path '{listed}' has a comma: list each file by itself.")
                settings[key] = ",".join(filter(None, [settings.get(key), *map(absolute, paths)]))
        given = {key: getattr(self, field) for field, key in _SETTINGS.items()}
        return settings | {key: str(value) for key, value in given.items() if value is not None}


class BatchRequest(_JobRequest, kw_only=True):
    file: str
    class_name: str | None = None
    args: list[Scalar] | None = None

    def arguments(self) -> list[str]:
        return [_text(value) for value in self.args or ()]


class SessionRequest(_JobRequest, kw_only=True):
    kind: str | None = None
    heartbeat_timeout_in_second: int | None = None
    ttl: str | None = None
    idle_timeout: str | None = None


JobRequest = BatchRequest | SessionRequest


class StatementRequest(Struct, forbid_unknown_fields=True):
    code: str
    kind: str | None = None


class CompletionRequest(Struct, forbid_unknown_fields=True):
    code: str
    kind: str
    cursor: int


def decode(body: bytes, shape: type[_Body]) -> _Body:
    try:
        return msgspec.json.decode(body, type=shape, strict=False)  # Airflow sends counts as text
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise IllegalArgument(f"Invalid request: {error}") from None


def kind(name: str) -> Kind:
    if name in ("sparkr", "r"):
        raise Unsupported("the kind sparkr", "Use pyspark, sql or spark.")
    if name not in _KINDS:
        raise IllegalArgument(f"Invalid kind: {name}")
    return _KINDS[name]


def absolute(path: str) -> str:
    if not (path.startswith("/") or has_scheme(path)):
        advice = "Give a whole path, or a URI, that the server can read."
        raise IllegalArgument(f"Path '{path}' is not absolute. {advice}")
    return path


def seconds(text: str) -> float:
    match = re.fullmatch(r"([0-9]{1,15})(us|ms|s|m|min|h|d)?", text.strip().lower())
    if match is None:
        raise IllegalArgument(f"Invalid time string: {text}. Write it like 90s, 30m or 2h.")
    return int(match[1]) * _SECONDS[match[2] or "ms"]


def _text(value: Scalar) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
