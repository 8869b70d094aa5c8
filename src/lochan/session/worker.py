"""Keeps the main thread out of the engine, where it could not hear Ctrl-C."""

import threading
from collections.abc import Callable, Iterator
from queue import SimpleQueue
from typing import Any

from lochan.core import cancellation

_Answer = tuple[Any, BaseException | None]


class Worker:
    """Not a `ThreadPoolExecutor`, which refuses the calls that a client makes from `atexit`."""

    def __init__(self) -> None:
        self._steps: SimpleQueue[tuple[Iterator[Any], SimpleQueue[_Answer]] | None] = SimpleQueue()
        self._cancellation = cancellation.Cancellation()
        self.thread = threading.Thread(target=self._run, name="lochan-worker", daemon=True)
        self.thread.start()

    @property
    def is_usable(self) -> bool:
        return self.thread.is_alive() and not self._cancellation.requested.is_set()

    def iterate(self, items: Iterator[Any], cancel: Callable[[], object]) -> Iterator[Any]:
        """Computes each item in the worker. `cancel` stops that, if a signal ends the wait."""
        answers: SimpleQueue[_Answer] = SimpleQueue()
        while True:
            try:
                self._steps.put((items, answers))
                item, error = answers.get()
            except BaseException:
                cancel()
                raise
            if error is not None:
                raise error
            if item is None:
                return
            yield item

    def stop(self) -> None:
        self._steps.put(None)

    def cancel(self, interrupt: Callable[[int], None]) -> None:
        """Stops for good. It waits, so that a cancelled write removes its files."""
        self._cancellation.requested.set()
        self.stop()
        while self.thread.is_alive() and not self._cancellation.is_waiting:
            interrupt(self.thread.ident or 0)
            self.thread.join(0.05)

    def _run(self) -> None:
        cancellation.CURRENT.set(self._cancellation)
        while task := self._steps.get():
            try:
                task[1].put((next(task[0], None), None))
            except BaseException as error:
                task[1].put((None, error))
            del task  # so that dropping an unfinished iterator closes it
