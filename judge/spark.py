"""Start a judge and ask it things.

with Judge("emr") as judge, judge.session("hudi") as spark:
    spark.sql("select 1").rows
"""

import pickle
import subprocess
import tempfile
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from judge.answer import Answer, SparkError
from judge.releases import RELEASES


class Judge:
    """One Spark process, started by the first request."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.release = RELEASES[name]
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            # The JVM ends when its Python does.
            self._process.kill()
            self._process.communicate()
            self._process = None
            self._scratch.cleanup()

    @contextmanager
    def session(
        self, table_format: str = "delta", conf: dict[str, str] | None = None
    ) -> Iterator["Spark"]:
        """A session set up for one format, with its own settings, catalog and empty warehouse."""
        with tempfile.TemporaryDirectory(prefix="judge-") as warehouse:
            self.call("open", warehouse, table_format, conf or {})
            yield Spark(self, Path(warehouse))
            self.call("close", warehouse)

    def call(self, *request: Any) -> Any:
        """Call a method of the worker, passing on what it prints and raises."""
        pickled, printed = self.exchange(request)
        print(printed, end="")
        outcome = pickle.loads(pickled)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def exchange(self, request: tuple[Any, ...]) -> tuple[bytes, str]:
        process = self._process or self._start()
        try:
            process.stdin.write(pickle.dumps(request))
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (EOFError, BrokenPipeError):
            log = self._log.read_text(errors="replace")[-4000:]
            raise RuntimeError(f"The judge {self.name} ended:\n{log}") from None

    def _start(self) -> subprocess.Popen[bytes]:
        python, env = self.release.install()
        self._scratch = tempfile.TemporaryDirectory(prefix="judge-", ignore_cleanup_errors=True)
        self._log = Path(self._scratch.name) / "log"
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [python, "-m", "judge.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=self._scratch.name,
                env=env,
            )
        return self._process


@dataclass(frozen=True)
class Spark:
    """A session of real Spark. Its failures are raised as SparkError."""

    judge: Judge
    warehouse: Path

    def sql(self, text: str) -> Answer:
        return self.judge.call("sql", str(self.warehouse), text)

    def sql_each(self, texts: list[str]) -> list[Answer | SparkError]:
        """The answer or error of each statement, in one request."""
        source = "from judge.worker import outcome_of\n[outcome_of(spark, t) for t in texts]"
        return self.run(source, texts=texts)

    def run(self, source: str, **variables: Any) -> Any:
        """Run PySpark code that sees `spark` and the variables.

        Returns the value of its last expression, a DataFrame as an Answer. The names that it
        defines last until the session ends.
        """
        return self.judge.call("run", str(self.warehouse), textwrap.dedent(source), variables)
