"""Carries calls to a service in this process, with no socket, thread or serialization."""

from collections.abc import Callable, Iterator
from typing import Any

import grpc
from pyspark.sql.connect.client import ChannelBuilder

from lochan.spark_connect.failures import to_status
from lochan.spark_connect.service import Service


class InProcessBuilder(ChannelBuilder):  # type: ignore[misc]
    host = "localhost"

    def __init__(self, service: Service, channels: "set[_Channel] | None" = None) -> None:
        super().__init__()
        self._service = service
        self._channels = set() if channels is None else channels

    def __deepcopy__(self, memo: object) -> "InProcessBuilder":
        """`spark.newSession()` copies the builder, and must reach the same service."""
        return InProcessBuilder(self._service, self._channels)

    def toChannel(self) -> "_Channel":
        return _Channel(self._service, self._channels)


class _Channel:
    """As much of `grpc.Channel` as the client uses."""

    def __init__(self, service: Service, open_channels: "set[_Channel]") -> None:
        self._service = service
        self._open_channels = open_channels
        open_channels.add(self)

    def unary_unary(self, path: str, **codecs: object) -> Callable[..., Any]:
        def call(request: Any, **options: object) -> Any:
            try:
                return self._service.call(path.rpartition("/")[2], request)
            except Exception as error:
                raise _FailedCall(error) from None

        return call

    stream_unary = unary_unary

    def unary_stream(self, path: str, **codecs: object) -> Callable[..., Iterator[Any]]:
        def call(request: Any, **options: object) -> Iterator[Any]:
            try:
                yield from self._service.call(path.rpartition("/")[2], request)
            except Exception as error:
                raise _FailedCall(error) from None

        return call

    def close(self) -> None:
        """The last one to close stops the service."""
        if self in self._open_channels:
            self._open_channels.remove(self)
            if not self._open_channels:
                self._service.close()


class _FailedCall(grpc.RpcError):  # type: ignore[misc]
    def __init__(self, error: Exception) -> None:
        self._status = to_status(error)

    def code(self) -> grpc.StatusCode:
        return self._status.code

    def details(self) -> str:
        return str(self._status.details)

    def trailing_metadata(self) -> Any:
        return self._status.trailing_metadata
