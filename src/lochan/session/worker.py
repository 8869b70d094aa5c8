"""Keeps the main thread out of the engine, where it could not hear Ctrl-C."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any


class Worker:
    """Not a `ThreadPoolExecutor`, which refuses the calls that a client makes from `atexit`."""

    def __init__(self) -> None:
        self._steps: SimpleQueue[tuple[Iterator[Any], Future[Any]] | None] = SimpleQueue()
        self.thread = threading.Thread(target=self._run, name="lochan-worker", daemon=True)
        self.thread.start()

    def iterate(self, items: Iterator[Any], cancel: Callable[[], object]) -> Iterator[Any]:
        """Computes each item in the worker. `cancel` stops that, if a signal ends the wait."""
        while True:
            step: Future[Any] = Future()
            try:
                self._steps.put((items, step))
                step.exception()
            except BaseException:
                cancel()
                raise
            if (item := step.result()) is None:
                return
            yield item

    def stop(self) -> None:
        self._steps.put(None)

    def _run(self) -> None:
        while task := self._steps.get():
            try:
                task[1].set_result(next(task[0], None))
            except BaseException as error:
                task[1].set_exception(error)
            del task  # so that dropping an unfinished iterator closes it
