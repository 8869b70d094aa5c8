"""Work that mostly waits, or runs outside Python, several pieces at a time."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future
from contextlib import suppress
from contextvars import copy_context
from queue import SimpleQueue
from typing import Any, TypeVar

# Libraries that are loaded late, such as fsspec, import this, which fails once Python is exiting.
with suppress(RuntimeError):
    import concurrent.futures.thread  # noqa: F401

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Pool(Executor):
    """Unlike `ThreadPoolExecutor`, it still takes work from a job's `atexit` handlers.

    A task runs in its submitter's context, through which a statement is cancelled.
    """

    def __init__(self, most: int) -> None:
        self._most = most
        self._tasks: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._cancels = False

    def submit(self, work: Callable[..., _Result], /, *args: Any, **named: Any) -> Future[_Result]:
        if len(self._threads) < self._most:
            thread = threading.Thread(target=self._serve, name="lochan-pool", daemon=True)
            thread.start()
            self._threads.append(thread)
        future: Future[_Result] = Future()
        context = copy_context()
        self._tasks.put((future, lambda: context.run(work, *args, **named)))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._cancels |= cancel_futures
        for _ in self._threads:
            self._tasks.put(None)
        for thread in self._threads if wait else ():
            thread.join()

    def _serve(self) -> None:
        for future, work in iter(self._tasks.get, None):
            if self._cancels:
                future.cancel()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except BaseException as error:
                    future.set_exception(error)
            del future, work  # an idle thread must not keep a large result alive


def in_parallel(
    request: Callable[[_Item], _Result], items: Iterable[_Item], most: int = 32
) -> list[_Result]:
    """The results in order. A failure drops the requests that wait, and outlasts those that run."""
    items = list(items)
    if len(items) < 2:
        return [request(item) for item in items]
    with Pool(most) as pool:
        return list(pool.map(request, items))
