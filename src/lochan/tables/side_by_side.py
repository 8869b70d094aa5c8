"""Work that frees the GIL, done on every core while its results are taken in order."""

import atexit
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from lochan.storage.parallel import Pool

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_MOST_THREADS = 8
_BYTES_AHEAD = 32 * 2**20
# A reader may leave at any point, and a thread that is still in Arrow would abort the exit.
_unfinished: set[Future[Any]] = set()
atexit.register(lambda: wait(_unfinished.copy()))


def side_by_side(
    work: Callable[[_Item], _Result],
    items: Iterable[_Item],
    size_of: Callable[[_Item], int] = lambda _: _BYTES_AHEAD,
) -> Generator[_Result, None, None]:
    """One item for each thread is under way, and more if `size_of` shows them to be small."""
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    pending: deque[tuple[Future[_Result], int]] = deque()
    pool, held = Pool(threads), 0
    try:
        for item in items:
            _unfinished.add(future := pool.submit(work, item))
            future.add_done_callback(_unfinished.discard)
            pending.append((future, size_of(item)))
            held += pending[-1][1]
            while held > _BYTES_AHEAD and len(pending) > threads:
                held -= pending[0][1]
                yield pending.popleft()[0].result()
        while pending:
            yield pending.popleft()[0].result()
    finally:
        # The garbage collector may come here under a lock for which the work waits.
        pool.shutdown(wait=False, cancel_futures=True)
