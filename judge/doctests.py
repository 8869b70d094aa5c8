"""Runs the installed PySpark's own doctests on Lochan.

    python -m judge.doctests [--brief] [MODULE or NAME ...]

A NAME is a function or a method, such as `to_date` or `DataFrame.join`, and may hold `*`.
A docstring passes if all its examples do. One that fails is `refused` (Lochan said that it cannot),
`order` (the right rows in another order), `known` (another output, for a reason listed here),
`error` (any other exception) or `different`.
"""

import argparse
import contextlib
import doctest
import importlib
import io
import re
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

import lochan

MODULES = {
    "functions": "pyspark.sql.functions.builtin",
    **{
        name: f"pyspark.sql.{name}"
        for name in ("dataframe", "column", "group", "window", "readwriter", "catalog", "tvf")
    },
}
# Sketches, geospatial, XML, Java reflection, the TIME type, collations and RDDs, by name or by use.
_LEFT_OUT_NAMES = re.compile(
    r"sketch|^(hll|theta|kll|tuple|st)_|xml|xpath|java_method|reflect|collat"
    r"|^(current_|make_|to_|try_to_)time$|^time_(diff|trunc|to_|from_)|^(rdd|foreach.*)$"
)
_LEFT_OUT_USES = re.compile(
    r"\.rdd\b|\bsc\.|sparkContext|\bTimeType\b|\btime\(\d|\bTIME ?'|\bto_time\("
    r"|(?i:cast\(.time.\))|python/test_support"  # the last is in Spark's source tree only
)
_FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.IGNORE_EXCEPTION_DETAIL
_REFUSAL = re.compile(r"Lochan does not support|UNRESOLVED_ROUTINE|UNRESOLVABLE_TABLE_VALUED")
_WORST_FIRST = ("different", "error", "refused", "known", "order")
# The docstrings whose output differs for a reason that the manual gives.
_KNOWN = {
    "it prints Spark's own plan": "DataFrame.explain DataFrame.hint",
    "it depends on Spark's partitions": (
        "monotonically_increasing_id spark_partition_id DataFrame.coalesce DataFrame.repartition"
        " DataFrame.repartitionByRange DataFrame.randomSplit DataFrame.sample DataFrame.sampleBy"
        " DataFrame.repartitionById DataFrameStatFunctions.sampleBy"
    ),
    "a double's last digits": "cosh exp kurtosis log2 DataFrame.describe DataFrame.summary",
    "Lochan finds partitions without being told": "Catalog.recoverPartitions",
}
_REASONS = {name: reason for reason, names in _KNOWN.items() for name in names.split()}
_FOLLOWED = (4, 1)  # the release of Spark whose behaviour Lochan follows


@dataclass(frozen=True)
class Outcome:
    module: str
    name: str
    kind: str  # `passed`, or one of `_WORST_FIRST`
    detail: str
    is_newer: bool  # than the release that Lochan follows


class _Runner(doctest.DocTestRunner):
    """Keeps the failures up to the first exception, since later ones may follow from that."""

    def __init__(self) -> None:
        super().__init__(verbose=False, optionflags=_FLAGS)
        self.problems: list[tuple[str, str]] = []
        self._raised = False

    def report_failure(self, out, test, example, got):
        if got.startswith("Traceback"):
            self._exception(example, got.strip().rpartition("\n")[2])
        elif not self._raised:
            kind = "order" if _same_rows(example.want, got) else "different"
            self.problems.append((kind, f"{example.source}Expected:\n{example.want}Got:\n{got}"))

    def report_unexpected_exception(self, out, test, example, exc_info):
        error = exc_info[1]
        if isinstance(error, NameError) and error.__context__:  # in an example's `finally`
            error = error.__context__
        self._exception(example, f"{type(error).__name__}: {error}")

    def _exception(self, example: doctest.Example, text: str) -> None:
        if not self._raised:
            kind = "refused" if _REFUSAL.search(text) else "error"
            self.problems.append((kind, f"{example.source}{text[:400]}\n"))
        self._raised = True


def _same_rows(want: str, got: str) -> bool:
    def rows(text: str) -> list[str]:
        pieces = re.split(r"\n|(?<=\)),\s*(?=Row\()", text.strip().strip("[]"))
        return ["".join(piece.split()) for piece in pieces]

    def fits(row: str, other: str) -> bool:
        return re.fullmatch(".*".join(map(re.escape, row.split("..."))), other) is not None

    left = rows(got)
    if all(map(fits, rows(want), left)):
        return False  # the order is right, and a cell's width gives away other digits
    for row in sorted(rows(want), key=lambda row: "..." in row):
        found = next((one for one in left if fits(row, one)), None)
        if found is None:
            return False
        left.remove(found)
    return not left


def _docstrings(wanted: Sequence[str]) -> Iterator[tuple[str, doctest.DocTest]]:
    for short, path in MODULES.items():
        module = importlib.import_module(path)
        for test in doctest.DocTestFinder().find(module, globs={}):
            test.name = test.name.removeprefix(f"{path}.")
            last = test.name.rpartition(".")[2]
            names = (short, test.name, last)
            if wanted and not any(fnmatchcase(n, w) for n in names for w in wanted):
                continue
            run = [e.source for e in test.examples if not e.options.get(doctest.SKIP)]
            if run and not _LEFT_OUT_NAMES.search(last) and not _LEFT_OUT_USES.search("".join(run)):
                test.globs = dict(vars(module))
                yield short, test


def run(wanted: Sequence[str] = ()) -> Iterator[Outcome]:
    """Each module gets a session and a warehouse of its own."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(contextlib.chdir(stack.enter_context(tempfile.TemporaryDirectory())))
        lochan.spark_session().stop()  # lets PySpark's modules be imported with no JVM
        current, spark = None, None
        for module, test in _docstrings(wanted):
            if module != current or spark.is_stopped:
                warehouse = stack.enter_context(tempfile.TemporaryDirectory())
                spark = lochan.spark_session({"spark.sql.warehouse.dir": warehouse})
                current = module
                stack.callback(spark.stop)
            test.globs["spark"] = spark
            runner = _Runner()
            with contextlib.redirect_stderr(io.StringIO()):
                runner.run(test, out=lambda text: None)
            kinds = [kind for kind, _ in runner.problems]
            kind = min(kinds, key=_WORST_FIRST.index, default="passed")
            if kinds:
                spark.sql("RESET")  # it may not have reached its own `unset`
            detail = dict(reversed(runner.problems)).get(kind, "")
            if kind == "different" and test.name in _REASONS:
                kind, detail = "known", f"{detail}{_REASONS[test.name]}"
            added = re.search(r"versionadded:: (\d+)\.(\d+)", test.docstring)
            is_newer = bool(added) and tuple(map(int, added.groups())) > _FOLLOWED
            yield Outcome(module, test.name, kind, detail, is_newer)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--brief", action="store_true", help="one line for each failure")
    parser.add_argument("names", nargs="*", metavar="MODULE or NAME")
    arguments = parser.parse_args()
    counts: dict[str, Counter[str]] = {}
    followed = Counter[str]()
    for outcome in run(arguments.names):
        followed[outcome.kind] += not outcome.is_newer
        counts.setdefault(outcome.module, Counter())[outcome.kind] += 1
        if outcome.kind != "passed":
            raised = outcome.kind in ("refused", "error", "known")
            brief = outcome.detail.strip().rpartition("\n")[2][:160] if raised else ""
            detail = f" {brief}" if arguments.brief else f"\n{outcome.detail}"
            print(f"== {outcome.kind} {outcome.module} {outcome.name}{detail}", flush=True)
    if not counts:
        parser.error("no docstring has such a name")
    counts["all"] = sum(counts.values(), Counter())
    if followed.total():
        counts["those in Spark {}.{}".format(*_FOLLOWED)] = followed
    for module, count in counts.items():
        passed, total = count["passed"], count.total()
        rest = "".join(f", {count[kind]} {kind}" for kind in _WORST_FIRST if count[kind])
        print(f"{module}: {passed} of {total} passed ({passed / total:.1%}){rest}")
    return int(counts["all"]["different"] > 0)


if __name__ == "__main__":
    sys.exit(main())
