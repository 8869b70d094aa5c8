import subprocess
import sys
import threading
import time
from contextvars import ContextVar

import pytest

from lochan.storage.parallel import Pool, in_parallel


def test_requests_run_together_and_in_the_callers_context():
    (offset := ContextVar("offset")).set(10)
    barrier = threading.Barrier(3)

    def request(number):
        barrier.wait(60)
        return number + offset.get()

    assert in_parallel(request, range(6), 3) == list(range(10, 16))


def test_no_request_runs_on_after_a_failure():
    started, ended = [], []

    def request(number):
        assert number
        started.append(number)
        time.sleep(0.02)
        ended.append(number)

    with pytest.raises(AssertionError):
        in_parallel(request, range(1000), 2)
    assert sorted(started) == sorted(ended) and len(ended) < 999


def test_shutting_down_drops_what_waits():
    pool, release = Pool(1), threading.Event()
    futures = [pool.submit(release.wait, 60) for _ in range(2)]
    pool.shutdown(wait=False, cancel_futures=True)
    release.set()
    pool.shutdown()
    assert futures[1].cancelled()


@pytest.mark.skipif((3, 12) <= sys.version_info < (3, 12, 3), reason="It starts no thread then.")
def test_it_works_while_python_exits():
    job = (
        "import atexit; from lochan.storage.parallel import in_parallel\n"
        "atexit.register(lambda: print(in_parallel(str, range(3))))\n"
        "atexit.register(lambda: __import__('fsspec') and print('late', end=' '))"
    )
    printed = subprocess.check_output([sys.executable, "-c", job], text=True)
    assert printed == "late ['0', '1', '2']\n"
