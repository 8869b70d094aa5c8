"""Looks for differences from real Spark with random expressions and queries, in both ANSI modes.

    python -m judge.fuzz [--seed N] [--rounds N]

A seed gives one round: a table of edge values, a time zone and the statements. Findings are
printed as a case file, for `judge.record`. Where both engines raise an error they agree, since
which of several errors comes first is a matter of the plan. An error against NULL is reported,
though most are no fault: either engine may skip an operand once another is NULL.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence

import lochan
from judge.answer import Answer, SparkError
from judge.cases import Outcome, Sql, outcome
from judge.compare import difference
from judge.fuzz_grammar import Generator
from judge.spark import Judge, Spark

_ROWS = 8
_EXPRESSIONS = 200
_QUERIES = 12
_TO_A_STATEMENT = 20
_ZONES = ("UTC", "America/Los_Angeles")
# Parsing the view again, and generating code, would take longer than running each statement.
SPARK_SETTINGS = {
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.legacy.storeAnalyzedPlanForView": "true",
}


def setup(seed: int) -> list[str]:
    return [f"set time zone '{_ZONES[seed % 2]}'", Generator(seed).table(_ROWS)]


def findings(seed: int, sql: Sql, spark: Spark) -> Iterator[str]:
    """A case for each statement on which the two disagree."""
    for ansi in (True, False):
        generator = Generator(2 * seed + ansi)
        for statement in (f"set spark.sql.ansi.enabled={str(ansi).lower()}", *setup(seed)):
            sql(statement)
            spark.sql(statement)
        expressions = list(dict.fromkeys(generator.expression() for _ in range(_EXPRESSIONS)))
        ours = {e: outcome(sql, _select([e])) for e in expressions}
        answered = [e for e in expressions if isinstance(ours[e], list)]
        batches = [
            answered[start : start + _TO_A_STATEMENT]
            for start in range(0, len(answered), _TO_A_STATEMENT)
        ]
        theirs = _ask(spark, [*batches, *([e] for e in expressions if e not in answered)])
        results = [(_select([e]), ours[e], theirs[e]) for e in expressions]
        queries = [generator.query() for _ in range(_QUERIES)]
        for query, said in zip(queries, spark.sql_each(queries), strict=True):
            results.append((query, outcome(sql, query), getattr(said, "lines", said)))
        for text, got, expected in results:
            if report := _disagreement(got, expected):
                lines = report.splitlines()
                shown = [[line for line in lines if line[:1] == sign][:4] for sign in "-+"]
                comment = "".join(f"--   {line[:200]}\n" for side in shown for line in side)
                yield f"-- ansi: {'on' if ansi else 'off'}\n{comment}{text};"


def _select(expressions: Sequence[str]) -> str:
    return f"select id, {', '.join(f'{e} as v' for e in expressions)} from t"


def _ask(spark: Spark, batches: list[list[str]]) -> dict[str, Outcome]:
    """Spark's outcome for each expression. A batch that fails is asked again in halves."""
    outcomes: dict[str, Outcome] = {}
    while batches:
        asked, batches = batches, []
        for batch, said in zip(asked, spark.sql_each(list(map(_select, asked))), strict=True):
            if not isinstance(said, SparkError):
                outcomes |= {e: _column(said, index).lines for index, e in enumerate(batch, 1)}
            elif len(batch) == 1:
                outcomes[batch[0]] = said
            else:
                batches += [batch[::2], batch[1::2]]
    return outcomes


def _column(answer: Answer, index: int) -> Answer:
    parts = (answer.names, answer.types, answer.nullable)
    return Answer(*([part[0], part[index]] for part in parts), answer.table.select([0, index]))


def _disagreement(got: Outcome, expected: Outcome) -> str:
    if isinstance(got, Exception):
        deliberate = getattr(got, "error_class", "INTERNAL_ERROR") != "INTERNAL_ERROR"
        if deliberate and (isinstance(expected, Exception) or type(got).__name__ == "Unsupported"):
            return ""
    sides = [[f"error: {s}"[:200]] if isinstance(s, Exception) else s for s in (got, expected)]
    return difference(*sides, ordered=False)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=0, help="of the first round")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    total = 0
    with (
        Judge("spark4") as judge,
        judge.session(conf=SPARK_SETTINGS) as spark,
        lochan.connect() as db,
    ):
        for seed in range(options.seed, options.seed + options.rounds):
            found = list(findings(seed, db.sql, spark))
            print(f"-- Seed {seed}: {len(found)} differences (- Spark, + Lochan)")
            if found:
                print(*(f"{statement};" for statement in setup(seed)), *found, sep="\n", flush=True)
            total += len(found)
    return total > 0


if __name__ == "__main__":
    sys.exit(main())
