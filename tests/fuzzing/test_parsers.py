"""Bad input gives a clear error: no other exception, crash, hang or runaway memory.

LOCHAN_FUZZ_ROUNDS asks for more rounds than one.
"""

import os
import subprocess
import sys

import pytest

from tests.fuzzing.targets import TARGETS, TESTS


@pytest.mark.skipif(sys.platform != "linux", reason="the limits are Linux's")
def test_mutated_inputs():
    rounds = os.environ.get("LOCHAN_FUZZ_ROUNDS", "1")
    command = [sys.executable, "-m", "tests.fuzzing.runner", rounds, *TARGETS]
    done = subprocess.run(command, cwd=TESTS.parent, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, ""), done.stdout + done.stderr
