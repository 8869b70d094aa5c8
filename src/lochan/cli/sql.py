"""`lochan sql`: spark-sql's job."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, TextIO

import click

from lochan.cli import options
from lochan.core.errors import LochanError
from lochan.jobs.job import with_defaults

if TYPE_CHECKING:
    from lochan.session.session import Session


@click.command(context_settings={"allow_extra_args": True})
@click.option("-e", "text", metavar="SQL", help="Statements to run, separated by semicolons.")
@click.option("-f", "file", type=click.File(encoding="utf-8-sig"), help="A file of statements.")
@options.conf
@click.option(
    "--format",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
    help="How to print rows. json prints one object for each row.",
)
def sql(text: str | None, file: TextIO | None, conf: dict[str, str], format: str) -> None:
    """Run Spark SQL, stopping at the first error. With neither -e nor -f, read standard input.

    \b
    Example:
      lochan sql -e "CREATE TABLE t USING delta AS SELECT 1 AS id; SELECT * FROM t"
    """
    if click.get_current_context().args:
        raise click.UsageError("Give the statements in quotes after -e, or a file after -f.")
    if text is not None and file is not None:
        raise click.UsageError("Give -e or -f, not both.")
    conf = with_defaults(conf, None)
    if text is None and file is None and sys.stdin.isatty():
        _prompt(conf, format)
    else:
        run_script(_read(file) if text is None else text, conf, format)


def run_script(text: str, conf: Mapping[str, str], format: str = "table") -> None:
    with closing(_session(conf)) as session:
        _run(session, text, format)


def _read(file: TextIO | None) -> str:
    source = file or click.open_file("-", encoding="utf-8-sig")
    try:
        return source.read()
    except UnicodeDecodeError as error:
        raise click.ClickException(f"The script is not UTF-8 text: {error}.") from None


class _HidePandas:
    """pyarrow imports pandas if it is installed, which takes longer than a short script."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name, name=name)


def _session(conf: Mapping[str, str]) -> "Session":
    from lochan.session.start import importing, open_session

    sys.meta_path.insert(0, _HidePandas())
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's threads only spin here
    with importing():
        session = open_session(conf)
        gc.freeze()  # the process is ours, so nothing need be collected at its exit either
    atexit.register(gc.freeze)
    return session


def _run(session: "Session", text: str, format: str) -> None:
    from lochan.cli.output import print_result
    from lochan.session.worker import Worker
    from lochan.sql.script import split_statements

    def steps() -> Iterator[bool]:
        statements = split_statements(text)
        for statement in statements:
            try:
                plan = session.parse(statement.text, (statement.line, statement.column))
                print_result(session, plan, format)
            except LochanError as error:
                if len(statements) > 1:
                    error.add_note(f"In the statement that begins on line {statement.line}.")
                raise
            yield True

    worker = Worker()
    try:
        list(worker.iterate(steps(), lambda: worker.cancel(session.engine.interrupt)))
    finally:
        worker.stop()


def _prompt(conf: Mapping[str, str], format: str) -> None:
    with closing(_session(conf)) as session:
        from lochan.cli.sql_prompt import interact

        interact(session, lambda text: _run(session, text, format))
