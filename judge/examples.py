"""Runs on Lochan the examples that real Spark prints for DESCRIBE FUNCTION EXTENDED.

    python -m judge.examples [--brief] [NAME ...]

A NAME is a function's, and may hold `*`. The right answer is the one that Spark gives when it runs
the example, with its names and types. One that fails is `refused` (Lochan said that it cannot),
`error` (any other exception) or `different`. The examples and Spark's answers are kept in the
user's cache directory.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from pyspark.sql.types import VariantVal

import lochan
from judge.answer import Answer
from judge.cases import Case, Sql, as_recorded, fault_in, is_query, outcome
from judge.environments import cached
from judge.spark import Judge, Spark

# Sketches, geospatial, XML, Avro, Protobuf, Java reflection, the TIME type and collations.
_LEFT_OUT_NAMES = re.compile(
    r"sketch|^(hll|theta|kll|tuple|st)_|^approx_top_k|xml|xpath|avro|protobuf|java_method|reflect"
    r"|collat|^(current_|make_|to_|try_to_)time$|^time_(diff|trunc|to_|from_)"
)
_LEFT_OUT_USES = re.compile(r"(?i)\bTIME ?'|\bcollate\b")
# Only the names and types of these can agree: the values are of the moment, the session or chance.
_VARYING = re.compile(
    r"(?i)\b(rand|randn|random|randstr|uniform|uuid|shuffle|now|localtimestamp|curdate|version"
    r"|current_(date|timestamp|user)|(session_)?user)\b|unix_timestamp\(\)"
    # A random initialisation vector; the order of a set; any one of the commonest values.
    r"|aes_encrypt\(([^,]*,){1,3}[^,]*$|^SELECT collect_set|mode\(col, false\)"
)
_REFUSAL = re.compile(r"Lochan does not support|UNRESOLVED_ROUTINE|UNRESOLVABLE_TABLE_VALUED")
_VARIANT = re.compile(r"\(x'(\w*)', x'(\w*)'\)")
_DESCRIBE_ALL = """
    registry = spark._jsparkSession.sessionState().functionRegistry()
    tables = spark._jsparkSession.sessionState().tableFunctionRegistry()
    found = {}
    for source in (tables, registry):
        names = source.listFunction().iterator()
        while names.hasNext():
            name = names.next()
            found[name.funcName()] = source.lookupFunction(name).get().getExamples()
    found
"""
_AT_ONCE = 60

Example = tuple[str, str, list[str]]  # the function, the statement and Spark's answer


def spark_examples(judge: Judge) -> list[Example]:
    def build(folder: Path) -> None:
        with judge.session() as spark:
            (folder / "examples.json").write_text(json.dumps(list(_ask(spark))))

    return json.loads((cached("examples", judge.release, build) / "examples.json").read_text())


def _ask(spark: Spark) -> Iterator[Example]:
    pairs = [
        (name, text)
        for name, examples in sorted(spark.run(_DESCRIBE_ALL).items())
        if not _LEFT_OUT_NAMES.search(name)
        for text in _statements(examples)
    ]
    for start in range(0, len(pairs), _AT_ONCE):
        some = pairs[start : start + _AT_ONCE]
        for (name, text), said in zip(some, spark.sql_each([t for _, t in some]), strict=True):
            lines = said.lines if isinstance(said, Answer) else said
            yield name, text, as_recorded(lines, Case(text, 0, "on", None))


def _statements(examples: str) -> list[str]:
    """Each starts after a `>`, and ends at a `;` that ends a line, or else with its own line."""
    parts = re.split(r"(?m)^ *> ", examples)[1:]
    texts = [re.split(r"(?m); *$" if re.search(r"(?m); *$", p) else "\n", p)[0] for p in parts]
    keys = dict.fromkeys(re.findall(r"(?im)^SET ([\w.]+)", "\n".join(texts)))
    return [*texts, *(f"RESET {key}" for key in keys)]


def check(examples: list[Example], sql: Sql) -> Iterator[tuple[str, str, str]]:
    """The kind of outcome, the function and a report, for each example that is a query."""
    refusal = None  # of a setting, which holds for the rest of that function's examples
    for name, text, expected in examples:
        if _LEFT_OUT_USES.search(text):
            continue
        got = outcome(sql, text)
        if not is_query(text):
            refusal = got if isinstance(got, Exception) and not text.startswith("RESET") else None
            continue
        got = refusal or got
        if _VARYING.search(text) and isinstance(got, list):
            got, expected = got[:1], expected[:1]
        if isinstance(got, list) and "variant" in expected[0]:
            got, expected = (
                [_VARIANT.sub(_as_json, line) for line in side] for side in (got, expected)
            )
        report = fault_in(got, expected, Case(text, 0, "on", None))
        if not report:
            kind = "passed"
        elif isinstance(got, list):
            kind = "different"
        else:
            kind = "refused" if _REFUSAL.search(str(got)) else "error"
        yield kind, name, f"{text}\n{report}"


def _as_json(variant: re.Match[str]) -> str:
    """One value has many encodings."""
    return VariantVal(*map(bytes.fromhex, variant.groups())).toJson()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--brief", action="store_true", help="only name the failures")
    parser.add_argument("names", nargs="*", default=["*"])
    options = parser.parse_args()
    with Judge("spark4") as judge:
        examples = spark_examples(judge)
    chosen = [e for e in examples if any(fnmatchcase(e[0], name) for name in options.names)]
    kinds: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as warehouse:
        conf = {"spark.sql.warehouse.dir": warehouse, "spark.sql.session.timeZone": "UTC"}
        with lochan.connect(conf) as db:
            for kind, name, report in check(chosen, db.sql):
                kinds[kind] += 1
                if kind != "passed":
                    print(f"== {kind}: {name}" + ("" if options.brief else f"\n{report}"))
    failures = ", ".join(f"{kinds[kind]} {kind}" for kind in ("refused", "error", "different"))
    rate = kinds["passed"] / max(kinds.total(), 1)
    print(f"{kinds['passed']} of {kinds.total()} pass ({rate:.1%}); {failures}")


if __name__ == "__main__":
    main()
