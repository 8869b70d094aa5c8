"""`python -m judge.record FILES`: write Spark 4's answers into case files (see `judge.cases`)."""

import argparse
from pathlib import Path

from judge.cases import record
from judge.spark import Judge


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m judge.record", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    files = parser.parse_args().files
    with Judge("spark4") as judge:
        for path in files:
            with judge.session() as spark:
                record(path, spark.sql)
            print(f"Recorded {path}")


if __name__ == "__main__":
    main()
