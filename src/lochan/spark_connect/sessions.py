"""What the service holds for one client's session."""

import threading
import uuid

from lochan.core.errors import ExecutionError
from lochan.plan.relations import Pinned
from lochan.session.session import Session
from lochan.spark_connect.artifacts import Artifacts
from lochan.spark_connect.config import Config
from lochan.spark_connect.operations import Operation
from lochan.spark_connect.protocol import Message


class ClientSession:
    def __init__(self, session_id: str, session: Session) -> None:
        self.session = session
        self.ids = {"session_id": session_id, "server_side_session_id": str(uuid.uuid4())}
        self.config = Config(session)
        self.artifacts = Artifacts()
        self.storage_levels: dict[int, Message] = {}  # by plan id
        self.scopes: dict[str, tuple[str, object]] = {}  # as `Pinned` holds them
        self._lock = threading.Lock()
        self._operations: dict[str, Operation] = {}
        self._begun: set[str] = set()

    def remember(self, pinned: Pinned) -> str:
        """A key of `scopes`. Queries that read the same views share one."""
        key = f"lochan:{pinned.database}:{sorted(map(id, pinned.views.values()))}"
        self.scopes[key] = pinned.database, pinned.views
        return key

    def begin(self, operation_id: str, operation: Operation) -> None:
        """An id serves once, so a request that is sent again cannot commit again."""
        with self._lock:
            if operation_id in self._begun:
                message = f"The operation {operation_id} has already been run."
                raise ExecutionError("INVALID_HANDLE.OPERATION_ALREADY_EXISTS", message)
            self._begun.add(operation_id)
            self._operations[operation_id] = operation

    def operation(self, operation_id: str) -> Operation:
        with self._lock:
            if operation_id in self._operations:
                return self._operations[operation_id]
            if operation_id in self._begun:
                message = f"The operation {operation_id} has been released."
                raise ExecutionError("INVALID_HANDLE.OPERATION_ABANDONED", message)
        # A client answers this one by sending its plan again.
        message = f"The operation {operation_id} was never begun."
        raise ExecutionError("INVALID_HANDLE.OPERATION_NOT_FOUND", message)

    def operations(self) -> dict[str, Operation]:
        return self._operations.copy()

    def end(self, operation_id: str) -> None:
        # No lock: the garbage collector may call this, for an iterator that was dropped.
        if operation := self._operations.pop(operation_id, None):
            operation.cancel()

    def cancel_operations(self) -> None:
        for operation_id in self.operations():
            self.end(operation_id)

    def close(self) -> None:
        self.cancel_operations()
        self.session.close()
