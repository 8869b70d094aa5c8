"""The installed PySpark's own doctests. They need no JVM, but take too long for the quick tests."""

import subprocess
import sys
from pathlib import Path


def test_nine_in_ten_pass_and_none_gives_another_answer():
    # In a process of its own, since the examples start and stop sessions.
    command = [sys.executable, "-m", "judge.doctests", "--brief"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    lines = done.stdout.splitlines()
    totals = [line for line in lines if line.startswith("all: ")]
    assert totals, done.stderr
    _, passed, _, total, *_ = totals[0].split()
    assert int(passed) >= 0.9 * int(total), done.stdout
    assert [line for line in lines if line.startswith("== different")] == []
