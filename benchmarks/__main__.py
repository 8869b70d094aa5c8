"""Run Lochan beside its peers, check that their results agree, and print Markdown tables.

Needs Linux, and Java for Spark. Each peer is installed into the user's cache on first use.
"""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.agreement import agree
from benchmarks.job import Measurement
from benchmarks.measure import Bench
from benchmarks.works import WORKS, Work


def main() -> int:
    options = _options()
    print(
        f"TPC-H scale {options.scale:g}; given tables written by {options.writer}; median of "
        f"{options.runs} runs; {os.cpu_count()} {platform.machine()} cores."
    )
    with tempfile.TemporaryDirectory(prefix="lochan-benchmarks-") as scratch:
        bench = Bench(options.scale, options.writer, Path(scratch))
        passed = [_compare(bench, WORKS[name], options) for name in options.names or WORKS]
    return 0 if all(passed) else 1


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    engines = sorted({engine for work in WORKS.values() for engine in work.engines})
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(WORKS)}")
    parser.add_argument("--skip", nargs="+", default=[], choices=engines, help="engines to omit")
    parser.add_argument("--scale", type=float, default=1.0, help="TPC-H's scale (default: 1)")
    parser.add_argument("--runs", type=int, default=3, help="processes per engine (default: 3)")
    parser.add_argument(
        "--writer",
        choices=["spark", "lochan"],
        default="spark",
        help="who writes the tables that every engine is given (default: spark)",
    )
    options = parser.parse_args()
    if unknown := set(options.names) - set(WORKS):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    return options


def _compare(bench: Bench, work: Work, options: argparse.Namespace) -> bool:
    """Print one table. False if an engine failed or the results differ."""
    engines = [engine for engine in work.engines if engine not in options.skip]
    runs: dict[str, list[Measurement]] = {engine: [] for engine in engines}
    # Engines take turns, so that a slow spell of the machine falls on all of them.
    for _ in range(options.runs):
        for engine in list(runs):
            try:
                runs[engine].append(bench.measure(work, engine))
            except RuntimeError as error:
                print(f"{engine}: {error}", file=sys.stderr)
                del runs[engine]
    print(f"\n### {work.title}\n")
    print("| Engine | Seconds | Range | Time ratio | Peak MB | Memory ratio | Results |")
    print("|---|--:|--:|--:|--:|--:|---|")
    agreed = _print_rows(runs) if runs else False
    for engine in engines:
        if engine not in runs:
            print(f"| {engine} | | | | | | FAILED |")
    sys.stdout.flush()
    return agreed and len(runs) == len(engines)


def _print_rows(runs: dict[str, list[Measurement]]) -> bool:
    """Ratios are to the first engine. Results are judged by Spark's, or else the last engine's."""
    seconds = {engine: [run.seconds for run in runs[engine]] for engine in runs}
    peak = {engine: median(run.peak_bytes for run in runs[engine]) for engine in runs}
    first = next(iter(runs))
    judge = "spark" if "spark" in runs else list(runs)[-1]
    expected = runs[judge][0].results
    agreed = {engine: all(agree(run.results, expected) for run in runs[engine]) for engine in runs}
    for engine, times in seconds.items():
        verdict = "reference" if engine == judge else "agree"
        print(
            f"| {engine} | {median(times):.2f} | {min(times):.2f} to {max(times):.2f} "
            f"| {median(times) / median(seconds[first]):.2f}x "
            f"| {peak[engine] / 1e6:.0f} | {peak[engine] / peak[first]:.2f}x "
            f"| {verdict if agreed[engine] else 'DIFFER'} |"
        )
    return all(agreed.values())


if __name__ == "__main__":
    sys.exit(main())
