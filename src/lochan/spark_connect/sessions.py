"""What the service holds for one client's session."""

import threading
import time
import uuid
from collections import deque
from weakref import WeakKeyDictionary, WeakValueDictionary

from lochan.analysis.resolver import Memo
from lochan.core.errors import ExecutionError
from lochan.plan.relations import DataFrame, Pinned, Relation
from lochan.session.session import Session
from lochan.spark_connect.artifacts import Artifacts
from lochan.spark_connect.config import Config
from lochan.spark_connect.operations import Operation

_RECENT_FRAMES = 8


class ClientSession:
    def __init__(self, session_id: str, session: Session, in_process: bool) -> None:
        self.in_process = in_process
        self.session = session
        self.ids = {"session_id": session_id, "server_side_session_id": str(uuid.uuid4())}
        self.config = Config(session, in_process)
        self.artifacts = Artifacts()
        # A frame lasts while the client, a view, the cache or a recent request has it.
        self.frames = WeakValueDictionary[object, DataFrame]()
        self.lent_frames = WeakKeyDictionary[object, DataFrame]()  # by the client's own objects
        self.queries_of_frames: list[Relation] = []
        self.creations: set[bytes] = set()  # the `createTable` messages that have run
        self.recent_frames = deque[DataFrame](maxlen=_RECENT_FRAMES)
        self.memo: Memo = WeakKeyDictionary()
        self.checkpoints: dict[str, Relation] = {}
        self.last_used = time.monotonic()
        self.scopes: dict[str, tuple[str, object, object]] = {}  # as `Pinned` holds them
        self._lock = threading.Lock()
        self._operations: dict[str, Operation] = {}
        self._begun: set[str] = set()

    def remember(self, pinned: Pinned) -> str:
        """A key of `scopes`. Queries that read the same views share one."""
        key = f"lochan:{pinned.database}:{sorted(map(id, pinned.views.values()))}:{pinned.extent}"
        self.scopes[key] = pinned.database, pinned.views, pinned.extent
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

    def forget_analyses(self) -> None:
        """For when a table, view, function or setting may have changed."""
        self.memo = WeakKeyDictionary()

    def idle_seconds(self) -> float:
        """Work keeps a session in use, but a result that its client has left unread does not."""
        if any(operation.is_working for operation in self.operations().values()):
            self.last_used = time.monotonic()
        return time.monotonic() - self.last_used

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
        self.session.catalog.cache.clear()
        self.checkpoints.clear()
        self.session.close()
