"""Times each function on Lochan and on Spark, and prints the worst.

    python -m benchmarks.functions [--rows N] [--skip spark] [NAME ...]

A NAME is a function's, and may hold `*`. Each call is one of Spark's own examples, with its data
read from the columns of a Parquet file. Beside Spark, times are by the clock and the worst ratios
come first. Without it, they are CPU time and the slowest come first.
"""

import argparse
import re
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

import lochan
from judge.answer import SparkError
from judge.examples import spark_examples
from judge.spark import Judge
from lochan.core.errors import LochanError

_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|->|\S""", re.DOTALL)
_CALL = r"(?is)SELECT\s+({}\s*\(.*?\))\s*(?:FROM\s+(VALUES\b.*?)\s+AS\s+\w+\s*(\([\w, ]+\)))?"
_TRIAL_ROWS = 100
_TIME_ON_SPARK = """
    import time
    start = time.perf_counter()
    spark.sql(text).write.format("noop").mode("overwrite").save()
    time.perf_counter() - start
"""


@dataclass(frozen=True)
class Work:
    call: str
    columns: tuple[str, ...]  # each an expression of `id`, with its alias

    def data(self, rows: int) -> str:
        return f"SELECT {', '.join(('id', *self.columns))} FROM range({rows})"


@dataclass(frozen=True)
class Timing:
    call: str
    lochan: float
    spark: float | None

    @property
    def badness(self) -> float:
        return self.lochan / self.spark if self.spark else self.lochan


def split(text: str) -> list[str] | None:
    """At the commas outside brackets and quotes. None if a bracket closes that is not open."""
    parts, depth, start = [], 0, 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in "([") - (token[0] in ")]")
        if depth < 0:
            return None
        if token[0] == "," and not depth:
            parts.append(text[start : token.start()].strip())
            start = token.end()
    return [*parts, text[start:].strip()]


def _variations(value: str, is_first: bool) -> Iterator[str]:
    """Expressions of `id` that are like the value, the most varied first."""
    if re.fullmatch(r"-?\d+(\.\d+)?", value):
        if is_first:  # a later number is mostly a size
            yield f"{value} + CAST(id % 1000 AS INT)"
        yield f"{value} + CAST(id % 3 AS INT)"
    elif re.fullmatch(r"'[^']*'", value):
        # Another digit keeps a date or a document valid, where a suffix would not.
        if found := re.fullmatch(r"(?s)('.*?\d{3}|'.*?)(?<![\\%])\d(.*')", value):
            yield f"concat({found[1]}', id % 9 + 1, '{found[2]})"
        elif value[-2] not in "]}":
            yield f"concat({value}, id)"
    yield value


def work_of(name: str, example: str, runs: Callable[[Work], bool]) -> Work | None:
    """None for an example that is not one call with data, or that does not run."""
    found = re.fullmatch(_CALL.format(re.escape(name)), example.strip())
    arguments = found and split(found[1].partition("(")[2][:-1])
    if not arguments:
        return None
    if found[2]:
        names = split(found[3][1:-1])
        rows = [split(row[1:-1]) if row[:1] == "(" else [row] for row in split(found[2][6:]) or ()]
        if not rows or not all(row and len(row) == len(names) for row in rows):
            return None
        pick = f"CAST(id % {len(rows)} AS INT)"
        columns = zip(names, zip(*rows, strict=True), strict=True)
        work = Work(found[1], tuple(f"array({', '.join(v)})[{pick}] AS {n}" for n, v in columns))
        return work if runs(work) else None
    work = None
    for index, value in enumerate(arguments):
        # After the first, a string is mostly a pattern, a path or a unit: in real use, a constant.
        if (work and value[:1] in "'\"") or value.upper() == "NULL":
            continue
        given = [*arguments[:index], f"c{index}", *arguments[index + 1 :]]
        for varied in _variations(value, is_first=not work):
            columns = (*(work.columns if work else ()), f"{varied} AS c{index}")
            if runs(trial := Work(f"{name}({', '.join(given)})", columns)):
                work, arguments = trial, given
                break
    return work


def timings(names: list[str], rows: int, with_spark: bool) -> Iterator[Timing]:
    with ExitStack() as stack:
        judge = stack.enter_context(Judge("spark4"))
        examples = [e for e in spark_examples(judge) if any(fnmatchcase(e[0], n) for n in names)]
        spark = stack.enter_context(judge.session()) if with_spark else None
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        conf = {"spark.sql.warehouse.dir": str(folder), "spark.sql.session.timeZone": "UTC"}
        db = stack.enter_context(lochan.connect(conf))
        clock = time.perf_counter if spark else time.process_time

        def run(text: str) -> None:
            db.sql(text).to_arrow()

        def runs(work: Work) -> bool:
            with suppress(LochanError):
                run(f"SELECT {work.call} FROM ({work.data(_TRIAL_ROWS)})")
                return True
            return False

        done = set()
        for name, example, _ in examples:
            if name in done or not (work := work_of(name, example, runs)):
                continue
            done.add(name)
            text = f"SELECT {work.call} FROM parquet.`{folder / 'data'}`"
            try:
                db.sql(f"CREATE TABLE data USING parquet AS {work.data(rows)}")
                # The better of two, since a first run imports or compiles.
                ours = min(timeit.repeat(partial(run, text), timer=clock, repeat=2, number=1))
                theirs = spark and min(spark.run(_TIME_ON_SPARK, text=text) for _ in range(2))
                yield Timing(" ".join(work.call.split()), ours, theirs)
            except (LochanError, SparkError) as error:
                print(f"Not timed: {work.call}: {str(error)[:100]}")
            db.sql("DROP TABLE IF EXISTS data")
        print(f"No call with data: {' '.join(sorted({e[0] for e in examples} - done)) or 'none'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--skip", choices=["spark"])
    parser.add_argument("--worst", type=int, default=30, help="how many to print")
    parser.add_argument("names", nargs="*", default=["*"], metavar="NAME")
    options = parser.parse_args()
    found = list(timings(options.names, options.rows, with_spark=not options.skip))
    if not found:
        parser.error("no function with such a name could be timed")
    print(f"{len(found)} functions on {options.rows:,} rows. Seconds:")
    print("  Lochan" + ("" if options.skip else "   Spark   ratio"))
    for one in sorted(found, key=lambda one: -one.badness)[: options.worst]:
        beside = f"{one.spark:8.3f}{one.badness:8.1f}" if one.spark else ""
        print(f"{one.lochan:8.3f}{beside}  {one.call[:80]}")


if __name__ == "__main__":
    main()
