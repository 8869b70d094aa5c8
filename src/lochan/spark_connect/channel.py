"""Carries calls to a service in this process, with no socket and no serialization."""

import atexit
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import grpc
from pyspark.sql.connect.client import ChannelBuilder
from pyspark.sql.connect.session import SparkSession

from lochan.session.worker import Worker
from lochan.spark_connect import known_frames
from lochan.spark_connect.failures import to_status
from lochan.spark_connect.protocol import Message, pb
from lochan.spark_connect.service import Service


class InProcessBuilder(ChannelBuilder):  # type: ignore[misc]
    """Owns the service, and stops it when the last of its sessions stops."""

    host = "localhost"

    def __init__(self, service: Service) -> None:
        super().__init__()
        self.service = service
        service.in_process = True
        known_frames.install(InProcessBuilder)
        self.worker = Worker()
        self._channels: set[_Channel] = set()
        # A daemon thread that is inside a query when Python ends would abort the process.
        atexit.register(service.cancel_operations)

    def session(self) -> Any:
        spark = SparkSession(connection=self)
        # Nothing can drop this connection, and reattaching costs a pool of threads.
        spark.client.disable_reattachable_execute()
        return spark

    def toChannel(self) -> "_Channel":
        self._channels.add(channel := _Channel(self))
        return channel

    def release(self, channel: "_Channel") -> None:
        if channel in self._channels:
            self._channels.remove(channel)
            if not self._channels:
                atexit.unregister(self.service.cancel_operations)
                self.service.close()
                self.worker.stop()


class _Channel:
    """As much of `grpc.Channel` as the client uses."""

    def __init__(self, builder: InProcessBuilder) -> None:
        self._builder = builder
        self._service = builder.service

    def unary_unary(self, path: str, **codecs: object) -> Callable[..., Message]:
        def call(request: Message, **options: object) -> Message:
            with _as_grpc_errors():
                return self._service.call(path.rpartition("/")[2], request)

        return call

    stream_unary = unary_unary

    def unary_stream(self, path: str, **codecs: object) -> Callable[..., Iterator[Message]]:
        def call(request: Message, **options: object) -> Iterator[Message]:
            request.operation_id = request.operation_id or str(uuid.uuid4())
            responses = _failing_as_grpc(self.unary_unary(path)(request))
            if threading.current_thread() is not threading.main_thread():
                return responses
            return self._builder.worker.iterate(responses, lambda: self._interrupt(request))

        return call

    def close(self) -> None:
        self._builder.release(self)

    def _interrupt(self, request: Message) -> None:
        names = ("session_id", "user_context", "operation_id")
        interrupt = pb.InterruptRequest(**{name: getattr(request, name) for name in names})
        self._service.call("Interrupt", interrupt)


@contextmanager
def _as_grpc_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise _FailedCall(error) from None


def _failing_as_grpc(responses: Iterator[Message]) -> Iterator[Message]:
    with _as_grpc_errors():
        yield from responses


class _FailedCall(grpc.RpcError):  # type: ignore[misc]
    def __init__(self, error: Exception) -> None:
        self._status = to_status(error)

    def code(self) -> grpc.StatusCode:
        return self._status.code

    def details(self) -> str:
        return str(self._status.details)

    def trailing_metadata(self) -> Any:
        return self._status.trailing_metadata
