"""Checks one job, of any kind, with the settings that it would be submitted with."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path

from lochan.core.errors import LochanError
from lochan.jobs.check.findings import Finding, Refusal, SourceFile, attempt
from lochan.jobs.check.plans import PlanChecker
from lochan.jobs.embedded_runner import check_user, for_session, needs_jvm
from lochan.jobs.job import PY_FILES
from lochan.jobs.sources import read_text
from lochan.session.session import Session
from lochan.spark_connect.deployment import items
from lochan.sql.script import split_statements


def check_job(path: Path, conf: Mapping[str, str]) -> list[Finding]:
    if path.suffix in (".jar", ".scala"):
        return [Finding(str(path), 0, "refused", str(needs_jvm(path.suffix)))]
    with closing(Session()) as session:
        checker = PlanChecker(session)
        refusals = list(attempt("", check_user, conf))
        for key, value in for_session(conf).items():
            refusals += checker.setting(key, value)
        findings = [Finding(str(path), 0, "refused", str(one.error)) for one in refusals]
        if path.suffix == ".sql":
            findings += _script(SourceFile(str(path), read_text(path)), session, checker)
        else:
            from lochan.jobs.check.python_job import PythonJob

            libraries = [Path(one) for one in items(conf.get(PY_FILES, ""))]
            findings += PythonJob(path, libraries, session, checker).findings()
    return sorted(set(findings))


def _script(file: SourceFile, session: Session, checker: PlanChecker) -> Iterator[Finding]:
    for statement in split_statements(file.text):
        try:
            refusals = list(checker.plan(session.parse(statement.text)))
        except LochanError as error:
            refusals = [Refusal(error)]
        last = statement.line + statement.text.count("\n")
        yield from (file.finding(refusal, statement.line, last) for refusal in refusals)
