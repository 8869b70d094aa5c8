"""Case files: SQL statements, each followed by the answer that real Spark gave.

    create temp view v as select * from values (1, 'a') t(id, s);
    select id + 1, upper(s) from v;
    --> (id + 1): int | upper(s): string
    --> 2 | "A"

    -- ansi: both
    select cast('x' as int) as c;
    --> error: CAST_INVALID_INPUT
    --> with ANSI off:
    --> c: int
    --> NULL

    -- gap: why Lochan differs on the next statement
    select ...;

Write the statements, and `python -m judge.record FILES` writes the `-->` lines. A statement ends
with the line that ends in `;`, and one that gives no columns has no answer lines. A file is one
session, so views, tables and settings last until its end.

`-- ansi: on`, `off` or `both` holds until the next such line. Under `both`, queries run twice and
the second answer is written only if it differs; other statements run once, with ANSI on.

A gap is a strict expected failure: it is reported as soon as the statement agrees.

Rows agree in any order unless the statement has a top-level ORDER BY. Errors agree by their class.
`judge.render` says how values are spelt.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from judge.answer import Answer, SparkError
from judge.compare import difference
from judge.environments import REPOSITORY

CASES = REPOSITORY / "tests" / "cases"

_ANSWER = "--> "
_ANSI_OFF = "with ANSI off:"
_NO_CLASS = "(no class)"
_ERROR = re.compile(r"error: ([A-Z_][A-Z0-9_.]*|\(no class\))")
_END = re.compile(r";\s*(--[^'\"]*)?$")
_QUOTED = re.compile(r"""--.*|(?s:/\*.*?\*/|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`)""")
_QUERY = re.compile(r"\s*(\(|(select|with|values|from|table)\b)", re.IGNORECASE)

Sql = Callable[[str], Any]
Outcome = list[str] | Exception


@dataclass
class Case:
    text: str
    line: int  # where the statement ends
    ansi: str
    gap: str | None
    recorded: list[str] = field(default_factory=list)

    @property
    def is_query(self) -> bool:
        return is_query(self.text)

    @property
    def ordered(self) -> bool:
        text, nested = _QUOTED.sub(" ", self.text), 1
        while nested:
            text, nested = re.subn(r"\([^()]*\)", " ", text)
        return bool(re.search(r"\border\s+by\b", text, re.IGNORECASE))

    @property
    def modes(self) -> list[bool]:
        """The value of `spark.sql.ansi.enabled` for each run."""
        return [True, False] if self.ansi == "both" and self.is_query else [self.ansi != "off"]

    @property
    def expected(self) -> list[list[str]]:
        """The recorded answer for each run."""
        if _ANSI_OFF not in self.recorded:
            return [self.recorded] * len(self.modes)
        at = self.recorded.index(_ANSI_OFF)
        return [self.recorded[:at], self.recorded[at + 1 :]]


def is_query(text: str) -> bool:
    return bool(_QUERY.match(_QUOTED.sub(" ", text)))


def read_cases(path: Path) -> list[Case]:
    cases: list[Case] = []
    pending: list[str] = []
    ansi, gap = "on", None
    for number, line in enumerate(path.read_text("utf-8").split("\n"), 1):
        if pending or (line.strip() and not line.lstrip().startswith("--")):
            pending.append(_END.sub("", line))
            if _END.search(line):
                cases.append(Case("\n".join(pending), number, ansi, gap))
                pending, gap = [], None
        elif line.startswith(_ANSWER):
            cases[-1].recorded.append(line.removeprefix(_ANSWER))
        elif line.startswith("-- ansi:"):
            ansi = line.removeprefix("-- ansi:").strip()
            if ansi not in ("on", "off", "both"):
                raise ValueError(f"{path}:{number}: ansi must be on, off or both")
        elif line.startswith("-- gap:") and not (gap := line.removeprefix("-- gap:").strip()):
            raise ValueError(f"{path}:{number}: a gap needs a reason")
    if pending:
        raise ValueError(f"{path}: the last statement does not end with a semicolon")
    return cases


def record(path: Path, sql: Sql) -> None:
    """Run the file on Spark, and replace its answers."""
    source = path.read_text("utf-8")
    answers = {}
    for case, outcomes in _run(read_cases(path), sql):
        first, *others = (as_recorded(outcome, case) for outcome in outcomes)
        answers[case.line] = first if others in ([], [first]) else [*first, _ANSI_OFF, *others[0]]
    if path.read_text("utf-8") != source:
        raise RuntimeError(f"{path} changed while it was being recorded")
    lines = []
    for number, line in enumerate(source.split("\n"), 1):
        if not line.startswith(_ANSWER):
            lines += [line, *(_ANSWER + answer for answer in answers.get(number, []))]
    path.write_text("\n".join(lines), "utf-8")


def replay(cases: Iterable[Case], sql: Sql) -> list[str]:
    """A report on each case that did not go as its file says."""
    reports = []
    for case, outcomes in _run(cases, sql):
        faults = [
            fault if ansi else f"{_ANSI_OFF}\n{fault}"
            for ansi, outcome, expected in zip(case.modes, outcomes, case.expected, strict=False)
            if (fault := fault_in(outcome, expected, case))
        ]
        if case.gap:
            faults = [] if faults else [f"This agrees now, so remove its gap: {case.gap}"]
        if faults:
            reports.append("\n".join([f"line {case.line}: {case.text}", *faults]))
    return reports


def assert_replays(cases: Iterable[Case], sql: Sql) -> None:
    __tracebackhide__ = True
    if reports := replay(cases, sql):
        title = f"{len(reports)} cases differ (- recorded, + got)"
        raise AssertionError("\n\n".join([title, *reports]))


def outcome(sql: Sql, text: str) -> Outcome:
    try:
        return Answer.of(sql(text)).lines
    except Exception as error:
        return error


def _run(cases: Iterable[Case], sql: Sql) -> Iterator[tuple[Case, list[Outcome]]]:
    current = True
    for case in cases:
        outcomes: dict[bool, Outcome] = {}
        # Starting in the current mode halves the switches.
        for ansi in sorted(case.modes, key=current.__ne__):
            if ansi != current:
                sql(f"set spark.sql.ansi.enabled={str(ansi).lower()}")
                current = ansi
            outcomes[ansi] = outcome(sql, case.text)
        yield case, [outcomes[ansi] for ansi in case.modes]


def as_recorded(outcome: Outcome, case: Case) -> list[str]:
    if isinstance(outcome, SparkError):
        return [f"error: {outcome.error_class or _NO_CLASS}"]
    if isinstance(outcome, Exception):
        raise outcome
    return outcome if case.ordered else outcome[:1] + sorted(outcome[1:])


def fault_in(outcome: Outcome, expected: list[str], case: Case) -> str:
    if isinstance(outcome, Exception):
        recorded = _ERROR.fullmatch(expected[0]) if expected else None
        if recorded and _is_same_error(outcome, recorded[1]):
            return ""
        outcome = [f"{type(outcome).__name__}: {str(outcome).strip()[:400]}"]
    return difference(outcome, expected, ordered=case.ordered)


def _is_same_error(error: Exception, recorded: str) -> bool:
    """Where Spark has not named an error, any deliberate one will do."""
    if not hasattr(error, "error_class") or type(error).__name__ == "Unsupported":
        return False
    return recorded == error.error_class or recorded.startswith((_NO_CLASS, "_LEGACY_ERROR"))
